//! Choosing the world in which a request is mined. That is the served world or, where other keys are allowed,
//! a copy of the served world with the request's key and rarity.

use super::{
    game::{Game, NamedBy},
    lock,
    request::Universe,
    warn_once::WarnOnce,
};
use crate::{
    game::world::World,
    geometry::{Overlap, Rect},
    report::{Error, Monitor, ServeError},
};
use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

/// The most worlds with other keys or rarities that are cached.
const MAX_REMEMBERED: usize = 16;

pub struct Worlds {
    game: Game,
    served: Arc<World>,
    warnings: WarnOnce,
    /// The cached worlds. The oldest comes first.
    others: Mutex<VecDeque<Arc<World>>>,
}

impl Worlds {
    pub fn new(game: Game, monitor: Monitor) -> Self {
        let served = Arc::new(game.world.clone());
        Self { game, served, warnings: WarnOnce::new(monitor), others: Mutex::default() }
    }

    pub fn get(&self, asked: Universe) -> Result<Arc<World>, Error> {
        let own = Universe::of(&self.served);
        if asked == own {
            return Ok(self.served.clone());
        }
        if !self.game.answers_other_keys() {
            self.warnings.warn(format!(
                "refused a request for {asked}, because the served world has {own}. To mine for that game, start \
                 the server again with its world file"
            ));
            return Err(ServeError::OtherGame { asked: asked.to_string() }.into());
        }
        let mut others = lock(&self.others);
        if let Some(known) = others.iter().find(|world| Universe::of(world) == asked) {
            return Ok(known.clone());
        }
        let world = Arc::new(in_universe(&self.served, asked)?);
        if self.game.named_by == NamedBy::Preset {
            self.warnings.warn(format!(
                "a client asks for {asked}, and the served world has {own}. The answer uses the served world's \
                 rules ({}), so it is wrong if the client's game has other rules",
                self.served.hash(),
            ));
        }
        if others.len() == MAX_REMEMBERED {
            others.pop_front();
        }
        others.push_back(world.clone());
        Ok(world)
    }
}

/// `world` with another key and rarity.
fn in_universe(world: &World, universe: Universe) -> Result<World, Error> {
    // The radius is fixed first. Otherwise it would be worked out from the new rarity, and could be out of
    // range.
    let derived = world
        .with("WORLD_RADIUS", &world.radius().to_string())?
        .with("PLANETHASH_KEY", &universe.key.to_string())?
        .with("PLANET_RARITY", &universe.rarity.to_string())?;
    if derived.hash() != world.hash().with_key(universe.key) {
        let (needed, served) = (derived.hash().to_string(), world.hash().to_string());
        return Err(ServeError::OtherHash { asked: universe.to_string(), needed, served }.into());
    }
    Ok(derived)
}

/// If a map of the world `mapped` holds different planets from those that a server of `game` would mine, says
/// why.
///
/// Comparing the key and the rarity is not enough: Arena shares both with round 5.
pub fn mismatch(game: &Game, mapped: &World) -> Option<String> {
    let served = &game.world;
    let universe = Universe::of(mapped);
    if mapped.hash() != served.hash().with_key(universe.key) {
        return Some(format!("its hash is {}, and the server's is {}", mapped.hash(), served.hash()));
    }
    if universe != Universe::of(served) && !game.answers_other_keys() {
        return Some(format!("it has {universe}, and the served world has {}", Universe::of(served)));
    }
    // The hash and the rarity are now the same. So the chance of a planet can differ only through Arena's
    // extra test of whether a planet exists.
    match in_universe(served, universe) {
        Ok(served) if served.planet_chance() == mapped.planet_chance() => None,
        Ok(_) => Some(
            "it has a different PLANET_LEVEL_THRESHOLDS[0] from the served world, so it contains different planets"
                .into(),
        ),
        Err(error) => Some(error.to_string()),
    }
}

/// Whether any part of `rect` is inside the world. The game mines only such chunks.
pub fn touches(world: &World, rect: Rect) -> bool {
    world.region().overlap(rect) != Overlap::None
}
