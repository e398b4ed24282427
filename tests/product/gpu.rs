//! How dfmap drives a GPU: sizing batches, tuning, starting devices and choosing among them.

mod checking;
mod choosing;
mod combined;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod cuda;
mod simulated;
mod starting;
mod translating;

use crate::support::*;
use dfmap::{
    Map,
    internal::{
        hash::KeyedHash,
        kernel::{
            KernelName, Rejected,
            gpu::{BackEnd, TuningCache, Variant},
            passing_kernels,
        },
    },
};
use simulated::{FASTEST, NO_CACHE, SimulatedGpu, world};
use std::{
    fs,
    time::{Duration, SystemTime},
};

const fn milliseconds(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// Two simulated GPUs. On the first, each batch occupies the device for an extra `latency`. On the second,
/// each result reaches the host `latency` late.
fn with_latency(rate: f64, latency: u64) -> [SimulatedGpu; 2] {
    let delayed = SimulatedGpu { delay: milliseconds(latency), ..SimulatedGpu::new(rate, Duration::ZERO) };
    [SimulatedGpu::new(rate, milliseconds(latency)), delayed]
}

#[test]
fn a_scan_reaches_nine_tenths_of_a_gpus_rate_whatever_its_latency() {
    let slow = [0, 2, 19, 60].map(|latency| (0.5e6, latency));
    for (rate, latency) in slow.into_iter().chain([(25e6, 5), (200e6, 60)]) {
        for gpu in with_latency(rate, latency) {
            let share = gpu.share_of_rate();
            assert!(share >= 0.9, "{rate} a second, {:?} and {:?}: {share}", gpu.latency, gpu.delay);
            // An operating system resets a device that is busy for two seconds.
            let longest = gpu.history().batches.iter().map(|&(_, time)| time).max().unwrap();
            assert!(longest <= milliseconds(40.max(17 * latency)), "{longest:?} with {latency} ms");
        }
    }
}

#[test]
fn a_long_stall_in_a_scan_costs_little_more_than_itself() {
    for batch in [0, 1, 7, 30] {
        let stall = Some((batch, milliseconds(3000)));
        let share = SimulatedGpu { stall, ..SimulatedGpu::new(0.5e6, milliseconds(1)) }.share_of_rate();
        assert!(share >= 0.92, "batch {batch}: {share}");
    }
}

#[test]
fn no_one_stall_misleads_the_tuner() {
    let new_gpu = || SimulatedGpu::new(25e6, milliseconds(1));
    let undisturbed = new_gpu();
    undisturbed.tune(&NO_CACHE);
    let batches = undisturbed.history().batches.len();
    assert!(batches > 4, "each of four variants takes several batches");
    for batch in 0..batches {
        for stall in [30, 2000].map(milliseconds) {
            let tuned = SimulatedGpu { stall: Some((batch, stall)), ..new_gpu() }.tune(&NO_CACHE);
            let rate = tuned.pace.rate();
            assert_eq!(tuned.variant, FASTEST, "{stall:?} in batch {batch}");
            assert!((22.5e6..=25e6).contains(&rate), "{stall:?} in batch {batch}: {rate}");
        }
    }
}

#[test]
fn no_one_stall_misleads_the_choice_among_kernels() {
    let [hash, ..] = KeyedHash::every_function(1);
    for batch in 0..10 {
        let stall = Some((batch, milliseconds(50)));
        let device = SimulatedGpu { stall, ..SimulatedGpu::new(12e6, Duration::ZERO) };
        let kernels =
            [KernelName::GpuNarrow, FASTEST.name].map(|name| device.kernel(Variant::untuned(name)).unwrap());
        assert_eq!(passing_kernels(kernels.into(), hash, true, &mut Rejected::new())[0], FASTEST.name);
    }
}

#[test]
fn a_slow_compiler_is_not_asked_for_other_workgroup_sizes() {
    let gpu = SimulatedGpu { compilation: milliseconds(14_000), ..SimulatedGpu::new(25e6, milliseconds(1)) };
    assert_eq!(gpu.tune(&NO_CACHE).variant, Variant::untuned(FASTEST.name));
    assert_eq!(gpu.history().opened, KernelName::SHADERS.map(Variant::untuned));
}

#[test]
fn tuning_is_remembered_until_it_expires_or_is_damaged() {
    let sandbox = Sandbox::new();
    let cache = TuningCache { folder: Some(sandbox.path("")) };
    let variants_opened = || {
        let gpu = SimulatedGpu::new(25e6, milliseconds(1));
        assert_eq!(gpu.tune(&cache).variant, FASTEST);
        gpu.history().opened.len()
    };
    assert_eq!([variants_opened(), variants_opened()], [4, 1]);

    let file = sandbox.path(&sandbox.files()[0]);
    let a_month_ago = SystemTime::now() - Duration::from_secs(30 * 24 * 3600);
    fs::File::options().write(true).open(&file).unwrap().set_modified(a_month_ago).unwrap();
    assert_eq!([variants_opened(), variants_opened()], [4, 1]);

    for damage in ["{", r#"{"name":"gpu-wide","workgroup_size":0}"#, r#"{"name":"avx2","workgroup_size":64}"#]
    {
        fs::write(&file, damage).unwrap();
        assert_eq!(variants_opened(), 4, "{damage}");
    }
}

#[test]
fn a_scans_length_is_estimated_well_whatever_the_latency() {
    for rate in [0.5e6, 25e6, 200e6] {
        for gpu in [0, 5, 60].into_iter().flat_map(|latency| with_latency(rate, latency)) {
            let share = gpu.estimated_rate() / rate;
            assert!(
                (0.85..=1.001).contains(&share),
                "{rate}, {:?} and {:?}: {share}",
                gpu.latency,
                gpu.delay
            );
        }
    }
}

/// `serve` starts a new scan whenever its queue has been empty.
#[test]
fn a_kernel_keeps_its_pace_from_one_scan_to_the_next() {
    let gpu = SimulatedGpu::new(25e6, Duration::from_micros(700));
    let mut scanner = gpu.untuned_scanner();
    let sandbox = Sandbox::new();
    let mut map = Map::edit(sandbox.path("map"), &world()).unwrap();
    let mut scan = |column: i64, side| gpu.time_scan(&mut scanner, &mut map, 256 * column, side);
    let one_batch = gpu.latency + Duration::from_secs_f64(65536.0 / gpu.rate);
    assert!(scan(0, 256) > 2 * one_batch);
    scan(1, 256);
    for column in 1..40 {
        assert_eq!(scan(2 * column, 256), one_batch);
        // A small request must not change the measured speed.
        scan(2 * column + 1, 16);
    }
}
