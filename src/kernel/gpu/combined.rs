//! A card that two back ends can reach, such as CUDA and Vulkan, whose kernels compete with each other.

use super::{BackEnd, Variant};
use crate::kernel::{Fault, Identity, Kernel, KernelName};
use std::sync::Arc;

/// Offers the kernels of two back ends as a single list. Tuning keeps only the fastest kernel in the list, so a
/// scan uses the card through only one of the back ends.
pub struct Combined {
    /// The card's name, and the names of both back ends.
    pub device: String,
    /// The back end that is likely to be faster comes first. They have no kernel in common.
    pub back_ends: [Arc<dyn BackEnd>; 2],
}

impl Combined {
    /// The index of the back end that has this kernel.
    fn owner(&self, name: KernelName) -> usize {
        usize::from(!self.back_ends[0].kernels().contains(&name))
    }
}

impl BackEnd for Combined {
    fn device(&self) -> String {
        self.device.clone()
    }

    fn driver(&self) -> String {
        format!("{} and {}", self.back_ends[0].driver(), self.back_ends[1].driver())
    }

    fn vendor(&self) -> u32 {
        self.back_ends[0].vendor()
    }

    fn is_software(&self) -> bool {
        self.back_ends[0].is_software()
    }

    fn kernels(&self) -> Vec<KernelName> {
        self.back_ends.iter().flat_map(|back_end| back_end.kernels()).collect()
    }

    fn kernel(&self, variant: Variant) -> Result<Box<dyn Kernel>, Fault> {
        self.back_ends[self.owner(variant.name)].kernel(variant)
    }

    fn identity(&self, name: KernelName) -> Identity {
        self.back_ends[self.owner(name)].identity(name)
    }

    fn remainder_without(&self, name: KernelName) -> Option<Arc<dyn BackEnd>> {
        Some(self.back_ends[1 - self.owner(name)].clone())
    }
}
