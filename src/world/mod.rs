//! Worlds: a deployment's parameters, the rules that it plays by, and what its planets are.

mod chain;
mod filter;
mod odds;
mod params;
mod placed;
mod planet;

pub mod rules;
mod stats;
mod terrain;

pub use chain::{Address, Chain, Revealed};
pub use filter::{Filter, Levels, allows};
pub use odds::{Odds, level_chances, odds};
pub use params::Params;
pub use planet::{Biome, Bonus, Bonuses, Named, Origin, Planet, PlanetType, Space};
pub use stats::Stats;
pub use strum::VariantArray;
pub use terrain::Terrain;

use crate::config::{self, Resolved, Settings, preset_names};
use crate::{
    Error,
    geometry::{CHUNK, Coord, Region},
    hash::{KeyedHash, LocationId},
};
use placed::Placed;
use rules::{RuleSet, Rules};
use serde_json::Value;
use sha3::{Digest, Keccak256};
use std::{collections::BTreeMap, fmt, path::Path, sync::Arc};

/// A validated Dark Forest deployment. Cheap to clone.
#[derive(Clone)]
pub struct World {
    pub(crate) rule_set: &'static RuleSet,
    pub(crate) rules: Arc<dyn Rules>,
    pub(crate) params: Arc<Params>,
    pub(crate) config: Arc<Resolved>,
    pub(crate) chain: Arc<Chain>,
    /// What the user should know before trusting a map of this world.
    pub(crate) warnings: Vec<String>,
    placed: Arc<BTreeMap<Coord, Placed>>,
    bound: LocationId,
}

impl World {
    /// A played round, such as `round5`.
    pub fn preset(name: &str) -> Result<Self, Error> {
        let settings = Settings::preset(name).ok_or_else(|| {
            Error::Config(format!(
                "no preset is called {name:?}: try {}",
                preset_names().collect::<Vec<_>>().join(", ")
            ))
        })?;
        Self::new(settings)
    }

    /// A configuration file in any form that players hold: `darkforest.toml`, a lobby's JSON, a
    /// console dump or `df.config.toml`.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(Settings::from_file(path.as_ref())?)
    }

    /// This world with one key changed, such as `("PLANET_RARITY", "4096")`.
    pub fn with(&self, key: &str, value: &str) -> Result<Self, Error> {
        let mut settings = self.settings();
        settings.set_text(key, value);
        Self::new(settings)
    }

    /// The world's radius, with no players unless it was told otherwise.
    pub fn radius(&self) -> u32 {
        self.rules.radii().outer
    }

    /// The ground inside the world's rim.
    pub fn region(&self) -> Region {
        Region::disc(Coord::ORIGIN, self.radius())
    }

    /// The planet at `at`, if there is one.
    pub fn planet_at(&self, at: Coord) -> Option<Planet> {
        self.terrain().planet(at, self.hash().id(at))
    }

    /// The stats that the contract gives `planet` when it is first touched.
    pub fn stats(&self, planet: &Planet) -> Stats {
        self.rules.stats(planet)
    }

    pub(crate) fn new(settings: Settings) -> Result<Self, Error> {
        let source = settings.source.clone();
        Self::build(settings).map_err(|problem| Error::Config(format!("{source}: {problem}")))
    }

    fn build(settings: Settings) -> Result<Self, String> {
        let rule_set = RuleSet::of(&settings)?;
        let config = settings.resolve(rule_set)?;
        let params = Arc::new(Params::new(&config)?);
        let mut warnings = Vec::new();
        if params.disable_zk_checks {
            warnings.push(
                "DISABLE_ZK_CHECKS is true, so the game's client uses a mock hash and sees another \
                 universe. This map shows the real hash, and will not match that client"
                    .into(),
            );
        }
        if params.perlin_length_scale < CHUNK {
            warnings.push("PERLIN_LENGTH_SCALE is finer than a chunk, so spawn ground can only be sought cell by cell, which may be slow".into());
        }
        let mut world = Self {
            rule_set,
            rules: (rule_set.build)(params.clone(), &config, &mut warnings)?,
            bound: LocationId::rarity_bound(params.planet_rarity),
            params,
            config: Arc::new(config),
            chain: settings.chain,
            placed: Arc::default(),
            warnings: Vec::new(),
        };
        world.placed = Arc::new(placed::all(&world, &mut warnings)?);
        world.warnings = warnings;
        Ok(world)
    }

    /// Settings from which this world can be built again.
    pub(crate) fn settings(&self) -> Settings {
        self.config.settings(self.rule_set.name, self.chain.clone())
    }

    pub(crate) fn hash(&self) -> KeyedHash {
        self.params.hash()
    }

    /// Ids below this pass the rarity test.
    pub(crate) fn bound(&self) -> LocationId {
        self.bound
    }

    /// Whether a miner finds a planet with this id.
    pub(crate) fn is_minable(&self, id: LocationId) -> bool {
        id < self.bound && self.rules.exists(self.rules.dice(id).level)
    }

    /// A move over `distance`, rounded up, at a `speed` above zero.
    #[doc(hidden)]
    pub fn route(&self, distance: u64, speed: u64, to: PlanetType) -> rules::Route {
        self.rules.route(distance, speed, to)
    }

    /// The chance that a cell holds a planet.
    pub(crate) fn planet_chance(&self) -> f64 {
        let first = self.params.planet_level_thresholds[0];
        let share = if self.rules.exists(first) { 1.0 } else { f64::from(first) / f64::from(1 << 24) };
        share / self.params.planet_rarity as f64
    }

    /// About how far apart planets are.
    pub(crate) fn spacing(&self) -> f64 {
        (self.params.planet_rarity as f64).sqrt().clamp(4.0, 2048.0)
    }

    /// The speed of a plain planet of level 0 in nebula.
    pub(crate) fn base_speed(&self) -> u64 {
        let any = self.derive(Coord::ORIGIN, LocationId([0xff; 32]), 0, 0);
        self.stats(&Planet { level: 0, kind: PlanetType::Planet, space: Space::Nebula, ..any }).speed
    }

    #[doc(hidden)]
    pub fn terrain(&self) -> Terrain<'_> {
        Terrain::new(self)
    }

    /// The planets that are known without mining: placed by the admin, or revealed on chain.
    pub(crate) fn known_planets(&self) -> Vec<Planet> {
        let mut terrain = self.terrain();
        self.placed.keys().filter_map(|&at| terrain.planet(at, self.hash().id(at))).collect()
    }

    /// Whether `planet` is one that players choose by hand, in a world where they do.
    pub(crate) fn is_spawn_planet(&self, planet: &Planet) -> bool {
        self.placed.get(&planet.at).is_some_and(|placed| placed.spawn)
    }

    /// The values that decide where planets are and what they are.
    fn universe(&self) -> BTreeMap<&str, Value> {
        let mut universe = self.config.universe(self.rule_set);
        universe.insert("rules", self.rule_set.name.into());
        // Old files write "no cap" as 256.
        universe.entry("MAX_NATURAL_PLANET_LEVEL").and_modify(|cap| *cap = cap.as_u64().min(Some(9)).into());
        universe
    }

    /// A short name for the universe, which radii, the spawn rule and stats do not change.
    pub(crate) fn fingerprint(&self) -> String {
        let text: String = self.universe().iter().map(|(key, value)| format!("{key}={value}\n")).collect();
        Keccak256::digest(text)[..4].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// Each key in which `other` is another universe, with the value here and there.
    pub(crate) fn differences(&self, other: &Self) -> Vec<String> {
        let (ours, theirs) = (self.universe(), other.universe());
        let keys = ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key)));
        let show = |value: Option<&Value>| value.map_or("unset".into(), config::excerpt);
        keys.filter(|key| ours.get(*key) != theirs.get(*key))
            .map(|key| format!("{key} is {}, not {}", show(ours.get(key)), show(theirs.get(key))))
            .collect()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("World")
            .field("rules", &self.rule_set.name)
            .field("values", &self.config.values)
            .finish()
    }
}
