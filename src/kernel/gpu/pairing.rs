//! Recognising a card that both CUDA and wgpu can see, so that the card counts once.

use super::cuda;
use wgpu::{AdapterInfo, DeviceType};

/// Every way to reach one card. There is at least one.
pub struct Routes<A> {
    pub cuda: Option<cuda::Card>,
    /// In order of preference.
    pub adapters: Vec<A>,
}

/// Joins wgpu's cards, each of which is a list of adapters, with CUDA's cards. The result is sorted by PCI address,
/// which is how `nvidia-smi` and Slurm number cards. Built-in GPUs come last.
pub fn pair<A>(
    wgpu_cards: Vec<Vec<A>>,
    cuda_cards: &[cuda::Card],
    info: impl Fn(&A) -> &AdapterInfo,
) -> Vec<Routes<A>> {
    let mut cards: Vec<_> = wgpu_cards.into_iter().map(|adapters| Routes { cuda: None, adapters }).collect();
    let mut unpaired = cuda_cards.to_vec();
    // OpenGL gives no address, and DirectX gives twin cards the same address. The name decides for those cards.
    let tests: [fn(&AdapterInfo, &cuda::Card) -> bool; 2] = [
        |adapter, cuda| adapter.device_pci_bus_id == cuda.pci_address,
        |adapter, cuda| adapter.name.contains(&cuda.name),
    ];
    for is_same in tests {
        for card in cards.iter_mut().filter(|card| card.cuda.is_none()) {
            let index = unpaired.iter().position(|cuda| is_same(info(&card.adapters[0]), cuda));
            card.cuda = index.map(|index| unpaired.remove(index));
        }
    }
    cards.extend(unpaired.into_iter().map(|cuda| Routes { cuda: Some(cuda), adapters: Vec::new() }));

    cards.sort_by_key(|card| match &card.cuda {
        Some(cuda) => (false, cuda.pci_address.clone()),
        None => {
            let first = info(&card.adapters[0]);
            (first.device_type == DeviceType::IntegratedGpu, first.device_pci_bus_id.clone())
        }
    });
    cards
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each card is given as its name and its address. Returns the address that CUDA and wgpu each have for a card.
    fn paired(wgpu_cards: &[(&str, &str)], cuda_cards: &[(&str, &str)]) -> Vec<String> {
        let adapter = |&(name, address): &(&str, &str)| {
            let kind = if name == "built-in" { DeviceType::IntegratedGpu } else { DeviceType::DiscreteGpu };
            let plain = AdapterInfo::new(kind, wgpu::Backend::Vulkan);
            vec![AdapterInfo { name: name.into(), device_pci_bus_id: address.into(), ..plain }]
        };
        let cuda = |&(name, address): &(&str, &str)| cuda::Card {
            name: name.into(),
            pci_address: address.into(),
            ..Default::default()
        };
        let cuda_cards: Vec<_> = cuda_cards.iter().map(cuda).collect();
        let describe = |card: Routes<AdapterInfo>| {
            let cuda = card.cuda.map(|cuda| format!("cuda {}", cuda.pci_address));
            let wgpu = card.adapters.iter().map(|adapter| format!("wgpu {}", adapter.device_pci_bus_id));
            cuda.into_iter().chain(wgpu).collect::<Vec<_>>().join(", ")
        };
        pair(wgpu_cards.iter().map(adapter).collect(), &cuda_cards, |info| info)
            .into_iter()
            .map(describe)
            .collect()
    }

    #[test]
    fn cards_are_paired_by_address_and_sorted_with_built_in_gpus_last() {
        let wgpu_cards = [("built-in", "00"), ("RTX", "81"), ("Radeon", "05"), ("RTX", "01")];
        assert_eq!(paired(&wgpu_cards, &[]), ["wgpu 01", "wgpu 05", "wgpu 81", "wgpu 00"]);
        assert_eq!(
            paired(&wgpu_cards, &[("H100", "41"), ("RTX", "01"), ("RTX", "81")]),
            ["cuda 01, wgpu 01", "wgpu 05", "cuda 41", "cuda 81, wgpu 81", "wgpu 00"]
        );
    }

    #[test]
    fn a_twin_that_cuda_cannot_see_is_not_mistaken_for_the_other_twin() {
        assert_eq!(
            paired(&[("RTX", "01"), ("RTX", "02")], &[("RTX", "02")]),
            ["wgpu 01", "cuda 02, wgpu 02"]
        );
    }

    #[test]
    fn a_card_without_a_reliable_address_is_paired_by_name() {
        assert_eq!(paired(&[("NVIDIA RTX/PCIe/SSE2", "")], &[("RTX", "01")]), ["cuda 01, wgpu "]);
        let twins = [("RTX", "01"), ("RTX", "02")];
        assert_eq!(paired(&[("RTX", "01"), ("RTX", "01")], &twins), ["cuda 01, wgpu 01", "cuda 02, wgpu 01"]);
    }
}
