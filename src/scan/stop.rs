//! The signal that tells every part of a scan to stop.

use crate::report::Monitor;
use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering},
};

/// Raised when a scan is cancelled, runs out of time or fails. Clones share one signal.
#[derive(Clone, Default)]
pub struct StopSignal(Arc<Shared>);

#[derive(Default)]
struct Shared {
    is_raised: AtomicBool,
    /// The monitor is not known until the scan starts, which is after its plan is made.
    monitor: OnceLock<Monitor>,
}

impl StopSignal {
    /// From now on, the signal rises when `monitor` cancels.
    pub fn follow(&self, monitor: Monitor) {
        _ = self.0.monitor.set(monitor);
    }

    pub fn raise(&self) {
        self.0.is_raised.store(true, Ordering::Relaxed);
    }

    /// Once this is true, it stays true. It is cheap enough to ask at every step of a search.
    pub fn is_raised(&self) -> bool {
        if self.0.monitor.get().is_some_and(Monitor::is_cancelled) {
            self.raise();
        }
        self.0.is_raised.load(Ordering::Relaxed)
    }
}
