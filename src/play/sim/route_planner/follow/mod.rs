//! Follows a scheme on the engine, one step a turn, and says how near it came to the objective.

mod junk;
mod silver;
mod wishes;

use super::{
    amounts::{UNIT, growth_time},
    course::{Course, PLAYER},
    scheme::{RoleIndex, Scheme, Timing},
};
use crate::{
    game::world::{Energy, Seconds},
    play::sim::{
        PlanetIndex,
        engine::{Action, Game, physics},
        strategy::most_by_hand,
    },
};
use wishes::{Amount, Step, Wish};

/// No plan has more steps.
pub const MAX_STEPS: usize = 2000;
/// A run may go on for this long after the scheme's finish, as a factor.
const OVERTIME: f64 = 1.08;
/// Each wave's damage is rounded down, so an attack in several needs a little more, in thousandths.
const ROUNDING: f64 = 40.0;

/// How a scheme did.
#[derive(Clone)]
pub struct Run {
    pub steps: Vec<(Seconds, Action)>,
    pub is_won: bool,
    /// When it won or, if it did not, when its last energy reached a target.
    pub seconds: f64,
    /// The energy that reached the targets, as a share of what they needed.
    pub delivered: f64,
    /// A count of the work done, which stands in for the time that it took.
    pub work: u64,
}

pub fn follow(course: &Course, scheme: &Scheme) -> Run {
    let progress = Progress { wish: Wish::none(), ..Progress::default() };
    let mut follower = Follower {
        course,
        scheme,
        timetable: scheme.timetable(course),
        game: course.start.clone(),
        progress: vec![progress; scheme.roles.len()],
        steps: Vec::with_capacity(128),
        free_at: 0.0,
        last_delivery: 0.0,
        work: 20 + 3 * scheme.roles.len() as u64,
    };
    follower.run()
}

/// How far one role has got.
#[derive(Clone, Copy, Default)]
struct Progress {
    wish: Wish,
    has_captured_all: bool,
    feeds: u8,
    has_made_last_move: bool,
    /// Whether it has been abandoned or is about to be, so that nothing more is sent to it.
    is_closed: bool,
    /// Where it must go, to make room for another planet's junk.
    evicted_to: Option<RoleIndex>,
}

struct Follower<'a> {
    course: &'a Course<'a>,
    scheme: &'a Scheme,
    timetable: Vec<Timing>,
    game: Game<'a>,
    progress: Vec<Progress>,
    steps: Vec<(Seconds, Action)>,
    /// When the pause after the last step ends.
    free_at: f64,
    last_delivery: f64,
    work: u64,
}

impl Follower<'_> {
    fn run(&mut self) -> Run {
        let needed: f64 = (0..self.scheme.targets).map(|target| self.shortfall(target).max(UNIT)).sum();
        let end = OVERTIME * self.scheme.finish;
        (0..self.progress.len()).for_each(|role| self.rethink(role));
        let mut victory = self.victory_time();
        let mut turns = 0;
        while !self.course.is_cancelled() {
            let (turn, role) = self.next_turn();
            let arrival = self.game.next_arrival().map_or(f64::INFINITY, |time| time.0 as f64);
            let has_turn = turn < victory.min(end) && turns < 2 * MAX_STEPS && self.steps.len() < MAX_STEPS;
            let touched = if arrival.is_finite() && arrival <= victory && (arrival <= turn || !has_turn) {
                self.land(Seconds(arrival as u64))
            } else if has_turn {
                turns += 1;
                self.game.run_until(Seconds(turn as u64));
                self.take_turn(role);
                role
            } else {
                break;
            };
            if touched < self.scheme.targets {
                victory = self.victory_time();
            }
        }
        let is_won = victory.is_finite();
        let shortfalls = (0..self.scheme.targets).map(|target| self.shortfall(target));
        let lacking = match is_won {
            true => shortfalls.fold(f64::MIN, f64::max).min(0.0),
            false => shortfalls.map(|shortfall| shortfall.max(0.0)).sum(),
        };
        Run {
            steps: std::mem::take(&mut self.steps),
            is_won,
            seconds: if is_won { victory } else { self.last_delivery.max(self.scheme.finish) },
            delivered: 1.0 - lacking / needed,
            work: self.work,
        }
    }

    fn now(&self) -> f64 {
        self.game.now.0 as f64
    }

    fn planet(&self, role: RoleIndex) -> PlanetIndex {
        self.scheme.roles[role].planet
    }

    /// Of the roles that are ready when the pause ends, the urgent go first, and then the longest waiting.
    fn next_turn(&self) -> (f64, RoleIndex) {
        let earliest = self.free_at.max(self.now());
        let mut best = ((f64::INFINITY, true, 0.0), 0);
        for (role, Progress { wish, .. }) in self.progress.iter().enumerate() {
            let key = (wish.time.max(earliest), !wish.is_urgent, wish.time);
            if key < best.0 {
                best = (key, role);
            }
        }
        (best.0.0, best.1)
    }

    /// When every target will count, if nothing more happens.
    fn victory_time(&self) -> f64 {
        let counts_from = |target| {
            let state = self.game.stored_state(self.planet(target));
            let stats = &self.game.node(self.planet(target)).stats;
            let energy = state.energy.0 as f64;
            let wait = growth_time(self.game.rules.energy, stats, energy, self.course.victory_energy(stats));
            if state.owner.is_some() { state.updated.0 as f64 + wait } else { f64::INFINITY }
        };
        (0..self.scheme.targets).map(counts_from).fold(self.now(), f64::max)
    }

    /// The energy that must still land on a role's planet to take it and, if it is a target, to make it count.
    fn shortfall(&self, role: RoleIndex) -> f64 {
        let state = self.game.stored_state(self.planet(role));
        let stats = &self.game.node(self.planet(role)).stats;
        let to_fill = if role < self.scheme.targets { self.course.victory_energy(stats) } else { 0.0 };
        match state.owner {
            Some(_) => to_fill - state.energy.0 as f64,
            None => to_fill + physics::needed_to_take(stats, state.energy).0 as f64 + ROUNDING,
        }
    }

    /// The part of that which is not yet on its way.
    fn lack(&self, role: RoleIndex) -> f64 {
        self.shortfall(role) - self.game.inbound(PLAYER, self.planet(role)).energy.0 as f64
    }

    fn rethink(&mut self, role: RoleIndex) {
        self.work += 1;
        self.progress[role].wish = self.wish(role);
    }

    /// Lets the roles that wait on `changed` think again, and those that could now finish it off.
    fn notify(&mut self, changed: RoleIndex, has_less_lack: bool) {
        let lack = if has_less_lack { self.lack(changed) } else { 0.0 };
        for role in 0..self.progress.len() {
            let wish = &self.progress[role].wish;
            let could_finish =
                || lack > 0.0 && lack < self.game.node(self.planet(role)).stats.energy_cap as f64;
            if wish.to == Some(changed) && (wish.is_waiting || could_finish()) {
                self.rethink(role);
            }
        }
    }

    /// Lands one voyage, and returns the role that it reached.
    fn land(&mut self, time: Seconds) -> RoleIndex {
        let arrival = self.game.advance(time).expect("a voyage lands then");
        let role = self.scheme.find(arrival.voyage.to).expect("moves go to roles");
        if role < self.scheme.targets {
            self.last_delivery = self.now();
        }
        self.work += 2;
        self.rethink(role);
        self.notify(role, false);
        role
    }

    /// Does what a role wishes, if it still does.
    fn take_turn(&mut self, role: RoleIndex) {
        self.rethink(role);
        let wish = self.progress[role].wish;
        if wish.time > self.now() {
            return;
        }
        self.progress[role].wish.time = f64::INFINITY;
        let Some(action) = self.action(role, wish) else { return };
        self.work += 3;
        if self.game.act(PLAYER, action).is_err() {
            return;
        }
        self.steps.push((self.game.now, action));
        self.free_at = self.now() + self.course.pace().0 as f64;

        let progress = &mut self.progress[role];
        progress.feeds = progress.feeds.saturating_add(wish.is_feed.into()).min(u8::MAX - 1);
        progress.has_made_last_move |= wish.is_last_move;
        self.rethink(role);
        if matches!(action, Action::Abandon { .. }) {
            // Any role may have been waiting for room for junk.
            for other in 0..self.progress.len() {
                if self.progress[other].wish.is_waiting {
                    self.rethink(other);
                }
            }
        }
        if let Some(to) = wish.to {
            self.notify(to, true);
        }
        if role < self.scheme.targets {
            // Its feeders may have found it full.
            (0..self.progress.len()).for_each(|other| self.rethink(other));
        } else {
            self.notify(role, false);
        }
    }

    /// `None` if something must happen first, which the role then waits for.
    fn action(&mut self, role: RoleIndex, wish: Wish) -> Option<Action> {
        let from = self.planet(role);
        let (to, amount) = match wish.step {
            Step::TakeJunk => return Some(Action::TakeJunk { planet: from }),
            Step::Upgrade(branch) => return Some(Action::Upgrade { planet: from, branch }),
            Step::Send(amount) => (wish.to?, Some(amount)),
            Step::Abandon => (wish.to?, None),
        };
        self.progress[role].is_closed |= amount.is_none();
        self.progress[role].wish.is_waiting = true;
        if !self.game.accepts_voyage(PLAYER, self.planet(to))
            || (amount.is_none() && !self.game.can_abandon(from))
        {
            return None;
        }
        if !self.has_junk_room(role, to, amount.is_none()) {
            self.evict(role, to);
            return None;
        }
        let Some(Amount { least, most, kept }) = amount else {
            return Some(Action::Abandon { from, to: self.planet(to) });
        };
        let state = self.game.current_state(from);
        let units = (((state.energy.0 as f64 - kept).min(most) / UNIT).floor()).max((least / UNIT).ceil());
        let energy = Energy::from_units(units as u64).min(most_by_hand(state.energy));
        Some(Action::Send {
            from,
            to: self.planet(to),
            energy,
            silver: self.silver_to_send(role, to, state.silver.amount),
        })
    }
}
