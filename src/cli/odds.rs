//! `dfmap odds`

use super::{
    args::{FilterArgs, GlobalArgs, Places},
    output::{Out, ReportFormat, warn},
    progress,
};
use crate::{
    game::world::odds,
    geometry::{Coord, Region, squared},
    text::{counted, grouped, percent},
};
use anyhow::Result;
use std::path::PathBuf;

/// Give the odds of finding a kind of planet, from the terrain and the rules alone
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap odds round5 --near 0,6850 --within 2000 --level 4..
  dfmap odds round5 --level 9 --type planet      In the whole world")]
pub struct Args {
    /// A preset, a configuration file, -, a map, a contract's address or a lobby's link
    world: PathBuf,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    filters: FilterArgs,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let loaded = global.world(&self.world)?;
        let mut filter = self.filters.filter(&Places::of_world(&loaded))?;
        let world = loaded.world;
        if filter.regions.is_empty() {
            filter.regions.push(world.region());
        }
        if filter.regions.iter().all(|&region| reaches_beyond(region, world.radius())) {
            warn(format!("this counts cells beyond the world's radius of {}", grouped(world.radius())));
        }
        let odds = odds(&world, &filter, &progress::monitor())?;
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

fn reaches_beyond(region: Region, rim: u32) -> bool {
    match region {
        Region::Rect(rect) => rect.distances_squared(Coord::ORIGIN).1 > squared(rim),
        Region::Disc { center, radius } => center.distance(Coord::ORIGIN) + f64::from(radius) > rim.into(),
    }
}
