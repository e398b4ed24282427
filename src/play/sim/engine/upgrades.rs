//! Upgrades: what each rank costs, and what it changes.

use super::Refusal;
use crate::game::world::{Planet, PlanetType, Silver, Space, Stats};
use serde::Serialize;
use strum::Display;

/// The most ranks that one branch can have.
const MAX_BRANCH_RANK: u8 = 4;

/// A branch of upgrades. The order is the contract's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Branch {
    Defense,
    Range,
    Speed,
}

impl Branch {
    pub const ALL: [Self; 3] = [Self::Defense, Self::Range, Self::Speed];

    /// `stats` after one more rank.
    pub fn applied_to(self, mut stats: Stats) -> Stats {
        let own = match self {
            Self::Defense => (&mut stats.defense, 120),
            Self::Range => (&mut stats.range, 125),
            Self::Speed => (&mut stats.speed, 175),
        };
        for (stat, percent) in [own, (&mut stats.energy_cap, 120), (&mut stats.energy_growth, 120)] {
            *stat = stat.saturating_mul(percent) / 100;
        }
        stats
    }
}

/// The ranks that a planet has in each [`Branch`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Upgrades(pub [u8; 3]);

impl Upgrades {
    /// How many ranks `planet` can have in all.
    pub fn limit(planet: &Planet) -> u8 {
        match planet.space {
            _ if planet.kind != PlanetType::Planet || planet.level == 0 => 0,
            Space::Nebula => 3,
            Space::Space => 4,
            Space::DeepSpace | Space::DeadSpace => 5,
        }
    }

    pub fn total(self) -> u8 {
        self.0.into_iter().fold(0, u8::saturating_add)
    }

    pub fn has_room_in(self, branch: Branch) -> bool {
        self.0[branch as usize] < MAX_BRANCH_RANK
    }

    /// What the next rank costs, in any branch.
    pub fn next_cost(self, planet: &Planet, stats: &Stats) -> Result<Silver, Refusal> {
        match Self::limit(planet) {
            0 => Err(Refusal::NotUpgradable),
            limit if self.total() >= limit => Err(Refusal::FullyUpgraded),
            _ => Ok(Silver(stats.silver_cap * u64::from(self.total() + 1) / 5)),
        }
    }

    /// `stats` after all these ranks. The contract rounds after each rank, so buying them in another order
    /// can give slightly different stats.
    pub fn applied_to(self, stats: Stats) -> Stats {
        let ranks = Branch::ALL.into_iter().zip(self.0);
        let bought = ranks.flat_map(|(branch, count)| std::iter::repeat_n(branch, count.into()));
        bought.fold(stats, |stats, branch| branch.applied_to(stats))
    }
}
