//! Carrying silver to the planets that are to be upgraded.

use super::{Follower, PLAYER};
use crate::{
    game::world::{PlanetType, Silver},
    play::sim::route_planner::{
        amounts::{BY_HAND, UNIT},
        scheme::RoleIndex,
    },
};

impl Follower<'_> {
    /// What the ranks that a role has yet to buy will cost, one by one.
    fn upgrade_costs(&self, role: RoleIndex) -> impl Iterator<Item = f64> + use<> {
        let bought = self.game.stored_state(self.planet(role)).upgrades;
        let fifth = self.game.node(self.planet(role)).stats.silver_cap as f64 / 5.0;
        let ranks =
            self.scheme.roles[role].ranks_left(bought).zip(bought.total().saturating_add(1)..=u8::MAX);
        ranks.map(move |(_, number)| fifth * f64::from(number))
    }

    /// The silver that a role holds or has on its way, as of its last change.
    fn silver_in_hand(&self, role: RoleIndex) -> f64 {
        let planet = self.planet(role);
        (self.game.stored_state(planet).silver.amount + self.game.inbound(PLAYER, planet).silver).0 as f64
    }

    fn silver_room(&self, role: RoleIndex) -> f64 {
        self.game.node(self.planet(role)).stats.silver_cap as f64 - self.silver_in_hand(role)
    }

    /// As much of `held` as the sender can spare, the receiver can hold, and the roles from there on can use.
    pub(super) fn silver_to_send(&self, role: RoleIndex, to: RoleIndex, held: Silver) -> Silver {
        if held == Silver::ZERO {
            return held;
        }
        let onward =
            std::iter::once(to).chain(self.scheme.sinks(to)).filter(|&role| !self.progress[role].is_closed);
        let wanted = onward.flat_map(|role| self.upgrade_costs(role)).sum::<f64>() - self.silver_in_hand(to);
        let is_field = self.course.planet(self.planet(role)).kind == PlanetType::AsteroidField;
        let spare =
            held.0 as f64 * if is_field { BY_HAND } else { 1.0 } - self.upgrade_costs(role).sum::<f64>();
        let units = (spare.min(self.silver_room(to)) / UNIT).floor().min((wanted / UNIT).ceil());
        Silver::from_units(units as u64)
    }

    /// When a role can pay for the first rank that `to` lacks the silver for, if there is one.
    pub(super) fn silver_time(&self, role: RoleIndex, to: RoleIndex) -> Option<f64> {
        let mut missing = -self.silver_in_hand(to);
        self.upgrade_costs(to).find(|cost| {
            missing += cost;
            missing > 0.0
        })?;
        let state = self.game.stored_state(self.planet(role));
        let stats = &self.game.node(self.planet(role)).stats;
        let level = (missing + UNIT) / BY_HAND + self.upgrade_costs(role).sum::<f64>();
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
