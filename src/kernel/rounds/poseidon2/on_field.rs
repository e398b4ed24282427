//! Poseidon2's permutation on any [`Field`].
//!
//! Numbers grow in two ways. A full round's matrix multiplies their bound by 16, and the next fifth power
//! reduces them again if the arithmetic has enough headroom. A partial round adds the sum of the words to
//! each word, so that sum more than triples in each round until it is shrunk.

use super::Permutation;
use crate::{
    game::hash::{Fr, LocationId, Poseidon2},
    kernel::{
        field::{Field, Words},
        rounds::collector,
    },
};

pub struct Registers<F: Field> {
    state: [F::Number; 4],
    scratch: [F::Number; 4],
}

pub struct OnField<F: Field> {
    field: F,
    /// The constants of the full rounds that follow the first round. Each round has four constants.
    initial: Vec<F::Limbs>,
    partial: Vec<F::Limbs>,
    terminal: Vec<F::Limbs>,
    diagonal: [F::Multiplier; 4],
    /// The index of each lane, as a field element. `lane_count` is the number of lanes.
    lane_numbers: F::Number,
    lane_count: F::Limbs,
}

impl<F: Field> OnField<F> {
    /// If numbers may be as large as 1,000p, a full round's results need no shrinking: they are below 32p,
    /// and their fifth powers are below 2p. The partial rounds' sum stays below 500p if it is shrunk in every
    /// third round.
    const HAS_ROOM: bool = F::HEADROOM.capacity >= 1000.0;
    const PARTIAL_ROUNDS_BETWEEN_SHRINKS: usize = if Self::HAS_ROOM { 3 } else { 1 };

    pub fn new(field: F) -> Self {
        let constants = Poseidon2::constants();
        let mut lane_numbers = field.zero();
        let counting = encode::<F>((0..=F::LANES as u64).map(Fr::from));
        for (lane, number) in counting[..F::LANES].iter().enumerate() {
            F::set_lane(&mut lane_numbers, lane, number);
        }
        Self {
            field,
            initial: encode::<F>(constants.initial[1..].concat()),
            partial: encode::<F>(constants.partial),
            terminal: encode::<F>(constants.terminal.concat()),
            diagonal: Poseidon2::DIAGONAL.map(|entry| field.multiplier(&F::RADIX.multiplier_table(entry))),
            lane_numbers,
            lane_count: counting[F::LANES],
        }
    }

    /// Runs one full round for every four constants.
    #[inline(never)]
    fn full_rounds(&self, registers: &mut Registers<F>, constants: &[F::Limbs]) {
        self.field.enable(
            #[inline(always)]
            || {
                for round in constants.chunks(4) {
                    for (word, constant) in registers.state.iter_mut().zip(round) {
                        self.field.add_constant(word, constant);
                        self.fifth_power(word, &mut registers.scratch);
                    }
                    self.mix(registers);
                }
            },
        );
    }

    #[inline(never)]
    fn partial_rounds(&self, Registers { state, scratch }: &mut Registers<F>) {
        let field = self.field;
        field.enable(
            #[inline(always)]
            || {
                for (round, constant) in self.partial.iter().enumerate() {
                    field.add_constant(&mut state[0], constant);
                    self.fifth_power(&mut state[0], scratch);
                    let sum = &mut scratch[0];
                    field.sum(sum, state.each_ref());
                    // Counted from the end, so that the last round leaves small numbers.
                    if (self.partial.len() - 1 - round).is_multiple_of(Self::PARTIAL_ROUNDS_BETWEEN_SHRINKS) {
                        field.shrink(sum);
                    }
                    for (word, multiplier) in state.iter_mut().zip(&self.diagonal) {
                        field.multiply_fixed_add(word, multiplier, sum);
                    }
                }
            },
        );
    }

    /// The full rounds' matrix. The variables have the same names as in [`Poseidon2::mix`].
    #[inline(never)]
    fn mix(&self, Registers { state, scratch }: &mut Registers<F>) {
        let field = self.field;
        field.enable(
            #[inline(always)]
            || {
                let [a, b, c, d] = state;
                let [low, high, low_heavy, high_heavy] = scratch;
                field.sum(low, [a, b]);
                field.sum(high, [c, d]);
                field.sum(low_heavy, [b, b, high]);
                field.sum(high_heavy, [d, d, low]);
                field.sum(b, [low, low, low, low, low_heavy]);
                field.sum(d, [high, high, high, high, high_heavy]);
                field.sum(a, [b, high_heavy]);
                field.sum(c, [d, low_heavy]);
                if !Self::HAS_ROOM {
                    for word in state {
                        field.shrink(word);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn fifth_power(&self, x: &mut F::Number, [square, fourth, ..]: &mut [F::Number; 4]) {
        self.field.square(square, x);
        self.field.square(fourth, square);
        self.field.multiply(x, fourth);
    }
}

impl<F: Field> Permutation for OnField<F> {
    const LANES: usize = F::LANES;

    type Limbs = F::Limbs;
    type Registers = Registers<F>;

    fn registers(&self) -> Registers<F> {
        Registers { state: [self.field.zero(); 4], scratch: [self.field.zero(); 4] }
    }

    fn fifth_powers(&self, first: Fr, count: usize, registers: &mut Registers<F>) -> Vec<F::Limbs> {
        let field = self.field;
        let first = encode::<F>([first])[0];
        let mut table = Vec::with_capacity(count + F::LANES);
        field.enable(
            #[inline(always)]
            || {
                let mut values = self.lane_numbers;
                field.add_constant(&mut values, &first);
                while table.len() < count {
                    let mut powers = values;
                    self.fifth_power(&mut powers, &mut registers.scratch);
                    table.extend((0..F::LANES).map(|lane| F::lane(&powers, lane)));
                    field.add_constant(&mut values, &self.lane_count);
                    field.shrink(&mut values);
                }
            },
        );
        table
    }

    #[inline(always)]
    fn set_power(registers: &mut Registers<F>, word: usize, lane: usize, power: &F::Limbs) {
        F::set_lane(&mut registers.state[word], lane, power);
    }

    fn finish(&self, registers: &mut Registers<F>, bound: &Words) -> u64 {
        self.mix(registers);
        self.full_rounds(registers, &self.initial);
        self.partial_rounds(registers);
        self.full_rounds(registers, &self.terminal);
        collector::candidates(self.field, &mut registers.state[0], bound)
    }

    fn id(&self, registers: &Registers<F>, lane: usize) -> Option<LocationId> {
        collector::id::<F>(&registers.state[0], lane)
    }
}

/// The Montgomery forms of `values`, each below p.
fn encode<F: Field>(values: impl IntoIterator<Item = Fr>) -> Vec<F::Limbs> {
    F::RADIX.scale(values).map(F::limbs).collect()
}
