//! The names of an export's files.

use crate::store::files;
use std::path::{Path, PathBuf};

/// The names for `count` files. A single file is named `path`. Several are named `NAME-1.json`, `NAME-2.json`
/// and so on, with leading zeros so that they sort in order.
pub fn names(path: &Path, count: usize) -> Vec<PathBuf> {
    if count == 1 {
        return vec![path.into()];
    }
    let width = count.to_string().len();
    let name = |number: usize| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number:0width$}"));
        if let Some(extension) = path.extension() {
            name.push(".");
            name.push(extension);
        }
        path.with_file_name(name)
    };
    (1..=count).map(name).collect()
}

/// The files that an earlier export to `path` may have left: they have its pattern of names, but are not in
/// `written`.
pub fn stale(path: &Path, written: &[PathBuf]) -> Vec<PathBuf> {
    let prefix = format!("{}-", path.file_stem().unwrap_or_default().display());
    let is_named_like_a_part = |other: &Path| {
        let stem = other.file_stem().unwrap_or_default().to_string_lossy();
        let is_numbered = stem.strip_prefix(&prefix).is_some_and(|number| number.parse::<u32>().is_ok());
        other == path || (is_numbered && other.extension() == path.extension())
    };
    let entries = files::folder_of(path).read_dir().into_iter().flatten().flatten();
    let mut stale: Vec<_> = entries
        .map(|entry| path.with_file_name(entry.file_name()))
        .filter(|other| is_named_like_a_part(other) && !written.contains(other))
        .collect();
    stale.sort();
    stale
}
