//! Scanning: planning tiles, sharing them among kernels, confirming what they find.

mod plan;
mod queue;
mod worker;

pub use plan::{Plan, Shard};
pub use worker::THREAD_NAME as KERNEL_THREAD;

use crate::{
    Error,
    geometry::Region,
    kernel::{Crew, Fault, Identity, KernelChoice, Recruit, measure},
    map::{Ground, Map},
    world::World,
};
use queue::Queue;
use std::{
    iter, mem,
    num::NonZeroUsize,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

/// Hashes ground on this machine's GPUs and CPU. It keeps its kernels warm between scans.
#[derive(Default)]
pub struct Scanner {
    choice: KernelChoice,
    threads: Option<NonZeroUsize>,
    cancel: Arc<AtomicBool>,
    crew: Option<Crew>,
    observer: Option<Observer>,
}

type Observer = Box<dyn FnMut(Event) + Send>;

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

pub enum Event<'a> {
    Progress(&'a Summary),
    /// A kernel failed its trial or a batch, and is no longer used.
    Dropped(&'a Identity, &'a Fault),
}

impl Scanner {
    /// A scanner that uses every real GPU, and every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses these kernels.
    pub fn kernels(self, choice: KernelChoice) -> Self {
        Self { choice, crew: None, ..self }
    }

    /// Hashes on this many CPU threads.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), crew: None, ..self }
    }

    /// Makes a scan end early, keeping what is done, once `flag` is set.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: flag, ..self }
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
    pub fn with_crew(crew: Crew) -> Self {
        Self { crew: Some(crew), ..Self::default() }
    }

    #[doc(hidden)]
    pub fn observe(&mut self, observer: impl FnMut(Event) + Send + 'static) {
        self.observer = Some(Box::new(observer));
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    fn tell(&mut self, event: Event) {
        if let Some(observer) = &mut self.observer {
            observer(event);
        }
    }

    /// Chooses kernels for a job of this many cells, unless it has some that suit it.
    pub(crate) fn prepare(&mut self, world: &World, cells: u64) -> Result<&mut Crew, Error> {
        let recruit = Recruit { choice: &self.choice, threads: self.threads, mimc: world.mimc(), cells };
        let mut crew = match self.crew.take() {
            Some(crew) if recruit.is_content_with(&crew) => crew,
            _ => recruit.crew()?,
        };
        for (kernel, fault) in mem::take(&mut crew.rejected) {
            self.tell(Event::Dropped(&kernel, &fault));
        }
        Ok(self.crew.insert(crew))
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
                    measure(kernel.as_mut(), world.mimc(), Duration::from_millis(40)).unwrap_or(0.0),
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
        mut sink: impl FnMut(Ground) -> Result<(), Error>,
    ) -> Result<Summary, Error> {
        let mut summary = Summary::default();
        if plan.cells == 0 {
            return Ok(summary);
        }
        let mut crew = mem::take(self.prepare(world, plan.cells)?);
        let (queue, start) = (Queue::new(plan, self.cancel.clone()), Instant::now());
        let mut last_fault = String::new();
        let outcome = loop {
            let stored = self.shift(world, &mut crew, &queue, &mut last_fault, |scanner, ground| {
                let cells: u64 = ground.squares.iter().map(|square| square.cells()).sum();
                let planets = ground.planets.len() as u64;
                sink(ground)?;
                summary.cells += cells;
                summary.planets += planets;
                summary.time = start.elapsed();
                scanner.tell(Event::Progress(&summary));
                Ok(())
            });
            if stored.is_err() || queue.is_over() {
                break stored;
            }
            if crew.working.is_empty() {
                if crew.reserves.is_empty() {
                    break Err(Error::Kernel(format!(
                        "no kernel is left{last_fault}. What was scanned is kept: try another --kernel"
                    )));
                }
                crew.working = crew.reserves.remove(0);
            }
        };
        summary.kernels = crew.working.iter().map(|kernel| kernel.identity()).collect();
        self.crew = Some(crew);
        outcome.map(|()| summary)
    }

    /// Runs the working kernels until the queue is over or all of them have been dropped.
    fn shift(
        &mut self,
        world: &World,
        crew: &mut Crew,
        queue: &Queue,
        last_fault: &mut String,
        mut store: impl FnMut(&mut Self, Ground) -> Result<(), Error>,
    ) -> Result<(), Error> {
        queue.set_workers(crew.working.len());
        thread::scope(|scope| {
            // Bounded, so that a slow disk holds the kernels back.
            let (sender, receiver) = mpsc::sync_channel(64);
            let spawn = |kernel| {
                let sender = sender.clone();
                let thread = thread::Builder::new().name(worker::THREAD_NAME.into());
                thread.spawn_scoped(scope, move || worker::work(kernel, world, queue, &sender)).ok()
            };
            let workers: Vec<_> = crew.working.drain(..).filter_map(spawn).collect();
            drop(sender);

            let mut outcome = Ok(());
            while let Ok(first) = receiver.recv() {
                // Whatever arrived during the last transaction shares the next one.
                let mut ground = Ground::default();
                for message in iter::once(first).chain(receiver.try_iter().take(64)) {
                    match message {
                        Ok(Ground { squares, planets }) => {
                            ground.squares.extend(squares);
                            ground.planets.extend(planets);
                        }
                        Err((kernel, fault)) => {
                            *last_fault = format!(" ({kernel}: {fault})");
                            self.tell(Event::Dropped(&kernel, &fault));
                        }
                    }
                }
                if outcome.is_ok() && !ground.squares.is_empty() {
                    outcome = store(self, ground).inspect_err(|_| queue.stop());
                }
            }
            let kernels = workers.into_iter().filter_map(|worker| worker.join().ok().flatten());
            crew.working.extend(kernels.filter(|kernel| !queue.is_banned(kernel.identity().name)));
            outcome
        })
    }
}
