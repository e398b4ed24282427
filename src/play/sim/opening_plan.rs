//! The opening that a person is given: the best of several plain runs, without its idle steps, and written as orders.

use super::{
    Goal, Outcome, PLAYER, Plan, PlanetGraph, PlanetIndex, PlaySettings,
    by_hand::{LatePlayer, Lateness, Orders},
    center_capture,
    engine::{Game, Margins},
    prune::{Step, finished, without_idle_steps},
};
use crate::{
    game::world::{World, rules::JunkRule},
    play::tuning::{by_hand, opening as tuning},
    report::{Error, Monitor, Task},
};

impl PlaySettings {
    /// The plan for a player who joins on `home`.
    ///
    /// Artifacts are often nearly all of the points, and luck then decides whether the plan for points or the plan for
    /// artifacts scores more. So both plans are made.
    pub fn plan_from_home(
        &self,
        graph: &PlanetGraph,
        home: PlanetIndex,
        monitor: &Monitor,
    ) -> Result<Outcome, Error> {
        let start = Game::new(graph, &[home]);
        let own = self.plan_to_follow(&start, home, monitor)?;
        if self.goal != Goal::Points || !graph.world.scores_artifacts() {
            return Ok(own);
        }
        let for_artifacts = Self { goal: Goal::Artifacts, planner_params: None, ..*self };
        let other = for_artifacts.plan_to_follow(&start, home, monitor)?;
        let merit = |outcome: &Outcome| (outcome.late.is_reliable(), outcome.late.score);
        Ok(if merit(&other) > merit(&own) { other } else { own })
    }

    /// The plan for the first player of `start`, who owns the planet `home`.
    ///
    /// The margins are widened until a late player can take every step, and gets nearly the planned score.
    pub fn plan_to_follow(
        &self,
        start: &Game,
        home: PlanetIndex,
        monitor: &Monitor,
    ) -> Result<Outcome, Error> {
        let task = monitor.task("Planning the opening", "trial", None);
        let mut start = start.clone();
        let mut best = Outcome::default();
        let mut has_good_plan = false;
        let mut best_merit = (false, f64::MIN);
        for (earlier_tries, loss) in by_hand::LOSSES.into_iter().enumerate() {
            start.margins = Some(Margins { delay: Lateness::at_pace(self.pace).most, loss });
            let steps =
                without_idle_steps(&start, self.best_run(&start, home, &task)?.plan.actions(), self, &task)?;
            let mut planned = finished(start.clone(), &steps, self).unwrap_or_else(|| start.clone());
            let planned = Outcome::of(&mut planned, PLAYER, self.goal);
            let outcome = self.as_orders(&start, &planned.plan, &task)?;
            let keeps = |score: f64| outcome.late.score >= by_hand::KEPT_SCORE_SHARE * score;
            let merit = (outcome.late.is_reliable() && keeps(outcome.score), outcome.late.score);
            let is_good_enough = merit.0 && keeps(planned.score);
            if merit > best_merit {
                (best, best_merit) = (outcome, merit);
            }
            has_good_plan |= is_good_enough;
            // The strategy's luck differs from one try to the next by more than a narrow margin costs.
            if has_good_plan && earlier_tries > 0 {
                break;
            }
        }
        Ok(best)
    }

    /// Writes `plan` as orders, and plays them both on time and late.
    fn as_orders(&self, start: &Game, plan: &Plan, task: &Task) -> Result<Outcome, Error> {
        let mut orders = Orders::new(start, &plan.actions(), self.pace, None, task)?;
        orders.list.retain(|order| order.time < self.horizon);
        let score_at_horizon = |player: &mut LatePlayer| {
            player.wait_until(self.horizon);
            Some(self.goal.measure(&player.game, PLAYER))
        };
        let mut on_time = orders.follow_on_time();
        on_time.wait_until(self.horizon);
        Ok(Outcome {
            late: orders.follow_late(score_at_horizon),
            ..Outcome::of(&mut on_time.game, PLAYER, self.goal)
        })
    }

    /// Plays with these settings and with some others, and returns the run with the best score.
    ///
    /// An empire that soon meets a limit, such as junk that it cannot shed, may end higher with the plan for a shorter
    /// game or for another price of junk. When playing for the centre, the plan for energy may get nearer. When
    /// playing for points, the plan for silver or for artifacts alone may score more.
    fn best_run(&self, start: &Game, home: PlanetIndex, task: &Task) -> Result<Outcome, Error> {
        let play = |settings: &Self| {
            let outcome = settings.play_from(start, home, task.monitor())?;
            task.advance(1).map(|()| outcome)
        };
        let mut best = play(self)?;
        let mut others = Vec::new();
        for settings in self.alternatives(start.graph.world) {
            others.push(play(&settings)?.plan.actions());
        }
        if self.goal == Goal::Center {
            others.extend(until_center_capture(
                start.graph,
                &play(&Self { goal: Goal::Energy, ..*self })?.plan,
            ));
        }
        for steps in others {
            let is_better = |other: &Outcome| {
                let is_sooner = self.goal == Goal::Center && other.scored_at < best.scored_at;
                other.score > best.score || (other.score == best.score && is_sooner)
            };
            let outcome = finished(start.clone(), &steps, self)
                .map(|mut game| Outcome::of(&mut game, PLAYER, self.goal));
            best = outcome.filter(is_better).unwrap_or(best);
        }
        Ok(best)
    }

    /// Other settings whose plans may end with a higher score than the plan for these settings.
    fn alternatives(&self, world: &World) -> Vec<Self> {
        let shorter = tuning::SHORTER_HORIZONS.into_iter().filter(|&horizon| horizon < self.horizon);
        let mut plays: Vec<_> = shorter.map(|horizon| Self { horizon, ..*self }).collect();
        if self.goal == Goal::Points {
            let parts = [Some(Goal::Silver), world.scores_artifacts().then_some(Goal::Artifacts)];
            plays.extend(parts.into_iter().flatten().map(|goal| Self {
                goal,
                planner_params: None,
                ..*self
            }));
        }
        if world.rules.moves().junk == JunkRule::TakenByOwner {
            let params = self.params_in(world);
            plays.extend(tuning::JUNK_PRICE_FACTORS.map(|factor| {
                let mut params = params;
                params.rules.junk_price *= factor;
                Self { planner_params: Some(params), ..*self }
            }));
        }
        plays
    }
}

/// The steps of `plan` until the capture that scores most for the centre.
fn until_center_capture(graph: &PlanetGraph, plan: &Plan) -> Option<Vec<Step>> {
    let (captured, _) = center_capture(graph, plan, 0.0)?;
    Some(plan.actions().into_iter().take_while(|&(time, _)| time < captured).collect())
}
