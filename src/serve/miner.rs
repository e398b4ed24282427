//! The thread that hashes the desk's tiles, one universe at a time.

use super::tile_queue::{Found, Tile, TileQueue};
use crate::{
    Error,
    geometry::Square,
    scan::{Plan, Scanner},
};
use std::{
    collections::HashMap,
    iter,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

/// Short batches spread one chunk over all threads, and let a new request in soon.
const LATENCY: Duration = Duration::from_millis(40);

/// A tile that has been handed to the kernels, which may return it in pieces.
struct Started {
    tile: Arc<Tile>,
    cells_left: u64,
    planets: Vec<Found>,
}

pub fn mine(desk: &TileQueue, scanner: &mut Scanner, stop: &AtomicBool) -> Result<(), Error> {
    let mut held_over = None;
    while !stop.load(Ordering::Relaxed) && !scanner.monitor.is_cancelled() {
        if let Some(first) = held_over.take().or_else(|| desk.wait_for_tile(Duration::from_millis(100))) {
            held_over = mine_from(desk, scanner, first)?;
        }
    }
    Ok(())
}

/// Hashes tiles for as long as the next one is of the same universe and size as `first`, so that
/// none overlap. Returns one that was taken and is not.
fn mine_from(desk: &TileQueue, scanner: &mut Scanner, first: Arc<Tile>) -> Result<Option<Arc<Tile>>, Error> {
    let (universe, side, world) = (first.universe, first.square.side, desk.world_of(first.universe)?);
    let (sender, taken) = mpsc::channel();
    let mut held_over = None;
    let tiles = iter::once(first).chain(iter::from_fn(|| desk.next_tile(universe)));
    let squares = tiles.map_while(|tile| {
        if tile.square.side != side {
            held_over = Some(tile);
            return None;
        }
        let square = tile.square;
        sender.send(tile).ok().map(|()| square)
    });

    let mut started = HashMap::new();
    let summary = scanner.run(
        &world,
        Plan { latency: LATENCY, reports_progress: false, ..Plan::new(squares, u64::MAX) },
        |ground| {
            desk.keep(universe, &ground)?;
            started.extend(taken.try_iter().map(|tile| {
                (tile.square, Started { cells_left: tile.square.cells(), tile, planets: Vec::new() })
            }));
            for planet in ground.planets {
                started
                    .entry(Square::around(planet.at, side))
                    .and_modify(|tile| tile.planets.push((planet.at, planet.id)));
            }
            for piece in ground.squares {
                let square = Square::around(piece.corner, side);
                started.entry(square).and_modify(|tile| tile.cells_left -= piece.cells());
                if started.get(&square).is_some_and(|tile| tile.cells_left == 0)
                    && let Some(Started { tile, planets, .. }) = started.remove(&square)
                {
                    desk.finish(tile, planets);
                }
            }
            Ok(())
        },
    )?;
    if summary.cells >= 1 << 16 {
        desk.rate.store((summary.cells as f64 / summary.time.as_secs_f64()) as u64, Ordering::Relaxed);
    }
    Ok(held_over)
}
