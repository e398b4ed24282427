//! Detects from a file's ids that its game had a greater rarity than this world, which means that the file
//! lacks some of this world's planets.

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
/// Every planet in a file from a world of greater rarity is correct, but many planets are missing. The ids
/// reveal this. They should be spread evenly below the rarity bound, and instead they all lie in the lower
/// part of that range.
#[derive(Default)]
pub struct IdSample(BTreeSet<LocationId>);

pub struct RarityEstimate {
    /// The greatest rarity that the ids allow. The file's true rarity is a little lower.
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
        // A hash with very few rounds gives every cell a small id. With such a hash, small ids say nothing
        // about the rarity.
        let is_spread_evenly = (0..16).any(|y| world.hash().id(Coord::new(1, y)) > largest);
        let rarity = greatest_rarity(largest);
        let chance = (world.params.planet_rarity as f64 / rarity as f64).powi(self.0.len() as i32);
        is_spread_evenly.then_some(RarityEstimate { rarity, chance })
    }
}
