//! The speed of whole scans and of the server, compared with the speed of the kernels alone.
//!
//! The machine's speed drifts, so each ratio compares two measurements that were taken one right after the
//! other.
//!
//! Usage: `cargo bench --bench scan [-- overhead scan start serve]`

pub mod support;

use dfmap::{
    Coord,
    internal::{
        geometry::{Spiral, Square},
        hash::{KeyedHash, Mimc, Poseidon2},
        kernel::{KernelName, cpu, measure},
    },
};
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    time::Duration,
};
use support::{cost, dfmap, remove, report, timed, wanted};

const TURNS: usize = 31;
const TURN: Duration = Duration::from_millis(600);

fn scan_rate(world_and_flags: &str) -> f64 {
    remove("scan.dfmap");
    let time = TURN.as_millis();
    let output =
        dfmap(&format!("scan {world_and_flags} -o scan.dfmap --time {time}ms --kernel cpu --format json"))
            .output()
            .unwrap();
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    summary["cells"].as_f64().unwrap() / summary["seconds"].as_f64().unwrap()
}

fn turns(mut ratio: impl FnMut() -> f64) -> Vec<f64> {
    (0..TURNS).map(|_| ratio()).collect()
}

/// The rate of the CPU's best kernel alone, with no scheduling or storage.
fn kernel_rate(hash: KeyedHash) -> f64 {
    let mut kernel = KernelName::CPU.into_iter().find_map(cpu::kernel).unwrap();
    measure(kernel.as_mut(), hash, TURN).unwrap()
}

fn mimc_rate() -> f64 {
    kernel_rate(Mimc::new(115, 220).into())
}

fn overhead() {
    report(
        "A MiMC scan on one thread, against its kernel, %",
        &turns(|| 100.0 * scan_rate("round5 --threads 1") / mimc_rate()),
        1,
    );
    report(
        "A Poseidon2 scan on one thread, against its kernel, %",
        &turns(|| 100.0 * scan_rate("aztec --threads 1") / kernel_rate(Poseidon2::new(6279).into())),
        1,
    );
    report(
        "A scan of a layer, against one of a flat world, %",
        &turns(|| {
            100.0 * scan_rate("round5 --set DEPTH=9 --set LAYER=4 --threads 1")
                / scan_rate("round5 --threads 1")
        }),
        1,
    );
}

fn scans() {
    report(
        "Two threads, against one",
        &turns(|| scan_rate("round5 --threads 2") / scan_rate("round5 --threads 1")),
        2,
    );
    let side_by_side = || {
        let other = std::thread::spawn(mimc_rate);
        mimc_rate() + other.join().unwrap()
    };
    report("Two bare kernels, against one: the machine's limit", &turns(|| side_by_side() / mimc_rate()), 2);
    report(
        "An Arena scan, against one of 220 rounds",
        &turns(|| scan_rate("arena --world-radius 50000") / scan_rate("round5")),
        1,
    );
}

fn start_up() {
    let fresh = |line: &str| {
        remove("scan.dfmap");
        cost(&format!("scan {line} -o scan.dfmap"))
    };
    report("A scan of one chunk, start-up included, s", &turns(|| fresh("round5 --rect 0,0,16,16").0), 3);
    report(
        "Peak memory over a radius of 2,000,000,000, MB",
        &[fresh("arena --radius 2000000000 --time 10s --kernel cpu").1],
        0,
    );
}

fn serve() {
    let mut server =
        dfmap("serve --rules official --port 0 --kernel cpu").stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(server.stderr.take().unwrap()).lines().map(Result::unwrap);
    let greeting = said.find(|line| line.ends_with("/mine")).unwrap();
    let url = greeting.rsplit(' ').next().unwrap();
    let agent = ureq::agent();
    let mut key = 0;
    // A client that has mined before starts in mid-spiral, and every client takes a moment between chunks.
    for (name, first) in [("from its centre", 0), ("joined in mid-spiral", 130)] {
        let ratios = turns(|| {
            key += 1;
            let spiral = Spiral { start: Square::around(Coord::ORIGIN, 256) };
            let chunks = 40;
            let ((), seconds) = timed(|| {
                for Square { corner, .. } in (first..first + chunks).filter_map(|step| spiral.square(step)) {
                    let footprint = json!({"bottomLeft": {"x": corner.x, "y": corner.y}, "sideLength": 256});
                    let body =
                        json!({"chunkFootprint": footprint, "planetRarity": 12000, "planetHashKey": key});
                    agent.post(url).send(body.to_string()).unwrap().body_mut().read_to_string().unwrap();
                    std::thread::sleep(Duration::from_millis(10));
                }
            });
            // Wait for the server to finish hashing ahead.
            std::thread::sleep(Duration::from_millis(700));
            100.0 * (chunks << 16) as f64 / seconds / scan_rate("round5")
        });
        report(&format!("A client {name}, against scan, %"), &ratios, 1);
    }
    server.kill().unwrap();
    server.wait().unwrap();
}

fn main() {
    let parts: [(&str, fn()); 4] =
        [("overhead", overhead), ("scan", scans), ("start", start_up), ("serve", serve)];
    for (name, part) in parts {
        if wanted(name) {
            part();
        }
    }
}
