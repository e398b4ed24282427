//! Removing the steps of an opening that turn out to gain nothing.
//!
//! A strategy acts on estimates, so some of its steps are *idle*. Examples are an attack that is never
//! finished, and energy for a planet that would have filled anyway. Only the finished game shows which steps
//! are idle.

use super::{
    Goal, PLAYER, PlaySettings,
    by_hand::follow_by_hand,
    engine::{Action, Game},
};
use crate::{
    game::world::Seconds,
    play::tuning::opening as tuning,
    report::{Error, Task},
};

pub type Step = (Seconds, Action);

/// Leaves out each step that can go without lowering the score or making a later step impossible.
pub fn without_idle_steps(
    start: &Game,
    steps: Vec<Step>,
    play: &PlaySettings,
    task: &Task,
) -> Result<Vec<Step>, Error> {
    let mut pruner = Pruner { play, task, steps, replayed: 0 };
    while pruner.prune_once(start)? && pruner.replayed < tuning::MAX_REPLAYED_STEPS {}
    Ok(pruner.steps)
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

/// The game at the horizon, after `steps`. Returns `None` if a person could not take one of the steps.
pub fn finished<'g, 's>(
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
        report::Monitor,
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
