//! Telling from the ids in a file that its game had a greater rarity, so that the file lacks planets.

use super::diagnosis::greatest_rarity;
use crate::{
    game::{hash::LocationId, world::World},
    geometry::Coord,
};
use std::collections::BTreeSet;

/// How many ids are enough to judge a rarity by.
const SAMPLED_IDS: usize = 4096;

/// Some distinct ids of one file.
///
/// A file from a world of greater rarity has only right planets, and lacks the others. It shows in the
/// ids, which should be spread evenly below the bound and all lie in the lower part of that range.
#[derive(Default)]
pub struct IdSample(BTreeSet<LocationId>);

pub struct RarityEstimate {
    /// The greatest rarity that the ids allow. The true one is a little lower.
    pub rarity: u64,
    /// The chance of ids as small as these, if the world's own rarity were right.
    pub chance: f64,
}

impl IdSample {
    pub fn add(&mut self, id: LocationId) {
        if self.0.len() < SAMPLED_IDS {
            self.0.insert(id);
        }
    }

    pub fn estimate(&self, world: &World) -> Option<RarityEstimate> {
        let largest = *self.0.last()?;
        // A hash of very few rounds gives small ids to every cell.
        let is_spread_evenly = (0..16).any(|y| world.hash().id(Coord::new(1, y)) > largest);
        let rarity = greatest_rarity(largest);
        let chance = (world.params.planet_rarity as f64 / rarity as f64).powi(self.0.len() as i32);
        is_spread_evenly.then_some(RarityEstimate { rarity, chance })
    }
}
