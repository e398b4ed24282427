//! One GPU, and the back ends through which it can be reached.

use super::Variant;
use crate::kernel::{Fault, Identity, Kernel, KernelName};
use std::{fmt, sync::Arc};

/// One way to reach one GPU, such as its Vulkan driver.
pub trait BackEnd: Send + Sync {
    /// The names of the card and of the back end. A software adapter's name says that it is software.
    fn device(&self) -> String;

    fn driver(&self) -> String;

    /// The PCI id of the card's maker.
    fn vendor(&self) -> u32;

    /// Whether this back end imitates a GPU on the CPU.
    fn is_software(&self) -> bool;

    /// The kernels that this back end has the features to run, in their usual order of speed.
    fn kernels(&self) -> Vec<KernelName>;

    /// Opens the device. The shader is compiled when the kernel gets its first batch.
    fn kernel(&self, variant: Variant) -> Result<Box<dyn Kernel>, Fault>;

    fn identity(&self, name: KernelName) -> Identity {
        Identity { name, device: self.device() }
    }

    /// If this back end combines two others, the one that does not run the kernel `name`.
    fn remainder_without(&self, _name: KernelName) -> Option<Arc<dyn BackEnd>> {
        None
    }
}

/// Looks for a back end that is slow to find, and so is looked for only after the others have failed.
type Search = fn() -> Option<Arc<dyn BackEnd>>;

/// One card, or a software adapter.
#[derive(Clone)]
pub struct Gpu {
    /// The GPU's number on this machine, counted from 0.
    pub number: usize,
    /// The back end in use comes first.
    back_ends: Vec<Arc<dyn BackEnd>>,
    last_resort: Option<Search>,
}

impl Gpu {
    /// `back_ends` must not be empty, and is in order of preference.
    pub fn new(number: usize, back_ends: Vec<Arc<dyn BackEnd>>) -> Self {
        Self { number, back_ends, last_resort: None }
    }

    pub(super) fn with_last_resort(self, search: Search) -> Self {
        Self { last_resort: Some(search), ..self }
    }

    pub fn back_end(&self) -> &dyn BackEnd {
        self.back_ends[0].as_ref()
    }

    /// The same card on its next back end, if the card has another back end.
    pub fn through_next_back_end(&self) -> Option<Self> {
        match &self.back_ends[1..] {
            [] => Some(Self::new(self.number, vec![self.last_resort?()?])),
            others => Some(Self { back_ends: others.to_vec(), ..*self }),
        }
    }

    /// If the back end in use combines two others, the same card without the one that runs the kernel `name`.
    pub fn without_back_end_of(&self, name: KernelName) -> Option<Self> {
        let mut gpu = self.clone();
        gpu.back_ends[0] = self.back_end().remainder_without(name)?;
        Some(gpu)
    }

    pub fn kernels(&self) -> impl Iterator<Item = KernelName> + use<> {
        self.back_end().kernels().into_iter()
    }

    pub fn kernel(&self, variant: Variant) -> Result<Box<dyn Kernel>, Fault> {
        self.back_end().kernel(variant)
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "GPU {} ({})", self.number, self.back_end().device())
    }
}
