// MiMC, in the form that src/kernel/rounds/mimc.rs explains.
//
// Its constants are the state at x = 0, then a step for each round of x's permutation, and then one for
// each round of y's but the last. The state never needs shrinking: it stays below 512p.

// t[i - 1] and t[i].
struct State {
    previous: Number,
    current: Number,
}

alias Column = State;

const FIRST_COLUMN_STEP = 2u;

fn first_cell_step() -> u32 {
    let rounds = (job.constants - 1u) / 2u;
    return FIRST_COLUMN_STEP + rounds;
}

fn run_rounds(start: State, first_step: u32, end_step: u32) -> State {
    var previous = start.previous;
    var current = start.current;
    for (var i = first_step; i < end_step; i++) {
        let t = narrowed(current);
        current = multiply_add(square(square(t)), t, previous, numbers[i]);
        previous = t;
    }
    return State(previous, current);
}

fn hash_column(x: Number) -> Column {
    let start = State(numbers[0], add(numbers[1], x));
    let end = run_rounds(start, FIRST_COLUMN_STEP, first_cell_step());
    // The last round does not swap the halves.
    return State(end.current, end.previous);
}

fn hash_cell(column: Column, y: Number) -> Number {
    let start = State(column.previous, add(column.current, y));
    return run_rounds(start, first_cell_step(), job.constants).current;
}
