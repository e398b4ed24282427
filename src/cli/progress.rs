//! Watching a scan: its progress, its faults, what it will cost, and Ctrl-C.

use super::output::{counted, grouped, percent, rate, span, tell, warn};
use crate::{
    Error, files,
    kernel::Identity,
    map::Map,
    scan::{Event, Plan, Scanner, Summary},
    world::World,
};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use std::{
    path::Path,
    process,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

/// What a planet takes in a map, with its share of the B-tree.
const PLANET_BYTES: f64 = 70.0;
/// The time between lines, when standard error is not a terminal.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

/// The flag that the first Ctrl-C sets. The second ends the process at once. Until this is first
/// called, so does the first.
pub fn interrupt_flag() -> Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::new(AtomicBool::new(false));
        let seen = flag.clone();
        // Without a handler, Ctrl-C loses only the tiles in flight.
        _ = ctrlc::set_handler(move || {
            if seen.swap(true, Ordering::Relaxed) {
                process::exit(130);
            }
        });
        flag
    });
    FLAG.clone()
}

pub fn fail_if_interrupted() -> Result<()> {
    if interrupt_flag().load(Ordering::Relaxed) { Err(Error::Interrupted.into()) } else { Ok(()) }
}

pub fn report_faults(scanner: &mut Scanner) {
    scanner.observe(|event| warn_if_dropped(&event));
}

fn warn_if_dropped(event: &Event) {
    if let Event::Dropped(kernel, fault) = event {
        warn(format!("{kernel} is dropped, and the other kernels take over its tiles ({fault})"));
    }
}

/// Shows the progress of the scans that `work` runs, towards a number of cells or a time limit.
pub fn watch<T>(
    scanner: &mut Scanner,
    cells: u64,
    limit: Option<Duration>,
    work: impl FnOnce(&mut Scanner) -> T,
) -> T {
    let style = ProgressStyle::with_template("{bar:28.cyan/blue} {wide_msg}").expect("the template is valid");
    let bar = ProgressBar::new(1000).with_style(style.progress_chars("━╸─"));
    let (shown, mut next_line) = (bar.clone(), LINE_INTERVAL / 5);
    scanner.observe(move |event| {
        let Event::Progress(summary) = event else { return shown.suspend(|| warn_if_dropped(&event)) };
        let seconds = summary.time.as_secs_f64();
        let done = (summary.cells as f64 / cells as f64)
            .max(limit.map_or(0.0, |limit| seconds / limit.as_secs_f64()))
            .min(1.0);
        let speed = rate(summary.cells as f64 / seconds);
        let text = format!(
            "{}  {speed}  {} planets  {} left",
            percent(done),
            grouped(summary.planets),
            span(seconds / done - seconds)
        );
        if !shown.is_hidden() {
            shown.set_position((1000.0 * done) as u64);
            shown.set_message(text);
        } else if summary.time >= next_line {
            next_line = summary.time + LINE_INTERVAL.max(summary.time / 20);
            tell(text);
        }
    });
    let result = work(scanner);
    bar.finish_and_clear();
    report_faults(scanner);
    result
}

/// Runs a plan into a map, having first said so if that will be long or fill the disk.
pub fn scan_into(map: &mut Map, plan: Plan, scanner: &mut Scanner) -> Result<Summary> {
    let world = map.world().clone();
    if plan.time_limit.is_none() {
        warn_of_cost(scanner, &world, plan.cells, Some(map.path()))?;
    }
    Ok(watch(scanner, plan.cells, plan.time_limit, |scanner| {
        scanner.run(&world, plan, |ground| map.store(&ground))
    })?)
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
