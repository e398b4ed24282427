//! The scheduler behind a lock, so that the kernels' threads can share it and wait for each other.

use crate::scan::{
    StopSignal,
    scheduler::{MAX_UNSTORED_PLANETS, Next, Scheduler, Status, WorkerId},
};
use std::{
    sync::{
        Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

const STORAGE_POLL_INTERVAL: Duration = Duration::from_millis(2);

pub struct SharedScheduler<'a> {
    scheduler: Mutex<Scheduler<'a>>,
    changed: Condvar,
    // The other fields are outside the lock, because the lock is held for as long as the plan looks for a square.
    pub stop: StopSignal,
    is_paused: AtomicBool,
    /// The planets that workers have sent, and that storing has not yet begun on.
    unstored_planets: AtomicU64,
}

impl<'a> SharedScheduler<'a> {
    pub fn new(scheduler: Scheduler<'a>) -> Self {
        Self {
            stop: scheduler.plan().stop.clone(),
            scheduler: Mutex::new(scheduler),
            changed: Condvar::new(),
            is_paused: AtomicBool::new(false),
            unstored_planets: AtomicU64::new(0),
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, Scheduler<'a>> {
        self.scheduler.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reports something to the scheduler, and wakes the workers that are waiting.
    pub fn report<T>(&self, report: impl FnOnce(&mut Scheduler) -> T) -> T {
        let result = report(&mut self.lock());
        self.changed.notify_all();
        result
    }

    /// Like [`Scheduler::next_batch`], but a worker with no batch in flight sleeps here instead of being told to wait.
    pub fn next_batch(&self, worker: WorkerId, is_idle: bool, now: impl Fn() -> Duration) -> Next {
        let mut scheduler = self.lock();
        while !self.is_paused.load(Ordering::Relaxed) {
            match scheduler.next_batch(worker, &now) {
                Next::Wait if is_idle => {
                    scheduler = self.changed.wait(scheduler).unwrap_or_else(PoisonError::into_inner);
                }
                next => return next,
            }
        }
        if is_idle { Next::Done } else { Next::Wait }
    }

    /// While the scan is paused, the workers get no new batch, so their threads finish what they have and end.
    pub fn set_paused(&self, is_paused: bool) {
        self.is_paused.store(is_paused, Ordering::Relaxed);
    }

    /// Whether there is nothing more to hand out.
    pub fn is_over(&self) -> bool {
        matches!(self.lock().status(), Status::Stopped | Status::Complete)
    }

    pub fn add_unstored_planets(&self, count: usize) {
        self.unstored_planets.fetch_add(count as u64, Ordering::Relaxed);
    }

    pub fn remove_unstored_planets(&self, count: usize) {
        self.unstored_planets.fetch_sub(count as u64, Ordering::Relaxed);
    }

    /// Holds a worker back while planets are found faster than they are stored.
    pub fn wait_for_storage(&self) {
        while self.unstored_planets.load(Ordering::Relaxed) > MAX_UNSTORED_PLANETS && !self.stop.is_raised() {
            thread::sleep(STORAGE_POLL_INTERVAL);
        }
    }
}
