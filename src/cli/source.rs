//! Reading WORLD and MAP arguments, and the folder in which maps go by default.

use super::{
    args::GlobalArgs,
    output::{quoted, warn_with_hint},
    progress,
};
use crate::{
    game::{
        config::Settings,
        world::{GameUrl, World},
    },
    store::{
        map::{Map, is_map},
        open::WorldReader,
    },
};
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

pub use crate::store::open::LoadedWorld;

/// Where maps go unless a command is told otherwise.
pub const FOLDER: &str = "maps";

impl GlobalArgs {
    fn reader(&self) -> WorldReader {
        let reader = self.reader_without_node();
        if let Some(url) = &self.rpc { reader.node(url) } else { reader }
    }

    fn reader_without_node(&self) -> WorldReader {
        let mut reader = WorldReader::new().monitor(progress::monitor());
        if let Some(rules) = self.rules {
            reader = reader.rules(rules);
        }
        for (key, value) in &self.set {
            reader = reader.set(key, value);
        }
        let radius_flags = [
            ("PLAYERS_JOINED", self.joined),
            ("WORLD_RADIUS", self.world_radius),
            ("INNER_RADIUS", self.inner_radius),
        ];
        for (key, value) in radius_flags {
            if let Some(value) = value {
                reader = reader.set(key, value.to_string());
            }
        }
        reader
    }

    /// Reads a WORLD argument. If it names a map, flags such as `--set` also apply to that map, for this run
    /// only.
    pub fn world(&self, argument: &Path) -> Result<LoadedWorld> {
        let loaded = self.reader().read(argument)?;
        loaded.world.typed_warnings().for_each(warn_with_hint);
        Ok(loaded)
    }

    /// Reads a WORLD argument that will be saved in a map. If it names a map, the flags change the returned
    /// world, but not yet the map.
    pub fn world_to_edit(&self, argument: &Path) -> Result<LoadedWorld> {
        let loaded = self.reader().read_keeping_map(argument)?;
        loaded.world.typed_warnings().for_each(warn_with_hint);
        Ok(loaded)
    }

    /// Opens a MAP argument for reading. The argument may name a world instead, if that world has a map in
    /// the default folder.
    pub fn map(&self, argument: &Path) -> Result<Map> {
        let is_json = argument.extension().is_some_and(|extension| extension == "json");
        if argument.is_file() && !is_map(argument) && !is_json && Settings::from_file(argument).is_err() {
            // The file is neither a map nor a configuration. A map was asked for, so report what is wrong with it as a map.
            return Ok(Map::open(argument)?);
        }
        // A preset never changes, so any different value in its map is newer than the preset's value.
        let presets_map = self.map_path(argument)?;
        if is_preset(argument) && is_map(&presets_map) {
            return self.map(&presets_map);
        }
        let LoadedWorld { world, name, map, .. } = self.reader().read(argument)?;
        let usual = default_map(&name);
        world.typed_warnings().for_each(warn_with_hint);
        match map {
            Some(map) => Ok(map),
            None if !usual.exists() => bail!(
                "{} is a world, and this command needs a map. Make {} with `dfmap explore {}{}`",
                argument.display(),
                usual.display(),
                quoted(argument),
                self.world_flags() + self.node_flag()
            ),
            None => {
                let map = Map::open(&usual)?.save_reveals_and_read_as(&world)?;
                map.note_kept_values(&world, map.world(), &progress::monitor());
                Ok(map)
            }
        }
    }

    /// The file for a MAP argument that will be written. A preset's name stands for that preset's default
    /// map.
    pub fn map_path(&self, argument: &Path) -> Result<PathBuf> {
        if !is_preset(argument) {
            return Ok(argument.into());
        }
        Ok(default_map(&self.reader_without_node().read(argument)?.name))
    }
}

/// The world that the map at `path` will have once `given` is saved in it. Tells the user which stored values will
/// change. Nothing is written yet, so a command can still check its arguments against that world.
pub fn world_for_map(path: &Path, given: &World) -> World {
    // Any error here comes again, and is reported, when the map is opened for writing.
    let refreshed = Map::open(path).and_then(|map| map.announce_refresh(given, &progress::monitor()));
    refreshed.unwrap_or_else(|_| given.clone())
}

/// A world, updated with any newer radius and taken planets from its map in the usual folder. Nothing is saved.
pub fn as_its_map_knows_it(loaded: &LoadedWorld) -> World {
    let refreshed = Map::open(default_map(&loaded.name)).and_then(|map| {
        let refreshed = map.refreshed_world(&loaded.world)?;
        map.note_kept_values(&loaded.world, &refreshed, &progress::monitor());
        Ok(refreshed)
    });
    refreshed.unwrap_or_else(|_| loaded.world.clone())
}

/// Reads `--url`.
pub fn game_url(text: &str) -> Result<String, String> {
    text.parse::<GameUrl>().map(|url| url.to_string())
}

/// The map that a world called `name` goes to, unless a command is told otherwise.
pub fn default_map(name: &str) -> PathBuf {
    map_in(Path::new(FOLDER), name)
}

pub fn map_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.dfmap"))
}

pub fn is_preset(argument: &Path) -> bool {
    !argument.is_file() && Settings::preset(&argument.to_string_lossy()).is_some()
}
