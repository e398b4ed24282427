//! What can be wrong with a map.

use super::ConfigProblem;
use std::{io, path::PathBuf};

/// Why a map could not be opened, read or written. [`Error::Map`](super::Error::Map) adds which map it is.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MapProblem {
    /// The file is a map, but some of its contents are wrong or missing.
    #[error("the map is damaged: {detail}")]
    #[non_exhaustive]
    Damaged {
        /// What was found to be wrong.
        detail: String,
    },
    /// The file does not start as a map does.
    #[error("it is not a dfmap map, or the map is damaged. It was left as it is")]
    NotAMap,
    /// The start of the file could not be read.
    #[error("it cannot be read: {0}")]
    Unreadable(io::Error),
    /// The map has a format that this version of dfmap does not know.
    #[error(
        "it has format {found}, and this dfmap reads format {supported}: upgrade dfmap. If no later version wrote \
         it, the map is damaged"
    )]
    #[non_exhaustive]
    UnknownFormat {
        /// The map's format number.
        found: i64,
        /// The format number that this version reads.
        supported: i64,
    },
    /// The world that is stored in the map is not valid.
    #[error("{0}. So the map is damaged, or needs a later version of dfmap")]
    InvalidWorld(ConfigProblem),
    /// The map was used with a world that has different planets.
    #[error("this is a map of another universe: here {}", differences.join("; "))]
    #[non_exhaustive]
    OtherUniverse {
        /// Each key that differs, with both values.
        differences: Vec<String>,
    },
    /// The map was read with a world that places different planets, and that change cannot be made for one reading.
    #[error("it has other placed planets. To change them, refresh the map or scan into it")]
    OtherPlacedPlanets,
    /// The map was given as a layer of a picture, but its world has no layers.
    #[error("this is a map of a flat world, and only the layers of a world with a DEPTH can be overlaid")]
    NotLayered,
    /// Two maps of the same layer were given for one picture.
    #[error("this is the same layer as {}: give each layer once", other.display())]
    #[non_exhaustive]
    SameLayer {
        /// The other map of that layer.
        other: PathBuf,
    },
    /// Layers of two different worlds were given for one picture.
    #[error("this is not a layer of the same world as {}: here {}", other.display(), differences.join("; "))]
    #[non_exhaustive]
    LayerOfOtherWorld {
        /// The map that this map was compared with.
        other: PathBuf,
        /// Each key that differs, with both values.
        differences: Vec<String>,
    },
    /// A journal beside the map belongs to a different copy of the map.
    #[error(
        "{} is left from another copy of this map, and would damage this one. If you have just restored a backup, \
         delete that file",
        journal.display()
    )]
    #[non_exhaustive]
    StaleJournal {
        /// The journal's file.
        journal: PathBuf,
    },
    /// A new map was given a name such as `other.dfmap-wal`.
    #[error("this name belongs to another map's journal or lock file. Choose another name")]
    ReservedName,
    /// Another dfmap process has the map open for writing.
    #[error("another dfmap is writing to this map. Wait for it to end, or write to another file")]
    OtherWriter,
    /// Another program has locked the database for longer than dfmap waits.
    #[error("another program has this map locked. Close that program, and run this again")]
    Busy,
    /// The operating system could not lock the map's lock file.
    #[error("{} could not be locked: {error}", lock_file.display())]
    #[non_exhaustive]
    LockFailed {
        /// The lock file.
        lock_file: PathBuf,
        /// What the operating system said.
        error: io::Error,
    },
    /// The map's file may not be written.
    #[error("the map is read-only")]
    ReadOnly,
    /// The program opened the map for reading, and then tried to change it.
    #[error("the map is open for reading only: open it with Map::edit")]
    OpenedForReading,
    /// There is no room to store more.
    #[error("the disk is full. What was stored is safe: free some space, and run this again")]
    DiskFull,
    /// The disk reported a failure. A full disk is the usual cause.
    #[error("{detail}. Is the disk full? What was stored is safe")]
    #[non_exhaustive]
    DiskFailure {
        /// What SQLite said.
        detail: String,
    },
    /// SQLite could not open the file, was denied access, or ran out of memory.
    #[error("{detail}")]
    #[non_exhaustive]
    Unavailable {
        /// What SQLite said.
        detail: String,
    },
}
