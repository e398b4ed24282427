//! From a WORLD or MAP argument, and the flags that change it, to a world.

use super::{Usage, args::GlobalArgs, output::warn};
use crate::{
    chain::{self, Node, Patience},
    config::{Settings, preset_names},
    map::{Map, is_map},
    world::{Address, World},
};
use anyhow::{Result, anyhow, bail};
use std::{
    cmp::Reverse,
    io,
    path::{Path, PathBuf},
};

/// Where maps go unless a command is told otherwise.
pub const FOLDER: &str = "maps";

pub struct LoadedWorld {
    pub world: World,
    /// For files and titles.
    pub name: String,
    /// If the argument was one, seen as `world`.
    pub map: Option<Map>,
    /// The game's address, if the argument was a lobby's link.
    pub url: Option<String>,
}

impl GlobalArgs {
    /// Any WORLD, as it is to be read.
    pub fn world(&self, argument: &Path) -> Result<LoadedWorld> {
        let LoadedWorld { world, name, map, url } = self.world_to_edit(argument)?;
        let map = map.map(|map| map.seen_as(&world)).transpose()?;
        Ok(LoadedWorld { world, name, map, url })
    }

    /// Any WORLD. A map in it is as its file has it.
    pub fn world_to_edit(&self, argument: &Path) -> Result<LoadedWorld> {
        let (text, stem) =
            (argument.to_string_lossy(), argument.file_stem().unwrap_or_default().to_string_lossy());
        let mut found =
            Found { settings: Settings::default(), name: stem.into(), plain: None, map: None, url: None };
        if is_map(argument) {
            let map = self.refreshed(Map::open(argument)?, &mut found.settings)?;
            found.map = Some(map);
        } else if let Some(address) = address_in(&text).filter(|_| !argument.exists()) {
            let address =
                address.parse::<Address>().map_err(|problem| Usage(format!("{address}: {problem}")))?;
            let rpc = self.rpc.as_ref().ok_or_else(|| {
                Usage(format!("to read the contract at {address}, add --rpc and a node's URL"))
            })?;
            found.settings = chain::read(&Node::new(rpc, Patience::default())?, &address)?;
            found.name = address.to_string()[..10].into();
            found.url = text.contains("://").then(|| text.to_string());
        } else if self.rpc.is_some() {
            bail!(Usage(format!(
                "--rpc needs a contract's address, or a map that was made from one, and {text} is neither"
            )));
        } else if text == "-" {
            (found.settings, found.name) = (Settings::read(io::stdin(), "standard input")?, "world".into());
        } else if let Some(preset) = Settings::preset(&text).filter(|_| !argument.is_file()) {
            (found.name, found.plain) = (preset.source.clone(), Some(preset.clone().into_world()?));
            found.settings = preset;
        } else if !argument.exists() {
            return Err(not_found(&text));
        } else if argument.extension().is_some_and(|extension| extension == "dfmap") {
            bail!("{text}: it is not a dfmap map, or its header is damaged");
        } else {
            found.settings = Settings::from_file(argument)?;
        }
        self.finish(found)
    }

    /// A MAP to read. A world's name will do, if `explore` has made its map.
    pub fn map(&self, argument: &Path) -> Result<Map> {
        if argument.is_file() && !is_map(argument) && Settings::from_file(argument).is_err() {
            if argument.extension().is_some_and(|extension| extension == "json") {
                // Says what is wrong with it as a world, or that it is a game's export.
                Settings::from_file(argument)?;
            }
            // Says what is wrong with it as a map.
            Map::open(argument)?;
        }
        let LoadedWorld { world, name, map, .. } = self.world(argument)?;
        let usual = default_map(Path::new(FOLDER), &name);
        match map {
            Some(map) => Ok(map),
            None if !usual.exists() => bail!(
                "{0} is a world, and this needs a map. Make {1} with `dfmap explore {0}`{2}",
                argument.display(),
                usual.display(),
                if self.set.is_empty() { "" } else { " and the same --set" }
            ),
            // A preset never changes, so what its map has stored since is newer.
            None if is_preset(argument) && is_map(&usual) => self.map(&usual),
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
        Ok(default_map(Path::new(FOLDER), &self.world(argument)?.name))
    }

    /// Links depend on the radius, so a stored one must not give way to an assumed one in silence.
    pub fn warn_of_other_radius(&self, map: &Path, world: &World) {
        let is_given = self.world_radius.or(self.joined).is_some() || world.chain.address.is_some();
        let Some(stored) = Map::open(map).ok().filter(|map| !is_given && map.same_universe(world).is_ok())
        else {
            return;
        };
        let (old, new) = (stored.world().radius(), world.radius());
        if old != new {
            warn(format!(
                "the radius is now {new}, and {} had {old}. To keep that, add --world-radius {old}",
                map.display()
            ));
        }
    }

    /// Puts the map's settings in `settings`, as its contract has them now if there is an `--rpc`.
    fn refreshed(&self, map: Map, settings: &mut Settings) -> Result<Map> {
        let Some(rpc) = &self.rpc else {
            *settings = map.world().settings();
            return Ok(map);
        };
        let path = map.path().to_owned();
        let address = map.world().chain.address.as_ref();
        let address = address.ok_or_else(|| {
            Usage(format!("--rpc cannot refresh {}: it was not made from a contract", path.display()))
        })?;
        *settings = chain::read(&Node::new(rpc, Patience::default())?, address)?;
        let live = map.same_universe(&settings.clone().into_world()?)?;
        drop(map);
        if let Err(error) = Map::edit(&path, &live) {
            warn(format!("what the chain says is used, but could not be saved: {error}"));
        }
        Ok(Map::open(path)?)
    }

    fn finish(&self, Found { mut settings, mut name, plain, map, url }: Found) -> Result<LoadedWorld> {
        settings.rules = self.rules.map(str::to_owned).or(settings.rules);
        let flags = [
            ("PLAYERS_JOINED", self.joined),
            ("WORLD_RADIUS", self.world_radius),
            ("INNER_RADIUS", self.inner_radius),
        ];
        let flags: Vec<_> =
            flags.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.to_string()))).collect();
        for (key, value) in self.set.iter().chain(&flags) {
            settings.set_text(key, value);
        }
        let world = settings.into_world()?;
        world.warnings.iter().for_each(warn);
        if map.is_none() && plain.is_none_or(|plain| !plain.differences(&world).is_empty()) {
            name = format!("{name}-{}", world.fingerprint());
        }
        Ok(LoadedWorld { world, name, map, url })
    }
}

/// What an argument named, before any flag has changed it.
struct Found {
    settings: Settings,
    name: String,
    /// The preset, whose name needs no fingerprint while it is the same universe.
    plain: Option<World>,
    map: Option<Map>,
    url: Option<String>,
}

pub fn default_map(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.dfmap"))
}

pub fn is_preset(argument: &Path) -> bool {
    !argument.is_file() && Settings::preset(&argument.to_string_lossy()).is_some()
}

/// What should be a contract's address: all of `text`, or the end of a link.
fn address_in(text: &str) -> Option<&str> {
    let path = text
        .split_once("://")
        .map(|(_, rest)| rest.split('?').next().unwrap_or_default().trim_end_matches('/'));
    let last = path.map_or(text, |path| path.rsplit(['/', '#']).next().unwrap_or_default());
    (last.starts_with("0x") || last.starts_with("0X"))
        .then_some(last)
        .filter(|last| !last.contains(['.', '/']))
}

fn not_found(text: &str) -> anyhow::Error {
    if text.contains("://") {
        // It could be a node's address, given in the wrong place, so it is not repeated.
        return Usage("a link must end in the game's contract address: 0x and 40 hex digits".into()).into();
    }
    let stem = Path::new(text).file_stem().unwrap_or_default().to_string_lossy();
    let map = default_map(Path::new(FOLDER), &stem);
    if map.is_file() {
        return anyhow!("{text}: there is no such file or preset. Did you mean {}?", map.display());
    }
    let distance =
        |name: &str| if name.starts_with(text) { 0 } else { strsim::damerau_levenshtein(name, text) };
    // Of equals, this takes the last, which is the newest.
    let nearest =
        preset_names().filter(|name| distance(name) <= 2).max_by_key(|name| Reverse(distance(name)));
    let hint = nearest.map(|name| format!("Did you mean {name}? ")).unwrap_or_default();
    anyhow!(
        "{text}: there is no such file or preset. {hint}The presets are {}",
        preset_names().collect::<Vec<_>>().join(", ")
    )
}
