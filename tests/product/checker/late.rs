//! The late player, who follows a plan as a person would: by what each step needs, and by its sliders. Each
//! transaction is mined 2 to 10 seconds after it is sent.

use super::{
    Replay,
    actions::{Outcome, require},
    source_of, steps_of,
};
use crate::support::{coord, number};
use dfmap::Coord;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value;

/// A step is skipped after this many seconds of waiting.
const PATIENCE: f64 = 600.0;

/// What came of following one plan many times.
#[derive(Debug)]
pub struct LateRuns {
    /// The share of the runs that had no revert and no skipped step, and reached the plan's goal.
    pub success_rate: f64,
    /// The median result of those runs: the seconds of a route or a race, or the score of an opening.
    pub median: f64,
    /// Why each of the other runs failed.
    pub failures: Vec<&'static str>,
}

impl Replay {
    /// Follows `plan` this many times, each time from a copy of this game.
    pub fn follow_late(&self, plan: &Value, runs: u64) -> LateRuns {
        let run = |seed| {
            LatePlayer { game: self.clone(), plan, random: Pcg64::seed_from_u64(seed), reached_at: None }
                .run()
        };
        let (results, failures): (Vec<_>, Vec<_>) = (0..runs).map(run).partition(Result::is_ok);
        let mut results: Vec<f64> = results.into_iter().flatten().collect();
        results.sort_by(f64::total_cmp);
        LateRuns {
            success_rate: results.len() as f64 / runs as f64,
            median: results.get(results.len() / 2).copied().unwrap_or(f64::NAN),
            failures: failures.into_iter().filter_map(Result::err).collect(),
        }
    }
}

struct LatePlayer<'a> {
    game: Replay,
    plan: &'a Value,
    random: Pcg64,
    /// When a route or a race first reached its goal.
    reached_at: Option<f64>,
}

impl LatePlayer<'_> {
    fn run(mut self) -> Result<f64, &'static str> {
        let goal = self.plan["goal"].as_str().unwrap();
        let promised = number(&self.plan["seconds"]);
        let end = if goal == "target" { 2.0 * promised + PATIENCE } else { promised };
        self.look_at_goal();
        for (kind, step) in steps_of(self.plan) {
            if self.game.now < end {
                self.follow(kind, step, end)?;
            }
        }
        if goal != "target" {
            self.game.run_until(end);
            self.game.planets.values_mut().for_each(|planet| planet.grow_until(end));
            return Ok(self.game.score(goal));
        }
        while self.reached_at.is_none() && self.game.now < end {
            self.wait_a_second();
        }
        self.reached_at.ok_or("the goal is never reached")
    }

    /// Waits for a step and takes it, unless the game ends first.
    fn follow(&mut self, kind: &str, step: &Value, end: f64) -> Outcome {
        let give_up = self.game.now.max(number(&step["time"])) + PATIENCE;
        while self.game.now < end && !(self.game.now >= number(&step["time"]) && self.is_ready(kind, step)) {
            require(self.game.now < give_up, "a step is skipped")?;
            self.wait_a_second();
        }
        let source = self.game.peek(source_of(step));
        let slider = |held: f64, name| 1000.0 * (held * number(&step[name]) / 100_000.0).floor();
        let amounts = match kind {
            "moves" => [slider(source.energy, "percent"), slider(source.silver, "silver_percent")],
            _ => [0.0, step["silver"].as_f64().unwrap_or(0.0)],
        };
        let mined = self.game.now + f64::from(self.random.random_range(2..=10));
        while self.game.now < mined.min(end) {
            self.wait_a_second();
        }
        if self.game.now < end { self.game.take_step(kind, step, amounts) } else { Ok(()) }
    }

    fn is_ready(&self, kind: &str, step: &Value) -> bool {
        let at = source_of(step);
        if kind == "ship_moves" {
            return self.game.has_ship_on(at);
        }
        let source = self.game.peek(at);
        source.is_owned
            && (step["needs_gear_ship"] != true || self.game.has_ship_on(at))
            && source.energy >= number(&step["needs"]["energy"])
            && source.silver >= number(&step["needs"]["silver"])
            && !(step["abandons"] == true && self.game.has_voyage_to(at))
            && step.get("to").is_none_or(|to| self.game.has_room_at(coord(to)))
    }

    fn wait_a_second(&mut self) {
        self.game.run_until(self.game.now + 1.0);
        self.look_at_goal();
    }

    fn look_at_goal(&mut self) {
        if self.reached_at.is_some() || self.plan["goal"] != "target" {
            return;
        }
        let target = coord(&self.plan["targets"][0]);
        let is_race = self.game.world["TARGET_PLANETS"] == true && self.game.targets().any(|at| at == target);
        if if is_race { self.game.can_claim_victory() } else { self.holds(target) } {
            self.reached_at = Some(self.game.now);
        }
    }

    /// Whether the player owns `target` with the energy that the plan promises, and keeps it against every attack.
    fn holds(&self, target: Coord) -> bool {
        let mut planet = self.game.peek(target);
        let is_held = planet.is_owned && planet.energy >= self.plan["reinforced_to"].as_f64().unwrap_or(0.0);
        let mut attacks =
            self.game.voyages.iter().filter(|voyage| voyage.is_opponents && voyage.to == target);
        is_held
            && attacks.all(|attack| {
                planet.grow_until(attack.arrives);
                !planet.receive(true, attack.energy, 0.0, 0.0)
            })
    }
}
