//! `--mine FILE`: reading the empire file, and saying how old it is.

use super::{output::tell, progress};
use crate::{
    game::world::{Empire, World},
    report::Error,
    text::span,
};
use anyhow::Result;
use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

/// A file that is dated this many seconds in the future comes from a clock that disagrees with this machine's.
const CLOCK_TOLERANCE: f64 = 5.0;

pub fn read(path: &Path, world: &World) -> Result<Empire> {
    let monitor = progress::monitor();
    let empire = if path == Path::new("-") {
        Empire::read(io::stdin(), "standard input", world, &monitor)?
    } else {
        Empire::read(
            File::open(path).map_err(Error::file(path))?,
            &path.display().to_string(),
            world,
            &monitor,
        )?
    };
    let age = empire.saved_at().map(|saved| match saved.elapsed() {
        Ok(age) => age.as_secs_f64(),
        Err(ahead) => -ahead.duration().as_secs_f64(),
    });
    tell(match age {
        None => "The empire file does not say how old it is.".into(),
        Some(age) if age < -CLOCK_TOLERANCE => {
            format!("The empire file's age is unknown, because it is dated {} in the future.", span(-age))
        }
        Some(age) => {
            format!("The empire file is {} old: all times count from when it was saved.", span(age.max(0.0)))
        }
    });
    Ok(empire)
}

pub fn read_if_given(path: &Option<PathBuf>, world: &World) -> Result<Option<Empire>> {
    path.as_deref().map(|path| read(path, world)).transpose()
}
