//! Why a file could not be imported, or an output could not be written.

use crate::geometry::Coord;
use std::{io, path::PathBuf};

/// Why a file was refused. Nothing was imported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The map does not exist yet, and nothing says which world it belongs to.
    #[error("{} is a new map, and a game export does not name its world", map.display())]
    #[non_exhaustive]
    UnknownWorld {
        /// The map that would have been created.
        map: PathBuf,
        /// The preset that the files' planets belong to, if there is one.
        preset: Option<&'static str>,
    },
    /// The file is neither a map nor JSON.
    #[error("{}: nothing was imported, because it is neither a dfmap map nor the game's JSON", path.display())]
    #[non_exhaustive]
    NotJson {
        /// The file.
        path: PathBuf,
        /// What the parser found, and where.
        source: io::Error,
    },
    /// The file is cut short, or is not a list of the game's chunks.
    #[error("{}: {problem}. Nothing was imported", path.display())]
    #[non_exhaustive]
    Malformed {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The file was made with different keys, a different rarity or a different hash.
    #[error(
        "{}: it is from another universe{}: {difference}. Nothing was imported",
        path.display(),
        preset.map(|name| format!(", {name}")).unwrap_or_default()
    )]
    #[non_exhaustive]
    OtherUniverse {
        /// The file.
        path: PathBuf,
        /// The preset that it belongs to, if there is one.
        preset: Option<&'static str>,
        /// Which keys differ, in words.
        difference: String,
        /// The values that the file's universe must have, as far as they could be worked out. Each comes with its
        /// key. The key `rules` stands for the name of a fork.
        settings: Vec<(&'static str, String)>,
    },
    /// One planet is not what its coordinates hash to.
    #[error("{}: the planet at {at} is forged or damaged: {problem}. Nothing was imported", path.display())]
    #[non_exhaustive]
    WrongPlanet {
        /// The file.
        path: PathBuf,
        /// Where the file says that the planet is.
        at: Coord,
        /// What is wrong with it.
        problem: String,
    },
}

/// Why an output file may not be written. The existing file is unchanged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutputError {
    /// The file is a map.
    #[error("{} is a map, and would be overwritten", .0.display())]
    Map(PathBuf),
    /// The name belongs to the journal or the lock of a map.
    #[error("{} is a map's journal or lock file, and writing it could damage that map", .0.display())]
    Journal(PathBuf),
    /// The file is a world's configuration, even if that configuration is not valid.
    #[error("{} is a world's configuration, and would be overwritten", .0.display())]
    Configuration(PathBuf),
    /// The job reads this file.
    #[error("{} is an input, and would be overwritten", .0.display())]
    Input(PathBuf),
    /// The file is marked read-only.
    #[error("{} is read-only, and would be overwritten", .0.display())]
    ReadOnly(PathBuf),
    /// The name belongs to a folder.
    #[error("{} is a folder, and the output needs a file's name", .0.display())]
    Folder(PathBuf),
    /// A link leads from this output to another output of the same job.
    #[error("{} is the same file as another output, and would overwrite it", .0.display())]
    Repeated(PathBuf),
    /// The export has no chunks, and would replace a file that is not empty.
    #[error("the export is empty, because no scanned chunk matches, so {} was left as it is", .0.display())]
    EmptyExport(PathBuf),
}
