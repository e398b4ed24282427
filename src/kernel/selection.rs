//! Finding the kernels that work on this machine, and choosing among them.

use super::{
    Devices, Fault, Identity, Kernel, KernelChoice, KernelName, KernelSet, Trial,
    choice::Choice,
    cpu,
    gpu::{Gpu, cuda},
    pass_known_answer,
};
use crate::{
    game::hash::KeyedHash,
    report::{Error, KernelError, KernelFailure, Monitor, Warning},
};
use std::{num::NonZeroUsize, thread, time::Duration};

/// A job with at most this many field multiplications is small: a CPU finishes it before a GPU could start.
const SMALL_JOB: u64 = 330_000_000;
/// How many batches each CPU kernel runs, in turn with the others, when they are compared. The first few
/// batches find the right batch size.
const CPU_TURNS: usize = 7;
/// How long those batches take. This is shorter than an operating system's time slice, so that most batches
/// run undisturbed.
const CPU_BATCH_TIME: Duration = Duration::from_millis(3);

/// The kernels that failed their tests, each with its fault.
pub type Rejected = Vec<(Identity, Fault)>;

pub(super) fn warn_of_rejected(monitor: &Monitor, rejected: &Rejected) {
    for (kernel, fault) in rejected {
        monitor.warn(Warning::KernelRejected { kernel: kernel.to_string(), fault: fault.to_string() });
    }
}

fn failures(rejected: &Rejected) -> Vec<KernelFailure> {
    rejected.iter().map(|(kernel, fault)| KernelFailure::new(kernel, fault)).collect()
}

impl KernelChoice {
    pub(super) fn allows(&self, name: KernelName) -> bool {
        match &self.0 {
            Choice::Auto => true,
            Choice::Gpu => name.is_gpu(),
            Choice::Cuda => name.is_cuda(),
            Choice::Cpu => !name.is_gpu(),
            Choice::Named(names) => names.contains(&name),
        }
    }

    fn is_by_name(&self) -> bool {
        matches!(self.0, Choice::Named(_))
    }

    /// Fails if the user asked for a kernel by name, and `runs` returns false for that kernel.
    pub(super) fn require_named(
        &self,
        runs: impl Fn(KernelName) -> bool,
        rejected: &Rejected,
    ) -> Result<(), Error> {
        match KernelName::all().find(|&name| self.is_by_name() && self.allows(name) && !runs(name)) {
            Some(name) => {
                Err(KernelError::CannotRun { kernel: name.as_str(), failures: failures(rejected) }.into())
            }
            None => Ok(()),
        }
    }

    /// The GPUs among `devices` that this choice can use. Fails if the user asked for a GPU and there is no
    /// GPU.
    pub(super) fn gpus(&self, devices: &Devices, monitor: &Monitor) -> Result<Vec<Gpu>, Error> {
        if self.gpu_kernels().is_empty() {
            if !devices.numbers.is_empty() {
                monitor.warn(Warning::ChosenGpusUnused);
            }
            return Ok(Vec::new());
        }
        let gpus = devices.find(monitor)?;
        if self.gpu_kernels().into_iter().all(KernelName::is_cuda) {
            return cuda_gpus(gpus);
        }
        if gpus.is_empty() && self.0 != Choice::Auto {
            return Err(KernelError::NoGpu.into());
        }
        Ok(gpus)
    }

    fn gpu_kernels(&self) -> Vec<KernelName> {
        KernelName::GPU.into_iter().filter(|&name| self.allows(name)).collect()
    }
}

/// Keeps the GPUs that CUDA can use. Fails, with the reason, if CUDA can use none of them.
fn cuda_gpus(mut gpus: Vec<Gpu>) -> Result<Vec<Gpu>, Error> {
    gpus.retain(|gpu| gpu.kernels().any(KernelName::is_cuda));
    if gpus.is_empty() {
        let reason =
            cuda::cards().err().map_or("none of the chosen GPUs supports it".into(), ToString::to_string);
        return Err(KernelError::NoCuda { reason }.into());
    }
    Ok(gpus)
}

/// Chooses the kernels for one job.
pub struct Selector<'a> {
    pub choice: &'a KernelChoice,
    pub devices: &'a Devices,
    /// The number of CPU threads. The default is one thread for each core, less one for each GPU.
    pub threads: Option<NonZeroUsize>,
    pub hash: KeyedHash,
    /// How many cells there are to hash, at most.
    pub cells: u64,
    pub monitor: &'a Monitor,
}

impl Selector<'_> {
    /// Returns as soon as any kernel can work, and lets GPUs join the set later. If the user asked for
    /// kernels by name, all of those kernels must run, so this waits for them.
    pub fn select(&self) -> Result<KernelSet, Error> {
        let is_auto = self.choice.0 == Choice::Auto;
        // If the user asked for GPUs, look for them now, so that a missing GPU is an error.
        let is_asked = !is_auto || !self.devices.numbers.is_empty();
        let asked_gpus = is_asked.then(|| self.choice.gpus(self.devices, self.monitor)).transpose()?;

        // Time the CPU kernels first, before the GPUs' shader compilers compete for the cores.
        let mut rejected = Rejected::new();
        let mut set = self.cpu_set(&mut rejected);
        warn_of_rejected(self.monitor, &rejected);
        set.tested_with = Some(self.hash);
        set.skipped_gpu = is_auto && self.is_small();
        if !set.skipped_gpu {
            self.start_gpus(&set, asked_gpus);
        }

        if self.choice.is_by_name() {
            set.startup.wait_until(|| self.monitor.is_cancelled());
        }
        let is_working = set.ensure_working(|| self.monitor.is_cancelled());
        self.monitor.check()?;
        rejected.extend(set.startup.take_rejected());
        let runs = |name| set.working.iter().any(|kernel| kernel.identity().name == name);
        self.choice.require_named(runs, &rejected)?;
        if !is_working {
            return Err(KernelError::NonePassed { failures: failures(&rejected) }.into());
        }
        Ok(set)
    }

    /// Whether this job can use the kernels of an earlier job, and their measured speeds.
    pub fn can_reuse(&self, set: &KernelSet) -> bool {
        let is_alike = |hash: KeyedHash| {
            hash.is_same_function(self.hash) && hash.multiplications() == self.hash.multiplications()
        };
        set.tested_with.is_none_or(is_alike) && (!set.skipped_gpu || self.is_small())
    }

    fn is_small(&self) -> bool {
        self.cells.saturating_mul(self.hash.multiplications()) <= SMALL_JOB
    }

    fn start_gpus(&self, set: &KernelSet, asked_gpus: Option<Vec<Gpu>>) {
        let starter = set.startup.starter(self.hash, !self.is_small(), self.devices, self.monitor);
        let Some(gpus) = asked_gpus else { return starter.start_real_gpus() };
        let names = self.choice.gpu_kernels();
        // Every kernel that the user named runs. Otherwise only the fastest kernel runs on each GPU.
        let rivals = if self.choice.is_by_name() { 1 } else { usize::MAX };
        for gpu in gpus {
            for alternatives in names.chunks(rivals) {
                starter.start(gpu.clone(), alternatives.into());
            }
        }
    }

    /// Gives every thread to the fastest CPU kernel, and keeps the other kernels in reserve. If the user
    /// named kernels, those kernels share the threads instead.
    fn cpu_set(&self, rejected: &mut Rejected) -> KernelSet {
        let names = self.passing_cpu_kernels(rejected);
        let at_once = if self.choice.is_by_name() { names.len().max(1) } else { 1 };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.map_or(cores, usize::from).max(at_once);

        let one_for_each_thread = |names: &[KernelName]| -> Vec<_> {
            names.iter().copied().cycle().take(threads).filter_map(cpu::kernel).collect()
        };
        let mut lists = names.chunks(at_once).map(one_for_each_thread);
        let mut set = KernelSet::new(lists.next().unwrap_or_default(), lists.collect());
        set.spare_threads = if self.threads.is_none() { threads - at_once } else { 0 };
        set
    }

    /// The CPU kernels that pass the known-answer test. If the job is large enough to repay timing them, the
    /// fastest comes first.
    fn passing_cpu_kernels(&self, rejected: &mut Rejected) -> Vec<KernelName> {
        let allowed = KernelName::CPU.into_iter().filter(|&name| self.choice.allows(name));
        let candidates: Vec<_> = allowed.filter_map(cpu::kernel).collect();
        let is_timed = candidates.len() > 1 && !self.choice.is_by_name() && !self.is_small();
        passing_kernels(candidates, self.hash, is_timed, rejected)
    }
}

/// The names of the kernels that pass the known-answer test. With `is_timed`, they are sorted by their
/// fastest batch. The kernels take turns, so that a moment when the machine is busy does not slow just one
/// kernel.
pub fn passing_kernels(
    kernels: Vec<Box<dyn Kernel>>,
    hash: KeyedHash,
    is_timed: bool,
    rejected: &mut Rejected,
) -> Vec<KernelName> {
    let mut trials: Vec<_> =
        kernels.into_iter().map(|kernel| (kernel, Trial::new(hash, CPU_BATCH_TIME))).collect();
    let timed_turns = if is_timed { CPU_TURNS } else { 0 };
    for turn in 0..=timed_turns {
        trials.retain_mut(|(kernel, trial)| {
            let outcome = match turn {
                0 => pass_known_answer(kernel.as_mut(), hash),
                _ => trial.run_batch(kernel.as_mut()),
            };
            outcome.map_err(|fault| rejected.push((kernel.identity(), fault))).is_ok()
        });
    }
    trials.sort_by(|(_, a), (_, b)| b.pace.rate().total_cmp(&a.pace.rate()));
    trials.iter().map(|(kernel, _)| kernel.identity().name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::hash::Mimc;

    #[test]
    fn kernels_are_reused_for_another_key_but_tried_again_for_another_function_or_length() {
        let choice = "portable".parse().unwrap();
        let devices = Devices::default();
        let monitor = Monitor::new();
        let selector = |hash| Selector {
            choice: &choice,
            devices: &devices,
            threads: None,
            hash,
            cells: 1,
            monitor: &monitor,
        };
        let [first, second, ..] = KeyedHash::every_function(1);
        let set = selector(first).select().unwrap();
        assert!(selector(first.with_key(2)).can_reuse(&set));
        assert!(!selector(second).can_reuse(&set));
        assert!(!selector(Mimc::new(1, 5).into()).can_reuse(&set));
    }
}
