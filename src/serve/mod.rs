//! The remote explorer: a server that the game's plugin can mine with.
//!
//! `http` speaks the protocol, `desk` turns requests into tiles and keeps the finished ones,
//! `trail` guesses what a client will ask for next, and `miner` hashes.

mod http;
mod miner;
mod prefetch;
mod request;
mod tile_queue;

use crate::{Error, map::Map, scan::Scanner, world::World};
use std::{
    net::TcpListener,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};
use tile_queue::TileQueue;

pub struct Server {
    /// Supplies the rules and the hash. Each request brings its own key and rarity.
    pub template: World,
    /// Answers and stores the ground of requests from its universe.
    pub map: Option<Map>,
    /// The pages that may call. If there are none, any may.
    pub origins: Vec<String>,
}

impl Server {
    /// Whether a map has the server's rules. A request's key and rarity alone cannot tell, since
    /// Arena shares both with round 5.
    pub fn can_use(template: &World, map: &Map) -> bool {
        map.world().rule_set.name == template.rule_set.name
            && map.world().hash().with_key(0) == template.hash().with_key(0)
    }

    /// Serves until the scanner's monitor cancels, or no kernel is left.
    pub fn run(self, listener: TcpListener, mut scanner: Scanner) -> Result<(), Error> {
        let stop = &AtomicBool::new(false);
        let failed = |error| Error::Request(format!("the server failed: {error}"));
        let map = self.map.filter(|map| Self::can_use(&self.template, map));
        let desk = Arc::new(TileQueue::new(self.template, map)?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;

        thread::scope(|scope| {
            let miner = scope.spawn(|| miner::mine(&desk, &mut scanner, stop));
            let served = runtime.block_on(async {
                let listener = axum::serve::ListenerExt::tap_io(
                    tokio::net::TcpListener::from_std(listener)?,
                    |stream| _ = stream.set_nodelay(true),
                );
                let ended = async {
                    while !miner.is_finished() {
                        tokio::time::sleep(Duration::from_millis(50)).await;
                    }
                };
                tokio::select! {
                    served = axum::serve(listener, http::router(desk.clone(), self.origins)) => served,
                    () = ended => Ok(()),
                }
            });
            stop.store(true, Ordering::Relaxed);
            miner.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            served.map_err(failed)
        })
    }
}
