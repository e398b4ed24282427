//! The forks of the game. Each fork has one file here, which describes everything that sets the fork apart.
//!
//! The rest of dfmap asks a world's [`Fork`] or [`Version`] what to do, and never compares their names.

mod descriptor;

mod arena;
mod ares;
mod aztec;
mod official;
mod punk;

pub use descriptor::{
    ConfigFile, ConfigTable, Fork, PlacedPlanets, PlayedPoints, Preset, Recognition, Scoring, Version,
};

use crate::{
    game::hash::{KeyedHash, LocationId},
    geometry::Coord,
};

/// Every fork, oldest first. A configuration that shows no sign of any fork belongs to the first. A fork inherits
/// keys from older forks, so a configuration that shows signs of two forks belongs to the later one.
pub const FORKS: &[&Fork] = &[&official::FORK, &arena::FORK, &ares::FORK, &punk::FORK, &aztec::FORK];

impl Fork {
    /// The fork that has this name or alias, in any letter case.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let name = name.trim().to_ascii_lowercase();
        let has_name = |fork: &&Self| fork.name == name || fork.aliases.contains(&name.as_str());
        FORKS.iter().copied().find(has_name).ok_or_else(|| {
            let known: Vec<_> = FORKS.iter().map(|fork| fork.name).collect();
            format!("there are no rules called {name:?}: use one of {}", known.join(", "))
        })
    }

    /// The forks that use the same hash function as `hash`, whatever its key and its number of rounds.
    pub fn using(hash: KeyedHash) -> impl Iterator<Item = &'static Self> {
        FORKS.iter().copied().filter(move |fork| fork.uses(hash))
    }
}

/// Every version of every fork.
pub fn versions() -> impl Iterator<Item = (&'static Fork, &'static Version)> {
    FORKS.iter().flat_map(|&fork| fork.versions.iter().map(move |version| (fork, version)))
}

/// Every preset of every fork.
pub fn presets() -> impl Iterator<Item = (&'static Fork, &'static Preset)> {
    FORKS.iter().flat_map(|&fork| fork.presets.iter().map(move |preset| (fork, preset)))
}

/// Each location hash that some fork uses, with this key. The quickest to compute comes first.
pub fn known_hashes(key: u64) -> Vec<KeyedHash> {
    let mut hashes: Vec<_> = FORKS.iter().map(|fork| (fork.hash)(key)).collect();
    hashes.sort_by_key(|hash| hash.multiplications());
    hashes.dedup();
    hashes
}

/// If some fork's MiMC hash gives the location `at` this id, the number of rounds of that hash.
pub fn mimc_rounds_giving(id: LocationId, key: u64, at: Coord) -> Option<usize> {
    match known_hashes(key).into_iter().find(|hash| hash.id(at) == id)? {
        KeyedHash::Mimc(mimc) => Some(mimc.rounds),
        KeyedHash::Poseidon2(_) => None,
    }
}
