//! One checker for every kernel. It compares whole hashes, because planets are too rare to expose a miss.

use super::{
    Batch, Hit, Kernel, KernelName, cpu,
    gpu::{self, Gpu, HIT_CAPACITY, Variant},
};
use crate::{
    game::hash::{KeyedHash, LocationId, Mimc, Poseidon2, modulus},
    geometry::Rect,
};
use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::{
    env,
    io::{self, Write},
};

/// This machine's GPUs. If there is no adapter, this says so, or fails if `DFMAP_REQUIRE_GPU` is set.
fn gpus() -> Vec<Gpu> {
    let gpus = gpu::hardware_or_software();
    if gpus.is_empty() {
        assert!(env::var_os("DFMAP_REQUIRE_GPU").is_none(), "DFMAP_REQUIRE_GPU is set, and there is no GPU");
        // The test harness would hide what `eprintln!` prints.
        writeln!(io::stderr(), "\nNO GPU ADAPTER: the GPU kernels were NOT tested.\n").unwrap();
    }
    gpus
}

fn id(number: BigUint) -> LocationId {
    format!("0x{number:x}").parse().unwrap()
}

fn rect(x: i64, y: i64, width: i64, height: i64) -> Rect {
    Rect::new(x, y, x + width, y + height).unwrap()
}

/// The hashes of real worlds: each function at full strength, a layer, and Arena's five rounds.
fn real_hashes(key: u64) -> [KeyedHash; 4] {
    let layer = Mimc::new(key, 220).in_layer(key as u32);
    [Mimc::new(key, 220).into(), Poseidon2::new(key).into(), layer.into(), Mimc::new(key, 5).into()]
}

/// With the field's modulus as the bound, every cell is a hit, so the kernel returns every cell's whole hash.
fn everything() -> LocationId {
    id(modulus())
}

fn check(kernel: &mut dyn Kernel, hash: KeyedHash, bound: LocationId, tiles: &[Rect]) {
    let mut cells: Vec<_> = tiles.iter().flat_map(|tile| tile.coords()).collect();
    cells.sort();
    let mut reference = hash.cached();
    let hashed = cells.into_iter().map(|at| Hit { at, id: reference.id(at) });
    let expected: Vec<_> = hashed.filter(|hit| hit.id < bound).collect();

    let batch = Batch::new(hash, bound, tiles.to_vec());
    let found = kernel.run(&batch).and_then(|result| batch.verify(result));
    assert!(
        found == Ok(expected),
        "{} with {hash:?} on {tiles:?}: {:?}",
        kernel.identity(),
        found.map(|hits| hits.len())
    );
}

fn check_thoroughly(kernel: &mut dyn Kernel) {
    check_extreme_keys_and_coordinates(kernel);
    check_every_lane_remainder(kernel);
    check_round_counts(kernel);
    // Columns so tall that an error in MiMC's differences would have time to grow.
    check(kernel, Mimc::new(9, 5).into(), everything(), &[rect(-20, EDGE - 700, 33, 700)]);
    check(kernel, Mimc::new(9, 3).into(), everything(), &[rect(7, -9000, 1, Batch::MAX_HEIGHT as i64)]);
    check_exact_bounds(kernel);
    check_batches_in_flight(kernel);
    // More hits than a GPU's buffer holds.
    let crowded = [rect(0, 0, 130, 2 * i64::from(HIT_CAPACITY) / 128), rect(-9, -9, 5, 5)];
    check(kernel, Mimc::new(9, 5).into(), everything(), &crowded);
    // Wide and tall enough that Poseidon2's tables take many blocks of lanes.
    check(kernel, Poseidon2::new(9).into(), everything(), &[rect(-17, -30, 37, 41)]);
}

/// One more than the greatest coordinate.
const EDGE: i64 = 1 << 31;

fn check_extreme_keys_and_coordinates(kernel: &mut dyn Kernel) {
    let corners = [
        rect(-EDGE, -EDGE, 3, 3),
        rect(EDGE - 3, EDGE - 3, 3, 3),
        rect(-EDGE, EDGE - 2, 2, 2),
        rect(-2, -2, 4, 4),
    ];
    for hash in [0, 1, u32::MAX.into(), 1 << 32, (1 << 53) - 1].into_iter().flat_map(real_hashes) {
        check(kernel, hash, everything(), &corners);
    }
}

/// Every remainder of cells and of columns, for up to 32 lanes or a workgroup of 64.
fn check_every_lane_remainder(kernel: &mut dyn Kernel) {
    let mut random = Pcg32::seed_from_u64(7);
    for length in 1..=65 {
        let key = random.random_range(0..1 << 53);
        let [x, y] = [(); 2].map(|()| random.random_range(-EDGE..EDGE - 99));
        let short_layer = Mimc::new(key, 5).in_layer(length as u32);
        for hash in [Mimc::new(key, 220).into(), Poseidon2::new(key).into(), short_layer.into()] {
            check(kernel, hash, everything(), &[rect(x, y, 1, length), rect(x + 1, y, length, 1)]);
        }
    }
}

/// The shortest hashes, and those around the rounds at which `ifma` shrinks MiMC's state.
fn check_round_counts(kernel: &mut dyn Kernel) {
    for rounds in [2, 3, 4, 33, 34, 35, 36, 66, 67, 68, 69, 219] {
        check(kernel, Mimc::new(115, rounds).into(), everything(), &[rect(-3, 5, 5, 7)]);
    }
}

/// A bound that equals a hash must exclude that hash, and a bound that is one greater must include it. This
/// must hold however few bits a kernel compares first.
fn check_exact_bounds(kernel: &mut dyn Kernel) {
    let cases: [(KeyedHash, _); 2] =
        [(Mimc::new(9, 5).into(), rect(-20, -20, 40, 40)), (Poseidon2::new(9).into(), rect(-4, -4, 8, 8))];
    for (hash, tile) in cases {
        let mut ids: Vec<_> = tile.coords().map(|at| BigUint::from_bytes_be(hash.id(at).bytes())).collect();
        ids.sort();
        for bound in ids.iter().take(12).chain([&ids[ids.len() / 2], &ids[ids.len() - 1]]) {
            check(kernel, hash, id(bound.clone()), &[tile]);
            check(kernel, hash, id(bound + 1_u8), &[tile]);
        }
        check(kernel, hash, id(BigUint::ZERO), &[tile]);
    }
}

/// As many batches at once as the kernel takes, each with another hash and key.
fn check_batches_in_flight(kernel: &mut dyn Kernel) {
    let batch = |index| Batch::new(real_hashes(index as u64)[index], everything(), vec![rect(0, 0, 9, 9)]);
    let batches: Vec<_> = (0..kernel.depth()).map(batch).collect();
    batches.iter().for_each(|batch| kernel.submit(batch).unwrap());
    for batch in &batches {
        assert_eq!(batch.verify(kernel.collect(batch).unwrap()).unwrap().len(), 81);
    }
}

#[test]
fn ifma_matches_the_reference_on_a_model_of_its_instructions() {
    check_thoroughly(cpu::ifma_model().as_mut());
}

#[test]
fn cpu_kernels_match_the_reference() {
    assert!(cpu::kernel(KernelName::Portable).is_some());
    for name in KernelName::CPU {
        match cpu::kernel(name) {
            Some(mut kernel) => check_thoroughly(kernel.as_mut()),
            None => {
                writeln!(io::stderr(), "\nThis processor cannot run {name}, so it was NOT tested.\n").unwrap()
            }
        }
    }
}

#[test]
fn gpu_kernels_match_the_reference() {
    for gpu in gpus() {
        // Every adapter can run the narrow kernel. Mesa's software Vulkan driver can run the wide kernel too.
        let names: Vec<_> = gpu.kernels().collect();
        let is_mesa =
            gpu.back_end().device().starts_with("llvmpipe") && gpu.back_end().device().contains("Vulkan");
        assert!(
            names.contains(&KernelName::GpuNarrow) && (!is_mesa || names.contains(&KernelName::GpuWide)),
            "{gpu}"
        );
        for name in names {
            let [first, others @ ..] = Variant::all(name);
            check_thoroughly(gpu.kernel(first).unwrap().as_mut());
            for variant in others {
                let mut kernel = gpu.kernel(variant).unwrap();
                for hash in KeyedHash::every_function(3) {
                    check(kernel.as_mut(), hash, everything(), &[rect(-9, -9, 19, 27)]);
                }
            }
        }
    }
}

/// The batch has more workgroups than fit along one axis of a dispatch.
#[test]
fn a_huge_gpu_batch_agrees_with_the_cpu() {
    let batch = Batch::new(
        KeyedHash::from(Mimc::new(1, 5)),
        id(modulus() / 5000_u32),
        vec![rect(-700, -800, 1499, 1501)],
    );
    let hits = |mut kernel: Box<dyn Kernel>| batch.verify(kernel.run(&batch).unwrap()).unwrap();
    let expected = hits(cpu::kernel(KernelName::Portable).unwrap());
    // With more hits than the buffer holds, the batch would be hashed again in halves, which need only one axis.
    assert!((300..HIT_CAPACITY as usize / 2).contains(&expected.len()), "{} hits", expected.len());
    for gpu in gpus() {
        assert_eq!(hits(gpu.kernel(Variant::untuned(gpu.kernels().next().unwrap())).unwrap()), expected);
    }
}
