//! Whether a player can join on a planet, or anywhere in a world.

use super::SpawnArea;
use crate::{
    game::{
        hash::Noise,
        world::{
            Level, Planet, PlanetType, World, level_chances,
            rules::{Site, SpawnMethod},
        },
    },
    geometry::Coord,
    report::{Error, Monitor, SpawnError},
};

/// Whether to apply the client's test of a home, the contract's test, or both. The two tests differ in some
/// forks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpawnCheck {
    /// The client's search stops at the place.
    Client,
    /// The contract lets a player join at the place.
    Contract,
    /// The place passes both tests, so a player can really join there.
    Both,
}

impl SpawnCheck {
    /// The test that a place must pass for a player of this world to join there.
    pub fn to_join(world: &World) -> Self {
        if world.rules.spawn_method() == SpawnMethod::Manual { Self::Contract } else { Self::Both }
    }

    pub fn allows(self, world: &World, site: Site) -> bool {
        let client_allows = || self == Self::Contract || world.rules.client_allows(site);
        let contract_allows = || self == Self::Client || world.rules.contract_allows(site);
        client_allows() && contract_allows()
    }

    /// Whether a mined `planet` passes this test as a home, assuming that nobody has touched it.
    pub fn accepts(self, world: &World, planet: &Planet) -> bool {
        let plain = (Level(0), PlanetType::Planet);
        self.allows(world, Site::of(planet))
            && (self == Self::Contract || world.rules.client_view(planet) == plain)
            && (self == Self::Client || (Level(planet.level), planet.kind) == plain)
            && (self == Self::Client || world.contract_sees_same_terrain(planet))
    }
}

/// Whether a client can prove that `at` is close to the radius that the client claims for it. The proof fails
/// near the origin, so a player cannot join there.
pub fn is_provable(at: Coord) -> bool {
    let site = Site::new(at, 0);
    98 * u128::from(site.claimed_radius()).pow(2) < 100 * u128::from(site.distance_squared)
}

/// Fails if no one can ever join this world.
pub fn check_world(world: &World, monitor: &Monitor) -> Result<(), Error> {
    if world.rules.spawn_method() == SpawnMethod::Manual {
        return Ok(check_spawn_planets(world)?);
    }
    if !SpawnArea::exists(world, monitor)? {
        let no_area = SpawnError::NoSpawnArea {
            radius: world.radius(),
            perlin_min: world.params.init_perlin_min,
            perlin_max: world.params.init_perlin_max,
        };
        return Err(no_area.into());
    }
    if lacks_level_0(world) { Err(SpawnError::NoLevelZero.into()) } else { Ok(()) }
}

fn check_spawn_planets(world: &World) -> Result<(), SpawnError> {
    let mut spawns = world.known_planets();
    spawns.retain(|planet| world.is_spawn_planet(planet));
    if spawns.is_empty() {
        return Err(SpawnError::NoSpawnPlanets);
    }
    let is_any_allowed = spawns.iter().any(|planet| SpawnCheck::Contract.allows(world, Site::of(planet)));
    if is_any_allowed { Ok(()) } else { Err(SpawnError::SpawnPlanetsRefused) }
}

/// Whether fewer than one planet in a million could be a home, in every place where the client's search might
/// stop.
pub(super) fn lacks_level_0(world: &World) -> bool {
    let sites_at = |distance_squared| Noise::RANGE.map(move |perlin| Site { distance_squared, perlin });
    let sites = SpawnArea::edges(world).into_iter().flat_map(sites_at);
    sites.filter(|&site| SpawnCheck::Client.allows(world, site)).all(|site| {
        let is_on_border = world.rules.borders().iter().any(|&border| site.cmp_distance(border).is_eq());
        let space = world.rules.space(site);
        let has_plain_planets =
            (0..=255).any(|roll| world.rules.kind(space, Level(0), roll) == PlanetType::Planet);
        let chances = level_chances(world, site);
        is_on_border || !has_plain_planets || chances[0] <= 1e-6 * chances.iter().sum::<f64>()
    })
}
