//! What a player did, step by step. Each list is in the order of time.

use super::{PlanetIndex, engine::Branch};
use crate::world::{Energy, Seconds, Silver};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub moves: Vec<Move>,
    pub upgrades: Vec<Upgrade>,
    pub withdrawals: Vec<Withdrawal>,
    pub junk_taken: Vec<JunkTaken>,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub time: Seconds,
    pub from: PlanetIndex,
    pub to: PlanetIndex,
    pub sent: Energy,
    pub silver: Silver,
    /// Whether it gives up its source, and so sends all that was there.
    pub abandons: bool,
    pub arriving: Energy,
    pub arrives: Seconds,
    /// Whether it took its target before the game ended.
    pub captures: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Upgrade {
    pub time: Seconds,
    pub planet: PlanetIndex,
    pub branch: Branch,
}

#[derive(Clone, Copy, Debug)]
pub struct Withdrawal {
    pub time: Seconds,
    pub planet: PlanetIndex,
    pub silver: Silver,
    /// What it adds to the player's score in the game.
    pub points: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct JunkTaken {
    pub time: Seconds,
    pub planet: PlanetIndex,
}
