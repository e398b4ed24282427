//! Making room for space junk, by abandoning the planets that do least.

use super::{Follower, PLAYER};
use crate::{game::world::rules::JunkRule, play::sim::route_planner::scheme::RoleIndex};

/// If no planet can be given up to make room for junk, it is tried again after this many turns.
const RETRY_TURNS: f64 = 6.0;

impl Follower<'_> {
    pub(super) fn has_junk_room(&self, role: RoleIndex, to: RoleIndex, abandons: bool) -> bool {
        let shed = if abandons { self.game.graph.node(self.planet(role)).stats.junk } else { 0 };
        self.game.rules.junk != JunkRule::FirstMove
            || self.game.stored_state(self.planet(to)).junk <= self.game.junk_room(PLAYER) + shed
    }

    /// Gives up the planet that does least for the targets, so that `waiting` can send to `wanted`.
    pub(super) fn evict(&mut self, waiting: RoleIndex, wanted: RoleIndex) {
        let is_owned = |role| self.game.stored_state(self.planet(role)).owner.is_some();
        let roles = 0..self.progress.len();
        if roles.clone().any(|role| self.progress[role].evicted_to.is_some() && is_owned(role)) {
            return;
        }
        let is_spare = |&role: &RoleIndex| {
            role != waiting
                && role != wanted
                && self.progress[role].has_captured_all
                && self.scheme.can_abandon(self.course, role)
                && is_owned(role)
        };
        let output = |role: RoleIndex| {
            self.timetable[role].worth * self.game.node(self.planet(role)).stats.energy_growth as f64
        };
        let exit = |role: RoleIndex| {
            let energy = self.game.current_state(self.planet(role)).energy.0 as f64;
            let mut places = self.scheme.sinks(role).chain(roles.clone());
            places.find(|&to| {
                let is_open =
                    to != role && !self.progress[to].is_closed && self.has_junk_room(role, to, false);
                is_open
                    && is_owned(to)
                    && self.leg(role, to, true).is_some_and(|leg| leg.arriving(energy) > 0.0)
            })
        };
        let mut spare: Vec<_> = roles.clone().filter(is_spare).collect();
        spare.sort_by(|&a, &b| output(a).total_cmp(&output(b)));
        let found = spare.into_iter().find_map(|role| Some((role, exit(role)?)));
        self.work += self.progress.len() as u64;
        match found {
            Some((role, to)) => {
                self.progress[role].evicted_to = Some(to);
                self.rethink(role);
            }
            None if self.course.may_abandon => {
                let pause = (RETRY_TURNS * self.course.pace().0 as f64).max((self.now() / 16.0).ceil());
                self.progress[waiting].wish.time = self.now() + pause.max(1.0);
            }
            None => {}
        }
    }
}
