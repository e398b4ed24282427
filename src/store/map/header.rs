//! Telling a map from other files by its first bytes, without disturbing SQLite's locks.
//!
//! On Unix, closing any handle to a file drops all of the process's locks on that file. So the header is
//! never read while this process has the file open as a map. Such a file is already known to be a map.

use super::format::APPLICATION_ID;
use crate::store::files::{self, FileId};
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

/// What SQLite and dfmap add to a map's name, for the files that they keep beside it.
pub const JOURNAL_SUFFIXES: [&str; 3] = ["-wal", "-shm", "-journal"];
pub const LOCK_SUFFIX: &str = "-lock";

static OPEN_MAPS: Mutex<Vec<Weak<FileId>>> = Mutex::new(Vec::new());

fn open_maps() -> MutexGuard<'static, Vec<Weak<FileId>>> {
    OPEN_MAPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks a file as an open map, until this value is dropped.
pub struct InUse {
    _id: Arc<FileId>,
}

impl InUse {
    pub fn new(path: &Path) -> io::Result<Self> {
        let id = Arc::new(FileId::at(path)?);
        let mut open = open_maps();
        open.retain(|other| other.strong_count() > 0);
        open.push(Arc::downgrade(&id));
        Ok(Self { _id: id })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Header {
    NotAMap,
    /// A map that was last closed cleanly, or that has a rollback journal.
    Rollback,
    /// A map that uses a write-ahead log.
    WriteAhead,
    /// A map that this process has open.
    InUse,
}

pub fn read(path: &Path) -> io::Result<Header> {
    // A pipe can be read only once.
    if !path.metadata()?.is_file() {
        return Ok(Header::NotAMap);
    }
    let id = FileId::at(path)?;
    // The list stays locked until the file is closed again, so that no thread opens the file as a map
    // meanwhile.
    let open = open_maps();
    if open.iter().filter_map(Weak::upgrade).any(|other| *other == id) {
        return Ok(Header::InUse);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(72).read_to_end(&mut bytes)?;
    let is_map = bytes.starts_with(b"SQLite format 3\0") && bytes.get(68..) == Some(&APPLICATION_ID);
    Ok(match is_map {
        false => Header::NotAMap,
        true if bytes[19] == 2 => Header::WriteAhead,
        true => Header::Rollback,
    })
}

/// Whether `path` is a map, judged by its header alone.
pub fn is_map(path: &Path) -> bool {
    read(path).is_ok_and(|header| header != Header::NotAMap)
}

/// Whether `path`, or a name that it links to, is the name of a map's journal or lock file.
pub fn is_side_file(path: &Path) -> bool {
    files::link_chain(path).any(|name| {
        let name = name.to_string_lossy();
        let Some(dash) = name.rfind('-') else { return false };
        let (map, suffix) = name.split_at(dash);
        // Windows and macOS ignore case in names.
        let mut suffixes = JOURNAL_SUFFIXES.into_iter().chain([LOCK_SUFFIX]);
        suffixes.any(|known| known.eq_ignore_ascii_case(suffix)) && is_map(Path::new(map))
    })
}
