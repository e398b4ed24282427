//! Hands a plan's squares to workers, and takes back those that a worker could not do.

use super::{Plan, StopSignal};
use crate::{
    geometry::{CHUNK, Square},
    kernel::{Batch, KernelName},
};
use std::{
    sync::{
        Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

const MAX_BATCH_SQUARES: usize = 4096;
/// How long a batch waits for a slow plan's further squares.
const MAX_GATHERING_TIME: Duration = Duration::from_millis(100);
/// About how many planets may wait to be stored, and how many the CPU's batches may hold between them. Storing this
/// many takes about a tenth of a second, so a scan stops promptly however dense its world is.
const MAX_UNSTORED_PLANETS: usize = 16_384;
const LEAST_PLANETS_IN_BATCH: usize = 512;
const STORAGE_POLL_INTERVAL: Duration = Duration::from_millis(2);

/// What a worker asks for.
pub struct Order {
    /// Its place in the list that the queue was opened with.
    pub worker: usize,
    pub kernel: KernelName,
    /// The size of its full batch.
    pub cells: u64,
    /// Its cells a second, or zero if that is not known yet.
    pub rate: f64,
    /// Whether it has no batch in flight.
    pub is_idle: bool,
}

pub struct Queue<'a> {
    state: Mutex<State<'a>>,
    changed: Condvar,
    /// These two are outside the lock, which is held for as long as the plan looks for a square.
    stop: StopSignal,
    is_paused: AtomicBool,
    /// The planets that workers have sent, and that storing has not yet begun on.
    waiting_planets: AtomicUsize,
    pub latency: Duration,
}

struct State<'a> {
    plan: Plan<'a>,
    /// Squares that come before the plan's: pieces of a split one, and those handed back.
    next: Vec<Square>,
    /// Batches that have been taken, and have not ended.
    in_flight: usize,
    /// Each worker's cells a second.
    rates: Vec<f64>,
    /// Whether the plan has given all of its squares.
    is_exhausted: bool,
    banned: Vec<KernelName>,
}

impl<'a> Queue<'a> {
    pub fn new(plan: Plan<'a>) -> Self {
        let stop = plan.stop.clone();
        let latency = plan.latency;
        let state = State {
            plan,
            next: Vec::new(),
            in_flight: 0,
            rates: Vec::new(),
            is_exhausted: false,
            banned: Vec::new(),
        };
        Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
            stop,
            is_paused: AtomicBool::new(false),
            waiting_planets: AtomicUsize::new(0),
            latency,
        }
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts handing out squares to workers of these rates.
    pub fn open(&self, rates: Vec<f64>) {
        self.lock().rates = rates;
        self.is_paused.store(false, Ordering::Relaxed);
    }

    /// Hands out nothing until it is opened again, so that the workers finish their batches and end.
    pub fn pause(&self) {
        self.is_paused.store(true, Ordering::Relaxed);
    }

    /// A batch, for which the worker must later call [`Self::end_batch`].
    ///
    /// An idle worker waits while others are busy, since they may yet hand squares back.
    pub fn take(&self, order: &Order) -> Option<Vec<Square>> {
        let mut state = self.lock();
        state.rates[order.worker] = order.rate;
        while self.is_open() && !state.banned.contains(&order.kernel) {
            let squares = state.next_batch(order);
            if !squares.is_empty() {
                state.in_flight += 1;
                return Some(squares);
            }
            if !order.is_idle || state.in_flight == 0 {
                break;
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// The most planets that one batch of a CPU worker should expect.
    pub fn planets_per_batch(&self) -> u64 {
        (MAX_UNSTORED_PLANETS / self.lock().rates.len().max(1)).max(LEAST_PLANETS_IN_BATCH) as u64
    }

    pub fn add_waiting_planets(&self, count: usize) {
        self.waiting_planets.fetch_add(count, Ordering::Relaxed);
    }

    pub fn remove_waiting_planets(&self, count: usize) {
        self.waiting_planets.fetch_sub(count, Ordering::Relaxed);
    }

    /// Holds a worker back while planets are found faster than they are stored.
    pub fn wait_for_storage(&self) {
        while self.waiting_planets.load(Ordering::Relaxed) > MAX_UNSTORED_PLANETS && !self.stop.is_raised() {
            thread::sleep(STORAGE_POLL_INTERVAL);
        }
    }

    fn is_open(&self) -> bool {
        !self.stop.is_raised() && !self.is_paused.load(Ordering::Relaxed)
    }

    /// Ends a batch, handing back the squares that are still to be done.
    pub fn end_batch(&self, undone: Vec<Square>) {
        let mut state = self.lock();
        state.next.extend(undone);
        state.in_flight -= 1;
        self.changed.notify_all();
    }

    /// Takes note of a worker whose kernel has failed.
    pub fn drop_worker(&self, worker: usize, kernel: KernelName) {
        let mut state = self.lock();
        state.rates[worker] = 0.0;
        // A CPU kernel is the same code on every thread, while a GPU's fault may be one card's.
        if !kernel.is_gpu() {
            state.banned.push(kernel);
        }
    }

    pub fn is_banned(&self, kernel: KernelName) -> bool {
        self.lock().banned.contains(&kernel)
    }

    /// Hands out nothing more. Waiting workers wake when the batches in flight end.
    pub fn stop(&self) {
        self.stop.raise();
    }

    /// Whether every square of the plan has been hashed.
    pub fn is_complete(&self) -> bool {
        let state = self.lock();
        state.is_exhausted && state.next.is_empty() && state.in_flight == 0
    }

    /// Whether there is nothing more to hand out.
    pub fn is_over(&self) -> bool {
        self.stop.is_raised() || self.is_complete()
    }
}

impl State<'_> {
    fn pop(&mut self) -> Option<Square> {
        let square = self.next.pop().or_else(|| self.plan.squares.next());
        // A plan may give up its search when the scan stops.
        self.is_exhausted |= square.is_none() && !self.plan.stop.is_raised();
        square
    }

    /// The most cells that an order gets. Towards the end that is its share of what is left, by speed, so
    /// that the workers finish together.
    fn budget(&self, order: &Order) -> u64 {
        // Beyond the cells that the plan expected, there is no knowing where it ends.
        if self.plan.cells == 0 || order.rate == 0.0 {
            return order.cells;
        }
        let share = order.rate / self.rates.iter().sum::<f64>();
        ((self.plan.cells as f64 * share) as u64).clamp(order.cells / 16, order.cells)
    }

    fn next_batch(&mut self, order: &Order) -> Vec<Square> {
        let budget = self.budget(order);
        // A GPU pays its latency for each batch, so squares are split to fill one. A CPU gains more from
        // tall tiles.
        let enough = if order.kernel.is_gpu() { budget - budget / 16 } else { budget / 2 };
        let mut squares = Vec::new();
        let mut total = 0;
        let mut columns = 0;
        let started = Instant::now();
        while squares.len() < MAX_BATCH_SQUARES
            && (squares.is_empty() || (started.elapsed() < MAX_GATHERING_TIME && !self.plan.stop.is_raised()))
            && let Some(square) = self.pop()
        {
            let can_split = square.side > CHUNK;
            let has_room = columns + u64::from(square.side) <= Batch::MAX_COLUMNS;
            if has_room && (total + square.cells() <= budget || (total == 0 && !can_split)) {
                total += square.cells();
                columns += u64::from(square.side);
                squares.push(square);
            } else if total <= enough && can_split && (has_room || total == 0) {
                self.next.extend(square.quarters().into_iter().rev());
            } else {
                self.next.push(square);
                break;
            }
        }
        self.plan.cells = self.plan.cells.saturating_sub(total);
        squares
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Coord;

    /// A row of squares of one side, of which the plan expects `cells`.
    fn queue(side: u32, cells: u64, rates: &[f64]) -> Queue<'static> {
        let squares = (0..).map(move |index| Square::around(Coord::new(index * side as i32, 0), side));
        let queue = Queue::new(Plan::new(squares, cells));
        queue.open(rates.into());
        queue
    }

    fn take(queue: &Queue, worker: usize, kernel: KernelName, cells: u64) -> Vec<Square> {
        let rate = queue.lock().rates[worker];
        queue.take(&Order { worker, kernel, cells, rate, is_idle: true }).unwrap()
    }

    fn cells(squares: Vec<Square>) -> u64 {
        squares.into_iter().map(Square::cells).sum()
    }

    #[test]
    fn the_expected_cells_are_shared_by_speed_and_later_ones_come_in_full_batches() {
        let alone = queue(256, 1 << 16, &[25e6]);
        assert_eq!(cells(take(&alone, 0, KernelName::GpuWide, 1 << 19)), 1 << 16);
        assert_eq!(cells(take(&alone, 0, KernelName::GpuWide, 1 << 19)), 1 << 19);

        let shared = queue(256, 1 << 16, &[31e6, 1e6]);
        assert_eq!(cells(take(&shared, 1, KernelName::Portable, 1 << 15)), 1 << 11);
        assert!(cells(take(&shared, 0, KernelName::GpuWide, 1 << 19)) > 57_000);
    }

    #[test]
    fn a_batch_keeps_to_the_limits_whatever_the_squares() {
        for side in [16, 128, 512, 1 << 20] {
            let squares = take(&queue(side, u64::MAX, &[1e9]), 0, KernelName::GpuWide, Batch::MAX_CELLS);
            assert!(squares.iter().map(|square| u64::from(square.side)).sum::<u64>() <= Batch::MAX_COLUMNS);
            assert!(squares.iter().all(|square| u64::from(square.side) <= Batch::MAX_HEIGHT));
            assert!((1..=Batch::MAX_CELLS).contains(&cells(squares)));
        }
    }

    #[test]
    fn a_gpus_batch_is_filled_and_a_cpus_keeps_its_tiles_whole() {
        let queue = || queue(512, u64::MAX, &[1e6]);
        assert!(cells(take(&queue(), 0, KernelName::GpuWide, 500_000)) > 468_000);
        assert_eq!(take(&queue(), 0, KernelName::Portable, 500_000).len(), 1);
    }
}
