//! The functions that WebAssembly exports and imports. `web/explorer/core.js` is the other side.

use super::{Core, Reply};
use crate::report::Monitor;
use serde_json::json;
use std::{
    cell::{Cell, RefCell},
    error::Error,
    iter, panic,
};

const MILLISECONDS_BETWEEN_REPORTS: f64 = 200.0;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Hands over some JSON and some bytes, which the host copies before it returns.
    safe fn send(json: *const u8, json_length: usize, bytes: *const u8, bytes_length: usize);
    /// A clock. The standard library has none here.
    pub safe fn milliseconds() -> f64;
}

thread_local! {
    static CORE: RefCell<Core> = RefCell::default();
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
    static LAST_REPORT: Cell<f64> = const { Cell::new(0.0) };
}

fn tell(message: &serde_json::Value, bytes: &[u8]) {
    let json = message.to_string();
    send(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len());
}

/// Where the host is to write the next request's JSON, and then its bytes.
#[unsafe(no_mangle)]
extern "C" fn input(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        *input = vec![0; length];
        input.as_mut_ptr()
    })
}

/// Sends any progress and warnings, and then a value or an error.
#[unsafe(no_mangle)]
extern "C" fn answer(json_length: usize) {
    panic::set_hook(Box::new(|fault| tell(&json!({"error": format!("dfmap has a fault: {fault}")}), &[])));
    let monitor = Monitor::new().on_warning(|warning| tell(&json!({"warning": warning}), &[])).on_progress(|progress| {
        if milliseconds() - LAST_REPORT.get() >= MILLISECONDS_BETWEEN_REPORTS {
            LAST_REPORT.set(milliseconds());
            tell(&json!({"progress": {"task": progress.task, "unit": progress.unit, "done": progress.done}}), &[]);
        }
    });
    let input = INPUT.take();
    let (request, bytes) = input.split_at(json_length);
    match CORE.with_borrow_mut(|core| core.answer(request, bytes, &monitor)) {
        Ok(Reply { value, bytes }) => tell(&json!({"value": value}), &bytes),
        Err(error) => {
            let causes = iter::successors(Some(&error as &dyn Error), |&error| error.source());
            tell(&json!({"error": causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")}), &[]);
        }
    }
}
