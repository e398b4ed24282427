//! WORLD and MAP arguments, and the folder in which maps go by default.

use super::{
    args::GlobalArgs,
    output::{quoted, warn},
    progress,
};
use crate::{
    WorldReader,
    config::Settings,
    map::{Map, is_map},
    world::World,
};
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

pub use crate::LoadedWorld;

/// Where maps go unless a command is told otherwise.
pub const FOLDER: &str = "maps";

impl GlobalArgs {
    fn reader(&self) -> WorldReader {
        let mut reader = WorldReader::new().monitor(progress::monitor());
        if let Some(rules) = self.rules {
            reader = reader.rules(rules);
        }
        if let Some(url) = &self.rpc {
            reader = reader.node(url);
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
        let LoadedWorld { world, name, map, .. } = self.reader().read(argument)?;
        let usual = default_map(Path::new(FOLDER), &name);
        // A preset never changes, so what its map has stored since is newer.
        if is_preset(argument) && is_map(&usual) {
            return self.map(&usual);
        }
        world.warnings().for_each(warn);
        match map {
            Some(map) => Ok(map),
            None if !usual.exists() => bail!(
                "{} is a world, and this needs a map. Make {} with `dfmap explore {}`{}",
                argument.display(),
                usual.display(),
                quoted(argument),
                if self.set.is_empty() { "" } else { " and the same --set" }
            ),
            None => {
                self.warn_of_other_radius(&usual, &world);
                Ok(Map::open(usual)?.seen_as(&world)?)
            }
        }
    }

    /// A MAP to write: a file, or a preset's usual map.
    pub fn map_path(&self, argument: &Path) -> Result<PathBuf> {
        if !is_preset(argument) {
            return Ok(argument.into());
        }
        Ok(default_map(Path::new(FOLDER), &self.reader().read(argument)?.name))
    }

    /// Links depend on the radius, so a stored one must not give way to an assumed one in silence.
    pub fn warn_of_other_radius(&self, map: &Path, world: &World) {
        if self.world_radius.or(self.joined).is_some() || world.chain.address.is_some() {
            return;
        }
        let stored = Map::open(map).ok().filter(|map| map.same_universe(world).is_ok());
        let new = world.radius();
        if let Some(old) = stored.map(|map| map.world().radius()).filter(|&old| old != new) {
            warn(format!(
                "the radius is now {new}, and {} had {old}. To keep that, add --world-radius {old}",
                map.display()
            ));
        }
    }
}

pub fn default_map(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.dfmap"))
}

pub fn is_preset(argument: &Path) -> bool {
    !argument.is_file() && Settings::preset(&argument.to_string_lossy()).is_some()
}
