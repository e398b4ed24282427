//! Facts about a home that a player can check on the map.

use crate::{
    geometry::Coord,
    sim::Galaxy,
    spawn::SpawnGround,
    world::{PlanetType, Space},
};
use serde::Serialize;
use std::fmt;

#[derive(Clone, Debug, Serialize)]
pub struct Reasons {
    /// The nearest planet of level 3 or more, within an opening's reach.
    pub nearest_level_3: Option<Landmark>,
    /// Planets of level 2 or more within [`Self::NEARBY`].
    pub level_2_planets: usize,
    /// Foundries within [`Self::NEARBY`].
    pub foundries: usize,
    /// The distance to deep or dead space, within an opening's reach.
    pub deep_space: Option<u32>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Landmark {
    pub at: Coord,
    pub level: u8,
    pub distance: u32,
}

impl Reasons {
    pub const NEARBY: u32 = 1000;

    pub(crate) fn of(galaxy: &Galaxy, home: Coord) -> Self {
        let (world, reach) = (galaxy.world, galaxy.reach.total());
        let nearby = |classes: std::ops::Range<usize>| {
            classes.flat_map(|class| galaxy.within(home, class, Self::NEARBY.into()))
        };
        let large = [3, 4].into_iter().filter_map(|class| galaxy.nearest(home, class).next());
        let nearest =
            large.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, distance)| distance <= reach.into());
        let deep =
            SpawnGround::nearest(world, home, reach, |site| world.rules.space(site) >= Space::DeepSpace);
        Self {
            nearest_level_3: nearest.map(|(index, distance)| {
                let planet = &galaxy.node(index).planet;
                Landmark { at: planet.at, level: planet.level, distance: distance.round() as u32 }
            }),
            level_2_planets: nearby(2..5).count(),
            foundries: nearby(0..5).filter(|node| node.planet.kind == PlanetType::Foundry).count(),
            deep_space: deep.map(|at| at.distance(home).round() as u32),
        }
    }
}

impl fmt::Display for Reasons {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.nearest_level_3 {
            Some(Landmark { at, level, distance }) => write!(f, "level {level} at {at}, {distance} away; ")?,
            None => write!(f, "no level 3 in reach; ")?,
        }
        let foundries = if self.foundries == 1 { "foundry" } else { "foundries" };
        write!(
            f,
            "{} of level 2+ and {} {foundries} within {}; ",
            self.level_2_planets,
            self.foundries,
            Self::NEARBY
        )?;
        match self.deep_space {
            Some(0) => write!(f, "in deep space"),
            Some(distance) => write!(f, "deep space {distance} away"),
            None => write!(f, "no deep space in reach"),
        }
    }
}
