//! The map that the server answers from, and adds to.

use super::{lock, tile_queue::Location};
use crate::{
    Error,
    geometry::{Coverage, Overlap, Square},
    map::{CoverageSource, Map, ScannedTiles},
    world::World,
};
use std::sync::Mutex;

pub struct Store {
    world: World,
    map: Mutex<Map>,
    /// The part of the map that was hashed. An imported part may lack planets.
    hashed: Mutex<Coverage>,
}

impl Store {
    pub fn new(map: Map) -> Result<Self, Error> {
        Ok(Self {
            world: map.world().clone(),
            hashed: Mutex::new(map.coverage_from(CoverageSource::Hashed)?),
            map: Mutex::new(map),
        })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Whether the map has every planet in `square`.
    pub fn has(&self, square: Square) -> bool {
        lock(&self.hashed).overlap(square) == Overlap::Whole
    }

    /// The planets that a miner would find in `square`.
    pub fn planets(&self, square: Square) -> Result<Vec<Location>, Error> {
        let planets: Vec<_> = lock(&self.map).planets(square.rect()).collect::<Result<_, _>>()?;
        Ok(Location::of_minable(&self.world, &planets).collect())
    }

    pub fn save(&self, tiles: &ScannedTiles) -> Result<(), Error> {
        lock(&self.map).store(tiles)?;
        let mut hashed = lock(&self.hashed);
        tiles.squares.iter().for_each(|&square| hashed.insert(square));
        Ok(())
    }
}
