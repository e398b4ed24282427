//! The scheduler, which decides what each worker hashes next.
//!
//! The scheduler has no threads and no clock. A *driver* supplies both: `scan/threads` for native programs, and the
//! page for the explorer. A driver adds its workers, asks [`Scheduler::next_batch`] for each worker's next job, and
//! reports every batch as [finished](Scheduler::finished) or every fault as [failed](Scheduler::failed).
//!
//! Workers of any speed can run together, can join at any time, and can have several batches in flight. Every cell
//! of the plan ends up in exactly one finished batch.

mod squares;
#[cfg(test)]
mod tests;

use super::Plan;
use crate::{
    game::{
        hash::{KeyedHash, LocationId},
        world::World,
    },
    geometry::Square,
    kernel::{Fault, Identity, KernelName, Pace, Timing},
    report::{Error, Warning},
};
use squares::{BatchSize, SquareQueue};
use std::{collections::BTreeMap, time::Duration};

/// About how many planets may wait to be stored, and how many the CPU workers' batches may hold between them.
/// Storing this many planets takes about a tenth of a second, so a scan stops promptly however dense its world is.
pub const MAX_UNSTORED_PLANETS: u64 = 16_384;
/// However many CPU workers share that limit, each worker's batch may hold this many planets.
const LEAST_PLANETS_IN_BATCH: u64 = 512;
/// Near the end of a plan, batches shrink so that the workers finish together. They shrink by this factor at most.
const GREATEST_SHRINKING: u64 = 16;

/// A scheduler never gives two workers the same number.
pub type WorkerId = u32;
/// A scheduler never gives two batches the same number.
pub type BatchId = u32;

/// One CPU thread or one GPU, as the scheduler sees it.
pub struct Worker {
    pub kernel: Identity,
    /// How many batches the worker may have in flight.
    pub depth: usize,
    /// How long each of the worker's batches should take.
    pub batch_time: Duration,
    /// What is known of the worker's speed. A new worker starts with the default.
    pub pace: Pace,
}

/// What a worker should do next.
#[derive(Debug, PartialEq, Eq)]
pub enum Next {
    /// Hash these squares, and then call [`Scheduler::finished`] or [`Scheduler::failed`].
    Hash { batch: BatchId, squares: Vec<Square> },
    /// Time a tiny batch, and then call [`Scheduler::latency_measured`] or [`Scheduler::failed`].
    MeasureLatency,
    /// Ask again after any worker has reported to the scheduler.
    Wait,
    /// The worker has no batch in flight, and will get no more from this plan.
    Done,
}

/// How a scan stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    /// Squares are left, but no worker can hash them. The driver should add its next best kernel, or give up.
    NeedsWorkers,
    /// The plan's stop signal was raised before the plan was complete. Batches may still be in flight.
    Stopped,
    /// Every square of the plan has been hashed.
    Complete,
}

pub struct Scheduler<'a> {
    squares: SquareQueue<'a>,
    /// One cell in this many holds a planet, where planets are densest.
    rarity: u64,
    /// The ids below this bound are that rare.
    rarity_bound: LocationId,
    workers: BTreeMap<WorkerId, WorkerState>,
    /// The number of the latest worker or batch.
    last_id: u32,
    /// CPU kernels that gave a wrong answer. No worker may use them again.
    banned: Vec<KernelName>,
    last_fault: Option<(Identity, Fault)>,
}

struct WorkerState {
    worker: Worker,
    in_flight: Vec<BatchInFlight>,
    is_measuring_latency: bool,
}

struct BatchInFlight {
    id: BatchId,
    squares: Vec<Square>,
    submitted: Duration,
}

impl<'a> Scheduler<'a> {
    /// Fails if the game uses a mock hash, unless the plan allows that. Every scan starts here, so no scan can miss
    /// this check.
    pub fn new(world: &World, plan: Plan<'a>) -> Result<Self, Error> {
        if !plan.allows_mock_hash {
            world.check_real_hash()?;
        }
        let rarity = least_rarity(world);
        Ok(Self {
            squares: SquareQueue::new(plan),
            rarity,
            rarity_bound: LocationId::rarity_bound(rarity),
            workers: BTreeMap::new(),
            last_id: 0,
            banned: Vec::new(),
            last_fault: None,
        })
    }

    pub fn plan(&self) -> &Plan<'a> {
        &self.squares.plan
    }

    /// Hands out the squares of `plan` from now on. The batches in flight go on, so `plan` must leave out
    /// [their squares](Self::squares_in_flight).
    pub fn replace_plan(&mut self, plan: Plan<'a>) {
        self.squares = SquareQueue::new(plan);
    }

    pub fn squares_in_flight(&self) -> impl Iterator<Item = Square> {
        let batches = self.workers.values().flat_map(|state| &state.in_flight);
        batches.flat_map(|batch| batch.squares.iter().copied())
    }

    pub fn add_worker(&mut self, worker: Worker) -> WorkerId {
        self.last_id += 1;
        self.workers
            .insert(self.last_id, WorkerState { worker, in_flight: Vec::new(), is_measuring_latency: false });
        self.last_id
    }

    /// Removes a worker, and gives its unfinished squares to the other workers. Returns the worker with the pace that
    /// it has reached, unless its kernel must not be used again.
    pub fn remove_worker(&mut self, id: WorkerId) -> Option<Worker> {
        let WorkerState { worker, in_flight, .. } = self.workers.remove(&id)?;
        self.squares.give_back(in_flight.into_iter().flat_map(|batch| batch.squares));
        (!self.banned.contains(&worker.kernel.name)).then_some(worker)
    }

    /// The workers that can be given batches.
    pub fn usable_workers(&self) -> impl Iterator<Item = (WorkerId, &Worker)> {
        let workers = self.workers.iter().map(|(&id, state)| (id, &state.worker));
        workers.filter(|(_, worker)| !self.banned.contains(&worker.kernel.name))
    }

    /// What worker `id` should do next.
    ///
    /// `now` reads the driver's clock. It is a function because a plan can be slow to find its squares, and a batch
    /// must not wait long for them. Times are compared only within one worker, so each worker may have its own clock.
    pub fn next_batch(&mut self, id: WorkerId, now: impl Fn() -> Duration) -> Next {
        let Some(state) = self.workers.get(&id) else { return Next::Done };
        let (worker, in_flight) = (&state.worker, state.in_flight.len());
        if in_flight >= worker.depth || state.is_measuring_latency {
            return Next::Wait;
        }
        if self.banned.contains(&worker.kernel.name) || self.status() != Status::Running {
            return if in_flight > 0 { Next::Wait } else { Next::Done };
        }
        if worker.kernel.name.is_gpu() && worker.pace.is_latency_due() {
            // Latency can be measured only while the worker has nothing in flight.
            self.workers.entry(id).and_modify(|state| state.is_measuring_latency = in_flight == 0);
            return if in_flight > 0 { Next::Wait } else { Next::MeasureLatency };
        }

        let squares = self.squares.take(self.batch_size(worker), &now);
        if squares.is_empty() {
            // A batch that is still in flight may yet fail, and then this worker will be needed.
            return if self.has_batches_in_flight() { Next::Wait } else { Next::Done };
        }
        self.last_id += 1;
        let batch = BatchInFlight { id: self.last_id, squares: squares.clone(), submitted: now() };
        self.workers.entry(id).and_modify(|state| state.in_flight.push(batch));
        Next::Hash { batch: self.last_id, squares }
    }

    /// Records that a batch was hashed and confirmed. `now` is when its result arrived.
    ///
    /// Returns false if the batch is not in flight, because its worker has failed since. The driver must then discard
    /// the result, since the squares have gone to another worker.
    pub fn finished(&mut self, id: WorkerId, batch: BatchId, now: Duration) -> bool {
        let Some(WorkerState { worker, in_flight, .. }) = self.workers.get_mut(&id) else { return false };
        let Some(place) = in_flight.iter().position(|other| other.id == batch) else { return false };
        let BatchInFlight { squares, submitted, .. } = in_flight.remove(place);
        let cells = squares.into_iter().map(Square::cells).sum::<u64>() as u32;
        let batch_time = worker.batch_time.min(self.squares.plan.latency);
        worker.pace.record(Timing { cells, submitted, collected: now }, batch_time);
        true
    }

    /// Records the time that each batch costs a worker, however small the batch is.
    pub fn latency_measured(&mut self, id: WorkerId, latency: Duration) {
        if let Some(state) = self.workers.get_mut(&id) {
            state.worker.pace.set_latency(latency);
            state.is_measuring_latency = false;
        }
    }

    /// Drops a worker, and gives its unfinished squares to the other workers. Returns a warning, unless the same
    /// fault has just been reported.
    pub fn failed(&mut self, id: WorkerId, fault: Fault) -> Option<Warning> {
        let kernel = self.remove_worker(id)?.kernel;
        // A CPU kernel runs the same code on every thread, so one wrong answer condemns all of its threads. A GPU's
        // wrong answer may be the fault of that card alone.
        if !kernel.name.is_gpu() && matches!(fault, Fault::Wrong(_)) {
            self.banned.push(kernel.name);
        }
        let warning = Warning::KernelDropped { kernel: kernel.to_string(), fault: fault.to_string() };
        let previous = self.last_fault.replace((kernel, fault));
        (previous != self.last_fault).then_some(warning)
    }

    /// The kernel that failed most recently, and why.
    pub fn last_fault(&self) -> Option<&(Identity, Fault)> {
        self.last_fault.as_ref()
    }

    pub fn status(&self) -> Status {
        if self.squares.is_empty() && !self.has_batches_in_flight() {
            Status::Complete
        } else if self.plan().stop.is_raised() {
            Status::Stopped
        } else if self.usable_workers().next().is_none() {
            Status::NeedsWorkers
        } else {
            Status::Running
        }
    }

    pub fn has_batches_in_flight(&self) -> bool {
        self.workers.values().any(|state| !state.in_flight.is_empty())
    }

    fn batch_size(&self, worker: &Worker) -> BatchSize {
        let cells = self.share_of_remaining_cells(worker, self.full_batch_cells(worker));
        // A GPU pays its latency for each batch, so squares are split until its batch is nearly full. A CPU gains
        // more from tall squares, whose cells share the work for each column.
        let enough = if worker.kernel.name.is_gpu() { cells - cells / 16 } else { cells / 2 };
        BatchSize { most: cells, enough }
    }

    /// As many cells as the worker hashes in its batch time, unless they would hold too many planets.
    fn full_batch_cells(&self, worker: &Worker) -> u64 {
        let batch_time = worker.batch_time.min(self.plan().latency);
        let cells = worker.pace.cells(batch_time, self.rarity_bound);
        if worker.kernel.name.is_gpu() {
            // The pace has already kept the batch within the GPU's buffer of hits.
            return cells;
        }
        let planets = (MAX_UNSTORED_PLANETS / self.workers.len() as u64).max(LEAST_PLANETS_IN_BATCH);
        cells.min(planets.saturating_mul(self.rarity))
    }

    /// Near the end of the plan, a worker gets a share of the remaining cells that matches its speed.
    fn share_of_remaining_cells(&self, worker: &Worker, full_batch: u64) -> u64 {
        let remaining = self.squares.expected_cells();
        // Once the plan has given more cells than it expected to, there is no knowing where it ends.
        if remaining == 0 || worker.pace.rate() == 0.0 {
            return full_batch;
        }
        let total_rate: f64 = self.usable_workers().map(|(_, worker)| worker.pace.rate()).sum();
        let share = remaining as f64 * (worker.pace.rate() / total_rate);
        (share as u64).clamp(full_batch / GREATEST_SHRINKING, full_batch)
    }
}

/// The rarity of planets where they are densest.
///
/// MiMC's first round constant comes in its second swapping round. With only two rounds in all, an id is a plain
/// power of the coordinates. Every cell of a wide band then has a small id, and so holds a planet.
fn least_rarity(world: &World) -> u64 {
    match world.hash() {
        KeyedHash::Mimc(mimc) if mimc.rounds <= 2 => 1,
        _ => world.params.planet_rarity,
    }
}
