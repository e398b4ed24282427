//! Importing and exporting the game's map file in the explorer.

use super::{
    memory_map::{MemoryMap, map_is_full},
    piece::Piece,
    protocol::{Failure, FailureKind},
};
use crate::{
    draw::view::MAX_PLANETS,
    game::{
        map_file::{self, Check, ChunkArray, Item, USUAL_MAX_BYTES},
        world::{PlanetSource, World},
    },
    geometry::{Coverage, Square},
    kernel::Hit,
    report::{Error, Monitor, Warning},
};
use std::{mem, path::Path};

/// Fails with `kind` if `bytes` are an SQLite file, as the command's maps are.
pub fn refuse_database(name: &str, bytes: &[u8], kind: FailureKind) -> Result<(), Failure> {
    if !bytes.starts_with(b"SQLite format 3\0") {
        return Ok(());
    }
    Err(kind.because(format!(
        "{name}: the explorer cannot read the command's .dfmap files. Run `dfmap export` to make a file that it can read"
    )))
}

/// Reads a whole map file, and computes every planet in it again to check it.
pub fn import(world: &World, name: &str, bytes: &[u8], monitor: &Monitor) -> Result<Piece, Failure> {
    refuse_database(name, bytes, FailureKind::Refused)?;
    let path = Path::new(name);
    let task = monitor.task("Checking", "planet", None);
    let mut check = Check::new(path, world, monitor);
    let mut area = Coverage::default();
    let mut planets = Vec::new();
    let read = map_file::read(bytes, path, monitor, |item| {
        match item {
            Item::Planet(claim) => {
                let checked = check.add(claim)?;
                task.advance(checked.len() as u64)?;
                planets.extend(checked);
            }
            Item::Chunk(square) => area.insert(square),
        }
        // Stop reading as soon as the file is known to be too large.
        if planets.len() <= MAX_PLANETS { Ok(()) } else { Err(Error::Interrupted) }
    });
    if planets.len() > MAX_PLANETS {
        return Err(map_is_full());
    }
    read?;
    planets.extend(check.flush()?);
    if area.cells() == 0 {
        monitor.warn(Warning::EmptyFile { file: path.into() });
    }
    let findings = check.findings(&area)?;
    check.warn_if_incomplete(&findings.incomplete);
    let hits = planets.iter().map(|planet| Hit { at: planet.at, id: planet.id }).collect();
    Ok(Piece { hashed: Vec::new(), imported: area.without(&findings.incomplete).squares().collect(), hits })
}

/// Writes the map as one file, or as several if one file would be too large for the game.
pub fn export(map: &MemoryMap) -> Result<Vec<Vec<u8>>, Error> {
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
    Ok(files.into_iter().chain([file]).map(|file| file.end().expect("memory can be written")).collect())
}
