//! Hands a plan's squares to workers, and takes back those that a worker could not do.

use super::{Plan, StopSignal};
use crate::{
    geometry::{CHUNK, Square},
    kernel::KernelName,
};
use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

const MAX_BATCH_SQUARES: usize = 4096;
/// How long a batch waits for a slow plan's further squares.
const MAX_GATHERING_TIME: Duration = Duration::from_millis(100);

pub struct Queue<'a> {
    state: Mutex<State<'a>>,
    changed: Condvar,
    /// Outside the lock, which is held for as long as the plan looks for a square.
    stop: StopSignal,
    pub latency: Duration,
}

struct State<'a> {
    plan: Plan<'a>,
    /// Squares that come before the plan's: pieces of a split one, and those handed back.
    next: Vec<Square>,
    /// Batches that have been taken, and have not ended.
    in_flight: usize,
    workers: u64,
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
            workers: 1,
            is_exhausted: false,
            banned: Vec::new(),
        };
        Self { state: Mutex::new(state), changed: Condvar::new(), stop, latency }
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_workers(&self, workers: usize) {
        self.lock().workers = workers.max(1) as u64;
    }

    /// A batch of up to `cells` cells, for which the worker must later call [`Self::end_batch`].
    ///
    /// An idle worker waits while others are busy, since they may yet hand squares back.
    pub fn take(&self, kernel: KernelName, cells: u64, is_idle: bool) -> Option<Vec<Square>> {
        let mut state = self.lock();
        while !self.stop.is_raised() && !state.banned.contains(&kernel) {
            let squares = state.next_batch(cells);
            if !squares.is_empty() {
                state.in_flight += 1;
                return Some(squares);
            }
            if !is_idle || state.in_flight == 0 {
                break;
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    /// Ends a batch, handing back the squares that are still to be done.
    pub fn end_batch(&self, undone: Vec<Square>) {
        let mut state = self.lock();
        state.next.extend(undone);
        state.in_flight -= 1;
        self.changed.notify_all();
    }

    /// Gives no more work to any thread of this kernel.
    pub fn ban(&self, kernel: KernelName) {
        self.lock().banned.push(kernel);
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

    fn next_batch(&mut self, cells: u64) -> Vec<Square> {
        // Batches shrink towards the end, so that the workers finish together.
        let budget = cells.min((self.plan.cells / self.workers).max(cells / 16));
        let mut squares = Vec::new();
        let mut total = 0;
        let started = Instant::now();
        while squares.len() < MAX_BATCH_SQUARES
            && (squares.is_empty() || (started.elapsed() < MAX_GATHERING_TIME && !self.plan.stop.is_raised()))
            && let Some(square) = self.pop()
        {
            let can_split = square.side > CHUNK;
            if total + square.cells() <= budget || (total == 0 && !can_split) {
                total += square.cells();
                squares.push(square);
            } else if total <= budget / 2 && can_split {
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
