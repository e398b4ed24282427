//! Each hash in the form that is cheapest to compute, with one file for each hash.
//!
//! A file has the hash's rounds for the CPU, written once over [`Field`], and says what its shader needs.

pub mod mimc;
pub mod poseidon2;
#[cfg(test)]
mod worst_case;

use super::field::Field;
use crate::{
    geometry::Rect,
    hash::{Fr, KeyedHash},
};

/// A hash with its key, ready to run on one field.
pub trait Rounds<F: Field>: Send {
    /// Hashes a tile's cells, by x and then by y, and hands them to `receive` a block of lanes at a time.
    /// They are in Montgomery form. The last block's spare lanes mean nothing.
    fn hash_tile(&self, tile: Rect, receive: &mut dyn FnMut(&mut F::Number));
}

/// A hash with its key, ready to run on a GPU.
#[derive(Clone, Debug)]
pub struct ShaderRounds {
    /// The WGSL that `shaders/scan.wgsl` needs from a hash.
    pub source: &'static str,
    /// What the shader finds at the start of its `numbers`.
    pub constants: Vec<Fr>,
    /// How many numbers its type `Column` holds.
    pub numbers_per_column: usize,
}

pub fn for_field<F: Field>(field: F, hash: KeyedHash) -> Box<dyn Rounds<F>> {
    match hash {
        KeyedHash::Mimc(hash) => Box::new(mimc::CpuRounds::new(field, hash)),
        KeyedHash::Poseidon2(hash) => Box::new(poseidon2::CpuRounds::new(field, hash)),
    }
}

pub fn for_shader(hash: KeyedHash) -> ShaderRounds {
    match hash {
        KeyedHash::Mimc(hash) => mimc::for_shader(hash),
        KeyedHash::Poseidon2(hash) => poseidon2::for_shader(hash),
    }
}

/// Every constant by which a hash's shader multiplies. The generator writes a function for each.
pub const FIXED_MULTIPLIERS: &[Fr] = &crate::hash::Poseidon2::DIAGONAL;

/// The Montgomery forms of `values`, each below p.
fn encode<F: Field>(values: impl IntoIterator<Item = Fr>) -> Vec<F::Limbs> {
    F::RADIX.scale(values).map(F::limbs).collect()
}

/// The Montgomery forms of `count` numbers from `first` up, each below p.
fn encode_run<F: Field>(first: Fr, count: u64) -> Vec<F::Limbs> {
    F::RADIX.scale_run(first, count).map(F::limbs).collect()
}

/// The column and row of each of a tile's cells, counted from its corner, by x and then by y.
///
/// It never ends: after the last cell it starts again, so that spare lanes too get numbers within bounds.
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
