//! Tidying the best trial, by removing the steps that do not help.

use super::problem::Problem;
use crate::{
    game::world::{Energy, Seconds, Silver},
    play::{
        sim::{
            PLAYER, PlanetIndex,
            by_hand::follow_by_hand,
            engine::{Action, Game},
        },
        tuning::route as tuning,
    },
};

type Steps = [(Seconds, Action)];

/// Removes or shrinks the `steps` that do not make the plan quicker. Returns `None` if the steps do not
/// reach the objective.
pub fn tidied(problem: &Problem, steps: Vec<(Seconds, Action)>) -> Option<Vec<(Seconds, Action)>> {
    let mut plan = Tidying { problem, game: replay(problem, &steps)?, steps };
    plan.drop_planets();
    for index in (0..plan.steps.len()).rev().take(tuning::MAX_STEPS_TIDIED) {
        plan.lessen_step(index);
    }
    Some(plan.game.plan(PLAYER).actions())
}

struct Tidying<'a, 'g> {
    problem: &'a Problem<'g>,
    steps: Vec<(Seconds, Action)>,
    /// The game that `steps` lead to.
    game: Game<'g>,
}

impl Tidying<'_, '_> {
    /// Replaces the present steps with `steps` if they reach the objective no later. Returns whether it did.
    fn adopt(&mut self, steps: Vec<(Seconds, Action)>) -> bool {
        let Some(game) = replay(self.problem, &steps).filter(|game| game.now <= self.game.now) else {
            return false;
        };
        self.steps = steps;
        self.game = game;
        true
    }

    /// Tries the plan without all the steps that involve each captured planet. Removing one step at a time is
    /// not enough for a planet that was captured needlessly, and then abandoned to shed its junk.
    fn drop_planets(&mut self) {
        let captured: Vec<_> = self.game.plan(PLAYER).captures().map(|made| made.to).collect();
        for planet in captured.into_iter().rev() {
            self.adopt(self.steps.iter().copied().filter(|&(_, action)| !involves(action, planet)).collect());
        }
    }

    /// Tries the plan without one step. If a move is needed, tries it without its silver, and halves its
    /// energy for as long as that works.
    fn lessen_step(&mut self, index: usize) {
        let mut without = self.steps.clone();
        let (_, action) = without.remove(index);
        let (false, Action::Send { from, to, mut energy, mut silver }) = (self.adopt(without), action) else {
            return;
        };
        let mut will_do = |energy, silver| {
            let mut steps = self.steps.clone();
            steps[index].1 = Action::Send { from, to, energy, silver };
            self.adopt(steps)
        };
        if silver > Silver::ZERO && will_do(energy, Silver::ZERO) {
            silver = Silver::ZERO;
        }
        let half = |energy: Energy| Energy::from_units(energy.whole_units() / 2);
        while half(energy) > Energy::ZERO && will_do(half(energy), silver) {
            energy = half(energy);
        }
    }
}

fn involves(action: Action, planet: PlanetIndex) -> bool {
    [action.source(), action.target()].contains(&Some(planet))
}

/// Plays `steps` until the objective is reached. Returns `None` if a step is refused or cannot be made by
/// hand, if the objective is never reached, or if the search is cancelled.
fn replay<'g>(problem: &Problem<'g>, steps: &Steps) -> Option<Game<'g>> {
    problem.task.advance(1).ok()?;
    let mut game = problem.start.clone();
    follow_by_hand(&mut game, PLAYER, steps)?;
    problem.condition.run_until_met(&mut game).then_some(game)
}
