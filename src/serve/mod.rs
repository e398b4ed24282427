//! The remote explorer: a server that the game's plugin can mine with.
//!
//! `http` reads a `request`, and `explorer` answers it. What the map in `store` lacks goes into
//! `tile_queue`, with what `prefetch` expects the client to ask for next, and `miner` hashes it.

mod cors;
mod explorer;
mod http;
mod miner;
mod prefetch;
mod reply;
mod request;
mod store;
mod tile_queue;

use crate::{Error, map::Map, scan::Scanner, world::World};
use explorer::Explorer;
use std::{
    io,
    net::TcpListener,
    panic,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};
use store::Store;
use tokio::sync::oneshot;

pub struct Server {
    /// Supplies the hash and the test of which ids are planets. Each request brings its key and rarity.
    pub world: World,
    /// Answers the requests that have its key and rarity, and stores what is mined for them.
    pub map: Option<Map>,
    /// The pages that may call. If there are none, any may.
    pub origins: Vec<String>,
}

impl Server {
    /// Whether a map has the server's rules. A request's key and rarity alone cannot tell, since
    /// Arena shares both with round 5.
    pub fn can_use(world: &World, map: &Map) -> bool {
        map.world().rule_set.name == world.rule_set.name
            && map.world().hash().with_key(0) == world.hash().with_key(0)
    }

    /// Serves until the scanner's monitor cancels, or no kernel is left.
    pub fn run(self, listener: TcpListener, mut scanner: Scanner) -> Result<(), Error> {
        let store = self.map.filter(|map| Self::can_use(&self.world, map)).map(Store::new).transpose()?;
        let explorer = Arc::new(Explorer::new(self.world, store));
        let router = cors::allow_pages(http::router(explorer.clone()), self.origins);
        let (runtime, listener) = start_runtime(listener)
            .map_err(|error| Error::Request(format!("the server could not start: {error}")))?;

        thread::scope(|scope| {
            // The channel closes when the miner ends, however it ends.
            let (miner_alive, miner_ended) = oneshot::channel::<()>();
            let miner = scope.spawn(|| {
                let _alive = miner_alive;
                miner::mine(&explorer, &mut scanner)
            });
            let listener = axum::serve::ListenerExt::tap_io(listener, |stream| _ = stream.set_nodelay(true));
            runtime.spawn(axum::serve(listener, router).into_future());
            _ = runtime.block_on(miner_ended);
            miner.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
        })
    }
}

fn start_runtime(listener: TcpListener) -> io::Result<(tokio::runtime::Runtime, tokio::net::TcpListener)> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    Ok((runtime, listener))
}

/// A panic in one request leaves the server's state usable for the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
