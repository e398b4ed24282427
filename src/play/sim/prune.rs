//! The plan that a person is given: a plain run, without the steps that turn out to gain nothing.
//!
//! A strategy acts on estimates, so some of its steps are *idle*. Examples are an attack that is never
//! finished, and energy for a planet that would have filled anyway. Only the finished game shows which steps
//! are idle.

use super::{
    Goal, Outcome, Plan, PlanetGraph, PlanetIndex, PlaySettings, Variation, center_capture,
    engine::{Action, Game, PlayerId},
    strategy::follow_by_hand,
};
use crate::{
    game::world::{Seconds, World, rules::JunkRule},
    play::tuning::{PlannerParams, opening as tuning},
    report::{Error, Monitor, Task},
};

const PLAYER: PlayerId = 0;

type Step = (Seconds, Action);

impl PlaySettings {
    /// The plain run without its idle steps.
    ///
    /// Other plans are tried too, and the plan with the best score is returned. An empire that soon meets a
    /// limit, such as junk that it cannot shed, may end higher with the plan for a shorter game or for
    /// another price of junk. When playing for the centre, the plan for energy may get nearer.
    pub fn plan_to_follow(
        &self,
        graph: &PlanetGraph,
        home: PlanetIndex,
        monitor: &Monitor,
    ) -> Result<Outcome, Error> {
        let task = monitor.task("Planning the opening", "trial", None);
        let play = |settings: &Self| {
            let outcome = settings.play_alone(graph, home, Variation::Plain, monitor)?;
            task.advance(1).map(|()| outcome)
        };
        let start = Game::new(graph, &[home]);
        let mut best = play(self)?;
        let mut others = Vec::new();
        for settings in self.alternatives(graph.world) {
            others.push(play(&settings)?.plan.actions());
        }
        if self.goal == Goal::Center {
            others.extend(until_center_capture(graph, &play(&Self { goal: Goal::Energy, ..*self })?.plan));
        }
        for steps in others {
            let is_better = |other: &Outcome| {
                let is_sooner = self.goal == Goal::Center && other.scored_at < best.scored_at;
                other.score > best.score || (other.score == best.score && is_sooner)
            };
            best = outcome_of(&start, &steps, self).filter(is_better).unwrap_or(best);
        }
        let steps = without_idle_steps(&start, best.plan.actions(), self, &task)?;
        Ok(outcome_of(&start, &steps, self).unwrap_or(best))
    }

    /// Other settings whose plans may end with a higher score than the plan for these settings.
    fn alternatives(&self, world: &World) -> Vec<Self> {
        let shorter = tuning::SHORTER_HORIZONS.into_iter().filter(|&horizon| horizon < self.horizon);
        let mut plays: Vec<_> = shorter.map(|horizon| Self { horizon, ..*self }).collect();
        if world.rules.moves().junk == JunkRule::TakenByOwner {
            let params = self.planner_params.unwrap_or_else(|| PlannerParams::tuned_for(world, self.goal));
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

/// Leaves out each step that can go without lowering the score or making a later step impossible.
fn without_idle_steps(
    start: &Game,
    steps: Vec<Step>,
    play: &PlaySettings,
    task: &Task,
) -> Result<Vec<Step>, Error> {
    let mut pruner = Pruner { play, task, steps, replayed: 0 };
    while pruner.prune_once(start)? && pruner.replayed < tuning::MAX_REPLAYED_STEPS {}
    Ok(pruner.steps)
}

fn outcome_of(start: &Game, steps: &[Step], play: &PlaySettings) -> Option<Outcome> {
    finished(start.clone(), steps, play).map(|mut game| Outcome::of(&mut game, PLAYER, play.goal))
}

struct Pruner<'a> {
    play: &'a PlaySettings,
    task: &'a Task,
    steps: Vec<Step>,
    replayed: usize,
}

impl Pruner<'_> {
    /// Tries the plan without each step in turn, and returns whether any step was removed. The last step is
    /// tried first, because an earlier step may be needed only by a later idle step.
    fn prune_once(&mut self, start: &Game) -> Result<bool, Error> {
        let count = self.steps.len();
        let stride = count.div_ceil(tuning::PRUNING_CHECKPOINTS).max(1);
        let mut game = start.clone();
        let mut checkpoints = Vec::new();
        for steps in self.steps.chunks(stride) {
            checkpoints.push(game.clone());
            if follow_by_hand(&mut game, PLAYER, steps).is_none() {
                return Ok(false);
            }
        }
        game.run_until(self.play.horizon);
        let mut best = self.merit(&game);

        for index in (0..count).rev() {
            if self.replayed >= tuning::MAX_REPLAYED_STEPS {
                break;
            }
            self.task.advance(1)?;
            let first = index - index % stride;
            let others = self.steps[first..index].iter().chain(&self.steps[index + 1..]);
            let others = others.inspect(|_| self.replayed += 1);
            let game = finished(checkpoints[index / stride].clone(), others, self.play);
            if let Some(merit) = game.map(|game| self.merit(&game)).filter(|&merit| merit >= best) {
                best = merit;
                self.steps.remove(index);
            }
        }
        Ok(self.steps.len() < count)
    }

    /// The score, and a number that breaks ties. For silver, withdrawing more wins a tie, because the real
    /// game scores only withdrawn silver. For the centre, getting there sooner wins a tie.
    fn merit(&self, game: &Game) -> (f64, f64) {
        let goal = self.play.goal;
        let score = goal.measure(game, PLAYER);
        let tie_break = match goal {
            Goal::Silver => game.withdrawn(PLAYER),
            Goal::Center => -(goal.time_of_score(game, PLAYER, score).0 as f64),
            _ => 0.0,
        };
        // Rounded, because adding the same numbers in another order changes the last digits.
        let rounded = |value: f64| (1000.0 * value).round();
        (rounded(score), rounded(tie_break))
    }
}

fn finished<'g, 's>(
    mut game: Game<'g>,
    steps: impl IntoIterator<Item = &'s Step>,
    play: &PlaySettings,
) -> Option<Game<'g>> {
    follow_by_hand(&mut game, PLAYER, steps)?;
    game.run_until(play.horizon);
    Some(game)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::world::{Energy, Silver},
        play::test_support::{graph, planet, without_junk},
    };

    #[test]
    fn steps_that_gain_nothing_are_left_out_and_those_that_lead_to_a_gain_stay() {
        let world = without_junk("round5");
        let graph = graph(
            &world,
            [(0, 0), (20, 0), (40, 1), (60, 3)].map(|(x, level)| planet(&world, x, 500, level)),
        );
        let send = |time, from, to, units| {
            (
                Seconds(time),
                Action::Send { from, to, energy: Energy::from_units(units), silver: Silver::ZERO },
            )
        };
        let captures = [send(0, 0, 1, 40), send(300, 1, 2, 80)];
        // An attack that falls short, and energy for a planet that fills anyway.
        let idle = [send(400, 0, 3, 80), send(600, 0, 1, 50)];

        let start = Game::new(&graph, &[0]);
        let steps = [captures, idle].concat();
        let task = Monitor::new().task("Planning", "trial", None);
        assert_eq!(without_idle_steps(&start, steps, &PlaySettings::default(), &task).unwrap(), captures);
    }
}
