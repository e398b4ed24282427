//! Hands a plan's squares to workers, and takes back those that a worker could not do.

use super::Plan;
use crate::{
    Monitor,
    geometry::{CHUNK, Square},
    kernel::KernelName,
};
use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

const MAX_BATCH_SQUARES: usize = 4096;

pub struct Queue<'a> {
    state: Mutex<State<'a>>,
    changed: Condvar,
    monitor: Monitor,
    deadline: Option<Instant>,
    pub latency: Duration,
}

struct State<'a> {
    plan: Plan<'a>,
    /// Squares that come before the plan's: pieces of a split one, and those handed back.
    next: Vec<Square>,
    /// Batches that have been taken, and have not ended.
    in_flight: usize,
    workers: u64,
    stopped: bool,
    banned: Vec<KernelName>,
}

impl<'a> Queue<'a> {
    pub fn new(plan: Plan<'a>, monitor: Monitor) -> Self {
        let deadline = plan.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let latency = plan.latency;
        let state =
            State { plan, next: Vec::new(), in_flight: 0, workers: 1, stopped: false, banned: Vec::new() };
        Self { state: Mutex::new(state), changed: Condvar::new(), monitor, deadline, latency }
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn has_stopped(&self, state: &State) -> bool {
        state.stopped
            || self.monitor.is_cancelled()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn set_workers(&self, workers: usize) {
        self.lock().workers = workers.max(1) as u64;
    }

    /// A batch of up to `cells` cells, for which the worker must later call [`Self::end_batch`].
    ///
    /// An idle worker waits while others are busy, since they may yet hand squares back.
    pub fn take(&self, kernel: KernelName, cells: u64, is_idle: bool) -> Option<Vec<Square>> {
        let mut state = self.lock();
        while !self.has_stopped(&state) && !state.banned.contains(&kernel) {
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

    pub fn stop(&self) {
        self.lock().stopped = true;
        self.changed.notify_all();
    }

    /// Whether there is nothing more to hand out.
    pub fn is_over(&self) -> bool {
        let mut state = self.lock();
        self.has_stopped(&state) || state.pop().map(|square| state.next.push(square)).is_none()
    }
}

impl State<'_> {
    fn pop(&mut self) -> Option<Square> {
        self.next.pop().or_else(|| self.plan.squares.next())
    }

    fn next_batch(&mut self, cells: u64) -> Vec<Square> {
        // Batches shrink towards the end, so that the workers finish together.
        let budget = cells.min((self.plan.cells / self.workers).max(cells / 16));
        let mut squares = Vec::new();
        let mut total = 0;
        while squares.len() < MAX_BATCH_SQUARES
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
