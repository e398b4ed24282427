//! `dfmap opening`

use super::{
    args::{GlobalArgs, SimulationArgs},
    homes::warn_if_provisional,
    output::{Out, ReportFormat, table, warn},
    progress,
};
use crate::{
    geometry::Coord,
    rank::{LoggedJunk, LoggedMove, Opening, opening},
    text::{counted, grouped},
};
use anyhow::Result;
use std::{io, path::PathBuf};

/// Play the opening from one home, move by move
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap opening maps/round5.dfmap -94,6581
  dfmap opening maps/round5.dfmap -94,6581 --horizon 30m --pace 20s --strategy naive")]
pub struct Args {
    /// A .dfmap file, or a world whose map is in maps/
    map: PathBuf,
    /// The home to play from
    #[arg(value_name = "X,Y")]
    home: Coord,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let map = global.map(&self.map)?;
        map.warn_of_planets_beyond_rim(&progress::monitor())?;
        let opening = opening(&map, self.home, &self.simulation.play())?;
        warn_if_provisional(&map, opening.still_to_scan);
        if let Some(reason) = opening.cannot_join {
            warn(format!("no one can start on {}: {reason}", self.home));
        }
        self.report.write(out, &opening, |out| write_log(out, &opening))
    }
}

fn write_log(out: Out, opening: &Opening) -> io::Result<()> {
    let mut steps: Vec<_> = opening.plan.moves.iter().map(|made| (made.time, move_row(made))).collect();
    steps.extend(opening.plan.junk_taken.iter().map(|taken| (taken.time, junk_row(taken))));
    steps.sort_by_key(|&(time, _)| time);
    table(
        out,
        &["time", "from", "to", ">sent", ">arriving", "lands", ""],
        steps.into_iter().map(|(_, row)| row),
    )?;
    writeln!(
        out,
        "\nAt {}: {}, {}, and a score of {}.",
        opening.seconds,
        counted(opening.owned.len() as u64, "planet"),
        counted(opening.plan.moves.len() as u64, "move"),
        grouped(opening.score.round() as u64)
    )
}

fn move_row(made: &LoggedMove) -> Vec<String> {
    vec![
        made.time.to_string(),
        made.from.to_string(),
        made.to.to_string(),
        grouped(made.sent.whole_units()),
        format!("{:.1}", made.arriving.units()),
        made.arrives.to_string(),
        if made.captures { format!("captures level {}", made.level.0) } else { String::new() },
    ]
}

fn junk_row(taken: &LoggedJunk) -> Vec<String> {
    let mut row = vec![taken.time.to_string(), taken.at.to_string()];
    row.resize(6, String::new());
    row.push(format!("takes on {} junk", taken.junk));
    row
}
