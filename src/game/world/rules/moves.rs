//! The ways in which forks differ about moves. The simulator's engine applies them.

use crate::game::world::Seconds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveRules {
    pub energy: EnergyRules,
    pub arrivals: ArrivalLimit,
    /// Whether voyages that reach a planet in the same second land in the order of round 5's list of voyages, which
    /// changes as earlier voyages are removed. Otherwise they land in the order in which they left.
    pub reorders_voyages: bool,
    pub junk: JunkRule,
    /// Whether a player may give up a planet, and its junk, with a move.
    pub can_abandon: bool,
    /// Whether a withdrawal must be at least a fifth of the spacetime rip's silver cap.
    pub has_least_withdrawal: bool,
    /// Whether an asteroid field yields its biome's material as well as silver.
    pub has_materials: bool,
}

/// How energy grows, and how much of it a move loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnergyRules {
    /// Growth is fastest at half the cap, and sent energy halves with every range.
    Logistic,
    /// Aztec: growth is constant up to the cap, and sent energy falls in proportion to distance.
    Linear,
    /// Aztec's first contracts: like `Linear`, but a move's reach is computed in whole percentages, and the
    /// energy cap also limits pirates.
    OlderLinear,
}

/// How many voyages may be on their way to one planet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrivalLimit {
    /// This many voyages from the planet's owner, and as many again from other players.
    EachSide(u8),
    InAll(u8),
}

/// When a player takes on a planet's space junk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JunkRule {
    /// The player who sends the first move to the planet takes on its junk.
    FirstMove,
    /// The planet's owner takes on its junk in a separate step. Until then the planet can neither grow nor
    /// send.
    TakenByOwner,
}

/// How far a move goes, and how long it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Travel {
    /// The distance over which energy decays.
    pub distance: u64,
    pub time: Seconds,
}

impl Travel {
    pub fn new(distance: u64, seconds: u64) -> Self {
        Self { distance, time: Seconds(seconds) }
    }
}
