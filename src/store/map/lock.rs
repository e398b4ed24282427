//! One writer at a time.

use super::header::LOCK_SUFFIX;
use crate::{
    report::{Error, MapProblem},
    store::files::{self, FileId, Unfinished},
};
use std::{
    fs::{self, File, TryLockError},
    io::ErrorKind,
    path::Path,
};

/// How often the lock file may turn out to have been replaced before this gives up.
const ATTEMPTS: usize = 10;

/// A lock on a file beside the map, which the operating system releases however the process ends.
///
/// It spares two scans from hashing the same area. The map's integrity does not rest on it:
/// storing a tile twice changes nothing.
pub struct WriteLock {
    /// Declared first, so that the file is removed while it is still locked.
    _removal: Option<Unfinished>,
    _file: File,
}

impl WriteLock {
    pub fn take(map: &Path) -> Result<Self, Error> {
        let path = files::with_suffix(map, LOCK_SUFFIX);
        let folder = files::folder_of(&path);
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
        files::remove_abandoned(folder);
        let refuse = |problem| Err(Error::Map { path: map.into(), problem });

        for _ in 0..ATTEMPTS {
            // Windows cannot lock a file that is open only to append to.
            let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
            let file = file.map_err(Error::file(map))?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => break,
                // Some network file systems have no such locks. SQLite's own still keep the map whole.
                Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {}
                Err(TryLockError::Error(error)) => {
                    return refuse(MapProblem::LockFailed { lock_file: path, error });
                }
            }
            // The last writer may have removed the file after it was opened here.
            if FileId::is_named(&file, &path) {
                // A file with anything in it is someone else's, and stays.
                let is_empty = file.metadata().is_ok_and(|file| file.len() == 0);
                return Ok(Self { _removal: is_empty.then(|| Unfinished::new(path)), _file: file });
            }
        }
        refuse(MapProblem::OtherWriter)
    }
}
