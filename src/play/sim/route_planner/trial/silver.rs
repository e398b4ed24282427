//! Carrying silver to the planets that are to be upgraded.

use super::{PLAYER, TrialPlayer};
use crate::{
    game::world::{PlanetType, Silver},
    play::sim::route_planner::{
        amounts::{MAX_SHARE_BY_HAND, UNIT},
        policy::ParticipantIndex,
    },
};

impl TrialPlayer<'_> {
    /// The cost of each rank that a participant must still buy.
    fn upgrade_costs(&self, participant: ParticipantIndex) -> impl Iterator<Item = f64> + use<> {
        let bought = self.game.stored_state(self.planet(participant)).upgrades;
        let fifth = self.game.node(self.planet(participant)).stats.silver_cap as f64 / 5.0;
        let ranks = self.policy.participants[participant]
            .ranks_left(bought)
            .zip(bought.total().saturating_add(1)..=u8::MAX);
        ranks.map(move |(_, number)| fifth * f64::from(number))
    }

    /// The silver that a participant held at its last change, plus the silver that is on its way there.
    fn silver_in_hand(&self, participant: ParticipantIndex) -> f64 {
        let planet = self.planet(participant);
        (self.game.stored_state(planet).silver.amount + self.game.inbound(PLAYER, planet).silver).0 as f64
    }

    fn silver_room(&self, participant: ParticipantIndex) -> f64 {
        self.game.node(self.planet(participant)).stats.silver_cap as f64 - self.silver_in_hand(participant)
    }

    /// The silver to add to a move: as much of `held` as the sender can spare, as `to` can hold, and as `to`
    /// and its receivers need for their upgrades.
    pub(super) fn silver_to_send(
        &self,
        participant: ParticipantIndex,
        to: ParticipantIndex,
        held: Silver,
    ) -> Silver {
        if held == Silver::ZERO {
            return held;
        }
        let onward = std::iter::once(to)
            .chain(self.policy.receivers(to))
            .filter(|&participant| !self.states[participant].is_closed);
        let wanted = onward.flat_map(|participant| self.upgrade_costs(participant)).sum::<f64>()
            - self.silver_in_hand(to);
        let is_field = self.problem.planet(self.planet(participant)).kind == PlanetType::AsteroidField;
        let spare = held.0 as f64 * if is_field { MAX_SHARE_BY_HAND } else { 1.0 }
            - self.upgrade_costs(participant).sum::<f64>();
        let units = (spare.min(self.silver_room(to)) / UNIT).floor().min((wanted / UNIT).ceil());
        Silver::from_units(units as u64)
    }

    /// The time at which `participant` can send the silver for the first rank that `to` cannot afford.
    /// Returns `None` if `to` can afford all its ranks.
    pub(super) fn silver_time(&self, participant: ParticipantIndex, to: ParticipantIndex) -> Option<f64> {
        let mut missing = -self.silver_in_hand(to);
        self.upgrade_costs(to).find(|cost| {
            missing += cost;
            missing > 0.0
        })?;
        let state = self.game.stored_state(self.planet(participant));
        let stats = &self.game.node(self.planet(participant)).stats;
        let level = (missing + UNIT) / MAX_SHARE_BY_HAND + self.upgrade_costs(participant).sum::<f64>();
        let to_grow = level - state.silver.amount.0 as f64;
        Some(if level > stats.silver_cap as f64 || missing.max(UNIT) > self.silver_room(to) {
            f64::INFINITY
        } else if to_grow <= 0.0 {
            self.now()
        } else {
            state.updated.0 as f64 + (to_grow / stats.silver_growth as f64).ceil()
        })
    }
}
