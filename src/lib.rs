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
//! What this page lists is the public interface. `CHANGELOG.md` gives the upgrade step for any change to it. The default features
//! `cli` and `serve` are for the `dfmap` command: turn them off to use the library alone.

// The core builds for WebAssembly too. docs/architecture.md gives the order in which modules may import each other.
mod draw;
mod game;
mod geometry;
mod kernel;
mod play;
mod report;
mod scan;
mod text;

pub use game::{
    hash::LocationId,
    spawn::{Expiry, Landing, Link},
    world::{Biome, Bonus, Planet, PlanetType, Space, Stats, World},
};
pub use geometry::{Coord, Rect, Region};
pub use play::{
    rank::{Home, HomeCounts, HomeStatus, Query, Ranking, Reasons, RoutePlan, RouteQuery},
    sim::Goal,
};
pub use report::{
    ConfigProblem, ConsoleFile, Error, ImportError, KernelError, KernelFailure, MapProblem, Monitor,
    NodeError, Obstacle, OutputError, Progress, RequestError, RouteError, Shortage, SourceError, SpawnError,
    Warning,
};

#[cfg(any(test, all(feature = "explorer", target_family = "wasm")))]
mod browser;

// Everything else needs an operating system.
#[cfg(not(target_family = "wasm"))]
mod chain;
#[cfg(all(feature = "cli", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod cli;
#[cfg(not(target_family = "wasm"))]
mod exchange;
#[cfg(all(feature = "serve", not(target_family = "wasm")))]
mod serve;
#[cfg(not(target_family = "wasm"))]
mod store;

#[cfg(not(target_family = "wasm"))]
pub use {
    draw::render::{Colouring, Drawn, Picture},
    exchange::{Export, Exported, Import, Imported},
    kernel::KernelChoice,
    scan::{Exploration, Explore, Scanner, Summary},
    store::{
        map::Map,
        open::{LoadedWorld, WorldReader},
    },
};

/// What the tests, benchmarks and tools need besides. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::{draw::*, game::*, play::*};

    macro_rules! expose {
        ($($module:ident),*) => {$(
            pub mod $module {
                pub use crate::$module::*;
            }
        )*};
    }
    expose!(geometry, kernel, report, scan, text);
    #[cfg(not(target_family = "wasm"))]
    expose!(chain, exchange);
    #[cfg(not(target_family = "wasm"))]
    pub use crate::store::*;
}
