//! The tiles that are wanted, foreseen, being hashed and done.
//!
//! Queues hold tiles weakly. A tile lives while a request waits for it, a trail foresees it, the
//! miner has it or the cache keeps it, so work that no one wants any more just disappears.

use super::{
    prefetch::Trail,
    request::{Request, Universe, tiles_of},
};
use crate::{
    Error,
    geometry::{Coord, Coverage, Overlap, Square},
    hash::LocationId,
    map::{CoverageSource, Map, ScannedTiles},
    world::World,
};
use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::Duration,
};
use tokio::sync::SetOnce;

/// What the cache may hold. A tile counts as one planet more than it has.
const CACHE_PLANETS: usize = 200_000;
const MOST_TRAILS: usize = 64;
/// The most that is hashed ahead of one client.
const AHEAD_SECONDS: f64 = 0.5;
const AHEAD_TILES: usize = 1024;

pub type Found = (Coord, LocationId);

pub struct Tile {
    pub universe: Universe,
    pub square: Square,
    pub planets: SetOnce<Vec<Found>>,
    started: AtomicBool,
}

pub struct TileQueue {
    template: World,
    store: Option<Store>,
    queues: Mutex<Queues>,
    work_arrived: Condvar,
    /// Hashes a second, as last measured.
    pub rate: AtomicU64,
}

struct Store {
    world: World,
    /// The map, and the ground in it that was hashed. Imported ground may lack planets.
    map: Mutex<(Map, Coverage)>,
}

#[derive(Default)]
struct Queues {
    tiles: HashMap<(Universe, Square), Weak<Tile>>,
    /// A queue for each request. They take turns, so that a large one holds no one up.
    wanted: VecDeque<VecDeque<Weak<Tile>>>,
    /// The most recent first.
    clients: VecDeque<Client>,
    cache: VecDeque<Arc<Tile>>,
    cached_planets: usize,
}

struct Client {
    universe: Universe,
    trail: Trail,
    foreseen: Vec<Arc<Tile>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl TileQueue {
    pub fn new(template: World, map: Option<Map>) -> Result<Self, Error> {
        let store = |map: Map| {
            Ok::<_, Error>(Store {
                world: map.world().clone(),
                map: Mutex::new(map.coverage_from(CoverageSource::Hashed).map(|hashed| (map, hashed))?),
            })
        };
        let store = map.map(store).transpose()?;
        Ok(Self {
            template,
            store,
            queues: Mutex::default(),
            work_arrived: Condvar::new(),
            rate: AtomicU64::new(1_000_000),
        })
    }

    fn store_of(&self, Universe { key, rarity }: Universe) -> Option<&Store> {
        self.store.as_ref().filter(|store| {
            (store.world.params.planethash_key, store.world.params.planet_rarity) == (key, rarity)
        })
    }

    /// Mining needs no radius, and one worked out from any rarity could be out of range.
    pub fn world_of(&self, universe: Universe) -> Result<World, Error> {
        match self.store_of(universe) {
            Some(store) => Ok(store.world.clone()),
            None => self
                .template
                .with("WORLD_RADIUS", "1")?
                .with("PLANETHASH_KEY", &universe.key.to_string())?
                .with("PLANET_RARITY", &universe.rarity.to_string()),
        }
    }

    /// The planets that the map has for a request, and the tiles to wait for. This may block.
    pub fn order(&self, request: &Request) -> Result<(Vec<Found>, Vec<Arc<Tile>>), Error> {
        let (universe, mut found) = (request.universe, Vec::new());
        let store = self.store_of(universe).map(|store| lock(&store.map));
        let is_mapped =
            |tile: &Square| store.as_ref().is_some_and(|store| store.1.overlap(*tile) == Overlap::Whole);
        let (mapped, fresh): (Vec<_>, Vec<_>) = request.tiles().partition(is_mapped);
        for (tile, (map, _)) in mapped.into_iter().zip(store.as_deref().into_iter().cycle()) {
            for planet in map.planets(tile.rect()) {
                found.extend(
                    Some(planet?)
                        .filter(|planet| map.world().is_minable(planet.id))
                        .map(|planet| (planet.at, planet.id)),
                );
            }
        }

        let mut queues = lock(&self.queues);
        let tiles: Vec<_> = fresh.into_iter().map(|square| queues.tile(universe, square)).collect();
        queues.wanted.push_back(tiles.iter().map(Arc::downgrade).collect());
        if let Some(square) = request.square() {
            let mut client = queues.client_at(universe, square);
            // A guess is followed further the longer it has held.
            let chunks = client.trail.ahead().take(2 + client.trail.streak);
            let budget = (self.rate.load(Ordering::Relaxed) as f64 * AHEAD_SECONDS)
                .min((CACHE_PLANETS / MOST_TRAILS) as f64 * universe.rarity as f64);
            let count =
                ((budget / request.tiles().next().map_or(1, Square::cells) as f64) as usize).min(AHEAD_TILES);
            let ahead =
                chunks.flat_map(|chunk| tiles_of(chunk.rect())).take(count).filter(|tile| !is_mapped(tile));
            client.foreseen = ahead.map(|square| queues.tile(universe, square)).collect();
            queues.clients.push_front(client);
            queues.clients.truncate(MOST_TRAILS);
        }
        self.work_arrived.notify_all();
        Ok((found, tiles))
    }

    /// The next tile to hash, if there is one within `patience`.
    pub fn wait_for_tile(&self, patience: Duration) -> Option<Arc<Tile>> {
        let (mut queues, _) = self
            .work_arrived
            .wait_timeout_while(lock(&self.queues), patience, |queues| queues.peek().is_none())
            .ok()?;
        queues.start(|_| true)
    }

    /// The next tile to hash, unless it is another universe's turn.
    pub fn next_tile(&self, universe: Universe) -> Option<Arc<Tile>> {
        lock(&self.queues).start(|tile| tile.universe == universe)
    }

    /// Stores hashed ground, if it belongs in the map.
    pub fn keep(&self, universe: Universe, ground: &ScannedTiles) -> Result<(), Error> {
        if let Some(store) = self.store_of(universe) {
            let (map, hashed) = &mut *lock(&store.map);
            map.store(ground)?;
            ground.squares.iter().for_each(|&square| hashed.insert(square));
        }
        Ok(())
    }

    /// Wakes whoever waits for `tile`, and keeps it for those who ask later.
    pub fn finish(&self, tile: Arc<Tile>, planets: Vec<Found>) {
        let mut queues = lock(&self.queues);
        queues.cached_planets += 1 + planets.len();
        _ = tile.planets.set(planets);
        queues.cache.push_back(tile);
        while queues.cached_planets > CACHE_PLANETS
            && let Some(oldest) = queues.cache.pop_front()
        {
            queues.cached_planets -= 1 + oldest.planets.get().map_or(0, Vec::len);
        }
    }
}

impl Queues {
    fn tile(&mut self, universe: Universe, square: Square) -> Arc<Tile> {
        if self.tiles.len() == self.tiles.capacity() {
            self.tiles.retain(|_, tile| tile.strong_count() > 0);
            self.tiles.reserve(self.tiles.len());
        }
        let slot = self.tiles.entry((universe, square)).or_default();
        slot.upgrade().unwrap_or_else(|| {
            let tile =
                Arc::new(Tile { universe, square, planets: SetOnce::new(), started: AtomicBool::new(false) });
            *slot = Arc::downgrade(&tile);
            tile
        })
    }

    /// Takes out the client whose trail leads to `square`, or makes a new one.
    fn client_at(&mut self, universe: Universe, square: Square) -> Client {
        let known = self
            .clients
            .iter_mut()
            .position(|client| client.universe == universe && client.trail.follow(square));
        let known = known.and_then(|position| self.clients.remove(position));
        known.unwrap_or_else(|| Client { universe, trail: Trail::new(square), foreseen: Vec::new() })
    }

    /// The tile whose turn it is. What is wanted comes before what is foreseen.
    fn peek(&mut self) -> Option<Arc<Tile>> {
        let is_fresh = |tile: &Arc<Tile>| !tile.started.load(Ordering::Relaxed);
        while let Some(queue) = self.wanted.front_mut() {
            match queue.front().map(|tile| tile.upgrade().filter(is_fresh)) {
                Some(Some(tile)) => return Some(tile),
                Some(None) => drop(queue.pop_front()),
                None => drop(self.wanted.pop_front()),
            }
        }
        // Only the latest few clients are worked ahead for: the others may well have left.
        self.clients.iter().take(4).flat_map(|client| &client.foreseen).find(|tile| is_fresh(tile)).cloned()
    }

    fn start(&mut self, suits: impl Fn(&Tile) -> bool) -> Option<Arc<Tile>> {
        let tile = self.peek().filter(|tile| suits(tile))?;
        tile.started.store(true, Ordering::Relaxed);
        self.wanted.rotate_left(self.wanted.len().min(1));
        Some(tile)
    }
}
