//! Whether a scan should stop, for everything that takes part in it to ask.

use crate::report::Monitor;
use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

/// Raised when a scan is cancelled, runs out of time or fails. Clones share one signal.
#[derive(Clone, Default)]
pub struct StopSignal(Arc<Shared>);

#[derive(Default)]
struct Shared {
    is_raised: AtomicBool,
    /// Unknown until the scan starts, which is after its plan is made.
    conditions: OnceLock<Conditions>,
}

struct Conditions {
    monitor: Monitor,
    deadline: Option<Instant>,
}

impl StopSignal {
    /// From now on, the signal rises when `monitor` cancels or `time_limit` has passed.
    pub(super) fn start(&self, monitor: Monitor, time_limit: Option<Duration>) {
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        _ = self.0.conditions.set(Conditions { monitor, deadline });
    }

    pub(super) fn raise(&self) {
        self.0.is_raised.store(true, Ordering::Relaxed);
    }

    /// Once true, it stays true. It is cheap enough to ask at every step of a search.
    pub fn is_raised(&self) -> bool {
        if self.0.conditions.get().is_some_and(Conditions::are_met) {
            self.raise();
        }
        self.0.is_raised.load(Ordering::Relaxed)
    }
}

impl Conditions {
    fn are_met(&self) -> bool {
        self.monitor.is_cancelled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
