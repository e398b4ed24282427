//! What `scan`, `explore` and `verify` say before and after a scan.

use super::output::warn;
use crate::{
    game::world::World,
    kernel::Identity,
    scan::{ScanCost, Scanner, Summary},
    store::{files, map::Map},
    text::{counted, grouped, rate, span},
};
use anyhow::Result;
use bytesize::ByteSize;
use serde_json::{Value, json};
use std::{collections::BTreeSet, path::Path};

/// Even the slowest kernel hashes this many cells in an hour.
const CELLS_IN_AN_HOUR: u64 = 50_000_000;

/// Names the keys that shape the map and were not given, since a wrong one gives a plausible map.
pub fn warn_of_assumed_keys(world: &World) {
    if let Some(warning) = world.assumed_keys_warning() {
        warn(format!("{warning}. `dfmap info` shows their values, and --set KEY=VALUE changes a value"));
    }
}

/// Warns if a scan into `map` will fill the disk, or will take more than an hour. The time is known only once every
/// GPU has started, so that warning may come after the scan has begun.
pub fn warn_of_cost(scanner: &mut Scanner, map: &Map, cost: ScanCost) -> Result<()> {
    let ScanCost { cells, bytes } = cost;
    let free = fs4::available_space(files::folder_of(map.path())).ok();
    if let Some(warning) = free.and_then(|free| disk_warning(bytes, free)) {
        warn(warning);
    }
    if cells > CELLS_IN_AN_HOUR {
        scanner.estimate_rate(map.world(), cells, move |rate| warn_if_long(cells, rate))?;
    }
    Ok(())
}

fn warn_if_long(cells: u64, rate: f64) {
    let seconds = cells as f64 / rate;
    if seconds > 3600.0 {
        warn(format!(
            "this scan of {} cells will take more than an hour: about {}. You can stop it with Ctrl-C, which keeps what is done",
            grouped(cells),
            span(seconds)
        ));
    }
}

fn disk_warning(needed_bytes: u64, free_bytes: u64) -> Option<String> {
    let size = |bytes| ByteSize(bytes).display().si();
    let free = if free_bytes == 0 { "nothing".into() } else { format!("only {}", size(free_bytes)) };
    (needed_bytes > free_bytes).then(|| {
        format!(
            "this scan would fill the disk: its planets need about {}, and {free} is free. It will stop when the \
             disk is full, and keep what is done",
            size(needed_bytes)
        )
    })
}

/// A kernel on one device, and how many threads ran it.
struct KernelUse<'a> {
    kernel: &'a Identity,
    threads: usize,
}

fn kernel_uses(summary: &Summary) -> Vec<KernelUse<'_>> {
    let mut uses: Vec<KernelUse> = Vec::new();
    for kernel in &summary.kernels {
        match uses.iter_mut().find(|known| known.kernel == kernel) {
            Some(known) => known.threads += 1,
            None => uses.push(KernelUse { kernel, threads: 1 }),
        }
    }
    uses
}

pub fn summary_json(summary: &Summary, map: &Path) -> Value {
    let names: BTreeSet<_> = summary.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
    let device = |KernelUse { kernel, threads }| json!({"kernel": kernel.name, "device": kernel.device, "threads": threads});
    json!({
        "cells": summary.cells,
        "planets": summary.planets,
        "seconds": summary.time.as_secs_f64(),
        "kernels": names,
        "devices": kernel_uses(summary).into_iter().map(device).collect::<Value>(),
        "map": map.to_string_lossy(),
    })
}

pub fn summary_text(summary: &Summary) -> String {
    if summary.cells == 0 {
        return "Nothing new was scanned.".into();
    }
    let describe = |KernelUse { kernel, threads }| match threads {
        1 => kernel.to_string(),
        _ => format!("{kernel} x{threads}"),
    };
    let seconds = summary.time.as_secs_f64();
    format!(
        "Scanned {} cells in {seconds:.1} s and found {}: {} with {}.",
        grouped(summary.cells),
        counted(summary.planets, "planet"),
        rate(summary.cells as f64 / seconds),
        kernel_uses(summary).into_iter().map(describe).collect::<Vec<_>>().join(", "),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn disk_space_is_given_in_units_that_suit_it() {
        assert!(disk_warning(2_600_000, 40_000).unwrap().contains("about 2.6 MB, and only 40.0 kB is free"));
        assert!(disk_warning(3_000_000_000, 0).unwrap().contains("about 3.0 GB, and nothing is free"));
        assert_eq!(disk_warning(1000, 1000), None);
    }
}
