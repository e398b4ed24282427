//! Builds a CPU kernel from a hash's rounds and an implementation of the field's arithmetic.

pub use super::table::cpu_kernel as kernel;

use super::{
    Batch, BatchResult, Fault, Identity, Kernel, KernelName,
    field::{
        Field,
        ifma::{Ifma, Model},
    },
    rounds::{
        self, Collector, Rounds,
        mimc::{Lanes, OnField},
        poseidon2,
    },
};
use crate::game::hash::KeyedHash;
use std::time::Duration;

/// The processor's model name or, if it reports none, its architecture.
pub fn processor() -> String {
    #[cfg(target_arch = "x86_64")]
    if let Some(brand) = raw_cpuid::CpuId::new().get_processor_brand_string() {
        return brand.as_str().trim().to_owned();
    }
    format!("{} CPU", std::env::consts::ARCH)
}

/// The `ifma` kernel, running on a slow software model of the IFMA instructions, so that any machine can test
/// its code.
#[inline]
pub fn ifma_model() -> Box<dyn Kernel> {
    new(KernelName::Ifma, on_field::<Ifma<Model>>().expect("the model runs anywhere"))
}

/// Prepares the rounds of a given hash for one implementation of the arithmetic.
type Arithmetic = Box<dyn Fn(KeyedHash) -> Box<dyn Rounds> + Send>;

/// Runs every hash on the arithmetic `F`. Returns `None` if the processor lacks the instructions.
pub(super) fn on_field<F: Field>() -> Option<Arithmetic> {
    with_mimc_on::<OnField<F>, F>()
}

/// Runs MiMC on the specialised rounds `L`, and the other hashes on the arithmetic `F`.
pub(super) fn with_mimc_on<L: Lanes, F: Field>() -> Option<Arithmetic> {
    let field = F::detect()?;
    let lanes = L::detect()?;
    Some(Box::new(move |hash| rounds::for_cpu(lanes.clone(), || poseidon2::OnField::new(field), hash)))
}

/// Runs every hash on doubles.
#[cfg(any(target_arch = "x86_64", all(target_family = "wasm", feature = "explorer")))]
pub(super) fn on_doubles() -> Option<Arithmetic> {
    let doubles = super::field::doubles::Doubles::detect()?;
    Some(Box::new(move |hash| {
        rounds::for_cpu(doubles.clone(), || poseidon2::OnDoubles::new(doubles.clone()), hash)
    }))
}

pub(super) fn new(name: KernelName, arithmetic: Arithmetic) -> Box<dyn Kernel> {
    Box::new(CpuKernel { name, arithmetic, prepared: None })
}

struct CpuKernel {
    name: KernelName,
    arithmetic: Arithmetic,
    /// The hash of the latest batch, and the rounds prepared for that hash.
    prepared: Option<(KeyedHash, Box<dyn Rounds>)>,
}

impl Kernel for CpuKernel {
    fn identity(&self) -> Identity {
        Identity { name: self.name, device: processor() }
    }

    /// A batch this long has large tiles, so the work done once for each row or column is a small part of the
    /// total.
    fn batch_time(&self) -> Duration {
        Duration::from_millis(200)
    }

    fn submit(&mut self, _: &Batch) -> Result<(), Fault> {
        Ok(())
    }

    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        self.prepared.take_if(|(hash, _)| *hash != batch.hash);
        let (_, rounds) = self.prepared.get_or_insert_with(|| (batch.hash, (self.arithmetic)(batch.hash)));

        let mut collector = Collector::new(batch);
        for (tile, first_cell) in batch.tiles() {
            rounds.hash_tile(tile, first_cell, &mut collector);
        }
        collector.finish()
    }
}
