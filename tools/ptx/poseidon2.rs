//! Poseidon2: one permutation of (key, x, y, 3 * 2^64), as in `shaders/hash/poseidon2.wgsl`.
//!
//! The opening matrix mixes x with y, so a column shares no work. It holds only x and its least y.

use crate::{
    arithmetic::{Arithmetic, Number},
    code::{Code, Value, Value::Integer},
    scan::{Hash, Scan},
};
use dfmap::internal::{hash, kernel::rounds::FIXED_MULTIPLIERS};

// The places of the constants.
const KEY: u64 = 0;
const LAST_WORD: u64 = 1;
const FIRST_ROUND_CONSTANT: u64 = 2;

type State = [Number; 4];

pub struct Poseidon2;

impl Hash for Poseidon2 {
    fn name(&self) -> &'static str {
        "poseidon2"
    }

    fn numbers_per_column(&self) -> u64 {
        2
    }

    fn hash_column(&self, code: &mut Code, scan: &Scan, column: Value, x: &Number, least_y: &Number) {
        scan.arithmetic.store(code, x, column, 0);
        scan.arithmetic.store(code, least_y, column, 1);
    }

    /// Both groups of full rounds run the same loop, which keeps the code small.
    fn hash_cell(&self, code: &mut Code, scan: &Scan, column: Value, distance: Value) -> Number {
        let arithmetic = scan.arithmetic;
        let [key, last] = [KEY, LAST_WORD].map(|index| arithmetic.load_reduced(code, scan.numbers, index));
        let [x, least_y] = [0, 1].map(|index| arithmetic.load(code, column, index));
        let y = scan.moved(code, &least_y, distance);
        let state =
            full_mix(code, arithmetic, &[key, x, y, last]).map(|word| arithmetic.variable(code, &word));
        let constants = code.offset(scan.numbers, FIRST_ROUND_CONSTANT * arithmetic.number_bytes());

        let rounds = hash::Poseidon2::constants();
        code.repeat_times(Integer(2), |code, group| {
            let is_first_group = code.predicate("setp.eq.u32", &[group, Integer(0)]);
            code.jump_if(is_first_group, "FULL_ROUNDS");
            let partial_rounds = Integer(rounds.partial.len() as u64);
            code.repeat_times(partial_rounds, |code, _| partial_round(code, scan, &state, constants));
            code.label("FULL_ROUNDS");
            let full_rounds = Integer(rounds.initial.len() as u64);
            code.repeat_times(full_rounds, |code, _| full_round(code, scan, &state, constants));
        });
        let [id, ..] = state;
        id
    }
}

/// The fifth power of a word plus the next round constant.
fn keyed_power(code: &mut Code, scan: &Scan, word: &Number, constants: Value) -> Number {
    let constant = scan.next_constant(code, constants);
    let base = scan.arithmetic.add(code, word, &constant);
    scan.arithmetic.fifth_power(code, &base)
}

fn full_round(code: &mut Code, scan: &Scan, state: &State, constants: Value) {
    let arithmetic = scan.arithmetic;
    code.comment("A full round. Each turn raises the first word, and rotates the words.");
    code.repeat_times(Integer(4), |code, _| {
        let power = keyed_power(code, scan, &state[0], constants);
        for (word, value) in state.iter().zip(state[1..].iter().chain([&power])) {
            arithmetic.assign(code, word, value);
        }
    });
    for (word, value) in state.iter().zip(full_mix(code, arithmetic, state)) {
        arithmetic.assign(code, word, &value);
    }
}

fn partial_round(code: &mut Code, scan: &Scan, state: &State, constants: Value) {
    let arithmetic = scan.arithmetic;
    code.comment("A partial round.");
    let power = keyed_power(code, scan, &state[0], constants);
    let sum = state[1..].iter().fold(power.clone(), |sum, word| arithmetic.add(code, &sum, word));
    let sum = arithmetic.shrink(code, &sum);
    for (index, &multiplier) in FIXED_MULTIPLIERS.iter().enumerate() {
        code.comment(&format!("Word {index} times its entry of the diagonal, plus the sum."));
        let factor = arithmetic.factor(code, if index == 0 { &power } else { &state[index] });
        let product = arithmetic.multiply_fixed(code, &factor, multiplier);
        let word = arithmetic.add(code, &product, &sum);
        arithmetic.assign(code, &state[index], &word);
    }
}

/// The full rounds' matrix, with the same additions as the reference's `Poseidon2::mix`.
fn full_mix(code: &mut Code, arithmetic: &dyn Arithmetic, [a, b, c, d]: &State) -> State {
    code.comment("The full rounds' matrix.");
    // 2^doublings * a + b.
    let mut scaled_sum = |doublings: usize, a: &Number, b: &Number| {
        let scaled = (0..doublings).fold(a.clone(), |number, _| arithmetic.double(code, &number));
        arithmetic.add(code, &scaled, b)
    };
    let low = scaled_sum(0, a, b);
    let high = scaled_sum(0, c, d);
    let low_heavy = scaled_sum(1, b, &high);
    let high_heavy = scaled_sum(1, d, &low);
    let second = scaled_sum(2, &low, &low_heavy);
    let fourth = scaled_sum(2, &high, &high_heavy);
    [scaled_sum(0, &second, &high_heavy), second, scaled_sum(0, &fourth, &low_heavy), fourth]
}
