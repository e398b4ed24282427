//! Poseidon2, rearranged to be as cheap as possible to compute.
//!
//! An id is one permutation of the four words (key, x, y, 3 * 2^64). The permutation starts with a matrix
//! that mixes x and y into every word, so the cells of a column share no work. Two things are still cheaper
//! than in the reference:
//!
//! - The first round's four fifth powers depend only on 7x + y, 6x + y, 3x + 5y and x + 4y. On the CPU
//!   they come from tables, of about 28n entries for a tile of n by n cells.
//! - The products by the diagonal are by fixed multipliers, which cost about half as much as others.
//!
//! Numbers grow in two ways. A full round's matrix multiplies their bound by 16, and the next fifth power
//! reduces them again if the arithmetic has enough headroom. A partial round adds the sum of the words to
//! each word, so that sum more than triples in each round until it is shrunk.

use super::{Collector, Rounds, ShaderRounds, collector, encode};
use crate::{
    game::hash::{Fr, Poseidon2},
    geometry::Rect,
    kernel::field::Field,
};
use std::array;

/// How much each word increases, after the first matrix, when x or y goes up by one.
const X_STRIDES: [usize; 4] = [7, 6, 3, 1];
const Y_STRIDES: [usize; 4] = [1, 1, 5, 4];

/// The state that is permuted for the cell (x, y).
fn first_state(hash: Poseidon2, x: i64, y: i64) -> [Fr; 4] {
    let [.., length] = Poseidon2::empty_state(3);
    [hash.key.into(), x.into(), y.into(), length]
}

pub fn for_shader(hash: Poseidon2) -> ShaderRounds {
    let [key, _, _, length] = first_state(hash, 0, 0);
    ShaderRounds {
        source: include_str!("../../../shaders/hash/poseidon2.wgsl"),
        constants: [key, length].into_iter().chain(Poseidon2::constants().in_order()).collect(),
        numbers_per_column: 2,
    }
}

struct Registers<F: Field> {
    state: [F::Number; 4],
    scratch: [F::Number; 4],
}

pub struct CpuRounds<F: Field> {
    field: F,
    hash: Poseidon2,
    /// The constants of the full rounds that follow the first round. Each round has four constants.
    initial: Vec<F::Limbs>,
    partial: Vec<F::Limbs>,
    terminal: Vec<F::Limbs>,
    diagonal: [F::Multiplier; 4],
    /// The index of each lane, as a field element. `lane_count` is the number of lanes.
    lane_numbers: F::Number,
    lane_count: F::Limbs,
}

impl<F: Field> CpuRounds<F> {
    /// If numbers may be as large as 1,000p, a full round's results need no shrinking: they are below 32p,
    /// and their fifth powers are below 2p. The partial rounds' sum stays below 500p if it is shrunk in every
    /// third round.
    const HAS_ROOM: bool = F::HEADROOM.capacity >= 1000.0;
    const PARTIAL_ROUNDS_BETWEEN_SHRINKS: usize = if Self::HAS_ROOM { 3 } else { 1 };

    pub fn new(field: F, hash: Poseidon2) -> Self {
        let constants = Poseidon2::constants();
        let mut lane_numbers = field.zero();
        let counting = encode::<F>((0..=F::LANES as u64).map(Fr::from));
        for (lane, number) in counting[..F::LANES].iter().enumerate() {
            F::set_lane(&mut lane_numbers, lane, number);
        }
        Self {
            field,
            hash,
            initial: encode::<F>(constants.initial[1..].concat()),
            partial: encode::<F>(constants.partial),
            terminal: encode::<F>(constants.terminal.concat()),
            diagonal: Poseidon2::DIAGONAL.map(|entry| field.multiplier(&F::RADIX.multiplier_table(entry))),
            lane_numbers,
            lane_count: counting[F::LANES],
        }
    }

    /// A table for each word, holding the word's fifth power in the first round for every value that the word
    /// takes in the tile.
    fn first_powers(&self, scratch: &mut [F::Number; 4], tile: Rect) -> [Vec<F::Limbs>; 4] {
        let field = self.field;
        let corner = Poseidon2::mix(first_state(self.hash, tile.x0, tile.y0));
        let constants = Poseidon2::constants().initial[0];
        let firsts = encode::<F>((0..4).map(|word| corner[word] + constants[word]));
        array::from_fn(|word| {
            let last = table_index(word, tile.width() as usize - 1, tile.height() as usize - 1);
            let mut table = Vec::with_capacity(last + F::LANES);
            field.enable(
                #[inline(always)]
                || {
                    let mut values = self.lane_numbers;
                    field.add_constant(&mut values, &firsts[word]);
                    while table.len() <= last {
                        let mut powers = values;
                        self.fifth_power(&mut powers, scratch);
                        table.extend((0..F::LANES).map(|lane| F::lane(&powers, lane)));
                        field.add_constant(&mut values, &self.lane_count);
                        field.shrink(&mut values);
                    }
                },
            );
            table
        })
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

/// The index, in a word's table, of the cell that is this many columns and rows from the tile's corner.
fn table_index(word: usize, column: usize, row: usize) -> usize {
    X_STRIDES[word] * column + Y_STRIDES[word] * row
}

/// The column and row of each of a tile's cells, counted from its corner, by x and then by y.
///
/// After the last cell, the sequence starts again. Lanes with no cell left to hash thus still get valid
/// numbers.
struct Offsets {
    width: usize,
    height: usize,
    column: usize,
    row: usize,
}

impl Offsets {
    fn new(tile: Rect) -> Self {
        Self { width: tile.width() as usize, height: tile.height() as usize, column: 0, row: 0 }
    }

    #[inline(always)]
    fn advance(&mut self) -> (usize, usize) {
        let cell = (self.column, self.row);
        self.row += 1;
        if self.row == self.height {
            self.row = 0;
            self.column = (self.column + 1) % self.width;
        }
        cell
    }
}

impl<F: Field> Rounds for CpuRounds<F> {
    fn hash_tile(&self, tile: Rect, first_cell: u32, collector: &mut Collector) {
        let mut registers = Registers { state: [self.field.zero(); 4], scratch: [self.field.zero(); 4] };
        let tables = self.first_powers(&mut registers.scratch, tile);
        let mut cells = Offsets::new(tile);
        let end = first_cell + tile.cells() as u32;
        for block_start in (first_cell..end).step_by(F::LANES) {
            for lane in 0..F::LANES {
                let (column, row) = cells.advance();
                for (word, table) in tables.iter().enumerate() {
                    F::set_lane(&mut registers.state[word], lane, &table[table_index(word, column, row)]);
                }
            }
            self.mix(&mut registers);
            self.full_rounds(&mut registers, &self.initial);
            self.partial_rounds(&mut registers);
            self.full_rounds(&mut registers, &self.terminal);

            let ids = &mut registers.state[0];
            let candidates = collector::candidates(self.field, ids, collector.bound());
            for (lane, cell) in (block_start..end).take(F::LANES).enumerate() {
                collector.report(cell, candidates >> lane & 1 == 1, || collector::id::<F>(ids, lane));
            }
        }
    }
}
