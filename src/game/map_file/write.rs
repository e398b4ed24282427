//! Writes the game's map file, which is a JSON array of chunks.

use crate::{
    game::{
        hash::LocationId,
        world::{Planet, Terrain, World},
    },
    geometry::{CHUNK, Coord, Coverage, Square},
    report::Error,
};
use serde::Serialize;
use serde_json::Value;
use std::io::{self, Write};

/// Slightly more than the number of bytes that one planet takes in the file.
const PLANET_BYTES: u64 = 160;
/// Each chunk is built in memory. So a chunk that would be far larger than this is split, whatever limit the
/// caller gives.
const MAX_CHUNK_BYTES: u64 = 64 << 20;

/// Cuts `area` into chunks within these limits, and passes each chunk's square, planets and JSON to `emit`.
pub fn for_each_chunk(
    world: &World,
    area: &Coverage,
    max_side: u32,
    max_bytes: u64,
    mut planets_in: impl FnMut(Square) -> Result<Vec<Planet>, Error>,
    mut emit: impl FnMut(Square, &[Planet], &[u8]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut terrain = world.terrain();
    for square in area.squares() {
        let mut waiting = vec![square];
        while let Some(square) = waiting.pop() {
            if is_clearly_too_large(world, square, max_side, max_bytes) {
                waiting.extend(square.quarters());
                continue;
            }
            let planets = planets_in(square)?;
            let json = chunk_json(&mut terrain, square, &planets);
            if json.len() as u64 + ARRAY_OVERHEAD > max_bytes && square.side > CHUNK {
                waiting.extend(square.quarters());
                continue;
            }
            emit(square, &planets, &json)?;
        }
    }
    Ok(())
}

/// Whether `square` is so large that it can be split without first reading its planets.
fn is_clearly_too_large(world: &World, square: Square, max_side: u32, max_bytes: u64) -> bool {
    let likely_planets = square.cells() / world.params.planet_rarity;
    let likely_bytes = likely_planets.saturating_mul(PLANET_BYTES);
    let is_too_full = likely_bytes / 2 > max_bytes.min(MAX_CHUNK_BYTES);
    square.side > max_side || (is_too_full && square.side > CHUNK)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Chunk {
    chunk_footprint: Footprint,
    planet_locations: Vec<Location>,
    /// The space noise at the chunk's centre, rounded down to hundredths.
    perlin: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Footprint {
    bottom_left: Point,
    side_length: u32,
}

#[derive(Serialize)]
struct Location {
    coords: Point,
    hash: LocationId,
    perlin: u8,
    biomebase: u8,
}

#[derive(Serialize)]
struct Point {
    x: i32,
    y: i32,
}

impl From<Coord> for Point {
    fn from(Coord { x, y }: Coord) -> Self {
        Self { x, y }
    }
}

fn chunk_json(terrain: &mut Terrain, square: Square, planets: &[Planet]) -> Vec<u8> {
    let location = |planet: &Planet| Location {
        coords: planet.at.into(),
        hash: planet.id,
        perlin: planet.perlin,
        biomebase: planet.biomebase,
    };
    let hundredths = terrain.perlin.at(square.center()).hundredths();
    let chunk = Chunk {
        chunk_footprint: Footprint { bottom_left: square.corner.into(), side_length: square.side },
        planet_locations: planets.iter().map(location).collect(),
        // JavaScript writes a whole number without a decimal point.
        perlin: match hundredths % 100 {
            0 => (hundredths / 100).into(),
            _ => (f64::from(hundredths) / 100.0).into(),
        },
    };
    serde_json::to_vec(&chunk).expect("a chunk is plain numbers and text")
}

/// One JSON array of chunks, being written.
pub struct ChunkArray<W> {
    out: W,
    bytes: u64,
}

/// The bytes of the two brackets, one comma and the final newline.
const ARRAY_OVERHEAD: u64 = 4;

pub const EMPTY_ARRAY: &[u8] = b"[]\n";

impl<W: Write> ChunkArray<W> {
    pub fn new(out: W) -> Self {
        Self { out, bytes: 0 }
    }

    /// Whether the array would stay within `limit` bytes after adding `chunk`. An empty array has room for
    /// any chunk.
    pub fn has_room(&self, chunk: &[u8], limit: u64) -> bool {
        self.bytes == 0 || self.bytes + chunk.len() as u64 + ARRAY_OVERHEAD <= limit
    }

    pub fn add(&mut self, chunk: &[u8]) -> io::Result<()> {
        self.out.write_all(if self.bytes == 0 { b"[" } else { b"," })?;
        self.out.write_all(chunk)?;
        self.bytes += chunk.len() as u64 + 1;
        Ok(())
    }

    pub fn end(mut self) -> io::Result<W> {
        self.out.write_all(if self.bytes == 0 { EMPTY_ARRAY } else { b"]\n" })?;
        self.out.flush()?;
        Ok(self.out)
    }
}
