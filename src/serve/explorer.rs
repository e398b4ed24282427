//! Answering one request: from the map where it can, and otherwise by waiting for the miner.

use super::{
    budget::{Budget, Reservation},
    reply::{Chunk, Refusal},
    request::{Request, Universe},
    served_map::ServedMap,
    tile_queue::{Location, Tile, TileQueue},
    worlds::Worlds,
};
use crate::{Monitor, world::World};
use axum::{
    body::Bytes,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use std::sync::Arc;
use tokio::task::spawn_blocking;

/// What the routes and the miner share.
pub struct Explorer {
    pub queue: TileQueue,
    worlds: Worlds,
    map: Option<ServedMap>,
    budget: Budget,
    monitor: Monitor,
}

/// A request that has been accepted.
struct Job {
    /// Those known so far.
    planets: Vec<Location>,
    /// The tiles that hold the rest.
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
    pub fn new(worlds: Worlds, map: Option<ServedMap>, monitor: Monitor) -> Self {
        Self { queue: TileQueue::new(), worlds, map, budget: Budget::new(), monitor }
    }

    /// The map, if it is of this universe.
    pub fn map_for(&self, universe: Universe) -> Option<&ServedMap> {
        self.map.as_ref().filter(|map| Universe::of(map.world()) == universe)
    }

    /// The reply to `request`, with the chunk in whatever `wrap` puts around it.
    ///
    /// If the client hangs up this future is dropped, and its tiles with it.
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
        let reply = in_background(move || {
            let mut json = serde_json::to_vec(&wrap(Chunk::new(request.rect, planets)))
                .map_err(Refusal::server_error)?;
            json.shrink_to_fit();
            Ok(UnsentReply { json, _reservation: reservation })
        });
        Ok(([(header::CONTENT_TYPE, "application/json")], Bytes::from_owner(reply.await?)).into_response())
    }

    /// Reads what the map has of a request, and queues the rest.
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
        self.queue.prefetch_after(&world, request, |square| map.is_some_and(|map| map.has(square)));
        Ok(Job { planets, tiles, reservation })
    }

    /// What goes into the map is mined in the map's own world, which gives planets their terrain.
    fn world_for(&self, universe: Universe) -> Result<Arc<World>, Refusal> {
        let served = self.worlds.get(universe);
        let served = served.map_err(|error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error))?;
        Ok(self.map_for(universe).map_or(served, |map| map.world().clone()))
    }
}

/// Keeps slow work off the one thread that serves every connection.
async fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    spawn_blocking(work).await.map_err(Refusal::server_error)?
}
