//! Plays a list of steps on the engine, which gives the exact time, and leaves out the steps that do not help.

use super::{
    Targets,
    problem::{PLAYER, Problem},
};
use crate::{
    game::world::{Energy, Seconds, Silver},
    play::{
        sim::{
            PlanetIndex,
            engine::{Action, Game},
            strategy::follow_by_hand,
        },
        tuning::route as tuning,
    },
};

/// Later than any plan ends.
const FOREVER: Seconds = Seconds(1 << 40);

type Steps = [(Seconds, Action)];

/// The game in the second in which the objective is reached, after as little of `steps` as reaches it no later.
pub fn tidied<'g>(problem: &Problem<'g>, steps: Vec<(Seconds, Action)>) -> Option<Game<'g>> {
    let mut plan = Tidying { problem, game: replay(problem, &steps)?, steps };
    plan.drop_planets();
    for index in (0..plan.steps.len()).rev().take(tuning::MAX_STEPS_TIDIED) {
        plan.lessen_step(index);
    }
    Some(plan.game)
}

struct Tidying<'a, 'g> {
    problem: &'a Problem<'g>,
    steps: Vec<(Seconds, Action)>,
    /// What `steps` lead to.
    game: Game<'g>,
}

impl Tidying<'_, '_> {
    /// Takes `steps` for its own if they reach the objective no later, and says whether they do.
    fn adopt(&mut self, steps: Vec<(Seconds, Action)>) -> bool {
        let Some(game) = replay(self.problem, &steps).filter(|game| game.now <= self.game.now) else {
            return false;
        };
        self.steps = steps;
        self.game = game;
        true
    }

    /// A planet that was captured for nothing, and abandoned for its junk, cannot be dropped one step at a time.
    fn drop_planets(&mut self) {
        let captured: Vec<_> = self.game.plan(PLAYER).captures().map(|made| made.to).collect();
        for planet in captured.into_iter().rev() {
            self.adopt(self.steps.iter().copied().filter(|&(_, action)| !involves(action, planet)).collect());
        }
    }

    /// Leaves out a step or its silver, and sends less energy where half would do.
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
        while will_do(half(energy), silver) {
            energy = half(energy);
        }
    }
}

fn involves(action: Action, planet: PlanetIndex) -> bool {
    match action {
        Action::Send { from, to, .. } | Action::Abandon { from, to } => from == planet || to == planet,
        Action::Upgrade { planet: at, .. }
        | Action::Withdraw { planet: at, .. }
        | Action::TakeJunk { planet: at } => at == planet,
        Action::ClaimVictory => false,
    }
}

/// `None` if a step is refused or cannot be made by hand, if the objective is never reached, or if the search is
/// cancelled.
fn replay<'g>(problem: &Problem<'g>, steps: &Steps) -> Option<Game<'g>> {
    problem.task.advance(1).ok()?;
    let mut game = problem.start.clone();
    follow_by_hand(&mut game, PLAYER, steps)?;
    match problem.objective.targets {
        Targets::OfRace => game.run_until(game.earliest_victory(PLAYER, FOREVER)?),
        Targets::Planet(_) => {
            while game.stored_state(problem.targets[0]).owner.is_none() {
                game.run_until(game.next_arrival()?);
            }
        }
    }
    Some(game)
}
