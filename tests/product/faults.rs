//! Kernels that go wrong in mid-scan must not spoil the map.

use crate::support::*;
use dfmap::{
    Error, Map, Monitor, Rect, Scanner, World,
    internal::{
        hash::KeyedHash,
        kernel::{
            Batch, BatchResult, Fault, Hit, Identity, Kernel, KernelName, KernelSet, cpu, pass_known_answer,
        },
    },
};
use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

/// Turns a good result into a bad result.
type Spoil = fn(&Batch, BatchResult) -> Result<BatchResult, Fault>;

/// Each way of going wrong, with a phrase from the warning that it should cause.
const FAULTS: [(&str, Spoil); 7] = [
    ("false hit", |batch, mut result| {
        let at =
            batch.tiles().next().unwrap().0.coords().find(|&at| batch.hash.id(at) >= batch.bound).unwrap();
        result.hits.push(Hit { at, id: "0x1".parse().unwrap() });
        Ok(result)
    }),
    ("false hit", |batch, mut result| {
        let at = Rect::new(9000, 0, 9001, 9000)
            .unwrap()
            .coords()
            .find(|&at| batch.hash.id(at) < batch.bound)
            .unwrap();
        result.hits.push(Hit { at, id: batch.hash.id(at) });
        Ok(result)
    }),
    ("cells of", |_, result| Ok(BatchResult { hits: Vec::new(), cells: result.cells / 2, ..result })),
    ("cells of", |_, _| Ok(BatchResult::default())),
    ("known hash", |_, result| Ok(BatchResult { hits: Vec::new(), probe: "0x1".parse().ok(), ..result })),
    ("unplugged", |_, _| Err(Fault::Device("unplugged".into()))),
    ("crashed", |_, _| panic!("as a lost device does")),
];

/// A kernel that acts like a GPU, with several batches in flight. It goes wrong after `good_batches` batches,
/// of which the first two measure its latency.
struct Faulty {
    inner: Box<dyn Kernel>,
    good_batches: u32,
    spoil: Spoil,
    /// Dropped with the kernel.
    _alive: Arc<()>,
}

impl Kernel for Faulty {
    fn identity(&self) -> Identity {
        Identity { name: KernelName::GpuWide, device: "a faulty card".into() }
    }

    fn depth(&self) -> usize {
        3
    }

    fn batch_time(&self) -> Duration {
        Duration::from_micros(200)
    }

    fn submit(&mut self, _: &Batch) -> Result<(), Fault> {
        Ok(())
    }

    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        let result = self.inner.run(batch)?;
        let Some(left) = self.good_batches.checked_sub(1) else { return (self.spoil)(batch, result) };
        self.good_batches = left;
        Ok(result)
    }
}

/// Holds on to its first batch until the faulty kernel has gone, so that it cannot do all the work first.
struct WaitsForFault(Box<dyn Kernel>, Arc<()>);

impl Kernel for WaitsForFault {
    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn batch_time(&self) -> Duration {
        self.0.batch_time()
    }

    fn submit(&mut self, _: &Batch) -> Result<(), Fault> {
        wait_until(|| Arc::strong_count(&self.1) == 1);
        Ok(())
    }

    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        self.0.run(batch)
    }
}

fn portable() -> Box<dyn Kernel> {
    cpu::kernel(KernelName::Portable).unwrap()
}

fn faulty(good_batches: u32, spoil: Spoil, alive: Arc<()>) -> Box<dyn Kernel> {
    Box::new(Faulty { inner: portable(), good_batches, spoil, _alive: alive })
}

fn only(kernel: Box<dyn Kernel>) -> KernelSet {
    KernelSet::new(vec![kernel], Vec::new())
}

/// A world with many planets, and an area of it that takes dozens of batches.
struct Case {
    world: World,
    area: Rect,
    sandbox: Sandbox,
}

impl Case {
    fn for_each_hash() -> [Self; 2] {
        let mimc = World::from_file(data("dense.toml")).unwrap().with("MIMC_ROUNDS", "5").unwrap();
        let poseidon2 = World::preset("aztec").unwrap().with("PLANET_RARITY", "100").unwrap();
        [
            Self { world: mimc, area: Rect::new(-200, -100, 150, 170).unwrap(), sandbox: Sandbox::new() },
            Self { world: poseidon2, area: Rect::new(-60, -30, 36, 50).unwrap(), sandbox: Sandbox::new() },
        ]
    }

    /// Scans the area into a map, and also returns the warnings.
    fn scan(&self, map: &str, kernels: KernelSet) -> (Result<(), Error>, Vec<String>) {
        let (sender, warnings) = mpsc::channel();
        let monitor = Monitor::new().on_warning(move |warning| sender.send(warning.to_owned()).unwrap());
        let mut map = Map::edit(self.sandbox.path(map), &self.world).unwrap();
        let outcome = Scanner::with_kernel_set(kernels).monitor(monitor).scan(&mut map, self.area);
        (outcome.map(drop), warnings.try_iter().collect())
    }

    /// What a map should hold after the scan.
    fn good_rows(&self) -> Vec<String> {
        self.scan("good", only(portable())).0.unwrap();
        self.sandbox.rows("good")
    }
}

#[test]
fn the_rest_redo_a_faulty_kernels_tiles() {
    for case in Case::for_each_hash() {
        let expected = case.good_rows();
        for (number, (symptom, spoil)) in FAULTS.into_iter().enumerate() {
            let alive = Arc::new(());
            let pair = vec![faulty(6, spoil, alive.clone()), Box::new(WaitsForFault(portable(), alive))];
            let beside = KernelSet::new(pair, Vec::new());
            let in_reserve = KernelSet::new(vec![faulty(4, spoil, Arc::default())], vec![vec![portable()]]);
            for (map, kernels) in
                [(format!("beside-{number}"), beside), (format!("reserve-{number}"), in_reserve)]
            {
                let (outcome, warnings) = case.scan(&map, kernels);
                outcome.unwrap();
                let [warning] = &warnings[..] else { panic!("{map}: {warnings:?}") };
                assert!(warning.contains(symptom) && warning.contains("a faulty card"), "{map}: {warning}");
                assert_eq!(case.sandbox.rows(&map), expected, "{map}");
            }
        }
    }
}

#[test]
fn with_no_kernel_left_a_scan_fails_and_can_be_resumed() {
    for case in Case::for_each_hash() {
        let killed: Spoil = |_, _| Ok(BatchResult::default());
        let (outcome, _) = case.scan("map", only(faulty(5, killed, Arc::default())));
        assert!(outcome.unwrap_err().to_string().contains("no kernel is left"));
        assert!(!case.sandbox.rows("map").is_empty());

        case.scan("map", only(portable())).0.unwrap();
        assert_eq!(case.sandbox.rows("map"), case.good_rows());
    }
}

#[test]
fn the_trial_catches_a_kernel_that_leaves_hits_out() {
    let forgetful: Spoil = |_, result| Ok(BatchResult { hits: result.hits[1..].to_vec(), ..result });
    for hash in KeyedHash::every_function(1) {
        let fault = pass_known_answer(faulty(0, forgetful, Arc::default()).as_mut(), hash).unwrap_err();
        assert!(fault.to_string().contains("known planets"), "{fault}");
    }
}
