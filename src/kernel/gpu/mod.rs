//! GPU kernels: WGSL compute shaders, through wgpu, and the kernels in `cuda` for NVIDIA's cards.
//!
//! The code that builds the shaders' text and fills their buffers needs no device, so it also builds for
//! WebAssembly.

#[cfg(not(target_family = "wasm"))]
mod adapters;
#[cfg(not(target_family = "wasm"))]
mod card;
#[cfg(not(target_family = "wasm"))]
mod combined;
#[cfg(not(target_family = "wasm"))]
pub mod cuda;
#[cfg(not(target_family = "wasm"))]
mod device;
mod layout;
#[cfg(not(target_family = "wasm"))]
mod pairing;
#[cfg(not(target_family = "wasm"))]
mod pipelines;
#[cfg(not(target_family = "wasm"))]
mod shared_kernel;
#[cfg(not(target_family = "wasm"))]
mod tuning;
#[cfg(not(target_family = "wasm"))]
mod tuning_cache;
#[cfg(not(target_family = "wasm"))]
mod unseen;

pub use layout::{FRACTION_BITS, FRACTION_MARGIN, HIT_CAPACITY, Input, Layout, fraction};
#[cfg(not(target_family = "wasm"))]
pub use {
    adapters::hardware_or_software,
    card::{BackEnd, Gpu},
    combined::Combined,
    device::{BATCH_TIME, BATCHES_IN_FLIGHT},
    tuning::{Tuned, Tuner, Variant},
    tuning_cache::TuningCache,
    unseen::unseen_gpu_warnings,
};

use super::{KernelName, field::Radix};

/// The field arithmetic of one GPU kernel.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    pub name: KernelName,
    pub radix: Radix,
    /// The generated WGSL.
    pub arithmetic: &'static str,
    pub needs_64_bit_integers: bool,
}

impl Shader {
    /// Arithmetic with 64-bit integers. Nine limbs are the fewest that let a u64 hold the sum of a column of
    /// products.
    pub const WIDE: Self = Self {
        name: KernelName::GpuWide,
        radix: Radix { bits: 30, limbs: 9 },
        arithmetic: include_str!("../../../shaders/field/wide.wgsl"),
        needs_64_bit_integers: true,
    };

    /// Arithmetic with only 32-bit integers. 14 bits is the best size of limb. With 13 bits, MiMC's state
    /// would need extra reductions. With 15 bits, a u32 holds so few products that splitting the sums costs
    /// more than having one limb fewer saves.
    pub const NARROW: Self = Self {
        name: KernelName::GpuNarrow,
        radix: Radix { bits: 14, limbs: 19 },
        arithmetic: include_str!("../../../shaders/field/narrow.wgsl"),
        needs_64_bit_integers: false,
    };

    /// The shader for a kernel in [`KernelName::SHADERS`].
    pub fn named(name: KernelName) -> Self {
        if name == KernelName::GpuWide { Self::WIDE } else { Self::NARROW }
    }

    /// The complete shader: the scan, the hash from [`Input::hash_source`], and this arithmetic.
    pub fn source(self, hash_source: &str, workgroup_size: u32) -> String {
        let scan = include_str!("../../../shaders/scan.wgsl")
            .replace("WORKGROUP_SIZE = 64u", &format!("WORKGROUP_SIZE = {workgroup_size}u"));
        [&scan, hash_source, self.arithmetic].join("\n")
    }
}
