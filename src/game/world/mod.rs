//! Worlds: a deployment's parameters, the rules that it plays by, and what its planets are.

mod artifact;
mod chain;
mod empire;
mod filter;
mod game_url;
mod id_pattern;
mod info;
mod lobby_roles;
mod need;
mod odds;
mod params;
mod placed;
mod planet;
mod planet_source;
mod record;
pub mod rules;
mod space_area;
mod stats;
mod terrain;
mod units;

pub use artifact::{Artifact, ArtifactType, Rarity};
pub use chain::{Address, Chain, Revealed};
pub use empire::{ArtifactSearch, Empire, LivePlanet, LiveShip, LiveVoyage, Owner};
pub use filter::{Filter, Levels, allows};
pub use game_url::GameUrl;
pub use id_pattern::IdPattern;
pub use info::WorldInfo;
pub use need::Need;
pub use odds::{Odds, level_chances, type_chance};
pub use params::{ListedPlanet, Params};
pub use planet::{Biome, Bonus, Bonuses, Named, Origin, Planet, PlanetType, Space};
pub use planet_source::{PlanetList, PlanetSource};
pub use record::{ConfigRecord, Provenance, SourceKind};
pub use space_area::SpaceArea;
pub use stats::Stats;
pub use strum::VariantArray;
pub use terrain::Terrain;
pub use units::{Energy, Level, Seconds, Silver};

use crate::{
    game::{
        forks::{Fork, Version},
        hash::{KeyedHash, LocationId, Mimc},
    },
    geometry::{CHUNK, Coord, Region},
    report::{ConfigProblem, Error, Warning},
};
use lobby_roles::Roles;
use placed::Placed;
use rules::{Rules, Site, Travel};
use std::{collections::BTreeMap, f64::consts::PI, fmt, sync::Arc};

/// A validated Dark Forest deployment. Cheap to clone.
#[derive(Clone)]
pub struct World {
    pub(crate) fork: &'static Fork,
    pub(crate) version: &'static Version,
    pub(crate) rules: Arc<dyn Rules>,
    pub(crate) params: Arc<Params>,
    pub(crate) config: Arc<ConfigRecord>,
    pub(crate) chain: Arc<Chain>,
    warnings: Vec<Warning>,
    /// The message of each warning, which [`Self::warnings`] lends out.
    warning_messages: Vec<String>,
    placed: Arc<BTreeMap<Coord, Placed>>,
    roles: Arc<Roles>,
    bound: LocationId,
}

impl World {
    /// `params` are the values of `config` in typed form. `warnings` are the warnings from reading the
    /// configuration.
    pub(crate) fn new(
        fork: &'static Fork,
        version: &'static Version,
        params: Params,
        config: ConfigRecord,
        chain: Arc<Chain>,
        mut warnings: Vec<Warning>,
    ) -> Result<Self, ConfigProblem> {
        params.check()?;
        if params.disable_zk_checks {
            warnings.push(Warning::MockHash);
        }
        if params.perlin_length_scale < CHUNK {
            warnings.push(Warning::SmallPerlinScale { usual_minimum: CHUNK });
        }
        let params = Arc::new(params);
        let mut world = Self {
            fork,
            version,
            rules: rules::build(version, params.clone(), &mut warnings)?,
            bound: LocationId::rarity_bound(params.planet_rarity),
            params,
            config: Arc::new(config),
            chain,
            placed: Arc::default(),
            roles: Arc::default(),
            warnings: Vec::new(),
            warning_messages: Vec::new(),
        };
        world.placed = Arc::new(placed::all(&world, &mut warnings)?);
        world.free_unowned_placed_planets();
        world.roles = Arc::new(Roles::of(&world));
        world.warning_messages = warnings.iter().map(Warning::to_string).collect();
        world.warnings = warnings;
        Ok(world)
    }

    /// Warnings about this world's configuration. Read them before you trust a map of the world.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warning_messages.iter().map(String::as_str)
    }

    /// Like [`Self::warnings`], but gives each [`Warning`] itself, with its fields.
    pub fn typed_warnings(&self) -> impl Iterator<Item = &Warning> {
        self.warnings.iter()
    }

    /// Fails if the game's client uses a mock hash, since the planets that dfmap finds would not be that game's.
    pub(crate) fn check_real_hash(&self) -> Result<(), Error> {
        if self.params.disable_zk_checks { Err(Error::MockHash) } else { Ok(()) }
    }

    /// The address of the game's page, if the world file or a lobby's link gave it. A link to a home is added
    /// to the end of this address.
    pub fn game_url(&self) -> Option<&str> {
        self.chain.game_url.as_ref().map(GameUrl::as_str)
    }

    /// The world's radius. If the configuration does not give the current radius, this is the radius before
    /// any player has joined.
    pub fn radius(&self) -> u32 {
        self.rules.radii().outer
    }

    /// The time that a practised player needs for one step in this world's fork. Plans use it by default.
    pub fn usual_pace(&self) -> Seconds {
        self.fork.usual_pace
    }

    /// A copy of this world with its radius changed to `radius`.
    pub(crate) fn with_radius(&self, radius: u32) -> Self {
        let params = Arc::new(Params { world_radius: Some(radius), ..Params::clone(&self.params) });
        let rules = rules::build(self.version, params.clone(), &mut Vec::new());
        Self {
            rules: rules.expect("rules that are valid at one radius are valid at any"),
            params,
            ..self.clone()
        }
    }

    /// Whether a race needs several targets, which different members of a team may hold.
    pub(crate) fn teams_share_targets(&self) -> bool {
        self.params.teams_enabled && self.targets_required() > 1
    }

    /// Whether the user gave the radius, in place of the radius that the game's rules would give.
    pub(crate) fn is_radius_set_by_user(&self) -> bool {
        self.config.provenance.user_keys.contains("WORLD_RADIUS")
    }

    /// This world as it will be once `players` have joined. A radius that the user set is left as it is.
    pub(crate) fn after_joining(&self, players: u32) -> Self {
        let players_joined = players.max(self.params.players_joined);
        let params = Params { world_radius: None, players_joined, ..Params::clone(&self.params) };
        let is_set = self.is_radius_set_by_user();
        let radius_with = |players_joined| {
            rules::world_radius(self.version.radius_growth, &Params { players_joined, ..params.clone() }).ok()
        };
        // A stated radius that is below the contract's own first radius does not follow the contract's formula.
        let follows_formula = !is_set && radius_with(0).is_some_and(|first| first <= self.radius());
        match radius_with(players_joined) {
            Some(radius) if follows_formula && radius > self.radius() => self.with_radius(radius),
            _ => self.clone(),
        }
    }

    /// The disc inside the world's rim.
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

    /// The hash that gives each location its id.
    pub(crate) fn hash(&self) -> KeyedHash {
        let key = self.params.planethash_key;
        match (self.fork.hash)(key) {
            KeyedHash::Mimc(_) => {
                let mimc = Mimc::new(key, self.params.mimc_rounds);
                self.params.layer.map_or(mimc, |layer| mimc.in_layer(layer)).into()
            }
            other => other,
        }
    }

    /// Ids below this pass the rarity test.
    pub(crate) fn bound(&self) -> LocationId {
        self.bound
    }

    /// Whether a miner finds a planet with this id.
    pub(crate) fn is_minable(&self, id: LocationId) -> bool {
        id < self.bound && self.rules.exists(self.rules.rolls(id).level)
    }

    /// Whether `planet` lies between the inner radius and the rim, where moves may go.
    pub(crate) fn allows_moves_to(&self, planet: &Planet) -> bool {
        let radii = self.rules.radii();
        let site = Site::of(planet);
        site.cmp_distance(radii.inner).is_ge() && site.cmp_distance(radii.outer).is_lt()
    }

    /// The time and the effective distance of a move. `distance` must already be rounded up, and `speed` must
    /// be above zero.
    #[doc(hidden)]
    pub fn travel(&self, distance: u64, speed: u64, to: PlanetType) -> Travel {
        self.rules.travel(distance, speed, to)
    }

    /// The chance that a cell holds a planet.
    #[doc(hidden)]
    pub fn planet_chance(&self) -> f64 {
        let first = self.params.planet_level_thresholds[0];
        let share = if self.rules.exists(first) { 1.0 } else { f64::from(first) / f64::from(1 << 24) };
        share / self.params.planet_rarity as f64
    }

    /// The area inside the rim, summed over every layer. This is the number of hashes needed to reveal the
    /// whole world.
    #[doc(hidden)]
    pub fn cells_in_all_layers(&self) -> f64 {
        PI * f64::from(self.radius()).powi(2) * f64::from(self.params.depth.unwrap_or(1))
    }

    /// The typical distance between neighbouring planets.
    pub(crate) fn spacing(&self) -> f64 {
        (self.params.planet_rarity as f64).sqrt().clamp(4.0, 2048.0)
    }

    /// The stats of a plain planet of level 0 in nebula.
    pub(crate) fn base_stats(&self) -> Stats {
        let without_bonuses = self.derive(Coord::ORIGIN, LocationId([0xff; 32]), 0, 0);
        self.stats(&Planet { level: 0, kind: PlanetType::Planet, space: Space::Nebula, ..without_bonuses })
    }

    #[doc(hidden)]
    pub fn terrain(&self) -> Terrain<'_> {
        Terrain::new(self)
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("World")
            .field("version", &self.version.name)
            .field("values", &self.config.values)
            .finish()
    }
}
