//! Choosing, tuning and measuring kernels from the command line. `src/kernel/tests.rs` checks their hashes.

use crate::support::*;
use dfmap::internal::kernel::gpu;
use serde_json::json;
use std::process::Stdio;

#[test]
fn every_choice_of_kernel_makes_the_same_map() {
    for world in ["@dense.toml", "aztec --set PLANET_RARITY=100"] {
        let sandbox = Sandbox::new();
        let scan = |kernel: &str| {
            let map = format!("{kernel}.dfmap");
            let summary =
                sandbox.json(&format!("scan {world} -o {map} --rect -64,-48,80,64 --kernel {kernel}"));
            (summary["kernels"].to_string(), sandbox.rows(&map))
        };
        let (names, expected) = scan("portable");
        assert_eq!(names, r#"["portable"]"#);
        assert_eq!(scan("cpu").1, expected);
        if has_adapter() {
            // This is gpu-narrow, unless the machine has CUDA and no other back end.
            let name = gpu::hardware_or_software()[0].kernels().last().unwrap();
            assert_eq!(
                scan(&format!("{name},portable")),
                (format!(r#"["{name}","portable"]"#), expected.clone())
            );
            let (names, rows) = scan("gpu");
            assert!((names.starts_with(r#"["gpu-"#) || names.starts_with(r#"["cuda-"#)) && rows == expected);
        }
    }
    Sandbox::new().says("scan round5 --kernel opencl", 2, &["opencl", "cuda", "gpu-wide"]);
}

#[test]
fn mesas_software_driver_is_known_to_be_software() {
    if !has_adapter() {
        return;
    }
    for gpu in gpu::hardware_or_software() {
        let back_end = gpu.back_end();
        assert!(back_end.is_software() || !back_end.device().starts_with("llvmpipe"), "{gpu}");
        assert_eq!(back_end.device().contains("software"), back_end.is_software(), "{gpu}");
    }
}

#[test]
fn a_gpu_is_tuned_once() {
    if !has_adapter() {
        return;
    }
    let sandbox = Sandbox::new();
    let command = |time: &str| {
        let mut command = sandbox.command(&format!("scan round5 --time {time} --kernel gpu --format json"));
        command.env("DFMAP_CACHE", sandbox.path("cache"));
        command
    };
    let scan = || {
        serde_json::from_slice::<serde_json::Value>(&command("0.05s").output().unwrap().stdout).unwrap()["kernels"][0].clone()
    };
    // A scan does not wait for the tuner, so the first scan runs until the tuner has saved its result.
    let mut first = command("10m").stderr(Stdio::null()).spawn().unwrap();
    let is_result =
        |entry: std::fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == "json");
    wait_until(|| {
        std::fs::read_dir(sandbox.path("cache")).is_ok_and(|entries| entries.flatten().any(is_result))
    });
    first.kill().unwrap();
    first.wait().unwrap();
    // The second scan must use this planted result, and must leave it unchanged. That shows that it did not
    // tune again.
    let file = std::fs::read_dir(sandbox.path("cache")).unwrap().next().unwrap().unwrap().path();
    let planted = r#"{"name":"gpu-narrow","workgroup_size":128}"#;
    std::fs::write(&file, planted).unwrap();
    assert_eq!(scan(), "gpu-narrow");
    assert_eq!(std::fs::read_to_string(file).unwrap(), planted);
}

#[test]
fn bench_has_one_row_for_each_kernel_with_both_hashes() {
    let sandbox = Sandbox::new();
    let rows = sandbox.json("bench --kernel portable --time 50ms");
    assert_eq!(
        json!(fields(&rows, &["kernel", "threads", "hash"])),
        json!([["reference", 1, "MiMC with 220 rounds"], ["portable", 1, "MiMC with 220 rounds"]])
    );
    for row in list(&rows) {
        assert!(number(&row["rate"]) > 0.0 && row["device"].is_string() && row["details"].is_null());
        assert_eq!(fields(&row["other_hashes"], &["hash"]), [["Poseidon2"]]);
        assert!(number(&row["other_hashes"][0]["rate"]) > 0.0);
    }
    assert_eq!([&rows[0]["ratio"], &rows[0]["other_hashes"][0]["ratio"]], [1.0, 1.0]);

    let aztec = sandbox.json("bench aztec --kernel portable --time 10ms");
    assert_eq!(
        [&aztec[1]["hash"], &aztec[1]["other_hashes"][0]["hash"]],
        ["Poseidon2", "MiMC with 220 rounds"]
    );

    let text = sandbox.ok("bench arena --kernel portable --time 10ms");
    assert!(text.find("MiMC with 5 rounds").unwrap() < text.find("Poseidon2").unwrap(), "{text}");
}
