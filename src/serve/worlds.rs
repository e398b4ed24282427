//! The world in which each request is mined: the served one, under the request's key and rarity.

use super::{lock, request::Universe};
use crate::{Error, Monitor, world::World};
use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

/// How many other universes are kept ready.
const MAX_REMEMBERED: usize = 16;

pub struct Worlds {
    served: Arc<World>,
    /// Whether the served world is a particular game, which other keys are then not.
    expects_own_key: bool,
    monitor: Monitor,
    /// The oldest first.
    others: Mutex<VecDeque<Arc<World>>>,
}

impl Worlds {
    pub fn new(served: World, expects_own_key: bool, monitor: Monitor) -> Self {
        Self { served: Arc::new(served), expects_own_key, monitor, others: Mutex::default() }
    }

    pub fn get(&self, universe: Universe) -> Result<Arc<World>, Error> {
        if Universe::of(&self.served) == universe {
            return Ok(self.served.clone());
        }
        let mut others = lock(&self.others);
        if let Some(known) = others.iter().find(|world| Universe::of(world) == universe) {
            return Ok(known.clone());
        }
        let world = Arc::new(in_universe(&self.served, universe)?);
        if others.len() == MAX_REMEMBERED {
            // So many have been warned of that a client could only be flooding the log.
            others.pop_front();
        } else if self.expects_own_key {
            self.warn_of_other_game(universe);
        }
        others.push_back(world.clone());
        Ok(world)
    }

    fn warn_of_other_game(&self, asked: Universe) {
        self.monitor.warn(format!(
            "a client asks for {asked}, and the served world has {}. It is answered by the served world's \
             rules ({}), so its planets are wrong if its game has other rules",
            Universe::of(&self.served),
            self.served.hash(),
        ));
    }
}

/// `world` with another key and rarity.
fn in_universe(world: &World, universe: Universe) -> Result<World, Error> {
    // The radius is fixed first, since one worked out from any rarity could be out of range.
    let derived = world
        .with("WORLD_RADIUS", &world.radius().to_string())?
        .with("PLANETHASH_KEY", &universe.key.to_string())?
        .with("PLANET_RARITY", &universe.rarity.to_string())?;
    if derived.hash() != world.hash().with_key(universe.key) {
        let problem = format!("{universe} belongs to a game that hashes with {}", derived.hash());
        return Err(Error::Request(format!("{problem}, and this server uses {}", world.hash())));
    }
    Ok(derived)
}

/// Why a map of `mapped` does not hold the planets that a server of `served` would mine, if so.
///
/// The key and the rarity may differ, since a map is used only for requests that have its own. They
/// could not tell in any case: Arena shares both with round 5.
pub fn mismatch(served: &World, mapped: &World) -> Option<String> {
    let universe = Universe::of(mapped);
    if mapped.hash() != served.hash().with_key(universe.key) {
        return Some(format!("its hash is {}, and the server's is {}", mapped.hash(), served.hash()));
    }
    // With one hash and one rarity, only the existence test can change the chance of a planet.
    match in_universe(served, universe) {
        Ok(served) if served.planet_chance() == mapped.planet_chance() => None,
        Ok(_) => Some("its first PLANET_LEVEL_THRESHOLDS lets other planets exist than the server's".into()),
        Err(error) => Some(error.to_string()),
    }
}
