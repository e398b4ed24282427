//! The thread that hashes the queue's tiles, one universe at a time.

use super::{
    explorer::Explorer,
    tile_queue::{Location, StartedTile, Tile, TileQueue},
};
use crate::{
    game::world::World,
    geometry::Square,
    report::Error,
    scan::{Plan, Scanner},
    store::map::ScannedTiles,
};
use std::{
    collections::{HashMap, hash_map::Entry},
    iter,
    sync::{Arc, mpsc},
    time::Duration,
};

/// How long a batch should take. With short batches, a new request does not wait long for its turn.
const LATENCY: Duration = Duration::from_millis(40);
/// How often an idle miner checks whether it should stop.
const IDLE_INTERVAL: Duration = Duration::from_millis(100);
/// The hash rate is measured only on runs of at least this many cells, because a shorter run is mostly
/// overhead.
const MIN_CELLS_FOR_RATE: u64 = 1 << 16;

/// Mines until the scanner's monitor cancels, or no kernel is left.
pub fn mine(explorer: &Explorer, scanner: &mut Scanner) -> Result<(), Error> {
    while !scanner.monitor.is_cancelled() {
        if let Some(first) = explorer.queue.wait_for_tile(IDLE_INTERVAL) {
            mine_from(explorer, scanner, &first)?;
        }
    }
    Ok(())
}

/// Hashes `first`, and then further tiles while they have the same universe and size. Tiles of one size
/// cannot overlap.
fn mine_from(explorer: &Explorer, scanner: &mut Scanner, first: &StartedTile) -> Result<(), Error> {
    let StartedTile { tile: first, world } = first;
    let queue = &explorer.queue;
    let map = explorer.map_for(first.universe);
    // The kernels divide these cells by their speeds, so even a single chunk is spread over all the kernels.
    let awaited_cells = first.square.cells() + queue.requested_cells();

    // The kernels' threads take the tiles, and this thread gets their results.
    let (sender, taken) = mpsc::channel();
    let tiles = iter::once(first.clone()).chain(iter::from_fn(|| queue.next_tile_like(first)));
    let squares = tiles.map_while(|tile| sender.send(tile.clone()).ok().map(|()| tile.square));
    let plan = Plan { latency: LATENCY, reports_progress: false, ..Plan::new(squares, awaited_cells) };

    let mut unfinished = UnfinishedTiles { side: first.square.side, tiles: HashMap::new() };
    let summary = scanner.run(world, plan, |pieces| {
        if let Some(map) = map {
            map.save(&pieces, first.square.side);
        }
        taken.try_iter().for_each(|tile| unfinished.add_tile(tile));
        unfinished.add_pieces(world, &pieces, queue);
        Ok(())
    })?;
    if summary.cells >= MIN_CELLS_FOR_RATE {
        queue.set_rate((summary.cells as f64 / summary.time.as_secs_f64()) as u64);
    }
    Ok(())
}

/// Tiles of one size that have been handed to the kernels, which may return them in pieces.
struct UnfinishedTiles {
    side: u32,
    tiles: HashMap<Square, UnfinishedTile>,
}

struct UnfinishedTile {
    tile: Arc<Tile>,
    cells_left: u64,
    planets: Vec<Location>,
}

impl UnfinishedTiles {
    fn add_tile(&mut self, tile: Arc<Tile>) {
        let square = tile.square;
        self.tiles.insert(square, UnfinishedTile { tile, cells_left: square.cells(), planets: Vec::new() });
    }

    /// Adds the pieces to their tiles, and hands each tile that is now complete back to `queue`.
    fn add_pieces(&mut self, world: &World, pieces: &ScannedTiles, queue: &TileQueue) {
        for planet in Location::of_minable(world, &pieces.planets) {
            if let Some(unfinished) = self.tiles.get_mut(&Square::around(planet.at, self.side)) {
                unfinished.planets.push(planet);
            }
        }
        for piece in &pieces.squares {
            if let Entry::Occupied(mut entry) = self.tiles.entry(Square::around(piece.corner, self.side)) {
                entry.get_mut().cells_left -= piece.cells();
                if entry.get().cells_left == 0 {
                    let UnfinishedTile { tile, planets, .. } = entry.remove();
                    queue.finish(tile, planets);
                }
            }
        }
    }
}
