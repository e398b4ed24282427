//! The plan from one home, in a form that a person can follow.

use super::{
    Home, Query, Ranking, Reasons,
    explain::{add_reasons, compare_in_other_games, explained_home},
    ranking::rank_by_openings,
    scorer::Scorer,
};
use crate::{
    game::{
        spawn::{ChunkScanner, SpawnCheck},
        world::{
            Empire, Energy, Planet, PlanetSource, Seconds, World,
            rules::{Site, SpawnMethod},
        },
    },
    geometry::{Coord, Rect, Region},
    play::sim::{Goal, LateResult, Outcome, Plan, PlanetGraph, PlanetIndex, PlaySettings, Reach, Step},
    play::{threats::falling_planets, tuning::by_hand},
    report::{Error, Monitor, RouteError, SpawnError, Warning},
};
use serde::Serialize;

/// A plan with its result. It serializes as `dfmap opening` prints it. A route or a race has the same form.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Opening {
    /// The planet that the player starts on.
    #[serde(skip)]
    pub home: Planet,
    /// What the score measures.
    pub goal: Goal,
    /// How long the plan lasts.
    pub seconds: Seconds,
    #[doc(hidden)]
    #[serde(flatten)]
    pub plan: Plan<Coord>,
    /// The planets that the player owns at the end.
    pub owned: Vec<Coord>,
    /// The score at the end. Higher is better.
    pub score: f64,
    /// How the plan turned out for a simulated player who was a few seconds late with every step.
    pub late: LateResult,
    /// The opening's milestones. A route has none.
    #[serde(rename = "facts", skip_serializing_if = "Option::is_none")]
    pub reasons: Option<Reasons>,
    /// The planet that a route captures, or the target planets that the player holds at the end of a race.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Coord>,
    /// For a route to the player's own planet, the energy that the planet must hold. Zero means that the planet must
    /// only withstand its threats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reinforced_to: Option<Energy>,
    /// In a team's race, how many targets are blocked for this player, so that teammates must hold them.
    #[serde(skip_serializing_if = "is_zero")]
    pub left_to_teammates: usize,
    /// Whether the plan ends by winning a race.
    #[serde(skip)]
    pub is_victory: bool,
    /// A region that holds every unscanned planet that could change the plan, if there are any such planets.
    #[serde(skip)]
    pub still_to_scan: Option<Region>,
    /// The reason why no player can join on the home, if there is one. The plan then only shows what would
    /// happen.
    #[serde(skip)]
    pub cannot_join: Option<&'static str>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Opening {
    /// Every step of the plan, in the order in which to take them.
    pub fn steps(&self) -> &[Step<Coord>] {
        &self.plan.steps
    }

    /// Describes an outcome from either planner, with coordinates in place of the indices of `graph`.
    pub(super) fn new(
        graph: &PlanetGraph,
        home: Planet,
        goal: Goal,
        seconds: Seconds,
        outcome: &Outcome,
    ) -> Self {
        Self {
            home,
            goal,
            seconds,
            plan: outcome.plan.with_coordinates(graph),
            owned: outcome.owned.iter().map(|&index| graph.node(index).planet.at).collect(),
            score: outcome.score,
            late: outcome.late,
            reasons: None,
            reinforced_to: None,
            left_to_teammates: 0,
            targets: Vec::new(),
            is_victory: false,
            still_to_scan: None,
            cannot_join: None,
        }
    }

    /// Warns if the plan gives up any planets of `empire`, if it leaves any to fall, or if a late player often fails to
    /// follow the plan.
    pub(super) fn warn_of_risks(&self, world: &World, empire: &Empire, monitor: &Monitor) {
        let abandoned = self.plan.moves().filter(|made| made.abandons);
        let planets: Vec<_> = abandoned
            .filter_map(|made| empire.planets.get(&made.from))
            .map(|live| format!("the level {} {} at {}", live.planet.level, live.planet.kind, live.planet.at))
            .collect();
        if !planets.is_empty() {
            monitor.warn(Warning::PlanetsAbandoned { planets });
        }
        let mut falling = falling_planets(world, empire);
        falling.retain(|at| !self.targets.contains(at));
        if let Some(&first) = falling.first() {
            monitor.warn(Warning::PlanetsNotDefended { first, count: falling.len() as u64 });
        }
        if self.late.success_rate < by_hand::WARNING_SHARE {
            monitor.warn(Warning::UnreliablePlan { percent: (100.0 * self.late.success_rate).round() as u8 });
        }
    }
}

/// Scores a home by playing an opening from it until the horizon.
pub(super) struct OpeningScorer;

impl Scorer for OpeningScorer {
    fn required_region(&self, _: &World) -> Result<Option<Region>, RouteError> {
        Ok(None)
    }

    fn plan(
        &self,
        source: &dyn PlanetSource,
        at: Coord,
        play: &PlaySettings,
        monitor: &Monitor,
    ) -> Result<Opening, Error> {
        let (graph, homes) = graph_around(source, &[at], play, monitor)?;
        plan_from(source, &graph, homes[0], play, monitor)
    }

    fn score_homes(
        &self,
        source: &dyn PlanetSource,
        places: &[Coord],
        play: &PlaySettings,
        monitor: &Monitor,
    ) -> Result<Vec<Home>, Error> {
        places.iter().map(|&at| explained_home(source, at, play, monitor)).collect()
    }

    fn rank(
        &self,
        source: &dyn PlanetSource,
        query: &Query,
        scanner: &mut dyn ChunkScanner,
        monitor: &Monitor,
    ) -> Result<Ranking, Error> {
        rank_by_openings(source, query, scanner, monitor)
    }

    fn explain(
        &self,
        source: &dyn PlanetSource,
        ranking: &mut Ranking,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let task = monitor.task("Finding reasons", "home", None);
        add_reasons(source, &mut ranking.homes, &ranking.play, &task)?;
        compare_in_other_games(source, &mut ranking.homes, &ranking.spread, &ranking.play, &task)
    }
}

/// The plan for a player who joins on `home`, and uses only the planets of `graph`.
pub(super) fn plan_from(
    source: &dyn PlanetSource,
    graph: &PlanetGraph,
    home: PlanetIndex,
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<Opening, Error> {
    let planet = graph.node(home).planet;
    let outcome = play.plan_from_home(graph, home, monitor)?;
    Ok(Opening {
        reasons: Some(Reasons::of_outcome(graph, home, play.goal, &outcome)),
        still_to_scan: graph.unscanned_around(planet.at, &source.scanned_area()?),
        cannot_join: why_no_one_can_join(graph.world, &planet),
        ..Opening::new(graph, planet, play.goal, play.horizon, &outcome)
    })
}

pub(super) fn why_no_one_can_join(world: &World, home: &Planet) -> Option<&'static str> {
    if world.is_taken(home) && world.joined_spawn() != Some(*home) {
        Some("it is taken")
    } else if world.rules.spawn_method() == SpawnMethod::Manual && !world.is_spawn_planet(home) {
        Some("it is not one of the placed spawn planets")
    } else if !SpawnCheck::Contract.allows(world, Site::of(home)) {
        Some("it lies outside the spawn area")
    } else {
        None
    }
}

/// Loads the planets around homes that a user has named. Also returns the index of each home in that graph.
pub fn graph_around<'s>(
    source: &'s dyn PlanetSource,
    homes: &[Coord],
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<(PlanetGraph<'s>, Vec<PlanetIndex>), Error> {
    let reach = Reach::new(source.world(), play);
    let graph = PlanetGraph::load(source, homes.iter().map(|&at| Rect::cell(at)), reach, monitor)?;
    let indices = homes.iter().map(|&at| find_home(source, &graph, at)).collect::<Result<_, _>>()?;
    Ok((graph, indices))
}

/// The planet at `at`, which a user has named as a home. Fails if that planet cannot be a home.
pub(super) fn named_home(source: &dyn PlanetSource, at: Coord, monitor: &Monitor) -> Result<Planet, Error> {
    let (graph, homes) = graph_around(source, &[at], &PlaySettings::default(), monitor)?;
    Ok(graph.node(homes[0]).planet)
}

fn find_home(source: &dyn PlanetSource, graph: &PlanetGraph, at: Coord) -> Result<PlanetIndex, Error> {
    let world = graph.world;
    let refusal = match (graph.find(at), world.planet_at(at)) {
        (Some(index), _) => match graph.node(index).planet {
            planet if world.is_kind_of_home(&planet) => return Ok(index),
            Planet { level, kind, .. } => SpawnError::NotAHome { at, level, kind: kind.to_string() },
        },
        (None, Some(_)) if !source.planets_in(Rect::cell(at))?.is_empty() => SpawnError::OutsideWorld(at),
        (None, Some(_)) => SpawnError::NotScanned {
            at,
            needed: Region::disc(at, graph.reach.total()).cut_at_rim(world.radius()),
        },
        (None, None) => {
            let homes = graph.planets().filter(|(_, planet)| SpawnCheck::Contract.accepts(world, planet));
            let nearest_home =
                homes.map(|(_, planet)| planet.at).min_by_key(|home| home.distance_squared(at));
            SpawnError::NoPlanet { at, nearest_home }
        }
    };
    Err(refusal.into())
}
