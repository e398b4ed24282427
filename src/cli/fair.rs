//! `dfmap fair`

use super::{
    args::{self, GlobalArgs, SimulationArgs},
    duel::{Series, pair_json},
    homes,
    output::{Out, ReportFormat, table, tell, warn},
    spawn::Places,
};
use crate::{
    lobby::{Spread, fair},
    rank::Query,
    sim::Strategy,
    text::{grouped, percent},
};
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

/// Find well-spaced homes of equal strength, for a host
///
/// Homes are matched on win rates, and then measured on fresh runs under both strategies.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap fair lobby.dfmap --players 8
  dfmap fair lobby.dfmap --players 4 --apart 3000 --url https://game.example/play")]
pub struct Args {
    /// A .dfmap file, or a world whose map is in maps/
    map: PathBuf,
    /// How many homes
    #[arg(long, value_name = "N", value_parser = args::whole(2..=32))]
    players: u32,
    /// The least distance between homes [default: 1500, less in a dense world]
    #[arg(long, value_name = "D", value_parser = args::distance)]
    apart: Option<u32>,
    #[command(flatten)]
    places: Places,
    #[command(flatten)]
    series: Series,
    /// The game's address, to make links complete
    #[arg(long)]
    url: Option<String>,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

fn name(spread: &Spread) -> &'static str {
    if spread.strategy == Strategy::Naive { "naive" } else { "default" }
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let (map, url) = (global.map(&self.map)?, self.url.as_deref());
        let query = self.places.query(&map, &self.simulation)?;
        let query = Query { apart: self.apart.unwrap_or(5 * query.apart), ..query };
        tell("Matching homes by playing them, which can take a few minutes.");
        let lobby = fair(
            &map,
            &query,
            self.players as usize,
            self.series.runs.into(),
            self.series.seed,
            &mut global.scanner(),
        )?;
        let matched = lobby.spreads.iter().find(|spread| spread.strategy == query.play.strategy);
        if matched.is_some_and(|spread| {
            spread.pairs.iter().any(|pair| pair.interval()[0] > 0.6 || pair.interval()[1] < 0.4)
        }) {
            warn(
                "these are the most even homes found, and they are not fair: scan more ground, lower --apart, or take fewer --players",
            );
        }

        let mut json = json!({"homes": lobby.homes.iter().map(|home| homes::to_json(home, &map, url)).collect::<Vec<_>>()});
        for spread in &lobby.spreads {
            let pairs: Vec<_> = spread.pairs.iter().map(pair_json).collect();
            json["spread"][name(spread)] = json!({"worst_win_rate": spread.worst_rate(), "score_gap": spread.score_gap(), "scores": spread.scores, "pairs": pairs});
        }
        self.report.write(out, &json, |out| {
            homes::write_table(out, &lobby.homes, &map, url)?;
            writeln!(out, "\nMeasured on {} fresh games for each pair:\n", grouped(self.series.runs))?;
            let row = |spread: &Spread| {
                let rates =
                    format!("{} to {}", percent(1.0 - spread.worst_rate()), percent(spread.worst_rate()));
                vec![name(spread).into(), rates, percent(spread.score_gap())]
            };
            table(out, &["strategy", "win rates", ">gap in mean score"], lobby.spreads.iter().map(row))
        })
    }
}
