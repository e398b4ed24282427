//! The public call that measures the kernels, and the report that it gives.

use super::{Benchmark, Devices, KernelChoice, KernelName, Measured, VariantRate};
use crate::{
    game::{hash::KeyedHash, world::World},
    report::{Error, Monitor},
};
use serde::Serialize;
use std::{iter, num::NonZeroUsize, time::Duration};

/// Measures how fast each kernel hashes on this machine. A kernel is one implementation of the hash, for a CPU or a GPU.
///
/// Each GPU is tuned again, and later scans use the fastest settings that were found.
#[derive(Clone)]
#[must_use]
pub struct SpeedTest {
    choice: KernelChoice,
    gpu_numbers: Vec<usize>,
    threads: NonZeroUsize,
    time: Duration,
}

/// The result of a [`SpeedTest`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpeedReport {
    /// The names of the hashes that were measured. The world's own hash comes first.
    pub hashes: Vec<String>,
    /// The plain reference implementation comes first, then the CPU's kernels, and then each GPU's kernels.
    pub kernels: Vec<KernelSpeed>,
}

/// The speed of one kernel on one device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KernelSpeed {
    /// The kernel's name, or `reference`.
    pub kernel: &'static str,
    /// The device's name.
    pub device: String,
    /// For a GPU, the number that [`SpeedTest::devices`] and `Scanner::devices` take.
    pub gpu: Option<usize>,
    /// The number of CPU threads that ran the kernel.
    pub threads: usize,
    /// One entry for each of the report's hashes. An entry is `None` if the kernel failed with that hash.
    pub rates: Vec<Option<HashRate>>,
}

/// The speed of one kernel with one hash.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HashRate {
    /// Hashes a second.
    pub rate: f64,
    /// The rate divided by the reference's rate for the same hash, to two decimal places.
    pub ratio: f64,
    /// For a GPU, its driver and its fastest workgroup size.
    pub details: Option<String>,
    /// The hash's name.
    pub hash: String,
    /// For a GPU, the rate of each workgroup size that works.
    pub variants: Vec<VariantRate>,
}

impl Default for SpeedTest {
    fn default() -> Self {
        Self {
            choice: KernelChoice::default(),
            gpu_numbers: Vec::new(),
            threads: NonZeroUsize::MIN,
            time: Duration::from_secs(1),
        }
    }
}

impl SpeedTest {
    /// Measures every kernel for one second with each hash. CPU kernels run on one thread.
    pub fn new() -> Self {
        Self::default()
    }

    /// Measures only these kernels, besides the reference.
    pub fn kernels(self, choice: KernelChoice) -> Self {
        Self { choice, ..self }
    }

    /// Measures only the GPUs with these numbers. An empty list means every GPU.
    pub fn devices(self, numbers: impl IntoIterator<Item = usize>) -> Self {
        Self { gpu_numbers: numbers.into_iter().collect(), ..self }
    }

    /// Runs each CPU kernel, and the reference, on this many threads.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }

    /// Measures each kernel for this long with each hash.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Measures the hash that `world` uses, and then the game's other hash.
    pub fn run(&self, world: &World, monitor: &Monitor) -> Result<SpeedReport, Error> {
        let own = world.hash();
        let others = KeyedHash::every_function(0).into_iter().filter(|hash| !hash.is_same_function(own));
        let hashes: Vec<_> = iter::once(own).chain(others).collect();
        let benchmark = Benchmark {
            choice: &self.choice,
            devices: &Devices { numbers: self.gpu_numbers.clone(), ..Devices::default() },
            hashes: &hashes,
            threads: self.threads.get(),
            time: self.time,
        };
        let measured = benchmark.run(monitor)?;
        let hashes: Vec<_> = hashes.iter().map(KeyedHash::to_string).collect();
        let kernels = measured.iter().map(|kernel| KernelSpeed::new(kernel, &measured[0], &hashes)).collect();
        Ok(SpeedReport { hashes, kernels })
    }
}

impl KernelSpeed {
    fn new(measured: &Measured, reference: &Measured, hashes: &[String]) -> Self {
        let hash_rate = |index: usize| {
            let own = measured.rates[index].as_ref()?;
            let reference = reference.rates[index].as_ref()?;
            Some(HashRate {
                rate: own.hashes_per_second.round(),
                ratio: (100.0 * own.hashes_per_second / reference.hashes_per_second).round() / 100.0,
                details: own.details.clone(),
                hash: hashes[index].clone(),
                variants: own.variants.clone(),
            })
        };
        Self {
            kernel: measured.kernel.map_or("reference", KernelName::as_str),
            device: measured.device.clone(),
            gpu: measured.gpu,
            threads: measured.threads,
            rates: (0..hashes.len()).map(hash_rate).collect(),
        }
    }
}
