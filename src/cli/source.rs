//! WORLD and MAP arguments, and the folder in which maps go by default.

use super::{
    args::GlobalArgs,
    output::{quoted, tell, warn},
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

    /// A WORLD to read. If it is a map, the flags apply to that too.
    pub fn world(&self, argument: &Path) -> Result<LoadedWorld> {
        let loaded = self.reader().read(argument)?;
        loaded.world.warnings().for_each(warn);
        Ok(loaded)
    }

    /// A WORLD to save in a map. If it is a map, that stays as its file has it.
    pub fn world_to_edit(&self, argument: &Path) -> Result<LoadedWorld> {
        let loaded = self.reader().read_keeping_map(argument)?;
        loaded.world.warnings().for_each(warn);
        Ok(loaded)
    }

    /// A MAP to read. A world will do, if its map is in the usual folder.
    pub fn map(&self, argument: &Path) -> Result<Map> {
        let is_json = argument.extension().is_some_and(|extension| extension == "json");
        if argument.is_file() && !is_map(argument) && !is_json && Settings::from_file(argument).is_err() {
            // It is neither, and was given as a map, so the error should say what is wrong with it as one.
            return Ok(Map::open(argument)?);
        }
        // A preset never changes, so what its map has stored since is newer.
        let presets_map = self.map_path(argument)?;
        if is_preset(argument) && is_map(&presets_map) {
            return self.map(&presets_map);
        }
        let LoadedWorld { world, name, map, .. } = self.reader().read(argument)?;
        let usual = default_map(Path::new(FOLDER), &name);
        world.warnings().for_each(warn);
        match map {
            Some(map) => Ok(map),
            None if !usual.exists() => bail!(
                "{} is a world, and this needs a map. Make {} with `dfmap explore {}{}`",
                argument.display(),
                usual.display(),
                quoted(argument),
                self.world_flags() + self.node_flag()
            ),
            None => {
                let map = Map::open(&usual)?.seen_as(&world)?;
                tell_what_is_kept(&usual, &world, map.world());
                Ok(map)
            }
        }
    }

    /// A MAP to write: a file, or a preset's usual map.
    pub fn map_path(&self, argument: &Path) -> Result<PathBuf> {
        if !is_preset(argument) {
            return Ok(argument.into());
        }
        Ok(default_map(Path::new(FOLDER), &self.reader_without_node().read(argument)?.name))
    }
}

/// What `given` becomes when it is saved in the map at `path`. Tells the user which stored values change, and
/// which are kept although `given` has others.
pub fn world_for_map(path: &Path, given: &World) -> World {
    let Some((stored, refreshed)) = refreshed(path, given) else { return given.clone() };
    stored.describe_changes(&refreshed, path.display()).into_iter().for_each(tell);
    tell_what_is_kept(path, given, &refreshed);
    refreshed
}

/// A world, with the later radius and taken planets that its map in the usual folder may have. Nothing is saved.
pub fn as_its_map_knows_it(loaded: &LoadedWorld) -> World {
    let path = default_map(Path::new(FOLDER), &loaded.name);
    let Some((_, refreshed)) = refreshed(&path, &loaded.world) else { return loaded.world.clone() };
    tell_what_is_kept(&path, &loaded.world, &refreshed);
    refreshed
}

/// The map's world before and after. If the map cannot take `given`, opening it to write says why.
fn refreshed(path: &Path, given: &World) -> Option<(World, World)> {
    let map = Map::open(path).ok()?;
    Some((map.world().clone(), map.same_universe(given).ok()?))
}

fn tell_what_is_kept(path: &Path, given: &World, refreshed: &World) {
    let kept =
        given.changes_to(refreshed).into_iter().map(|change| format!("{} is {}", change.name, change.after));
    let kept: Vec<_> = kept.collect();
    if !kept.is_empty() {
        tell(format!("Keeping what {} has stored: {}.", path.display(), kept.join("; ")));
    }
}

/// Reads `--url`.
pub fn game_url(text: &str) -> Result<String, String> {
    text.parse::<GameUrl>().map(|url| url.to_string())
}

pub fn default_map(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.dfmap"))
}

pub fn is_preset(argument: &Path) -> bool {
    !argument.is_file() && Settings::preset(&argument.to_string_lossy()).is_some()
}
