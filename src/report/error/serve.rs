//! Why the remote explorer does not start, or refuses a request.

use std::{io, path::PathBuf};

/// Why `dfmap serve` does not start, or refuses a request.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    #[error("the server could not start: {0}")]
    CannotStart(io::Error),
    #[error(
        "Arena needs the lobby's own configuration. Each lobby decides which planets exist, and the game keeps a \
         wrong answer for good. {}",
        if *has_map {
            "This map may have been made from the arena preset, so give the lobby's world file as well as the map"
        } else {
            "Serve the lobby's world file"
        }
    )]
    LobbyFileNeeded { has_map: bool },
    #[error("{}: this map is of another game than the one to be served: {difference}", map.display())]
    MapOfOtherGame { map: PathBuf, difference: String },
    /// This message goes to the client, so it leaves out the served key, which may be a secret.
    #[error("the server mines for another game than the one with {asked}")]
    OtherGame { asked: String },
    #[error("{asked} belongs to a game that hashes with {needed}, and this server uses {served}")]
    OtherHash { asked: String, needed: String, served: String },
}
