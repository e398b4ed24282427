//! Measuring every kernel that runs on this machine against the reference.

use super::{
    Devices, Fault, KernelChoice, KernelName, cpu,
    gpu::{Gpu, Tuned, Tuner, Variant},
    measure, measure_reference, pass_known_answer,
    selection::{Rejected, warn_of_rejected},
};
use crate::{
    game::hash::KeyedHash,
    report::{Error, KernelError, KernelFailure, Monitor, Task},
};
use serde::Serialize;
use std::{thread, time::Duration};

/// Each CPU kernel is timed this many times, in turn with the others. The fastest turn counts, because noise
/// can only slow a turn down.
const TURNS: u32 = 25;
/// With several threads there are fewer and longer turns, so that the threads really run at the same time.
const TURNS_IN_PARALLEL: u32 = 5;

/// What to measure.
pub struct Benchmark<'a> {
    pub choice: &'a KernelChoice,
    pub devices: &'a Devices,
    pub hashes: &'a [KeyedHash],
    /// How many threads run each CPU kernel, and the reference.
    pub threads: usize,
    /// How long to measure each kernel with each hash.
    pub time: Duration,
}

/// One kernel on one device.
pub struct Measured {
    /// The kernel's name, or `None` for the reference hash.
    pub kernel: Option<KernelName>,
    pub device: String,
    /// The GPU's number.
    pub gpu: Option<usize>,
    pub threads: usize,
    /// A rate for each of the benchmark's hashes, or `None` where the kernel failed with that hash.
    pub rates: Vec<Option<Rate>>,
}

#[derive(Clone, Default)]
pub struct Rate {
    pub hashes_per_second: f64,
    /// For a GPU, its driver and its fastest workgroup size.
    pub details: Option<String>,
    /// For a GPU, the rate of each workgroup size that works.
    pub variants: Vec<VariantRate>,
}

/// The rate of the fastest batch that one workgroup size reached during tuning.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct VariantRate {
    /// The number of GPU threads in each workgroup.
    pub workgroup_size: u32,
    /// Hashes a second.
    pub rate: u64,
}

impl Benchmark<'_> {
    /// Measures the reference, then the CPU's kernels, then each GPU's kernels. A software adapter is
    /// measured only if there is no real GPU. Each GPU is tuned again, and later scans use the fastest
    /// variant found here.
    pub fn run(&self, monitor: &Monitor) -> Result<Vec<Measured>, Error> {
        let runs_here = |&name: &KernelName| self.choice.allows(name) && cpu::kernel(name).is_some();
        let cpu_kernels = KernelName::CPU.into_iter().filter(runs_here);
        let mut results: Vec<_> =
            [None].into_iter().chain(cpu_kernels.map(Some)).map(|name| self.cpu_row(name)).collect();
        let gpus = self.choice.gpus(self.devices, monitor)?;

        let gpu_kernels: usize = gpus.iter().map(|gpu| self.kernels_of(gpu).len()).sum();
        let trials = self.hashes.len() * (results.len() * self.turns() as usize + gpu_kernels);
        let task = monitor.task("Measuring", "trial", Some(trials as u64));

        self.measure_cpu(&mut results, &task)?;
        let mut rejected = Rejected::new();
        for gpu in &gpus {
            results.extend(self.measure_card(gpu, &mut rejected, monitor, &task)?);
        }

        self.choice.require_named(|name| results.iter().any(|row| row.kernel == Some(name)), &rejected)?;
        warn_of_rejected(monitor, &rejected);
        Ok(results)
    }

    fn turns(&self) -> u32 {
        if self.threads == 1 { TURNS } else { TURNS_IN_PARALLEL }
    }

    fn cpu_row(&self, kernel: Option<KernelName>) -> Measured {
        Measured {
            kernel,
            device: cpu::processor(),
            gpu: None,
            threads: self.threads,
            rates: vec![None; self.hashes.len()],
        }
    }

    fn measure_cpu(&self, rows: &mut [Measured], task: &Task) -> Result<(), Error> {
        for _ in 0..self.turns() {
            for row in &mut *rows {
                for (best, &hash) in row.rates.iter_mut().zip(self.hashes) {
                    let rate = self.cpu_turn(row.kernel, hash)?;
                    let best = &mut best.get_or_insert_default().hashes_per_second;
                    *best = best.max(rate);
                    task.advance(1)?;
                }
            }
        }
        Ok(())
    }

    /// Times one turn, and returns the combined rate of all the threads.
    fn cpu_turn(&self, name: Option<KernelName>, hash: KeyedHash) -> Result<f64, Error> {
        let time = self.time / self.turns();
        let one_thread = || {
            let Some(mut kernel) = name.and_then(cpu::kernel) else {
                return Ok(measure_reference(hash, time));
            };
            pass_known_answer(kernel.as_mut(), hash)?;
            measure(kernel.as_mut(), hash, time)
        };
        let total: Result<f64, Fault> = thread::scope(|scope| {
            let threads: Vec<_> = (0..self.threads).map(|_| scope.spawn(one_thread)).collect();
            let crashed = |_| Err(Fault::Device("it crashed".into()));
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(crashed)).sum()
        });
        total.map_err(|fault| {
            KernelError::Failed(KernelFailure::new(name.map_or("reference", KernelName::as_str), fault))
                .into()
        })
    }

    fn kernels_of(&self, gpu: &Gpu) -> Vec<KernelName> {
        gpu.kernels().filter(|&name| self.choice.allows(name)).collect()
    }

    /// Measures a card's kernels, on the first of its back ends where any kernel works.
    fn measure_card(
        &self,
        gpu: &Gpu,
        rejected: &mut Rejected,
        monitor: &Monitor,
        task: &Task,
    ) -> Result<Vec<Measured>, Error> {
        let back_end = gpu.back_end();
        let names = self.kernels_of(gpu);
        let row = |&name| Measured {
            kernel: Some(name),
            device: back_end.identity(name).device,
            gpu: Some(gpu.number),
            threads: 1,
            rates: Vec::new(),
        };
        let mut rows: Vec<_> = names.iter().map(row).collect();
        for &hash in self.hashes {
            let tuner = Tuner { back_end, hash, names: &names, cache: &self.devices.cache, monitor };
            let mut winners = Vec::new();
            for (row, &name) in rows.iter_mut().zip(&names) {
                let (winner, rate) = self.measure_gpu_kernel(&tuner, name, rejected).unzip();
                winners.extend(winner);
                row.rates.push(rate);
                task.advance(1)?;
            }
            if let Some(fastest) = Tuned::fastest(winners) {
                tuner.remember(fastest.variant);
            }
        }
        rows.retain(|row| row.rates.iter().any(Option::is_some));
        if rows.is_empty()
            && let Some(next) = gpu.through_next_back_end()
        {
            return self.measure_card(&next, rejected, monitor, task);
        }
        Ok(rows)
    }

    /// Finds a kernel's fastest variant, and measures that variant's sustained rate.
    fn measure_gpu_kernel(
        &self,
        tuner: &Tuner,
        name: KernelName,
        rejected: &mut Rejected,
    ) -> Option<(Tuned, Rate)> {
        let sizes = tuner.time_every_size(name, rejected);
        let variant_rate = |tuned: &Tuned| VariantRate {
            workgroup_size: tuned.variant.workgroup_size,
            rate: tuned.pace.rate() as u64,
        };
        let variants = sizes.iter().map(variant_rate).collect();
        let mut best = Tuned::fastest(sizes)?;
        let measured = measure(best.kernel.as_mut(), tuner.hash, self.time);
        let hashes_per_second =
            measured.map_err(|fault| rejected.push((best.kernel.identity(), fault))).ok()?;
        let Variant { workgroup_size, .. } = best.variant;
        let details = format!("driver {}; workgroups of {workgroup_size}", tuner.back_end.driver());
        Some((best, Rate { hashes_per_second, details: Some(details), variants }))
    }
}
