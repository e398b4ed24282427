//! The list of kernels, and their names.

use super::{Kernel, cpu, field};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// Defines [`KernelName`] and [`cpu_kernel`], from one row for each instruction set.
macro_rules! instruction_sets {
    ($($(#[cfg($platform:meta)])? $name:ident => $field:ty,)*) => {
        /// Written in kebab case, such as `gpu-wide`. Every name is known on every platform.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum KernelName {
            GpuWide,
            GpuNarrow,
            $($name,)*
        }

        impl KernelName {
            pub const GPU: [Self; 2] = [Self::GpuWide, Self::GpuNarrow];
            pub const CPU: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];
        }

        /// The CPU kernel of this name, if the processor can run it.
        pub fn cpu_kernel(name: KernelName) -> Option<Box<dyn Kernel>> {
            match name {
                $($(#[cfg($platform)])? KernelName::$name => cpu::on_field::<$field>(name),)*
                _ => None,
            }
        }
    };
}

// The likely fastest comes first: a job that is too small to time them takes the first that runs.
instruction_sets! {
    #[cfg(target_arch = "x86_64")]
    Ifma => field::ifma::Ifma<field::ifma::Avx512>,
    #[cfg(target_arch = "x86_64")]
    Avx2 => field::avx2::Avx2,
    Portable => field::portable::Portable,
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
            format!("no kernel is called {text:?}: use auto, gpu, cpu, or any of {}", known.join(", "))
        })
    }
}
