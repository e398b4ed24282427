//! Picking the hits and the probe out of the hashes that a CPU kernel computes.

use crate::{
    game::hash::{Fr, LocationId},
    kernel::{
        Batch, BatchResult, Fault,
        field::{Field, Words, words_of},
    },
};
use ark_ff::PrimeField;

/// Gathers a batch's result, a cell at a time.
pub struct Collector<'a> {
    batch: &'a Batch,
    bound: Words,
    probe: u32,
    result: BatchResult,
    fault: Option<Fault>,
}

impl<'a> Collector<'a> {
    pub fn new(batch: &'a Batch) -> Self {
        Self {
            batch,
            bound: words_of(batch.bound),
            probe: batch.probe(),
            result: BatchResult::default(),
            fault: None,
        }
    }

    pub fn bound(&self) -> &Words {
        &self.bound
    }

    /// Counts a cell as hashed. `id` is called only if the cell is a candidate or the probe.
    #[inline(always)]
    pub fn report(&mut self, cell: u32, is_candidate: bool, id: impl FnOnce() -> Option<LocationId>) {
        self.result.cells += 1;
        if is_candidate || cell == self.probe {
            self.add_candidate(cell, id());
        }
    }

    #[cold]
    fn add_candidate(&mut self, cell: u32, id: Option<LocationId>) {
        match id {
            Some(id) => self.batch.add_candidate(&mut self.result, cell, id),
            None => self.fault = Some(Fault::Wrong("a hash is out of range".into())),
        }
    }

    pub fn finish(self) -> Result<BatchResult, Fault> {
        self.fault.map_or(Ok(self.result), Err)
    }
}

/// Converts ids out of Montgomery form, and returns a bit for each lane whose id may be below the bound.
///
/// The ids are below 2p, so a hit is either below the bound, or between p and p plus the bound. Comparing
/// only the top limb rules out nearly every other id.
pub fn candidates<F: Field>(field: F, ids: &mut F::Number, bound: &Words) -> u64 {
    let top = F::RADIX.limbs - 1;
    let top_of_bound = F::RADIX.limb(bound, top);
    let top_of_p = F::RADIX.limb(&Fr::MODULUS.0, top);
    field.enable(
        #[inline(always)]
        || {
            field.unscale(ids);
            let mut bits = 0;
            for lane in 0..F::LANES {
                let top = *F::lane(ids, lane).as_ref().last().unwrap();
                bits |=
                    u64::from(top <= top_of_bound || top.wrapping_sub(top_of_p) <= top_of_bound + 1) << lane;
            }
            bits
        },
    )
}

/// The id in one lane, after [`candidates`].
#[cold]
pub fn id<F: Field>(ids: &F::Number, lane: usize) -> Option<LocationId> {
    F::RADIX.id(F::lane(ids, lane).as_ref().iter().copied())
}
