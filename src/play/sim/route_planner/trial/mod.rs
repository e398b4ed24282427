//! Playing a *trial*: following a policy on the engine, one step a turn, to see how near it gets to the
//! objective.

mod intents;
mod junk;
mod lack;
mod silver;

use super::{
    amounts::{UNIT, growth_time},
    policy::{ParticipantIndex, Policy, TimetableEntry},
    problem::Problem,
};
use crate::{
    game::world::{Energy, Seconds},
    play::{
        sim::{
            PLAYER, PlanetIndex,
            by_hand::Sliders,
            engine::{Action, Game},
        },
        tuning::route as tuning,
    },
};
use intents::{Amount, IntendedStep, Intent};

/// The result of playing a policy.
#[derive(Clone)]
pub struct Trial {
    pub steps: Vec<(Seconds, Action)>,
    pub is_won: bool,
    /// The time at which the trial won. If it lost, the time at which its last energy reached a target, or
    /// the policy's finishing time if that is later.
    pub seconds: f64,
    /// The energy that reached the targets, as a share of the energy that they needed.
    pub delivered: f64,
    /// A count of the work that the trial took, which stands in for computing time.
    pub work: u64,
}

pub fn play_trial(problem: &Problem, policy: &Policy) -> Trial {
    let state = ParticipantState { intent: Intent::none(), ..ParticipantState::default() };
    let mut player = TrialPlayer {
        problem,
        policy,
        timetable: policy.timetable(problem),
        game: problem.start.clone(),
        states: vec![state; policy.participants.len()],
        steps: Vec::with_capacity(128),
        free_at: 0.0,
        last_delivery: 0.0,
        least_lack: f64::INFINITY,
        work: tuning::WORK_PER_TRIAL + tuning::WORK_PER_PARTICIPANT * policy.participants.len() as u64,
    };
    player.run()
}

/// What one participant has done so far in a trial, and what it wants to do next.
#[derive(Clone, Copy, Default)]
struct ParticipantState {
    intent: Intent,
    has_captured_all: bool,
    feeds: u8,
    has_made_last_move: bool,
    /// Whether the planet has been abandoned or is about to be. Nothing more is then sent to it.
    is_closed: bool,
    /// If the planet must be abandoned to make room for junk, the participant that its energy goes to.
    evicted_to: Option<ParticipantIndex>,
}

/// Plays one policy on its own copy of the game.
struct TrialPlayer<'a> {
    problem: &'a Problem<'a>,
    policy: &'a Policy,
    timetable: Vec<TimetableEntry>,
    game: Game<'a>,
    states: Vec<ParticipantState>,
    steps: Vec<(Seconds, Action)>,
    /// When the pause after the last step ends.
    free_at: f64,
    last_delivery: f64,
    /// In a contested problem, the least that the targets have lacked just after a delivery.
    least_lack: f64,
    work: u64,
}

impl TrialPlayer<'_> {
    fn run(&mut self) -> Trial {
        let needed: f64 = (0..self.policy.targets).map(|target| self.greatest_shortfall(target)).sum();
        let end = tuning::OVERTIME * self.policy.finish;
        (0..self.states.len()).for_each(|participant| self.update_intent(participant));
        let mut victory = self.victory_time();
        let mut turns = 0;
        while !self.problem.is_cancelled() {
            let (turn, participant) = self.next_turn();
            let arrival = self.game.next_arrival().map_or(f64::INFINITY, |time| time.0 as f64);
            let has_turn = turn < victory.min(end)
                && turns < tuning::MAX_TURNS_PER_STEP * tuning::MAX_STEPS
                && self.steps.len() < tuning::MAX_STEPS;
            let touched = if arrival.is_finite() && arrival <= victory && (arrival <= turn || !has_turn) {
                self.land(Seconds(arrival as u64))
            } else if has_turn {
                turns += 1;
                self.game.run_until(Seconds(turn as u64));
                self.take_turn(participant);
                Some(participant)
            } else {
                break;
            };
            if let Some(target) = touched.filter(|&participant| participant < self.policy.targets) {
                if self.problem.condition.has_failed_at(&self.game, self.planet(target)) {
                    break;
                }
                victory = self.victory_time();
            }
        }
        let is_won = victory.is_finite();
        let shortfalls = (0..self.policy.targets).map(|target| self.shortfall(target));
        let lacking = match is_won {
            true => shortfalls.fold(f64::MIN, f64::max).min(0.0),
            false if self.problem.is_contested => self.least_lack.min(needed),
            false => shortfalls.map(|shortfall| shortfall.max(0.0)).sum(),
        };
        Trial {
            steps: std::mem::take(&mut self.steps),
            is_won,
            seconds: if is_won { victory } else { self.last_delivery.max(self.policy.finish) },
            delivered: 1.0 - lacking / needed,
            work: self.work,
        }
    }

    fn now(&self) -> f64 {
        self.game.now.0 as f64
    }

    fn planet(&self, participant: ParticipantIndex) -> PlanetIndex {
        self.policy.participants[participant].planet
    }

    /// The time of the next turn, and the participant that gets it. Among the participants that are ready by
    /// then, urgent intents go first, and then the participant that has waited longest.
    fn next_turn(&self) -> (f64, ParticipantIndex) {
        let earliest = self.free_at.max(self.now());
        let mut best = ((f64::INFINITY, true, 0.0), 0);
        for (participant, ParticipantState { intent, .. }) in self.states.iter().enumerate() {
            let key = (intent.time.max(earliest), !intent.is_urgent, intent.time);
            if key < best.0 {
                best = (key, participant);
            }
        }
        (best.0.0, best.1)
    }

    /// The time at which every target will count, if nothing more happens.
    fn victory_time(&self) -> f64 {
        let counts_from = |target| {
            if !self.problem.condition.is_held(&self.game, self.planet(target)) {
                return f64::INFINITY;
            }
            let state = self.game.stored_state(self.planet(target));
            let stats = &self.game.node(self.planet(target)).stats;
            let energy = state.energy.0 as f64;
            let wait = growth_time(self.game.rules.energy, stats, energy, self.problem.victory_energy(stats));
            if state.awaits_junk && wait > 0.0 { f64::INFINITY } else { state.updated.0 as f64 + wait }
        };
        (0..self.policy.targets).map(counts_from).fold(self.now(), f64::max)
    }

    fn update_intent(&mut self, participant: ParticipantIndex) {
        self.work += 1;
        self.states[participant].intent = self.intent(participant);
    }

    /// Updates the intents of the participants that are waiting on `changed`. If `changed` now lacks less
    /// energy, also updates the participants that could supply the rest in one move.
    fn notify(&mut self, changed: ParticipantIndex, has_less_lack: bool) {
        let lack = if has_less_lack { self.lack(changed) } else { 0.0 };
        for participant in 0..self.states.len() {
            let intent = &self.states[participant].intent;
            let could_finish =
                || lack > 0.0 && lack < self.game.node(self.planet(participant)).stats.energy_cap as f64;
            if intent.to == Some(changed) && (intent.is_waiting || could_finish()) {
                self.update_intent(participant);
            }
        }
    }

    /// Lands one voyage, and returns the participant that it reached. A voyage that was already under way at the start
    /// may reach a planet that is not a participant.
    fn land(&mut self, time: Seconds) -> Option<ParticipantIndex> {
        let voyage = self.game.advance(time).expect("a voyage lands then").voyage;
        self.work += tuning::WORK_PER_ARRIVAL;
        let participant = self.policy.find(voyage.to)?;
        let is_target = participant < self.policy.targets;
        if is_target && voyage.player == PLAYER {
            self.last_delivery = self.now();
        }
        if is_target
            && self.problem.is_contested
            && !self.problem.condition.has_failed_at(&self.game, voyage.to)
        {
            let lack = (0..self.policy.targets).map(|target| self.shortfall(target).max(0.0)).sum();
            self.least_lack = self.least_lack.min(lack);
            // The planets that feed this target may have stopped, because enough seemed to be on its way.
            (0..self.states.len()).for_each(|other| self.update_intent(other));
        } else {
            self.update_intent(participant);
            self.notify(participant, false);
        }
        Some(participant)
    }

    /// Updates a participant's intent, and carries it out if it is still due.
    fn take_turn(&mut self, participant: ParticipantIndex) {
        self.update_intent(participant);
        let intent = self.states[participant].intent;
        if intent.time > self.now() {
            return;
        }
        self.states[participant].intent.time = f64::INFINITY;
        let Some(action) = self.action(participant, intent) else { return };
        self.work += tuning::WORK_PER_ACTION;
        if self.game.act(PLAYER, action).is_err() {
            return;
        }
        self.steps.push((self.game.now, action));
        self.free_at = self.now() + self.problem.pace().0 as f64;

        let state = &mut self.states[participant];
        state.feeds = state.feeds.saturating_add(intent.is_feed.into()).min(u8::MAX - 1);
        state.has_made_last_move |= intent.is_last_move;
        self.update_intent(participant);
        if matches!(action, Action::Abandon { .. }) {
            // Any participant may have been waiting for room for junk.
            for other in 0..self.states.len() {
                if self.states[other].intent.is_waiting {
                    self.update_intent(other);
                }
            }
        }
        if let Some(to) = intent.to {
            self.notify(to, true);
        }
        if participant < self.policy.targets {
            // The planets that feed this target may have stopped because it was full.
            (0..self.states.len()).for_each(|other| self.update_intent(other));
        } else {
            self.notify(participant, false);
        }
    }

    /// The action that carries out `intent`. Returns `None` if something else must happen first, and the
    /// participant then waits for that.
    fn action(&mut self, participant: ParticipantIndex, intent: Intent) -> Option<Action> {
        let from = self.planet(participant);
        if self.game.has_imminent_arrival(from) {
            return None;
        }
        let (to, amount) = match intent.step {
            IntendedStep::TakeJunk => return Some(Action::TakeJunk { planet: from }),
            IntendedStep::Upgrade(branch) => return Some(Action::Upgrade { planet: from, branch }),
            IntendedStep::Send(amount) => (intent.to?, Some(amount)),
            IntendedStep::Abandon => (intent.to?, None),
        };
        self.states[participant].is_closed |= amount.is_none();
        self.states[participant].intent.is_waiting = true;
        if !self.game.accepts_voyage(PLAYER, self.planet(to))
            || (amount.is_none() && !self.game.can_abandon(from))
        {
            return None;
        }
        if !self.has_junk_room(participant, to, amount.is_none()) {
            self.evict(participant, to);
            return None;
        }
        let Some(Amount { least, most, kept }) = amount else {
            return Some(Action::Abandon { from, to: self.planet(to) });
        };
        let state = self.game.current_state(from);
        let units = (((state.energy.0 as f64 - kept).min(most) / UNIT).floor()).max((least / UNIT).ceil());
        let silver = self.silver_to_send(participant, to, state.silver.amount);
        let sliders = Sliders::to_send(&self.game, from, &state, Energy::from_units(units as u64), silver);
        Some(sliders.least_action(from, self.planet(to), &state))
    }
}
