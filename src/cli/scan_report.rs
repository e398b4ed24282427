//! What `scan`, `explore` and `verify` say before and after a scan.

use super::output::warn;
use crate::{
    game::world::World,
    kernel::Identity,
    scan::{Plan, Scanner, Summary},
    store::{files, map::Map},
    text::{counted, grouped, rate, span},
};
use anyhow::Result;
use bytesize::ByteSize;
use serde_json::{Value, json};
use std::{collections::BTreeSet, path::Path};

/// What a planet takes in a map, with its share of the B-tree.
const PLANET_BYTES: f64 = 70.0;
/// Even the slowest kernel hashes this many cells in an hour.
const CELLS_IN_AN_HOUR: u64 = 50_000_000;

/// Runs a plan into a map, having first said what it assumes, and if it will be long or fill the disk.
pub fn scan_into(map: &mut Map, plan: Plan, scanner: &mut Scanner) -> Result<Summary> {
    let world = map.world().clone();
    warn_of_assumed_keys(&world);
    if plan.time_limit.is_none() {
        warn_of_cost(scanner, &world, plan.cells, Some(map.path()))?;
    }
    Ok(scanner.run(&world, plan, |tiles| map.store(&tiles))?)
}

/// Names the keys that shape the map and were not given, since a wrong one gives a plausible map.
pub fn warn_of_assumed_keys(world: &World) {
    if let Some(warning) = world.assumed_keys_warning() {
        warn(format!("{warning}. `dfmap info` shows their values, and --set KEY=VALUE changes one"));
    }
}

/// Warns if a scan of this many cells will fill the disk, or take more than an hour. Its length is
/// known only once every GPU has started, by when the scan may have begun.
pub fn warn_of_cost(
    scanner: &mut Scanner,
    world: &World,
    cells: u64,
    stored_in: Option<&Path>,
) -> Result<()> {
    let planets = cells as f64 * world.planet_chance();
    let free = stored_in.and_then(|path| fs4::available_space(files::folder_of(path)).ok());
    if let Some(warning) = free.and_then(|free| disk_warning((planets * PLANET_BYTES) as u64, free)) {
        warn(warning);
    }
    if cells > CELLS_IN_AN_HOUR {
        scanner.estimate_rate(world, cells, move |rate| warn_if_long(cells, rate))?;
    }
    Ok(())
}

fn warn_if_long(cells: u64, rate: f64) {
    let seconds = cells as f64 / rate;
    if seconds > 3600.0 {
        warn(format!(
            "this scan of {} cells will take more than an hour: about {}. Ctrl-C keeps what is done",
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
