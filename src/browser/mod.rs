//! The core's side of the browser explorer and of the plugin. Each of their workers runs one [`Core`].
//!
//! [`protocol`] lists the requests. Only `wasm` is particular to WebAssembly, so the tests run the rest natively.

mod choices;
mod empire;
mod files;
mod game_map;
mod hasher;
mod keys;
mod memory_map;
mod party;
mod piece;
mod plan;
mod protocol;
mod scan;
mod session;
mod source;
#[cfg(test)]
mod tests;
mod warnings;
#[cfg(target_family = "wasm")]
mod wasm;

use crate::report::{self, Monitor};
use protocol::{FailureKind, Message, Progress};
use session::Session;
use std::sync::{Arc, Mutex};

const MILLISECONDS_BETWEEN_REPORTS: f64 = 200.0;

/// What the core needs from the program that runs it.
trait Host: Send + Sync {
    /// Delivers a message, and the bytes that go with it.
    fn send(&self, message: &Message, bytes: &[u8]);
    /// Reads a clock. The standard library has no clock in WebAssembly.
    fn milliseconds(&self) -> f64;
}

struct Core {
    host: Arc<dyn Host>,
    /// Passes progress and warnings on to the host.
    monitor: Monitor,
    /// The open world, with its map and scan.
    session: Option<Session>,
}

impl Core {
    fn new(host: Arc<dyn Host>) -> Self {
        let (warned, informed) = (host.clone(), host.clone());
        let last_report = Mutex::new(0.0);
        let report_progress = move |&report::Progress { task, unit, done, .. }: &report::Progress| {
            let now = informed.milliseconds();
            let mut last_report = last_report.lock().expect("no report panics");
            if now - *last_report >= MILLISECONDS_BETWEEN_REPORTS {
                *last_report = now;
                informed.send(&Message::Progress(Progress { task, unit, done }), &[]);
            }
        };
        let monitor = Monitor::new()
            .on_typed_warning(move |warning| {
                if warnings::is_shown(warning) {
                    warned.send(&Message::Warning(warnings::text(warning)), &[]);
                }
            })
            .on_progress(report_progress);
        Self { host, monitor, session: None }
    }

    /// Works on one request. The host gets any progress and warnings, and then either a reply or a failure.
    fn receive(&mut self, json: &[u8], bytes: &[u8]) {
        let request = serde_json::from_slice(json).map_err(|error| FailureKind::BadRequest.because(error));
        match request.and_then(|request| self.answer(request, bytes)) {
            Ok((reply, bytes)) => self.host.send(&Message::Reply(reply), &bytes),
            Err(failure) => self.host.send(&Message::Failure(failure), &[]),
        }
    }
}
