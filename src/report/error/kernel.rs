//! Why no kernel can do the hashing.

use std::fmt;

/// Why no kernel can do the hashing. A kernel is one implementation of the hash, for a CPU or a GPU.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KernelError {
    /// A GPU was asked for, and there is none.
    #[error("no GPU adapter was found: install a Vulkan, Metal or DirectX 12 driver, or use the CPU")]
    NoGpu,
    /// Only CUDA kernels were asked for, and CUDA has no card to run them on.
    #[error("CUDA cannot be used, because {reason}")]
    #[non_exhaustive]
    NoCuda {
        /// What is missing, or what the driver said.
        reason: String,
    },
    /// A kernel that was asked for by name needs other hardware, or failed its trial.
    #[error("{kernel} cannot run on this machine{}", listed(failures))]
    #[non_exhaustive]
    CannotRun {
        /// The kernel's name.
        kernel: &'static str,
        /// The kernels that failed their trials.
        failures: Vec<KernelFailure>,
    },
    /// Every kernel that was allowed failed the trial that comes before a scan.
    #[error("no kernel passed its trial{}", listed(failures))]
    #[non_exhaustive]
    NonePassed {
        /// Why each kernel failed.
        failures: Vec<KernelFailure>,
    },
    /// Every kernel failed during a scan.
    #[error(
        "no kernel is left{}. What was scanned is kept, and another kernel can resume the scan",
        last_failure.as_ref().map(|failure| format!(" ({failure})")).unwrap_or_default()
    )]
    #[non_exhaustive]
    NoneLeft {
        /// Why the last kernel failed.
        last_failure: Option<KernelFailure>,
    },
    /// A kernel failed in a job that cannot switch to another kernel, such as a benchmark.
    #[error("{0}")]
    Failed(KernelFailure),
}

/// One kernel's failure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelFailure {
    /// The kernel's name, with its device if it runs on a GPU.
    pub kernel: String,
    /// The wrong answer that the kernel gave, or what its driver said.
    pub reason: String,
}

impl KernelFailure {
    pub(crate) fn new(kernel: impl fmt::Display, reason: impl fmt::Display) -> Self {
        Self { kernel: kernel.to_string(), reason: reason.to_string() }
    }
}

impl fmt::Display for KernelFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.kernel, self.reason)
    }
}

fn listed(failures: &[KernelFailure]) -> String {
    failures.iter().map(|failure| format!("; {failure}")).collect()
}
