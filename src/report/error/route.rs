//! Why a plan could not be made.

use crate::{
    geometry::{Coord, Region},
    text::{counted, grouped},
};

/// Why a route, a race or an opening cannot be planned.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// A race was asked for in a world that has none.
    #[error("this world is not a race: that needs TARGET_PLANETS, and a placed planet with isTargetPlanet")]
    NotARace,
    /// The route has no planet to start from.
    #[error("a route needs a planet to start from")]
    NoStart,
    /// A place that was named has no planet.
    #[error("{at} holds no planet{}", nearest.map_or(String::new(), |at| format!(". The nearest is at {at}")))]
    #[non_exhaustive]
    NoPlanet {
        /// The place.
        at: Coord,
        /// The nearest planet, if the map has one nearby.
        nearest: Option<Coord>,
    },
    /// The route would end on a planet that it starts from.
    #[error("{0} is already the player's planet")]
    AlreadyOwned(Coord),
    /// The world has a rule that the planners cannot follow, so a plan would be wrong.
    #[error("dfmap cannot plan in this world, because {key} is {value}: {effect}")]
    #[non_exhaustive]
    UnsupportedRule {
        /// The key that turns the rule on. Setting that key to 0 allows planning.
        key: &'static str,
        /// The key's value.
        value: u64,
        /// What the rule does in the game.
        effect: &'static str,
    },
    /// The planner found no way.
    #[error("no way was found: {obstacle}")]
    #[non_exhaustive]
    NoWay {
        /// What stands in the way.
        obstacle: Obstacle,
        /// If planets that are not yet scanned could open a way, a region that holds them.
        still_to_scan: Option<Region>,
    },
}

/// What keeps a player from taking a planet, or from winning a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// The lobby has BLOCK_MOVES, and the target's list of blocked planets names the player's home.
    #[error("the lobby blocks every move to {target} by the player whose home is {home} (BLOCK_MOVES)")]
    #[non_exhaustive]
    MovesBlocked {
        /// The target.
        target: Coord,
        /// The player's home.
        home: Coord,
    },
    /// The lobby has BLOCK_CAPTURE, and the target's list of blocked planets names the player's home.
    #[error(
        "the target at {target} is blocked for the player whose home is {home}, and never counts (BLOCK_CAPTURE)"
    )]
    #[non_exhaustive]
    NeverCounts {
        /// The target.
        target: Coord,
        /// The player's home.
        home: Coord,
    },
    /// Victory needs more targets than there are.
    #[error("victory needs {required} targets (TARGETS_REQUIRED_FOR_VICTORY), and there are only {targets}")]
    #[non_exhaustive]
    TooFewTargets {
        /// The number of targets in the world.
        targets: usize,
        /// The number of targets that victory needs.
        required: usize,
    },
    /// The target is not strictly inside the rim, or is inside the inner radius.
    #[error("{target} lies outside the playable world, where no move may go")]
    #[non_exhaustive]
    OutsideWorld {
        /// The target.
        target: Coord,
    },
    /// The target cannot hold the energy that victory needs.
    #[error(
        "the target at {target} would have to hold {percent}% of its energy cap (CLAIM_VICTORY_ENERGY_PERCENT)"
    )]
    #[non_exhaustive]
    CannotHold {
        /// The target.
        target: Coord,
        /// The share of its cap that victory needs.
        percent: u64,
    },
    /// No planet that the player can take reaches the target.
    #[error(
        "{target} is out of range. Of the planets that can be taken, {nearest} comes nearest to reaching it: \
         it is {} away, and its energy reaches {}",
        grouped(*distance),
        grouped(*reach)
    )]
    #[non_exhaustive]
    OutOfRange {
        /// The target.
        target: Coord,
        /// The planet that comes nearest to reaching the target.
        nearest: Coord,
        /// The distance from that planet to the target.
        distance: u64,
        /// The greatest distance over which that planet can send energy.
        reach: u64,
    },
    /// The planets on the way have more space junk than the player can take on.
    #[error(
        "the planets on the way have too much space junk: the player has room for {room} of the {limit} allowed"
    )]
    #[non_exhaustive]
    TooMuchJunk {
        /// The junk that the player can still take on.
        room: u64,
        /// SPACE_JUNK_LIMIT.
        limit: u64,
    },
    /// So little energy gets through that a plan would be too long to follow.
    #[error("too little energy reaches the target: a plan would take more than {}", counted(*limit as u64, "step"))]
    #[non_exhaustive]
    TooManySteps {
        /// The most steps that a plan may have.
        limit: usize,
    },
}

impl Obstacle {
    /// Whether scanning more planets could remove this obstacle.
    pub(crate) fn depends_on_planets(self) -> bool {
        matches!(self, Self::OutOfRange { .. } | Self::TooMuchJunk { .. } | Self::TooManySteps { .. })
    }
}
