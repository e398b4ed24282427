//! `dfmap scan`

use super::{
    args::{GlobalArgs, RegionArgs},
    output::{Out, ReportFormat, tell},
    progress, scan_report,
    source::{FOLDER, LoadedWorld, default_map},
};
use crate::{
    map::{Journal, Map},
    scan::{Plan, Shard},
    text::counted,
};
use anyhow::Result;
use std::{
    env,
    path::{Path, PathBuf},
    time::Duration,
};

/// Add ground to a map: the whole world, a disc or a rectangle
///
/// Ground that the map already has is not hashed again, so the same command resumes a scan.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap scan round5 --radius 2000 --center 0,6850
  dfmap scan darkforest.toml -o lobby.dfmap --rect -512,-512,512,512
  dfmap scan round3 --shard 2/8 -o shard-2.dfmap")]
pub struct Args {
    /// A preset, a configuration file, -, a map, a contract's address or a lobby's link
    world: PathBuf,
    /// The map to add to [default: WORLD if it is one, else maps/NAME.dfmap]
    #[arg(short, long, value_name = "MAP")]
    output: Option<PathBuf>,
    /// NAME, if not the world's
    #[arg(long, conflicts_with = "output")]
    name: Option<String>,
    #[command(flatten)]
    area: RegionArgs,
    /// Stop after this long
    #[arg(long, value_parser = super::args::duration)]
    time: Option<Duration>,
    /// Scan share I of N, counted from 0; shares I-J/N; or auto, for a task of a Slurm job array
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    report: ReportFormat,
}

fn shard(text: &str) -> Result<Shard, String> {
    if text != "auto" {
        return text.parse();
    }
    let variable = |name: &str| env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.parse::<u32>().ok();
    let (Some(task), Some(count)) = (variable("ID"), variable("COUNT")) else {
        return Err(
            "auto needs SLURM_ARRAY_TASK_ID and SLURM_ARRAY_TASK_COUNT, which `sbatch --array` sets".into()
        );
    };
    let (first, step) = (variable("MIN").unwrap_or(0), variable("STEP").unwrap_or(1).max(1));
    if count == 1 && task > 1 {
        return Err(
            "auto would give this lone task the whole world: submit the whole array, or use I/N".into()
        );
    }
    let is_regular = variable("MAX").is_none_or(|last| last.saturating_sub(first) / step + 1 == count);
    let share = task
        .checked_sub(first)
        .filter(|_| is_regular)
        .and_then(|offset| Shard::new(offset / step, offset / step, count));
    share.ok_or_else(|| "auto needs a job array whose tasks are evenly numbered, such as --array=0-7".into())
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let LoadedWorld { world, name, map, .. } = global.world_to_edit(&self.world)?;
        let region = self.area.or_world(&world)?;
        let own = map.map(|map| map.path().to_owned()).filter(|_| self.name.is_none());
        let name = self.name.unwrap_or(name);
        let name = self.shard.map_or(name.clone(), |shard| format!("{name}.{}", shard.label()));
        let path = self.output.or(own).unwrap_or_else(|| default_map(Path::new(FOLDER), &name));

        // Shards are written to network file systems, on which a write-ahead log is unsafe.
        let journal = if self.shard.is_some() { Journal::Rollback } else { Journal::WriteAhead };
        progress::stop_cleanly_on_interrupt();
        let mut scanner = global.scanner();
        global.warn_of_other_radius(&path, &world);
        let mut map = Map::edit_with(&path, &world, journal)?;
        map.write(|writer| writer.add_region(region))?;
        let (before, shard) = (map.coverage()?, self.shard.unwrap_or(Shard::ALL));
        let plan = Plan { time_limit: self.time, ..Plan::region(region, &before, shard) };
        let summary = scan_report::scan_into(&mut map, plan, &mut scanner)?;
        let left = Plan::region(region, &map.coverage()?, shard).cells;
        drop(map);
        if left > 0 {
            tell(format!(
                "Stopped with about {} to go. The same command resumes the scan.",
                counted(left, "cell")
            ));
        }

        self.report.write(out, &scan_report::summary_json(&summary, &path), |out| {
            writeln!(out, "{}\nMap: {}", scan_report::summary_text(&summary), path.display())
        })?;
        Ok(progress::monitor().check()?)
    }
}
