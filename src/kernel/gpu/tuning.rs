//! Finding the fastest kernel and workgroup size for one GPU.

use super::{
    BackEnd, TuningCache,
    shared_kernel::{CardLock, SharedKernel, lock},
};
use crate::{
    game::hash::KeyedHash,
    kernel::{Fault, Kernel, KernelName, Pace, Rejected, Trial, pass_known_answer},
    report::Monitor,
};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const WORKGROUP_SIZES: [u32; 3] = [64, 128, 256];
/// Each variant is timed for at least this long, because a GPU's clock speed takes a while to rise.
const TRIAL_TIME: Duration = Duration::from_millis(200);
/// If a shader takes longer than this to compile, trying other workgroup sizes is not worth the wait.
const SLOW_COMPILATION: Duration = Duration::from_secs(4);

/// A kernel with a workgroup size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    pub name: KernelName,
    pub workgroup_size: u32,
}

impl Variant {
    pub fn untuned(name: KernelName) -> Self {
        Self { name, workgroup_size: WORKGROUP_SIZES[0] }
    }

    /// The kernel `name` with every workgroup size. The default size comes first.
    pub fn all(name: KernelName) -> [Self; 3] {
        WORKGROUP_SIZES.map(|workgroup_size| Self { name, workgroup_size })
    }
}

/// A variant that has passed the known-answer test.
pub struct Tuned {
    pub variant: Variant,
    pub kernel: Box<dyn Kernel>,
    /// The variant's speed. The rate is zero if the variant was not timed.
    pub pace: Pace,
    compilation_time: Duration,
}

impl Tuned {
    pub fn fastest(candidates: impl IntoIterator<Item = Self>) -> Option<Self> {
        candidates.into_iter().max_by(|a, b| a.pace.rate().total_cmp(&b.pace.rate()))
    }
}

/// Chooses the variant with which one GPU runs one hash, from the kernels in `names`.
pub struct Tuner<'a> {
    pub back_end: &'a dyn BackEnd,
    pub hash: KeyedHash,
    pub names: &'a [KernelName],
    pub cache: &'a TuningCache,
    /// Once this monitor is cancelled, the tuner opens no further variant and saves nothing in the cache.
    pub monitor: &'a Monitor,
}

impl Tuner<'_> {
    /// The variant saved in the cache, or else the variant that tuning finds fastest. The variant is timed.
    ///
    /// Tuning can take minutes, so `meanwhile` gets the first variant that works. That kernel pauses whenever another
    /// variant is being timed, and must be dropped before the returned kernel is used.
    pub fn best(&self, rejected: &mut Rejected, meanwhile: impl FnOnce(Tuned)) -> Option<Tuned> {
        let time = |variant| self.time(variant, Duration::ZERO, &CardLock::default()).ok();
        self.recall().and_then(time).or_else(|| self.tune(rejected, meanwhile))
    }

    /// The variant saved in the cache, or else the first variant that works. Nothing is timed.
    pub fn first(&self, rejected: &mut Rejected) -> Option<Tuned> {
        let remembered = self.recall().and_then(|variant| self.open(variant).ok());
        remembered.or_else(|| {
            self.untuned_variants()
                .find_map(|variant| self.unless_rejected(variant, self.open(variant), rejected))
        })
    }

    /// Times each kernel, then times the fastest kernel's other workgroup sizes, and saves the result in the
    /// cache.
    fn tune(&self, rejected: &mut Rejected, meanwhile: impl FnOnce(Tuned)) -> Option<Tuned> {
        let card = CardLock::default();
        let time = |variant| self.unless_rejected(variant, self.time(variant, TRIAL_TIME, &card), rejected);
        let mut working = self.untuned_variants().filter_map(time);
        let first = working.next()?;
        let shared = SharedKernel::new(first.kernel);
        meanwhile(Tuned { kernel: shared.taking_turns(&card), pace: first.pace.clone(), ..first });
        let first = Tuned { kernel: Box::new(shared), ..first };

        let mut best = Tuned::fastest([first].into_iter().chain(working))?;
        if best.compilation_time < SLOW_COMPILATION {
            best = Tuned::fastest(self.time_other_sizes(best.variant.name, &card).chain([best]))?;
        }
        self.remember(best.variant);
        Some(best)
    }

    /// Times one kernel in every workgroup size that works.
    pub fn time_every_size(&self, name: KernelName, rejected: &mut Rejected) -> Vec<Tuned> {
        let untuned = Variant::untuned(name);
        let card = CardLock::default();
        match self.unless_rejected(untuned, self.time(untuned, TRIAL_TIME, &card), rejected) {
            Some(first) => [first].into_iter().chain(self.time_other_sizes(name, &card)).collect(),
            None => Vec::new(),
        }
    }

    pub fn recall(&self) -> Option<Variant> {
        self.cache.recall(self.back_end, self.hash, self.names)
    }

    pub fn remember(&self, variant: Variant) {
        if !self.monitor.is_cancelled() {
            self.cache.remember(self.back_end, self.hash, self.names, variant);
        }
    }

    fn untuned_variants(&self) -> impl Iterator<Item = Variant> {
        self.names.iter().map(|&name| Variant::untuned(name)).take_while(|_| !self.monitor.is_cancelled())
    }

    /// A workgroup size beyond the device's limits fails. That does not count as a fault of the kernel.
    fn time_other_sizes(&self, name: KernelName, card: &CardLock) -> impl Iterator<Item = Tuned> {
        let others = Variant::all(name).into_iter().skip(1).take_while(|_| !self.monitor.is_cancelled());
        others.filter_map(|variant| self.time(variant, TRIAL_TIME, card).ok())
    }

    fn unless_rejected(
        &self,
        variant: Variant,
        result: Result<Tuned, Fault>,
        rejected: &mut Rejected,
    ) -> Option<Tuned> {
        result.map_err(|fault| rejected.push((self.back_end.identity(variant.name), fault))).ok()
    }

    fn time(&self, variant: Variant, time: Duration, card: &CardLock) -> Result<Tuned, Fault> {
        let mut opened = self.open(variant)?;
        let _turn = lock(card);
        let mut trial = Trial::new(self.hash, opened.kernel.batch_time());
        trial.settle(opened.kernel.as_mut(), time)?;
        Ok(Tuned { pace: trial.pace, ..opened })
    }

    fn open(&self, variant: Variant) -> Result<Tuned, Fault> {
        let mut kernel = self.back_end.kernel(variant)?;
        let start = kernel.now();
        pass_known_answer(kernel.as_mut(), self.hash)?;
        Ok(Tuned { variant, pace: Pace::default(), compilation_time: kernel.now() - start, kernel })
    }
}
