//! What to do next with a whole empire.

use super::{Opening, RouteQuery, route, route::warn_of_assumptions};
use crate::{
    game::world::{Empire, Planet, PlanetSource},
    geometry::{Rect, Region, Square},
    play::sim::{PlanetGraph, PlaySettings, Reach, engine::Game},
    report::{Error, Monitor, Warning},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

/// Plans from the game as `empire` saw it. The plan attacks no other player, except to win a race. It gives up planets
/// that the player starts with only if `may_abandon` is true.
pub fn empire_opening(
    source: &dyn PlanetSource,
    empire: &Empire,
    play: &PlaySettings,
    may_abandon: bool,
    monitor: &Monitor,
) -> Result<Opening, Error> {
    if play.goal.is_time_trial() {
        let query = RouteQuery::to_victory().from_empire(empire).pace(Duration::from_secs(play.pace.0));
        return Ok(route(source, &if may_abandon { query.may_abandon(true) } else { query }, monitor)?.0);
    }
    let world = source.world();
    empire.check_plannable(world)?;
    let reach = Reach::new(world, play);
    let areas = areas_of(empire, reach);
    let places = empire.place_set();

    let mut planets = PlanetGraph::planets_around(source, areas.iter().copied(), reach, monitor)?;
    planets
        .retain(|planet| empire.is_free(world, planet) && places.distance(planet.at) <= reach.total().into());
    let owned: Vec<Planet> = empire.usable_planets().map(|live| live.planet).collect();
    let home = empire.home.filter(|home| owned.contains(home)).unwrap_or(owned[0]);
    // The game needs the real home to know which planets are blocked.
    planets.extend(owned.into_iter().chain(empire.home.filter(|_| world.has_blocks())));
    // The gear ship can leave any planet, even a planet to which the plan must send nothing.
    let ships_planet =
        empire.gear_ship.map(|ship| ship.planet).filter(|_| play.goal.collects_artifacts(world));
    let only_for_ship = ships_planet.filter(|planet| !planets.contains(planet));
    planets.extend(only_for_ship);
    let mut graph = PlanetGraph::for_empire(world, planets, empire, reach);
    if let Some(index) = only_for_ship.and_then(|planet| graph.find(planet.at)) {
        graph.put_outside(index);
    }
    if play.goal.collects_artifacts(world)
        && world.rules.artifacts().needs_gear_ship()
        && ships_planet.is_none()
    {
        monitor.warn(Warning::GearShipUnknown);
    }
    graph.empire_width = places.radius().saturating_mul(2);

    let start = Game::of_empire(&graph, empire, !may_abandon);
    let outcome =
        play.plan_to_follow(&start, graph.find(home.at).expect("the home was added above"), monitor)?;
    let mut opening = Opening::new(&graph, home, play.goal, play.horizon, &outcome);
    let closed = empire.places().filter(|&at| graph.find(at).is_none());
    opening.owned = closed.chain(opening.owned).collect::<BTreeSet<_>>().into_iter().collect();

    let scanned = source.scanned_area()?;
    let around = areas.into_iter().map(|area| area.grown(reach.total()));
    let unscanned =
        around.filter(|&area| !scanned.covers_inside(area.into(), world.radius())).reduce(Rect::hull);
    opening.still_to_scan = unscanned.map(|area| Region::from(area).cut_at_rim(world.radius()));
    warn_of_assumptions(world, empire, &opening, monitor);
    opening.warn_of_risks(world, empire, monitor);
    Ok(opening)
}

/// A few rectangles that hold all the player's planets. Planets that are near each other share a rectangle, and so
/// share one reading of the map.
fn areas_of(empire: &Empire, reach: Reach) -> Vec<Rect> {
    let side = (2 * reach.total()).next_power_of_two();
    let mut areas = BTreeMap::<Square, Rect>::new();
    for at in empire.usable_planets().map(|live| live.planet.at) {
        let area = areas.entry(Square::around(at, side)).or_insert(Rect::cell(at));
        *area = area.hull(Rect::cell(at));
    }
    areas.into_values().collect()
}
