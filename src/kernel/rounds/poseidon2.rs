//! Poseidon2, rearranged to be as cheap as possible to compute.
//!
//! An id is one permutation of the four words (key, x, y, 3 * 2^64). The permutation starts with a matrix
//! that mixes x and y into every word, so the cells of a column share no work. Two things are still cheaper
//! than in the reference:
//!
//! - The first round's four fifth powers depend only on 7x + y, 6x + y, 3x + 5y and x + 4y. On the CPU
//!   they come from tables, of about 28n entries for a tile of n by n cells.
//! - The products by the diagonal are by fixed multipliers, which cost about half as much as others.

#[cfg(any(target_arch = "x86_64", all(target_family = "wasm", feature = "explorer")))]
mod on_doubles;
mod on_field;
mod tile;

#[cfg(any(target_arch = "x86_64", all(target_family = "wasm", feature = "explorer")))]
pub use on_doubles::OnDoubles;
pub use {on_field::OnField, tile::CpuRounds};

use super::ShaderRounds;
use crate::{
    game::hash::{Fr, LocationId, Poseidon2},
    kernel::field::Words,
};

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

/// The permutation on one implementation of the arithmetic, for [`Self::LANES`] cells at once.
pub trait Permutation: Send + 'static {
    /// At most 64.
    const LANES: usize;

    /// One number.
    type Limbs;
    /// The state of every lane, and scratch space.
    type Registers;

    fn registers(&self) -> Self::Registers;

    /// The fifth powers of at least `count` numbers, from `first` upwards in steps of one.
    fn fifth_powers(&self, first: Fr, count: usize, registers: &mut Self::Registers) -> Vec<Self::Limbs>;

    /// Sets one word of one lane to its fifth power in the first round.
    fn set_power(registers: &mut Self::Registers, word: usize, lane: usize, power: &Self::Limbs);

    /// Runs the rest of the permutation. Returns a bit for each lane whose id may be below the bound.
    fn finish(&self, registers: &mut Self::Registers, bound: &Words) -> u64;

    /// The id in one lane after [`Self::finish`], or `None` if the arithmetic could not have produced its value.
    fn id(&self, registers: &Self::Registers, lane: usize) -> Option<LocationId>;
}
