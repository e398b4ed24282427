//! Which kernels the user wants.

use super::KernelName;
use std::str::FromStr;

/// Which kernels to use. Parsed from `auto`, `gpu`, `cuda`, `cpu`, or a comma-separated list of kernel names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelChoice(pub(super) Choice);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Choice {
    /// The fastest kernel on every real GPU, and the fastest kernel on the CPU.
    #[default]
    Auto,
    Gpu,
    /// The faster CUDA kernel on every NVIDIA card.
    Cuda,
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
            "cuda" => Choice::Cuda,
            "cpu" => Choice::Cpu,
            names => Choice::Named(parse_names(names)?),
        }))
    }
}

fn parse_names(text: &str) -> Result<Vec<KernelName>, String> {
    let names: Vec<KernelName> = text.split(',').map(str::parse).collect::<Result<_, _>>()?;
    let first_of = |group: [KernelName; 2]| group.into_iter().find(|name| names.contains(name));
    match (first_of(KernelName::CUDA), first_of(KernelName::SHADERS)) {
        (Some(cuda), Some(shader)) => Err(format!(
            "{cuda} and {shader} would use the same card through two back ends at once. Choose one of them, or \
             choose gpu, which runs the fastest kernel on each card"
        )),
        _ => Ok(names),
    }
}
