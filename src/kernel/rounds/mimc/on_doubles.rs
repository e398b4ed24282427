//! Implements MiMC's operations for [`Doubles`], whose numbers are always small.

use super::Lanes;
use crate::{
    game::hash::{Fr, LocationId, Mimc},
    kernel::field::{
        Words,
        doubles::{Block, Doubles, Step},
    },
};

impl Lanes for Doubles {
    const COUNT: usize = Self::LANES;
    const ROUNDS_BETWEEN_SHRINKS: usize = Mimc::FULL_ROUNDS;

    type Block = Block;
    type Step = Step;

    fn detect() -> Option<Self> {
        Self::detect()
    }

    fn step(&self, value: Fr) -> Step {
        self.constant(value)
    }

    fn block(&self, value: impl Fn(usize) -> Fr) -> Block {
        self.block(value)
    }

    fn add(&self, a: &mut Block, b: &Block) {
        self.add_multiple(a, 1, b);
    }

    fn subtract(&self, a: &mut Block, b: &Block) {
        self.add_multiple(a, -1, b);
    }

    fn round(&self, previous: &mut Block, current: &Block, step: &Step, powers: &mut [Block; 2]) {
        self.add_fifth_power(previous, current, step, powers);
    }

    fn shrink(&self, _: &mut Block) {}

    fn candidates(&self, ids: &mut Block, bound: &Words) -> u64 {
        self.candidates(ids, bound)
    }

    fn id(&self, ids: &Block, lane: usize) -> Option<LocationId> {
        self.id(ids, lane)
    }
}
