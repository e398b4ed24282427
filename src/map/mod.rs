//! The map: an SQLite file that holds a world, the ground scanned and the planets found.

mod format;
mod lock;
mod read;
mod stored_world;
mod write;

pub use format::is_map;
pub use write::{ScannedTiles, Writer};

use crate::{Error, files, world::World};
use lock::WriteLock;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

/// A `.dfmap` file, open for reading or for writing.
pub struct Map {
    path: PathBuf,
    db: Connection,
    world: World,
    /// Declared after the connection, so that it outlives it.
    lock: Option<WriteLock>,
}

/// How a map came by some ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CoverageSource {
    /// Every cell was hashed.
    Hashed,
    /// A game file said so. Its planets were checked, but it may have left some out.
    Imported,
}

/// How a map is kept whole while it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Journal {
    /// Others can read meanwhile.
    WriteAhead,
    /// Safe on a network file system.
    Rollback,
}

impl Map {
    /// Opens a map to read. Another process may be writing to it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut db = connect(path)?;
        // A map left in WAL mode in a read-only folder can be read only by ignoring its journal,
        // which is safe if it has none.
        let version =
            |db: &Connection| db.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0));
        let stuck = matches!(
            version(&db).map_err(|error| error.sqlite_error_code()),
            Err(Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly))
        );
        if stuck
            && !["-wal", "-journal"]
                .iter()
                .any(|suffix| Path::new(&format!("{}{suffix}", path.display())).exists())
        {
            let escaped: String =
                path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            db = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)
                .map_err(failure(path))?;
        }
        let version = version(&db).map_err(failure(path))?;
        if version != format::VERSION {
            let problem = format!(
                "it has format {version}, and this dfmap reads format {}: upgrade dfmap",
                format::VERSION
            );
            return Err(Error::Map { path: path.into(), problem });
        }
        let world = stored_world::load(&db, path)?;
        Ok(Self { path: path.into(), db, world, lock: None })
    }

    /// Opens a map of `world` to add to, and creates it if there is none.
    ///
    /// A map of another universe is refused. Radii, the spawn rule and stats become `world`'s.
    pub fn edit(path: impl AsRef<Path>, world: &World) -> Result<Self, Error> {
        Self::edit_with(path.as_ref(), world, Journal::WriteAhead)
    }

    pub(crate) fn edit_with(path: &Path, world: &World, journal: Journal) -> Result<Self, Error> {
        let lock = WriteLock::take(path)?;
        if !fs::metadata(path).is_ok_and(|file| !file.is_file() || file.len() > 0) {
            create(path, world)?;
        }
        let mut map = Self::open(path)?;
        let world = map.same_universe(world)?;
        let mode = if journal == Journal::WriteAhead { "wal" } else { "delete" };
        // A commit then survives the process. After a power cut the last ones may be gone, whole.
        let pragmas =
            format!("PRAGMA journal_mode = {mode}; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32768");
        map.db.execute_batch(&pragmas).map_err(failure(path))?;
        map.lock = Some(lock);
        // A map that is only opened stays the same, byte for byte.
        let is_furnished =
            read::unmined_planets(&map.db).map_err(failure(path))?.len() == world.known_planets().len();
        if !is_furnished || world.config.values != map.world.config.values || world.chain != map.world.chain {
            map.write_as(&world, |_| Ok(()))?;
        }
        Ok(map)
    }

    /// The world that this is a map of.
    pub fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Reads this map under other radii or rules of play. The file does not change.
    pub(crate) fn seen_as(mut self, world: &World) -> Result<Self, Error> {
        let world = self.same_universe(world)?;
        if world.chain == self.world.chain && world.known_planets() != self.world.known_planets() {
            return Err(self.error("its placed planets can be changed only by `dfmap scan`"));
        }
        self.world = world;
        Ok(self)
    }

    /// `world`, with what this map knows from the chain unless it knows better.
    pub(crate) fn same_universe(&self, world: &World) -> Result<World, Error> {
        let differences = self.world.differences(world);
        if !differences.is_empty() {
            return Err(
                self.error(format!("this is a map of another universe: here {}", differences.join("; ")))
            );
        }
        if world.chain.address.is_some() || self.world.chain.address.is_none() {
            return Ok(world.clone());
        }
        let mut settings = world.settings();
        settings.chain = self.world.chain.clone();
        settings.into_world()
    }

    pub(crate) fn error(&self, problem: impl Into<String>) -> Error {
        Error::Map { path: self.path.clone(), problem: problem.into() }
    }
}

impl Drop for Map {
    /// Leaves one file at rest. While a reader has it open this fails, and SQLite tidies up later.
    fn drop(&mut self) {
        if self.lock.is_some() {
            _ = self.db.busy_timeout(Duration::from_millis(200));
            _ = self.db.execute_batch("PRAGMA journal_mode = delete");
        }
    }
}

fn connect(path: &Path) -> Result<Connection, Error> {
    fs::metadata(path).map_err(Error::file(path))?;
    if !is_map(path) {
        return Err(Error::Map {
            path: path.into(),
            problem: "it is not a dfmap map, and was left as it is".into(),
        });
    }
    // SQLite falls back to reading alone. Being able to write lets it recover after a crash.
    let absolute = std::path::absolute(path).map_err(Error::file(path))?;
    let db = Connection::open_with_flags(
        absolute,
        OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
    );
    db.and_then(|db| db.busy_timeout(Duration::from_secs(15)).map(|()| db)).map_err(failure(path))
}

/// Builds an empty map beside `path` and renames it, so that no crash leaves half of one.
fn create(path: &Path, world: &World) -> Result<(), Error> {
    let file = files::file_beside(path)?.into_temp_path();
    let build = || {
        let mut db = Connection::open(&file)?;
        db.execute_batch("PRAGMA journal_mode = memory")?;
        let transaction = db.transaction()?;
        format::create_tables(&transaction)?;
        stored_world::save(&transaction, world)?;
        transaction.commit()
    };
    build().map_err(failure(path))?;
    // The journals of a map that was killed and then deleted must not be applied to this one.
    for suffix in ["-wal", "-shm", "-journal"] {
        _ = fs::remove_file(format!("{}{suffix}", path.display()));
    }
    file.persist(path).map_err(|error| Error::file(path)(error.error))
}

/// For `map_err`: says what an SQLite error means for the map at `path`.
fn failure(path: &Path) -> impl Fn(rusqlite::Error) -> Error {
    move |error| {
        let problem = match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => {
                "the disk is full. What was stored is safe: free some space, and run this again".into()
            }
            Some(ErrorCode::SystemIoFailure) => format!("{error}. Is the disk full? What was stored is safe"),
            Some(ErrorCode::DatabaseBusy) => {
                "another program has this map locked. Close it, and run this again".into()
            }
            Some(ErrorCode::ReadOnly) => "the map is read-only".into(),
            Some(ErrorCode::CannotOpen) => format!("{error}"),
            _ => format!("the map is damaged ({error})"),
        };
        Error::Map { path: path.into(), problem }
    }
}
