//! The remote explorer: a server that the game's plugin can mine with.
//!
//! `connections` accepts clients, `access` turns other sites away, `http` reads a `request`, and `explorer`
//! answers it. What `served_map` lacks goes into `tile_queue`, with what `prefetch` expects the client to ask
//! for next, and `miner` hashes it.

mod access;
mod budget;
mod connections;
mod cors;
mod explorer;
mod game;
mod http;
mod miner;
mod prefetch;
mod reply;
mod request;
mod served_map;
mod socket;
mod tile_queue;
mod turns;
mod warn_once;
mod worlds;

pub use access::{Hosts, Origins};
pub use game::{Game, NamedBy};
pub use served_map::ServedMap;

use crate::{
    report::{Error, ServeError},
    scan::Scanner,
};
use access::Access;
use connections::Limits;
use explorer::Explorer;
use std::{
    io,
    net::TcpListener,
    panic,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};
use tokio::sync::oneshot;

pub struct Server {
    /// Supplies the hash and the test of which ids are planets.
    pub game: Game,
    /// Answers the requests that have its key and rarity, and stores what is mined for them.
    pub map: Option<ServedMap>,
    pub origins: Origins,
    pub hosts: Hosts,
}

impl Server {
    /// Serves until the scanner's monitor cancels, or no kernel is left.
    pub fn run(self, listener: TcpListener, mut scanner: Scanner) -> Result<(), Error> {
        let monitor = scanner.monitor.clone();
        let access = Access::new(self.origins, self.hosts, monitor.clone());
        let explorer = Arc::new(Explorer::new(self.game, self.map, monitor));
        let router = cors::allow_pages(http::router(explorer.clone()), access);
        let (runtime, listener) = start_runtime(listener).map_err(ServeError::CannotStart)?;

        thread::scope(|scope| {
            // The channel closes when the miner ends, however it ends.
            let (miner_alive, miner_ended) = oneshot::channel::<()>();
            let miner = scope.spawn(|| {
                let _alive = miner_alive;
                miner::mine(&explorer, &mut scanner)
            });
            runtime.spawn(connections::serve(listener, router, Limits::DEFAULT));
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
