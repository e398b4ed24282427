//! Making room for space junk, by abandoning the planets that contribute least.

use super::{PLAYER, TrialPlayer};
use crate::{
    game::world::rules::JunkRule,
    play::{sim::route_planner::policy::ParticipantIndex, tuning::route as tuning},
};

impl TrialPlayer<'_> {
    pub(super) fn has_junk_room(
        &self,
        participant: ParticipantIndex,
        to: ParticipantIndex,
        abandons: bool,
    ) -> bool {
        let shed = if abandons { self.game.graph.node(self.planet(participant)).stats.junk } else { 0 };
        self.game.rules.junk != JunkRule::FirstMove
            || self.game.stored_state(self.planet(to)).junk <= self.game.junk_room(PLAYER) + shed
    }

    /// Marks for abandoning the planet that contributes least to the targets, so that `waiting` has room for
    /// the junk of `wanted`.
    pub(super) fn evict(&mut self, waiting: ParticipantIndex, wanted: ParticipantIndex) {
        let is_owned = |participant| self.game.stored_state(self.planet(participant)).owner == Some(PLAYER);
        let participants = 0..self.states.len();
        if participants
            .clone()
            .any(|participant| self.states[participant].evicted_to.is_some() && is_owned(participant))
        {
            return;
        }
        let is_spare = |&participant: &ParticipantIndex| {
            participant != waiting
                && participant != wanted
                && self.states[participant].has_captured_all
                && self.policy.can_abandon(self.problem, participant)
                && is_owned(participant)
        };
        let output = |participant: ParticipantIndex| {
            self.timetable[participant].delivered_share
                * self.game.node(self.planet(participant)).stats.energy_growth as f64
        };
        let exit = |participant: ParticipantIndex| {
            let energy = self.game.current_state(self.planet(participant)).energy.0 as f64;
            let mut places = self.policy.receivers(participant).chain(participants.clone());
            places.find(|&to| {
                let is_open = to != participant
                    && !self.states[to].is_closed
                    && self.has_junk_room(participant, to, false);
                is_open
                    && is_owned(to)
                    && self
                        .estimate(participant, to, true)
                        .is_some_and(|estimate| estimate.arriving(energy) > 0.0)
            })
        };
        let mut spare: Vec<_> = participants.clone().filter(is_spare).collect();
        spare.sort_by(|&a, &b| output(a).total_cmp(&output(b)));
        let found = spare.into_iter().find_map(|participant| Some((participant, exit(participant)?)));
        self.work += self.states.len() as u64;
        match found {
            Some((participant, to)) => {
                self.states[participant].evicted_to = Some(to);
                self.update_intent(participant);
            }
            None if self.problem.may_abandon => {
                let pause = (tuning::JUNK_RETRY_TURNS * self.problem.pace().0 as f64)
                    .max((self.now() * tuning::JUNK_RETRY_SHARE).ceil());
                self.states[waiting].intent.time = self.now() + pause.max(1.0);
            }
            None => {}
        }
    }
}
