//! The engine's physics, solved backwards: how much energy must be sent, and how long that energy takes to
//! grow.
//!
//! Energy is in thousandths. These estimates only guide the search. The engine decides what really happens.

use crate::{
    game::world::{Energy, Stats, rules::EnergyRules},
    play::{
        sim::{Edge, by_hand::MOST_PERCENT, engine::physics},
        tuning::route as tuning,
    },
};

/// The largest share of a planet's energy or silver that a person can send.
pub const MAX_SHARE_BY_HAND: f64 = MOST_PERCENT as f64 / 100.0;
/// One displayed unit, in thousandths. A person can send only whole units.
pub const UNIT: f64 = 1000.0;
/// A planet can stay one thousandth short of its cap for up to this many times cap / growth seconds.
const STALL_AT_CAP: f64 = 11.1;

/// Estimates for a move along one edge, from a planet with given stats.
#[derive(Clone, Copy)]
pub struct MoveEstimate {
    rules: EnergyRules,
    stats: Stats,
    edge: Edge,
}

impl MoveEstimate {
    pub fn new(rules: EnergyRules, stats: Stats, edge: Edge) -> Self {
        Self { rules, stats, edge }
    }

    pub fn seconds(&self) -> f64 {
        self.edge.time.0 as f64
    }

    pub fn arriving(&self, sent: f64) -> f64 {
        physics::arriving(self.rules, &self.stats, self.edge.decay, Energy(sent as u64)).0 as f64
    }

    /// The least energy to send so that `wanted` arrives. The result may be more than the planet can hold, or
    /// infinite.
    pub fn needed_for(&self, wanted: f64) -> f64 {
        let cap = self.stats.energy_cap as f64;
        if self.rules == EnergyRules::Logistic {
            return (wanted + cap / 20.0) / self.edge.decay + 1.0;
        }
        if self.arriving(cap) < wanted {
            return f64::INFINITY;
        }
        let mut too_little = 0.0;
        let mut enough = cap;
        for _ in 0..tuning::BISECTION_STEPS {
            let middle = f64::midpoint(too_little, enough);
            if self.arriving(middle) < wanted {
                too_little = middle;
            } else {
                enough = middle;
            }
        }
        enough
    }
}

/// The energy that a planet must hold so that a person can send `sent` and leave `kept` behind.
pub fn to_hold(sent: f64, kept: f64) -> f64 {
    let whole = sent + UNIT;
    (whole / MAX_SHARE_BY_HAND).max(whole + kept)
}

/// The seconds in which an owned planet grows from `energy` to `level`, or infinity if it never does.
pub fn growth_time(rules: EnergyRules, stats: &Stats, energy: f64, level: f64) -> f64 {
    let cap = stats.energy_cap as f64;
    let growth = stats.energy_growth as f64;
    if energy >= level {
        0.0
    } else if level > cap || growth == 0.0 {
        f64::INFINITY
    } else if rules != EnergyRules::Logistic {
        ((level - energy) / growth).ceil()
    } else if level == cap {
        (STALL_AT_CAP * cap / growth).ceil()
    } else {
        (cap / (4.0 * growth) * ((cap / energy - 1.0) / (cap / level - 1.0)).ln()).ceil()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::world::{PlanetType, Seconds};

    #[test]
    fn they_undo_the_engines_physics() {
        for rules in [EnergyRules::Logistic, EnergyRules::Linear] {
            let stats =
                Stats { energy_cap: 6_000_000, energy_growth: 25_000, range: 591, ..Stats::default() };
            let decay = physics::decay(rules, &stats, 700);
            let estimate =
                MoveEstimate::new(rules, stats, Edge { to: 0, distance: 700, time: Seconds(9), decay });
            let sent = estimate.needed_for(1e6);
            assert!(estimate.arriving(sent) >= 1e6 && estimate.arriving(0.98 * sent) < 1e6);

            let seconds = growth_time(rules, &stats, 1e5, 4e6) as u64;
            let after = |seconds| {
                physics::grown(rules, &stats, PlanetType::Planet, Energy(100_000), Seconds(seconds)).0
            };
            assert!(after(seconds) >= 4_000_000 && after(seconds - 1) < 4_000_000);
            assert_eq!(growth_time(rules, &stats, 1e5, 7e6), f64::INFINITY);
        }
    }
}
