//! The list of kernels, and their names.

#[cfg(target_arch = "x86_64")]
use super::field::ifma::{self, Ifma};
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use super::field::mul32::Mul32;
use super::{
    Kernel,
    cpu::{self, on_field},
    field::portable::Portable,
};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Defines [`KernelName`] and [`cpu_kernel`], from one row for each CPU kernel.
macro_rules! cpu_kernels {
    ($($(#[cfg($platform:meta)])? $name:ident => $arithmetic:expr,)*) => {
        /// A kernel's name, written in kebab case, such as `gpu-wide`. Every name exists on every platform,
        /// even where the kernel cannot run.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum KernelName {
            CudaInt,
            CudaFp64,
            GpuWide,
            GpuNarrow,
            $($name,)*
        }

        impl KernelName {
            pub const CUDA: [Self; 2] = [Self::CudaInt, Self::CudaFp64];
            /// The kernels that run through wgpu.
            pub const SHADERS: [Self; 2] = [Self::GpuWide, Self::GpuNarrow];
            pub const GPU: [Self; 4] = [Self::CudaInt, Self::CudaFp64, Self::GpuWide, Self::GpuNarrow];
            pub const CPU: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];
        }

        /// The CPU kernel of this name, if the processor can run it.
        pub fn cpu_kernel(name: KernelName) -> Option<Box<dyn Kernel>> {
            match name {
                $($(#[cfg($platform)])? KernelName::$name => Some(cpu::new(name, $arithmetic?)),)*
                _ => None,
            }
        }
    };
}

// The kernels are in their usual order of speed. A job that is too small to repay timing them uses the first
// kernel that runs.
cpu_kernels! {
    #[cfg(target_arch = "x86_64")]
    Ifma => on_field::<Ifma<ifma::Avx512>>(),
    #[cfg(target_arch = "x86_64")]
    Ifma256 => on_field::<Ifma<ifma::AvxIfma>>().or_else(on_field::<Ifma<ifma::Avx512Vl>>),
    #[cfg(target_arch = "x86_64")]
    Avx2 => cpu::on_doubles().or_else(on_field::<Mul32>),
    #[cfg(target_arch = "x86_64")]
    Avx2Int => on_field::<Mul32>(),
    #[cfg(target_arch = "aarch64")]
    Neon => cpu::with_mimc_on::<super::rounds::mimc::Neon, Mul32>(),
    #[cfg(all(target_family = "wasm", feature = "explorer"))]
    RelaxedSimd => cpu::on_doubles(),
    #[cfg(target_feature = "simd128")]
    Simd128 => on_field::<super::field::mul32::Mul32>(),
    Portable => on_field::<Portable>(),
}

impl KernelName {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::GPU.into_iter().chain(Self::CPU)
    }

    pub fn as_str(self) -> &'static str {
        self.into()
    }

    pub fn is_gpu(self) -> bool {
        Self::GPU.contains(&self)
    }

    pub fn is_cuda(self) -> bool {
        Self::CUDA.contains(&self)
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
        Self::all().find(|name| name.as_str().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            let known: Vec<_> = Self::all().map(Self::as_str).collect();
            format!("no kernel is called {text:?}: use auto, gpu, cuda, cpu, or any of {}", known.join(", "))
        })
    }
}
