//! Facts about a home that a player can check on the map.

use crate::{
    geometry::Coord,
    sim::{LevelClass, PlanetGraph, PlanetIndex, PlaySettings, Variation},
    spawn::SpawnArea,
    world::{Planet, PlanetType, Space},
};
use serde::Serialize;
use std::fmt;

/// Planets are counted within this distance of the home.
const NEARBY: u32 = 1000;

/// Facts about a home that a player can check on the map. Prints as one line, and serializes with the
/// fields of the commands' `facts`.
#[derive(Clone, Debug, Serialize)]
pub struct Reasons {
    /// The nearest planet of level 3 or more that the opening captures or, if it captures none, that is within
    /// its reach. A quasar does not grow, and does not count.
    nearest_level_3: Option<NearbyPlanet>,
    /// Other planets of level 2 or more.
    level_2_planets: usize,
    foundries: usize,
    /// The distance to deep or dead space, within an opening's reach, and which of those it is.
    deep_space: Option<u32>,
    deep_space_type: Option<Space>,
}

#[derive(Clone, Debug, Serialize)]
struct NearbyPlanet {
    at: Coord,
    level: u8,
    distance: u32,
    captured: bool,
}

impl Reasons {
    pub(crate) fn of(graph: &PlanetGraph, home: PlanetIndex, play: &PlaySettings) -> Self {
        let world = graph.world;
        let at = graph.node(home).planet.at;
        let distance_to = |other: Coord| other.distance(at).round() as u32;

        let within = |distance: u32| {
            let nodes =
                LevelClass::ALL.into_iter().flat_map(move |class| graph.within(at, class, distance.into()));
            nodes.map(|node| node.planet).filter(move |planet| planet.at != at)
        };
        let nearest_large = |planets: &mut dyn Iterator<Item = Planet>, captured| {
            let large = planets.filter(|planet| planet.level >= 3 && planet.kind != PlanetType::Quasar);
            let planet = large.min_by_key(|planet| (planet.at.distance_squared(at), planet.at))?;
            Some(NearbyPlanet {
                at: planet.at,
                level: planet.level,
                distance: distance_to(planet.at),
                captured,
            })
        };
        let owned = play.play_alone(graph, home, Variation::Plain).owned;
        let mut captured =
            owned.into_iter().filter(|&index| index != home).map(|index| graph.node(index).planet);
        let deep = SpawnArea::nearest(world, at, graph.reach.total(), |site| {
            world.rules.space(site) >= Space::DeepSpace
        });
        Self {
            nearest_level_3: nearest_large(&mut captured, true)
                .or_else(|| nearest_large(&mut within(graph.reach.total()), false)),
            level_2_planets: within(NEARBY).filter(|planet| planet.level >= 2).count(),
            foundries: within(NEARBY).filter(|planet| planet.kind == PlanetType::Foundry).count(),
            deep_space: deep.map(distance_to),
            deep_space_type: deep.map(|place| world.terrain().space(place)),
        }
    }
}

impl fmt::Display for Reasons {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.nearest_level_3 {
            Some(NearbyPlanet { at, level, distance, captured: true }) => {
                write!(f, "takes level {level} at {at}, {distance} away; ")?
            }
            _ => write!(f, "takes no level 3; ")?,
        }
        let foundries = if self.foundries == 1 { "foundry" } else { "foundries" };
        write!(
            f,
            "{} of level 2+ and {} {foundries} within {NEARBY}; ",
            self.level_2_planets, self.foundries
        )?;
        let space = if self.deep_space_type == Some(Space::DeadSpace) { "dead space" } else { "deep space" };
        match self.deep_space {
            Some(0) => write!(f, "in {space}"),
            Some(distance) => write!(f, "{space} {distance} away"),
            None => write!(f, "no deep space in reach"),
        }
    }
}
