//! The lock that allows a map only one writer at a time.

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

/// How many times to try, if the lock file keeps being replaced just after it is opened.
const ATTEMPTS: usize = 10;

/// A lock on a file beside the map, which the operating system releases however the process ends.
///
/// The lock only stops two scans from hashing the same area. The map stays correct without it, because
/// storing a tile twice changes nothing.
pub struct WriteLock {
    /// This field comes first, so that it is dropped first. The file is then removed while it is still
    /// locked.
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
                // Some network file systems have no such locks. SQLite's own locks still protect the map
                // there.
                Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {}
                Err(TryLockError::Error(error)) => {
                    return refuse(MapProblem::LockFailed { lock_file: path, error });
                }
            }
            // The last writer may have removed the file after it was opened here.
            if FileId::is_named(&file, &path) {
                // dfmap's lock files are empty. A file that has contents is someone else's, and is not
                // removed.
                let is_empty = file.metadata().is_ok_and(|file| file.len() == 0);
                return Ok(Self { _removal: is_empty.then(|| Unfinished::new(path)), _file: file });
            }
        }
        refuse(MapProblem::OtherWriter)
    }
}
