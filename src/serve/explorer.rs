//! Answering one request: from the map where the map has the area, and otherwise by waiting for the miner.

use super::{
    budget::{Budget, Reservation},
    game::Game,
    reply::{self, Chunk, Refusal, Response},
    request::{Request, Universe},
    served_map::ServedMap,
    tile_queue::{Location, Tile, TileQueue},
    worlds::{Worlds, touches},
};
use crate::{game::world::World, geometry::Square, report::Monitor, text::grouped};
use hyper::{StatusCode, body::Bytes};
use serde::Serialize;
use std::sync::{Arc, Once};
use tokio::task::spawn_blocking;

/// The state that the HTTP routes and the miner share.
pub struct Explorer {
    pub queue: TileQueue,
    worlds: Worlds,
    map: Option<ServedMap>,
    budget: Budget,
    monitor: Monitor,
    note_on_rim: Once,
}

/// A request that has been accepted.
struct Job {
    /// The planets that the map already had.
    planets: Vec<Location>,
    /// The queued tiles that hold the other planets.
    tiles: Vec<Arc<Tile>>,
    reservation: Reservation,
}

/// A reply's JSON, which counts against the budget until the last of it has been sent.
struct UnsentReply {
    json: Vec<u8>,
    _reservation: Reservation,
}

impl AsRef<[u8]> for UnsentReply {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

impl Explorer {
    pub fn new(game: Game, map: Option<ServedMap>, monitor: Monitor) -> Self {
        let worlds = Worlds::new(game, monitor.clone());
        Self {
            queue: TileQueue::new(),
            worlds,
            map,
            budget: Budget::new(),
            monitor,
            note_on_rim: Once::new(),
        }
    }

    /// The served map, if it has this key and rarity.
    pub fn map_for(&self, universe: Universe) -> Option<&ServedMap> {
        self.map.as_ref().filter(|map| Universe::of(map.world()) == universe)
    }

    /// Answers `request`. `wrap` turns the chunk into the value to send, such as a JSON-RPC result.
    ///
    /// If the client hangs up, this future is dropped. That also takes its tiles out of the queue.
    pub async fn answer<T: Serialize>(
        self: Arc<Self>,
        request: Request,
        wrap: impl FnOnce(Chunk) -> T + Send + 'static,
    ) -> Result<Response, Refusal> {
        let reservation = self.budget.reserve(&request)?;
        let job = in_background(move || self.start(&request, reservation)).await?;
        let Job { mut planets, tiles, reservation } = job;
        for tile in tiles {
            planets.extend(tile.planets.wait().await);
        }
        let unsent = in_background(move || {
            let mut json = serde_json::to_vec(&wrap(Chunk::new(request.rect, planets)))
                .map_err(Refusal::server_error)?;
            json.shrink_to_fit();
            Ok(UnsentReply { json, _reservation: reservation })
        });
        Ok(reply::json(StatusCode::OK, Bytes::from_owner(unsent.await?)))
    }

    /// Reads the tiles that the map has, and queues the other tiles.
    fn start(&self, request: &Request, reservation: Reservation) -> Result<Job, Refusal> {
        let world = self.world_for(request.universe)?;
        let map = self.map_for(request.universe);
        let mut planets = Vec::new();
        let mut unknown = Vec::new();
        for square in request.tiles() {
            self.monitor.check().map_err(Refusal::server_error)?;
            match map.and_then(|map| map.planets(square)) {
                Some(known) => planets.extend(known),
                None => unknown.push(square),
            }
        }
        let tiles = self.queue.request(&world, unknown);
        let is_needed =
            |square: Square| touches(&world, square.rect()) && !map.is_some_and(|map| map.has(square));
        self.queue.prefetch_after(&world, request, is_needed);
        // The game counts a chunk's upper edges as part of the chunk.
        if !touches(&world, request.rect.grown(1)) {
            self.note_on_rim.call_once(|| self.monitor.note(&beyond_rim_note(&world)));
        }
        Ok(Job { planets, tiles, reservation })
    }

    /// The world in which to mine a request. Planets that will be stored must be mined in the map's own
    /// world, because that world's terrain keys decide their facts.
    fn world_for(&self, universe: Universe) -> Result<Arc<World>, Refusal> {
        let served = self.worlds.get(universe);
        let served = served.map_err(|error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error))?;
        Ok(self.map_for(universe).map_or(served, |map| map.world().clone()))
    }
}

fn beyond_rim_note(world: &World) -> String {
    let advice = if world.params.world_radius_locked {
        ""
    } else {
        " If the world has grown, start the server again with a newer world file, or with today's radius."
    };
    format!(
        "A client asks for chunks beyond the world's radius of {}. They are answered, but not stored or mined \
         ahead.{advice}",
        grouped(world.radius())
    )
}

/// Runs slow work on another thread, because one thread serves every connection.
async fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    spawn_blocking(work).await.map_err(Refusal::server_error)?
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{geometry::Coord, serve::NamedBy};
    use std::{iter, time::Duration};

    /// The corners of the squares that are mined ahead after a new client's first request, in a world of
    /// radius 100.
    fn mined_ahead_of(corner: Coord) -> Vec<Coord> {
        let world = World::preset("round5").unwrap().with("WORLD_RADIUS", "100").unwrap();
        let request = Request { universe: Universe::of(&world), rect: Square::around(corner, 64).rect() };
        let explorer = Explorer::new(Game::new(world, NamedBy::Preset).unwrap(), None, Monitor::new());
        let _job = explorer.start(&request, explorer.budget.reserve(&request).unwrap()).unwrap();
        let queued = iter::from_fn(|| explorer.queue.wait_for_tile(Duration::ZERO));
        queued.skip(1).map(|started| started.tile.square.corner).collect()
    }

    #[test]
    fn only_squares_that_touch_the_world_are_mined_ahead() {
        assert_eq!(mined_ahead_of(Coord::new(0, 0)), [Coord::new(0, 64), Coord::new(64, 64)]);
        assert_eq!(mined_ahead_of(Coord::new(64, 0)), [Coord::new(64, 64)]);
        assert_eq!(mined_ahead_of(Coord::new(6400, 0)), []);
    }
}
