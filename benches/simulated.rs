//! The real scheduler and tuner, on a simulated GPU. No figure here is a real GPU's.
//!
//! Usage: `cargo bench --bench simulated [-- pace tuning host]`

#[path = "../tests/product/gpu/simulated.rs"]
pub mod simulated;
pub mod support;

use ark_ff::PrimeField;
use dfmap::{
    Coord, LocationId, Map, Rect, Scanner, World,
    internal::{
        geometry::Square,
        hash::Fr,
        kernel::{
            Batch, BatchResult, Hit,
            gpu::{Layout, Shader, fraction},
        },
    },
};
use simulated::{NO_CACHE, SimulatedGpu};
use std::{
    collections::HashMap,
    fs,
    hint::black_box,
    sync::{Arc, Mutex},
    time::Duration,
};
use support::{kept, remove, report, wanted};

const RATES: [f64; 4] = [0.5e6, 5e6, 25e6, 200e6];
const LATENCY_MILLISECONDS: [u64; 7] = [0, 1, 2, 5, 20, 55, 60];
const TURNS: usize = 15;

/// Measures `figure` on a new simulated GPU for each rate and latency.
fn over_devices(new_gpu: fn(f64, Duration) -> SimulatedGpu, figure: fn(&SimulatedGpu) -> f64) -> Vec<f64> {
    let latencies = LATENCY_MILLISECONDS.map(Duration::from_millis);
    RATES.into_iter().flat_map(|rate| latencies.map(|latency| figure(&new_gpu(rate, latency)))).collect()
}

fn pace() {
    let delayed = |rate, delay| SimulatedGpu { delay, ..SimulatedGpu::new(rate, Duration::ZERO) };
    let percent = |gpu: &SimulatedGpu| 100.0 * gpu.share_of_rate();
    report(
        "A scan, where latency holds the device, % of its rate",
        &over_devices(SimulatedGpu::new, percent),
        1,
    );
    report("A scan, where results come late, % of its rate", &over_devices(delayed, percent), 1);
    let estimate = |gpu: &SimulatedGpu| gpu.share_of_rate() * gpu.rate / gpu.estimated_rate();
    report("A scan's estimated length, against its true one", &over_devices(SimulatedGpu::new, estimate), 2);
}

fn tuning() {
    let worst_reading = |gpu: &SimulatedGpu| {
        gpu.tune(&NO_CACHE);
        let batches = gpu.history().batches.len();
        let reading = |batch| {
            let stall = Some((batch, Duration::from_millis(30)));
            SimulatedGpu { stall, ..SimulatedGpu::new(gpu.rate, gpu.latency) }.tune(&NO_CACHE).pace.rate()
        };
        100.0 * (0..batches).map(reading).fold(f64::MAX, f64::min) / gpu.rate
    };
    report(
        "Tuning, with the worst 30 ms stall, % of the rate",
        &over_devices(SimulatedGpu::new, worst_reading),
        1,
    );
}

/// Answers batches from hits that are already known. The answers pass through the same buffers as a real
/// GPU's.
struct Replay {
    hits: HashMap<Square, Vec<Hit>>,
    layout: Layout,
    /// The calling thread's CPU time, as of its last call.
    thread_seconds: Option<f64>,
}

impl Replay {
    const SHADER: Shader = Shader::WIDE;
    const BLOCK: u32 = 512;

    fn new(known: &Map, area: Rect) -> Self {
        let mut hits = HashMap::<_, Vec<_>>::new();
        for planet in known.planets(area).map(Result::unwrap) {
            hits.entry(Square::around(planet.at, Self::BLOCK))
                .or_default()
                .push(Hit { at: planet.at, id: planet.id });
        }
        Self { hits, layout: Layout::new(Self::SHADER.radix), thread_seconds: None }
    }

    fn answer(&mut self, batch: &Batch) -> BatchResult {
        black_box(self.layout.input(batch, 0..batch.cells()));
        let radix = Self::SHADER.radix;
        let factor = radix.factor() * radix.factor();
        let probe = batch.hash.id(batch.coord(batch.probe()));
        let mut output = vec![batch.cells(), 0, fraction(probe)];
        let mut nominate = |cell, id: LocationId| {
            // The shader returns an id as a product, which carries two factors of the Montgomery radix R.
            let words = (Fr::from_be_bytes_mod_order(id.bytes()) * factor).into_bigint().0;
            output[1] += 1;
            output.push(cell);
            output.extend((0..radix.limbs).map(|limb| radix.limb(&words, limb) as u32));
            output.resize(output.len() + radix.limbs, 0);
        };
        nominate(batch.probe(), probe);
        for (tile, first_cell) in batch.tiles() {
            let [x0, y0, x1, y1] = tile.into();
            let block = Square::around(Coord::new(x0 as i32, y0 as i32), Self::BLOCK);
            for hit in self.hits.get(&block).into_iter().flatten() {
                let [x, y] = [hit.at.x, hit.at.y].map(i64::from);
                if (x0..x1).contains(&x) && (y0..y1).contains(&y) {
                    let cell = first_cell + ((x - x0) * (y1 - y0) + y - y0) as u32;
                    if cell != batch.probe() {
                        nominate(cell, hit.id);
                    }
                }
            }
        }
        let mut result = BatchResult::default();
        assert!(self.layout.read(batch, &output, &mut result).unwrap());
        self.thread_seconds = thread_seconds();
        result
    }
}

/// The CPU time that this thread has had, on Linux.
fn thread_seconds() -> Option<f64> {
    let statistics = fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(statistics.split(' ').next()?.parse::<f64>().ok()? / 1e9)
}

/// How many cells a second the host can confirm and store for a GPU of this rate. The CPU time of each of the
/// host's two threads sets a limit.
fn host_behind(rate: f64, preset: &str, half_side: i64) {
    let world = World::preset(preset).unwrap();
    let area = Rect::new(-half_side, -half_side, half_side, half_side).unwrap();
    let mut known = Map::edit(kept(&format!("known-{preset}.dfmap")), &world).unwrap();
    Scanner::new().scan(&mut known, area).unwrap();
    let replay = Arc::new(Mutex::new(Replay::new(&known, area)));
    let planets = known.planets(area).count();
    let millions = (4 * half_side * half_side) as f64 / 1e6;
    println!("{preset}: {millions:.0} million cells and {planets} planets");

    let mut whole = Vec::new();
    let mut confirming = Vec::new();
    let mut storing = Vec::new();
    for _ in 0..TURNS {
        remove("scan.dfmap");
        let mut map = Map::edit(kept("scan.dfmap"), &world).unwrap();
        let answering = replay.clone();
        let gpu = SimulatedGpu {
            is_real_time: true,
            answer: Arc::new(move |batch| answering.lock().unwrap().answer(batch)),
            ..SimulatedGpu::new(rate, Duration::from_micros(200))
        };
        let before = thread_seconds();
        let summary = gpu.untuned_scanner().scan(&mut map, area).unwrap();
        assert_eq!(summary.planets, planets as u64);
        whole.push(millions / summary.time.as_secs_f64());
        storing.extend(thread_seconds().zip(before).map(|(after, before)| millions / (after - before)));
        confirming.extend(replay.lock().unwrap().thread_seconds.map(|seconds| millions / seconds));
    }
    report("  The whole scan, million cells a second", &whole, 0);
    if !storing.is_empty() {
        report("  Planning and confirming, for a second of its CPU time", &confirming, 0);
        report("  Storing, for a second of its CPU time", &storing, 0);
    }
}

fn host() {
    host_behind(10e9, "arena", 16384);
    host_behind(1e9, "round5", 2048);
}

fn main() {
    let parts: [(&str, fn()); 3] = [("pace", pace), ("tuning", tuning), ("host", host)];
    for (name, part) in parts {
        if wanted(name) {
            part();
        }
    }
}
