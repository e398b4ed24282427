//! Kernels that go wrong in mid-scan must not spoil the map.

use crate::support::*;
use dfmap::{
    Error, Map, Monitor, Rect, Scanner, World,
    internal::{
        hash::{KeyedHash, Mimc},
        kernel::{
            Batch, BatchResult, Fault, Hit, Identity, Kernel, KernelName, KernelSet, cpu, pass_known_answer,
        },
    },
};
use std::{
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

type Spoil = fn(&Batch, BatchResult) -> Result<BatchResult, Fault>;

const FAULTS: [(&str, Spoil); 7] = [
    ("false hit", |batch, mut report| {
        let at =
            batch.tiles().next().unwrap().0.coords().find(|&at| batch.hash.id(at) >= batch.bound).unwrap();
        report.hits.push(Hit { at, id: "0x1".parse().unwrap() });
        Ok(report)
    }),
    ("false hit", |batch, mut report| {
        let at = Rect::new(9000, 0, 9001, 9000)
            .unwrap()
            .coords()
            .find(|&at| batch.hash.id(at) < batch.bound)
            .unwrap();
        report.hits.push(Hit { at, id: batch.hash.id(at) });
        Ok(report)
    }),
    ("cells of", |_, report| Ok(BatchResult { hits: Vec::new(), cells: report.cells / 2, ..report })),
    ("cells of", |_, _| Ok(BatchResult::default())),
    ("known hash", |_, report| Ok(BatchResult { hits: Vec::new(), probe: "0x1".parse().ok(), ..report })),
    ("unplugged", |_, _| Err(Fault::Device("unplugged".into()))),
    ("crashed", |_, _| panic!("as a lost device does")),
];

/// Poses as a GPU, with batches in flight, and goes wrong after some good ones.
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
        let report = self.inner.run(batch)?;
        let Some(left) = self.good_batches.checked_sub(1) else { return (self.spoil)(batch, report) };
        self.good_batches = left;
        Ok(report)
    }
}

/// Holds on to its first batch until the faulty kernel has gone, so that it cannot do all the work first.
struct Patient(Box<dyn Kernel>, Arc<()>);

impl Kernel for Patient {
    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn batch_time(&self) -> Duration {
        self.0.batch_time()
    }

    fn submit(&mut self, _: &Batch) -> Result<(), Fault> {
        while Arc::strong_count(&self.1) > 1 {
            thread::sleep(Duration::from_millis(1));
        }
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

/// Scans a fixed region, and returns the faults that were reported.
fn scan(sandbox: &Sandbox, name: &str, kernel_set: KernelSet) -> (Result<(), Error>, Vec<String>) {
    let world = World::from_file(data("dense.toml")).unwrap().with("MIMC_ROUNDS", "5").unwrap();
    let (sender, faults) = mpsc::channel();
    let monitor = Monitor::new().on_warning(move |warning| sender.send(warning.to_owned()).unwrap());
    let mut scanner = Scanner::with_kernel_set(kernel_set).monitor(monitor);
    let outcome = scanner
        .scan(&mut Map::edit(sandbox.path(name), &world).unwrap(), Rect::new(-200, -100, 150, 170).unwrap());
    (outcome.map(drop), faults.try_iter().collect())
}

#[test]
fn the_rest_redo_a_faulty_kernels_tiles() {
    let sandbox = Sandbox::new();
    scan(&sandbox, "good", KernelSet { working: vec![portable()], ..KernelSet::default() }).0.unwrap();
    for (number, (symptom, spoil)) in FAULTS.into_iter().enumerate() {
        let alive = Arc::new(());
        let beside = KernelSet {
            working: vec![faulty(4, spoil, alive.clone()), Box::new(Patient(portable(), alive))],
            ..KernelSet::default()
        };
        let in_reserve = KernelSet {
            working: vec![faulty(2, spoil, Arc::default())],
            reserves: vec![vec![portable()]],
            ..KernelSet::default()
        };
        for (name, kernel_set) in
            [(format!("beside-{number}"), beside), (format!("reserve-{number}"), in_reserve)]
        {
            let (outcome, faults) = scan(&sandbox, &name, kernel_set);
            outcome.unwrap();
            assert!(
                faults.len() == 1 && faults[0].contains(symptom) && faults[0].contains("a faulty card"),
                "{name}: {faults:?}"
            );
            assert_eq!(sandbox.rows(&name), sandbox.rows("good"), "{name}");
        }
    }
}

#[test]
fn with_no_kernel_left_a_scan_fails_and_can_be_resumed() {
    let (sandbox, good) =
        (Sandbox::new(), || KernelSet { working: vec![portable()], ..KernelSet::default() });
    let (outcome, _) = scan(
        &sandbox,
        "map",
        KernelSet { working: vec![faulty(3, FAULTS[3].1, Arc::default())], ..KernelSet::default() },
    );
    assert!(outcome.unwrap_err().to_string().contains("no kernel is left"));
    assert!(!sandbox.rows("map").is_empty());
    scan(&sandbox, "map", good()).0.unwrap();
    scan(&sandbox, "good", good()).0.unwrap();
    assert_eq!(sandbox.rows("map"), sandbox.rows("good"));
}

#[test]
fn the_trial_catches_a_kernel_that_leaves_hits_out() {
    let forgetful: Spoil = |_, report| Ok(BatchResult { hits: report.hits[1..].to_vec(), ..report });
    let fault =
        pass_known_answer(faulty(0, forgetful, Arc::default()).as_mut(), KeyedHash::from(Mimc::new(1, 5)))
            .unwrap_err();
    assert!(fault.to_string().contains("known planets"), "{fault}");
}
