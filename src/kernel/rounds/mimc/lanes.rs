//! The operations that MiMC needs from an implementation of the arithmetic.

use crate::{
    game::hash::{Fr, LocationId},
    kernel::field::Words,
};

/// MiMC's operations, on [`Self::COUNT`] cells at once. [`OnField`](super::OnField) implements them for every
/// `Field`. An instruction set has its own implementation only where that is measurably faster.
///
/// Only [`Self::detect`] creates a value of the type, so having a value proves that this processor has the
/// instructions. Operands and results are *small*, meaning within the limit that the implementation sets,
/// except where [`Self::round`] says otherwise.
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

    /// Builds a block. `value` gives the value for each lane.
    fn block(&self, value: impl Fn(usize) -> Fr) -> Self::Block;

    /// a += b.
    fn add(&self, a: &mut Self::Block, b: &Self::Block);

    /// a -= b.
    fn subtract(&self, a: &mut Self::Block, b: &Self::Block);

    /// previous += current^5 + step. `powers` is scratch space. The result need not be small, but it may be
    /// passed to another round, to [`Self::shrink`] or to [`Self::candidates`].
    fn round(
        &self,
        previous: &mut Self::Block,
        current: &Self::Block,
        step: &Self::Step,
        powers: &mut [Self::Block; 2],
    );

    /// Makes a number small, without changing it modulo p.
    fn shrink(&self, a: &mut Self::Block);

    /// Returns a bit for each lane whose id may be below the bound. Every id that really is below the bound
    /// has its bit set. Afterwards, the block may be passed only to [`Self::id`].
    fn candidates(&self, ids: &mut Self::Block, bound: &Words) -> u64;

    /// The id in one lane, or `None` if the lane holds a value that the arithmetic could not have produced.
    fn id(&self, ids: &Self::Block, lane: usize) -> Option<LocationId>;
}
