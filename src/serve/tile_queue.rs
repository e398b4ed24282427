//! The queue of tiles to hash, and the cache of finished tiles.
//!
//! The queue holds only weak references. A tile stays alive while a request waits for it, a client is
//! predicted to want it, the miner is hashing it or the cache keeps it. So work that nobody wants any more
//! leaves the queue by itself.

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

/// The most planets that the cache holds. Each tile counts as one extra planet, so that empty tiles are
/// limited too.
const MAX_CACHED_PLANETS: usize = 200_000;
/// The most clients whose paths are tracked.
const MAX_CLIENTS: usize = 64;
/// Tiles are hashed ahead only for this many of the most recent clients, because the others have probably
/// left.
const PREFETCHED_CLIENTS: usize = 4;
/// The most seconds of hashing to spend ahead of one client.
const PREFETCH_SECONDS: f64 = 0.5;
const MAX_PREFETCH_TILES: usize = 1024;
/// Hashes a second, until the real rate has been measured.
const ASSUMED_RATE: u64 = 1_000_000;

/// A planet's coordinates and id, which are all that a reply says about it.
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
    /// The world in which to mine this tile. Starting the tile takes the world out, so that the cache keeps
    /// no world alive.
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
    /// The most recent client comes first.
    clients: VecDeque<Client>,
    /// Finished tiles. The oldest comes first.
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

    /// Queues one request's squares. The caller must keep the returned tiles, because a dropped tile is not
    /// hashed.
    pub fn request(&self, world: &Arc<World>, squares: Vec<Square>) -> Vec<Arc<Tile>> {
        let mut state = lock(&self.state);
        let tiles: Vec<_> = squares.into_iter().map(|square| state.tile(world, square)).collect();
        state.requested.add(tiles.iter().map(Arc::downgrade).collect());
        self.work_arrived.notify_all();
        tiles
    }

    /// Predicts what the client that sent `request` will ask for next, and queues each square for which
    /// `is_needed` is true.
    pub fn prefetch_after(&self, world: &Arc<World>, request: &Request, is_needed: impl Fn(Square) -> bool) {
        let Some(chunk) = request.square() else { return };
        let mut state = lock(&self.state);
        let mut client = state.take_client(request.universe, chunk);
        // The longer the predictions have been right, the further ahead they go.
        let chunks = client.predictor.ahead().take(2 + client.predictor.streak);
        let squares = chunks.flat_map(|chunk| tiles_of(chunk.rect())).take(self.prefetch_limit(request));
        let needed = squares.filter(|&square| is_needed(square));
        client.predicted = needed.map(|square| state.tile(world, square)).collect();
        state.clients.push_front(client);
        state.clients.truncate(MAX_CLIENTS);
        self.work_arrived.notify_all();
    }

    /// How many tiles may be hashed ahead of the client that sent `request`.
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

    /// Waits up to `timeout` for a tile, and starts it.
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

    /// Wakes the requests that wait for `tile`, and puts the tile in the cache.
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
    /// The existing tile for this square, or else a new tile.
    fn tile(&mut self, world: &Arc<World>, square: Square) -> Arc<Tile> {
        let universe = Universe::of(world);
        // The entries of dropped tiles are removed whenever the table would otherwise have to grow.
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

    /// Removes and returns the client whose path leads to `chunk`. If there is no such client, returns a new
    /// client.
    fn take_client(&mut self, universe: Universe, chunk: Square) -> Client {
        let follows = |client: &mut Client| client.universe == universe && client.predictor.follow(chunk);
        let position = self.clients.iter_mut().position(follows);
        let known = position.and_then(|position| self.clients.remove(position));
        known.unwrap_or_else(|| Client { universe, predictor: Predictor::new(chunk), predicted: Vec::new() })
    }

    /// The tile whose turn it is. Requested tiles come before predicted tiles.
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
