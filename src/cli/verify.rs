//! `dfmap verify`

use super::{
    args::GlobalArgs,
    output::{Out, ReportFormat, repair_command},
    progress, scan_report,
};
use crate::{
    exchange::{Verdict, Verify},
    report::{Error, MapProblem},
    store::map::Map,
    text::{counted, grouped},
};
use anyhow::{Result, anyhow, bail};
use std::{io, path::PathBuf};

/// Check every planet in a map. With --rescan, also look for missing planets
///
/// The exit code is 1 if a problem is found and is not repaired.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap verify guild.dfmap
  dfmap verify guild.dfmap --rescan --sample 5%
  dfmap verify guild.dfmap --rescan --repair")]
pub struct Args {
    /// The map: a .dfmap file, or a world whose map is in the maps folder
    map: PathBuf,
    /// Also hash the scanned area again, to find planets that a game file left out
    #[arg(long)]
    rescan: bool,
    /// Check a random share of the area, such as 0.05 or 5%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    sample: Option<f64>,
    /// Pick the same sample whenever this number is given [default: a new sample each time]
    #[arg(long, value_parser = super::args::seed, requires = "sample")]
    seed: Option<u64>,
    /// Repair the problems that are found. An area that is hashed again no longer counts as imported
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    report: ReportFormat,
}

fn share(text: &str) -> Result<f64, String> {
    let share = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().map(|percent: f64| percent / 100.0),
        None => text.trim().parse(),
    };
    let share = share.ok().filter(|&share| share > 0.0 && share <= 1.0);
    share.ok_or_else(|| "expected a share above 0 and at most 1, or a percentage such as 5%".into())
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let mut map = global.map(&self.map)?;
        let path = map.path().to_owned();
        progress::stop_cleanly_on_interrupt();
        if self.repair {
            drop(map);
            map = Map::open_to_repair(&path)?;
        }
        let verify = Verify::new().rescan(self.rescan).repair(self.repair);
        let verify = self.sample.into_iter().fold(verify, Verify::sample);
        let verify = self.seed.into_iter().fold(verify, Verify::seed);
        let mut scanner = global.scanner();
        scan_report::warn_of_cost(&mut scanner, &map, verify.cost(&map)?)?;
        let verdict = verify.run(&mut map, &mut scanner).map_err(|error| match error {
            Error::Map { problem: MapProblem::Damaged { .. }, .. } => {
                anyhow!("{error}. This cannot be repaired. Restore a backup, or scan into a new map")
            }
            other => other.into(),
        })?;

        self.report.write(out, &verdict, |out| self.write_verdict(out, &verdict))?;
        progress::monitor().check()?;
        if !verdict.problems.is_empty() && !verdict.repaired {
            bail!("the map has problems. To repair them: {}", repair_command(&path));
        }
        Ok(())
    }

    fn write_verdict(&self, out: Out, verdict: &Verdict) -> io::Result<()> {
        writeln!(
            out,
            "Recomputed {}: {} wrong.",
            counted(verdict.planets, "planet"),
            grouped(verdict.wrong)
        )?;
        if self.rescan || verdict.cells > 0 {
            let missing = counted(verdict.missing, "planet");
            writeln!(out, "Hashed {} cells again: {missing} missing.", grouped(verdict.cells))?;
        }
        for found in &verdict.problems {
            match found.x.zip(found.y) {
                Some((x, y)) => writeln!(out, "({x}, {y}): {}", found.problem)?,
                None => writeln!(out, "{}", found.problem)?,
            }
        }
        if verdict.repaired {
            writeln!(out, "Every problem is now repaired.")?;
        }
        if self.sample.is_some_and(|share| share < 1.0) {
            writeln!(out, "Only a sample was checked, so the rest of the map may still have problems.")?;
        }
        if !self.rescan {
            writeln!(out, "To make sure that no planet is missing, add --rescan.")?;
        }
        Ok(())
    }
}
