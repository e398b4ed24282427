//! The kernels of one scanner: the working kernels, the reserves, and the GPUs that are still starting.

use super::{
    Identity, Kernel, Pace, Trial,
    startup::{Fallback, ReadyKernel, Startup},
};
use crate::game::hash::KeyedHash;
use std::time::Duration;

/// How long a batch takes when a kernel is timed for an estimate.
const ESTIMATE_BATCH_TIME: Duration = Duration::from_millis(10);

/// A kernel that has passed the known-answer test, with its measured speed.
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

    fn is_from_same_start(&self, other: &Self) -> bool {
        self.fallback
            .as_ref()
            .zip(other.fallback.as_ref())
            .is_some_and(|(one, other)| one.is_for_same_start(other))
    }

    /// Drops a kernel that has failed. If the kernel ran on a GPU, that card is started again on its next
    /// back end.
    pub fn discard(self) {
        drop(self.kernel);
        if let Some(fallback) = self.fallback {
            fallback.start();
        }
    }

    /// The kernel's rate in cells a second. If the kernel has not been timed yet, this runs a brief trial.
    fn estimate_rate(&mut self, hash: KeyedHash) -> f64 {
        if self.pace.rate() > 0.0 {
            return self.pace.rate();
        }
        let mut trial = Trial::new(hash, ESTIMATE_BATCH_TIME);
        // A fault is ignored here. The scan will meet the same fault, and report it.
        _ = trial.settle(self.kernel.as_mut(), Duration::ZERO);
        trial.pace.rate()
    }
}

#[derive(Default)]
pub struct KernelSet {
    /// The kernels in use, one for each thread.
    pub working: Vec<PacedKernel>,
    /// Slower kernels. If every working kernel is dropped, the first list here replaces `working`.
    pub(super) reserves: Vec<Vec<Box<dyn Kernel>>>,
    pub(super) startup: Startup,
    /// How many more CPU kernels may be removed when a GPU joins. Each GPU needs a core for the thread that
    /// feeds it.
    pub(super) spare_threads: usize,
    /// Whether the search for GPUs was skipped, because the job was too small to gain from a GPU.
    pub(super) skipped_gpu: bool,
    /// The hash with which the kernels were tested. If this is `None`, the set is used for any hash.
    pub(super) tested_with: Option<KeyedHash>,
}

impl KernelSet {
    pub fn new(working: Vec<Box<dyn Kernel>>, reserves: Vec<Vec<Box<dyn Kernel>>>) -> Self {
        Self { working: working.into_iter().map(PacedKernel::new).collect(), reserves, ..Self::default() }
    }

    /// Whether a GPU has finished starting, and is waiting to join the working kernels.
    pub fn has_ready_gpu(&self) -> bool {
        self.startup.has_ready()
    }

    /// Adds the GPUs that have become ready to the working kernels, ahead of the CPU's kernels. A GPU that has
    /// finished tuning changes to its fastest kernel.
    pub fn admit_ready_gpus(&mut self) {
        for ReadyKernel { kernel: gpu, replaced_rate } in self.startup.take_ready() {
            if replaced_rate.is_some() {
                if let Some(first) = self.working.iter_mut().find(|first| first.is_from_same_start(&gpu)) {
                    *first = gpu;
                }
                continue;
            }
            let is_cpu = |kernel: &PacedKernel| !kernel.identity().name.is_gpu();
            if self.spare_threads > 0 && self.working.pop_if(|last| is_cpu(last)).is_some() {
                self.spare_threads -= 1;
            }
            let place = self.working.iter().position(is_cpu).unwrap_or(self.working.len());
            self.working.insert(place, gpu);
        }
    }

    /// Makes sure that at least one kernel is working, and returns whether that succeeded. If no kernel is
    /// working, this takes the next reserve. With no reserve left, it waits for a GPU until `should_stop`
    /// returns true.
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

    /// Calls `report` with the combined rate of all the kernels, in cells a second. If GPUs are still
    /// starting, the call comes later, from another thread, once the last GPU has started.
    pub fn estimate_rate(&mut self, hash: KeyedHash, report: Box<dyn FnOnce(f64) + Send>) {
        let mut total = 0.0;
        // CPU threads that run the same kernel have the same rate, so only the first thread is timed.
        let is_alike =
            |a: &PacedKernel, b: &PacedKernel| a.identity() == b.identity() && !a.identity().name.is_gpu();
        for alike in self.working.chunk_by_mut(is_alike) {
            total += alike.len() as f64 * alike[0].estimate_rate(hash);
        }
        self.startup.add_to_estimate(total, report);
    }
}
