//! The map: an SQLite file that holds a world, the area scanned and the planets found.

mod block_check;
mod by_id;
mod checksums;
mod coverage;
mod format;
mod groups;
mod header;
mod imports;
mod integrity;
mod lock;
mod network;
mod open;
mod overview;
mod planet_query;
mod read;
mod refresh;
mod sorted;
mod stored_world;
mod write;

pub(crate) use block_check::ReadBlocks;
pub(crate) use checksums::{BLOCK_SIDE, Checksums};
pub use coverage::CoverageSource;
pub use groups::Group;
pub use header::is_map;
pub(crate) use header::is_side_file;
pub(crate) use integrity::{RowCursor, StoredRow};
pub use overview::{MapContents, Unscanned};
pub use planet_query::PlanetQuery;
pub use write::{ScannedTiles, Writer};

use crate::{
    game::{map_file::Findings, world::World},
    report::{Error, MapProblem, Monitor},
    store::files::{self, Unfinished},
};
use block_check::Checked;
use header::InUse;
use lock::WriteLock;
use rusqlite::{Connection, ErrorCode};
use std::{
    cell::{OnceCell, RefCell},
    fmt::Display,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

/// A `.dfmap` file, open for reading or for writing.
pub struct Map {
    path: PathBuf,
    world: World,
    checked: RefCell<Checked>,
    /// What the imported planets show about missing planets and the world's radius. This is used only if the
    /// map has not saved those findings.
    import_findings: OnceCell<Option<Findings>>,
    // The fields below are dropped in this order, so the file is closed first and unlocked last.
    db: Connection,
    _in_use: InUse,
    /// The files of a new map, which are removed again unless [`Self::keep`] is called.
    provisional_files: Vec<Unfinished>,
    lock: Option<WriteLock>,
}

/// The kind of journal with which SQLite protects a map while it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Journal {
    /// Other processes can read the map while it is written. A map on a network file system gets a rollback
    /// journal instead.
    WriteAhead,
    /// Safe on a network file system.
    Rollback,
}

impl Journal {
    /// With either journal, a power cut may lose the last commits, but cannot damage the map.
    fn pragmas(self) -> &'static str {
        match self {
            Self::WriteAhead => "PRAGMA journal_mode = wal; PRAGMA synchronous = NORMAL",
            Self::Rollback => "PRAGMA journal_mode = delete; PRAGMA synchronous = FULL",
        }
    }
}

impl Map {
    /// Opens a map to read. Another process may be writing to it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let (db, in_use) = open::connect(path)?;
        let world = open::load_world(&db, path)?;
        Ok(Self {
            path: path.into(),
            checked: Checked::nothing(&world).into(),
            import_findings: OnceCell::new(),
            world,
            db,
            _in_use: in_use,
            provisional_files: Vec::new(),
            lock: None,
        })
    }

    /// Opens a map of `world` for writing, and creates the map if it does not exist.
    ///
    /// A map of another universe is refused. If `world` comes from a newer file or from a contract, the map
    /// takes its radii, spawn rule, stats and taken planets. Otherwise the map keeps its stored values,
    /// except for any that were changed with [`World::with`].
    pub fn edit(path: impl AsRef<Path>, world: &World) -> Result<Self, Error> {
        Self::edit_with(path.as_ref(), world, Journal::WriteAhead)
    }

    pub(crate) fn edit_with(path: &Path, world: &World, journal: Journal) -> Result<Self, Error> {
        let mut map = Self::edit_provisionally(path, world, journal, &Monitor::new())?;
        map.keep();
        Ok(map)
    }

    /// Like [`Self::edit_with`], but a map that this creates is removed again unless it is kept.
    pub(crate) fn edit_provisionally(
        path: &Path,
        world: &World,
        journal: Journal,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let lock = WriteLock::take(path)?;
        let is_new = !fs::metadata(path).is_ok_and(|file| !file.is_file() || file.len() > 0);
        let mut provisional_files = Vec::new();
        if is_new {
            open::create(path, world)?;
            provisional_files
                .extend(["", "-journal"].map(|suffix| Unfinished::new(files::with_suffix(path, suffix))));
        }
        let mut map = Self::open(path)?;
        map.provisional_files = provisional_files;
        let world = map.announce_refresh(world, monitor)?;
        map.start_writing(lock, journal)?;

        // Nothing is written unless the world has changed, so merely opening a map leaves its bytes as they
        // were.
        let stored_planets = read::unmined_planets(&map.db).map_err(failure(path))?;
        let is_up_to_date = stored_planets.len() == world.known_planets().len()
            && world.config.values == map.world.config.values
            && stored_world::notes(&world) == stored_world::notes(&map.world)
            && world.chain == map.world.chain;
        if !is_up_to_date {
            map.write_as(world, |_| Ok(()))?;
        }
        Ok(map)
    }

    /// Keeps a map that [`Self::edit_provisionally`] created.
    pub(crate) fn keep(&mut self) {
        self.provisional_files.drain(..).for_each(Unfinished::keep);
    }

    /// Opens a map for writing, without refreshing its world.
    pub fn open_to_repair(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let lock = WriteLock::take(path)?;
        let mut map = Self::open(path)?;
        map.start_writing(lock, Journal::Rollback)?;
        Ok(map)
    }

    fn start_writing(&mut self, lock: WriteLock, journal: Journal) -> Result<(), Error> {
        let journal = if network::is_remote(&self.path) { Journal::Rollback } else { journal };
        self.db.execute_batch(journal.pragmas()).map_err(failure(&self.path))?;
        // A negative size is in kilobytes.
        self.db.execute_batch("PRAGMA cache_size = -32768").map_err(failure(&self.path))?;
        self.lock = Some(lock);
        Ok(())
    }

    /// The world that this is a map of.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The map's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn error(&self, problem: MapProblem) -> Error {
        Error::Map { path: self.path.clone(), problem }
    }

    pub(crate) fn damaged(&self, detail: impl Display) -> Error {
        damaged(&self.path, detail)
    }

    /// Runs `read` on the map as it is at one moment, whatever another process writes meanwhile.
    fn in_one_read<T>(&self, read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let transaction = self.db.is_autocommit().then(|| self.db.unchecked_transaction());
        let _transaction = transaction.transpose().map_err(failure(&self.path))?;
        read()
    }
}

impl Drop for Map {
    /// Merges the write-ahead log into the map, so that a closed map is a single file. This fails while a
    /// reader has the map open, and SQLite then tidies up later.
    fn drop(&mut self) {
        if self.lock.is_some() {
            _ = self.db.busy_timeout(Duration::from_millis(200));
            _ = self.db.execute_batch("PRAGMA synchronous = FULL; PRAGMA journal_mode = delete");
        }
    }
}

fn damaged(path: &Path, detail: impl Display) -> Error {
    Error::Map { path: path.into(), problem: MapProblem::Damaged { detail: detail.to_string() } }
}

/// For `map_err`: says what an SQLite error means for the map at `path`.
fn failure(path: &Path) -> impl Fn(rusqlite::Error) -> Error {
    move |error| {
        let problem = match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => MapProblem::DiskFull,
            Some(ErrorCode::SystemIoFailure) => MapProblem::DiskFailure { detail: error.to_string() },
            Some(ErrorCode::DatabaseBusy) => MapProblem::Busy,
            Some(ErrorCode::ReadOnly) => MapProblem::ReadOnly,
            Some(ErrorCode::CannotOpen | ErrorCode::OutOfMemory | ErrorCode::PermissionDenied) => {
                MapProblem::Unavailable { detail: error.to_string() }
            }
            Some(ErrorCode::OperationInterrupted) => return Error::Interrupted,
            _ => return damaged(path, error),
        };
        Error::Map { path: path.into(), problem }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rollback_journal_is_synced_in_full() {
        let folder = tempfile::tempdir().unwrap();
        let world = World::preset("round5").unwrap();
        let map = Map::edit_with(&folder.path().join("shard"), &world, Journal::Rollback).unwrap();
        let level: i32 = map.db.pragma_query_value(None, "synchronous", |row| row.get(0)).unwrap();
        assert_eq!(level, 2, "2 is FULL");
    }
}
