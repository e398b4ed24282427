//! GPU kernels: WGSL compute shaders, through wgpu.

mod adapters;
mod device;
mod layout;
mod tuning;

pub use adapters::{Gpu, hardware, hardware_or_software};
pub use layout::{HIT_CAPACITY, Layout};
pub use tuning::{Tuner, Variant};

use super::{KernelName, Radix};

/// The arithmetic of one GPU kernel. Both share `shaders/scan.wgsl`.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    pub name: KernelName,
    pub radix: Radix,
    pub arithmetic: &'static str,
    features: wgpu::Features,
}

impl Shader {
    pub const WIDE: Self = Self {
        name: KernelName::GpuWide,
        radix: Radix { bits: 30, limbs: 9 },
        arithmetic: include_str!("../../../shaders/wide.wgsl"),
        features: wgpu::Features::SHADER_INT64,
    };

    pub const NARROW: Self = Self {
        name: KernelName::GpuNarrow,
        radix: Radix { bits: 14, limbs: 19 },
        arithmetic: include_str!("../../../shaders/narrow.wgsl"),
        features: wgpu::Features::empty(),
    };

    fn named(name: KernelName) -> Self {
        if name == KernelName::GpuWide { Self::WIDE } else { Self::NARROW }
    }

    pub fn source(self, workgroup_size: u32) -> String {
        let scan = include_str!("../../../shaders/scan.wgsl");
        scan.replace("WORKGROUP_SIZE = 64u", &format!("WORKGROUP_SIZE = {workgroup_size}u")) + self.arithmetic
    }
}
