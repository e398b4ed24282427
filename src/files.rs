//! Writing files so that a failure leaves what was there.

use crate::Error;
use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};
use tempfile::NamedTempFile;

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An empty file in `target`'s folder, which is made if need be. It is removed unless it is persisted.
pub fn file_beside(target: &Path) -> Result<NamedTempFile, Error> {
    let folder = folder_of(target);
    fs::create_dir_all(folder).map_err(Error::file(folder))?;
    // Opened by hand, so that it has a normal file's permissions.
    let create = |path: &Path| fs::File::options().read(true).write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(".dfmap-").make_in(folder, create).map_err(Error::file(target))
}

/// Writes a file beside `target`, and renames it into place once it is whole.
pub fn replace(target: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut file = BufWriter::new(file_beside(target)?);
    write(&mut file).map_err(Error::file(target))?;
    persist(file, target)
}

pub fn persist(file: BufWriter<NamedTempFile>, target: &Path) -> Result<(), Error> {
    let file = file.into_inner().map_err(io::IntoInnerError::into_error);
    let renamed = file.and_then(|file| {
        file.as_file().sync_all()?;
        Ok(file.persist(target)?)
    });
    renamed.map(drop).map_err(Error::file(target))
}
