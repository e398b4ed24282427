//! The energy and silver of an opening's planets after every step, to compare the plan with a real game.

use super::Opening;
use crate::{
    game::world::{Energy, Seconds, Silver, World},
    geometry::Coord,
    play::sim::{PLAYER, PlanetGraph, PlanetIndex, Reach, engine::Game},
};
use serde::Serialize;
use std::collections::BTreeSet;

/// The player's home and every planet that the player has sent a move or the gear ship to, at one moment.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameState {
    pub time: Seconds,
    /// Sorted by x and then by y.
    pub planets: Vec<PlanetAmounts>,
}

/// What one planet holds at one moment, and whether the player owns it.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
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
        let places: BTreeSet<_> = self.plan.destinations().chain([self.home.at]).collect();
        let planets = places.into_iter().map(|at| world.planet_at(at)).collect::<Option<_>>()?;
        let graph = PlanetGraph::new(world, planets, Reach::NONE);
        let home = graph.find(self.home.at)?;

        let mut game = Game::new(&graph, &[home]);
        let mut touched = BTreeSet::from([home]);
        let mut states = Vec::new();
        for (time, action) in self.plan.with_indices(&graph)?.actions() {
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
