//! Rule sets. Each is a table of keys and the few functions in which it differs from round 5.
//!
//! To add a fork, write its file and list it in [`RuleSet::ALL`].

mod arena;
mod ares;
mod official;
mod punk;
mod zones;

pub use official::Official;

use super::{Bonuses, Params, Planet, PlanetType, Space, Stats, params};
use crate::{
    config::{Key, Resolved, Settings},
    geometry::Coord,
    hash::LocationId,
    world::Bonus,
};
use std::sync::Arc;

/// Builds a rule set's functions, adding any warnings.
type Build = fn(Arc<Params>, &Resolved, &mut Vec<String>) -> Result<Arc<dyn Rules>, String>;

pub struct RuleSet {
    pub name: &'static str,
    /// Other names that `--rules` accepts.
    aliases: &'static [&'static str],
    /// Keys that round 5 lacks, or has in another form.
    own_keys: &'static [Key],
    /// Round 5's keys that mean nothing here.
    dropped_keys: &'static [&'static str],
    /// Any of these keys marks a configuration as this rule set's.
    pub(crate) telling_keys: &'static [&'static str],
    /// The hash keys of versions that have no telling key.
    telling_hash_keys: &'static [[u64; 3]],
    /// Whether its deployment script fills in missing keys.
    pub(crate) has_defaults: bool,
    pub(super) build: Build,
}

impl RuleSet {
    /// In the order in which they are tried. The last is what remains.
    pub const ALL: [&Self; 4] = [&punk::RULE_SET, &ares::RULE_SET, &arena::RULE_SET, &official::RULE_SET];

    pub fn named(name: &str) -> Result<&'static Self, String> {
        let name = name.trim().to_ascii_lowercase();
        Self::ALL
            .into_iter()
            .find(|rules| rules.name == name || rules.aliases.contains(&name.as_str()))
            .ok_or_else(|| {
                format!(
                    "no rule set is called {name:?}: use {}",
                    Self::ALL.map(|rules| rules.name).join(", ")
                )
            })
    }

    pub(super) fn of(settings: &Settings) -> Result<&'static Self, String> {
        let tells = |rules: &&Self| {
            rules.telling_keys.iter().any(|key| settings.has(key))
                || settings.hash_keys().is_some_and(|keys| rules.telling_hash_keys.contains(&keys))
        };
        match &settings.rules {
            Some(name) => Self::named(name),
            None => Ok(Self::ALL.into_iter().find(tells).unwrap_or(&official::RULE_SET)),
        }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &Key> {
        let own = |key: &'static Key| self.own_keys.iter().find(|own| own.name == key.name).unwrap_or(key);
        let shared = params::KEYS.iter().filter(|key| !self.dropped_keys.contains(&key.name)).map(own);
        shared.chain(self.own_keys.iter().filter(|own| params::KEYS.iter().all(|key| key.name != own.name)))
    }
}

/// All that the rules need to know about a place.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// From the origin.
    pub distance_squared: u64,
    pub perlin: u8,
}

impl Site {
    pub fn new(at: Coord, perlin: u8) -> Self {
        Self { distance_squared: at.distance_squared(Coord::ORIGIN) as u64, perlin }
    }

    /// The radius that a client claims when it spawns here.
    pub fn claimed_radius(self) -> u64 {
        self.distance_squared.isqrt() + 1
    }

    /// How the distance from the origin compares with `radius`.
    pub fn versus(self, radius: u32) -> std::cmp::Ordering {
        self.distance_squared.cmp(&u64::from(radius).pow(2))
    }
}

/// The parts of an id that decide a planet. Each is uniform, and independent of the others.
#[derive(Clone, Copy, Debug)]
pub struct Dice {
    /// Below 2^24.
    pub level: u32,
    pub kind: u8,
    pub bonuses: Bonuses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Radii {
    /// Nothing may spawn or be sent inside this.
    pub inner: u32,
    pub outer: u32,
}

/// A move, as the rules see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    /// The distance over which energy decays.
    pub distance: u64,
    pub seconds: u64,
}

/// What a rule set decides. The defaults are round 5's.
pub trait Rules: Send + Sync {
    fn official(&self) -> &Official;

    fn radii(&self) -> Radii {
        self.official().radii
    }

    /// The distances from the origin at which space types or levels change.
    fn borders(&self) -> &[u32] {
        &[]
    }

    /// The first of the id's three bytes that make the level roll.
    fn level_byte(&self) -> usize {
        4
    }

    fn dice(&self, id: LocationId) -> Dice {
        let b = id.bytes();
        Dice {
            level: id.three_bytes(self.level_byte()),
            kind: b[8],
            bonuses: Bonus::from_rolls(b[9..=14].iter().copied()),
        }
    }

    /// Whether an id that passes the rarity bound is a planet.
    fn exists(&self, _level_roll: u32) -> bool {
        true
    }

    fn space(&self, site: Site) -> Space {
        self.official().space_of(site.perlin)
    }

    /// As the roll rises, this and `exists` change only at a PLANET_LEVEL_THRESHOLDS value.
    fn level(&self, site: Site, roll: u32) -> u8 {
        self.official().level_in(self.space(site), roll)
    }

    fn kind(&self, space: Space, level: u8, roll: u8) -> PlanetType {
        self.official().kind_of(space, level, roll)
    }

    fn stats(&self, planet: &Planet) -> Stats {
        self.official().stats_of(planet)
    }

    /// Whether players choose among placed planets, and links mean nothing.
    fn spawns_by_hand(&self) -> bool {
        false
    }

    /// Whether the client obeys a link to this centre.
    fn follows_link(&self, _center: Coord) -> bool {
        true
    }

    /// Whether the client's search stops here, at a plain planet of level 0. Going outwards, this
    /// and `contract_allows` may turn false only within a unit of a border or of the world's radius.
    fn client_allows(&self, site: Site) -> bool {
        self.official().allows_spawn(site)
    }

    /// Whether the contract lets a player join here, on a plain planet of level 0.
    fn contract_allows(&self, site: Site) -> bool {
        self.official().allows_spawn(site)
    }

    /// The level and type that the client sees, which on a border may not be the contract's.
    fn client_view(&self, planet: &Planet) -> (u8, PlanetType) {
        (planet.level, planet.kind)
    }

    /// A move over `distance`, rounded up, at a `speed` above zero.
    fn route(&self, distance: u64, speed: u64, _to: PlanetType) -> Route {
        Route { distance, seconds: (100 * distance / speed).max(1) }
    }
}
