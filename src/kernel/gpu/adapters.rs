//! Finding GPUs, and counting each once.

use super::{Shader, Variant, device::GpuKernel};
use crate::kernel::{Fault, Identity, Kernel, KernelName};
use std::panic;
use wgpu::{AdapterInfo, Backend, Backends, DeviceType, Features};

/// One physical device, or a driver that imitates one on the CPU.
pub struct Gpu {
    pub(super) adapter: wgpu::Adapter,
    info: AdapterInfo,
}

impl Gpu {
    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    pub fn identity(&self, name: KernelName) -> Identity {
        let software = if self.is_software() { ", software" } else { "" };
        Identity { name, device: format!("{} [{:?}{software}]", self.info.name, self.info.backend) }
    }

    pub fn driver(&self) -> String {
        format!("{} {}", self.info.driver, self.info.driver_info).trim().to_owned()
    }

    /// The kernels that it has the features for.
    pub fn kernels(&self) -> impl Iterator<Item = KernelName> {
        let features = self.adapter.features();
        KernelName::GPU.into_iter().filter(move |&name| features.contains(required_features(name)))
    }

    /// Opens the device. The shader is compiled when the kernel gets its first batch.
    pub fn kernel(&self, variant: Variant) -> Result<Box<dyn Kernel>, Fault> {
        Ok(Box::new(GpuKernel::new(self, variant)?))
    }
}

pub(super) fn required_features(name: KernelName) -> Features {
    if Shader::named(name).needs_64_bit_integers { Features::SHADER_INT64 } else { Features::empty() }
}

/// Every real GPU.
pub fn hardware() -> Vec<Gpu> {
    hardware_or_software().into_iter().filter(|gpu| !gpu.is_software()).collect()
}

/// Every real GPU or, if there is none, one software adapter.
pub fn hardware_or_software() -> Vec<Gpu> {
    let mut gpus = enumerate(Backends::PRIMARY);
    // OpenGL is slow to start and cannot say which card it is, so it is a last resort.
    if gpus.iter().all(Gpu::is_software) {
        gpus.extend(enumerate(Backends::GL));
    }
    if gpus.iter().all(Gpu::is_software) {
        gpus.truncate(1);
        return gpus;
    }
    let mut distinct: Vec<Gpu> = Vec::new();
    for gpu in gpus {
        if !gpu.is_software() && !distinct.iter().any(|kept| same_card(&kept.info, &gpu.info)) {
            distinct.push(gpu);
        }
    }
    distinct
}

/// The adapters that can run compute shaders, in order of preference. Honours `WGPU_BACKEND`.
fn enumerate(backends: Backends) -> Vec<Gpu> {
    // A broken driver must not stop a scan that the CPU can do.
    let found = panic::catch_unwind(|| {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends &= backends;
        descriptor.flags = wgpu::InstanceFlags::empty().with_env();
        pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends))
    });
    let computes = |adapter: &wgpu::Adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    };
    let adapters = found.unwrap_or_default().into_iter().filter(computes);
    let mut gpus: Vec<_> = adapters.map(|adapter| Gpu { info: adapter.get_info(), adapter }).collect();
    // DirectX has 64-bit integers only where its newer compiler is installed.
    gpus.sort_by_key(|gpu| gpu.info.backend == Backend::Dx12);
    gpus
}

/// Whether two adapters are one card, seen through different back ends or drivers.
fn same_card(a: &AdapterInfo, b: &AdapterInfo) -> bool {
    let same_model = (a.vendor, a.device) == (b.vendor, b.device) || a.name == b.name;
    if !a.device_pci_bus_id.is_empty() && !b.device_pci_bus_id.is_empty() && a.backend == b.backend {
        return same_model && a.device_pci_bus_id == b.device_pci_bus_id;
    }
    // One driver lists each card once, so what it lists twice is two cards.
    same_model && (a.backend, &a.driver) != (b.backend, &b.driver)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card(device: u32, backend: Backend, driver: &str, bus: &str) -> AdapterInfo {
        AdapterInfo {
            name: format!("model {device}"),
            device,
            driver: driver.into(),
            device_pci_bus_id: bus.into(),
            ..AdapterInfo::new(DeviceType::DiscreteGpu, backend)
        }
    }

    #[test]
    fn one_card_counts_once_and_twins_count_twice() {
        let first = card(1, Backend::Vulkan, "radv", "0000:01:00.0");
        assert!(same_card(&first, &card(1, Backend::Dx12, "", "")));
        assert!(same_card(&first, &card(1, Backend::Vulkan, "amdvlk", "0000:01:00.0")));
        assert!(!same_card(&first, &card(1, Backend::Vulkan, "radv", "0000:02:00.0")));
        assert!(!same_card(&first, &card(2, Backend::Dx12, "", "")));
        assert!(!same_card(&card(1, Backend::Metal, "", ""), &card(1, Backend::Metal, "", "")));
    }
}
