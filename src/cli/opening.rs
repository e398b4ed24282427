//! `dfmap opening`

use super::{
    args::{GlobalArgs, SimulationArgs},
    output::{Out, ReportFormat, scan_command, table, warn},
};
use crate::{
    geometry::{Coord, Region},
    map::Map,
    rank::{LoggedMove, opening},
    text::{counted, grouped},
};
use anyhow::Result;
use std::path::PathBuf;

/// Play the opening from one home, move by move
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap opening maps/round5.dfmap -94,6581
  dfmap opening maps/round5.dfmap -94,6581 --horizon 30m --pace 20s --strategy naive")]
pub struct Args {
    /// A .dfmap file, or a world whose map is in maps/
    map: PathBuf,
    /// The home
    #[arg(value_name = "X,Y")]
    home: Coord,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

fn clock(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

pub fn warn_if_unsettled(map: &Map, unsettled: Option<Region>) {
    if let Some(region) = unsettled {
        warn(format!(
            "unscanned ground could change this result. To settle it: {}",
            scan_command(map.path(), region)
        ));
    }
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let map = global.map(&self.map)?;
        let opening = opening(&map, self.home, &self.simulation.play())?;
        warn_if_unsettled(&map, opening.unsettled);
        self.report.write(out, &opening, |out| {
            let row = |made: &LoggedMove| {
                let (sent, arriving) =
                    (grouped(made.sent / 1000), format!("{:.1}", made.arriving as f64 / 1000.0));
                let result =
                    if made.captures { format!("captures level {}", made.level) } else { String::new() };
                vec![
                    clock(made.time),
                    made.from.to_string(),
                    made.to.to_string(),
                    sent,
                    arriving,
                    clock(made.arrives),
                    result,
                ]
            };
            table(
                out,
                &["time", "from", "to", ">sent", ">arriving", "lands", ""],
                opening.moves.iter().map(row),
            )?;
            let (time, score) = (clock(opening.seconds), grouped(opening.score.round() as u64));
            writeln!(
                out,
                "\nAt {time}: {}, {}, and a score of {score}.",
                counted(opening.owned.len() as u64, "planet"),
                counted(opening.moves.len() as u64, "move")
            )
        })
    }
}
