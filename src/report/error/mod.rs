//! Everything that can go wrong, as enums that a program can match.

mod config;
mod exchange;
mod kernel;
mod map;
mod node;
mod request;
mod route;
#[cfg(feature = "serve")]
mod serve;
mod source;
mod spawn;

pub use config::{ConfigProblem, ConsoleFile};
pub use exchange::{ImportError, OutputError};
pub use kernel::{KernelError, KernelFailure};
pub use map::MapProblem;
pub use node::NodeError;
pub use request::RequestError;
pub use route::{Obstacle, RouteError};
#[cfg(feature = "serve")]
pub use serve::ServeError;
pub use source::SourceError;
pub use spawn::{Shortage, SpawnError};

use std::{io, path::PathBuf};

/// Why an operation failed. The message names the cause and, if there is a remedy, the remedy. It never names
/// a command-line flag.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A world's configuration, or a file of a player's planets, cannot be used.
    #[error("{name}: {problem}")]
    #[non_exhaustive]
    Config {
        /// Where the configuration came from, such as its file's name.
        name: String,
        /// What is wrong with the configuration.
        problem: ConfigProblem,
    },
    /// The world has `DISABLE_ZK_CHECKS`, so the game's client does not use the hash that dfmap computes.
    #[error(
        "DISABLE_ZK_CHECKS is true, so the game's client uses a mock hash, and its planets differ from those that dfmap would find"
    )]
    MockHash,
    /// No kernel could do the work.
    #[error(transparent)]
    Kernel(#[from] KernelError),
    /// What was asked for does not exist, or passes a stated limit.
    #[error(transparent)]
    Request(#[from] RequestError),
    /// A map could not be opened, read or written.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    Map {
        /// The map's file.
        path: PathBuf,
        /// What is wrong with the map.
        problem: MapProblem,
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
    /// The name, path or address that was given does not lead to a world.
    #[error(transparent)]
    Source(#[from] SourceError),
    /// A home, a landing, an opening or a lobby was asked for, and there is none.
    #[error(transparent)]
    Spawn(#[from] SpawnError),
    /// A route or a race could not be planned.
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
    #[cfg(feature = "serve")]
    #[doc(hidden)]
    #[error(transparent)]
    Serve(#[from] ServeError),
    /// The work was cancelled before it had a result.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// The file that a player can download from the running game to get past this error, if there is such a file.
    pub fn console_file(&self) -> Option<ConsoleFile> {
        match self {
            Self::Config { problem: ConfigProblem::NeedsConsoleFile { file, .. }, .. } => Some(*file),
            Self::Node(NodeError::NotAGame { .. } | NodeError::Fork { .. } | NodeError::Reverted { .. }) => {
                Some(ConsoleFile::World)
            }
            Self::Route(RouteError::OtherPlayersUnknown) => Some(ConsoleFile::Empire),
            #[cfg(feature = "serve")]
            Self::Serve(ServeError::LobbyFileNeeded { .. }) => Some(ConsoleFile::World),
            _ => None,
        }
    }

    pub(crate) fn config(name: &str, problem: impl Into<ConfigProblem>) -> Self {
        Self::Config { name: name.into(), problem: problem.into() }
    }

    /// For `map_err`: turns an I/O error into an error about the file at `path`.
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |error| Self::File { path: path.into(), error }
    }
}
