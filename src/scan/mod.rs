//! Scanning: planning tiles, sharing them among kernels, and confirming what the kernels find.
//!
//! Every decision is in the modules that also build for WebAssembly. A [`Plan`] lists the squares in order, the
//! [`scheduler`] hands them to workers, and [`ranking_times`] says when to rank. `threads` drives the scheduler with
//! native threads, and the explorer drives it with Web Workers.
//!
//! `explore` is the main job, which scans where players can spawn and then ranks the homes there.

mod plan;
pub mod ranking_times;
pub mod scheduler;
mod shard;
mod start;
mod stop;

pub use plan::Plan;
pub use shard::Shard;
pub use start::Start;
pub use stop::StopSignal;

#[cfg(not(target_family = "wasm"))]
mod explore;
#[cfg(not(target_family = "wasm"))]
mod homes;
#[cfg(not(target_family = "wasm"))]
mod playing;
#[cfg(not(target_family = "wasm"))]
mod region_scan;
#[cfg(not(target_family = "wasm"))]
mod threads;

#[cfg(not(target_family = "wasm"))]
pub use {
    explore::{Exploration, Explore},
    region_scan::{Scan, ScanCost},
    threads::{Scanner, Summary},
};
