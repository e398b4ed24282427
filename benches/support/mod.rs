//! What the benchmarks share.

#[path = "../../tests/product/support/json.rs"]
mod json;

pub use json::{coord, list, number, pair};

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};
use wait4::Wait4;

/// A place for a map that takes long to make, and is kept between runs.
pub fn kept(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Whether the part with this name was asked for. With no names given, all are.
pub fn wanted(part: &str) -> bool {
    let names: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    names.is_empty() || names.iter().any(|name| name == part)
}

/// A result, and the seconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// One figure over several cases: its median, and its range.
pub fn report(name: &str, values: &[f64], decimals: usize) {
    let least = values.iter().copied().fold(f64::MAX, f64::min);
    let most = values.iter().copied().fold(f64::MIN, f64::max);
    println!(
        "{name:58} {:>10.decimals$}   ({least:.decimals$} to {most:.decimals$})",
        median(values.iter().copied())
    );
}

/// The binary, with arguments split at spaces, in the folder of kept maps.
pub fn dfmap(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dfmap"));
    command.args(line.split_whitespace()).current_dir(kept(""));
    command
}

/// Runs the binary, and returns its seconds and its peak memory in megabytes.
pub fn cost(line: &str) -> (f64, f64) {
    let mut command = dfmap(line);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let (usage, seconds) = timed(|| command.spawn().unwrap().wait4().unwrap());
    assert!(usage.status.success(), "dfmap {line} failed");
    (seconds, usage.rusage.maxrss as f64 / 1e6)
}

pub fn remove(name: &str) {
    _ = std::fs::remove_file(kept(name));
}
