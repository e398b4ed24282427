//! One writer at a time.

use crate::{Error, files};
use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

/// A lock on a file beside the map, which the operating system releases however the process ends.
///
/// It spares two scans from hashing the same ground. The map's integrity does not rest on it:
/// storing ground twice changes nothing.
pub struct WriteLock {
    path: PathBuf,
    _file: File,
}

impl WriteLock {
    pub fn take(map: &Path) -> Result<Self, Error> {
        let folder = files::folder_of(map);
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let mut path = fs::canonicalize(map).unwrap_or_else(|_| map.into()).into_os_string();
        path.push("-lock");
        let file = File::options().create(true).append(true).open(&path).map_err(Error::file(map))?;
        // Some network file systems have no locks at all, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let problem =
                "another dfmap is writing to this map. Wait for it to end, or write to another file".into();
            return Err(Error::Map { path: map.into(), problem });
        }
        Ok(Self { path: path.into(), _file: file })
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        // One that is left behind does no harm.
        _ = fs::remove_file(&self.path);
    }
}
