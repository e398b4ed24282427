//! Warnings about requests, which a client could otherwise repeat without end.

use super::lock;
use crate::report::Monitor;
use std::{collections::HashSet, sync::Mutex};

/// A client that causes more different warnings than this is only flooding the terminal.
const MAX_WARNINGS: usize = 16;

/// Gives each warning once.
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
            self.monitor.warn(message);
        }
    }
}
