//! Which of a machine's GPUs to use.

use super::gpu::{self, Gpu, TuningCache};
use crate::report::{Error, Monitor, RequestError, Warning};
use std::{env, path::Path};

/// Which GPUs a job may use. The default is all of this machine's GPUs.
#[derive(Clone, Default)]
pub struct Devices {
    /// The numbers of the GPUs to use. An empty list means every GPU.
    pub numbers: Vec<usize>,
    /// For tests: simulated GPUs to use in place of this machine's GPUs.
    pub simulated: Option<Vec<Gpu>>,
    pub cache: TuningCache,
}

impl Devices {
    /// Finds the chosen GPUs. If the machine has no real GPU, finds a software adapter. This may take
    /// seconds.
    pub fn find(&self, monitor: &Monitor) -> Result<Vec<Gpu>, Error> {
        let mut gpus = self.simulated.clone().unwrap_or_else(|| machines_gpus(monitor));
        if let Some(&number) = self.numbers.iter().find(|&&number| number >= gpus.len()) {
            let present = gpus.iter().map(Gpu::to_string).collect();
            return Err(RequestError::NoSuchGpu { number, present }.into());
        }
        gpus.retain(|gpu| self.numbers.is_empty() || self.numbers.contains(&gpu.number));
        Ok(gpus)
    }
}

fn machines_gpus(monitor: &Monitor) -> Vec<Gpu> {
    let gpus = gpu::hardware_or_software();
    if let Some(reason) = gpu::cuda::cards().err().filter(|reason| reason.deserves_warning()) {
        monitor.warn(Warning::CudaUnusable { reason: reason.to_string() });
    }
    // A user who has restricted the back ends needs no warning about a missing GPU.
    if env::var_os("WGPU_BACKEND").is_none() {
        let real = gpus.iter().map(Gpu::back_end).filter(|back_end| !back_end.is_software());
        let vendors: Vec<_> = real.map(|back_end| back_end.vendor()).collect();
        for advice in gpu::unseen_gpu_warnings(Path::new("/"), &vendors) {
            monitor.warn(Warning::GpuDriverMissing { advice });
        }
    }
    gpus
}
