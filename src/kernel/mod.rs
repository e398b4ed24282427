//! Kernels hash tiles and nominate the cells whose hash is below a bound.
//!
//! Nothing that a kernel says is trusted: see [`Batch::verify`].
//!
//! A kernel is a hash from [`rounds`] on some arithmetic: from [`field`] on the CPU, and from
//! `shaders/field/` on a GPU. `docs/kernels.md` explains how they fit together.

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
mod startup;
mod table;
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
};

use std::{
    fmt,
    time::{Duration, Instant},
};

/// A panic on a thread of this name is reported as a fault, and needs no other message.
pub const THREAD_NAME: &str = "dfmap-kernel";

/// One way of hashing, bound to one CPU thread or one GPU.
pub trait Kernel: Send {
    fn identity(&self) -> Identity;

    /// How many batches may be submitted before one is collected.
    fn depth(&self) -> usize {
        1
    }

    /// How long a batch should take.
    fn batch_time(&self) -> Duration;

    /// The clock by which its batches are timed. Only a simulated device has its own.
    fn now(&self) -> Instant {
        Instant::now()
    }

    /// Starts on a batch. A CPU kernel does nothing until the batch is collected.
    fn submit(&mut self, batch: &Batch) -> Result<(), Fault>;

    /// Waits for the result of `batch`, which is the oldest that has not been collected.
    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault>;

    /// Hashes one batch, with no other in flight.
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
