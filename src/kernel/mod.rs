//! Kernels hash tiles and nominate the cells whose hash is below a bound.
//!
//! Nothing that a kernel says is trusted: see [`Batch::verify`].

mod batch;
pub mod cpu;
pub mod gpu;
mod limbs;
mod pace;
mod selection;

pub use batch::{Batch, BatchResult, Hit};
pub use limbs::{Radix, Schedule};
pub use pace::{Pace, measure, measure_reference};
pub use selection::{KernelChoice, KernelSet, Selector, pass_known_answer};

use std::{fmt, str::FromStr, time::Duration};

/// One way of hashing, bound to one CPU thread or one GPU.
pub trait Kernel: Send {
    fn identity(&self) -> Identity;

    /// How many batches may be submitted before one is collected.
    fn depth(&self) -> usize {
        1
    }

    /// How long a batch should take.
    fn batch_time(&self) -> Duration;

    fn submit(&mut self, batch: &Batch) -> Result<(), Fault>;

    /// Waits for the report on `batch`, which is the oldest that has not been collected.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KernelName {
    GpuWide,
    GpuNarrow,
    Ifma,
    Avx2,
    Portable,
}

impl KernelName {
    pub const GPU: [Self; 2] = [Self::GpuWide, Self::GpuNarrow];
    pub const CPU: [Self; 3] = [Self::Ifma, Self::Avx2, Self::Portable];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::GpuWide => "gpu-wide",
            Self::GpuNarrow => "gpu-narrow",
            Self::Ifma => "ifma",
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
        }
    }

    pub fn is_gpu(self) -> bool {
        Self::GPU.contains(&self)
    }
}

impl fmt::Display for KernelName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for KernelName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = || Self::GPU.into_iter().chain(Self::CPU);
        names().find(|name| name.as_str().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            let known: Vec<_> = names().map(Self::as_str).collect();
            format!("no kernel is called {text:?}: use auto, gpu, cpu, or any of {}", known.join(", "))
        })
    }
}
