//! Adding game exports and other maps to a map: all of them, or none.

use super::merge::{merge, preset_of};
use crate::{
    Error, ImportError, Monitor,
    map::{Journal, Map, is_map},
    world::World,
};
use serde::Serialize;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Adds the game's JSON exports and other maps to a map. Every planet is computed again.
///
/// ```no_run
/// # use dfmap::{Error, World, internal::exchange::Import};
/// let world = World::preset("round5")?;
/// let imported = Import::new("guild.dfmap").world(&world).files(["mine.json", "theirs.dfmap"]).run()?;
/// println!("{} new planets", imported.planets);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Import {
    map: PathBuf,
    world: Option<World>,
    files: Vec<PathBuf>,
    monitor: Monitor,
}

/// What an import added.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// The cells that are new to the map.
    pub cells: u64,
    /// The planets that are new to the map.
    pub planets: u64,
    /// The planets that were recomputed, new or not.
    pub checked: u64,
    /// The cells that the maps' scans asked for and that none of them has, as when a shard is left out.
    pub missing_cells: u64,
    /// Whether any scan has asked for an area, so that `missing_cells` says something.
    #[serde(skip)]
    pub(crate) has_scans: bool,
}

impl Import {
    /// An import into the map at `path`, which is created if need be.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { map: path.as_ref().into(), world: None, files: Vec::new(), monitor: Monitor::new() }
    }

    /// Names the map's world. Without this it is the map's own, or that of the first map among the files.
    pub fn world(self, world: &World) -> Self {
        Self { world: Some(world.clone()), ..self }
    }

    /// Adds files to import: game exports, maps, or `-` for standard input.
    pub fn files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.files.extend(paths.into_iter().map(|path| path.as_ref().into()));
        self
    }

    /// Reports progress and warnings to `monitor`, and stops when it says so.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Imports every file. After an error the map is as it was, and no new one is left behind.
    pub fn run(&self) -> Result<Imported, Error> {
        for file in self.files.iter().filter(|file| *file != Path::new("-")) {
            fs::metadata(file).map_err(Error::file(file))?;
        }
        let world = self.chosen_world()?;
        let is_new = !self.map.exists();
        let mut map = self.open_map(&world)?;
        let outcome = self.merge_all(&mut map, &world);
        drop(map);
        if outcome.is_err() && is_new {
            fs::remove_file(&self.map).map_err(Error::file(&self.map))?;
        }
        outcome
    }

    fn chosen_world(&self) -> Result<World, Error> {
        if let Some(world) = &self.world {
            return Ok(world.clone());
        }
        let has_contents = fs::metadata(&self.map).is_ok_and(|file| file.len() > 0);
        let source = if has_contents { Some(&self.map) } else { self.files.iter().find(|file| is_map(file)) };
        match source {
            Some(path) => Ok(Map::open(path)?.world().clone()),
            None => {
                let preset = self.files.iter().filter(|file| file.is_file()).find_map(|file| preset_of(file));
                Err(ImportError::UnknownWorld { map: self.map.clone(), preset }.into())
            }
        }
    }

    fn open_map(&self, world: &World) -> Result<Map, Error> {
        // An existing map keeps its own radii and rules of play until the import has succeeded.
        let own = if is_map(&self.map) { Map::open(&self.map)?.world().clone() } else { world.clone() };
        // Shards are merged on network file systems, on which a write-ahead log is unsafe.
        Map::edit_with(&self.map, &own, Journal::Rollback)
    }

    fn merge_all(&self, map: &mut Map, world: &World) -> Result<Imported, Error> {
        let cells_before = map.coverage()?.cells();
        let mut imported = Imported::default();
        map.write_as(world, |writer| {
            for path in &self.files {
                merge(writer, path, &self.monitor, &mut imported)?;
            }
            let coverage = writer.map.coverage()?;
            imported.cells = coverage.cells() - cells_before;
            imported.missing_cells = writer.map.missing_cells(&coverage)?;
            imported.has_scans = !writer.map.regions()?.is_empty();
            self.monitor.check()
        })?;
        Ok(imported)
    }
}
