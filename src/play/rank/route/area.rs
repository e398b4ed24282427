//! The part of a map on which a route or a race is planned.

use super::assumptions::with_assumed_defenders;
use crate::{
    game::world::{Empire, Owner, Planet, PlanetSource, World},
    geometry::{Coord, Rect, Region},
    play::{
        rank::Opening,
        sim::{
            Goal,
            route_planner::{Effort, Objective, Solution, Targets, solve, useful_starts},
        },
        tuning::route as tuning,
    },
    report::{Error, Monitor, RouteError},
};
use std::collections::BTreeSet;

/// The region that a plan between `first` and `others` may use.
pub fn region_around(world: &World, first: Coord, others: impl Iterator<Item = Coord> + Clone) -> Region {
    let center = others.clone().map(Rect::cell).fold(Rect::cell(first), Rect::hull).center();
    let half_length = others.map(|at| at.distance(center)).fold(first.distance(center), f64::max);
    let radius = half_length
        + (2.0 * tuning::AREA_MARGIN_SHARE * half_length).max(tuning::AREA_MARGIN_SPACINGS * world.spacing());
    if radius >= f64::from(world.radius()) { world.region() } else { Region::disc(center, radius as u32) }
}

/// The region in which to plan a route to `target`. An empire may be spread over the whole world, so the region covers
/// only the player's planets that are nearest to the target, or are most useful.
pub fn route_region(world: &World, empire: &Empire, target: Planet) -> Region {
    let starts = useful_starts(empire, &[target]);
    let others = starts.iter().map(|live| live.planet.at).filter(|&at| at != target.at);
    let distances = others.clone().map(|at| at.distance(target.at));
    let nearest = distances.clone().reduce(f64::min).unwrap_or_default();
    let most_useful = distances.take(tuning::STARTS_THAT_SET_THE_AREA).fold(0.0, f64::max);
    let limit = most_useful.max(tuning::START_DISTANCE_FACTOR * nearest);
    region_around(world, target.at, others.filter(|at| at.distance(target.at) <= limit))
}

/// The known planets of the region in which plans are made.
pub struct PlanningArea<'w> {
    pub world: &'w World,
    planets: Vec<Planet>,
    still_to_scan: Option<Region>,
}

impl<'w> PlanningArea<'w> {
    pub fn load(source: &'w dyn PlanetSource, region: Region, monitor: &Monitor) -> Result<Self, Error> {
        let world = source.world();
        let mut planets = source.planets_in_with_progress(region.bounds(), monitor)?;
        planets.retain(|planet| region.contains(planet.at) && world.allows_moves_to(planet));
        let is_scanned = source.scanned_area()?.covers_inside(region, world.radius());
        Ok(Self { world, planets, still_to_scan: (!is_scanned).then(|| region.cut_at_rim(world.radius())) })
    }

    /// Plans a route in this area. The outer error is a cancellation or an unsupported rule. The inner error
    /// says why there is no route.
    pub fn plan(
        &self,
        empire: &Empire,
        objective: &Objective,
        effort: Effort,
        monitor: &Monitor,
    ) -> Result<Result<Opening, RouteError>, Error> {
        let targets = match objective.targets {
            Targets::Planet(target, _) => vec![target.at],
            Targets::OfRace => self.world.targets().into(),
        };
        let empire = &*with_assumed_defenders(self.world, empire, &targets);
        Ok(match solve(self.world, &self.planets, empire, objective, effort, monitor)? {
            Ok(solution) => Ok(self.describe(&solution, empire, objective)),
            Err(obstacle) => {
                let still_to_scan = self.still_to_scan.filter(|_| obstacle.depends_on_planets());
                Err(RouteError::NoWay { obstacle, still_to_scan })
            }
        })
    }

    fn describe(&self, solution: &Solution, empire: &Empire, objective: &Objective) -> Opening {
        let Solution { graph, outcome, left_to_teammates } = solution;
        let planet = |index| graph.node(index).planet;
        // The search may have left out some planets of a large empire. The player still owns them.
        let unused = empire.planets.keys().copied().filter(|&at| graph.find(at).is_none());
        let owned: BTreeSet<_> = outcome.owned.iter().map(|&index| planet(index).at).chain(unused).collect();
        let counts = |at: &Coord| {
            let is_a_teammates =
                empire.live(*at).is_some_and(|live| matches!(live.owner, Some(Owner::Teammate(_))));
            (owned.contains(at) || is_a_teammates)
                && !empire.home.is_some_and(|home| self.world.blocks_capture(&home, *at))
        };
        let targets = match objective.targets {
            Targets::Planet(target, _) => vec![target.at],
            Targets::OfRace => self.world.targets().iter().copied().filter(counts).collect(),
        };
        let first_sender = outcome.plan.moves().next().map(|made| planet(made.from));
        let home = first_sender.or(empire.home).or(empire.usable_planets().next().map(|live| live.planet));
        let home = home.expect("an empire that can be planned for has a planet");
        Opening {
            owned: owned.into_iter().collect(),
            targets,
            is_victory: matches!(objective.targets, Targets::OfRace),
            still_to_scan: self.still_to_scan,
            left_to_teammates: *left_to_teammates,
            ..Opening::new(graph, home, Goal::Target, outcome.scored_at, outcome)
        }
    }
}
