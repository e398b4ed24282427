//! What `scan`, `explore` and `verify` say before and after a scan.

use super::output::warn;
use crate::{
    files,
    kernel::Identity,
    map::Map,
    scan::{Plan, Scanner, Summary},
    text::{counted, grouped, rate, span},
    world::World,
};
use anyhow::Result;
use serde_json::{Value, json};
use std::path::Path;

/// What a planet takes in a map, with its share of the B-tree.
const PLANET_BYTES: f64 = 70.0;

/// Runs a plan into a map, having first said so if that will be long or fill the disk.
pub fn scan_into(map: &mut Map, plan: Plan, scanner: &mut Scanner) -> Result<Summary> {
    let world = map.world().clone();
    if plan.time_limit.is_none() {
        warn_of_cost(scanner, &world, plan.cells, Some(map.path()))?;
    }
    Ok(scanner.run(&world, plan, |ground| map.store(&ground))?)
}

pub fn warn_of_cost(
    scanner: &mut Scanner,
    world: &World,
    cells: u64,
    stored_in: Option<&Path>,
) -> Result<()> {
    let needed = cells as f64 * world.planet_chance() * PLANET_BYTES;
    let free = stored_in.and_then(|path| fs4::available_space(files::folder_of(path)).ok());
    if let Some(free) = free.filter(|&free| needed > free as f64) {
        warn(format!(
            "this scan would fill the disk: it needs about {:.2} GB, and {:.2} GB is free",
            needed / 1e9,
            free as f64 / 1e9
        ));
    }
    // Even the slowest kernel does this many in an hour.
    if cells > 50_000_000 {
        let seconds = cells as f64 / scanner.estimate_rate(world, cells)?;
        if seconds > 3600.0 {
            warn(format!(
                "this scan of {} cells will take more than an hour: about {}. Ctrl-C keeps what is done",
                grouped(cells),
                span(seconds)
            ));
        }
    }
    Ok(())
}

/// A scan's kernels and how many threads each had, in order.
fn teams(summary: &Summary) -> Vec<(&Identity, usize)> {
    let mut teams: Vec<(_, usize)> = Vec::new();
    for kernel in &summary.kernels {
        match teams.iter_mut().find(|(other, _)| *other == kernel) {
            Some((_, threads)) => *threads += 1,
            None => teams.push((kernel, 1)),
        }
    }
    teams
}

pub fn summary_json(summary: &Summary, map: &Path) -> Value {
    let mut names: Vec<_> = teams(summary).into_iter().map(|(kernel, _)| kernel.name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let device = |(kernel, threads): (&Identity, usize)| json!({"kernel": kernel.name, "device": kernel.device, "threads": threads});
    let devices: Vec<_> = teams(summary).into_iter().map(device).collect();
    json!({"cells": summary.cells, "planets": summary.planets, "seconds": summary.time.as_secs_f64(), "kernels": names, "devices": devices, "map": map.to_string_lossy()})
}

pub fn summary_text(summary: &Summary) -> String {
    if summary.cells == 0 {
        return "Nothing new was scanned.".into();
    }
    let team = |(kernel, threads): (&Identity, usize)| match threads {
        1 => kernel.to_string(),
        _ => format!("{kernel} x{threads}"),
    };
    let seconds = summary.time.as_secs_f64();
    format!(
        "Scanned {} cells in {seconds:.1} s and found {}: {} with {}.",
        grouped(summary.cells),
        counted(summary.planets, "planet"),
        rate(summary.cells as f64 / seconds),
        teams(summary).into_iter().map(team).collect::<Vec<_>>().join(", "),
    )
}
