//! Adding game exports and other maps to a map. Either every file is imported, or none is.

use super::{
    input::{Input, is_stdin},
    merge::{Merge, is_meant_as_map},
};
use crate::{
    game::{
        map_file::{self, Item, SAMPLE},
        world::World,
    },
    report::{Error, ImportError, Monitor},
    store::{
        files,
        map::{CoverageSource, Journal, Map, is_map},
    },
};
use serde::Serialize;
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

/// Adds the game's JSON exports and other maps to a map. Every planet is computed again.
///
/// ```no_run
/// # use dfmap::{Error, World, Import};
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
    /// The cells that are new to the scanned area.
    pub cells: u64,
    /// The planets that are new to the map.
    pub planets: u64,
    /// The planets that were recomputed, whether or not they are new.
    pub checked: u64,
    /// The cells that the maps' scans asked for, but that no map has. This is above zero if a shard was left
    /// out, for example.
    pub missing_cells: u64,
    /// The cells that do not count as scanned, because the files that listed them clearly have too few
    /// planets there.
    pub incomplete_cells: u64,
    /// How many of the recomputed planets lie beyond the world's radius, where rankings and pictures
    /// leave them out.
    #[serde(skip)]
    pub beyond_radius: u64,
    /// If the files show that the world has grown, the least radius that it must have. The game mines every square
    /// that touches the world, so some planets may lie beyond this radius too.
    #[serde(skip)]
    pub radius_needed: Option<u32>,
    /// Whether any scan has asked for an area. If not, `missing_cells` means nothing.
    #[serde(skip)]
    pub(crate) has_scans: bool,
}

impl Import {
    /// An import into the map at `path`, which is created if need be.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { map: path.as_ref().into(), world: None, files: Vec::new(), monitor: Monitor::new() }
    }

    /// Sets the map's world. The default is the world that the map already has, or else the world of the
    /// first map among the files.
    pub fn world(self, world: &World) -> Self {
        Self { world: Some(world.clone()), ..self }
    }

    /// Adds files to import: game exports, maps, or `-` for standard input.
    pub fn files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.files.extend(paths.into_iter().map(|path| path.as_ref().into()));
        self
    }

    /// Reports progress and warnings to `monitor`, and stops when `monitor` is cancelled.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Imports every file. After an error the map is as it was, and no new one is left behind.
    pub fn run(&self) -> Result<Imported, Error> {
        for file in self.files.iter().filter(|file| !is_stdin(file)) {
            fs::metadata(file).map_err(Error::file(file))?;
        }
        let world = self.chosen_world()?;
        let was_empty_file = fs::metadata(&self.map).is_ok_and(|file| file.is_file() && file.len() == 0);
        let folders = files::folder_of(&self.map).ancestors();
        let new_folders: Vec<_> = folders.take_while(|folder| !folder.exists()).collect();

        let outcome = self.open_map(&world).and_then(|mut map| {
            let imported = self.merge_all(&mut map, &world)?;
            map.keep();
            Ok(imported)
        });
        if outcome.is_err() {
            // Put back the empty file, and remove the new folders. Both calls fail harmlessly if another
            // process has put something there meanwhile.
            if was_empty_file {
                _ = File::create_new(files::follow_links(&self.map));
            }
            new_folders.into_iter().for_each(|folder| _ = fs::remove_dir(folder));
        }
        outcome
    }

    fn chosen_world(&self) -> Result<World, Error> {
        if let Some(world) = &self.world {
            return Ok(world.clone());
        }
        let has_contents = fs::metadata(&self.map).is_ok_and(|file| file.len() > 0);
        let source =
            if has_contents { Some(&self.map) } else { self.files.iter().find(|file| is_meant_as_map(file)) };
        match source {
            Some(path) => Ok(Map::open(path)?.world().clone()),
            None => {
                let preset =
                    self.files.iter().filter(|file| file.is_file()).find_map(|file| self.preset_of(file));
                Err(ImportError::UnknownWorld { map: self.map.clone(), preset }.into())
            }
        }
    }

    /// The preset that a game export's first planets belong to.
    fn preset_of(&self, path: &Path) -> Option<&'static str> {
        let _task = self.monitor.task("Looking for the file's world", "planet", None);
        let mut claims = Vec::new();
        // Any error is ignored. Reading stops on purpose after a sample, and even a broken file may have
        // given enough planets.
        _ = map_file::read(Input::open(path, &self.monitor).ok()?, path, &self.monitor, |item| {
            if let Item::Planet(claim) = item {
                claims.push(claim);
            }
            if claims.len() < SAMPLE { Ok(()) } else { Err(Error::Interrupted) }
        });
        map_file::preset_of(claims.iter())
    }

    fn open_map(&self, world: &World) -> Result<Map, Error> {
        // An existing map keeps its own radii and rules of play until the import has succeeded.
        let own = if is_map(&self.map) { Map::open(&self.map)?.world().clone() } else { world.clone() };
        // Shards are merged on network file systems, on which a write-ahead log is unsafe.
        Map::edit_provisionally(&self.map, &own, Journal::Rollback, &Monitor::new())
    }

    fn merge_all(&self, map: &mut Map, world: &World) -> Result<Imported, Error> {
        let world = map.announce_refresh(world, &self.monitor)?;
        map.unsaved_findings(&self.monitor)?;
        let cells_before = map.coverage()?.cells();
        let task = self.monitor.task("Importing", "planet", None);
        let mut imported = Imported::default();
        map.write_as(world, |writer| {
            for path in &self.files {
                Merge::new(writer, path, &self.monitor, &task, &mut imported).run()?;
            }
            let coverage = writer.map.coverage()?;
            imported.cells = coverage.cells() - cells_before;
            imported.incomplete_cells = writer.map.coverage_from(CoverageSource::Incomplete)?.cells();
            imported.missing_cells = writer.map.missing_cells(&coverage)?;
            imported.has_scans = !writer.map.regions()?.is_empty();
            self.monitor.check()
        })?;
        Ok(imported)
    }
}
