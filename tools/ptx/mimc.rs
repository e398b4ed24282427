//! MiMC with any number of rounds, by the method of `shaders/hash/mimc.wgsl`.
//!
//! A column holds t, and then five coefficients of the polynomial that gives a cell's first round, from the
//! highest to the lowest.

use crate::{
    arithmetic::Number,
    code::{Code, Value, Value::Integer},
    scan::{Hash, Scan},
};

// The places of the constants.
const START_PREVIOUS: u64 = 0;
const START_CURRENT: u64 = 1;
const HIGHEST_COEFFICIENT: u64 = 2;
const FIRST_COLUMN_STEP: u64 = 3;

const DEGREE: u64 = 5;

pub struct Mimc;

impl Hash for Mimc {
    fn name(&self) -> &'static str {
        "mimc"
    }

    fn numbers_per_column(&self) -> u64 {
        1 + DEGREE
    }

    fn hash_column(&self, code: &mut Code, scan: &Scan, column: Value, x: &Number, least_y: &Number) {
        let arithmetic = scan.arithmetic;
        let previous = arithmetic.load_reduced(code, scan.numbers, START_PREVIOUS);
        let start = arithmetic.load_reduced(code, scan.numbers, START_CURRENT);
        let current = arithmetic.add(code, &start, x);
        let steps = code.offset(scan.numbers, FIRST_COLUMN_STEP * arithmetic.number_bytes());
        let count = round_count(code, scan);
        let [previous, current] = rounds(code, scan, [&previous, &current], steps, count);

        // The last round does not swap the halves.
        let t = arithmetic.add(code, &previous, least_y);
        arithmetic.store(code, &t, column, 0);
        store_coefficients(code, scan, column);
        let first_cell_step = scan.next_constant(code, steps);
        let addend = arithmetic.add(code, &current, &first_cell_step);
        let lowest = arithmetic.load(code, column, DEGREE);
        let lowest = arithmetic.add(code, &lowest, &addend);
        arithmetic.store(code, &lowest, column, DEGREE);
    }

    fn hash_cell(&self, code: &mut Code, scan: &Scan, column: Value, distance: Value) -> Number {
        let arithmetic = scan.arithmetic;
        code.comment("The first round, by Horner's rule.");
        let highest = arithmetic.load_reduced(code, scan.numbers, HIGHEST_COEFFICIENT);
        let current = arithmetic.variable(code, &highest);
        code.repeat_times(Integer(DEGREE), |code, turn| {
            let address = code.element(column, turn, arithmetic.number_bytes());
            let coefficient = arithmetic.load(code, address, 1);
            let factor = arithmetic.factor(code, &current);
            let product = arithmetic.multiply_word(code, &factor, distance);
            let sum = arithmetic.add(code, &product, &coefficient);
            arithmetic.assign(code, &current, &sum);
        });

        // The first round is done, and the last round does not change the id.
        let t = arithmetic.load(code, column, 0);
        let previous = scan.moved(code, &t, distance);
        let count = round_count(code, scan);
        let second_cell_step = code.word("add.u32", &[count, Integer(FIRST_COLUMN_STEP + 1)]);
        let steps = scan.number_address(code, second_cell_step);
        let remaining = code.word("sub.u32", &[count, Integer(2)]);
        let [_, id] = rounds(code, scan, [&previous, &current], steps, remaining);
        id
    }
}

/// A hash of n rounds has 2n + 2 constants.
fn round_count(code: &mut Code, scan: &Scan) -> Value {
    let half = code.word("shr.u32", &[scan.constant_count, Integer(1)]);
    code.word("sub.u32", &[half, Integer(1)])
}

/// Runs `count` rounds, which may be none, from the previous and the current value of t. The register `steps`
/// holds the address of the first round's step, and is moved past the last round's step.
fn rounds(code: &mut Code, scan: &Scan, state: [&Number; 2], steps: Value, count: Value) -> [Number; 2] {
    let arithmetic = scan.arithmetic;
    let [previous, current] = state.map(|number| arithmetic.variable(code, number));
    let is_empty = code.predicate("setp.eq.u32", &[count, Integer(0)]);
    code.jump_if(is_empty, "AFTER_ROUNDS");
    code.comment("One round in each turn.");
    code.repeat_times(count, |code, _| {
        let step = scan.next_constant(code, steps);
        let addend = arithmetic.add(code, &previous, &step);
        arithmetic.assign(code, &previous, &current);
        let power = arithmetic.fifth_power(code, &previous);
        let next = arithmetic.add(code, &power, &addend);
        arithmetic.assign(code, &current, &next);
    });
    code.label("AFTER_ROUNDS");
    [previous, current]
}

/// Expands (t + d)^5 by the binomial theorem, as a polynomial in d / BASE. The column already holds t.
fn store_coefficients(code: &mut Code, scan: &Scan, column: Value) {
    let arithmetic = scan.arithmetic;
    code.comment("The coefficients of a cell's first round.");
    let t = arithmetic.load(code, column, 0);
    let t = arithmetic.factor(code, &t);
    let highest = arithmetic.load_reduced(code, scan.numbers, HIGHEST_COEFFICIENT);
    let power = arithmetic.variable(code, &highest);
    let one = code.word("mov.b32", &[Integer(1)]);
    let binomial = code.word("mov.b32", &[one]);
    code.repeat_times(Integer(DEGREE), |code, turn| {
        let numerator = code.word("sub.u32", &[Integer(DEGREE), turn]);
        let numerator = code.word("mul.lo.u32", &[binomial, numerator]);
        let denominator = code.word("add.u32", &[turn, one]);
        code.instruction("div.u32", &[binomial, numerator, denominator]);

        let factor = arithmetic.factor(code, &power);
        let raised = arithmetic.multiply(code, &factor, &t);
        let raised = arithmetic.factor(code, &raised);
        let coefficient = arithmetic.multiply_word(code, &raised, binomial);
        let address = code.element(column, turn, arithmetic.number_bytes());
        arithmetic.store(code, &coefficient, address, 1);
        let next_power = arithmetic.multiply_word(code, &raised, one);
        arithmetic.assign(code, &power, &next_power);
    });
}
