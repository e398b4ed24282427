//! Which kernels the user wants.

use super::KernelName;
use std::str::FromStr;

/// Which kernels to use. Parsed from `auto`, `gpu`, `cpu`, or a comma-separated list of kernel names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelChoice(pub(super) Choice);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Choice {
    /// The fastest kernel on every real GPU, and the fastest kernel on the CPU.
    #[default]
    Auto,
    Gpu,
    Cpu,
    /// All of these kernels, running at the same time.
    Named(Vec<KernelName>),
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
