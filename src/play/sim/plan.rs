//! What a player did, step by step. Each list is in the order of time.

use super::{
    PlanetIndex,
    engine::{Action, Branch},
};
use crate::game::world::{Energy, Seconds, Silver};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub moves: Vec<Move>,
    pub upgrades: Vec<Upgrade>,
    pub withdrawals: Vec<Withdrawal>,
    pub junk_taken: Vec<JunkTaken>,
}

impl Plan {
    /// The planets that it sends to, sorted.
    pub fn targets(&self) -> Vec<PlanetIndex> {
        let mut targets: Vec<_> = self.moves.iter().map(|made| made.to).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    /// Every step as the engine takes it, in the order of time.
    pub fn steps(&self) -> Vec<(Seconds, Action)> {
        let moves = self.moves.iter().map(|&Move { time, from, to, sent, silver, abandons, .. }| {
            (
                time,
                if abandons {
                    Action::Abandon { from, to }
                } else {
                    Action::Send { from, to, energy: sent, silver }
                },
            )
        });
        let upgrades = self
            .upgrades
            .iter()
            .map(|&Upgrade { time, planet, branch }| (time, Action::Upgrade { planet, branch }));
        let withdrawals = self
            .withdrawals
            .iter()
            .map(|&Withdrawal { time, planet, silver, .. }| (time, Action::Withdraw { planet, silver }));
        let junk_taken =
            self.junk_taken.iter().map(|&JunkTaken { time, planet }| (time, Action::TakeJunk { planet }));
        let mut steps: Vec<_> = moves.chain(upgrades).chain(withdrawals).chain(junk_taken).collect();
        steps.sort_by_key(|&(time, _)| time);
        steps
    }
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
