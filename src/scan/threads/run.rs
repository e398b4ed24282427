//! One native scan: it starts a thread for each kernel, and stores what the threads find.

use super::{
    Summary,
    kernel_thread::{KernelThread, Message},
    shared::SharedScheduler,
};
use crate::{
    game::world::World,
    kernel::{self, KernelSet, PacedKernel},
    report::{Error, KernelError, KernelFailure, Monitor, Progress, Task},
    scan::{
        Plan,
        scheduler::{Scheduler, Status, Worker},
    },
    store::map::ScannedTiles,
};
use std::{
    iter, mem,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

/// At most this many finished batches wait to be stored. Beyond that, a slow disk holds the kernels back.
const MAX_WAITING_BATCHES: usize = 64;
/// The longest time between reports of progress, even while the plan is looking for squares.
const REPORT_INTERVAL: Duration = Duration::from_millis(200);

/// Takes tiles that have been hashed and confirmed. An error ends the scan.
pub type Sink<'a> = &'a mut dyn FnMut(ScannedTiles) -> Result<(), Error>;

pub struct Run<'a> {
    monitor: &'a Monitor,
    task: Option<Task>,
    sink: Sink<'a>,
    planned_cells: u64,
    time_limit: Option<Duration>,
    started: Instant,
    summary: Summary,
}

impl<'a> Run<'a> {
    pub fn new(plan: &Plan, monitor: &'a Monitor, task: Option<Task>, sink: Sink<'a>) -> Self {
        Self {
            monitor,
            task,
            sink,
            planned_cells: plan.cells,
            time_limit: plan.time_limit,
            started: Instant::now(),
            summary: Summary::default(),
        }
    }

    /// Hashes the scheduler's plan. The threads start again whenever a GPU joins, and whenever the last kernel is
    /// dropped.
    pub fn hash(
        mut self,
        world: &World,
        scheduler: Scheduler,
        kernel_set: &mut KernelSet,
    ) -> Result<Summary, Error> {
        let scheduler = SharedScheduler::new(scheduler);
        let (started, time_limit) = (self.started, self.time_limit);
        let is_out_of_time = move || time_limit.is_some_and(|limit| started.elapsed() >= limit);
        scheduler.stop.follow(self.monitor.clone().also_cancel_when(is_out_of_time));
        while !scheduler.is_over() {
            if kernel_set.ensure_working(|| scheduler.is_over()) {
                self.run_threads(world, &scheduler, kernel_set)?;
            } else if !scheduler.is_over() {
                let last_failure =
                    scheduler.lock().last_fault().map(|(kernel, fault)| KernelFailure::new(kernel, fault));
                return Err(KernelError::NoneLeft { last_failure }.into());
            }
        }
        self.summary.stopped_early = scheduler.lock().status() != Status::Complete;
        self.summary.kernels = kernel_set.working.iter().map(|kernel| kernel.identity()).collect();
        Ok(self.summary)
    }

    /// Runs the working kernels until the scan is over, every kernel has been dropped, or another GPU is ready.
    fn run_threads(
        &mut self,
        world: &World,
        scheduler: &SharedScheduler,
        kernel_set: &mut KernelSet,
    ) -> Result<(), Error> {
        // Every worker is added before any thread starts, because batch sizes depend on the other workers.
        let add = |kernel: PacedKernel| {
            let worker = Worker {
                kernel: kernel.identity(),
                depth: kernel.kernel.depth(),
                batch_time: kernel.kernel.batch_time(),
                pace: kernel.pace.clone(),
            };
            (scheduler.lock().add_worker(worker), kernel)
        };
        let kernels: Vec<_> = mem::take(&mut kernel_set.working).into_iter().map(add).collect();
        scheduler.set_paused(false);
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(MAX_WAITING_BATCHES);
            let spawn = |(worker, kernel)| {
                let job = KernelThread { worker, world, scheduler, results: sender.clone() };
                let thread = thread::Builder::new().name(kernel::THREAD_NAME.into());
                (worker, thread.spawn_scoped(scope, move || job.work(kernel)).ok())
            };
            let threads: Vec<_> = kernels.into_iter().map(spawn).collect();
            drop(sender);

            let outcome =
                self.gather(receiver, scheduler, kernel_set).inspect_err(|_| scheduler.stop.raise());
            for (id, thread) in threads {
                let kernel = thread.and_then(|thread| thread.join().ok().flatten());
                if let Some((mut kernel, worker)) = kernel.zip(scheduler.lock().remove_worker(id)) {
                    kernel.pace = worker.pace;
                    kernel_set.working.push(kernel);
                }
            }
            outcome
        })
    }

    /// Stores what the threads send, until the last thread has ended or the sink fails.
    fn gather(
        &mut self,
        receiver: Receiver<Message>,
        scheduler: &SharedScheduler,
        kernel_set: &KernelSet,
    ) -> Result<(), Error> {
        loop {
            match receiver.recv_timeout(REPORT_INTERVAL) {
                // Whatever arrived during the last transaction is stored together in the next transaction.
                Ok(first) => self.store(
                    iter::once(first).chain(receiver.try_iter().take(MAX_WAITING_BATCHES)),
                    scheduler,
                )?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            self.report_progress();
            if kernel_set.has_ready_gpu() {
                scheduler.set_paused(true);
            }
        }
    }

    fn store(
        &mut self,
        messages: impl Iterator<Item = Message>,
        scheduler: &SharedScheduler,
    ) -> Result<(), Error> {
        let mut tiles = ScannedTiles::default();
        for message in messages {
            match message {
                Message::Scanned(batch) => {
                    tiles.squares.extend(batch.squares);
                    tiles.planets.extend(batch.planets);
                }
                Message::Dropped(warning) => self.monitor.warn(warning),
            }
        }
        scheduler.remove_unstored_planets(tiles.planets.len());
        if tiles.squares.is_empty() {
            return Ok(());
        }
        let cells: u64 = tiles.squares.iter().map(|square| square.cells()).sum();
        let planets = tiles.planets.len() as u64;
        (self.sink)(tiles)?;
        self.summary.cells += cells;
        self.summary.planets += planets;
        self.summary.time = self.started.elapsed();
        Ok(())
    }

    /// A scan ends when its plan is done or its time is up, so its progress is whichever share is greater.
    fn report_progress(&self) {
        let Some(task) = &self.task else { return };
        let share_of_cells = self.summary.cells as f64 / self.planned_cells as f64;
        let share_of_time =
            self.time_limit.map_or(0.0, |limit| self.started.elapsed().div_duration_f64(limit));
        task.report(Progress {
            done: self.summary.cells,
            share: Some(share_of_cells.max(share_of_time).min(1.0)),
            planets: Some(self.summary.planets),
            ..task.progress()
        });
    }
}
