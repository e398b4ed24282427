//! A summary of a world, for a program to show.

use super::{Origin, World};
use serde_json::{Map, Value};

/// The main facts about a world. [`World::info`] gives them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldInfo {
    /// The name of the fork whose rules apply, such as `official`.
    pub rules: &'static str,
    /// The name of the hash that gives planets their ids.
    pub hash: String,
    /// Whether an id from the running game proves that hash. If not, the hash is inferred from the configuration.
    pub is_hash_proved: bool,
    /// The world's radius.
    pub radius: u32,
    /// The radius of the closed area around the origin, or 0 if the rules have no such area.
    pub inner_radius: u32,
    /// In a three-dimensional world, the number of layers.
    pub depth: Option<u32>,
    /// In a three-dimensional world, the layer that is mapped.
    pub layer: Option<u32>,
    /// The number of cells inside the rim, in all layers. Revealing every planet takes this many hashes.
    pub cells: f64,
    /// About how many planets those cells hold.
    pub expected_planets: f64,
    /// The address of the game's contract, if it is known.
    pub contract: Option<String>,
    /// The number of planets that are already on chain. This is `None` unless the world came from a running game.
    pub taken: Option<u64>,
    /// The number of planets whose places the game has revealed.
    pub revealed: u64,
    /// Every key of the configuration, with its value.
    pub keys: Map<String, Value>,
    /// The keys that the configuration did not give, and that took the game's defaults.
    pub assumed_keys: Vec<String>,
}

impl World {
    /// The main facts about this world.
    pub fn info(&self) -> WorldInfo {
        let cells = self.cells_in_all_layers();
        let known = self.known_planets();
        WorldInfo {
            rules: self.fork.name,
            hash: self.hash().to_string(),
            is_hash_proved: self.params.origin_id.is_some(),
            radius: self.radius(),
            inner_radius: self.rules.radii().inner,
            depth: self.params.depth,
            layer: self.params.layer,
            cells,
            expected_planets: (cells * self.planet_chance()).round(),
            contract: self.chain.contract().map(|address| address.to_string()),
            taken: self.chain.knows_taken.then_some(self.chain.taken.len() as u64),
            revealed: known.iter().filter(|planet| planet.origin == Origin::Revealed).count() as u64,
            keys: self.config.values.clone(),
            assumed_keys: self.config.assumed.clone(),
        }
    }
}
