//! The rules of play. [`BaseRules`] has round 5's rules, and each fork overrides the methods of [`Rules`] in which it
//! differs.

mod artifacts;
mod base;
mod moves;
mod radius;
mod zones;

pub use super::stats::{BaseStats, Ratio};
pub use artifacts::{ArtifactRules, Prospecting};
pub use base::BaseRules;
pub use moves::{ArrivalLimit, EnergyRules, JunkRule, MoveRules, Travel};
pub use radius::{RadiusGrowth, players_at_radius, world_radius};
pub use zones::Zones;

use super::{Bonus, Bonuses, Level, Params, Planet, PlanetType, Space, Stats};
use crate::{
    game::{forks::Version, hash::LocationId},
    geometry::Coord,
    report::{ConfigProblem, Warning},
};
use std::{cmp::Ordering, sync::Arc};

/// Builds the rules of `version` for a world with these parameters.
pub(super) fn build(
    version: &Version,
    params: Arc<Params>,
    warnings: &mut Vec<Warning>,
) -> Result<Arc<dyn Rules>, ConfigProblem> {
    let base = BaseRules::new(version.radius_growth, params, warnings)?;
    Ok((version.rules)(base, warnings)?)
}

/// All that the rules need to know about a place.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// The squared distance from the origin.
    pub distance_squared: u64,
    pub perlin: u8,
}

impl Site {
    pub fn new(at: Coord, perlin: u8) -> Self {
        Self { distance_squared: at.distance_squared(Coord::ORIGIN) as u64, perlin }
    }

    pub fn of(planet: &Planet) -> Self {
        Self::new(planet.at, planet.perlin)
    }

    /// The radius that a client claims when it spawns here.
    pub fn claimed_radius(self) -> u64 {
        self.distance_squared.isqrt() + 1
    }

    /// How the distance from the origin compares with `radius`.
    pub fn cmp_distance(self, radius: u32) -> Ordering {
        self.distance_squared.cmp(&u64::from(radius).pow(2))
    }
}

/// The parts of an id that act as dice rolls for a planet's level, type and bonuses. Each roll is uniform,
/// and independent of the others.
#[derive(Clone, Copy, Debug)]
pub struct Rolls {
    /// A number below 2^24.
    pub level: u32,
    pub kind: u8,
    pub bonuses: Bonuses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Radii {
    /// No player may spawn inside this radius, and no move may end inside it.
    pub inner: u32,
    pub outer: u32,
}

/// How a player gets a home.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpawnMethod {
    /// The client searches, from the centre that a link gives it.
    Link,
    /// Like `Link`, but the client ignores a link in which either coordinate is zero.
    LinkWithoutZero,
    /// The client searches from a random place, whatever the link says.
    RandomSearch,
    /// The player chooses one of the placed spawn planets.
    Manual,
}

impl SpawnMethod {
    pub fn uses_links(self) -> bool {
        matches!(self, Self::Link | Self::LinkWithoutZero)
    }
}

/// The ships that speed up growth on a player's home from the start of the game.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShipsAtHome {
    /// A mothership doubles the home's energy growth.
    pub mothership: bool,
    /// A whale doubles the home's silver growth.
    pub whale: bool,
}

/// The rules in which forks can differ. Each default method is round 5's rule.
pub trait Rules: Send + Sync {
    /// Round 5's rules, with this fork's numbers.
    fn base(&self) -> &BaseRules;

    fn radii(&self) -> Radii {
        self.base().radii
    }

    /// The distances from the origin at which space types, levels or the right to spawn change.
    fn borders(&self) -> &[u32] {
        self.base().spawn_ring.as_ref().map_or(&[], |ring| ring)
    }

    /// The index of the first of the three bytes of an id that make the level roll.
    fn level_byte(&self) -> usize {
        4
    }

    /// The bonuses that this version has.
    fn bonuses(&self) -> Bonuses {
        self.base().bonuses
    }

    fn rolls(&self, id: LocationId) -> Rolls {
        let bytes = id.bytes();
        let bonuses = Bonus::from_rolls(bytes[9..=14].iter().copied()) & self.bonuses();
        Rolls { level: id.three_bytes(self.level_byte()), kind: bytes[8], bonuses }
    }

    /// Whether an id that passes the rarity bound is a planet.
    fn exists(&self, _level_roll: u32) -> bool {
        true
    }

    fn space(&self, site: Site) -> Space {
        self.base().space_of(site.perlin)
    }

    /// A planet's level. As the roll rises, this result and the result of `exists` may change only at a value
    /// in `PLANET_LEVEL_THRESHOLDS`. The calculation of odds relies on that.
    fn level(&self, site: Site, roll: u32) -> Level {
        self.base().level_in(self.space(site), roll)
    }

    fn kind(&self, space: Space, level: Level, roll: u8) -> PlanetType {
        self.base().kind_of(space, level, roll)
    }

    fn stats(&self, planet: &Planet) -> Stats {
        self.base().stats_of(planet)
    }

    fn spawn_method(&self) -> SpawnMethod {
        SpawnMethod::Link
    }

    /// Whether the client's search stops here, at a plain planet of level 0.
    ///
    /// Going outwards from the origin, this result and the result of `contract_allows` may turn false only
    /// within one unit of a border or of the world's radius. The search for the spawn area relies on that.
    fn client_allows(&self, site: Site) -> bool {
        self.base().allows_spawn(site)
    }

    /// Whether the contract lets a player join here, on a plain planet of level 0.
    fn contract_allows(&self, site: Site) -> bool {
        self.base().allows_spawn(site)
    }

    /// The level and type that the client sees. Exactly on a border, they may differ from what the contract
    /// sees.
    fn client_view(&self, planet: &Planet) -> (Level, PlanetType) {
        (Level(planet.level), planet.kind)
    }

    fn ships_at_home(&self) -> ShipsAtHome {
        ShipsAtHome::default()
    }

    fn moves(&self) -> MoveRules {
        self.base().moves
    }

    fn artifacts(&self) -> ArtifactRules {
        self.base().artifacts
    }

    /// The time and the effective distance of a move. `distance` must already be rounded up, and `speed` must
    /// be above zero.
    fn travel(&self, distance: u64, speed: u64, _to: PlanetType) -> Travel {
        Travel::new(distance, (100 * distance / speed).max(1))
    }
}
