//! Choosing GPUs by number, on the command line and on a cluster.

use super::simulated::{SimulatedGpu, devices, world};
use crate::support::*;
use dfmap::{Map, Rect, Scanner};
use std::{num::NonZeroUsize, sync::mpsc, time::Duration};

#[test]
fn only_the_chosen_gpus_are_opened() {
    let [first, second, third] = [(); 3].map(|()| SimulatedGpu::new(25e6, Duration::ZERO));
    let sandbox = Sandbox::new();
    let scan = |numbers: &[usize]| {
        let scanner = Scanner::with_devices(devices(&[&[&first], &[&second], &[&third]]));
        let mut scanner = scanner.kernels("gpu-narrow".parse().unwrap()).devices(numbers.to_vec());
        let mut map = Map::edit(sandbox.path(&format!("{numbers:?}")), &world()).unwrap();
        scanner.scan(&mut map, Rect::new(0, 0, 64, 64).unwrap())
    };
    scan(&[2, 0, 2]).unwrap();
    assert_eq!([&first, &second, &third].map(|gpu| gpu.history().opened.len()), [1, 0, 1]);

    let error = scan(&[1, 3]).unwrap_err().to_string();
    assert!(error.contains("there is no GPU 3") && error.contains("GPU 2 (a simulated GPU)"), "{error}");
}

#[test]
fn auto_leaves_a_software_adapter_alone() {
    for is_software in [false, true] {
        let gpu = SimulatedGpu { is_software, ..SimulatedGpu::new(25e6, Duration::ZERO) };
        let mut scanner = Scanner::with_devices(devices(&[&[&gpu]])).threads(NonZeroUsize::MIN);
        // The estimate waits for every GPU that the scanner has started.
        let (sender, estimates) = mpsc::channel();
        scanner.estimate_rate(&world(), u64::MAX, move |rate| sender.send(rate).unwrap()).unwrap();
        estimates.recv().unwrap();
        assert_eq!(gpu.history().opened.is_empty(), is_software);
    }
}

#[test]
fn device_takes_the_numbers_that_bench_lists() {
    let sandbox = Sandbox::new();
    for bad in ["first", "-1", "0,,1", "1.5"] {
        sandbox.says(&format!("scan round5 --device {bad}"), 2, &["--device", "a GPU's number"]);
    }
    for command in ["scan round5 --radius 9", "bench", "scan round5 --kernel gpu"] {
        sandbox.says(&format!("{command} --device 99"), 1, &["there is no GPU 99: this machine has"]);
    }
    sandbox.says("scan round5 --radius 9 --kernel cpu --device 0", 0, &["the chosen GPUs are not used"]);
    if !has_adapter() {
        return;
    }
    let rows = sandbox.json("bench arena --kernel gpu-narrow --device 0 --time 10ms");
    let row = list(&rows).last().unwrap();
    assert!(rows[0]["gpu"].is_null() && row["gpu"] == 0);
    assert_eq!(row["variants"][0]["workgroup_size"], 64);
    let scan = sandbox.json("scan arena --radius 99 --kernel gpu --device 0");
    assert_eq!(scan["devices"][0]["device"], row["device"]);
}

/// Runs one task of `cluster/scan.sbatch`, with stand-ins for Slurm's commands and for dfmap.
#[cfg(target_os = "linux")]
#[test]
fn the_slurm_script_gives_a_task_the_gpus_that_slurm_gave_it() {
    use std::{env, process::Command};

    let sandbox = Sandbox::new();
    let run_task = |variables: &[(&str, &str)], flags: &[&str]| {
        let output = Command::new("bash")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/cluster/scan.sbatch"))
            .args(["whole.dfmap", "round5"])
            .args(flags)
            .current_dir(sandbox.path(""))
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap())
            .env("DFMAP", "echo")
            .env("BASH_FUNC_squeue%%", "() { echo a waiting merge; }")
            .envs([
                ("SLURM_ARRAY_JOB_ID", "7"),
                ("SLURM_ARRAY_TASK_ID", "1"),
                ("SLURM_ARRAY_TASK_COUNT", "2"),
            ])
            .env("SLURM_CPUS_ON_NODE", "1")
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let command =
        |flags: &str| format!("scan round5 {flags}--shard auto -o whole.dfmap.shards/1-of-2.dfmap\n");

    assert_eq!(run_task(&[], &[]), command(""));
    assert_eq!(run_task(&[("CUDA_VISIBLE_DEVICES", "2,3")], &[]), command("--device 2,3 "));
    assert_eq!(run_task(&[("ROCR_VISIBLE_DEVICES", "1")], &[]), command("--device 1 "));
    assert_eq!(run_task(&[("CUDA_VISIBLE_DEVICES", "2")], &["--device=0"]), command("--device=0 "));
    assert_eq!(run_task(&[("CUDA_VISIBLE_DEVICES", "NoDevFiles")], &[]), command(""));
    assert!(run_task(&[("CUDA_VISIBLE_DEVICES", "MIG-5c89")], &[]).starts_with("error: "));
    let with_cuda = run_task(&[("CUDA_VISIBLE_DEVICES", "MIG-5c89")], &["--kernel", "cuda"]);
    assert_eq!(with_cuda, command("--kernel cuda "));
}
