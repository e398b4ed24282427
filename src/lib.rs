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
//! | Scan a region | [`Scan`], [`Scanner`], [`Map`] |
//! | List planets, or work out the odds of finding them | [`PlanetQuery`], [`Filter`], [`World::odds`] |
//! | Rank homes, with links and reasons | [`Explore`], [`Query`], [`Goal`], [`Need`], [`TeamQuery`] |
//! | See where a link lands | [`Link`] |
//! | Play an opening, alone or as a team | [`Query::opening`], [`Query::team_opening`] |
//! | Plan a route or a race | [`RouteQuery`] |
//! | Plan from a running game, and see its threats | [`Empire`], [`Query::opening_for_empire`], [`Empire::threats`] |
//! | Play homes against each other | [`DuelQuery`] |
//! | Find terrain keys and fair homes for a lobby | [`KeySearch`], [`LobbyQuery`] |
//! | Draw a PNG or a page | [`Picture`] |
//! | Move maps to and from the game, and check them | [`Export`], [`Import`], [`Verify`] |
//! | Measure how fast this machine hashes | [`SpeedTest`] |
//! | Watch or stop any of these jobs | [`Monitor`] |
//!
//! `docs/library.md` has an example of each job. Everything that this reference lists is the public interface, and
//! `CHANGELOG.md` gives the upgrade step for any change to it.
//!
//! The default features, `cli` and `serve`, are only for the `dfmap` command. Turn them off to use the library alone.

// These modules are the core, which also builds for WebAssembly. docs/architecture.md says which modules may import
// which.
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
    world::{
        Artifact, ArtifactType, Biome, Bonus, Empire, Energy, Filter, IdPattern, Level, Need, Odds, Planet,
        PlanetType, Rarity, Seconds, Silver, Space, Stats, World, WorldInfo,
    },
};
pub use geometry::{Coord, Rect, Region};
pub use play::{
    lobby::{Balance, DuelQuery, Duels, KeySearch, KeyTrial, Lobby, LobbyQuery, LobbyTeams, Pair, Rating},
    rank::{
        GameState, Home, HomeCounts, HomeStatus, Opening, PlanetAmounts, Pooled, Query, Ranking, Reasons,
        RoutePlan, RouteQuery, Site, TeamOpening, TeamQuery, Teams,
    },
    sim::{
        Find, Goal, JunkTaken, LateResult, Move, Needs, Prospect, ShipMove, Step, StrategyKind, Upgrade,
        Withdrawal, engine::Branch,
    },
    threats::{Attack, Threat},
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
    exchange::{Export, Exported, Import, Imported, Problem, Verdict, Verify},
    kernel::{HashRate, KernelChoice, KernelSpeed, SpeedReport, SpeedTest, VariantRate},
    scan::{Exploration, Explore, Scan, ScanCost, Scanner, Shard, Summary},
    store::{
        map::{Group, Map, MapContents, PlanetQuery, Unscanned},
        open::{LoadedWorld, WorldReader},
    },
};

/// This makes `cargo test` compile the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
pub struct LibraryManual;

/// The inner modules, for the project's own tests, benchmarks and tools. They may change in any release.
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
