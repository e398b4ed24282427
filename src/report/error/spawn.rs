//! Why a home, a landing, an opening or a lobby could not be found.

use crate::geometry::{Coord, Region};

/// Why a question about spawning has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SpawnError {
    /// The terrain has nowhere that players may spawn.
    #[error(
        "this world has no spawn area: within its radius of {radius}, nowhere that players may spawn has a \
         perlin from {perlin_min} to below {perlin_max} (INIT_PERLIN_MIN and INIT_PERLIN_MAX)"
    )]
    #[non_exhaustive]
    NoSpawnArea {
        /// The world's radius.
        radius: u32,
        /// The least perlin of a home.
        perlin_min: u8,
        /// Every home's perlin is below this.
        perlin_max: u8,
    },
    /// The time limit passed before any spawn area was found.
    #[error("no spawn area was found in the time allowed: this world has very little spawn area, or none")]
    SpawnAreaNotFound,
    /// The rules leave practically no plain planet of level 0.
    #[error(
        "this world has no homes: its level thresholds and type weights leave practically no planet of level 0 \
         to spawn on, so the client's search for a home never ends"
    )]
    NoLevelZero,
    /// Players choose among placed planets, and there are none.
    #[error("this world has MANUAL_SPAWN, and its configuration places no spawn planet")]
    NoSpawnPlanets,
    /// Players choose among placed planets, and the contract would refuse them all.
    #[error(
        "this world has MANUAL_SPAWN, and the contract would refuse each of its spawn planets: they lie outside \
         its radius, its spawn rim or its spawn band (INIT_PERLIN_MIN and INIT_PERLIN_MAX)"
    )]
    SpawnPlanetsRefused,
    /// A map has no home that can be ranked.
    #[error(transparent)]
    NoRankedHome(#[from] Shortage),

    /// Links do nothing, because players choose a placed planet.
    #[error("this world has MANUAL_SPAWN, so players choose a placed planet and the client ignores links")]
    ChosenByHand,
    /// Links do nothing in this version of the client.
    #[error("this version's client ignores links, and starts its search for a home at random")]
    LinksIgnored,
    /// The client ignores a link to this centre.
    #[error(
        "this fork's client ignores a link with a zero coordinate, and starts at random: change the zero in {0} to 1"
    )]
    ZeroCoordinate(Coord),
    /// Every home that the client could stop at is taken.
    #[error("the search never ends: no home that a link can reach is left")]
    SearchNeverEnds,

    /// A place that was named as a home has no planet.
    #[error("{at} holds no planet{}", nearest_home.map_or(String::new(), |home| format!(". The nearest home is {home}")))]
    #[non_exhaustive]
    NoPlanet {
        /// The place.
        at: Coord,
        /// The nearest planet that can be a home, if the map has one nearby.
        nearest_home: Option<Coord>,
    },
    /// A planet that was named as a home cannot be one.
    #[error("{at} is a level {level} {kind}, and a home is a plain planet of level 0")]
    #[non_exhaustive]
    NotAHome {
        /// The planet's place.
        at: Coord,
        /// Its level.
        level: u8,
        /// The name of its type.
        kind: String,
    },
    /// A planet that was named as a home lies beyond the rim, or inside the inner radius.
    #[error("{0} lies outside the playable world")]
    OutsideWorld(Coord),
    /// A planet that was named as a home is not in the map.
    #[error("{at} has not been scanned")]
    #[non_exhaustive]
    NotScanned {
        /// The planet's place.
        at: Coord,
        /// The region to scan, so that an opening can be played from that planet.
        needed: Region,
    },

    /// Too few homes are close enough together for a team.
    #[error(
        "a team of {size} does not fit: the largest group found has {found}, with every home within {spread} of the \
         middle and at least {apart} from the others"
    )]
    #[non_exhaustive]
    TeamDoesNotFit {
        /// The number of homes that were asked for.
        size: usize,
        /// The size of the largest set of homes that was found.
        found: usize,
        /// Whether a larger spread, or a smaller distance between homes, could make the team fit.
        is_limited_by_distance: bool,
        /// How far the homes may be from the team's middle.
        spread: u32,
        /// The least distance between two homes.
        apart: u32,
        /// Whether more scanning could find more homes.
        could_scan_more: bool,
    },
    /// Too few homes are far enough apart for a lobby.
    #[error(
        "{players} homes {apart} apart do not fit: the search placed only {found}, among {ranked} ranked homes"
    )]
    #[non_exhaustive]
    LobbyDoesNotFit {
        /// The number of homes that were asked for.
        players: usize,
        /// The size of the largest set of homes that was found.
        found: usize,
        /// The number of homes that there were to choose from.
        ranked: usize,
        /// The least distance between two homes.
        apart: u32,
        /// Whether more scanning could find more homes.
        could_scan_more: bool,
    },
}

/// Why a ranking is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Shortage {
    /// The query allows only some places, and the map has no home there.
    #[error("no scanned home is in the places allowed")]
    NoneAllowed,
    /// There are homes, but none of them has the planets nearby that the query needs.
    #[error("no scanned home has the needed planets nearby")]
    NeedsNotMet,
    /// There is a spawn area that is yet to be scanned.
    #[error("no home is in the area scanned so far")]
    NoneScanned,
    /// Everywhere that players may spawn is scanned.
    #[error("the whole spawn area is scanned, and it has no free home")]
    NoneFree,
    /// There are homes, but too little is scanned around them.
    #[error("no home is ranked yet: a home is ranked only when everything within {radius} of it is scanned")]
    #[non_exhaustive]
    SurroundingsNotScanned {
        /// How far around a home must be scanned.
        radius: u32,
    },
    /// There are homes, but the client's search stops at none of them.
    #[error("there are homes, but the client's search cannot reach any of them")]
    NoneReachable,
}
