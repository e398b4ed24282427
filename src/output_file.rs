//! The one place that decides whether an output may be written, and writes it.

use crate::{Error, files, map::is_map, world::World};
use std::{
    io::{self, Write},
    path::Path,
};

/// Fails if writing to `path` would destroy a map or a world's configuration.
pub fn check(path: &Path) -> Result<(), Error> {
    let refuse =
        |what| Err(Error::Request(format!("{} is {what}, and would be overwritten", path.display())));
    if is_map(path) {
        return refuse("a map");
    }
    if path.is_file() && World::from_file(path).is_ok() {
        return refuse("a world's configuration");
    }
    Ok(())
}

/// Checks `path`, and then writes it whole or not at all.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    check(path)?;
    files::replace(path, contents)
}
