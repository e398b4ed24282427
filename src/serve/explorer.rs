//! Answering one request: from the map where it can, and otherwise by waiting for the miner.

use super::{
    reply::{Chunk, Refusal},
    request::{Request, Universe},
    store::Store,
    tile_queue::{Location, Tile, TileQueue},
};
use crate::{Error, world::World};
use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::Serialize;
use std::sync::Arc;
use tokio::{sync::Semaphore, task::spawn_blocking};

/// The work that may wait, in tiles: 7 of the largest requests, or 512 small ones.
const MAX_WAITING_TILES: usize = 32_768;
const MIN_COST: u64 = 64;

/// What the routes and the miner share.
pub struct Explorer {
    pub queue: TileQueue,
    world: World,
    store: Option<Store>,
    budget: Semaphore,
}

impl Explorer {
    pub fn new(world: World, store: Option<Store>) -> Self {
        Self { queue: TileQueue::new(), world, store, budget: Semaphore::new(MAX_WAITING_TILES) }
    }

    /// The map, if it is of this universe.
    pub fn store_for(&self, universe: Universe) -> Option<&Store> {
        self.store.as_ref().filter(|store| Universe::of(store.world()) == universe)
    }

    /// Mining needs no radius, and one worked out from any rarity could be out of range.
    pub fn world_for(&self, universe: Universe) -> Result<World, Error> {
        match self.store_for(universe) {
            Some(store) => Ok(store.world().clone()),
            None => self
                .world
                .with("WORLD_RADIUS", "1")?
                .with("PLANETHASH_KEY", &universe.key.to_string())?
                .with("PLANET_RARITY", &universe.rarity.to_string()),
        }
    }

    /// The reply to `request`, with the chunk in whatever `wrap` puts around it.
    ///
    /// If the client hangs up this future is dropped, and its tiles with it.
    pub async fn answer<T: Serialize>(
        self: Arc<Self>,
        request: Request,
        wrap: impl FnOnce(Chunk) -> T + Send + 'static,
    ) -> Result<Response, Refusal> {
        let cost = (request.tiles().count() as u64).max(request.likely_planets() / 64).max(MIN_COST);
        let _permit = self.budget.try_acquire_many(cost as u32).map_err(|_| {
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, "too much work is waiting: try again shortly")
        })?;

        let explorer = self.clone();
        let started =
            spawn_blocking(move || explorer.start(&request)).await.map_err(Refusal::server_error)?;
        let (mut planets, tiles) = started.map_err(Refusal::server_error)?;
        for tile in tiles {
            planets.extend(tile.planets.wait().await);
        }
        Ok(Json(wrap(Chunk::new(request.rect, planets))).into_response())
    }

    /// The planets that the map has for a request, and the tiles to wait for. This may block.
    fn start(&self, request: &Request) -> Result<(Vec<Location>, Vec<Arc<Tile>>), Error> {
        let store = self.store_for(request.universe);
        let mut planets = Vec::new();
        let mut unknown = Vec::new();
        for square in request.tiles() {
            match store.filter(|store| store.has(square)) {
                Some(store) => planets.extend(store.planets(square)?),
                None => unknown.push(square),
            }
        }
        let tiles = self.queue.request(request.universe, unknown);
        self.queue.prefetch_after(request, |square| store.is_some_and(|store| store.has(square)));
        Ok((planets, tiles))
    }
}
