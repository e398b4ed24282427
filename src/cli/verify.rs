//! `dfmap verify`

use super::{
    args::GlobalArgs,
    output::{Out, ReportFormat, quoted},
    progress, scan_report,
};
use crate::{
    exchange::Verify,
    map::Map,
    text::{counted, grouped},
};
use anyhow::{Result, bail};
use std::{
    path::PathBuf,
    time::{SystemTime, UNIX_EPOCH},
};

/// Recompute every planet in a map; with --rescan, also look for missing ones
///
/// Exits with 1 if it finds a problem and does not repair it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap verify guild.dfmap
  dfmap verify guild.dfmap --rescan --sample 5%
  dfmap verify guild.dfmap --rescan --repair")]
pub struct Args {
    /// A .dfmap file, or a world whose map is in maps/
    map: PathBuf,
    /// Hash the ground again, which alone can show that a planet was left out
    #[arg(long)]
    rescan: bool,
    /// Check a random share of the ground, such as 0.05 or 5%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    sample: Option<f64>,
    /// Choose the sample by this number [default: the time]
    #[arg(long, requires = "sample")]
    seed: Option<u64>,
    /// Mend what is found. Ground that was hashed again no longer counts as imported
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    report: ReportFormat,
}

fn share(text: &str) -> Result<f64, String> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text.trim(), 1.0), |number| (number, 100.0));
    let share =
        number.parse::<f64>().ok().map(|number| number / whole).filter(|&share| share > 0.0 && share <= 1.0);
    share.ok_or_else(|| "expected a share above 0 and at most 1, or a percentage such as 5%".into())
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let mut map = global.map(&self.map)?;
        let (path, world) = (map.path().to_owned(), map.world().clone());
        if self.repair {
            drop(map);
            map = Map::edit(&path, &world)?;
        }
        let seed = self.seed.unwrap_or_else(|| {
            SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_nanos() as u64)
        });
        let verify =
            Verify { rescan: self.rescan, share: self.sample.unwrap_or(1.0), seed, repair: self.repair };
        progress::stop_cleanly_on_interrupt();
        let mut scanner = global.scanner();
        let cells = if self.rescan { verify.ground(&map.coverage()?).cells() } else { 0 };
        scan_report::warn_of_cost(&mut scanner, &world, cells, None)?;
        let verdict = verify.run(&mut map, &mut scanner)?;

        self.report.write(out, &verdict, |out| {
            verdict
                .problems
                .iter()
                .try_for_each(|found| writeln!(out, "({}, {}): {}", found.x, found.y, found.problem))?;
            writeln!(
                out,
                "Recomputed {}: {} wrong.",
                counted(verdict.planets, "planet"),
                grouped(verdict.wrong)
            )?;
            match self.rescan {
                true => writeln!(
                    out,
                    "Hashed {} cells again: {} missing.",
                    grouped(verdict.cells),
                    counted(verdict.missing, "planet")
                ),
                false => writeln!(out, "Only --rescan can find missing planets."),
            }?;
            if verdict.repaired { writeln!(out, "All of that is repaired.") } else { Ok(()) }
        })?;
        progress::monitor().check()?;
        if !verdict.problems.is_empty() && !self.repair {
            bail!("the map has problems. To mend them: dfmap verify {} --rescan --repair", quoted(&path));
        }
        Ok(())
    }
}
