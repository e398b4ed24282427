//! Each hash in the form that is cheapest to compute, with one file for each hash.
//!
//! A file has the hash's rounds for the CPU, written once for every arithmetic, and says what its shader needs.

mod collector;
pub mod mimc;
pub mod poseidon2;
#[cfg(test)]
mod worst_case;

pub use collector::Collector;

use super::field::{Field, Radix};
use crate::{
    game::hash::{Fr, KeyedHash},
    geometry::Rect,
};

/// A hash with its key, ready to run on the CPU.
pub trait Rounds: Send {
    /// Hashes each of a tile's cells, and reports it. The tile's first cell has the number `first_cell`.
    fn hash_tile(&self, tile: Rect, first_cell: u32, collector: &mut Collector);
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

/// MiMC runs on `lanes`, which may be the field's own, and any other hash on `field`.
pub fn for_cpu(field: impl Field, lanes: impl mimc::Lanes, hash: KeyedHash) -> Box<dyn Rounds> {
    match hash {
        KeyedHash::Mimc(hash) => Box::new(mimc::CpuRounds::new(lanes, hash)),
        KeyedHash::Poseidon2(hash) => Box::new(poseidon2::CpuRounds::new(field, hash)),
    }
}

pub fn for_shader(hash: KeyedHash, radix: Radix) -> ShaderRounds {
    match hash {
        KeyedHash::Mimc(hash) => mimc::for_shader(hash, radix),
        KeyedHash::Poseidon2(hash) => poseidon2::for_shader(hash),
    }
}

/// Every constant by which a hash's shader multiplies. The generator writes a function for each.
pub const FIXED_MULTIPLIERS: &[Fr] = &crate::game::hash::Poseidon2::DIAGONAL;

/// The Montgomery forms of `values`, each below p.
fn encode<F: Field>(values: impl IntoIterator<Item = Fr>) -> Vec<F::Limbs> {
    F::RADIX.scale(values).map(F::limbs).collect()
}
