//! What can be wrong with a world's configuration, or with a file of a player's planets.

use crate::geometry::Coord;

/// What is wrong with a configuration. [`Error::Config`](super::Error::Config) adds which configuration it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigProblem {
    /// The text cannot be parsed, or a value is missing or out of range. Only a person can correct that.
    #[error("{reason}")]
    #[non_exhaustive]
    Invalid {
        /// Which line or key is wrong, and why.
        reason: String,
    },
    /// The file is incomplete or of the wrong kind, and the running game can give the right file.
    #[error("{reason}")]
    #[non_exhaustive]
    NeedsConsoleFile {
        /// What is wrong with the file that was given.
        reason: String,
        /// The file to download from the game instead.
        file: ConsoleFile,
    },
    /// The file has no settings at all. It is probably a map that the game exported.
    #[error("it holds no keys. If it is a map from the game, import it instead")]
    NoKeys,
    /// A key was set that these rules do not have.
    #[error("{key} is not a key of the {rules} rules")]
    #[non_exhaustive]
    UnknownKey {
        /// The key, as it was spelt.
        key: String,
        /// The name of the rules, such as `official`.
        rules: &'static str,
    },
    /// The configuration neither states the radius nor has the keys from which to work it out.
    #[error("it does not give the world's radius: set WORLD_RADIUS to the game's current radius")]
    NoRadius,
    /// The radius that follows from the other keys is larger than a coordinate can be.
    #[error("the world's radius would be {radius}, which does not fit in 32 bits: set WORLD_RADIUS")]
    #[non_exhaustive]
    RadiusTooLarge {
        /// The radius that was worked out.
        radius: u128,
    },
    /// A placed planet's id shows that the game's hash has a different number of rounds.
    #[error("the planet at {at} has the id of a {rounds}-round hash: set MIMC_ROUNDS={rounds}")]
    #[non_exhaustive]
    OtherHashRounds {
        /// Where the planet is.
        at: Coord,
        /// The number of rounds that gives the planet's id.
        rounds: usize,
    },
    /// The configuration names a contract, and that contract has different planets.
    #[error("its contract is another universe: here {}", differences.join("; "))]
    #[non_exhaustive]
    OtherUniverse {
        /// Each key that differs, with both values.
        differences: Vec<String>,
    },
}

impl ConfigProblem {
    pub(crate) fn needs(file: ConsoleFile, reason: impl Into<String>) -> Self {
        Self::NeedsConsoleFile { reason: reason.into(), file }
    }
}

impl From<String> for ConfigProblem {
    fn from(reason: String) -> Self {
        Self::Invalid { reason }
    }
}

impl From<&str> for ConfigProblem {
    fn from(reason: &str) -> Self {
        reason.to_owned().into()
    }
}

/// A file that a player downloads from the running game, by running one line in the browser's console.
/// [`ConsoleFile::line`] gives that line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConsoleFile {
    /// The game's settings, and which planets are taken.
    World,
    /// The player's own planets.
    Empire,
}
