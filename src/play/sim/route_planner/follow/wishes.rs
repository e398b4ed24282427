//! What each role of a scheme wants to do next, and when.

use super::{Follower, PLAYER};
use crate::play::sim::{
    engine::Branch,
    route_planner::{
        amounts::{LEAST_ARRIVING, Leg, NEARLY_FULL, growth_time, to_hold},
        scheme::RoleIndex,
    },
};

#[derive(Clone, Copy, Default)]
pub struct Wish {
    /// Infinite if the role has nothing to do until something changes.
    pub time: f64,
    pub step: Step,
    pub to: Option<RoleIndex>,
    pub is_urgent: bool,
    /// Whether any change at `to` may change it.
    pub is_waiting: bool,
    pub is_feed: bool,
    pub is_last_move: bool,
}

#[derive(Clone, Copy, Default)]
pub enum Step {
    #[default]
    TakeJunk,
    Upgrade(Branch),
    Send(Amount),
    Abandon,
}

/// All but `kept`, within these bounds.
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

impl Wish {
    pub fn none() -> Self {
        Self { time: f64::INFINITY, ..Self::default() }
    }

    fn urgent(time: f64, step: Step, to: Option<RoleIndex>) -> Self {
        Self { time, step, to, is_urgent: true, ..Self::default() }
    }

    fn or_sooner(self, other: Self) -> Self {
        if other.time < self.time { other } else { self }
    }
}

impl Follower<'_> {
    pub(super) fn wish(&mut self, role: RoleIndex) -> Wish {
        let planet = self.planet(role);
        let state = self.game.stored_state(planet);
        if state.owner != Some(PLAYER) {
            return Wish::none();
        }
        if state.awaits_junk {
            return Wish::urgent(self.now(), Step::TakeJunk, None);
        }
        if let Some(to) = self.progress[role].evicted_to {
            return Wish::urgent(self.now(), Step::Abandon, Some(to));
        }
        if let Some(branch) = self.scheme.roles[role].ranks_left(state.upgrades).next()
            && self.game.upgrade_cost(planet).is_some_and(|cost| cost <= state.silver.amount)
        {
            return Wish::urgent(self.now(), Step::Upgrade(branch), None);
        }
        if !self.progress[role].has_captured_all {
            match self.next_capture(role) {
                Some((to, is_last)) => return self.capture(role, to, is_last).unwrap_or_else(Wish::none),
                None => self.progress[role].has_captured_all = true,
            }
        }
        let is_open = |&sink: &RoleIndex| {
            !self.progress[sink].is_closed && (sink >= self.scheme.targets || self.lack(sink) > 0.0)
        };
        let sink = self.scheme.sinks(role).find(is_open);
        sink.and_then(|to| self.feed(role, to)).unwrap_or_else(Wish::none)
    }

    pub(super) fn leg(&self, role: RoleIndex, to: RoleIndex, abandons: bool) -> Option<Leg> {
        let from = self.planet(role);
        self.course.leg(from, self.planet(to), &self.game.node(from).stats, abandons)
    }

    fn cap(&self, role: RoleIndex) -> f64 {
        self.game.node(self.planet(role)).stats.energy_cap as f64
    }

    /// When a role's planet will hold `level`, if nothing arrives.
    fn time_of(&self, role: RoleIndex, level: f64) -> f64 {
        let state = self.game.stored_state(self.planet(role));
        let stats = &self.game.node(self.planet(role)).stats;
        state.updated.0 as f64 + growth_time(self.game.rules.energy, stats, state.energy.0 as f64, level)
    }

    /// Whether it holds `level`, or will before growth has all but stopped.
    fn can_hold(&self, role: RoleIndex, level: f64) -> bool {
        level <= (NEARLY_FULL * self.cap(role)).max(self.game.stored_state(self.planet(role)).energy.0 as f64)
    }

    /// The next role that it must capture, and whether that is its last.
    fn next_capture(&self, captor: RoleIndex) -> Option<(RoleIndex, bool)> {
        let roles = &self.scheme.roles;
        let is_left = |&role: &RoleIndex| {
            roles[role].captor == Some(captor) && !self.progress[role].is_closed && self.lack(role) > 0.0
        };
        let mut left = (0..roles.len()).filter(is_left);
        let first = left.next()?;
        Some(left.fold((first, true), |(next, _), role| {
            (if roles[role].turn < roles[next].turn { role } else { next }, false)
        }))
    }

    /// In one move if that can be done, and otherwise in waves.
    fn capture(&self, role: RoleIndex, to: RoleIndex, is_last: bool) -> Option<Wish> {
        let orders = &self.scheme.roles[to];
        let cap = self.cap(role);
        let lack = self.lack(to);
        let wanted = lack + orders.surplus * self.cap(to);
        let launch = orders.launch * cap;

        if is_last && self.scheme.roles[role].feeds == 0 && self.scheme.can_abandon(self.course, role) {
            let leg = self.leg(role, to, true)?;
            let least = leg.needed_for(lack);
            if self.can_hold(role, least) {
                let level = launch.min(leg.needed_for(wanted)).max(least);
                return Some(Wish::urgent(self.time_of(role, level), Step::Abandon, Some(to)));
            }
        }
        let leg = self.leg(role, to, false)?;
        let in_one_move = Some(leg.needed_for(lack)).filter(|&sent| self.can_hold(role, to_hold(sent, 0.0)));
        let least = in_one_move.unwrap_or_else(|| leg.needed_for(lack.min(LEAST_ARRIVING * cap)));
        let amount = Amount { least, most: leg.needed_for(wanted), kept: orders.reserve * cap };
        let level = launch.min(to_hold(amount.most, amount.kept)).max(to_hold(least, 0.0));
        Some(Wish::urgent(self.time_of(role, level), Step::Send(amount), Some(to)))
    }

    /// The soonest of a usual feed, the role's last move, a move that completes a target, and a delivery of silver.
    fn feed(&self, role: RoleIndex, to: RoleIndex) -> Option<Wish> {
        let orders = &self.scheme.roles[role];
        let progress = &self.progress[role];
        let stats = &self.game.node(self.planet(role)).stats;
        let cap = stats.energy_cap as f64;
        let floor = if role < self.scheme.targets { self.course.victory_energy(stats) } else { 0.0 };
        let abandons = self.scheme.can_abandon(self.course, role);
        let leg = self.leg(role, to, false)?;
        let last_leg = if abandons { self.leg(role, to, true)? } else { leg };
        let with_everything = |arriving: f64| {
            let sent = last_leg.needed_for(arriving);
            if abandons {
                (sent, Step::Abandon)
            } else {
                (to_hold(sent, floor), Step::Send(Amount::all_but(floor)))
            }
        };
        let (least_level, everything) = with_everything(LEAST_ARRIVING * cap);

        let last_move =
            if progress.has_made_last_move { f64::INFINITY } else { self.timetable[role].last_move };
        let amount = Amount {
            least: leg.needed_for(LEAST_ARRIVING * cap),
            ..Amount::all_but(floor.max(orders.low * cap))
        };
        let mut wish = if abandons && progress.feeds >= orders.feeds {
            Wish::urgent(self.time_of(role, least_level.max(orders.high * cap)), Step::Abandon, Some(to))
        } else {
            let time = self.time_of(role, to_hold(amount.least, amount.kept).max(orders.high * cap));
            let saves_from = last_move - orders.saving * cap / (stats.energy_growth as f64).max(1.0);
            let time = if time.max(self.now()) < saves_from { time } else { f64::INFINITY };
            Wish { time, step: Step::Send(amount), to: Some(to), is_feed: true, ..Wish::default() }
        };
        if last_move < wish.time.max(self.now()) {
            let time = last_move.max(self.time_of(role, least_level));
            wish = Wish { is_last_move: true, ..Wish::urgent(time, everything, Some(to)) };
        }
        if to < self.scheme.targets {
            let (level, step) = with_everything(self.lack(to));
            let time = self.time_of(role, level);
            if time <= wish.time.max(self.now()) {
                wish = Wish::urgent(time, step, Some(to));
            }
        }
        if stats.silver_growth > 0 || self.game.stored_state(self.planet(role)).silver.amount.0 > 0 {
            let Some(silver_time) = self.silver_time(role, to) else { return Some(wish) };
            let time = silver_time.max(self.time_of(role, to_hold(amount.least, floor)));
            wish =
                Wish { is_waiting: true, ..wish.or_sooner(Wish::urgent(time, Step::Send(amount), Some(to))) };
        }
        Some(wish)
    }
}
