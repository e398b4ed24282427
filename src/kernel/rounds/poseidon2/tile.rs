//! Poseidon2 over a tile, on the CPU.

use super::{Permutation, first_state};
use crate::{
    game::hash::Poseidon2,
    geometry::Rect,
    kernel::rounds::{Collector, Rounds},
};
use std::array;

/// How much each word increases, after the first matrix, when x or y goes up by one.
const X_STRIDES: [usize; 4] = [7, 6, 3, 1];
const Y_STRIDES: [usize; 4] = [1, 1, 5, 4];

pub struct CpuRounds<P> {
    pub permutation: P,
    pub hash: Poseidon2,
}

impl<P: Permutation> CpuRounds<P> {
    /// A table for each word, holding the word's fifth power in the first round for every value that the word
    /// takes in the tile.
    fn first_powers(&self, tile: Rect, registers: &mut P::Registers) -> [Vec<P::Limbs>; 4] {
        let corner = Poseidon2::mix(first_state(self.hash, tile.x0, tile.y0));
        let constants = Poseidon2::constants().initial[0];
        array::from_fn(|word| {
            let last = table_index(word, tile.width() as usize - 1, tile.height() as usize - 1);
            self.permutation.fifth_powers(corner[word] + constants[word], last + 1, registers)
        })
    }
}

impl<P: Permutation> Rounds for CpuRounds<P> {
    fn hash_tile(&self, tile: Rect, first_cell: u32, collector: &mut Collector) {
        let mut registers = self.permutation.registers();
        let tables = self.first_powers(tile, &mut registers);
        let mut cells = Offsets::new(tile);
        let end = first_cell + tile.cells() as u32;
        for block_start in (first_cell..end).step_by(P::LANES) {
            for lane in 0..P::LANES {
                let (column, row) = cells.advance();
                for (word, table) in tables.iter().enumerate() {
                    P::set_power(&mut registers, word, lane, &table[table_index(word, column, row)]);
                }
            }
            let candidates = self.permutation.finish(&mut registers, collector.bound());
            for (lane, cell) in (block_start..end).take(P::LANES).enumerate() {
                collector.report(cell, candidates >> lane & 1 == 1, || self.permutation.id(&registers, lane));
            }
        }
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
