//! Poseidon2's permutation on [`Doubles`].

use super::Permutation;
use crate::{
    game::hash::{Fr, LocationId, Poseidon2},
    kernel::field::{
        Words,
        doubles::{self, Block, Doubles, Step, ZERO},
    },
};
use ark_ff::AdditiveGroup;
use std::mem;

pub struct OnDoubles {
    doubles: Doubles,
    /// What each full round adds after its matrix. These are the constants of the next round, or zeros.
    initial: [[Step; 4]; 4],
    terminal: [[Step; 4]; 4],
    /// What each partial round adds to the first word, for the next round.
    partial: Vec<Step>,
    /// The constants of the other three words for the first of the terminal rounds.
    first_terminal: [Step; 3],
}

pub struct Registers {
    /// The words, after their fifth powers in a full round.
    powers: [Block; 4],
    state: [Block; 4],
    scratch: [Block; 2],
}

impl OnDoubles {
    pub fn new(doubles: Doubles) -> Self {
        let constants = Poseidon2::constants();
        let convert = |round: [Fr; 4]| round.map(|value| doubles.constant(value));
        let [_, i1, i2, i3] = constants.initial;
        let [t0, t1, t2, t3] = constants.terminal;
        let [first_terminal, other_terminals @ ..] = convert(t0);
        let later_partials = constants.partial[1..].iter().map(|&value| doubles.constant(value));
        Self {
            initial: [i1, i2, i3, [constants.partial[0], Fr::ZERO, Fr::ZERO, Fr::ZERO]].map(convert),
            terminal: [t1, t2, t3, [Fr::ZERO; 4]].map(convert),
            partial: later_partials.chain([first_terminal]).collect(),
            first_terminal: other_terminals,
            doubles,
        }
    }

    fn raise_every_word(&self, Registers { powers, state, scratch }: &mut Registers) {
        for (power, word) in powers.iter_mut().zip(state) {
            self.doubles.fifth_power(power, word, scratch);
        }
    }

    /// Sets the state to the full rounds' matrix times the powers, plus the constants. The variables have the
    /// same names as in [`Poseidon2::mix`].
    fn mix(&self, Registers { powers, state, scratch }: &mut Registers, constants: &[Step; 4]) {
        let doubles = &self.doubles;
        let [a, b, c, d] = &*powers;
        let [low_heavy, high_heavy] = scratch;
        let [first, second, third, fourth] = state;
        let none = &[0.0; 5];
        doubles.sum(low_heavy, [b, b, c, d], none);
        doubles.sum(high_heavy, [d, d, a, b], none);
        for (odd, even, [x, y], own, other, [odd_constant, even_constant]) in [
            (first, second, [a, b], &*low_heavy, &*high_heavy, [&constants[0], &constants[1]]),
            (third, fourth, [c, d], &*high_heavy, &*low_heavy, [&constants[2], &constants[3]]),
        ] {
            let mut twice = ZERO;
            doubles.sum(&mut twice, [x, x, y, y], none);
            doubles.sum(even, [&twice, &twice, own], even_constant);
            doubles.sum(odd, [&twice, &twice, own, other], odd_constant);
        }
    }

    /// With u the first word's fifth power, and t the sum of the other words, a round multiplies each word by
    /// its entry of the diagonal, and adds u + t. The first word's table includes its own u, which leaves room
    /// in its addend for the next round's constant.
    fn partial_rounds(&self, Registers { powers, state, scratch }: &mut Registers) {
        let doubles = &self.doubles;
        let [first, before @ ..] = state;
        let [power, after @ ..] = powers;
        let (mut before, mut after) = (before, after);
        for constant in &self.partial {
            doubles.fifth_power(power, first, scratch);
            let [with_power, with_constant] = doubles.addends(scratch, before, power, constant);
            doubles.multiply_fixed_add(first, 0, power, with_constant);
            for (index, (result, word)) in after.iter_mut().zip(&*before).enumerate() {
                doubles.multiply_fixed_add(result, 1 + index, word, with_power);
            }
            mem::swap(&mut before, &mut after);
        }
        // After an even number of rounds, the words are back in `state`.
        debug_assert!(self.partial.len().is_multiple_of(2));
        for (word, constant) in before.iter_mut().zip(&self.first_terminal) {
            doubles.sum(word, [&{ *word }], constant);
        }
    }
}

impl Permutation for OnDoubles {
    const LANES: usize = Doubles::LANES;

    type Limbs = Step;
    type Registers = Registers;

    fn registers(&self) -> Registers {
        Registers { powers: [ZERO; 4], state: [ZERO; 4], scratch: [ZERO; 2] }
    }

    fn fifth_powers(&self, first: Fr, count: usize, registers: &mut Registers) -> Vec<Step> {
        let doubles = &self.doubles;
        let stride = doubles.constant(Fr::from(Self::LANES as u64));
        let mut values = doubles.block(|lane| first + Fr::from(lane as u64));
        let [powers, ..] = &mut registers.powers;
        let mut table = Vec::with_capacity(count + Self::LANES);
        while table.len() < count {
            doubles.fifth_power(powers, &values, &mut registers.scratch);
            table.extend((0..Self::LANES).map(|lane| doubles::lane(powers, lane)));
            let before = values;
            doubles.sum(&mut values, [&before], &stride);
        }
        table
    }

    #[inline(always)]
    fn set_power(registers: &mut Registers, word: usize, lane: usize, power: &Step) {
        doubles::set_lane(&mut registers.powers[word], lane, power);
    }

    fn finish(&self, registers: &mut Registers, bound: &Words) -> u64 {
        self.mix(registers, &self.initial[0]);
        for constants in &self.initial[1..] {
            self.raise_every_word(registers);
            self.mix(registers, constants);
        }
        self.partial_rounds(registers);
        for constants in &self.terminal {
            self.raise_every_word(registers);
            self.mix(registers, constants);
        }
        self.doubles.candidates(&registers.state[0], bound)
    }

    fn id(&self, registers: &Registers, lane: usize) -> Option<LocationId> {
        self.doubles.id(&registers.state[0], lane)
    }
}
