//! The map that the server answers from and adds to. If the map fails after the server has started, the
//! server goes on mining without it.

use super::{
    game::Game,
    lock,
    tile_queue::Location,
    worlds::{mismatch, touches},
};
use crate::{
    game::world::World,
    geometry::{Coord, Coverage, Overlap, Square},
    report::{Error, Monitor, ServeError, Warning},
    store::map::{CoverageSource, Map, ScannedTiles},
};
use std::{
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

pub struct ServedMap {
    world: Arc<World>,
    map: Mutex<Map>,
    /// The area that dfmap itself has hashed. Imported areas are not used, because they may lack planets.
    hashed: Mutex<Coverage>,
    is_readable: AtomicBool,
    is_writable: AtomicBool,
    monitor: Monitor,
}

impl ServedMap {
    /// Opens the map at `path` for a server of `game`, and creates it if there is none. A map of the served universe
    /// is refreshed from the served world, as a scan would refresh it, and `game` then gets the refreshed world.
    ///
    /// Fails if the map holds other planets than the server would mine, since the user has then named two games.
    pub fn open(path: &Path, game: &mut Game, monitor: &Monitor) -> Result<Self, Error> {
        let _task = monitor.task("Opening the map", "cell", None);
        let stored = path.exists().then(|| Map::open(path)).transpose()?.map(|map| map.world().clone());
        // A server that answers other keys may have a map of one of those keys. Such a map keeps its own world.
        let other_world = stored.filter(|stored| !stored.differences(&game.world).is_empty());
        let given = other_world.as_ref().unwrap_or(&game.world);
        if let Some(difference) = mismatch(game, given) {
            return Err(ServeError::MapOfOtherGame { map: path.into(), difference }.into());
        }
        let (world, map, is_writable) = match Map::refresh(path, given, monitor) {
            Ok(map) => (map.world().clone(), map, true),
            Err(error) if path.exists() => {
                monitor.warn(Warning::Server {
                    message: format!("the map is used, but nothing is added to it. {error}"),
                });
                let map = Map::open(path)?;
                (map.refreshed_world(given)?, map, false)
            }
            Err(error) => return Err(error),
        };
        if other_world.is_none() {
            game.world = world.clone();
        }
        Ok(Self {
            world: Arc::new(world),
            hashed: Mutex::new(map.coverage_from(CoverageSource::Hashed)?),
            map: Mutex::new(map),
            is_readable: AtomicBool::new(true),
            is_writable: AtomicBool::new(is_writable),
            monitor: monitor.clone(),
        })
    }

    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// Whether the map has every planet in `square`.
    pub fn has(&self, square: Square) -> bool {
        self.is_readable.load(Ordering::Relaxed) && lock(&self.hashed).overlap(square) == Overlap::Whole
    }

    /// The planets that a miner would find in `square`, if the map has them all.
    pub fn planets(&self, square: Square) -> Option<Vec<Location>> {
        if !self.has(square) {
            return None;
        }
        self.read(square).inspect_err(|error| self.stop_using(error)).ok()
    }

    /// Reads a square's planets and hashes each of them again. The game does not check answers, and a map may
    /// have no checksums.
    fn read(&self, square: Square) -> Result<Vec<Location>, Error> {
        let planets: Vec<_> = lock(&self.map).planets(square.rect()).collect::<Result<_, _>>()?;
        if let Some(wrong) = planets.iter().find(|planet| self.world.hash().id(planet.at) != planet.id) {
            return Err(lock(&self.map).wrong_planet(wrong));
        }
        Ok(Location::of_minable(&self.world, &planets).collect())
    }

    fn stop_using(&self, error: &Error) {
        self.is_writable.store(false, Ordering::Relaxed);
        if self.is_readable.swap(false, Ordering::Relaxed) {
            self.monitor
                .warn(Warning::Server { message: format!("mining goes on without the map. {error}") });
        }
    }

    /// Stores `pieces`, which are parts of tiles whose side is `tile_side`. Tiles that lie outside the world
    /// are not stored.
    pub fn save(&self, pieces: &ScannedTiles, tile_side: u32) {
        let is_kept = |at: Coord| touches(&self.world, Square::around(at, tile_side).rect());
        let tiles = ScannedTiles {
            squares: pieces.squares.iter().copied().filter(|square| is_kept(square.corner)).collect(),
            planets: pieces.planets.iter().copied().filter(|planet| is_kept(planet.at)).collect(),
        };
        if tiles.squares.is_empty() || !self.is_writable.load(Ordering::Relaxed) {
            return;
        }
        let outcome = lock(&self.map).store(&tiles);
        match outcome {
            Ok(()) => {
                let mut hashed = lock(&self.hashed);
                tiles.squares.iter().for_each(|&square| hashed.insert(square));
            }
            Err(error) => {
                self.is_writable.store(false, Ordering::Relaxed);
                self.monitor.warn(Warning::Server {
                    message: format!("mining goes on, but nothing more is added to the map. {error}"),
                });
            }
        }
    }
}
