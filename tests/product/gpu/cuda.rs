//! The CUDA back end, driven through a stand-in for NVIDIA's driver that interprets the committed PTX.
//!
//! `tools/ptx/stand_in_driver.rs` says what the stand-in checks. It aborts the process if dfmap breaks a rule.

use crate::support::*;
use dfmap::{
    LocationId, Rect,
    internal::{
        hash::{KeyedHash, Mimc, Poseidon2},
        kernel::{
            Batch, KernelName,
            gpu::{self, HIT_CAPACITY, Variant},
        },
    },
};
use serde_json::{Value, json};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
    thread,
};

const ONE_CARD: (&str, &str) = ("STAND_IN_CARDS", "GeForce:1:64");
/// CUDA lists the faster card first, while dfmap numbers cards by their PCI addresses.
const TWO_CARDS: (&str, &str) = ("STAND_IN_CARDS", "H100:129:2,GeForce:1:64");
/// A few batches of the short hash, which even an interpreter finishes quickly.
const SCAN: &str = "scan arena --set PLANET_RARITY=20 --rect -32,-32,32,32";

/// The folder that holds the stand-in's `libcuda.so`.
static DRIVER_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("stand-in-cuda");
    fs::create_dir_all(&folder).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.current_dir(env!("CARGO_MANIFEST_DIR")).arg("tools/ptx/stand_in_driver.rs");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "--crate-name=cuda", "-Copt-level=1", "--out-dir"]);
    assert!(rustc.arg(&folder).status().unwrap().success());
    folder
});

/// Runs a command on a machine whose only GPUs are the stand-in's. Returns its standard output and standard error.
#[track_caller]
fn run(mut command: Command, settings: &[(&str, &str)], code: i32) -> (String, String) {
    command.env("LD_LIBRARY_PATH", &*DRIVER_FOLDER).env("WGPU_BACKEND", "cuda");
    let output = command.envs([ONE_CARD]).envs(settings.iter().copied()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{settings:?}\n{stdout}{stderr}");
    (stdout, stderr)
}

/// Runs a scan, which must make the same map as the CPU does. Returns the scan's summary and its messages.
#[track_caller]
fn scan_exactly(scan: &str, flags: &str, settings: &[(&str, &str)]) -> (Value, String) {
    let sandbox = Sandbox::new();
    let (summary, said) =
        run(sandbox.command(&format!("{scan} {flags} -o gpu.dfmap --format json")), settings, 0);
    sandbox.ok(&format!("{scan} --kernel cpu -o cpu.dfmap"));
    assert!(sandbox.rows("cpu.dfmap").len() > 10);
    assert_eq!(sandbox.rows("gpu.dfmap"), sandbox.rows("cpu.dfmap"));
    (serde_json::from_str(&summary).unwrap(), said)
}

#[track_caller]
fn assert_fails(flags: &str, settings: &[(&str, &str)], words: &str) {
    let sandbox = Sandbox::new();
    let (_, said) = run(sandbox.command(&format!("{SCAN} {flags}")), settings, 1);
    assert!(said.contains(words), "{settings:?} should say {words:?}, and said:\n{said}");
}

#[test]
fn each_kernel_makes_the_same_map_as_the_cpu() {
    for kernel in ["cuda-int", "cuda-fp64"] {
        let (summary, _) = scan_exactly(SCAN, &format!("--kernel {kernel}"), &[]);
        assert_eq!(summary["kernels"], json!([kernel]));
    }
}

#[test]
fn cards_are_numbered_by_address_and_each_starts_with_the_kernel_that_suits_it() {
    for (flags, kernel, device) in [
        ("--kernel cuda --device 0", "cuda-int", "GeForce [CUDA]"),
        ("--kernel gpu --device 1", "cuda-fp64", "H100 [CUDA]"),
    ] {
        let (summary, _) = scan_exactly(SCAN, flags, &[TWO_CARDS]);
        assert_eq!(summary["kernels"], json!([kernel]));
        assert_eq!(fields(&summary["devices"], &["device"]), [[device]]);
    }
    let (_, said) = scan_exactly(SCAN, "--kernel cuda-int", &[TWO_CARDS]);
    assert!(
        said.contains("GPU 0 (GeForce [CUDA]) is ready") && said.contains("GPU 1 (H100 [CUDA]) is ready"),
        "{said}"
    );
}

#[test]
fn a_driver_that_cannot_be_used_is_named_as_the_cause() {
    for (setting, words) in [
        (("STAND_IN_CARDS", ""), "finds no card"),
        (("STAND_IN_VERSION", "10020"), "too old"),
        (("STAND_IN_FAULT", "cuInit:0:34"), "not installed"),
        (("STAND_IN_FAULT", "cuInit:0:803"), "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"),
        (("STAND_IN_FAULT", "cuDeviceGetAttribute:2:999"), "CUDA_ERROR_UNKNOWN"),
        (("WGPU_BACKEND", "noop"), "WGPU_BACKEND"),
    ] {
        assert_fails("--kernel cuda", &[setting], words);
    }
}

#[test]
fn auto_warns_of_a_broken_driver_and_says_nothing_of_a_driver_without_cards() {
    let bench = |setting| run(Sandbox::new().command("bench arena --time 0.01s"), &[setting], 0).1;
    assert!(bench(("STAND_IN_FAULT", "cuInit:0:803")).contains("the CUDA kernels are not used"));
    assert!(!bench(("STAND_IN_CARDS", "")).contains("CUDA"));
}

#[test]
fn an_error_from_any_call_rejects_the_kernel_and_leaks_nothing() {
    for function in [
        "cuDevicePrimaryCtxRetain:0",
        "cuCtxSetCurrent:0",
        "cuStreamCreate:0",
        "cuModuleLoadData:0",
        "cuMemAlloc_v2:2",
        "cuMemHostAlloc:1",
        "cuEventCreate:0",
        "cuMemcpyHtoDAsync_v2:0",
        "cuMemsetD8Async:0",
        "cuModuleGetFunction:1",
        "cuLaunchKernel:1",
        "cuMemcpyDtoHAsync_v2:0",
        "cuEventRecord:0",
        "cuEventQuery:0",
    ] {
        assert_fails(
            "--kernel cuda",
            &[("STAND_IN_FAULT", &format!("{function}:2"))],
            "CUDA_ERROR_OUT_OF_MEMORY",
        );
    }
}

#[test]
fn a_call_that_silently_does_nothing_fails_the_known_answer_test() {
    for fault in ["cuLaunchKernel:1:0", "cuMemsetD8Async:0:0", "cuMemcpyDtoHAsync_v2:0:0", "cuEventQuery:0:0"]
    {
        assert_fails("--kernel cuda-int", &[("STAND_IN_FAULT", fault)], "wrong answer");
    }
}

/// The known-answer test is the first dispatch, so these faults come in the middle of a scan.
#[test]
fn a_card_that_fails_or_skips_a_batch_in_mid_scan_leaves_no_gap_in_the_map() {
    let sandbox = Sandbox::new();
    let faults =
        ["cuLaunchKernel:6:719", "cuEventQuery:6:700", "cuLaunchKernel:7:0", "cuMemcpyDtoHAsync_v2:3:0"];
    for (index, fault) in faults.into_iter().enumerate() {
        let map = format!("{index}.dfmap");
        let scan = sandbox.command(&format!("{SCAN} --kernel cuda -o {map}"));
        let (_, said) = run(scan, &[("STAND_IN_FAULT", fault)], 1);
        assert!(said.contains("no kernel is left (cuda-int on GeForce [CUDA]"), "{fault}: {said}");
        sandbox.ok(&format!("{SCAN} --kernel cpu -o {map}"));
        assert_eq!(sandbox.json(&format!("verify {map} --rescan --kernel cpu"))["missing"], 0);
    }
}

/// A process loads the driver only once, so this test runs itself again in a process that has the stand-in.
#[test]
fn batches_in_flight_may_overflow_outgrow_their_buffers_change_hash_and_move_between_threads() {
    if env::var_os(ONE_CARD.0).is_none() {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", thread::current().name().unwrap()]);
        assert!(run(command, &[], 0).0.contains("1 passed"));
        return;
    }
    let everything: LocationId = "f".repeat(64).parse().unwrap();
    let batch = |hash: KeyedHash, width: i64, height: i64| {
        Batch::new(hash, everything, vec![Rect::new(-1, -1, width - 1, height - 1).unwrap()])
    };
    let short = Mimc::new(1, 2).into();
    let overflowing = batch(short, 2, 8200);
    assert!(overflowing.cells() > HIT_CAPACITY);
    let rounds = [
        [batch(short, 1, 1), batch(Poseidon2::new(2).into(), 2, 3), batch(Mimc::new(3, 220).into(), 3, 2)],
        [overflowing, batch(short, 1400, 1), batch(short, 5, 5)],
    ];
    let [card] = &gpu::hardware_or_software()[..] else { panic!("the stand-in has one card") };
    for name in KernelName::CUDA {
        let mut kernel = card.kernel(Variant { name, workgroup_size: 256 }).unwrap();
        for batches in &rounds {
            let submit = || batches.iter().for_each(|batch| kernel.submit(batch).unwrap());
            thread::scope(|scope| _ = scope.spawn(submit));
            for batch in batches {
                let hits = batch.verify(kernel.collect(batch).unwrap()).unwrap();
                assert_eq!(hits.len(), batch.cells() as usize);
            }
        }
        // A kernel may be dropped on another thread, while the card is still working.
        kernel.submit(&rounds[0][0]).unwrap();
        thread::spawn(move || drop(kernel)).join().unwrap();
    }
}
