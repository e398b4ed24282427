//! Made-up planets and recorded values, for unit tests.

use crate::{
    game::{
        hash::LocationId,
        world::{Planet, World},
    },
    geometry::Coord,
    play::sim::{PlanetGraph, Reach},
};

/// A JSON file of `tests/data`.
pub fn vector(name: &str) -> serde_json::Value {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub fn without_junk(preset: &str) -> World {
    World::preset(preset).unwrap().with("SPACE_JUNK_ENABLED", "false").unwrap()
}

/// A plain planet in nebula, with no bonuses.
pub fn planet(world: &World, x: i32, y: i32, level: u8) -> Planet {
    let natural = world.derive(Coord::new(x, y), LocationId([0xff; 32]), 0, 0);
    Planet { level, kind: crate::game::world::PlanetType::Planet, ..natural }
}

/// A graph of `planets`. Their indices are in the order of x, and then of y.
pub fn graph<'w>(world: &'w World, planets: impl IntoIterator<Item = Planet>) -> PlanetGraph<'w> {
    PlanetGraph::new(world, planets.into_iter().collect(), Reach { targets: 3000, longest_move: 1500 })
}
