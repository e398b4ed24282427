//! The CPU kernel: any hash's rounds on any field's arithmetic.

pub use super::table::cpu_kernel as kernel;

use super::{
    Batch, BatchResult, Fault, Identity, Kernel, KernelName,
    field::{
        Field,
        ifma::{Ifma, Model},
        words_of,
    },
    rounds::{self, Rounds},
};
use crate::hash::{Fr, KeyedHash};
use ark_ff::PrimeField;
use std::{ops::Range, time::Duration};

/// The processor's own name for itself, where it has one.
pub fn processor() -> String {
    #[cfg(target_arch = "x86_64")]
    if let Some(brand) = raw_cpuid::CpuId::new().get_processor_brand_string() {
        return brand.as_str().trim().to_owned();
    }
    format!("{} CPU", std::env::consts::ARCH)
}

/// The source of `ifma`, on a slow model of its instructions, so that any machine can test it.
#[inline]
pub fn ifma_model() -> Box<dyn Kernel> {
    on_field::<Ifma<Model>>(KernelName::Ifma).expect("the model runs anywhere")
}

/// A kernel on this field, if the processor has its instructions.
pub(super) fn on_field<F: Field>(name: KernelName) -> Option<Box<dyn Kernel>> {
    Some(Box::new(CpuKernel { name, field: F::detect()?, prepared: None }))
}

struct CpuKernel<F: Field> {
    name: KernelName,
    field: F,
    /// The latest batch's hash, and its rounds.
    prepared: Option<(KeyedHash, Box<dyn Rounds<F>>)>,
}

impl<F: Field> Kernel for CpuKernel<F> {
    fn identity(&self) -> Identity {
        Identity { name: self.name, device: processor() }
    }

    /// Long enough for tiles in which the work that cells share is a small part of the whole.
    fn batch_time(&self) -> Duration {
        Duration::from_millis(200)
    }

    fn submit(&mut self, _: &Batch) -> Result<(), Fault> {
        Ok(())
    }

    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        let field = self.field;
        self.prepared.take_if(|(hash, _)| *hash != batch.hash);
        let (_, rounds) =
            self.prepared.get_or_insert_with(|| (batch.hash, rounds::for_field(field, batch.hash)));

        let mut filter = HitFilter::new(field, batch);
        for (tile, first_cell) in batch.tiles() {
            let mut cells = first_cell..first_cell + tile.cells() as u32;
            rounds.hash_tile(tile, &mut |ids| filter.examine(ids, &mut cells));
        }
        filter.fault.map_or(Ok(filter.result), Err)
    }
}

/// Picks the hits and the probe out of a batch's hashes.
struct HitFilter<'a, F> {
    field: F,
    batch: &'a Batch,
    probe: u32,
    top_limb_of_bound: u64,
    result: BatchResult,
    fault: Option<Fault>,
}

impl<'a, F: Field> HitFilter<'a, F> {
    const TOP: usize = F::RADIX.limbs - 1;
    const TOP_LIMB_OF_P: u64 = F::RADIX.limb(&Fr::MODULUS.0, Self::TOP);

    fn new(field: F, batch: &'a Batch) -> Self {
        Self {
            field,
            batch,
            probe: batch.probe(),
            top_limb_of_bound: F::RADIX.limb(&words_of(batch.bound), Self::TOP),
            result: BatchResult::default(),
            fault: None,
        }
    }

    /// Takes one block of ids, in Montgomery form, as those of the next of `cells`.
    fn examine(&mut self, ids: &mut F::Number, cells: &mut Range<u32>) {
        let field = self.field;
        field.enable(
            #[inline(always)]
            || field.unscale(ids),
        );
        for (lane, cell) in (0..F::LANES).zip(cells) {
            self.result.cells += 1;
            if self.may_be_hit(F::lane(ids, lane).as_ref()[Self::TOP]) || cell == self.probe {
                self.nominate(cell, ids, lane);
            }
        }
    }

    /// A hit is a number below the bound, or that plus p. The top limb rules out most others.
    fn may_be_hit(&self, top_limb: u64) -> bool {
        top_limb <= self.top_limb_of_bound
            || top_limb.wrapping_sub(Self::TOP_LIMB_OF_P) <= self.top_limb_of_bound + 1
    }

    #[inline(never)]
    fn nominate(&mut self, cell: u32, ids: &F::Number, lane: usize) {
        match F::RADIX.id(F::lane(ids, lane).as_ref().iter().copied()) {
            Some(id) => self.batch.nominate(&mut self.result, cell, id),
            None => self.fault = Some(Fault::Wrong("a hash is out of range".into())),
        }
    }
}
