//! One home's opening, as a log that a person can follow.

use super::{LoggedPlan, Reasons, race::race_opening};
use crate::{
    game::{
        spawn::SpawnCheck,
        world::{
            Planet, PlanetSource, Seconds, World,
            rules::{Site, SpawnMethod},
        },
    },
    geometry::{Coord, Rect, Region},
    play::sim::{Goal, PlanetGraph, PlanetIndex, PlaySettings, Reach},
    report::{Error, Monitor, SpawnError},
};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Opening {
    #[serde(skip)]
    pub home: Planet,
    /// What the score measures.
    pub goal: Goal,
    /// How long it lasts.
    pub seconds: Seconds,
    #[serde(flatten)]
    pub plan: LoggedPlan,
    pub owned: Vec<Coord>,
    pub score: f64,
    /// Its milestones. A route has none.
    #[serde(rename = "facts", skip_serializing_if = "Option::is_none")]
    pub reasons: Option<Reasons>,
    /// The planet that a route takes, or the targets that a race holds at its end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Coord>,
    /// Whether it ends with a race's victory.
    #[serde(skip)]
    pub is_victory: bool,
    /// If planets that are not yet scanned could change it, a region that holds them all.
    #[serde(skip)]
    pub still_to_scan: Option<Region>,
    /// Why the opening is only a what-if, if it is.
    #[serde(skip)]
    pub cannot_join: Option<&'static str>,
}

pub fn opening(
    source: &dyn PlanetSource,
    at: Coord,
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<Opening, Error> {
    if play.goal == Goal::Target {
        let home = named_home(source, at, monitor)?;
        return Ok(Opening {
            cannot_join: why_no_one_can_join(source.world(), &home),
            ..race_opening(source, home, play, monitor)?
        });
    }
    let (graph, homes) = graph_around(source, &[at], play, monitor)?;
    let outcome = play.plan_to_follow(&graph, homes[0], monitor)?;
    let planet = |index| graph.node(index).planet;
    Ok(Opening {
        home: planet(homes[0]),
        goal: play.goal,
        seconds: play.horizon,
        plan: LoggedPlan::new(&graph, &outcome.plan),
        owned: outcome.owned.iter().map(|&index| planet(index).at).collect(),
        score: outcome.score,
        reasons: Some(Reasons::of_outcome(&graph, homes[0], play.goal, &outcome)),
        targets: Vec::new(),
        is_victory: false,
        still_to_scan: graph.unscanned_around(at, &source.scanned_area()?),
        cannot_join: why_no_one_can_join(graph.world, &planet(homes[0])),
    })
}

fn why_no_one_can_join(world: &World, home: &Planet) -> Option<&'static str> {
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

/// The planets around some homes that a user has named, and those homes' indices.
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

/// A home that a user has named.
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
