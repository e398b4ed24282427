//! The kernels of one scanner: those at work, those in reserve, and those that are still starting.

use super::{
    Identity, Kernel, Pace, Trial,
    startup::{Fallback, Startup},
};
use crate::game::hash::KeyedHash;
use std::time::Duration;

/// How long a batch takes when a kernel is timed for an estimate.
const ESTIMATE_BATCH_TIME: Duration = Duration::from_millis(10);

/// A kernel that has passed a known answer, with what its batches have shown of its speed.
pub struct PacedKernel {
    pub kernel: Box<dyn Kernel>,
    pub pace: Pace,
    pub(super) fallback: Option<Fallback>,
}

impl PacedKernel {
    pub fn new(kernel: Box<dyn Kernel>) -> Self {
        Self { kernel, pace: Pace::default(), fallback: None }
    }

    pub fn identity(&self) -> Identity {
        self.kernel.identity()
    }

    /// Drops a kernel that has failed. If it is a GPU's, that card's next back end starts.
    pub fn discard(self) {
        drop(self.kernel);
        if let Some(fallback) = self.fallback {
            fallback.start();
        }
    }

    /// Cells a second, from a brief trial if it has no pace yet.
    fn estimate_rate(&mut self, hash: KeyedHash) -> f64 {
        if self.pace.rate() > 0.0 {
            return self.pace.rate();
        }
        let mut trial = Trial::new(hash, ESTIMATE_BATCH_TIME);
        // A fault will show again in the scan, which reports it.
        _ = trial.settle(self.kernel.as_mut(), Duration::ZERO);
        trial.pace.rate()
    }
}

#[derive(Default)]
pub struct KernelSet {
    /// One for each thread.
    pub working: Vec<PacedKernel>,
    /// Lists that replace `working`, first to last, if every kernel in it is dropped.
    pub(super) reserves: Vec<Vec<Box<dyn Kernel>>>,
    pub(super) startup: Startup,
    /// How many CPU threads may yet give their cores to the hosts of GPUs.
    pub(super) spare_threads: usize,
    /// Whether no GPU was looked for, because the job was too small to gain from one.
    pub(super) skipped_gpu: bool,
    /// The hash of the known answer. A set without one is used for any hash.
    pub(super) tested_with: Option<KeyedHash>,
}

impl KernelSet {
    pub fn new(working: Vec<Box<dyn Kernel>>, reserves: Vec<Vec<Box<dyn Kernel>>>) -> Self {
        Self { working: working.into_iter().map(PacedKernel::new).collect(), reserves, ..Self::default() }
    }

    /// Whether a GPU is waiting to be admitted.
    pub fn has_ready_gpu(&self) -> bool {
        self.startup.has_ready()
    }

    /// Adds the GPUs that have become ready to the working kernels, ahead of the CPU's.
    pub fn admit_ready_gpus(&mut self) {
        for gpu in self.startup.take_ready() {
            let is_cpu = |kernel: &PacedKernel| !kernel.identity().name.is_gpu();
            if self.spare_threads > 0 && self.working.pop_if(|last| is_cpu(last)).is_some() {
                self.spare_threads -= 1;
            }
            let place = self.working.iter().position(is_cpu).unwrap_or(self.working.len());
            self.working.insert(place, gpu);
        }
    }

    /// If no kernel is working, takes the next reserve, or else waits for a GPU unless it `should_stop`.
    /// Returns whether any is working.
    pub fn ensure_working(&mut self, should_stop: impl Fn() -> bool) -> bool {
        if self.working.is_empty() && !self.reserves.is_empty() {
            self.working = self.reserves.remove(0).into_iter().map(PacedKernel::new).collect();
        }
        if self.working.is_empty() {
            self.startup.wait_until(|| self.has_ready_gpu() || should_stop());
        }
        self.admit_ready_gpus();
        !self.working.is_empty()
    }

    /// Gives `report` the cells a second of all the kernels together: now, or from another thread once the
    /// last GPU has started.
    pub fn estimate_rate(&mut self, hash: KeyedHash, report: Box<dyn FnOnce(f64) + Send>) {
        let mut total = 0.0;
        // Of the CPU's threads of one kind, only the first is timed.
        let is_alike =
            |a: &PacedKernel, b: &PacedKernel| a.identity() == b.identity() && !a.identity().name.is_gpu();
        for alike in self.working.chunk_by_mut(is_alike) {
            total += alike.len() as f64 * alike[0].estimate_rate(hash);
        }
        self.startup.add_to_estimate(total, report);
    }
}
