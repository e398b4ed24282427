//! `dfmap scan`

use super::{
    args::{GlobalArgs, Places, RegionArgs},
    output::{Out, ReportFormat, shown, tell, warn},
    progress, scan_report,
    source::{LoadedWorld, default_map, world_for_map},
};
use crate::{
    game::world::Space,
    scan::{Scan, Shard},
    store::map::Map,
    text::counted,
};
use anyhow::Result;
use std::{env, path::PathBuf, time::Duration};

/// Find the planets in an area and add them to a map: the whole world, a disc or a rectangle
///
/// Cells that the map already has are skipped, so you can resume a scan by running the same command again.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap scan round5 --radius 2000 --center 0,6850
  dfmap scan darkforest.toml -o lobby.dfmap --rect -512,-512,512,512
  dfmap scan round5 --space deep-space,dead-space
  dfmap scan round3 --shard 2/8 -o shard-2.dfmap")]
pub struct Args {
    /// The world: a preset's name, a configuration file, a map, a contract's address, a lobby's link, or -
    /// for standard input
    world: PathBuf,
    /// The map to add to [default: WORLD if that is a map, otherwise maps/NAME.dfmap]
    #[arg(short, long, value_name = "MAP")]
    output: Option<PathBuf>,
    /// Write to maps/NAME.dfmap [default: the world's name]
    #[arg(long, conflicts_with = "output")]
    name: Option<String>,
    #[command(flatten)]
    area: RegionArgs,
    /// Scan only the chunks that have these kinds of space: any of nebula, space, deep-space, dead-space
    #[arg(long, value_name = "SPACES", value_delimiter = ',')]
    space: Vec<Space>,
    /// Stop after this long, such as 30s or 5m
    #[arg(long, value_parser = super::args::duration)]
    time: Option<Duration>,
    /// Scan only one share of the area, to split a scan among machines. I/N is share I of N, counted from 0.
    /// I-J/N is shares I to J. auto is this task's share of a Slurm job array
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    report: ReportFormat,
}

pub fn shard(text: &str) -> Result<Shard, String> {
    if text == "auto" { slurm_shard() } else { text.parse().map_err(|problem| format!("{problem}, or auto")) }
}

/// The share that belongs to this process, as one task of a Slurm job array.
fn slurm_shard() -> Result<Shard, String> {
    let variable = |name: &str| env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.parse::<u32>().ok();
    let (Some(task), Some(count)) = (variable("ID"), variable("COUNT")) else {
        return Err(
            "auto needs SLURM_ARRAY_TASK_ID and SLURM_ARRAY_TASK_COUNT, which `sbatch --array` sets".into()
        );
    };
    let first = variable("MIN").unwrap_or(0);
    let step = variable("STEP").unwrap_or(1).max(1);
    if count == 1 && task > 1 {
        return Err(
            "auto would give the whole world to this single task: submit the whole array, or use I/N".into(),
        );
    }
    let is_regular =
        variable("MAX").is_none_or(|last| Some(last.saturating_sub(first) / step) == count.checked_sub(1));
    let share = task
        .checked_sub(first)
        .filter(|_| is_regular)
        .and_then(|offset| Shard::new(offset / step, offset / step, count));
    share.ok_or_else(|| "auto needs a job array whose tasks are evenly numbered, such as --array=0-7".into())
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let LoadedWorld { world, name, map, .. } = global.world_to_edit(&self.world)?;
        let path = self.map_path(name, map);
        let world = world_for_map(&path, &world);
        let mut scan = Scan::new().spaces(self.space.clone());
        if let Some(region) = self.area.region(&Places::new(&world, &path))? {
            scan = scan.region(region);
        }
        scan = self.time.into_iter().fold(scan, Scan::time_limit);
        scan = self.shard.into_iter().fold(scan, Scan::shard);

        progress::stop_cleanly_on_interrupt();
        let mut scanner = global.scanner();
        let mut map = Map::edit_to_scan(&path, &world, self.shard)?;
        let cost = scan.cost(&map)?;
        scan_report::warn_of_assumed_keys(map.world());
        if self.time.is_none() {
            scan_report::warn_of_cost(&mut scanner, &map, cost)?;
        }
        let summary = scan.run(&mut map, &mut scanner)?;
        if summary.stopped_early {
            tell_what_is_left(cost.cells.saturating_sub(summary.cells));
        } else if summary.cells == 0 && scan.has_empty_shard(&world) {
            warn("this shard has no part of the area, which has too few 256 x 256 tiles for so many shares");
        }
        drop(map);

        self.report.write(out, &scan_report::summary_json(&summary, &path), |out| {
            writeln!(out, "{}\nMap: {}", scan_report::summary_text(&summary), shown(&path))
        })?;
        Ok(progress::monitor().check()?)
    }

    /// The map to add to. `given` is WORLD, if that is a map.
    fn map_path(&self, world_name: String, given: Option<Map>) -> PathBuf {
        if let Some(output) = &self.output {
            return output.clone();
        }
        if let Some(given) = given.filter(|_| self.name.is_none()) {
            return given.path().to_owned();
        }
        let mut name = self.name.clone().unwrap_or(world_name);
        if let Some(shard) = self.shard {
            name = format!("{name}.{}", shard.label());
        }
        default_map(&name)
    }
}

fn tell_what_is_left(cells: u64) {
    if cells > 0 {
        tell(format!(
            "Stopped with about {} to go. The same command resumes the scan.",
            counted(cells, "cell")
        ));
    }
}
