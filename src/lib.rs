//! An exact, GPU-accelerated map explorer for Dark Forest.
//!
//! A [`World`] is a deployment's parameters. A [`Scanner`] hashes regions of it into a [`Map`], and
//! [`best_homes`] says where to spawn:
//!
//! ```no_run
#![doc = include_str!("../examples/homes.rs")]
//! ```
//!
//! What this page lists is the public interface, and keeps working in later releases. The default
//! features `cli` and `serve` are for the `dfmap` command: turn them off to use the library alone.

#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "some code serves only the command line"))]

mod chain;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod config;
mod error;
mod exchange;
mod files;
mod geometry;
mod hash;
mod kernel;
mod lobby;
mod map;
mod monitor;
mod output_file;
mod pasted;
mod rank;
mod render;
mod scan;
#[cfg(feature = "serve")]
mod serve;
mod sim;
mod spawn;
mod text;
mod world;

pub use error::{Error, ImportError, NodeError, OutputError};
pub use geometry::{Coord, Rect, Region};
pub use hash::LocationId;
pub use kernel::KernelChoice;
pub use map::Map;
pub use monitor::{Monitor, Progress};
pub use rank::{Home, best_homes};
pub use scan::{Scanner, Summary};
pub use world::{Biome, Bonus, Planet, PlanetType, Space, Stats, World};

/// What the tests and benchmarks need besides. It may change in any release.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($module:ident),*) => {$(
            pub mod $module {
                pub use crate::$module::*;
            }
        )*};
    }
    expose!(
        chain,
        config,
        exchange,
        geometry,
        hash,
        kernel,
        lobby,
        map,
        output_file,
        rank,
        render,
        scan,
        sim,
        spawn,
        world
    );
}
