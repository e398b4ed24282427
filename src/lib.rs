//! An exact, GPU-accelerated map explorer for Dark Forest.
//!
//! A [`World`] is one deployment of the game. [`Explore`] scans its spawn area into a [`Map`], and ranks the
//! homes there:
//!
//! ```no_run
#![doc = include_str!("../examples/homes.rs")]
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read a world, and see its warnings | [`World::preset`], [`WorldReader`] |
//! | Scan a region, and list its planets | [`Scanner`], [`Map`] |
//! | Rank homes, with links and reasons | [`Explore`], [`Query`], [`Goal`] |
//! | Plan a route or a race | [`RouteQuery`] |
//! | See where a link lands | [`Link`] |
//! | Draw a PNG or a page | [`Picture`] |
//! | Move maps to and from the game | [`Export`], [`Import`] |
//! | Watch or stop any of these | [`Monitor`] |
//!
//! What this page lists is the public interface, and keeps working in later releases. The default features
//! `cli` and `serve` are for the `dfmap` command: turn them off to use the library alone.

// The core. It touches no file, socket or database, and builds for WebAssembly.
mod config;
mod error;
mod game_file;
mod geometry;
mod hash;
mod kernel;
mod lobby;
mod monitor;
mod pasted;
mod rank;
mod sim;
mod spawn;
#[cfg(test)]
mod test_support;
mod text;
mod view;
mod world;

pub use error::{
    Error, ImportError, NodeError, Obstacle, OutputError, RouteError, Shortage, SourceError, SpawnError,
};
pub use geometry::{Coord, Rect, Region};
pub use hash::LocationId;
pub use monitor::{Monitor, Progress};
pub use rank::{Home, HomeCounts, HomeStatus, Query, Ranking, Reasons, RoutePlan, RouteQuery};
pub use sim::Goal;
pub use spawn::{Expiry, Landing, Link};
pub use world::{Biome, Bonus, Planet, PlanetType, Space, Stats, World};

#[cfg(all(feature = "explorer", target_family = "wasm"))]
mod browser;

// Everything else needs an operating system.
#[cfg(not(target_family = "wasm"))]
mod chain;
#[cfg(all(feature = "cli", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod cli;
#[cfg(not(target_family = "wasm"))]
mod exchange;
#[cfg(not(target_family = "wasm"))]
mod explore;
#[cfg(not(target_family = "wasm"))]
mod files;
#[cfg(not(target_family = "wasm"))]
mod homes;
#[cfg(not(target_family = "wasm"))]
mod map;
#[cfg(not(target_family = "wasm"))]
mod open;
#[cfg(not(target_family = "wasm"))]
mod output_file;
#[cfg(not(target_family = "wasm"))]
mod render;
#[cfg(not(target_family = "wasm"))]
mod scan;
#[cfg(all(feature = "serve", not(target_family = "wasm")))]
mod serve;

#[cfg(not(target_family = "wasm"))]
pub use {
    exchange::{Export, Exported, Import, Imported},
    explore::{Exploration, Explore},
    homes::best_homes,
    kernel::KernelChoice,
    map::Map,
    open::{LoadedWorld, WorldReader},
    render::{Colouring, Drawn, Picture},
    scan::{Scanner, Summary},
};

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
        config, game_file, geometry, hash, kernel, lobby, monitor, pasted, rank, sim, spawn, text, view,
        world
    );
    #[cfg(not(target_family = "wasm"))]
    expose!(chain, exchange, files, map, output_file, render, scan);
}
