//! From a preset's name, a file, a map or a contract's address to a world.

use crate::{
    Error, Monitor, SourceError,
    chain::read_contract,
    config::{Settings, similar_preset},
    map::{Map, is_map},
    world::{Address, World},
};
use std::{fs::File, io, path::Path};
use url::Url;

/// Reads a world from anything that the commands take as one, with changes to its keys.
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

/// A world, and what else its source gave.
#[non_exhaustive]
pub struct LoadedWorld {
    /// The world. See its [`warnings`](World::warnings).
    pub world: World,
    /// A name for its files and titles, which tells it from other universes.
    pub name: String,
    /// The map, open for reading, if the source was one.
    pub map: Option<Map>,
    /// The game's address, if the source was a lobby's link.
    pub url: Option<String>,
}

/// What a source holds, before any change to its keys.
struct Found {
    settings: Settings,
    name: String,
    /// The preset, whose name needs no fingerprint while it is the same universe.
    preset: Option<World>,
    map: Option<Map>,
    url: Option<String>,
}

impl Found {
    fn new(settings: Settings, name: impl Into<String>) -> Self {
        Self { settings, name: name.into(), preset: None, map: None, url: None }
    }
}

impl WorldReader {
    /// A reader that changes nothing, and has no node.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this fork's rules, and not those detected: `official`, `arena`, `ares`, `punk` or `aztec`.
    pub fn rules(self, name: impl Into<String>) -> Self {
        Self { rules: Some(name.into()), ..self }
    }

    /// Changes one key, such as `("PLANET_RARITY", "4096")`. May be called again, for more keys.
    pub fn set(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.overrides.push((key.into(), value.into()));
        self
    }

    /// Reads contracts through the Ethereum node at this URL. A map that was made from a contract is then
    /// brought up to date, and saved.
    pub fn node(self, url: impl Into<String>) -> Self {
        Self { node_url: Some(url.into()), ..self }
    }

    /// Reports the progress of reading a contract to `monitor`.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Reads a preset's name, a configuration file, a map, a contract's address, a lobby's link, or `-` for
    /// standard input.
    pub fn read(&self, source: impl AsRef<Path>) -> Result<LoadedWorld, Error> {
        let mut loaded = self.read_keeping_map(source.as_ref())?;
        loaded.map = loaded.map.map(|map| map.seen_as(&loaded.world)).transpose()?;
        Ok(loaded)
    }

    /// The same, but a map keeps the world that its file has, without this reader's changes.
    pub(crate) fn read_keeping_map(&self, source: &Path) -> Result<LoadedWorld, Error> {
        let Found { mut settings, mut name, preset, map, url } = self.find(source)?;
        settings.rules = self.rules.clone().or(settings.rules);
        for (key, value) in &self.overrides {
            settings.set_text(key, value);
        }
        let world = settings.into_world()?;
        let is_the_preset = preset.is_some_and(|preset| preset.differences(&world).is_empty());
        if map.is_none() && !is_the_preset {
            name = format!("{name}-{}", world.fingerprint());
        }
        Ok(LoadedWorld { world, name, map, url })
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
            let settings = read_contract(node_url, &address, &self.monitor)?;
            return Ok(Found {
                url: link.as_ref().map(|_| text.to_string()),
                ..Found::new(settings, &address.to_string()[..10])
            });
        }
        if link.is_some() {
            Err(SourceError::LinkWithoutAddress.into())
        } else if self.node_url.is_some() {
            Err(SourceError::NodeUnused(source.into()).into())
        } else if text == "-" {
            Ok(Found::new(Settings::read(io::stdin(), "standard input")?, "world"))
        } else if let Some(settings) = Settings::preset(&text).filter(|_| !source.is_file()) {
            let preset = settings.clone().into_world()?;
            Ok(Found { preset: Some(preset), ..Found::new(settings.clone(), settings.source) })
        } else if source.try_exists().is_ok_and(|exists| !exists) {
            Err(SourceError::NotFound { name: text.to_string(), similar_preset: similar_preset(&text) }
                .into())
        } else if source.extension().is_some_and(|extension| extension == "dfmap") {
            // Opening it fails, and says why.
            self.open_map(source)
                .map(|(map, settings)| Found { map: Some(map), ..Found::new(settings, stem) })
        } else {
            Ok(Found::new(Settings::from_file(source)?, stem))
        }
    }

    /// A map and its settings: as its contract has them now, if there is a node.
    fn open_map(&self, path: &Path) -> Result<(Map, Settings), Error> {
        // This waits if another program has the map locked.
        let opening = self.monitor.task("Opening the map", "map", None);
        let map = Map::open(path)?;
        drop(opening);
        let Some(node_url) = &self.node_url else {
            let settings = map.world().settings();
            return Ok((map, settings));
        };
        let address =
            map.world().chain.address.as_ref().ok_or_else(|| SourceError::NodeUnused(path.into()))?;
        let settings = read_contract(node_url, address, &self.monitor)?;
        let live = map.same_universe(&settings.clone().into_world()?)?;
        drop(map);
        if let Err(error) = Map::edit(path, &live) {
            self.monitor.warn(format!("what the chain says is used, but could not be saved: {error}"));
        }
        Ok((Map::open(path)?, settings))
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

/// What should be a contract's address: all of `text` or, if that is a link, the end of its path or fragment.
fn address_in<'t>(text: &'t str, link: Option<&'t Url>) -> Option<&'t str> {
    let last_segment = |part: &'t str| part.split('?').next()?.trim_end_matches('/').rsplit('/').next();
    let candidates = match link {
        Some(link) => [link.fragment().and_then(last_segment), last_segment(link.path())],
        None => [Some(text), None],
    };
    let looks_like_one =
        |text: &&str| (text.starts_with("0x") || text.starts_with("0X")) && !text.contains(['.', '/']);
    candidates.into_iter().flatten().find(looks_like_one)
}
