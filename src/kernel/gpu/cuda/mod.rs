//! GPU kernels for NVIDIA cards, which the card's driver compiles from the PTX in `shaders/cuda/`.
//!
//! The driver's library is loaded as the program runs. So building needs no CUDA toolkit, and a machine without
//! the driver simply has no CUDA cards.

mod driver;
mod kernel;

pub use driver::Unavailable;

use super::{BackEnd, Variant};
use crate::{
    game::hash::KeyedHash,
    kernel::{Fault, Kernel, KernelName, field::Radix},
};
use std::sync::LazyLock;

/// NVIDIA's PCI vendor id.
pub const NVIDIA: u32 = 0x10de;

/// The arithmetic of one CUDA kernel, and its text for each hash.
#[derive(Clone, Copy)]
pub struct Ptx {
    radix: Radix,
    mimc: &'static str,
    poseidon2: &'static str,
}

impl Ptx {
    /// Returns `None` unless the name is one of [`KernelName::CUDA`].
    pub fn named(name: KernelName) -> Option<Self> {
        match name {
            KernelName::CudaInt => Some(Self {
                radix: Radix { bits: 32, limbs: 8 },
                mimc: include_str!("../../../../shaders/cuda/mimc-int.ptx"),
                poseidon2: include_str!("../../../../shaders/cuda/poseidon2-int.ptx"),
            }),
            KernelName::CudaFp64 => Some(Self {
                radix: Radix { bits: 52, limbs: 5 },
                mimc: include_str!("../../../../shaders/cuda/mimc-fp64.ptx"),
                poseidon2: include_str!("../../../../shaders/cuda/poseidon2-fp64.ptx"),
            }),
            _ => None,
        }
    }

    /// One text serves every key and every number of rounds.
    pub fn source(self, hash: KeyedHash) -> &'static str {
        match hash {
            KeyedHash::Mimc(_) => self.mimc,
            KeyedHash::Poseidon2(_) => self.poseidon2,
        }
    }
}

/// One card, as CUDA sees it.
#[derive(Clone, Debug, Default)]
pub struct Card {
    /// The driver's handle for the card.
    pub(super) handle: i32,
    pub(super) name: String,
    /// In the form that wgpu uses, such as `0000:01:00.0`.
    pub(super) pci_address: String,
    /// Whether doubles run at half the speed of floats, as on an A100 or an H100.
    pub(super) has_fast_doubles: bool,
    /// The latest version of CUDA that the driver supports, such as 12040 for 12.4.
    pub(super) driver_version: i32,
}

/// The cards that CUDA can use. The driver leaves out any card that `CUDA_VISIBLE_DEVICES` hides.
pub fn cards() -> Result<&'static [Card], &'static Unavailable> {
    static CARDS: LazyLock<Result<Vec<Card>, Unavailable>> = LazyLock::new(driver::find_cards);
    CARDS.as_deref()
}

impl BackEnd for Card {
    fn device(&self) -> String {
        format!("{} [CUDA]", self.name)
    }

    fn driver(&self) -> String {
        format!("CUDA {}.{}", self.driver_version / 1000, self.driver_version % 1000 / 10)
    }

    fn vendor(&self) -> u32 {
        NVIDIA
    }

    fn is_software(&self) -> bool {
        false
    }

    fn kernels(&self) -> Vec<KernelName> {
        if self.has_fast_doubles {
            vec![KernelName::CudaFp64, KernelName::CudaInt]
        } else {
            vec![KernelName::CudaInt, KernelName::CudaFp64]
        }
    }

    fn kernel(&self, variant: Variant) -> Result<Box<dyn Kernel>, Fault> {
        Ok(Box::new(kernel::CudaKernel::new(self, variant)?))
    }
}
