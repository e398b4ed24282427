//! Deciding whether an output file may be written, and writing it. Every output goes through here.

use crate::{
    game::pasted,
    report::{Error, Monitor, OutputError},
    store::{
        files::{self, Unfinished},
        map::{is_map, is_side_file},
    },
};
use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{self, Component, Path, PathBuf, Prefix},
};

/// How much of an existing file is read to tell what it is.
const INSPECTED_BYTES: u64 = 1 << 20;

/// How SQLite's write-ahead log and rollback journal start.
const JOURNAL_STARTS: [&[u8]; 2] = [b"\x37\x7f\x06", b"\xd9\xd5\x05\xf9\x20\xa1\x63\xd7"];
/// How dfmap's own pictures and pages start. They may name a world's keys, and must not be mistaken for
/// configurations.
const PICTURE_STARTS: [&[u8]; 2] = [b"\x89PNG", b"<!doctype html"];
/// A file that has any of these words is a configuration, even if it has mistakes. The file's case and
/// punctuation are ignored.
const CONFIGURATION_WORDS: [&str; 9] = [
    "PLANETHASH",
    "SPACETYPEKEY",
    "BIOMEBASEKEY",
    "PLANETRARITY",
    "PERLINTHRESHOLD",
    "PERLINLENGTHSCALE",
    "WORLDRADIUS",
    "LEVELTHRESHOLDS",
    "INITIALIZERS",
];

/// A variant of [`OutputError`], which still needs its path.
type Refusal = fn(PathBuf) -> OutputError;

/// Fails if writing to `path` would harm a map, a map's journal or a world's configuration.
pub fn check(path: &Path) -> Result<(), Error> {
    check_with_inputs(path, &[] as &[&Path])
}

/// Like [`check`], and also fails if `path` is one of the files that the job reads.
pub fn check_with_inputs(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<(), Error> {
    let refuse = |reason: Refusal| Err(reason(path.into()).into());
    if is_windows_device(path) {
        return Ok(());
    }
    if is_map(path) {
        return refuse(OutputError::Map);
    }
    if is_side_file(path) {
        return refuse(OutputError::Journal);
    }
    if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
        return refuse(OutputError::Folder);
    }
    let existing = match fs::metadata(path) {
        Ok(existing) if existing.is_file() => existing,
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(Error::file(path)(error)),
        // A new file, a pipe or a device has nothing to lose.
        _ => return Ok(()),
    };
    if let Some(reason) = reason_to_keep(path).map_err(Error::file(path))? {
        return refuse(reason);
    }
    if inputs.iter().any(|input| files::is_same_file(input.as_ref(), path)) {
        return refuse(OutputError::Input);
    }
    if existing.permissions().readonly() {
        return refuse(OutputError::ReadOnly);
    }
    Ok(())
}

/// Why an existing file must not be overwritten, if there is a reason. This goes by the file's name and
/// contents, and does not load it, so that a damaged map or a broken configuration is protected too.
fn reason_to_keep(path: &Path) -> io::Result<Option<Refusal>> {
    let mut start = Vec::new();
    File::open(path)?.take(INSPECTED_BYTES).read_to_end(&mut start)?;
    let starts_with =
        |prefix: &&[u8]| start.get(..prefix.len()).is_some_and(|own| own.eq_ignore_ascii_case(prefix));
    let is_named = |extension: &str| {
        files::link_chain(path)
            .any(|name| name.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)))
    };
    Ok(if start.is_empty() || PICTURE_STARTS.iter().any(starts_with) {
        None
    } else if JOURNAL_STARTS.iter().any(starts_with) {
        Some(OutputError::Journal)
    } else if is_named("dfmap") || start.starts_with(b"SQLite format 3") {
        Some(OutputError::Map)
    } else if is_named("toml") || names_a_key(&start) {
        Some(OutputError::Configuration)
    } else {
        None
    })
}

fn names_a_key(bytes: &[u8]) -> bool {
    let text = pasted::text(bytes);
    let letters: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
    let letters = letters.to_ascii_uppercase();
    CONFIGURATION_WORDS.iter().any(|word| letters.contains(word))
}

/// Whether `path` is a pipe, a device, or a name for an open file such as `/dev/stdout`. Such a path is
/// written in place, because renaming a file over it would replace the pipe or device.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_windows_device(path)
        || fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
        || files::link_chain(path).any(|name| name.starts_with("/dev/fd") || name.starts_with("/proc"))
}

/// Whether `path` is a name such as `NUL` or `\\.\pipe\map`. Only the name can tell: a device has no
/// metadata, and asking for a pipe's metadata would use up the pipe's connection.
fn is_windows_device(path: &Path) -> bool {
    let Ok(absolute) = path::absolute(path) else { return false };
    let mut parts = absolute.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return false };
    let Prefix::DeviceNS(device) = prefix.kind() else { return false };
    device.eq_ignore_ascii_case("pipe") || parts.all(|part| part == Component::RootDir)
}

pub(crate) fn open_stream(path: &Path) -> Result<File, Error> {
    // Standard output may be a file that the shell has opened for appending.
    let is_file = !is_windows_device(path) && path.is_file();
    File::options().write(true).append(is_file).open(path).map_err(Error::file(path))
}

/// Checks `path`, and then writes it. A file is written completely or not at all. A symbolic link is
/// followed, and not replaced.
pub fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    check(path)?;
    if !is_stream(path) {
        return files::replace(path, contents);
    }
    let mut stream = BufWriter::new(open_stream(path)?);
    contents(&mut stream).and_then(|()| stream.flush()).map_err(Error::file(path))
}

/// Gives each finished file its final name. If any of the names may not be written, no file is renamed.
pub(crate) fn rename_all(
    finished: Vec<Unfinished>,
    names: &[PathBuf],
    inputs: &[PathBuf],
    monitor: &Monitor,
) -> Result<(), Error> {
    let mut targets = HashSet::new();
    let task = monitor.task("Checking the files' names", "file", Some(names.len() as u64));
    for name in names {
        task.advance(1)?;
        check_with_inputs(name, inputs)?;
        let target = files::follow_links(name);
        let folder = files::folder_of(&target).canonicalize().map_err(Error::file(name))?;
        if !is_stream(name) && !targets.insert((folder, target.file_name().map(ToOwned::to_owned))) {
            return Err(OutputError::Repeated(name.clone()).into());
        }
    }
    for (file, name) in finished.iter().zip(names) {
        // A link may lead to another disk. A file cannot be renamed to there, so it is copied.
        if is_stream(name) || file.rename_to(&files::follow_links(name)).is_err() {
            write(name, |out| io::copy(&mut File::open(file.path())?, out).map(drop))?;
        }
    }
    Ok(())
}
