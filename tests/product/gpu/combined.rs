//! A card that both CUDA and wgpu can reach is timed through both, and scans through one at a time.

use super::simulated::{NO_CACHE, SimulatedGpu, true_answer, world};
use crate::support::*;
use dfmap::{
    Map, Rect, Scanner, World,
    internal::kernel::{
        Devices, Fault, Kernel, KernelName,
        gpu::{BackEnd, Combined, Gpu, Variant},
    },
};
use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

/// A simulated GPU that has the CUDA kernels in place of the shaders.
struct ThroughCuda(SimulatedGpu);

impl BackEnd for ThroughCuda {
    fn device(&self) -> String {
        self.0.device()
    }

    fn driver(&self) -> String {
        self.0.driver()
    }

    fn vendor(&self) -> u32 {
        self.0.vendor()
    }

    fn is_software(&self) -> bool {
        false
    }

    fn kernels(&self) -> Vec<KernelName> {
        KernelName::CUDA.into()
    }

    fn kernel(&self, variant: Variant) -> Result<Box<dyn Kernel>, Fault> {
        self.0.kernel(variant)
    }
}

fn scanner(cuda: &SimulatedGpu, vulkan: &SimulatedGpu, choice: &str) -> Scanner {
    let back_ends: [Arc<dyn BackEnd>; 2] = [Arc::new(ThroughCuda(cuda.clone())), Arc::new(vulkan.clone())];
    let card = Gpu::new(0, vec![Arc::new(Combined { device: "a card".into(), back_ends })]);
    let devices = Devices { numbers: Vec::new(), simulated: Some(vec![card]), cache: NO_CACHE };
    Scanner::with_devices(devices).kernels(choice.parse().unwrap())
}

#[test]
fn only_the_faster_back_end_scans_unless_cuda_is_asked_for() {
    for (cuda_rate, choice, cuda_wins) in [(200e6, "gpu", true), (50e6, "gpu", false), (50e6, "cuda", true)] {
        let [cuda, vulkan] = [cuda_rate, 100e6].map(|rate| SimulatedGpu::new(rate, Duration::from_millis(1)));
        let mut scanner = scanner(&cuda, &vulkan, choice);
        let (sender, estimates) = mpsc::channel();
        scanner.estimate_rate(&world(), u64::MAX, move |rate| sender.send(rate).unwrap()).unwrap();
        estimates.recv().unwrap();

        let trial_batches = [&cuda, &vulkan].map(|gpu| gpu.history().batches.len());
        assert_eq!(trial_batches.map(|count| count > 0), [true, choice == "gpu"]);
        let sandbox = Sandbox::new();
        let mut map = Map::edit(sandbox.path("map"), &world()).unwrap();
        scanner.scan(&mut map, Rect::new(0, 0, 8192, 8192).unwrap()).unwrap();
        assert_eq!(cuda.history().batches.len() > trial_batches[0], cuda_wins);
        assert_eq!(vulkan.history().batches.len() > trial_batches[1], !cuda_wins);
    }
}

#[test]
fn the_card_goes_on_through_wgpu_when_cuda_fails_at_the_start_or_in_mid_scan() {
    let sandbox = Sandbox::new();
    let world = World::preset("arena").unwrap().with("PLANET_RARITY", "500").unwrap();
    let scan = |name: &str, mut scanner: Scanner| {
        let area = Rect::new(0, 0, 512, 512).unwrap();
        scanner.scan(&mut Map::edit(sandbox.path(name), &world).unwrap(), area).unwrap();
        sandbox.rows(name)
    };
    let expected = scan("expected", Scanner::new());
    let truthful =
        || SimulatedGpu { answer: Arc::new(true_answer), ..SimulatedGpu::new(2e5, Duration::from_millis(1)) };
    for lost_at in [0, 9] {
        let [cuda, vulkan] = [SimulatedGpu { lost_at: Some(lost_at), ..truthful() }, truthful()];
        assert_eq!(scan(&format!("lost-{lost_at}"), scanner(&cuda, &vulkan, "gpu")), expected);
        assert_eq!(cuda.history().batches.len(), lost_at);
        assert_eq!(vulkan.history().opened, [Variant::untuned(KernelName::GpuWide)]);
    }
}

#[test]
fn naming_a_kernel_of_each_back_end_is_refused() {
    Sandbox::new().says("scan round5 --kernel cuda-int,gpu-wide", 2, &["two back ends at once"]);
}
