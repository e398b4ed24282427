//! Moving planets in and out of a map: the game's JSON, other maps, and checking what a map holds.

mod audit;
mod checked_planets;
mod chunk_json;
mod claim;
mod completeness;
mod diagnosis;
mod export;
mod game_file;
mod import;
mod input;
mod merge;
mod parts;
mod verify;

pub use export::{Export, Exported};
pub use import::{Import, Imported};
pub use verify::{Problem, Verdict, Verify};

use crate::{
    geometry::Coord,
    hash::LocationId,
    world::{Planet, Terrain, World},
};
use rayon::prelude::*;

/// How many planets are recomputed at a time.
const BATCH: usize = 8192;

/// What the reference says about each place: its id, and its planet if it has one.
fn recompute(
    world: &World,
    places: impl IndexedParallelIterator<Item = Coord>,
) -> Vec<(LocationId, Option<Planet>)> {
    let derive = |terrain: &mut Terrain, at| {
        let id = world.hash().id(at);
        (id, terrain.planet(at, id))
    };
    places.with_min_len(64).map_init(|| world.terrain(), derive).collect()
}
