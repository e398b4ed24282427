//! `dfmap duel`

use super::{
    Usage,
    args::{self, GlobalArgs, SimulationArgs},
    opening::warn_if_unsettled,
    output::{Out, ReportFormat, table},
};
use crate::{
    geometry::Coord,
    lobby::{Pair, Rating, Table, ratings},
    rank::galaxy_of,
    text::percent,
};
use anyhow::{Result, bail};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Play homes against each other, for win rates and Elo ratings
///
/// Every pair plays on one map, where each can take the other's planets. The higher score at the
/// horizon wins, and scores within 1% draw.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap duel maps/round5.dfmap -94,6581 -82,6894 -76,6749 --runs 500")]
pub struct Args {
    /// A .dfmap file, or a world whose map is in maps/
    map: PathBuf,
    /// From 2 to 64 homes
    #[arg(value_name = "X,Y", num_args = 2..=64, required = true)]
    homes: Vec<Coord>,
    #[command(flatten)]
    series: Series,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

#[derive(clap::Args)]
pub struct Series {
    /// Games for each pair, each with its own pace and choices
    #[arg(long, value_name = "N", default_value = "200", value_parser = args::whole(1..=1_000_000))]
    pub runs: u32,
    /// The same seed gives the same result, on any number of threads
    #[arg(long, default_value = "1")]
    pub seed: u64,
}

pub fn pair_json(pair: &Pair) -> Value {
    let mut fields = json!(pair);
    fields["win_rate"] = pair.rate().into();
    fields["interval"] = json!(pair.interval());
    fields
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let homes = &self.homes;
        if let Some(twice) =
            homes.iter().enumerate().find_map(|(index, at)| homes[..index].contains(at).then_some(at))
        {
            bail!(Usage(format!("{twice} is given twice, and a home cannot play itself")));
        }
        let (map, play) = (global.map(&self.map)?, self.simulation.play());
        let ((galaxy, indices), coverage) = (galaxy_of(&map, homes, &play)?, map.coverage()?);
        warn_if_unsettled(&map, homes.iter().find_map(|&at| galaxy.unsettled(&coverage, at)));
        let pairs = Table { galaxy: &galaxy, play, runs: self.series.runs.into(), seed: self.series.seed }
            .round_robin(&indices);
        let mut rated: Vec<_> = homes.iter().zip(ratings(homes.len(), &pairs)).collect();

        let tenths = |number: f64| (number * 10.0).round() / 10.0;
        let rows = rated.iter().map(|(at, rating)| json!({"x": at.x, "y": at.y, "elo": tenths(rating.elo), "elo_margin": tenths(rating.margin)}));
        let json = json!({"homes": rows.collect::<Vec<_>>(), "pairs": pairs.iter().map(pair_json).collect::<Vec<_>>()});
        self.report.write(out, &json, |out| {
            rated.sort_by(|a, b| b.1.elo.total_cmp(&a.1.elo));
            let row = |(at, rating): &(&Coord, Rating)| {
                vec![at.to_string(), format!("{:.0}", rating.elo), format!("±{:.0}", rating.margin)]
            };
            table(out, &["home", ">Elo", ">95%"], rated.iter().map(row))?;
            writeln!(out)?;
            let row = |pair: &Pair| {
                let mut cells = vec![homes[pair.a].to_string(), homes[pair.b].to_string()];
                cells.extend([pair.wins, pair.draws, pair.losses].map(|count| count.to_string()));
                cells.extend([percent(pair.rate()), pair.interval().map(percent).join(" to ")]);
                cells
            };
            table(
                out,
                &["home", "against", ">wins", ">draws", ">losses", ">rate", "95% interval"],
                pairs.iter().map(row),
            )
        })
    }
}
