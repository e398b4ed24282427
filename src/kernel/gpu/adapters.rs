//! Finding GPUs through wgpu and CUDA, and counting each card once even if several back ends list it.

use super::{
    BackEnd, Combined, Gpu, Shader, Variant, cuda,
    device::GpuKernel,
    pairing::{Routes, pair},
};
use crate::kernel::{Fault, Kernel, KernelName};
use std::{panic, sync::Arc};
use wgpu::{AdapterInfo, Backend, Backends, DeviceType, Features};

/// A card as one back end sees it, or a software driver that imitates a card on the CPU.
pub struct Adapter {
    pub(super) adapter: wgpu::Adapter,
    info: AdapterInfo,
}

impl BackEnd for Adapter {
    fn device(&self) -> String {
        let software = if self.is_software() { ", software" } else { "" };
        format!("{} [{:?}{software}]", self.info.name, self.info.backend)
    }

    fn driver(&self) -> String {
        format!("{} {}", self.info.driver, self.info.driver_info).trim().to_owned()
    }

    fn vendor(&self) -> u32 {
        self.info.vendor
    }

    fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    fn kernels(&self) -> Vec<KernelName> {
        let features = self.adapter.features();
        KernelName::SHADERS.into_iter().filter(|&name| features.contains(required_features(name))).collect()
    }

    fn kernel(&self, variant: Variant) -> Result<Box<dyn Kernel>, Fault> {
        Ok(Box::new(GpuKernel::new(self, variant)?))
    }
}

pub(super) fn required_features(name: KernelName) -> Features {
    if Shader::named(name).needs_64_bit_integers { Features::SHADER_INT64 } else { Features::empty() }
}

/// Every real GPU or, if there is no real GPU, one software adapter. They are numbered from 0.
pub fn hardware_or_software() -> Vec<Gpu> {
    let mut adapters = enumerate(Backends::PRIMARY);
    // OpenGL is a last resort, because it is slow to start and cannot say which card it uses.
    let has_tried_opengl = adapters.iter().all(Adapter::is_software);
    if has_tried_opengl {
        adapters.extend(enumerate(Backends::GL));
    }
    let cuda_cards = cuda::cards().unwrap_or_default();
    let wgpu_cards =
        if cuda_cards.is_empty() && !adapters.is_empty() && adapters.iter().all(Adapter::is_software) {
            vec![adapters]
        } else {
            adapters.retain(|adapter| !adapter.is_software());
            group_by_card(adapters, |adapter| &adapter.info)
        };
    let cards = pair(wgpu_cards, cuda_cards, |adapter| &adapter.info);
    let may_try_opengl = cards.len() == 1 && !has_tried_opengl;
    let gpu = |(number, card): (usize, Routes<Adapter>)| {
        let gpu = Gpu::new(number, back_ends(card));
        if may_try_opengl { gpu.with_last_resort(opengl) } else { gpu }
    };
    cards.into_iter().enumerate().map(gpu).collect()
}

/// A card's back ends, in order of preference. CUDA's kernels compete with those of wgpu's first adapter.
fn back_ends(Routes { cuda, adapters }: Routes<Adapter>) -> Vec<Arc<dyn BackEnd>> {
    let mut adapters = adapters.into_iter();
    let first = cuda.map(|cuda| -> Arc<dyn BackEnd> {
        let Some(adapter) = adapters.next() else { return Arc::new(cuda) };
        let device = format!("{} [CUDA or {:?}]", cuda.name, adapter.info.backend);
        Arc::new(Combined { device, back_ends: [Arc::new(cuda), shared(adapter)] })
    });
    first.into_iter().chain(adapters.map(shared)).collect()
}

fn shared(adapter: Adapter) -> Arc<dyn BackEnd> {
    Arc::new(adapter)
}

/// The real GPU that OpenGL finds.
fn opengl() -> Option<Arc<dyn BackEnd>> {
    enumerate(Backends::GL).into_iter().find(|adapter| !adapter.is_software()).map(shared)
}

/// The adapters that can run compute shaders, in order of preference. Honours `WGPU_BACKEND`.
pub(super) fn enumerate(backends: Backends) -> Vec<Adapter> {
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
    let usable = found.unwrap_or_default().into_iter().filter(computes);
    let mut adapters: Vec<_> = usable.map(|adapter| Adapter { info: adapter.get_info(), adapter }).collect();
    // DirectX comes last, because it has 64-bit integers only where its newer compiler is installed.
    adapters.sort_by_key(|adapter| adapter.info.backend == Backend::Dx12);
    adapters
}

/// Groups the adapters by card, keeping their order within each card.
fn group_by_card<A>(adapters: Vec<A>, info: impl Fn(&A) -> &AdapterInfo) -> Vec<Vec<A>> {
    let mut cards: Vec<Vec<A>> = Vec::new();
    for adapter in adapters {
        let is_same = |other: &A| same_card(info(other), info(&adapter));
        match cards.iter().position(|card| card.iter().all(is_same)) {
            Some(index) => cards[index].push(adapter),
            None => cards.push(vec![adapter]),
        }
    }
    cards
}

/// Whether two adapters are one card, seen through different back ends or drivers.
fn same_card(a: &AdapterInfo, b: &AdapterInfo) -> bool {
    let same_model = (a.vendor, a.device) == (b.vendor, b.device) || a.name == b.name;
    // A driver lists each card once, so two entries from the same driver are two cards. That holds even if
    // their addresses are equal, which they are for identical cards under DirectX.
    let same_driver = (a.backend, &a.driver) == (b.backend, &b.driver);
    let addresses = [&a.device_pci_bus_id, &b.device_pci_bus_id];
    let can_compare_addresses = a.backend == b.backend && addresses.iter().all(|address| !address.is_empty());
    same_model && !same_driver && (!can_compare_addresses || addresses[0] == addresses[1])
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
        assert!(!same_card(&first, &card(1, Backend::Vulkan, "amdvlk", "0000:02:00.0")));
        let twin = card(1, Backend::Dx12, "32.0", "0000:01:00.0");
        assert_eq!(group_by_card(vec![twin.clone(), twin], |info| info).len(), 2);
        assert!(!same_card(&first, &card(2, Backend::Dx12, "", "")));
        assert!(!same_card(&card(1, Backend::Metal, "", ""), &card(1, Backend::Metal, "", "")));
    }

    #[test]
    fn cards_keep_their_other_back_ends_and_are_in_order_of_their_slots() {
        let built_in = AdapterInfo {
            device_type: DeviceType::IntegratedGpu,
            ..card(2, Backend::Vulkan, "intel", "0000:00:02.0")
        };
        let adapters = vec![
            built_in,
            card(1, Backend::Vulkan, "nvidia", "0000:81:00.0"),
            card(1, Backend::Vulkan, "nvidia", "0000:01:00.0"),
            card(1, Backend::Dx12, "", ""),
            card(1, Backend::Dx12, "", ""),
        ];
        let cards = pair(group_by_card(adapters, |info| info), &[], |info| info);
        let summary = |card: &Routes<AdapterInfo>| {
            (card.adapters[0].device_pci_bus_id[5..7].to_owned(), card.adapters.len())
        };
        let summaries: Vec<_> = cards.iter().map(summary).collect();
        assert_eq!(summaries, [("01".into(), 2), ("81".into(), 2), ("00".into(), 1)]);
    }
}
