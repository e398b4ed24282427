//! The energy and silver of an opening's planets after every step, to compare the plan with a real game.

use super::{LoggedPlan, Opening};
use crate::{
    game::world::{Energy, Seconds, Silver, World},
    geometry::Coord,
    play::sim::{
        PlanetGraph, PlanetIndex, Reach,
        engine::{Action, Game, PlayerId},
    },
};
use serde::Serialize;
use std::collections::BTreeSet;

const PLAYER: PlayerId = 0;

/// The player's home and every planet that the player has sent a move to, at one moment.
#[derive(Clone, Debug, Serialize)]
pub struct GameState {
    pub time: Seconds,
    /// By x and then by y.
    pub planets: Vec<PlanetAmounts>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct PlanetAmounts {
    pub at: Coord,
    pub owned: bool,
    pub energy: Energy,
    pub silver: Silver,
}

impl Opening {
    /// Plays the plan again on the engine, and gives the state after each step and then the state at the end.
    /// Returns `None` if a player who joins `world` on the opening's home cannot follow the plan.
    pub fn states(&self, world: &World) -> Option<Vec<GameState>> {
        let places: BTreeSet<_> = self.plan.moves.iter().map(|made| made.to).chain([self.home.at]).collect();
        let planets = places.into_iter().map(|at| world.planet_at(at)).collect::<Option<_>>()?;
        let graph = PlanetGraph::new(world, planets, Reach { targets: 0, route: 0 });
        let home = graph.find(self.home.at)?;

        let mut game = Game::new(&graph, &[home]);
        let mut touched = BTreeSet::from([home]);
        let mut states = Vec::new();
        for (time, action) in engine_steps(&graph, &self.plan)? {
            game.run_until(time);
            let voyage = game.act(PLAYER, action).ok()?;
            touched.extend(voyage.map(|voyage| voyage.to));
            states.push(game_state(&game, &touched));
        }
        game.run_until(self.seconds);
        states.push(game_state(&game, &touched));
        Some(states)
    }
}

fn game_state(game: &Game, planets: &BTreeSet<PlanetIndex>) -> GameState {
    let amounts = |&planet: &PlanetIndex| {
        let state = game.current_state(planet);
        PlanetAmounts {
            at: game.node(planet).planet.at,
            owned: state.owner == Some(PLAYER),
            energy: state.energy,
            silver: state.silver.amount,
        }
    };
    GameState { time: game.now, planets: planets.iter().map(amounts).collect() }
}

/// The plan's steps in the order of time, or `None` if `graph` lacks one of the plan's planets.
fn engine_steps(graph: &PlanetGraph, plan: &LoggedPlan) -> Option<Vec<(Seconds, Action)>> {
    let mut steps = Vec::new();
    for made in &plan.moves {
        let (from, to) = (graph.find(made.from)?, graph.find(made.to)?);
        let action = if made.abandons {
            Action::Abandon { from, to }
        } else {
            Action::Send { from, to, energy: made.sent, silver: made.silver }
        };
        steps.push((made.time, action));
    }
    for upgrade in &plan.upgrades {
        steps.push((
            upgrade.time,
            Action::Upgrade { planet: graph.find(upgrade.at)?, branch: upgrade.branch },
        ));
    }
    for withdrawal in &plan.withdrawals {
        let planet = graph.find(withdrawal.at)?;
        steps.push((withdrawal.time, Action::Withdraw { planet, silver: withdrawal.silver }));
    }
    for taken in &plan.junk_taken {
        steps.push((taken.time, Action::TakeJunk { planet: graph.find(taken.at)? }));
    }
    steps.sort_by_key(|&(time, _)| time);
    Some(steps)
}
