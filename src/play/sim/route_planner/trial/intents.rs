//! Each participant's *intent*: the step that it wants to take next, and when.

use super::{PLAYER, TrialPlayer};
use crate::play::{
    sim::{
        engine::Branch,
        route_planner::{
            amounts::{MoveEstimate, growth_time, to_hold},
            policy::ParticipantIndex,
        },
    },
    tuning::route as tuning,
};

/// The step that one participant wants to take next.
#[derive(Clone, Copy, Default)]
pub struct Intent {
    /// When the participant wants to act. The time is infinite if it has nothing to do until something
    /// changes.
    pub time: f64,
    pub step: IntendedStep,
    pub to: Option<ParticipantIndex>,
    pub is_urgent: bool,
    /// Whether the intent must be worked out again after any change at `to`.
    pub is_waiting: bool,
    pub is_feed: bool,
    pub is_last_move: bool,
}

#[derive(Clone, Copy, Default)]
pub enum IntendedStep {
    #[default]
    TakeJunk,
    Upgrade(Branch),
    Send(Amount),
    Abandon,
}

/// The energy to send: everything except `kept`, but at least `least` and at most `most`.
#[derive(Clone, Copy)]
pub struct Amount {
    pub least: f64,
    pub most: f64,
    pub kept: f64,
}

impl Amount {
    fn all_but(kept: f64) -> Self {
        Self { least: 0.0, most: f64::INFINITY, kept }
    }
}

impl Intent {
    pub fn none() -> Self {
        Self { time: f64::INFINITY, ..Self::default() }
    }

    fn urgent(time: f64, step: IntendedStep, to: Option<ParticipantIndex>) -> Self {
        Self { time, step, to, is_urgent: true, ..Self::default() }
    }

    fn or_sooner(self, other: Self) -> Self {
        if other.time < self.time { other } else { self }
    }
}

impl TrialPlayer<'_> {
    pub(super) fn intent(&mut self, participant: ParticipantIndex) -> Intent {
        let planet = self.planet(participant);
        let state = self.game.stored_state(planet);
        if state.owner != Some(PLAYER) {
            return Intent::none();
        }
        if state.awaits_junk {
            return Intent::urgent(self.now(), IntendedStep::TakeJunk, None);
        }
        if let Some(to) = self.states[participant].evicted_to {
            return Intent::urgent(self.now(), IntendedStep::Abandon, Some(to));
        }
        if let Some(branch) = self.policy.participants[participant].ranks_left(state.upgrades).next()
            && self.game.upgrade_cost(planet).is_some_and(|cost| cost <= state.silver.amount)
        {
            return Intent::urgent(self.now(), IntendedStep::Upgrade(branch), None);
        }
        if !self.states[participant].has_captured_all {
            match self.next_capture(participant) {
                Some((to, is_last)) => {
                    return self.capture(participant, to, is_last).unwrap_or_else(Intent::none);
                }
                None => self.states[participant].has_captured_all = true,
            }
        }
        let is_open = |&receiver: &ParticipantIndex| {
            !self.states[receiver].is_closed && (receiver >= self.policy.targets || self.lack(receiver) > 0.0)
        };
        let receiver = self.policy.receivers(participant).find(is_open);
        receiver.and_then(|to| self.feed(participant, to)).unwrap_or_else(Intent::none)
    }

    pub(super) fn estimate(
        &self,
        participant: ParticipantIndex,
        to: ParticipantIndex,
        abandons: bool,
    ) -> Option<MoveEstimate> {
        let from = self.planet(participant);
        self.problem.estimate(from, self.planet(to), &self.game.node(from).stats, abandons)
    }

    fn cap(&self, participant: ParticipantIndex) -> f64 {
        self.game.node(self.planet(participant)).stats.energy_cap as f64
    }

    /// The time at which a participant's planet will hold `level` energy, if nothing arrives.
    fn time_of(&self, participant: ParticipantIndex, level: f64) -> f64 {
        let state = self.game.stored_state(self.planet(participant));
        let stats = &self.game.node(self.planet(participant)).stats;
        state.updated.0 as f64 + growth_time(self.game.rules.energy, stats, state.energy.0 as f64, level)
    }

    /// Whether a participant's planet holds `level` energy, or will reach it before growth has almost
    /// stopped.
    fn can_hold(&self, participant: ParticipantIndex, level: f64) -> bool {
        level
            <= (tuning::NEARLY_FULL * self.cap(participant))
                .max(self.game.stored_state(self.planet(participant)).energy.0 as f64)
    }

    /// The next participant that `attacker` must capture, and whether that capture is the attacker's last.
    fn next_capture(&self, attacker: ParticipantIndex) -> Option<(ParticipantIndex, bool)> {
        let participants = &self.policy.participants;
        let is_left = |&participant: &ParticipantIndex| {
            participants[participant].attacker == Some(attacker)
                && !self.states[participant].is_closed
                && self.lack(participant) > 0.0
        };
        let mut left = (0..participants.len()).filter(is_left);
        let first = left.next()?;
        Some(left.fold((first, true), |(next, _), participant| {
            (
                if participants[participant].capture_order < participants[next].capture_order {
                    participant
                } else {
                    next
                },
                false,
            )
        }))
    }

    /// The intent to capture `to`: in one move if that is possible, and otherwise in several.
    fn capture(&self, participant: ParticipantIndex, to: ParticipantIndex, is_last: bool) -> Option<Intent> {
        let orders = &self.policy.participants[to];
        let cap = self.cap(participant);
        let lack = self.lack(to);
        let wanted = lack + orders.capture_surplus * self.cap(to);
        let attack_level = orders.attack_share * cap;

        if is_last
            && self.policy.participants[participant].feeds == 0
            && self.policy.can_abandon(self.problem, participant)
        {
            let estimate = self.estimate(participant, to, true)?;
            let least = estimate.needed_for(lack);
            if self.can_hold(participant, least) {
                let level = attack_level.min(estimate.needed_for(wanted)).max(least);
                return Some(Intent::urgent(
                    self.time_of(participant, level),
                    IntendedStep::Abandon,
                    Some(to),
                ));
            }
        }
        let estimate = self.estimate(participant, to, false)?;
        let in_one_move =
            Some(estimate.needed_for(lack)).filter(|&sent| self.can_hold(participant, to_hold(sent, 0.0)));
        let least =
            in_one_move.unwrap_or_else(|| estimate.needed_for(lack.min(tuning::MIN_ARRIVING_SHARE * cap)));
        let amount =
            Amount { least, most: estimate.needed_for(wanted), kept: orders.attack_keep_share * cap };
        let level = attack_level.min(to_hold(amount.most, amount.kept)).max(to_hold(least, 0.0));
        Some(Intent::urgent(self.time_of(participant, level), IntendedStep::Send(amount), Some(to)))
    }

    /// The intent to feed `to`. It is whichever of these comes first: a usual feed, the participant's last
    /// move, a move that completes a target, or a delivery of silver.
    fn feed(&self, participant: ParticipantIndex, to: ParticipantIndex) -> Option<Intent> {
        let orders = &self.policy.participants[participant];
        let state = &self.states[participant];
        let stats = &self.game.node(self.planet(participant)).stats;
        let cap = stats.energy_cap as f64;
        let floor = if participant < self.policy.targets { self.problem.victory_energy(stats) } else { 0.0 };
        let abandons = self.policy.can_abandon(self.problem, participant);
        let estimate = self.estimate(participant, to, false)?;
        let final_estimate = if abandons { self.estimate(participant, to, true)? } else { estimate };
        let with_everything = |arriving: f64| {
            let sent = final_estimate.needed_for(arriving);
            if abandons {
                (sent, IntendedStep::Abandon)
            } else {
                (to_hold(sent, floor), IntendedStep::Send(Amount::all_but(floor)))
            }
        };
        let (least_level, everything) = with_everything(tuning::MIN_ARRIVING_SHARE * cap);

        let last_move =
            if state.has_made_last_move { f64::INFINITY } else { self.timetable[participant].last_move };
        let amount = Amount {
            least: estimate.needed_for(tuning::MIN_ARRIVING_SHARE * cap),
            ..Amount::all_but(floor.max(orders.keep_share * cap))
        };
        let mut intent = if abandons && state.feeds >= orders.feeds {
            Intent::urgent(
                self.time_of(participant, least_level.max(orders.send_share * cap)),
                IntendedStep::Abandon,
                Some(to),
            )
        } else {
            let time =
                self.time_of(participant, to_hold(amount.least, amount.kept).max(orders.send_share * cap));
            let saves_from = last_move - orders.saving_time * cap / (stats.energy_growth as f64).max(1.0);
            let time = if time.max(self.now()) < saves_from { time } else { f64::INFINITY };
            Intent {
                time,
                step: IntendedStep::Send(amount),
                to: Some(to),
                is_feed: true,
                ..Intent::default()
            }
        };
        if last_move < intent.time.max(self.now()) {
            let time = last_move.max(self.time_of(participant, least_level));
            intent = Intent { is_last_move: true, ..Intent::urgent(time, everything, Some(to)) };
        }
        if to < self.policy.targets {
            let (level, step) = with_everything(self.lack_after(to, final_estimate.seconds()));
            let time = self.time_of(participant, level);
            if time <= intent.time.max(self.now()) {
                intent = Intent::urgent(time, step, Some(to));
            }
        }
        if stats.silver_growth > 0 || self.game.stored_state(self.planet(participant)).silver.amount.0 > 0 {
            let Some(silver_time) = self.silver_time(participant, to) else { return Some(intent) };
            let time = silver_time.max(self.time_of(participant, to_hold(amount.least, floor)));
            intent = Intent {
                is_waiting: true,
                ..intent.or_sooner(Intent::urgent(time, IntendedStep::Send(amount), Some(to)))
            };
        }
        Some(intent)
    }
}
