//! Giving each warning about a request only once, since a client may repeat its request without end.

use super::lock;
use crate::report::{Monitor, Warning};
use std::{collections::HashSet, sync::Mutex};

/// The most different warnings that are given. More would only flood the terminal.
const MAX_WARNINGS: usize = 16;

pub struct WarnOnce {
    monitor: Monitor,
    given: Mutex<HashSet<String>>,
}

impl WarnOnce {
    pub fn new(monitor: Monitor) -> Self {
        Self { monitor, given: Mutex::default() }
    }

    pub fn warn(&self, message: String) {
        let mut given = lock(&self.given);
        if given.len() < MAX_WARNINGS && given.insert(message.clone()) {
            self.monitor.warn(Warning::Server { message });
        }
    }
}
