//! Planning the quickest way to capture a planet or win a race, starting from planets that a player names or
//! owns.

mod area;
mod plan;

pub(super) use area::{PlanningArea, region_around};
pub use plan::{Pooled, RoutePlan};

use crate::{
    game::{
        config::MyPlanets,
        world::{Energy, Planet, PlanetSource, Seconds, Silver, World},
    },
    geometry::{Coord, Rect, Region},
    play::{
        sim::{
            PlaySettings,
            engine::Upgrades,
            route_planner::{Abandoning, Effort, Empire, Objective, StartingState, Targets},
        },
        tuning::route as tuning,
    },
    report::{Error, Monitor, RouteError, SpawnError, Warning},
};
use std::{io::Read, time::Duration};

/// When a user names a place that has no planet, the error suggests the nearest planet within this many
/// planet spacings.
const NEAREST_SPACINGS: f64 = 8.0;

/// Which route to plan.
///
/// ```no_run
/// use dfmap::{Coord, Map, Monitor, RouteQuery};
///
/// let map = Map::open("maps/round5.dfmap")?;
/// let query = RouteQuery::to(Coord::new(391, 6779)).from(Coord::new(-94, 6581));
/// let plan = query.plan(&map, &Monitor::new())?;
/// println!("{:?} by way of {:?}", plan.time(), plan.hops());
/// # Ok::<(), dfmap::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RouteQuery {
    /// The planet to capture, or `None` to win a race.
    to: Option<Coord>,
    from: Vec<Coord>,
    mine: Option<MyPlanets>,
    pace: Seconds,
    abandoning: Abandoning,
}

impl RouteQuery {
    /// A route that takes the planet at `at` from its pirates.
    pub fn to(at: Coord) -> Self {
        Self { to: Some(at), ..Self::to_victory() }
    }

    /// A route that wins an Arena race.
    pub fn to_victory() -> Self {
        Self {
            to: None,
            from: Vec::new(),
            mine: None,
            pace: PlaySettings::default().pace,
            abandoning: Abandoning::default(),
        }
    }

    /// Starts with the planet at `at`. A planet that can be a home starts with a new player's energy. Any
    /// other planet starts at its energy cap. Call this again to start with more planets.
    pub fn from(mut self, at: Coord) -> Self {
        self.from.push(at);
        self
    }

    /// Starts with a player's planets in `world`. `text` is what the manual's line for the browser console
    /// downloads. Errors refer to the text as `source`, and `monitor` gets a warning about any planets that
    /// are left out.
    pub fn from_my_planets(
        self,
        text: impl Read,
        source: &str,
        world: &World,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        Ok(Self { mine: Some(MyPlanets::read(text, source, world, monitor)?), ..self })
    }

    /// Waits this long between steps. The default is 10 seconds. A time below one second or above one day is
    /// changed to that limit.
    pub fn pace(self, time: Duration) -> Self {
        Self { pace: super::Query::new().pace(time).pace, ..self }
    }

    /// By default, a plan keeps every planet that it starts with, and may abandon the planets that it captures.
    ///
    /// With `true`, the plan may also abandon planets that it starts with, and the monitor gets a warning that
    /// names them. With `false`, the plan abandons no planet at all.
    pub fn may_abandon(self, may_abandon: bool) -> Self {
        Self { abandoning: if may_abandon { Abandoning::AnyPlanet } else { Abandoning::Never }, ..self }
    }

    fn empire(&self, source: &dyn PlanetSource) -> Result<Empire, Error> {
        let world = source.world();
        let mut empire = Empire::default();
        for owned in self.mine.iter().flat_map(|mine| mine.planets.values()) {
            let start = StartingState::Held {
                energy: owned.energy,
                silver: owned.silver,
                upgrades: Upgrades(owned.ranks),
                stats: owned.stats,
            };
            empire.planets.insert(owned.planet.at, (owned.planet, start));
            empire.junk += owned.stats.junk;
        }
        if let Some(mine) = &self.mine {
            empire.home = mine.home;
            // A player's home adds nothing to the player's junk.
            let of_home =
                mine.home.and_then(|home| mine.planets.get(&home.at)).map_or(0, |home| home.stats.junk);
            empire.junk = mine.junk.unwrap_or(empire.junk - of_home);
        }
        for &at in &self.from {
            let planet = named_planet(source, at)?;
            if !world.allows_moves_to(&planet) {
                return Err(SpawnError::OutsideWorld(at).into());
            }
            if empire.planets.contains_key(&at) {
                continue;
            }
            let stats = world.stats(&planet);
            let start = if self.mine.is_none() && world.is_kind_of_home(&planet) {
                empire.home.get_or_insert(planet);
                StartingState::Joining
            } else {
                empire.junk += stats.junk;
                StartingState::Held {
                    energy: Energy(stats.energy_cap),
                    silver: Silver(stats.silver),
                    upgrades: Upgrades::default(),
                    stats,
                }
            };
            empire.planets.insert(at, (planet, start));
        }
        empire.planets.retain(|_, (planet, _)| world.allows_moves_to(planet));
        if empire.planets.is_empty() { Err(RouteError::NoStart.into()) } else { Ok(empire) }
    }
}

pub fn route(source: &dyn PlanetSource, query: &RouteQuery, monitor: &Monitor) -> Result<RoutePlan, Error> {
    let world = source.world();
    let empire = query.empire(source)?;
    let (targets, region) = match query.to {
        Some(at) if empire.planets.contains_key(&at) => return Err(RouteError::AlreadyOwned(at).into()),
        Some(at) => (Targets::Planet(named_planet(source, at)?), route_region(world, &empire, at)),
        None => (Targets::OfRace, super::race::race_region(world)?),
    };
    if let Targets::Planet(target) = targets
        && world.is_taken(&target)
    {
        monitor.warn(Warning::TargetMayBeOwned { at: target.at });
    }
    let objective = Objective { targets, pace: query.pace, abandoning: query.abandoning };
    let area = PlanningArea::load(source, region, monitor)?;
    let plan = RoutePlan(area.plan(&empire, &objective, Effort::Full, monitor)??);
    warn_of_lost_planets(&plan, &empire, monitor);
    Ok(plan)
}

/// Warns if the plan abandons any planets that the player starts with, and names them.
fn warn_of_lost_planets(plan: &RoutePlan, empire: &Empire, monitor: &Monitor) {
    let abandoned = plan.0.plan.moves().filter(|made| made.abandons);
    let lost: Vec<_> = abandoned
        .filter_map(|made| empire.planets.get(&made.from))
        .map(|(planet, _)| format!("the level {} {} at {}", planet.level, planet.kind, planet.at))
        .collect();
    if !lost.is_empty() {
        monitor.warn(Warning::PlanetsAbandoned { planets: lost });
    }
}

fn named_planet(source: &dyn PlanetSource, at: Coord) -> Result<Planet, Error> {
    let world = source.world();
    if let Some(planet) = world.planet_at(at) {
        return Ok(planet);
    }
    let nearby = source.planets_in(Rect::cell(at).grown((NEAREST_SPACINGS * world.spacing()) as u32))?;
    let nearest = nearby.iter().map(|planet| planet.at).min_by_key(|other| other.distance_squared(at));
    Err(RouteError::NoPlanet { at, nearest }.into())
}

/// The region in which to plan a route to `target`. An empire may be spread over the whole world, so the
/// region covers only the player's planets that are nearest to the target.
fn route_region(world: &World, empire: &Empire, target: Coord) -> Region {
    let starts = empire.planets.keys().copied();
    let nearest = starts.clone().map(|at| at.distance(target)).fold(f64::INFINITY, f64::min);
    region_around(
        world,
        target,
        starts.filter(|at| at.distance(target) <= tuning::START_DISTANCE_FACTOR * nearest),
    )
}
