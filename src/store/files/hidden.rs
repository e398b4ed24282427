//! Outputs are built in hidden files. This module names those files, and removes the files that a killed
//! process left behind.
//!
//! A process that writes in a folder holds a lock on `.dfmap-ID.lock` there, and names its files `.dfmap-ID.1`,
//! `.dfmap-ID.2` and so on. The operating system releases the lock however the process ends. So the files are
//! abandoned exactly when their lock is free.

use super::{FileId, Unfinished};
use std::{
    fs::{self, DirEntry, File, TryLockError},
    io::{self, ErrorKind, Read},
    path::{self, Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

const PREFIX: &str = ".dfmap-";
const ID_LENGTH: usize = 12;
const LOCK_EXTENSION: &str = "lock";
/// Earlier versions took no lock, and gave each file a name of this many random characters.
const OLD_NAME_LENGTH: usize = 6;
/// A file of an earlier version counts as abandoned once it has not changed for this long.
const OLD_FILE_AGE: Duration = Duration::from_secs(3600);

static HELD: Mutex<Vec<Weak<FolderLock>>> = Mutex::new(Vec::new());

/// Shows that this process's hidden files in one folder are in use.
pub(super) struct FolderLock {
    /// This field comes first, so that it is dropped first. The file is then removed while it is still
    /// locked.
    name: Unfinished,
    _file: File,
    files_named: AtomicU64,
}

impl FolderLock {
    /// This process's lock in `folder`. Taking a new lock also removes the folder's abandoned files.
    pub fn of(folder: &Path) -> io::Result<Arc<Self>> {
        let folder = path::absolute(folder)?;
        let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        held.retain(|lock| lock.strong_count() > 0);
        let is_here = |lock: &Arc<Self>| lock.name.path().parent() == Some(&folder);
        if let Some(lock) = held.iter().filter_map(Weak::upgrade).find(is_here) {
            return Ok(lock);
        }
        remove_abandoned(&folder);
        let suffix = format!(".{LOCK_EXTENSION}");
        let mut names = tempfile::Builder::new();
        let created =
            names.prefix(PREFIX).rand_bytes(ID_LENGTH).suffix(&suffix).make_in(&folder, create_locked)?;
        let (file, path) = created.keep()?;
        let lock =
            Arc::new(Self { name: Unfinished::new(path), _file: file, files_named: AtomicU64::new(0) });
        held.push(Arc::downgrade(&lock));
        Ok(lock)
    }

    pub fn next_name(&self) -> PathBuf {
        let number = self.files_named.fetch_add(1, Ordering::Relaxed) + 1;
        self.name.path().with_extension(number.to_string())
    }
}

/// Creates and locks a lock file. The error `AlreadyExists` makes the caller try another name.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Other errors are ignored: on a file system that has no locks, no other process can take this lock
    // either.
    let is_held_by_another = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    // Just before the file was locked here, another process may have removed it as abandoned.
    if is_held_by_another || !FileId::is_named(&file, path) {
        return Err(ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// Removes the hidden files in `folder` whose process has ended. A file that cannot be removed stays.
pub fn remove_abandoned(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(name) = name.to_str().and_then(|name| name.strip_prefix(PREFIX)) else { continue };
        if !entry.file_type().is_ok_and(|kind| kind.is_file()) {
            continue;
        }
        let is_random =
            |text: &str, length| text.len() == length && text.bytes().all(|c| c.is_ascii_alphanumeric());
        match name.split_once('.') {
            Some((id, end))
                if is_random(id, ID_LENGTH) && (end == LOCK_EXTENSION || end.parse::<u64>().is_ok()) =>
            {
                remove_if_unlocked(&entry.path());
            }
            None if is_random(name, OLD_NAME_LENGTH) && is_old_export(&entry).unwrap_or(false) => {
                _ = fs::remove_file(entry.path());
            }
            _ => {}
        }
    }
}

fn remove_if_unlocked(path: &Path) {
    match File::options().read(true).write(true).open(path.with_extension(LOCK_EXTENSION)) {
        Ok(lock) if lock.try_lock().is_ok() => _ = fs::remove_file(path),
        // A running process creates its lock first and removes it last. So a file with no lock is abandoned.
        Err(error) if error.kind() == ErrorKind::NotFound => _ = fs::remove_file(path),
        _ => {}
    }
}

/// The contents are checked too, because a person may have given a file such a name.
fn is_old_export(entry: &DirEntry) -> io::Result<bool> {
    const START: &[u8] = br#"[{"chunkFootprint""#;
    let mut start = Vec::new();
    File::open(entry.path())?.take(START.len() as u64).read_to_end(&mut start)?;
    let is_old = entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > OLD_FILE_AGE);
    Ok(is_old && START.starts_with(&start))
}
