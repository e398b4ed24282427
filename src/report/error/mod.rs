//! What can go wrong, in words for the user.

mod exchange;
mod node;
mod route;
mod source;
mod spawn;

pub use exchange::{ImportError, OutputError};
pub use node::NodeError;
pub use route::{Obstacle, RouteError};
pub use source::SourceError;
pub use spawn::{Shortage, SpawnError};

use std::{io, path::PathBuf};

/// Why an operation failed. The message names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A world's configuration is missing, malformed or out of range.
    #[error("{0}")]
    Config(String),
    /// The world has `DISABLE_ZK_CHECKS`, so the game's client does not use the hash that dfmap computes.
    #[error(
        "DISABLE_ZK_CHECKS is true, so the game's client uses a mock hash, and has other planets than dfmap would find"
    )]
    MockHash,
    /// No kernel could do the work.
    #[error("{0}")]
    Kernel(String),
    /// What was asked for does not exist, or passes a stated limit.
    #[error("{0}")]
    Request(String),
    /// A map could not be opened, read or written.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    Map {
        /// The map's file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// Another file could not be read or written.
    #[error("{}: {error}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        error: io::Error,
    },
    /// What was given as a world does not name one.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// There is no home, landing, opening or lobby to give.
    #[error(transparent)]
    Spawn(#[from] SpawnError),
    /// There is no route or race to give.
    #[error(transparent)]
    Route(#[from] RouteError),
    /// A contract could not be read.
    #[error(transparent)]
    Node(#[from] NodeError),
    /// A file could not be imported.
    #[error(transparent)]
    Import(#[from] ImportError),
    /// An output would have replaced something that must be kept.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// The work was cancelled before it had a result.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For `map_err`: blames an I/O error on `path`.
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |error| Self::File { path: path.into(), error }
    }
}
