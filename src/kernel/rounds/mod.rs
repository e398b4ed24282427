//! The rounds of each hash, rearranged to be as cheap as possible to compute. Each hash has its own file.
//!
//! That file has the hash's rounds for the CPU, which are generic over the arithmetic. It also prepares the
//! constants for the hash's shader.

mod collector;
pub mod mimc;
pub mod poseidon2;
#[cfg(test)]
mod worst_case;

pub use collector::Collector;

use super::field::Radix;
use crate::{
    game::hash::{Fr, KeyedHash},
    geometry::Rect,
};

/// A hash with its key, ready to run on the CPU.
pub trait Rounds: Send {
    /// Hashes every cell of a tile, and reports each cell to `collector`. The tile's first cell has the
    /// number `first_cell`.
    fn hash_tile(&self, tile: Rect, first_cell: u32, collector: &mut Collector);
}

/// A hash with its key, ready to run on a GPU.
#[derive(Clone, Debug)]
pub struct ShaderRounds {
    /// The WGSL that `shaders/scan.wgsl` needs from a hash.
    pub source: &'static str,
    /// The constants at the start of the shader's `numbers` buffer.
    pub constants: Vec<Fr>,
    /// How many numbers the shader's `Column` type holds.
    pub numbers_per_column: usize,
}

/// Prepares a hash for the CPU, on the arithmetic that `lanes` has for MiMC, or `permutation` for Poseidon2.
pub fn for_cpu<P: poseidon2::Permutation>(
    lanes: impl mimc::Lanes,
    permutation: impl FnOnce() -> P,
    hash: KeyedHash,
) -> Box<dyn Rounds> {
    match hash {
        KeyedHash::Mimc(hash) => Box::new(mimc::CpuRounds::new(lanes, hash)),
        KeyedHash::Poseidon2(hash) => Box::new(poseidon2::CpuRounds { permutation: permutation(), hash }),
    }
}

pub fn for_shader(hash: KeyedHash, radix: Radix) -> ShaderRounds {
    match hash {
        KeyedHash::Mimc(hash) => mimc::for_shader(hash, radix),
        KeyedHash::Poseidon2(hash) => poseidon2::for_shader(hash),
    }
}

/// Every constant by which a hash's shader multiplies. The shader generator writes a function for each
/// constant.
pub const FIXED_MULTIPLIERS: &[Fr] = &crate::game::hash::Poseidon2::DIAGONAL;
