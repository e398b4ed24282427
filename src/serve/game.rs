//! Which game the server mines for, and whether enough is known about that game.
//!
//! A request has only a key and a rarity. The game does not check answers, and never mines a chunk twice. So
//! the server must not guess anything else that decides which planets exist.

use crate::{
    game::world::World,
    report::{Error, ServeError},
};

/// How the user named the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamedBy {
    /// Only a fork's rules, which many games share.
    Rules,
    /// A preset. It also stands for other games that have the same rules.
    Preset,
    /// A preset whose keys or thresholds the user changed. It stands for one particular game.
    ChangedPreset,
    /// The game's own configuration or contract.
    Configuration,
    /// A map, which may have been made from a preset.
    Map,
}

pub struct Game {
    pub world: World,
    pub named_by: NamedBy,
}

impl Game {
    /// Fails unless it is certain which planets exist in the game.
    pub fn new(world: World, named_by: NamedBy) -> Result<Self, Error> {
        world.check_real_hash()?;
        let is_a_guess = match named_by {
            NamedBy::Rules | NamedBy::Preset | NamedBy::ChangedPreset => true,
            NamedBy::Map => !is_from_lobby(&world),
            NamedBy::Configuration => false,
        };
        if is_a_guess && world.fork.lobby_decides_planets {
            return Err(ServeError::LobbyFileNeeded { has_map: named_by == NamedBy::Map }.into());
        }
        Ok(Self { world, named_by })
    }

    /// Whether requests with another key or rarity than the world's are answered.
    pub fn answers_other_keys(&self) -> bool {
        matches!(self.named_by, NamedBy::Rules | NamedBy::Preset)
    }
}

/// Whether a map's world is known to come from a file or a contract. An old map may not record that.
fn is_from_lobby(world: &World) -> bool {
    world.config.provenance.file_digest.is_some()
        || world.chain.address.is_some()
        || world.config.values.contains_key("originId")
}
