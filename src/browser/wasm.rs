//! The functions that the WebAssembly module exports and imports. `web/runtime/core.js` is the other side.

use super::{
    Core, Host,
    protocol::{FailureKind, Message},
};
use std::{cell::RefCell, panic, sync::Arc};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Hands over some JSON and some bytes. JavaScript copies both before it returns.
    safe fn send(json: *const u8, json_length: usize, bytes: *const u8, bytes_length: usize);
    safe fn milliseconds() -> f64;
}

struct JavaScript;

impl Host for JavaScript {
    fn send(&self, message: &Message, bytes: &[u8]) {
        let json = serde_json::to_vec(message).expect("every key in a message is a string");
        send(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len());
    }

    fn milliseconds(&self) -> f64 {
        milliseconds()
    }
}

thread_local! {
    static CORE: RefCell<Core> = {
        panic::set_hook(Box::new(|panic| {
            JavaScript.send(&Message::Failure(FailureKind::Crashed.because(panic)), &[]);
        }));
        RefCell::new(Core::new(Arc::new(JavaScript)))
    };
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
}

/// JavaScript calls this first, if the browser has relaxed SIMD.
#[unsafe(no_mangle)]
extern "C" fn allow_relaxed_simd() {
    crate::kernel::field::doubles::allow_relaxed_simd();
}

/// Returns where JavaScript is to write the next request: first its JSON, and then its bytes.
#[unsafe(no_mangle)]
extern "C" fn input(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        *input = vec![0; length];
        input.as_mut_ptr()
    })
}

/// Answers the request that JavaScript has written.
#[unsafe(no_mangle)]
extern "C" fn answer(json_length: usize) {
    CORE.with_borrow_mut(|core| {
        let input = INPUT.take();
        let (json, bytes) = input.split_at(json_length);
        core.receive(json, bytes);
    });
}
