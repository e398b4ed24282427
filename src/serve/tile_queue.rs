//! The tiles that are requested, predicted, being hashed and done.
//!
//! Queues hold tiles weakly. A tile lives while a request waits for it, a client is predicted to
//! want it, the miner has it or the cache keeps it. So work that no one wants any more disappears.

use super::{
    lock,
    prefetch::Predictor,
    request::{Request, Universe, tiles_of},
    turns::Turns,
};
use crate::{
    game::{
        hash::LocationId,
        world::{Planet, World},
    },
    geometry::{Coord, Square},
};
use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc, Condvar, Mutex, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};
use tokio::sync::SetOnce;

/// What the cache may hold. A tile counts as one planet more than it has.
const MAX_CACHED_PLANETS: usize = 200_000;
/// How many clients are followed.
const MAX_CLIENTS: usize = 64;
/// Only the latest few clients are hashed ahead for: the others may well have left.
const PREFETCHED_CLIENTS: usize = 4;
/// The most that is hashed ahead of one client.
const PREFETCH_SECONDS: f64 = 0.5;
const MAX_PREFETCH_TILES: usize = 1024;
/// Hashes a second, until the real rate has been measured.
const ASSUMED_RATE: u64 = 1_000_000;

/// All that a reply says of a planet.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub at: Coord,
    pub id: LocationId,
}

impl Location {
    /// Leaves out the planets that an admin placed where the game's own miner finds none.
    pub fn of_minable(world: &World, planets: &[Planet]) -> impl Iterator<Item = Self> {
        let minable = planets.iter().filter(|planet| world.is_minable(planet.id));
        minable.map(|planet| Self { at: planet.at, id: planet.id })
    }
}

pub struct Tile {
    /// The world to mine it in. Starting takes it, so that the cache keeps no worlds alive.
    world: Mutex<Option<Arc<World>>>,
    pub universe: Universe,
    pub square: Square,
    pub planets: SetOnce<Vec<Location>>,
}

impl Tile {
    fn is_waiting(&self) -> bool {
        lock(&self.world).is_some()
    }
}

/// A tile that the miner has taken.
pub struct StartedTile {
    pub tile: Arc<Tile>,
    pub world: Arc<World>,
}

pub struct TileQueue {
    state: Mutex<State>,
    work_arrived: Condvar,
    /// Hashes a second, as last measured.
    rate: AtomicU64,
}

#[derive(Default)]
struct State {
    tiles: HashMap<(Universe, Square), Weak<Tile>>,
    requested: Turns<Weak<Tile>>,
    /// The most recent first.
    clients: VecDeque<Client>,
    /// The oldest first.
    cache: VecDeque<Arc<Tile>>,
    cached_planets: usize,
}

struct Client {
    universe: Universe,
    predictor: Predictor,
    predicted: Vec<Arc<Tile>>,
}

impl TileQueue {
    pub fn new() -> Self {
        Self { state: Mutex::default(), work_arrived: Condvar::new(), rate: AtomicU64::new(ASSUMED_RATE) }
    }

    pub fn set_rate(&self, hashes_a_second: u64) {
        self.rate.store(hashes_a_second, Ordering::Relaxed);
    }

    /// Queues one request's squares. They are hashed only while their tiles are held.
    pub fn request(&self, world: &Arc<World>, squares: Vec<Square>) -> Vec<Arc<Tile>> {
        let mut state = lock(&self.state);
        let tiles: Vec<_> = squares.into_iter().map(|square| state.tile(world, square)).collect();
        state.requested.add(tiles.iter().map(Arc::downgrade).collect());
        self.work_arrived.notify_all();
        tiles
    }

    /// Queues what the client that sent `request` should ask for next, if it `is_needed`.
    pub fn prefetch_after(&self, world: &Arc<World>, request: &Request, is_needed: impl Fn(Square) -> bool) {
        let Some(chunk) = request.square() else { return };
        let mut state = lock(&self.state);
        let mut client = state.take_client(request.universe, chunk);
        // A guess is followed further the longer it has held.
        let chunks = client.predictor.ahead().take(2 + client.predictor.streak);
        let squares = chunks.flat_map(|chunk| tiles_of(chunk.rect())).take(self.prefetch_limit(request));
        let needed = squares.filter(|&square| is_needed(square));
        client.predicted = needed.map(|square| state.tile(world, square)).collect();
        state.clients.push_front(client);
        state.clients.truncate(MAX_CLIENTS);
        self.work_arrived.notify_all();
    }

    /// How many tiles like this request's may be hashed ahead of one client.
    fn prefetch_limit(&self, request: &Request) -> usize {
        let cells_in_time = self.rate.load(Ordering::Relaxed) as f64 * PREFETCH_SECONDS;
        let cells_in_cache = (MAX_CACHED_PLANETS / MAX_CLIENTS) as f64 * request.universe.rarity as f64;
        let tile_cells = request.tiles().next().map_or(1, Square::cells);
        let tiles = cells_in_time.min(cells_in_cache) / tile_cells as f64;
        MAX_PREFETCH_TILES.min(tiles as usize)
    }

    /// The cells that requests wait for, and that the miner has not started.
    pub fn requested_cells(&self) -> u64 {
        let state = lock(&self.state);
        let waiting = state.requested.tiles().filter_map(Weak::upgrade).filter(|tile| tile.is_waiting());
        waiting.map(|tile| tile.square.cells()).sum()
    }

    /// Starts the next tile, if there is one within `timeout`.
    pub fn wait_for_tile(&self, timeout: Duration) -> Option<StartedTile> {
        let is_empty = |state: &mut State| state.peek().is_none();
        let (mut state, _) =
            self.work_arrived.wait_timeout_while(lock(&self.state), timeout, is_empty).ok()?;
        state.start_if(|_| true)
    }

    /// Starts the next tile, if it has the universe and the size of `other`.
    pub fn next_tile_like(&self, other: &Tile) -> Option<Arc<Tile>> {
        let is_alike = |tile: &Tile| tile.universe == other.universe && tile.square.side == other.square.side;
        lock(&self.state).start_if(is_alike).map(|started| started.tile)
    }

    /// Wakes whoever waits for `tile`, and keeps it for those who ask later.
    pub fn finish(&self, tile: Arc<Tile>, planets: Vec<Location>) {
        let mut state = lock(&self.state);
        state.cached_planets += 1 + planets.len();
        _ = tile.planets.set(planets);
        state.cache.push_back(tile);
        while state.cached_planets > MAX_CACHED_PLANETS
            && let Some(oldest) = state.cache.pop_front()
        {
            state.cached_planets -= 1 + oldest.planets.get().map_or(0, Vec::len);
        }
    }
}

impl State {
    /// The living tile for this square, or a new one.
    fn tile(&mut self, world: &Arc<World>, square: Square) -> Arc<Tile> {
        let universe = Universe::of(world);
        // Dead entries are swept out whenever the table would otherwise grow.
        if self.tiles.len() == self.tiles.capacity() {
            self.tiles.retain(|_, tile| tile.strong_count() > 0);
            self.tiles.reserve(self.tiles.len());
        }
        let entry = self.tiles.entry((universe, square)).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let world = Mutex::new(Some(world.clone()));
            let tile = Arc::new(Tile { world, universe, square, planets: SetOnce::new() });
            *entry = Arc::downgrade(&tile);
            tile
        })
    }

    /// Takes out the client whose path leads to `chunk`, or makes a new one.
    fn take_client(&mut self, universe: Universe, chunk: Square) -> Client {
        let follows = |client: &mut Client| client.universe == universe && client.predictor.follow(chunk);
        let position = self.clients.iter_mut().position(follows);
        let known = position.and_then(|position| self.clients.remove(position));
        known.unwrap_or_else(|| Client { universe, predictor: Predictor::new(chunk), predicted: Vec::new() })
    }

    /// The tile whose turn it is. What is requested comes before what is predicted.
    fn peek(&mut self) -> Option<Arc<Tile>> {
        if let Some(tile) = self.requested.peek(|tile| tile.upgrade().filter(|tile| tile.is_waiting())) {
            return Some(tile);
        }
        let recent_clients = self.clients.iter().take(PREFETCHED_CLIENTS);
        recent_clients.flat_map(|client| &client.predicted).find(|tile| tile.is_waiting()).cloned()
    }

    fn start_if(&mut self, is_suitable: impl Fn(&Tile) -> bool) -> Option<StartedTile> {
        let tile = self.peek().filter(|tile| is_suitable(tile))?;
        let world = lock(&tile.world).take()?;
        self.requested.end_turn();
        Some(StartedTile { tile, world })
    }
}
