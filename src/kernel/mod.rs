//! A kernel is a fast implementation of a hash. It hashes tiles, and reports the cells whose hash is below a
//! bound.
//!
//! dfmap checks every result from a kernel against the reference hash: see [`Batch::verify`].
//!
//! Each kernel combines a hash's rounds, from [`rounds`], with field arithmetic. The arithmetic comes from
//! [`field`] on the CPU, and from `shaders/field/` on a GPU. `docs/kernels.md` explains how they fit
//! together.

mod batch;
#[cfg(not(target_family = "wasm"))]
mod benchmark;
mod choice;
pub mod cpu;
#[cfg(not(target_family = "wasm"))]
mod devices;
pub mod field;
pub mod gpu;
#[cfg(not(target_family = "wasm"))]
mod kernel_set;
mod pace;
pub mod rounds;
#[cfg(not(target_family = "wasm"))]
mod selection;
#[cfg(not(target_family = "wasm"))]
mod speed_test;
#[cfg(not(target_family = "wasm"))]
mod startup;
mod table;
#[cfg(test)]
mod tests;
mod trial;

pub use batch::{Batch, BatchResult, Hit};
pub use choice::KernelChoice;
pub use pace::{Pace, Timing};
pub use table::KernelName;
pub use trial::{
    Trial, check_known_answer, known_answer_batch, measure, measure_latency, measure_reference,
    pass_known_answer,
};
#[cfg(not(target_family = "wasm"))]
pub use {
    benchmark::{Benchmark, Measured, Rate, VariantRate},
    devices::Devices,
    kernel_set::{KernelSet, PacedKernel},
    selection::{Rejected, Selector, passing_kernels},
    speed_test::{HashRate, KernelSpeed, SpeedReport, SpeedTest},
};

use std::{
    fmt,
    sync::LazyLock,
    time::{Duration, Instant},
};

/// The name of the threads that run kernels. A panic on such a thread is reported as a [`Fault`], so the
/// panic hook need not print it.
pub const THREAD_NAME: &str = "dfmap-kernel";

/// One way of hashing, bound to one CPU thread or one GPU.
pub trait Kernel: Send {
    fn identity(&self) -> Identity;

    /// How many batches may be submitted before the first batch must be collected.
    fn depth(&self) -> usize {
        1
    }

    /// How long a batch should take.
    fn batch_time(&self) -> Duration;

    /// The clock that times this kernel's batches. Only a simulated device overrides this.
    fn now(&self) -> Duration {
        static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
        EPOCH.elapsed()
    }

    /// Starts on a batch. A CPU kernel does nothing until the batch is collected.
    fn submit(&mut self, batch: &Batch) -> Result<(), Fault>;

    /// Waits for the result of `batch`, which must be the oldest batch that has not been collected.
    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault>;

    /// Hashes one batch and waits for the result. No other batch may be in flight.
    fn run(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        self.submit(batch)?;
        self.collect(batch)
    }
}

/// Which kernel this is, and where it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub name: KernelName,
    pub device: String,
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} on {}", self.name, self.device)
    }
}

/// Why a kernel cannot be used any further.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("wrong answer: {0}")]
    Wrong(String),
    #[error("the device failed: {0}")]
    Device(String),
}
