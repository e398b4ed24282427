//! Scanning: planning tiles, sharing them among kernels, confirming what they find.

mod plan;
mod queue;
mod worker;

pub use plan::{Plan, Shard};
pub use worker::THREAD_NAME as KERNEL_THREAD;

use crate::{
    Error, Monitor, Progress,
    geometry::Region,
    kernel::{Fault, Identity, KernelChoice, KernelSet, Selector, measure},
    map::{Map, ScannedTiles},
    world::World,
};
use queue::Queue;
use std::{
    iter, mem,
    num::NonZeroUsize,
    sync::{Arc, atomic::AtomicBool, mpsc},
    thread,
    time::{Duration, Instant},
};

/// Hashes ground on this machine's GPUs and CPU. It keeps its kernels warm between scans.
#[derive(Default)]
pub struct Scanner {
    choice: KernelChoice,
    threads: Option<NonZeroUsize>,
    pub(crate) monitor: Monitor,
    kernel_set: Option<KernelSet>,
}

/// What one scan did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The cells hashed. Ground that the map already had is not hashed again.
    pub cells: u64,
    /// The planets found on them.
    pub planets: u64,
    /// The time spent hashing, confirming and storing.
    pub time: Duration,
    /// The kernels that did the work, with one entry for each of their threads.
    pub(crate) kernels: Vec<Identity>,
}

impl Scanner {
    /// A scanner that uses every real GPU, and every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses these kernels.
    pub fn kernels(self, choice: KernelChoice) -> Self {
        Self { choice, kernel_set: None, ..self }
    }

    /// Hashes on this many CPU threads.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), kernel_set: None, ..self }
    }

    /// Makes a scan end early, keeping what is done, once `flag` is set.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { monitor: self.monitor.cancel_on(flag), ..self }
    }

    /// Reports progress and dropped kernels to `monitor`, and stops when it says so.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Adds `region` to `map`, rounded out to whole chunks, from its middle outwards.
    pub fn scan(&mut self, map: &mut Map, region: impl Into<Region>) -> Result<Summary, Error> {
        let (region, coverage) = (region.into(), map.coverage()?);
        map.write(|writer| writer.add_region(region))?;
        self.run(&map.world().clone(), Plan::region(region, &coverage, Shard::ALL), |ground| {
            map.store(&ground)
        })
    }

    /// A scanner with exactly these kernels.
    #[doc(hidden)]
    pub fn with_kernel_set(kernel_set: KernelSet) -> Self {
        Self { kernel_set: Some(kernel_set), ..Self::default() }
    }

    fn warn_of_dropped(&self, kernel: &Identity, fault: &Fault) {
        self.monitor
            .warn(format!("{kernel} is dropped, and the other kernels take over its tiles ({fault})"));
    }

    /// Chooses kernels for a job of this many cells, unless it has some that suit it.
    pub(crate) fn prepare(&mut self, world: &World, cells: u64) -> Result<&mut KernelSet, Error> {
        let selector = Selector { choice: &self.choice, threads: self.threads, hash: world.hash(), cells };
        let mut kernel_set = match self.kernel_set.take() {
            Some(kernel_set) if selector.can_reuse(&kernel_set) => kernel_set,
            _ => selector.select()?,
        };
        for (kernel, fault) in mem::take(&mut kernel_set.rejected) {
            self.warn_of_dropped(&kernel, &fault);
        }
        Ok(self.kernel_set.insert(kernel_set))
    }

    /// The rate at which a job of this many cells should go, from a brief trial.
    pub(crate) fn estimate_rate(&mut self, world: &World, cells: u64) -> Result<f64, Error> {
        let (mut total, mut last) = (0.0, None);
        for kernel in &mut self.prepare(world, cells)?.working {
            // One thread speaks for the others of its kind. A fault will show again in the scan.
            let known = last.take().filter(|(identity, _)| *identity == kernel.identity());
            let mut trial = || {
                (
                    kernel.identity(),
                    measure(kernel.as_mut(), world.hash(), Duration::from_millis(40)).unwrap_or(0.0),
                )
            };
            total += last.insert(known.unwrap_or_else(&mut trial)).1;
        }
        Ok(total)
    }

    /// Hashes what `plan` lists, and hands it to `sink` once it has been checked.
    pub(crate) fn run(
        &mut self,
        world: &World,
        plan: Plan,
        mut sink: impl FnMut(ScannedTiles) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        let mut summary = Summary::default();
        if plan.cells == 0 {
            return Ok(summary);
        }
        let total = plan.cells;
        let time_limit = plan.time_limit;
        let task = plan.reports_progress.then(|| self.monitor.task("Scanning", "cell", Some(total)));
        let mut kernel_set = mem::take(self.prepare(world, plan.cells)?);
        let (queue, start) = (Queue::new(plan, self.monitor.clone()), Instant::now());
        let mut last_fault = String::new();
        let outcome = loop {
            let stored = self.shift(world, &mut kernel_set, &queue, &mut last_fault, |ground| {
                let cells: u64 = ground.squares.iter().map(|square| square.cells()).sum();
                let planets = ground.planets.len() as u64;
                sink(ground)?;
                summary.cells += cells;
                summary.planets += planets;
                summary.time = start.elapsed();
                if let Some(task) = &task {
                    let share_of_time = time_limit.map_or(0.0, |limit| summary.time.div_duration_f64(limit));
                    let share = (summary.cells as f64 / total as f64).max(share_of_time).min(1.0);
                    task.report(Progress {
                        done: summary.cells,
                        share: Some(share),
                        planets: Some(summary.planets),
                        ..task.progress()
                    });
                }
                Ok(())
            });
            if stored.is_err() || queue.is_over() {
                break stored;
            }
            if kernel_set.working.is_empty() {
                if kernel_set.reserves.is_empty() {
                    break Err(Error::Kernel(format!(
                        "no kernel is left{last_fault}. What was scanned is kept: try another --kernel"
                    )));
                }
                kernel_set.working = kernel_set.reserves.remove(0);
            }
        };
        summary.kernels = kernel_set.working.iter().map(|kernel| kernel.identity()).collect();
        self.kernel_set = Some(kernel_set);
        outcome.map(|()| summary)
    }

    /// Runs the working kernels until the queue is over or all of them have been dropped.
    fn shift(
        &mut self,
        world: &World,
        kernel_set: &mut KernelSet,
        queue: &Queue,
        last_fault: &mut String,
        mut store: impl FnMut(ScannedTiles) -> Result<(), Error>,
    ) -> Result<(), Error> {
        queue.set_workers(kernel_set.working.len());
        thread::scope(|scope| {
            // Bounded, so that a slow disk holds the kernels back.
            let (sender, receiver) = mpsc::sync_channel(64);
            let spawn = |kernel| {
                let sender = sender.clone();
                let thread = thread::Builder::new().name(worker::THREAD_NAME.into());
                thread.spawn_scoped(scope, move || worker::work(kernel, world, queue, &sender)).ok()
            };
            let workers: Vec<_> = kernel_set.working.drain(..).filter_map(spawn).collect();
            drop(sender);

            let mut outcome = Ok(());
            while let Ok(first) = receiver.recv() {
                // Whatever arrived during the last transaction shares the next one.
                let mut ground = ScannedTiles::default();
                for message in iter::once(first).chain(receiver.try_iter().take(64)) {
                    match message {
                        Ok(ScannedTiles { squares, planets }) => {
                            ground.squares.extend(squares);
                            ground.planets.extend(planets);
                        }
                        Err((kernel, fault)) => {
                            *last_fault = format!(" ({kernel}: {fault})");
                            self.warn_of_dropped(&kernel, &fault);
                        }
                    }
                }
                if outcome.is_ok() && !ground.squares.is_empty() {
                    outcome = store(ground).inspect_err(|_| queue.stop());
                }
            }
            let kernels = workers.into_iter().filter_map(|worker| worker.join().ok().flatten());
            kernel_set.working.extend(kernels.filter(|kernel| !queue.is_banned(kernel.identity().name)));
            outcome
        })
    }
}
