//! Finding what is fastest on one GPU.

use super::{BackEnd, TuningCache};
use crate::{
    game::hash::KeyedHash,
    kernel::{Fault, Kernel, KernelName, Pace, Rejected, Trial, pass_known_answer},
    report::Monitor,
};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const WORKGROUP_SIZES: [u32; 3] = [64, 128, 256];
/// The least time for which a variant is timed. A GPU's clock takes some of it to rise.
const TRIAL_TIME: Duration = Duration::from_millis(200);
/// Where a shader takes longer than this to compile, other workgroup sizes are not worth the wait.
const SLOW_COMPILATION: Duration = Duration::from_secs(4);

/// One way to run one kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    pub name: KernelName,
    pub workgroup_size: u32,
}

impl Variant {
    pub fn untuned(name: KernelName) -> Self {
        Self { name, workgroup_size: WORKGROUP_SIZES[0] }
    }

    /// `name` in every workgroup size, the untuned one first.
    pub fn all(name: KernelName) -> [Self; 3] {
        WORKGROUP_SIZES.map(|workgroup_size| Self { name, workgroup_size })
    }
}

/// A variant that has passed a known answer.
pub struct Tuned {
    pub variant: Variant,
    pub kernel: Box<dyn Kernel>,
    /// Its rate is zero if it was not timed.
    pub pace: Pace,
    compilation_time: Duration,
}

impl Tuned {
    pub fn fastest(candidates: impl IntoIterator<Item = Self>) -> Option<Self> {
        candidates.into_iter().max_by(|a, b| a.pace.rate().total_cmp(&b.pace.rate()))
    }
}

/// Chooses how one GPU runs one hash, among the variants of some kernels.
pub struct Tuner<'a> {
    pub back_end: &'a dyn BackEnd,
    pub hash: KeyedHash,
    pub names: &'a [KernelName],
    pub cache: &'a TuningCache,
    /// Once it cancels, no further variant is opened, and nothing is remembered.
    pub monitor: &'a Monitor,
}

impl Tuner<'_> {
    /// The variant that was chosen before, or else the fastest, with its pace.
    pub fn best(&self, rejected: &mut Rejected) -> Option<Tuned> {
        let remembered = self.recall().and_then(|variant| self.time(variant, Duration::ZERO).ok());
        remembered.or_else(|| self.tune(rejected))
    }

    /// The variant that was chosen before, or else the first that works. Nothing is timed.
    pub fn first(&self, rejected: &mut Rejected) -> Option<Tuned> {
        let remembered = self.recall().and_then(|variant| self.open(variant).ok());
        remembered.or_else(|| {
            self.untuned_variants()
                .find_map(|variant| self.unless_rejected(variant, self.open(variant), rejected))
        })
    }

    /// Times the kernels and then the winner's workgroup sizes, and remembers the result.
    pub fn tune(&self, rejected: &mut Rejected) -> Option<Tuned> {
        let time = |variant| self.unless_rejected(variant, self.time(variant, TRIAL_TIME), rejected);
        let mut best = Tuned::fastest(self.untuned_variants().filter_map(time))?;
        if best.compilation_time < SLOW_COMPILATION {
            best = Tuned::fastest(self.time_other_sizes(best.variant.name).chain([best]))?;
        }
        self.remember(best.variant);
        Some(best)
    }

    /// Times one kernel in every workgroup size that works.
    pub fn time_every_size(&self, name: KernelName, rejected: &mut Rejected) -> Vec<Tuned> {
        let untuned = Variant::untuned(name);
        match self.unless_rejected(untuned, self.time(untuned, TRIAL_TIME), rejected) {
            Some(first) => [first].into_iter().chain(self.time_other_sizes(name)).collect(),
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

    /// A size beyond the device's limits just fails, and is no fault of the kernel's.
    fn time_other_sizes(&self, name: KernelName) -> impl Iterator<Item = Tuned> {
        let others = Variant::all(name).into_iter().skip(1).take_while(|_| !self.monitor.is_cancelled());
        others.filter_map(|variant| self.time(variant, TRIAL_TIME).ok())
    }

    fn unless_rejected(
        &self,
        variant: Variant,
        result: Result<Tuned, Fault>,
        rejected: &mut Rejected,
    ) -> Option<Tuned> {
        result.map_err(|fault| rejected.push((self.back_end.identity(variant.name), fault))).ok()
    }

    fn time(&self, variant: Variant, time: Duration) -> Result<Tuned, Fault> {
        let mut opened = self.open(variant)?;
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
