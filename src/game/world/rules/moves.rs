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
    /// Whether a withdrawal must be a fifth of the rip's silver cap, or more.
    pub has_least_withdrawal: bool,
    /// Whether an asteroid field yields its biome's material beside its silver.
    pub has_materials: bool,
}

/// How energy grows, and how much of it a move loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnergyRules {
    /// Growth is fastest at half the cap, and sent energy halves with every range.
    Logistic,
    /// Aztec's: growth is steady up to the cap, and sent energy falls steadily with distance.
    Linear,
    /// Aztec's first contracts: a move's reach goes by whole percentages, and pirates are capped too.
    OlderLinear,
}

/// How many voyages may be on their way to one planet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrivalLimit {
    /// This many from its owner, and as many from others.
    EachSide(u8),
    InAll(u8),
}

/// When a planet's space junk becomes a player's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JunkRule {
    /// With the first move that is sent to it.
    FirstMove,
    /// When its owner takes it on, in a step of its own. Until then the planet neither grows nor sends.
    TakenByOwner,
}

/// A move, as the rules see it.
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
