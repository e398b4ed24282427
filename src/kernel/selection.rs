//! Finding the kernels that work on this machine, and choosing among them.

use super::{Batch, Fault, Identity, Kernel, KernelName, cpu, gpu, measure};
use crate::{
    Error,
    geometry::Rect,
    hash::{KeyedHash, LocationId, Mimc},
};
use std::{num::NonZeroUsize, str::FromStr, thread, time::Duration};

/// Which kernels to use. Parsed from `auto`, `gpu`, `cpu`, or kernel names between commas.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelChoice(Choice);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum Choice {
    /// The best kernel on every real GPU, and the best on the CPU.
    #[default]
    Auto,
    Gpu,
    Cpu,
    /// All of these, side by side.
    Named(Vec<KernelName>),
}

impl KernelChoice {
    pub(crate) fn allows(&self, name: KernelName) -> bool {
        match &self.0 {
            Choice::Auto => true,
            Choice::Gpu => name.is_gpu(),
            Choice::Cpu => !name.is_gpu(),
            Choice::Named(names) => names.contains(&name),
        }
    }

    /// Whether a kernel that cannot run is an error, and not merely one candidate fewer.
    pub(crate) fn requires(&self, name: KernelName) -> bool {
        matches!(&self.0, Choice::Named(names) if names.contains(&name))
    }

    /// The GPUs to use. A software adapter counts only if a GPU kernel was asked for.
    pub(crate) fn gpus(&self) -> Result<Vec<gpu::Gpu>, Error> {
        if self.0 == Choice::Auto {
            return Ok(gpu::hardware());
        }
        if !KernelName::GPU.into_iter().any(|name| self.allows(name)) {
            return Ok(Vec::new());
        }
        let none =
            "no GPU adapter was found: install a Vulkan, Metal or DirectX 12 driver, or use --kernel cpu";
        Some(gpu::hardware_or_software()).filter(|gpus| !gpus.is_empty()).ok_or(Error::Kernel(none.into()))
    }
}

impl FromStr for KernelChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self(match text.trim().to_ascii_lowercase().as_str() {
            "auto" => Choice::Auto,
            "gpu" => Choice::Gpu,
            "cpu" => Choice::Cpu,
            names => Choice::Named(names.split(',').map(str::parse).collect::<Result<_, _>>()?),
        }))
    }
}

/// Kernels that have passed a known answer.
#[derive(Default)]
pub struct KernelSet {
    /// One for each thread.
    pub working: Vec<Box<dyn Kernel>>,
    /// Teams that take over, first to last, if every working kernel is dropped.
    pub reserves: Vec<Vec<Box<dyn Kernel>>>,
    /// The kernels that failed their trial.
    pub rejected: Vec<(Identity, Fault)>,
    /// Whether this kernel_set was put together in haste, for a job too small to look for the best one.
    pub skipped_gpu: bool,
}

/// What a kernel_set is wanted for.
pub struct Selector<'a> {
    pub choice: &'a KernelChoice,
    /// CPU threads; by default, the cores that no GPU needs for its host.
    pub threads: Option<NonZeroUsize>,
    pub hash: KeyedHash,
    /// How many cells there are to hash, at most.
    pub cells: u64,
}

impl Selector<'_> {
    /// A CPU does this many rounds in less time than a GPU takes to start.
    const SMALL_JOB: u64 = 500_000 * Mimc::FULL_ROUNDS as u64;

    pub fn select(&self) -> Result<KernelSet, Error> {
        let mut kernel_set = KernelSet {
            skipped_gpu: self.choice.0 == Choice::Auto && self.is_small(),
            ..KernelSet::default()
        };
        if !kernel_set.skipped_gpu {
            self.add_gpus(&mut kernel_set)?;
        }
        self.add_cpu(&mut kernel_set);

        let working = |name| kernel_set.working.iter().any(|kernel| kernel.identity().name == name);
        let reasons = || {
            kernel_set
                .rejected
                .iter()
                .map(|(kernel, fault)| format!("; {kernel}: {fault}"))
                .collect::<String>()
        };
        let mut names = KernelName::GPU.into_iter().chain(KernelName::CPU);
        if let Some(name) = names.find(|&name| self.choice.requires(name) && !working(name)) {
            return Err(Error::Kernel(format!(
                "{name} cannot run on this machine{}. Use --kernel auto",
                reasons()
            )));
        }
        if kernel_set.working.is_empty() {
            return Err(Error::Kernel(format!("no kernel passed its trial{}", reasons())));
        }
        Ok(kernel_set)
    }

    /// Whether a kernel_set from an earlier job will do for this one.
    pub fn can_reuse(&self, kernel_set: &KernelSet) -> bool {
        !kernel_set.skipped_gpu || self.is_small()
    }

    fn is_small(&self) -> bool {
        self.cells.saturating_mul(self.hash.multiplications() / 3) <= Self::SMALL_JOB
    }

    fn is_named(&self) -> bool {
        matches!(self.choice.0, Choice::Named(_))
    }

    fn add_gpus(&self, kernel_set: &mut KernelSet) -> Result<(), Error> {
        let gpus = self.choice.gpus()?;
        let try_gpu = |gpu: &gpu::Gpu| {
            let (tuner, mut trial) = (gpu::Tuner::new(gpu, self.hash), KernelSet::default());
            let names: Vec<_> = gpu.kernels().filter(|&name| self.choice.allows(name)).collect();
            for rivals in names.chunks(if self.is_named() { 1 } else { usize::MAX }) {
                trial.working.extend(tuner.best_of(rivals, !self.is_small(), &mut trial.rejected));
            }
            trial
        };
        let trials: Vec<KernelSet> = thread::scope(|scope| {
            let threads: Vec<_> = gpus.iter().map(|gpu| scope.spawn(|| try_gpu(gpu))).collect();
            threads.into_iter().filter_map(|thread| thread.join().ok()).collect()
        });
        for trial in trials {
            kernel_set.working.extend(trial.working);
            kernel_set.rejected.extend(trial.rejected);
        }
        Ok(())
    }

    fn add_cpu(&self, kernel_set: &mut KernelSet) {
        let allowed = KernelName::CPU.into_iter().filter(|&name| self.choice.allows(name));
        let ranked = self.rank(allowed.filter_map(cpu::kernel).collect(), &mut kernel_set.rejected);
        let names: Vec<_> = ranked.iter().map(|kernel| kernel.identity().name).collect();

        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.map_or(cores.saturating_sub(kernel_set.working.len()).max(1), usize::from);
        let team = |names: &[KernelName]| -> Vec<_> {
            names
                .iter()
                .cycle()
                .take(threads.max(names.len()))
                .filter_map(|&name| cpu::kernel(name))
                .collect()
        };
        let mut teams = names.chunks(if self.is_named() { usize::MAX } else { 1 }).map(team);
        kernel_set.working.extend(teams.next().into_iter().flatten());
        kernel_set.reserves.extend(teams);
    }

    /// The candidates that pass a known answer: the fastest first, if that is worth finding out.
    fn rank(
        &self,
        candidates: Vec<Box<dyn Kernel>>,
        rejected: &mut Vec<(Identity, Fault)>,
    ) -> Vec<Box<dyn Kernel>> {
        let timed = candidates.len() > 1 && !self.is_named() && !self.is_small();
        let trial = |kernel: &mut dyn Kernel| {
            pass_known_answer(kernel, self.hash)?;
            // The better of two, since another process may interrupt one.
            (0..if timed { 2 } else { 0 }).try_fold(0.0, |best: f64, _| {
                Ok(best.max(measure(kernel, self.hash, Duration::from_millis(8))?))
            })
        };
        let mut passed = Vec::new();
        for mut kernel in candidates {
            match trial(kernel.as_mut()) {
                Ok(rate) => passed.push((rate, kernel)),
                Err(fault) => rejected.push((kernel.identity(), fault)),
            }
        }
        passed.sort_by(|a, b| b.0.total_cmp(&a.0));
        passed.into_iter().map(|(_, kernel)| kernel).collect()
    }
}

/// Tries a kernel on cells around the origin, half of which are hits. Unlike a batch's own
/// check, this also finds a kernel that leaves hits out.
pub fn pass_known_answer(kernel: &mut dyn Kernel, hash: KeyedHash) -> Result<(), Fault> {
    let (tile, bound) = (Rect { x0: -2, y0: -8, x1: 2, y1: 9 }, LocationId::rarity_bound(2));
    let batch = Batch::new(hash, bound, vec![tile]);
    let found = batch.verify(kernel.run(&batch)?)?.len();
    let expected = tile.coords().filter(|&at| hash.id(at) < bound).count();
    if found != expected {
        return Err(Fault::Wrong(format!("it found {found} of {expected} known planets")));
    }
    Ok(())
}
