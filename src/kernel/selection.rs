//! Finding the kernels that work on this machine, and choosing among them.

use super::{
    Fault, Identity, Kernel, KernelChoice, KernelName, choice::Choice, cpu, gpu, measure, pass_known_answer,
};
use crate::{Error, hash::KeyedHash};
use std::{num::NonZeroUsize, thread, time::Duration};

/// A CPU does this many field multiplications in less time than a GPU takes to start.
const SMALL_JOB: u64 = 330_000_000;
const CPU_TRIAL: Duration = Duration::from_millis(8);

/// Kernels that failed a trial, and how.
pub type Rejected = Vec<(Identity, Fault)>;

impl KernelChoice {
    pub(super) fn allows(&self, name: KernelName) -> bool {
        match &self.0 {
            Choice::Auto => true,
            Choice::Gpu => name.is_gpu(),
            Choice::Cpu => !name.is_gpu(),
            Choice::Named(names) => names.contains(&name),
        }
    }

    fn is_by_name(&self) -> bool {
        matches!(self.0, Choice::Named(_))
    }

    /// Fails if a kernel that was asked for by name is not among those that `runs`.
    pub(super) fn require_named(
        &self,
        runs: impl Fn(KernelName) -> bool,
        rejected: &Rejected,
    ) -> Result<(), Error> {
        match KernelName::all().find(|&name| self.is_by_name() && self.allows(name) && !runs(name)) {
            Some(name) => {
                Err(Error::Kernel(format!("{name} cannot run on this machine{}", reasons(rejected))))
            }
            None => Ok(()),
        }
    }

    /// The GPUs to use. A software adapter counts only if a GPU kernel was asked for.
    pub(super) fn gpus(&self) -> Result<Vec<gpu::Gpu>, Error> {
        if self.0 == Choice::Auto {
            return Ok(gpu::hardware());
        }
        if !KernelName::GPU.into_iter().any(|name| self.allows(name)) {
            return Ok(Vec::new());
        }
        let gpus = gpu::hardware_or_software();
        if gpus.is_empty() {
            let message =
                "no GPU adapter was found: install a Vulkan, Metal or DirectX 12 driver, or use the CPU";
            return Err(Error::Kernel(message.into()));
        }
        Ok(gpus)
    }

    /// Splits kernels into lists of which only the fastest is to run. Kernels asked for by name all run.
    fn alternatives<'a>(&self, names: &'a [KernelName]) -> impl Iterator<Item = &'a [KernelName]> {
        names.chunks(if self.is_by_name() { 1 } else { usize::MAX })
    }
}

fn reasons(rejected: &Rejected) -> String {
    rejected.iter().map(|(kernel, fault)| format!("; {kernel}: {fault}")).collect()
}

/// Kernels that have passed a known answer.
#[derive(Default)]
pub struct KernelSet {
    /// One for each thread.
    pub working: Vec<Box<dyn Kernel>>,
    /// Lists that replace `working`, first to last, if every kernel in it is dropped.
    pub reserves: Vec<Vec<Box<dyn Kernel>>>,
    pub rejected: Rejected,
    /// Whether no GPU was looked for, because the job was too small to gain from one.
    pub skipped_gpu: bool,
    /// The hash of the known answer. A set without one is used for any hash.
    pub tested_with: Option<KeyedHash>,
}

/// Chooses the kernels for one job.
pub struct Selector<'a> {
    pub choice: &'a KernelChoice,
    /// CPU threads; by default, the cores that no GPU needs for its host.
    pub threads: Option<NonZeroUsize>,
    pub hash: KeyedHash,
    /// How many cells there are to hash, at most.
    pub cells: u64,
}

impl Selector<'_> {
    pub fn select(&self) -> Result<KernelSet, Error> {
        let mut set = KernelSet {
            skipped_gpu: self.choice.0 == Choice::Auto && self.is_small(),
            tested_with: Some(self.hash),
            ..KernelSet::default()
        };
        if !set.skipped_gpu {
            self.add_gpus(&mut set)?;
        }
        self.add_cpu(&mut set);

        let runs = |name| set.working.iter().any(|kernel| kernel.identity().name == name);
        self.choice.require_named(runs, &set.rejected)?;
        if set.working.is_empty() {
            return Err(Error::Kernel(format!("no kernel passed its trial{}", reasons(&set.rejected))));
        }
        Ok(set)
    }

    /// Whether the kernels of an earlier job will do for this one.
    pub fn can_reuse(&self, set: &KernelSet) -> bool {
        let is_tested = set.tested_with.is_none_or(|hash| hash.is_same_function(self.hash));
        is_tested && (!set.skipped_gpu || self.is_small())
    }

    fn is_small(&self) -> bool {
        self.cells.saturating_mul(self.hash.multiplications()) <= SMALL_JOB
    }

    /// Tries every GPU at once, since each may take seconds to compile and to tune.
    fn add_gpus(&self, set: &mut KernelSet) -> Result<(), Error> {
        let gpus = self.choice.gpus()?;
        let results: Vec<KernelSet> = thread::scope(|scope| {
            let threads: Vec<_> = gpus.iter().map(|gpu| scope.spawn(|| self.try_gpu(gpu))).collect();
            threads.into_iter().filter_map(|thread| thread.join().ok()).collect()
        });
        for result in results {
            set.working.extend(result.working);
            set.rejected.extend(result.rejected);
        }
        Ok(())
    }

    fn try_gpu(&self, gpu: &gpu::Gpu) -> KernelSet {
        let tuner = gpu::Tuner::new(gpu, self.hash);
        let names: Vec<_> = gpu.kernels().filter(|&name| self.choice.allows(name)).collect();
        let mut set = KernelSet::default();
        for alternatives in self.choice.alternatives(&names) {
            set.working.extend(tuner.best_of(alternatives, !self.is_small(), &mut set.rejected));
        }
        set
    }

    /// The fastest CPU kernel gets every thread, and the others wait in reserve. Kernels that were asked
    /// for by name share the threads instead.
    fn add_cpu(&self, set: &mut KernelSet) {
        let names = self.passing_cpu_kernels(&mut set.rejected);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let spare_cores = cores.saturating_sub(set.working.len()).max(1);
        let threads = self.threads.map_or(spare_cores, usize::from);

        let one_for_each_thread = |names: &[KernelName]| -> Vec<_> {
            let assigned = names.iter().copied().cycle().take(threads.max(names.len()));
            assigned.filter_map(cpu::kernel).collect()
        };
        let at_once = if self.choice.is_by_name() { usize::MAX } else { 1 };
        let mut lists = names.chunks(at_once).map(one_for_each_thread);
        set.working.extend(lists.next().into_iter().flatten());
        set.reserves.extend(lists);
    }

    /// The CPU kernels that pass a known answer: the fastest first, if that is worth finding out.
    fn passing_cpu_kernels(&self, rejected: &mut Rejected) -> Vec<KernelName> {
        let allowed = KernelName::CPU.into_iter().filter(|&name| self.choice.allows(name));
        let candidates: Vec<_> = allowed.filter_map(cpu::kernel).collect();
        let is_timed = candidates.len() > 1 && !self.choice.is_by_name() && !self.is_small();
        let trial = |kernel: &mut dyn Kernel| {
            pass_known_answer(kernel, self.hash)?;
            if !is_timed {
                return Ok(0.0);
            }
            // The better of two, since another process may interrupt one.
            Ok(measure(kernel, self.hash, CPU_TRIAL)?.max(measure(kernel, self.hash, CPU_TRIAL)?))
        };
        let mut rates = Vec::new();
        for mut kernel in candidates {
            match trial(kernel.as_mut()) {
                Ok(rate) => rates.push((kernel.identity().name, rate)),
                Err(fault) => rejected.push((kernel.identity(), fault)),
            }
        }
        rates.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        rates.into_iter().map(|(name, _)| name).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernels_are_reused_for_another_key_but_tried_again_for_another_function() {
        let choice = "portable".parse().unwrap();
        let selector = |hash| Selector { choice: &choice, threads: None, hash, cells: 1 };
        let [first, second, ..] = KeyedHash::every_function(1);
        let set = selector(first).select().unwrap();
        assert!(selector(first.with_key(2)).can_reuse(&set));
        assert!(!selector(second).can_reuse(&set));
    }
}
