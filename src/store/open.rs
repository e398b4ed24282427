//! Reading a world from a preset's name, a file, a map or a contract's address.

use crate::{
    chain::read_contract,
    game::{
        config::{Settings, similar_preset},
        world::{Address, GameUrl, World},
    },
    report::{ConfigProblem, Error, Monitor, SourceError, Warning},
    store::map::{Map, is_map},
};
use std::{fs::File, io, path::Path, sync::Arc};
use url::Url;

/// Reads a world from any source that the commands accept, and can change its keys.
///
/// ```
/// let loaded = dfmap::WorldReader::new().set("WORLD_RADIUS", "20000").read("round5")?;
/// assert_eq!(loaded.world.radius(), 20_000);
/// # Ok::<(), dfmap::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct WorldReader {
    rules: Option<String>,
    overrides: Vec<(String, String)>,
    node_url: Option<String>,
    monitor: Monitor,
}

/// A world, and the other things that its source gave.
#[non_exhaustive]
pub struct LoadedWorld {
    /// The world. See its [`warnings`](World::warnings).
    pub world: World,
    /// A name for the world's files and titles. Different universes get different names.
    pub name: String,
    /// The map, open for reading, if the source was one.
    pub map: Option<Map>,
}

/// What a source holds, before any change to its keys.
struct Found {
    settings: Settings,
    name: String,
    /// The unchanged preset, if the source was a preset. The world's name gets a fingerprint only if the
    /// world is another universe than this.
    preset: Option<World>,
    map: Option<Map>,
}

impl Found {
    fn new(settings: Settings, name: impl Into<String>) -> Self {
        Self { settings, name: name.into(), preset: None, map: None }
    }
}

impl WorldReader {
    /// A reader that changes nothing, and has no node.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this fork's rules instead of detecting the fork: `official`, `arena`, `ares`, `punk` or `aztec`.
    pub fn rules(self, name: impl Into<String>) -> Self {
        Self { rules: Some(name.into()), ..self }
    }

    /// Changes one key, such as `("PLANET_RARITY", "4096")`. May be called again, for more keys.
    pub fn set(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.overrides.push((key.into(), value.into()));
        self
    }

    /// Reads contracts through the Ethereum node at this URL. A world file or a map that names its contract is
    /// then brought up to date, and the map is saved.
    pub fn node(self, url: impl Into<String>) -> Self {
        Self { node_url: Some(url.into()), ..self }
    }

    /// Reports the progress of reading a contract to `monitor`.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Reads a preset's name, a configuration file, a map, a contract's address, a lobby's link, or `-` for
    /// standard input.
    ///
    /// Changes to a map's keys are not saved in its file. Only planets that the game has newly revealed are saved.
    pub fn read(&self, source: impl AsRef<Path>) -> Result<LoadedWorld, Error> {
        let mut loaded = self.read_keeping_map(source.as_ref())?;
        loaded.map = loaded.map.map(|map| map.save_reveals_and_read_as(&loaded.world)).transpose()?;
        Ok(loaded)
    }

    /// Like [`Self::read`], but a returned map has the world that is stored in its file, without this
    /// reader's changes.
    pub(crate) fn read_keeping_map(&self, source: &Path) -> Result<LoadedWorld, Error> {
        let Found { mut settings, mut name, preset, map } = self.find(source)?;
        settings.rules = self.rules.clone().or(settings.rules);
        for (key, value) in &self.overrides {
            settings.set_text(key, value);
        }
        let world = settings.into_world()?;
        let is_the_preset = preset.is_some_and(|preset| preset.differences(&world).is_empty());
        if map.is_none() && !is_the_preset {
            name = format!("{name}-{}", world.fingerprint());
        }
        Ok(LoadedWorld { world, name, map })
    }

    fn find(&self, source: &Path) -> Result<Found, Error> {
        let text = source.to_string_lossy();
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        if is_map(source) {
            let (map, settings) = self.open_map(source)?;
            return Ok(Found { map: Some(map), ..Found::new(settings, stem) });
        }
        let link = Url::parse(&text).ok().filter(|link| link.has_host() && !source.exists());
        if let Some(address) = address_in(&text, link.as_ref()).filter(|_| !source.exists()) {
            let address: Address = address.parse().map_err(|_| SourceError::BadAddress(address.into()))?;
            let node_url =
                self.node_url.as_ref().ok_or_else(|| SourceError::NodeNeeded(address.to_string()))?;
            let mut settings = read_contract(node_url, &address, &self.monitor)?;
            Arc::make_mut(&mut settings.chain).game_url = text.parse().ok();
            return Ok(Found::new(settings, &address.to_string()[..10]));
        }
        if link.is_some() {
            Err(SourceError::LinkWithoutAddress.into())
        } else if text == "-" {
            Ok(Found::new(self.refreshed(Settings::read(io::stdin(), "standard input")?, source)?, "world"))
        } else if let Some(settings) = Settings::preset(&text).filter(|_| !source.is_file()) {
            let settings = self.refreshed(settings, source)?;
            let preset = settings.clone().into_world()?;
            Ok(Found { preset: Some(preset), ..Found::new(settings.clone(), settings.source) })
        } else if source.try_exists().is_ok_and(|exists| !exists) {
            Err(SourceError::NotFound { name: text.to_string(), similar_preset: similar_preset(&text) }
                .into())
        } else if source.extension().is_some_and(|extension| extension == "dfmap") {
            // The file is named like a map but is not one. Opening it fails, with an error that says why.
            self.open_map(source)
                .map(|(map, settings)| Found { map: Some(map), ..Found::new(settings, stem) })
        } else {
            Ok(Found::new(self.refreshed(Settings::from_file(source)?, source)?, without_copy_number(&stem)))
        }
    }

    /// If this reader has a node, updates `settings` from their contract.
    fn refreshed(&self, settings: Settings, source: &Path) -> Result<Settings, Error> {
        if self.node_url.is_none() {
            return Ok(settings);
        }
        let world = settings.into_world()?;
        let live = self.read_contract_of(&world, source)?;
        let differences = world.differences(&live);
        if !differences.is_empty() {
            return Err(Error::config(
                &source.to_string_lossy(),
                ConfigProblem::OtherUniverse { differences },
            ));
        }
        Ok(world.refreshed_by(&live)?.settings())
    }

    fn read_contract_of(&self, world: &World, source: &Path) -> Result<World, Error> {
        let known = self.node_url.as_ref().zip(world.chain.contract());
        let (node_url, address) = known.ok_or_else(|| SourceError::NodeUnused(source.into()))?;
        let live = read_contract(node_url, &address, &self.monitor)?.into_world()?;
        // The world's own warnings are given again when it is built. So only the warnings about reading the
        // contract are given here.
        live.typed_warnings()
            .filter(|new| world.typed_warnings().all(|old| old != *new))
            .for_each(|warning| self.monitor.warn(warning.clone()));
        Ok(live)
    }

    /// Opens a map, and returns it with its settings. If this reader has a node, both are first updated from
    /// the map's contract.
    fn open_map(&self, path: &Path) -> Result<(Map, Settings), Error> {
        // This waits if another program has the map locked.
        let opening = self.monitor.task("Opening the map", "map", None);
        let map = Map::open(path)?;
        drop(opening);
        if self.node_url.is_none() {
            let settings = map.world().settings();
            return Ok((map, settings));
        }
        let live = map.refreshed_world(&self.read_contract_of(map.world(), path)?)?;
        if let Some(changes) = map.world().describe_changes(&live, path.display()) {
            self.monitor.note(&changes);
        }
        drop(map);
        if let Err(error) = Map::edit(path, &live) {
            self.monitor.warn(Warning::ChainNotSaved { cause: error.to_string() });
        }
        Ok((Map::open(path)?, live.settings()))
    }
}

/// A file's name without the ` (2)` that a browser adds to a repeated download. Every download of a world
/// then shares one map.
fn without_copy_number(stem: &str) -> &str {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((name, number)) if is_number(number) && !name.trim().is_empty() => name.trim_end(),
        // Safari adds `-2` and Finder adds ` 2`. Other names may end like that on purpose, so these endings
        // are removed only from this name.
        _ if stem
            .strip_prefix("dfmap-world")
            .and_then(|rest| rest.strip_prefix(['-', ' ']))
            .is_some_and(is_number) =>
        {
            "dfmap-world"
        }
        _ => stem,
    }
}

impl World {
    /// A configuration file in any form that players hold: `darkforest.toml`, a lobby's JSON, a console dump
    /// or `df.config.toml`.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Settings::from_file(path.as_ref())?.into_world()
    }
}

impl Settings {
    pub fn from_file(path: &Path) -> Result<Self, Error> {
        Self::read(File::open(path).map_err(Error::file(path))?, &path.display().to_string())
    }
}

/// The text that is meant as a contract's address: all of `text` or, if `text` is a link, the end of the
/// link's path or fragment.
fn address_in<'t>(text: &'t str, link: Option<&'t Url>) -> Option<&'t str> {
    let looks_like_one =
        |text: &&str| (text.starts_with("0x") || text.starts_with("0X")) && !text.contains(['.', '/']);
    match link {
        Some(link) => GameUrl::last_segments(link).find(looks_like_one),
        None => Some(text).filter(looks_like_one),
    }
}
