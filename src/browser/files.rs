//! The game's map file, into and out of the explorer.

use super::{
    Reply,
    memory_map::{MemoryMap, too_many_planets},
    piece::Piece,
};
use crate::{
    draw::view::MAX_PLANETS,
    game::{
        map_file::{self, Check, ChunkArray, Item, USUAL_MAX_BYTES},
        world::{PlanetSource, World},
    },
    geometry::{Coverage, Square},
    kernel::Hit,
    report::{Error, ExplorerError, Monitor},
};
use serde_json::json;
use std::{mem, path::Path};

pub fn refuse_database(name: &str, bytes: &[u8]) -> Result<(), Error> {
    if !bytes.starts_with(b"SQLite format 3\0") {
        return Ok(());
    }
    Err(ExplorerError::Database { name: name.into() }.into())
}

/// All of a file, once every planet in it has been computed again.
pub fn import(world: &World, name: &str, bytes: &[u8], monitor: &Monitor) -> Result<Piece, Error> {
    refuse_database(name, bytes)?;
    let path = Path::new(name);
    let task = monitor.task("Checking", "planet", None);
    let mut check = Check::new(path, world, monitor);
    let mut area = Coverage::default();
    let mut planets = Vec::new();
    map_file::read(bytes, path, monitor, |item| {
        match item {
            Item::Planet(claim) => {
                let checked = check.add(claim)?;
                task.advance(checked.len() as u64)?;
                planets.extend(checked);
            }
            Item::Chunk(square) => area.insert(square),
        }
        if planets.len() <= MAX_PLANETS { Ok(()) } else { Err(too_many_planets()) }
    })?;
    planets.extend(check.flush()?);
    if area.cells() == 0 {
        monitor.warn(format!("{name} holds no chunks"));
    }
    let findings = check.findings(&area)?;
    check.warn_if_incomplete(&findings.incomplete);
    let hits = planets.iter().map(|planet| Hit { at: planet.at, id: planet.id }).collect();
    Ok(Piece { hashed: Vec::new(), imported: area.without(&findings.incomplete).squares().collect(), hits })
}

/// The files one after another, and the length of each.
pub fn export(map: &MemoryMap) -> Result<Reply, Error> {
    let world = map.world();
    let max_side = map_file::max_side_in(world);
    let mut files = Vec::new();
    let mut file = ChunkArray::new(Vec::new());
    let planets_in = |square: Square| {
        let mut planets = map.planets_in(square.rect())?;
        planets.retain(|planet| world.is_minable(planet.id));
        Ok(planets)
    };
    map_file::for_each_chunk(world, map.scanned(), max_side, USUAL_MAX_BYTES, planets_in, |_, _, chunk| {
        if !file.has_room(chunk, USUAL_MAX_BYTES) {
            files.push(mem::replace(&mut file, ChunkArray::new(Vec::new())));
        }
        file.add(chunk).expect("memory can be written");
        Ok(())
    })?;
    let files: Vec<_> =
        files.into_iter().chain([file]).map(|file| file.end().expect("memory can be written")).collect();
    Ok(Reply { value: json!(files.iter().map(Vec::len).collect::<Vec<_>>()), bytes: files.concat() })
}
