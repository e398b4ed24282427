//! Planning the quickest way to capture a planet, to reinforce a planet or to win a race, starting from planets that a
//! player names or owns.

mod area;
mod assumptions;
mod plan;
mod reinforcement;

pub(super) use area::{PlanningArea, region_around};
pub(super) use assumptions::{warn_of_assumed_defenders, warn_of_assumptions};
pub use plan::{Pooled, RoutePlan};

use crate::{
    game::world::{Empire, Energy, LivePlanet, Owner, Planet, PlanetSource, Seconds, World},
    geometry::{Coord, Rect},
    play::sim::route_planner::{Abandoning, Effort, Objective, Targets},
    report::{Error, Monitor, RouteError},
};
use std::{io::Read, time::Duration};

/// When a user names a place that has no planet, the error suggests the nearest planet within this many
/// planet spacings.
const NEAREST_SPACINGS: f64 = 8.0;
/// The most whole units of energy that a route may be asked to leave on its target.
const MAX_ENERGY: u64 = 1_000_000_000;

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
    /// The planet to capture or to reinforce, or `None` to win a race.
    to: Option<Coord>,
    from: Vec<Coord>,
    mine: Option<Empire>,
    energy: Option<Energy>,
    pace: Option<Seconds>,
    abandoning: Abandoning,
    effort: Effort,
}

impl RouteQuery {
    /// A route that takes the planet at `at` from its pirates or from another player.
    ///
    /// If the player or a teammate already owns that planet, the route reinforces it against its threats. If it has
    /// none, the route fills it.
    pub fn to(at: Coord) -> Self {
        Self { to: Some(at), ..Self::to_victory() }
    }

    /// A route that wins an Arena race.
    pub fn to_victory() -> Self {
        Self {
            to: None,
            from: Vec::new(),
            mine: None,
            energy: None,
            pace: None,
            abandoning: Abandoning::default(),
            effort: Effort::Full,
        }
    }

    /// Starts with the planet at `at`. A planet that can be a home starts with a new player's energy. Any
    /// other planet starts at its energy cap. Call this again to start with more planets.
    pub fn from(mut self, at: Coord) -> Self {
        self.from.push(at);
        self
    }

    /// Starts from a running game, as `empire` saw it.
    pub fn from_empire(self, empire: &Empire) -> Self {
        Self { mine: Some(empire.clone()), ..self }
    }

    /// Like [`Self::from_empire`], but first reads the empire as [`Empire::read`] does.
    pub fn from_my_planets(
        self,
        text: impl Read,
        source: &str,
        world: &World,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        Ok(Self { mine: Some(Empire::read(text, source, world, monitor)?), ..self })
    }

    /// Ends only when the target holds this many whole units of energy, up to a billion. A race ignores this.
    pub fn energy(self, units: u64) -> Self {
        Self { energy: Some(Energy::from_units(units.min(MAX_ENERGY))), ..self }
    }

    /// Waits this long between steps. The default is the [usual pace](World::usual_pace). A time below one second or above one day is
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

    /// Sets how hard to search for a capture or a victory.
    #[cfg(any(test, all(feature = "explorer", target_family = "wasm")))]
    pub(crate) fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// The empire that was given, together with the planets that were named.
    fn empire(&self, source: &dyn PlanetSource) -> Result<Empire, Error> {
        let world = source.world();
        let mut empire = self.mine.clone().unwrap_or_default();
        for &at in &self.from {
            let planet = named_planet(source, at)?;
            let joins = self.mine.is_none() && world.is_kind_of_home(&planet);
            if joins || world.is_spawn_planet(&planet) {
                empire.home.get_or_insert(planet);
            }
            if empire.planets.contains_key(&at) {
                continue;
            }
            let live = if joins {
                LivePlanet::joining(world, planet)
            } else {
                LivePlanet::full(world, planet, Owner::Player)
            };
            empire.junk += if joins { 0 } else { live.stats.junk };
            empire.planets.insert(at, live);
        }
        empire.check_plannable(world)?;
        Ok(empire)
    }
}

pub fn route(source: &dyn PlanetSource, query: &RouteQuery, monitor: &Monitor) -> Result<RoutePlan, Error> {
    let world = source.world();
    let empire = query.empire(source)?;
    let target = query.to.map(|at| named_planet(source, at)).transpose()?;
    let targets =
        target.map_or(Targets::OfRace, |planet| Targets::Planet(planet, query.energy.unwrap_or_default()));
    let pace = query.pace.unwrap_or(world.usual_pace());
    let objective =
        Objective { targets, share: None, pace, abandoning: query.abandoning, forbids_falling: false };
    let region = match target {
        Some(target) => area::route_region(world, &empire, target),
        None => super::race::race_region(world)?,
    };
    let area = PlanningArea::load(source, region, monitor)?;
    let plan = match target.and_then(|target| empire.live(target.at)).filter(|live| live.is_friendly()) {
        Some(owned) => reinforcement::plan(&area, &empire, owned, query.energy, objective, monitor)?,
        None => area.plan(&empire, &objective, query.effort, monitor)??,
    };
    warn_of_assumptions(world, &empire, &plan, monitor);
    plan.warn_of_risks(world, &empire, monitor);
    Ok(RoutePlan(plan))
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
