//! The real binary and the library, against the game's own answers. One executable, to link once.

mod config;
mod contract;
mod exchange;
mod faults;
mod forks;
mod kernels;
mod maps;
mod odds;
mod openings;
mod public;
mod reference;
mod render;
#[cfg(feature = "serve")]
mod serve;
mod spawn;
mod support;
mod user_errors;
