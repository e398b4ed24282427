//! Writing files safely. After a failure or an interrupt, the old file is unchanged, and no partial file is
//! left.

mod hidden;

pub use hidden::remove_abandoned;

use crate::report::Error;
use hidden::FolderLock;
use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, BufWriter, Write},
    iter,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// No system follows a chain of this many symbolic links.
const MAX_LINKS: usize = 64;

/// The path of every [`Unfinished`] file, or `None` once the process is about to exit.
static UNFINISHED: Mutex<Option<BTreeSet<PathBuf>>> = Mutex::new(Some(BTreeSet::new()));

fn unfinished() -> MutexGuard<'static, Option<BTreeSet<PathBuf>>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every unfinished file, and lets no new one start. Call it just before the process exits.
pub fn remove_unfinished() {
    let mut paths = unfinished();
    for path in paths.take().into_iter().flatten() {
        _ = fs::remove_file(path);
    }
}

/// Removes a file when it is dropped, or when [`remove_unfinished`] is called. [`Self::keep`] prevents that.
pub struct Unfinished {
    path: PathBuf,
    /// For a hidden file, the lock that keeps other processes from removing it.
    _folder_lock: Option<Arc<FolderLock>>,
}

impl Unfinished {
    /// Takes charge of the file at `path`, which need not exist yet.
    pub fn new(path: PathBuf) -> Self {
        if let Some(paths) = unfinished().as_mut() {
            paths.insert(path.clone());
        }
        Self { path, _folder_lock: None }
    }

    /// Creates an empty hidden file in `target`'s folder, and the folder too if need be. If this process is
    /// killed, a later process removes the file.
    pub fn beside(target: &Path) -> Result<(File, Self), Error> {
        let folder = folder_of(target);
        fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let lock = FolderLock::of(folder).map_err(Error::file(target))?;
        // The lock is held until the file is listed, so that an interrupt cannot miss the file.
        let mut guard = unfinished();
        let paths = guard.as_mut().ok_or(Error::Interrupted)?;
        let path = lock.next_name();
        let file = File::create_new(&path).map_err(Error::file(target))?;
        paths.insert(path.clone());
        Ok((file, Self { path, _folder_lock: Some(lock) }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn keep(self) {
        if let Some(paths) = unfinished().as_mut() {
            paths.remove(&self.path);
        }
    }

    /// Moves the file over `target`. The file takes the permissions that `target` had.
    pub fn rename_to(&self, target: &Path) -> io::Result<()> {
        if let Ok(old) = fs::metadata(target) {
            // Some file systems have no permissions to set.
            _ = fs::set_permissions(&self.path, old.permissions());
        }
        fs::rename(&self.path, target)
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if let Some(paths) = unfinished().as_mut()
            && paths.remove(&self.path)
        {
            _ = fs::remove_file(&self.path);
        }
    }
}

/// Writes a hidden file beside `target`, and renames it to `target` once it is complete.
pub fn replace(target: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let real_target = follow_links(target);
    let (file, unfinished) = Unfinished::beside(&real_target)?;
    let mut file = BufWriter::new(file);
    write(&mut file)
        .and_then(|()| close(file))
        .and_then(|()| unfinished.rename_to(&real_target))
        .map_err(Error::file(target))
}

/// Closes a file, and waits until its contents are on the disk.
pub fn close(file: BufWriter<File>) -> io::Result<()> {
    file.into_inner()?.sync_all()
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path`, and then each name that its symbolic links lead to.
pub fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), next).take(MAX_LINKS)
}

/// The name at the end of `path`'s symbolic links. No file need have that name yet.
pub fn follow_links(path: &Path) -> PathBuf {
    link_chain(path).last().unwrap_or_else(|| path.into())
}

/// The file that SQLite or dfmap keeps beside `path`, such as `NAME-wal`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = follow_links(path).into_os_string();
    name.push(suffix);
    name.into()
}

/// Whether two names lead to one existing file, through links of any kind.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    FileId::at(a).is_ok_and(|a| FileId::at(b).is_ok_and(|b| a == b))
}

/// Identifies a file, by whichever name it is reached.
///
/// On Unix this must not open the file, which the crate `same_file` does. Closing a map would drop this
/// process's locks on the map, and opening a pipe would block.
#[derive(PartialEq, Eq)]
pub struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] same_file::Handle);

impl FileId {
    /// Whether `path` still leads to the open `file`, which another process may have removed or replaced.
    pub fn is_named(file: &File, path: &Path) -> bool {
        Self::of(file).is_ok_and(|open| Self::at(path).is_ok_and(|named| open == named))
    }
}

#[cfg(unix)]
impl FileId {
    pub fn at(path: &Path) -> io::Result<Self> {
        fs::metadata(path).map(Self::from_metadata)
    }

    pub fn of(file: &File) -> io::Result<Self> {
        file.metadata().map(Self::from_metadata)
    }

    fn from_metadata(metadata: fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self((metadata.dev(), metadata.ino()))
    }
}

#[cfg(not(unix))]
impl FileId {
    pub fn at(path: &Path) -> io::Result<Self> {
        same_file::Handle::from_path(path).map(Self)
    }

    pub fn of(file: &File) -> io::Result<Self> {
        same_file::Handle::from_file(file.try_clone()?).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "old").unwrap();
        let failed = replace(&path, |file| file.write_all(b"new").and(Err(io::Error::other("no room"))));
        assert!(failed.unwrap_err().to_string().contains("no room"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
