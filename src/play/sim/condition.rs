//! What a route or a race must achieve.

use super::{PLAYER, PlanetIndex, engine::Game};
use crate::game::world::{Energy, Seconds, Stats};

/// A time that is later than the end of any plan.
pub const FOREVER: Seconds = Seconds(1 << 40);

/// The player must hold `required` of the `targets`, each with enough energy.
#[derive(Clone, Debug)]
pub struct Condition {
    pub targets: Vec<PlanetIndex>,
    pub required: usize,
    pub enough: Enough,
    /// Whether the condition can no longer be met once a target has changed hands.
    pub forbids_falling: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Enough {
    /// A race's target needs this percentage of its cap, for only as long as it takes to claim victory.
    PercentOfCap(u64),
    /// A route's target needs this much, and must also withstand every attack that is under way.
    Energy(Energy),
}

impl Condition {
    /// The energy that a target with these stats must hold in order to count.
    #[inline]
    pub fn energy_for(&self, stats: &Stats) -> Energy {
        match self.enough {
            Enough::PercentOfCap(percent) => Energy(stats.energy_cap.saturating_mul(percent).div_ceil(100)),
            Enough::Energy(energy) => energy,
        }
    }

    /// Whether `target` counts as soon as it holds enough energy.
    #[inline]
    pub fn is_held(&self, game: &Game, target: PlanetIndex) -> bool {
        game.belongs_to(&game.stored_state(target), PLAYER)
            && !self.has_failed_at(game, target)
            && (matches!(self.enough, Enough::PercentOfCap(_)) || game.is_safe(target, PLAYER))
    }

    #[inline]
    pub fn has_failed_at(&self, game: &Game, target: PlanetIndex) -> bool {
        self.forbids_falling && game.stored_state(target).was_captured
    }

    /// Whether the condition is met at `time`, if nothing arrives before then.
    pub fn is_met(&self, game: &Game, time: Seconds) -> bool {
        let counts = |&&target: &&PlanetIndex| {
            self.is_held(game, target)
                && game.state_at(target, time).energy >= self.energy_for(&game.node(target).stats)
        };
        self.targets.iter().filter(counts).count() >= self.required
    }

    /// Runs `game` to the first second in which the condition is met. Returns false if it never is.
    pub fn run_until_met(&self, game: &mut Game) -> bool {
        game.run_until_true(FOREVER, |game, time| self.is_met(game, time))
    }
}
