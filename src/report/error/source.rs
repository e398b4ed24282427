//! Why something that was given as a world does not name one.

use std::path::PathBuf;

/// Why a name, path, address or link does not lead to a world.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// The text names no file or preset, and is not an address.
    #[error("{name}: there is no such file or preset{}", similar_preset.map_or(String::new(), |preset| format!(". Did you mean {preset}?")))]
    #[non_exhaustive]
    NotFound {
        /// What was given.
        name: String,
        /// A preset with nearly that name.
        similar_preset: Option<&'static str>,
    },
    /// No preset has this name.
    #[error("no preset is called {name:?}: try {}", presets.join(", "))]
    #[non_exhaustive]
    UnknownPreset {
        /// The name that was given.
        name: String,
        /// The names of all presets.
        presets: Vec<&'static str>,
    },
    /// The text starts with `0x`, but is not a valid address.
    #[error("{0}: a contract's address is 0x and 40 hex digits")]
    BadAddress(String),
    /// The text is a link that names no contract. The error does not repeat the link, because it may hold an API key.
    #[error("a link must end in the game's contract address: 0x and 40 hex digits")]
    LinkWithoutAddress,
    /// The text is a contract's address, and no node was given to read the contract from.
    #[error("reading the contract at {0} needs an Ethereum node")]
    NodeNeeded(String),
    /// A node was given, with a world that does not say where its contract is.
    #[error("{} does not say where the game's contract is, so dfmap cannot ask the node about that contract", .0.display())]
    NodeUnused(PathBuf),
}
