//! A map, seen as it will be once a lobby's players have joined. In most games each new player makes the world larger.

use crate::{
    game::world::{Planet, PlanetSource, World},
    geometry::{Coverage, Rect},
    report::Error,
};

pub struct GrownWorld<'a> {
    source: &'a dyn PlanetSource,
    world: World,
}

impl<'a> GrownWorld<'a> {
    pub fn new(source: &'a dyn PlanetSource, players: u32) -> Self {
        Self { source, world: source.world().after_joining(players) }
    }
}

impl PlanetSource for GrownWorld<'_> {
    fn world(&self) -> &World {
        &self.world
    }

    fn scanned_area(&self) -> Result<Coverage, Error> {
        self.source.scanned_area()
    }

    fn hashed_area(&self) -> Result<Coverage, Error> {
        self.source.hashed_area()
    }

    fn planets_in(&self, rect: Rect) -> Result<Vec<Planet>, Error> {
        self.source.planets_in(rect)
    }
}
