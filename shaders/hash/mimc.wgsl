// MiMC, in the form that src/kernel/rounds/mimc.rs explains.
//
// The constants are, in order: the state at x = 0, BASE^5, a step for each round of x's permutation, and a
// step for each round of y's permutation except the last. The state stays below 512p, so it never needs
// shrinking.

// What a cell's first round needs. Let d be the cell's distance up the column. The first round raises t + d
// to the fifth power, so its result is a polynomial in d. c0 to c4 are the coefficients of that result as a
// polynomial in d / BASE, because multiply_digit_add() multiplies by d / BASE. The highest coefficient is
// BASE^5 in every column.
struct Column {
    t: Number,
    c4: Number,
    c3: Number,
    c2: Number,
    c1: Number,
    c0: Number,
}

const HIGHEST_COEFFICIENT = 2u;
const FIRST_COLUMN_STEP = 3u;

fn first_cell_step() -> u32 {
    let rounds = job.constants / 2u - 1u;
    return FIRST_COLUMN_STEP + rounds;
}

fn hash_column(x: Number, least_y: Number) -> Column {
    var previous = numbers[0];
    var current = add(numbers[1], x);
    for (var i = FIRST_COLUMN_STEP; i < first_cell_step(); i++) {
        let t = narrowed(current);
        current = multiply_add(square(square(t)), t, previous, numbers[i]);
        previous = t;
    }
    // The last round does not swap the halves.
    return expand_first_round(add(previous, least_y), add(current, numbers[first_cell_step()]));
}

// The coefficients of (t + d)^5 + addend, by the binomial theorem. Each iteration shifts the next coefficient
// into the struct.
fn expand_first_round(t: Number, addend: Number) -> Column {
    var column = Column();
    var power = numbers[HIGHEST_COEFFICIENT];
    var binomial = 1u;
    for (var i = 1u; i <= 5u; i++) {
        let raised = multiply_add(power, t, zero(), zero());
        binomial = binomial * (6u - i) / i;
        power = multiply_digit_add(raised, 1u, zero());
        let coefficient = multiply_digit_add(raised, binomial, zero());
        column = Column(t, column.c3, column.c2, column.c1, column.c0, coefficient);
    }
    column.c0 = add(column.c0, addend);
    return column;
}

fn hash_cell(column: u32, distance: u32) -> Product {
    // The first round, by Horner's rule.
    var current = multiply_digit_add(numbers[HIGHEST_COEFFICIENT], distance, columns[column].c4);
    current = multiply_digit_add(current, distance, columns[column].c3);
    current = multiply_digit_add(current, distance, columns[column].c2);
    current = multiply_digit_add(current, distance, columns[column].c1);
    current = multiply_digit_add(current, distance, columns[column].c0);
    let last_step = job.constants - 1u;
    if first_cell_step() == last_step {
        return as_product(current);
    }

    // The loop ends within the last round, whose product is not reduced.
    var previous = moved(columns[column].t, distance);
    var fourth: Number;
    for (var i = first_cell_step() + 1u; i <= last_step; i++) {
        current = narrowed(current);
        fourth = square(square(current));
        if i == last_step {
            break;
        }
        let next = multiply_add(fourth, current, previous, numbers[i]);
        previous = current;
        current = next;
    }
    return product_add(fourth, current, previous, numbers[last_step]);
}
