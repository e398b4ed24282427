//! `dfmap odds`

use super::{
    args::{FilterArgs, GlobalArgs, Places},
    output::{Out, ReportFormat, warn},
    progress,
};
use crate::text::{counted, grouped, percent};
use anyhow::Result;
use std::path::PathBuf;

/// Work out the odds of finding a kind of planet. This needs no scan
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap odds round5 --near 0,6850 --within 2000 --level 4..
  dfmap odds round5 --level 9 --type planet      In the whole world")]
pub struct Args {
    /// The world: a preset's name, a configuration file, a map, a contract's address, a lobby's link, or -
    /// for standard input
    world: PathBuf,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    filters: FilterArgs,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let loaded = global.world(&self.world)?;
        let filter = self.filters.filter(&Places::of_world(&loaded))?;
        let odds = loaded.world.odds(&filter, &progress::monitor())?;
        if odds.reaches_beyond_rim {
            warn(format!(
                "this counts cells beyond the world's radius of {}",
                grouped(loaded.world.radius())
            ));
        }
        self.report.write(out, &odds, |out| {
            let expected = match odds.expected {
                0.0 => "no".into(),
                many @ 1000.0.. => grouped(many.round() as u64),
                few => format!("{few:.*}", (3.0 - few.log10()).clamp(1.0, 12.0) as usize),
            };
            writeln!(out, "In {}, expect {expected} such planets.", counted(odds.cells, "cell"))?;
            writeln!(out, "The chance of at least one is {}.", percent(odds.probability))
        })
    }
}
