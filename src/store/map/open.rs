//! Connecting to a map's file, with the checks that are cheap enough to make every time.

use super::{
    checksums, damaged, failure, format,
    header::{self, Header, InUse, JOURNAL_SUFFIXES},
    stored_world,
};
use crate::{
    game::world::World,
    report::{Error, MapProblem},
    store::files::{self, Unfinished},
};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};
use std::{fs, path::Path, time::Duration};

/// How long to wait for another program's transaction.
const BUSY_TIMEOUT: Duration = Duration::from_secs(15);

pub fn connect(path: &Path) -> Result<(Connection, InUse), Error> {
    check_header(path)?;
    let in_use = InUse::new(path).map_err(Error::file(path))?;
    // A relative name that starts with `file:` would be read as a URI.
    let absolute = std::path::absolute(path).map_err(Error::file(path))?;
    // Write access lets SQLite recover the map after a crash. If the file is read-only, SQLite opens it for
    // reading instead.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut db = Connection::open_with_flags(&absolute, flags).map_err(failure(path))?;
    db.busy_timeout(BUSY_TIMEOUT).map_err(failure(path))?;

    // If a map uses a write-ahead log and its folder is read-only, SQLite can read the map only by ignoring
    // its journals. That is safe if no journal exists.
    let code = number(&db, "user_version").err().and_then(|error| error.sqlite_error_code());
    let is_stuck = matches!(code, Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly));
    if is_stuck && !has_journal(path, "-wal") && !has_journal(path, "-journal") {
        db = connect_immutable(&absolute).map_err(failure(path))?;
    }
    check_version(&db, path)?;
    check_length(&db, path)?;
    Ok((db, in_use))
}

fn connect_immutable(path: &Path) -> rusqlite::Result<Connection> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)
}

fn number(db: &Connection, pragma: &str) -> rusqlite::Result<i64> {
    db.pragma_query_value(None, pragma, |row| row.get(0))
}

fn has_journal(path: &Path, suffix: &str) -> bool {
    fs::metadata(files::with_suffix(path, suffix)).is_ok_and(|journal| journal.len() > 0)
}

fn check_header(path: &Path) -> Result<(), Error> {
    fs::metadata(path).map_err(Error::file(path))?;
    let had_log = has_journal(path, "-wal");
    let problem = match header::read(path) {
        Err(error) => MapProblem::Unreadable(error),
        Ok(Header::NotAMap) => MapProblem::NotAMap,
        // A map's header says that it uses a log before the log is created, and until the log is removed. So
        // this log cannot be the map's own. The log is looked for twice, because a writer may be starting or
        // ending just now.
        Ok(Header::Rollback) if had_log && has_journal(path, "-wal") => {
            MapProblem::StaleJournal { journal: files::with_suffix(path, "-wal") }
        }
        _ => return Ok(()),
    };
    Err(Error::Map { path: path.into(), problem })
}

fn check_version(db: &Connection, path: &Path) -> Result<(), Error> {
    let version = number(db, "user_version").map_err(failure(path))?;
    if version == i64::from(format::VERSION) {
        return Ok(());
    }
    let problem = MapProblem::UnknownFormat { found: version, supported: format::VERSION.into() };
    Err(Error::Map { path: path.into(), problem })
}

/// Fails if the file is cut short. SQLite notices a missing page, but reads the missing part of a page as
/// zeros.
fn check_length(db: &Connection, path: &Path) -> Result<(), Error> {
    // The transaction keeps a writer from changing the length meanwhile.
    let _transaction = db.unchecked_transaction().map_err(failure(path))?;
    let pages = number(db, "page_count").map_err(failure(path))?;
    let expected = (pages * number(db, "page_size").map_err(failure(path))?).unsigned_abs();
    // The newest pages may be in the log alone.
    if has_journal(path, "-wal") {
        return Ok(());
    }
    let length = fs::metadata(path).map_err(Error::file(path))?.len();
    if length < expected {
        return Err(damaged(
            path,
            format!("it has {length} of its {expected} bytes, as if it was not copied whole"),
        ));
    }
    Ok(())
}

pub fn load_world(db: &Connection, path: &Path) -> Result<World, Error> {
    let world = stored_world::load(db, path).map_err(|error| match error {
        Error::Config { problem, .. } => {
            Error::Map { path: path.into(), problem: MapProblem::InvalidWorld(problem) }
        }
        other => other,
    })?;
    let select = "SELECT value FROM meta WHERE key = 'universe'";
    let saved: Option<String> =
        db.query_row(select, (), |row| row.get(0)).optional().map_err(failure(path))?;
    if saved.is_some_and(|saved| saved != world.fingerprint()) {
        return Err(damaged(path, "its world's keys are not the ones that it was made with"));
    }
    Ok(world)
}

/// Saves what [`load_world`] checks the stored keys against.
pub fn save_fingerprint(db: &Connection, world: &World) -> rusqlite::Result<()> {
    db.execute("INSERT OR IGNORE INTO meta VALUES ('universe', ?)", [world.fingerprint()]).map(drop)
}

/// Builds an empty map in a hidden file and renames it to `path`, so that a crash cannot leave half a map.
pub fn create(path: &Path, world: &World) -> Result<(), Error> {
    if header::is_side_file(path) {
        return Err(Error::Map { path: path.into(), problem: MapProblem::ReservedName });
    }
    let target = files::follow_links(path);
    let (_, unfinished) = Unfinished::beside(&target)?;
    let build = || {
        let mut db = Connection::open(unfinished.path())?;
        db.execute_batch("PRAGMA journal_mode = memory")?;
        let transaction = db.transaction()?;
        format::create_tables(&transaction)?;
        checksums::create_table(&transaction)?;
        stored_world::save(&transaction, world)?;
        save_fingerprint(&transaction, world)?;
        transaction.commit()
    };
    build().map_err(failure(path))?;
    // An earlier map of this name may have been deleted after a crash. Its journals must not be applied to
    // the new map.
    for suffix in JOURNAL_SUFFIXES {
        _ = fs::remove_file(files::with_suffix(path, suffix));
    }
    unfinished.rename_to(&target).map_err(Error::file(path))
}
