//! Passing chunks between the plugin and the game's client, and the samples that prove that both have the same hash.

use super::{
    piece::Piece,
    protocol::{Failure, FailureKind},
};
use crate::{
    game::{
        hash::LocationId,
        map_file::{self, ChunkArray},
        world::{Terrain, World},
    },
    geometry::{Coord, Coverage, Square},
    kernel::Hit,
    report::Error,
};
use serde::Serialize;

/// A chunk of this many bytes has about 150 planets. The game takes in that many planets without a visible pause.
const MOST_CHUNK_BYTES: u64 = 20_000;
/// One place in each quadrant, and one on each axis, because clients differ in how they mirror the terrain.
const SAMPLE_PLACES: [(i32, i32); 6] =
    [(0, 1), (-7, 0), (911, 4203), (-3571, 1289), (-602, -7717), (15_013, -9901)];

/// What dfmap computes at one place. The plugin mines only if the game computes the same.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sample {
    at: Coord,
    /// In hex digits.
    id: String,
    perlin: u8,
    biomebase: u8,
}

pub fn samples(world: &World) -> Vec<Sample> {
    let Terrain { mut perlin, mut biomebase, .. } = world.terrain();
    let sample = |(x, y)| {
        let at = Coord::new(x, y);
        let id = world.hash().id(at).to_string();
        Sample { at, id, perlin: perlin.at(at).floor(), biomebase: biomebase.at(at).floor() }
    };
    SAMPLE_PLACES.map(sample).into()
}

/// The hashed squares of `pieces`, as a JSON list of the game's chunks.
pub fn to_chunks(world: &World, pieces: &[Piece]) -> Result<Vec<u8>, Error> {
    let area: Coverage = pieces.iter().flat_map(|piece| &piece.hashed).copied().collect();
    let mut terrain = world.terrain();
    let hits = pieces.iter().flat_map(|piece| &piece.hits);
    let mut planets: Vec<_> = hits.filter_map(|hit| terrain.planet(hit.at, hit.id)).collect();
    planets.sort_by_key(|planet| planet.at);
    let planets_in = |square: Square| {
        let rect = square.rect();
        let first_from = |x: i64| planets.partition_point(|planet| i64::from(planet.at.x) < x);
        let columns = &planets[first_from(rect.x0)..first_from(rect.x1)];
        Ok(columns.iter().copied().filter(|planet| rect.contains(planet.at)).collect())
    };
    let mut chunks = ChunkArray::new(Vec::new());
    let max_side = map_file::max_side_in(world);
    map_file::for_each_chunk(world, &area, max_side, MOST_CHUNK_BYTES, planets_in, |_, _, chunk| {
        chunks.add(chunk).expect("memory can be written");
        Ok(())
    })?;
    Ok(chunks.end().expect("memory can be written"))
}

/// Reads the planets that the game has in `squares`, from a JSON list of `[x, y, id]`.
///
/// The ids are not hashed again, which would take seconds. A plan checks the planets that it uses.
pub fn from_game(world: &World, squares: Vec<Square>, planets: &[u8]) -> Result<Piece, Failure> {
    let planets: Vec<(i32, i32, &str)> = serde_json::from_slice(planets).map_err(|problem| {
        FailureKind::Refused.because(format!("the game's map has a damaged planet: {problem}"))
    })?;
    let hit = |(x, y, id): (i32, i32, &str)| {
        let mut bytes = [0; 32];
        hex::decode_to_slice(id, &mut bytes).ok()?;
        Some(Hit { at: Coord::new(x, y), id: LocationId(bytes) }).filter(|hit| world.is_minable(hit.id))
    };
    Ok(Piece { hashed: Vec::new(), imported: squares, hits: planets.into_iter().filter_map(hit).collect() })
}
