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
    /// The empire was read for another world than the one that is being used.
    #[error("the empire and the map are from different games")]
    OtherWorld,
    /// The lobby blocks some planets for some players, and the plan cannot tell which apply.
    #[error(
        "this lobby blocks some planets, depending on the player's home, and the player's home is not known"
    )]
    HomeUnknown,
    /// The player holds more junk than the world's limit allows, so their own limit must be higher.
    #[error(
        "the player holds {} junk, which is above the world's limit of {}, and the empire file has no junkLimit",
        grouped(*junk),
        grouped(*limit)
    )]
    #[non_exhaustive]
    JunkLimitUnknown {
        /// The junk that the player holds.
        junk: u64,
        /// SPACE_JUNK_LIMIT.
        limit: u64,
    },
    /// Threats were asked for, but the empire file says nothing about other players.
    #[error("the empire file has no otherPlanets, so it does not say who could attack")]
    OtherPlayersUnknown,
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
        /// The player's limit on junk.
        limit: u64,
    },
    /// So little energy gets through that a plan would be too long to follow.
    #[error("too little energy reaches the target: a plan would take more than {}", counted(*limit as u64, "step"))]
    #[non_exhaustive]
    TooManySteps {
        /// The most steps that a plan may have.
        limit: usize,
    },
    /// No move can reach the target.
    #[error("{target} is destroyed or frozen, so no move may go there")]
    #[non_exhaustive]
    DestroyedOrFrozen {
        /// The target.
        target: Coord,
    },
    /// The target cannot hold the energy that was asked for.
    #[error("{target} cannot hold more than its cap of {} energy", grouped(*cap))]
    #[non_exhaustive]
    AboveCap {
        /// The target.
        target: Coord,
        /// The target's energy cap, in whole units.
        cap: u64,
    },
    /// The target regrows, or loses its surplus, faster than the player can deliver energy.
    #[error("the player's planets cannot land enough energy on {target} at one time")]
    #[non_exhaustive]
    TooWeak {
        /// The target.
        target: Coord,
    },
    /// The only plans that were found leave no room for a person's delays.
    #[error("every plan that was found fails if its steps are a few seconds late")]
    NoMargin,
}

impl Obstacle {
    /// Whether scanning more planets, or searching harder, could remove this obstacle.
    pub(crate) fn depends_on_planets(self) -> bool {
        self.may_need_a_detour() || matches!(self, Self::TooWeak { .. } | Self::NoMargin)
    }

    /// Whether planets that lie farther from the direct path could remove this obstacle.
    pub(crate) fn may_need_a_detour(self) -> bool {
        matches!(self, Self::OutOfRange { .. } | Self::TooMuchJunk { .. } | Self::TooManySteps { .. })
    }
}
