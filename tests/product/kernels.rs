//! One checker for every kernel. It compares whole hashes, because planets are too rare to expose a miss.

use crate::support::*;
use dfmap::{
    LocationId, Rect,
    internal::{
        hash::{KeyedHash, Mimc, modulus},
        kernel::{
            Batch, Hit, Kernel, KernelName, cpu,
            gpu::{self, HIT_CAPACITY, Variant},
        },
    },
};
use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::io::{self, Write};

fn id(number: BigUint) -> LocationId {
    format!("0x{number:x}").parse().unwrap()
}

fn rect(x: i64, y: i64, width: i64, height: i64) -> Rect {
    Rect::new(x, y, x + width, y + height).unwrap()
}

fn check(kernel: &mut dyn Kernel, hash: KeyedHash, bound: LocationId, tiles: &[Rect]) {
    let cells = tiles.iter().flat_map(|tile| tile.coords()).map(|at| Hit { at, id: hash.id(at) });
    let mut expected: Vec<_> = cells.filter(|hit| hit.id < bound).collect();
    expected.sort_by_key(|hit| hit.at);
    let batch = Batch::new(hash, bound, tiles.to_vec());
    let found = kernel.run(&batch).and_then(|report| batch.verify(report));
    assert!(
        found == Ok(expected),
        "{} with {hash:?} on {tiles:?}: {:?}",
        kernel.identity(),
        found.map(|hits| hits.len())
    );
}

fn check_thoroughly(kernel: &mut dyn Kernel) {
    // With p as the bound every cell is a hit, and comes with its whole hash.
    let (everything, mut random, edge) = (id(modulus()), Pcg32::seed_from_u64(7), 1 << 31);
    for rounds in [220, 5] {
        let corners = [
            rect(-edge, -edge, 3, 3),
            rect(edge - 3, edge - 3, 3, 3),
            rect(-edge, edge - 2, 2, 2),
            rect(-2, -2, 4, 4),
        ];
        for key in [0, 1, u32::MAX.into(), 1 << 32, (1 << 53) - 1] {
            check(kernel, KeyedHash::from(Mimc::new(key, rounds)), everything, &corners);
        }
        // Every remainder of cells and of columns, for up to 32 lanes or a workgroup of 64.
        for length in 1..=65 {
            let hash = KeyedHash::from(Mimc::new(random.random_range(0..1 << 53), rounds));
            let (x, y) = (random.random_range(-edge..edge - 99), random.random_range(-edge..edge - 99));
            check(kernel, hash, everything, &[rect(x, y, 1, length), rect(x + 1, y, length, 1)]);
        }
    }
    // Around the points at which a kernel reduces its state.
    for rounds in [2, 3, 31, 32, 33, 34, 64, 65, 219] {
        check(kernel, KeyedHash::from(Mimc::new(115, rounds)), everything, &[rect(-3, 5, 5, 7)]);
    }

    // A bound equal to a hash excludes it and one more includes it, however few bits a kernel compares first.
    let (hash, tile) = (KeyedHash::from(Mimc::new(9, 5)), rect(-20, -20, 40, 40));
    let mut hashes: Vec<_> = tile.coords().map(|at| BigUint::from_bytes_be(hash.id(at).bytes())).collect();
    hashes.sort();
    for bound in hashes.iter().take(12).chain([&hashes[800], &hashes[1599]]) {
        check(kernel, hash, id(bound.clone()), &[tile]);
        check(kernel, hash, id(bound + 1_u8), &[tile]);
    }
    check(kernel, hash, id(BigUint::ZERO), &[tile]);
    // More hits than a GPU's buffer holds.
    check(
        kernel,
        hash,
        everything,
        &[rect(0, 0, 130, 2 * i64::from(HIT_CAPACITY) / 128), rect(-9, -9, 5, 5)],
    );

    // As many batches in flight as it takes, under different keys.
    let batches: Vec<_> = (0..kernel.depth() as u64)
        .map(|key| Batch::new(KeyedHash::from(Mimc::new(key, 220)), everything, vec![rect(0, 0, 9, 9)]))
        .collect();
    batches.iter().for_each(|batch| kernel.submit(batch).unwrap());
    for batch in &batches {
        assert_eq!(batch.verify(kernel.collect(batch).unwrap()).unwrap().len(), 81);
    }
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
    if !has_adapter() {
        return;
    }
    for gpu in gpu::hardware_or_software() {
        for name in gpu.kernels() {
            let [first, others @ ..] = Variant::all(name);
            check_thoroughly(gpu.kernel(first).unwrap().as_mut());
            for variant in others {
                check(
                    gpu.kernel(variant).unwrap().as_mut(),
                    KeyedHash::from(Mimc::new(3, 220)),
                    id(modulus()),
                    &[rect(-9, -9, 19, 27)],
                );
            }
        }
    }
}

/// More workgroups than one axis of a dispatch takes.
#[test]
fn a_huge_gpu_batch_agrees_with_the_cpu() {
    let batch = Batch::new(
        KeyedHash::from(Mimc::new(1, 2)),
        id(modulus() / 5000_u32),
        vec![rect(-700, -800, 1499, 1501)],
    );
    let hits = |mut kernel: Box<dyn Kernel>| batch.verify(kernel.run(&batch).unwrap()).unwrap();
    let expected = hits(cpu::kernel(KernelName::Portable).unwrap());
    assert!(expected.len() > 300);
    for gpu in gpu::hardware_or_software() {
        assert_eq!(hits(gpu.kernel(Variant::untuned(gpu.kernels().next().unwrap())).unwrap()), expected);
    }
}

#[test]
fn every_choice_of_kernel_makes_the_same_map() {
    let sandbox = Sandbox::new();
    let scan = |kernel: &str| {
        let summary = sandbox
            .json(&format!("scan @dense.toml -o {kernel}.dfmap --rect -64,-48,80,64 --kernel {kernel}"));
        (summary["kernels"].to_string(), sandbox.rows(&format!("{kernel}.dfmap")))
    };
    let (names, expected) = scan("portable");
    assert_eq!(names, r#"["portable"]"#);
    assert_eq!(scan("cpu").1, expected);
    if has_adapter() {
        assert_eq!(scan("gpu-narrow,portable"), (r#"["gpu-narrow","portable"]"#.into(), expected.clone()));
        let (names, rows) = scan("gpu");
        assert!(names.starts_with(r#"["gpu-"#) && rows == expected);
    }
    sandbox.says("scan round5 --kernel cuda", 2, &["cuda", "gpu-wide"]);
}

#[test]
fn auto_leaves_a_software_adapter_alone() {
    let summary = Sandbox::new().json("scan round5 --time 0.2s");
    assert!(
        list(&summary["devices"]).iter().all(|device| !device["device"].to_string().contains("software")),
        "{summary}"
    );
}

#[test]
fn a_gpu_is_tuned_once() {
    if !has_adapter() {
        return;
    }
    let sandbox = Sandbox::new();
    let scan = || {
        let output = sandbox
            .command("scan round5 --time 0.05s --kernel gpu --format json")
            .env("DFMAP_CACHE", sandbox.path("cache"))
            .output();
        serde_json::from_slice::<serde_json::Value>(&output.unwrap().stdout).unwrap()["kernels"][0].clone()
    };
    scan();
    // Whatever the file says is believed, so the second scan cannot have tuned again.
    let file = std::fs::read_dir(sandbox.path("cache")).unwrap().next().unwrap().unwrap().path();
    let planted = r#"{"name":"gpu-narrow","workgroup_size":128,"batch_milliseconds":20}"#;
    std::fs::write(&file, planted).unwrap();
    assert_eq!(scan(), "gpu-narrow");
    assert_eq!(std::fs::read_to_string(file).unwrap(), planted);
}

#[test]
fn bench_measures_against_the_reference() {
    let rows = Sandbox::new().json("bench --kernel portable --time 50ms");
    assert_eq!(
        fields(&rows, &["kernel", "threads"]),
        [["reference".into(), 1.into()], ["portable".into(), serde_json::json!(1)]]
    );
    assert!(list(&rows).iter().all(|row| number(&row["rate"]) > 0.0 && row["device"].is_string()));
}
