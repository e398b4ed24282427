// Poseidon2: one permutation of (key, x, y, 3 * 2^64), as in src/game/hash/poseidon2.rs.
//
// The constants are, in order: the key, 3 * 2^64, and the 88 round constants. Fixed multipliers 0 to 3 are
// the diagonal of the partial rounds' matrix. A full round leaves words below 17p. A partial round leaves
// words below 22p, because it shrinks the sum that it adds to each word.

struct State {
    a: Number,
    b: Number,
    c: Number,
    d: Number,
}

// The first matrix mixes x with y, so the cells of a column share no work.
struct Column {
    x: Number,
    least_y: Number,
}

const FIRST_ROUND_CONSTANT = 2u;
// How many fifth powers have been computed when the partial rounds start, and when they end.
const PARTIAL_START = 16u;
const PARTIAL_END = 72u;

fn twice(a: Number) -> Number {
    return add(a, a);
}

// The full rounds' matrix.
fn full_mix(s: State) -> State {
    let low = add(s.a, s.b);
    let high = add(s.c, s.d);
    let low_heavy = add(twice(s.b), high);
    let high_heavy = add(twice(s.d), low);
    let second = add(twice(twice(low)), low_heavy);
    let fourth = add(twice(twice(high)), high_heavy);
    return State(add(second, high_heavy), second, add(fourth, low_heavy), fourth);
}

// The partial rounds' matrix.
fn partial_mix(s: State) -> State {
    let sum = shrunk_sum(s.a, s.b, s.c, s.d);
    return State(
        multiply_fixed0_add(s.a, sum),
        multiply_fixed1_add(narrowed(s.b), sum),
        multiply_fixed2_add(narrowed(s.c), sum),
        multiply_fixed3_add(narrowed(s.d), sum),
    );
}

fn hash_column(x: Number, least_y: Number) -> Column {
    return Column(x, least_y);
}

// Each iteration computes one fifth power, always of the first word. In a full round the words rotate through
// that position. The shader thus holds only one copy of the fifth power and of each matrix, which makes it
// quick to compile and keeps it in the instruction cache.
fn hash_cell(column: u32, distance: u32) -> Product {
    var s = State(numbers[0], columns[column].x, moved(columns[column].least_y, distance), numbers[1]);
    // Iteration 0 has no fifth power, and only applies the matrix that starts the permutation.
    for (var i = 0u; FIRST_ROUND_CONSTANT + i <= job.constants; i++) {
        let is_partial = i > PARTIAL_START && i <= PARTIAL_END;
        if i > 0u {
            let base = add(s.a, numbers[FIRST_ROUND_CONSTANT + i - 1u]);
            let power = multiply_add(square(square(base)), base, zero(), zero());
            if is_partial {
                s = partial_mix(State(power, s.b, s.c, s.d));
            } else {
                s = State(s.b, s.c, s.d, power);
            }
        }
        if !is_partial && i % 4u == 0u {
            s = full_mix(s);
        }
    }
    return as_product(s.a);
}
