//! How much more energy a participant's planet needs.

use super::TrialPlayer;
use crate::{
    game::world::Seconds,
    play::{
        sim::{
            PLAYER,
            engine::{PlanetState, physics},
            route_planner::{amounts::UNIT, policy::ParticipantIndex},
        },
        tuning::route as tuning,
    },
};

impl TrialPlayer<'_> {
    /// Whether the participant's lack depends on when energy arrives, and so must be forecast.
    fn is_contested(&self, participant: ParticipantIndex) -> bool {
        self.problem.is_contested && participant < self.policy.targets
    }

    /// The energy that must land on a planet in this state, to capture it and, for a target, to make it count.
    #[inline]
    fn shortfall_in(&self, participant: ParticipantIndex, state: &PlanetState) -> f64 {
        let stats = &self.game.node(self.planet(participant)).stats;
        let to_fill =
            if participant < self.policy.targets { self.problem.victory_energy(stats) } else { 0.0 };
        if self.game.belongs_to(state, PLAYER) {
            to_fill - state.energy.0 as f64
        } else {
            to_fill + physics::needed_to_take(stats, state.energy).0 as f64 + tuning::DAMAGE_ROUNDING
        }
    }

    /// The energy that must still land on a participant's planet. This does not count the player's voyages
    /// that are on their way.
    pub(super) fn shortfall(&self, participant: ParticipantIndex) -> f64 {
        let planet = self.planet(participant);
        if self.is_contested(participant) {
            self.shortfall_in(participant, &self.game.after_attacks(planet, PLAYER))
        } else {
            self.shortfall_in(participant, &self.game.stored_state(planet))
        }
    }

    /// The most that a target's shortfall can be, however long the trial takes.
    pub(super) fn greatest_shortfall(&self, target: ParticipantIndex) -> f64 {
        let planet = self.planet(target);
        let at_cap =
            || self.problem.defenders(planet) + self.problem.victory_energy(self.problem.stats(planet));
        self.shortfall(target).max(if self.is_contested(target) { at_cap() } else { 0.0 }).max(UNIT)
    }

    /// The part of the [shortfall](Self::shortfall) that is not yet on its way.
    pub(super) fn lack(&self, participant: ParticipantIndex) -> f64 {
        self.lack_after(participant, 0.0)
    }

    /// Like [`Self::lack`], for a move that is sent now and takes this many seconds.
    #[inline]
    pub(super) fn lack_after(&self, participant: ParticipantIndex, seconds: f64) -> f64 {
        let planet = self.planet(participant);
        if !self.is_contested(participant) {
            return self.shortfall(participant) - self.game.inbound(PLAYER, planet).energy.0 as f64;
        }
        if self.problem.condition.forbids_falling {
            // Help that lands after the planet has fallen is too late.
            let attacks = self.game.attacks_on(planet, PLAYER);
            let mut states = attacks.iter().map(|attack| self.game.forecast(planet, attack.arrives));
            if let Some(fallen) = states.find(|state| !self.game.belongs_to(state, PLAYER)) {
                return self.shortfall_in(participant, &fallen);
            }
        }
        let last = self.game.final_state(planet);
        let time = last.updated.max(self.game.now + Seconds(seconds as u64));
        self.shortfall_in(participant, &self.game.grown(planet, last, time))
    }
}
