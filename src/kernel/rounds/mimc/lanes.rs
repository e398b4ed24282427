//! What MiMC needs from an arithmetic.

use crate::{
    game::hash::{Fr, LocationId},
    kernel::field::Words,
};

/// MiMC's operations, on [`Self::COUNT`] cells at once. Every field offers them, through
/// [`OnField`](super::OnField). An instruction set has its own where that is measurably faster.
///
/// A value of the type is proof that this processor has its instructions. Operands and results are
/// *small*, in whatever sense the arithmetic needs, except where [`Self::round`] says otherwise.
pub trait Lanes: Clone + Send + 'static {
    /// At most 64.
    const COUNT: usize;
    /// How many rounds may follow one another, starting from small numbers.
    const ROUNDS_BETWEEN_SHRINKS: usize;

    /// One number in each lane.
    type Block: Copy + Send;
    /// A round's constant.
    type Step: Send;

    /// Returns a value if this processor has the instructions.
    fn detect() -> Option<Self>;

    fn step(&self, value: Fr) -> Self::Step;

    /// A block from the value of each lane.
    fn block(&self, value: impl Fn(usize) -> Fr) -> Self::Block;

    /// a += b.
    fn add(&self, a: &mut Self::Block, b: &Self::Block);

    /// a -= b.
    fn subtract(&self, a: &mut Self::Block, b: &Self::Block);

    /// previous += current^5 + step, with `powers` as room to work in. The result need not be small, but
    /// may go on to another round, to [`Self::shrink`] or to [`Self::candidates`].
    fn round(
        &self,
        previous: &mut Self::Block,
        current: &Self::Block,
        step: &Self::Step,
        powers: &mut [Self::Block; 2],
    );

    /// Makes a number small, without changing it modulo p.
    fn shrink(&self, a: &mut Self::Block);

    /// A bit for each lane whose id may be below the bound. None that is below it is left out. The block is
    /// then good only for [`Self::id`].
    fn candidates(&self, ids: &mut Self::Block, bound: &Words) -> u64;

    /// The id in one lane, or None if the lane holds nothing that the arithmetic could have produced.
    fn id(&self, ids: &Self::Block, lane: usize) -> Option<LocationId>;
}

/// Keeps a vector from straddling two cache lines.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);
