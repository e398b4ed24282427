//! A simulated person who follows orders, and whose transactions are mined a few seconds late.

use super::Order;
use crate::{
    game::world::Seconds,
    play::{
        sim::{Condition, PLAYER, engine::Game},
        tuning::by_hand as tuning,
    },
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;

/// How many seconds pass between a person's click and the mining of that transaction.
#[derive(Clone, Copy, Debug)]
pub struct Lateness {
    pub least: Seconds,
    pub most: Seconds,
}

impl Lateness {
    pub const NONE: Self = Self { least: Seconds::ZERO, most: Seconds::ZERO };

    /// A person waits for each transaction before the next step, so no transaction can be later than the pace.
    pub fn at_pace(pace: Seconds) -> Self {
        let most = pace.min(tuning::MOST_LATENESS);
        Self { least: Seconds(tuning::LEAST_LATENESS.0 * most.0 / tuning::MOST_LATENESS.0), most }
    }
}

/// How a plan turned out for a simulated player who was a few seconds late with every step.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LateResult {
    /// The median score. For a route or a race, it is the negative of the median time in seconds.
    pub score: f64,
    /// The share of the runs in which no step reverted or had to be skipped, and a route reached its goal.
    pub success_rate: f64,
}

impl LateResult {
    /// Each run is its score, and whether it succeeded. There must be at least one run.
    pub(super) fn of_runs(mut runs: Vec<(f64, bool)>) -> Self {
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let successes = runs.iter().filter(|&&(_, succeeded)| succeeded).count();
        Self { score: runs[runs.len() / 2].0, success_rate: successes as f64 / runs.len() as f64 }
    }

    pub(crate) fn is_reliable(self) -> bool {
        self.success_rate >= tuning::RELIABLE_SHARE
    }
}

pub struct LatePlayer<'a, 'g> {
    pub game: Game<'g>,
    /// What the plan must achieve, unless it is an opening.
    condition: Option<&'a Condition>,
    /// When the condition was first met.
    pub met_at: Option<Seconds>,
    /// Whether any step has reverted, or has been skipped.
    pub has_failed_step: bool,
    lateness: Lateness,
    random: Pcg32,
}

impl<'a, 'g> LatePlayer<'a, 'g> {
    /// A player in a copy of `start` that has the real rules, without margins.
    pub fn new(start: &Game<'g>, condition: Option<&'a Condition>, lateness: Lateness, seed: u64) -> Self {
        let mut game = start.clone();
        game.margins = None;
        Self {
            game,
            condition,
            met_at: None,
            has_failed_step: false,
            lateness,
            random: Pcg32::seed_from_u64(seed),
        }
    }

    /// Waits until `order` can be given, and returns false if that takes too long.
    pub fn wait_for(&mut self, order: &Order) -> bool {
        self.wait_until(order.time);
        self.run(self.game.now + tuning::PATIENCE, |game, time| order.is_ready(game, time))
    }

    /// Waits for `order`, gives it, and waits for it to be mined.
    pub fn follow(&mut self, order: &Order) {
        if !self.wait_for(order) {
            self.has_failed_step = true;
            return;
        }
        let action = order.action_in(&self.game);
        let delay = Seconds(self.random.random_range(self.lateness.least.0..=self.lateness.most.0));
        self.wait_until(self.game.now + delay);
        self.has_failed_step |= self.game.act(PLAYER, action).is_err();
    }

    pub fn wait_until(&mut self, time: Seconds) {
        self.run(time, |_, _| false);
    }

    /// Waits until the condition is met, unless it already has been. Returns when that was.
    pub fn finish(&mut self) -> Option<Seconds> {
        self.met_at =
            self.met_at.or_else(|| self.condition?.run_until_met(&mut self.game).then_some(self.game.now));
        self.met_at
    }

    /// Like [`Game::run_until_true`], and notes when the condition is met on the way.
    fn run(&mut self, limit: Seconds, is_true: impl Fn(&Game, Seconds) -> bool) -> bool {
        if let Some(condition) = self.condition.filter(|_| self.met_at.is_none())
            && self
                .game
                .run_until_true(limit, |game, time| is_true(game, time) || condition.is_met(game, time))
        {
            self.met_at = condition.is_met(&self.game, self.game.now).then_some(self.game.now);
        }
        self.game.run_until_true(limit, is_true)
    }
}
