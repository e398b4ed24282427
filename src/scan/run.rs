//! One scan: it starts a thread for each kernel, and gathers what they find.

use super::{
    Plan, Summary,
    queue::Queue,
    worker::{Message, Worker},
};
use crate::{
    game::world::World,
    kernel::{self, Fault, Identity, KernelSet},
    report::{Error, KernelError, KernelFailure, Monitor, Progress, Task},
    store::map::ScannedTiles,
};
use std::{
    iter, mem,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

/// The most finished batches that wait to be stored. A slow disk then holds the kernels back.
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
    last_fault: Option<(Identity, Fault)>,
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
            last_fault: None,
        }
    }

    /// Hashes the plan. The workers start again whenever a GPU joins, and whenever the last is dropped.
    pub fn hash(mut self, world: &World, plan: Plan, kernel_set: &mut KernelSet) -> Result<Summary, Error> {
        plan.stop.start(self.monitor.clone(), plan.time_limit);
        let queue = Queue::new(plan);
        while !queue.is_over() {
            if kernel_set.ensure_working(|| queue.is_over()) {
                self.run_workers(world, &queue, kernel_set)?;
            } else if !queue.is_over() {
                return Err(self.no_kernel_left());
            }
        }
        self.summary.stopped_early = !queue.is_complete();
        self.summary.kernels = kernel_set.working.iter().map(|kernel| kernel.identity()).collect();
        Ok(self.summary)
    }

    fn no_kernel_left(&self) -> Error {
        let last_failure = self.last_fault.as_ref().map(|(kernel, fault)| KernelFailure::new(kernel, fault));
        KernelError::NoneLeft { last_failure }.into()
    }

    /// Runs the working kernels until the queue is over, all of them have been dropped, or a GPU is ready.
    fn run_workers(&mut self, world: &World, queue: &Queue, kernel_set: &mut KernelSet) -> Result<(), Error> {
        let kernels = mem::take(&mut kernel_set.working);
        queue.open(kernels.iter().map(|kernel| kernel.pace.rate()).collect());
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(MAX_WAITING_BATCHES);
            let spawn = |(index, kernel)| {
                let worker = Worker { index, world, queue, results: sender.clone() };
                let thread = thread::Builder::new().name(kernel::THREAD_NAME.into());
                thread.spawn_scoped(scope, move || worker.work(kernel)).ok()
            };
            let workers: Vec<_> = kernels.into_iter().enumerate().filter_map(spawn).collect();
            drop(sender);

            let outcome = self.gather(receiver, queue, kernel_set).inspect_err(|_| queue.stop());
            let kernels = workers.into_iter().filter_map(|worker| worker.join().ok().flatten());
            kernel_set.working.extend(kernels.filter(|kernel| !queue.is_banned(kernel.identity().name)));
            outcome
        })
    }

    /// Stores what the workers send, until the last has ended or the sink fails.
    fn gather(
        &mut self,
        receiver: Receiver<Message>,
        queue: &Queue,
        kernel_set: &KernelSet,
    ) -> Result<(), Error> {
        loop {
            match receiver.recv_timeout(REPORT_INTERVAL) {
                // Whatever arrived during the last transaction shares the next one.
                Ok(first) => {
                    self.store(iter::once(first).chain(receiver.try_iter().take(MAX_WAITING_BATCHES)), queue)?
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            self.report_progress();
            if kernel_set.has_ready_gpu() {
                queue.pause();
            }
        }
    }

    fn store(&mut self, messages: impl Iterator<Item = Message>, queue: &Queue) -> Result<(), Error> {
        let mut tiles = ScannedTiles::default();
        for message in messages {
            match message {
                Ok(batch) => {
                    tiles.squares.extend(batch.squares);
                    tiles.planets.extend(batch.planets);
                }
                Err((kernel, fault)) => {
                    self.monitor.warn(format!(
                        "{kernel} is dropped, and the other kernels take over its tiles ({fault})"
                    ));
                    self.last_fault = Some((kernel, fault));
                }
            }
        }
        queue.remove_waiting_planets(tiles.planets.len());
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

    /// A scan ends with its plan or with its time, so its progress is the further of the two.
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
