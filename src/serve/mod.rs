//! The remote explorer: a server that the game's plugin can mine with.
//!
//! A request passes through these modules in order. `connections` accepts the client, and `access` refuses
//! pages from other sites. `http` routes the request, `request` checks its fields, and `explorer` answers it.
//! The answer comes from `served_map` where the map has the area. The other tiles go into `tile_queue`,
//! together with the tiles that `prefetch` expects the client to ask for next, and `miner` hashes them.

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
    /// The game, which decides the hash and which ids are planets.
    pub game: Game,
    /// A map to answer from and to add to. It is used only for requests that have its key and rarity.
    pub map: Option<ServedMap>,
    pub origins: Origins,
    pub hosts: Hosts,
}

impl Server {
    /// Serves until the scanner's monitor cancels, or no kernel is left.
    pub fn run(self, listener: TcpListener, mut scanner: Scanner) -> Result<(), Error> {
        let monitor = scanner.monitor.clone();
        let access = Arc::new(Access::new(self.origins, self.hosts, monitor.clone()));
        let explorer = Arc::new(Explorer::new(self.game, self.map, monitor));
        let shared = explorer.clone();
        let respond = move |request| http::respond(access.clone(), shared.clone(), request);
        let (runtime, listener) = start_runtime(listener).map_err(ServeError::CannotStart)?;

        thread::scope(|scope| {
            // This channel closes when the miner's thread ends, even if the thread panics.
            let (miner_alive, miner_ended) = oneshot::channel::<()>();
            let miner = scope.spawn(|| {
                let _alive = miner_alive;
                miner::mine(&explorer, &mut scanner)
            });
            runtime.spawn(connections::serve(listener, Limits::DEFAULT, respond));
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

/// Locks `mutex` even if it is poisoned, so that a panic in one request does not break all the later
/// requests.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
