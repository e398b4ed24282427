//! `dfmap duel`

use super::{
    args::{self, GlobalArgs, Place, Places, SimulationArgs},
    homes::warn_if_provisional,
    output::{Out, ReportFormat, table},
    progress,
};
use crate::{
    geometry::Coord,
    play::lobby::{DuelQuery, Duels, Pair, Rating},
    text::percent,
};
use anyhow::Result;
use serde_json::{Value, json};
use std::{io, path::PathBuf};

/// Play homes against each other, for win rates and Elo ratings
///
/// Each pair of homes plays on one map, where either player can take the other's planets. The higher score
/// at the end wins. Scores within 1% of each other count as a draw.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap duel maps/round5.dfmap -94,6581 -82,6894 -76,6749 --runs 500
  dfmap duel maps/round5.dfmap -94,6581 -82,6894 --for silver")]
pub struct Args {
    /// The map: a .dfmap file, or a world whose map is in the maps folder
    map: PathBuf,
    /// From 2 to 64 homes, each as X,Y or as its id
    #[arg(value_name = "X,Y", num_args = 2..=DuelQuery::MAX_HOMES, required = true)]
    homes: Vec<Place>,
    #[command(flatten)]
    series: SeriesArgs,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

#[derive(clap::Args)]
pub struct SeriesArgs {
    /// How many games each pair plays. The players' pace and choices vary from game to game
    #[arg(long, value_name = "N", default_value_t = DuelQuery::DEFAULT_RUNS, value_parser = args::whole(1..=DuelQuery::MAX_RUNS))]
    pub runs: u32,
    /// Chooses how the games vary. The same seed gives the same result, on any number of threads
    #[arg(long, default_value_t = DuelQuery::DEFAULT_SEED, value_parser = args::seed)]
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
        let map = global.map(&self.map)?;
        let homes = &Places::of_map(&map).find_all(&self.homes)?;
        let query = self.simulation.query();
        let play = query.play(map.world());
        let duel =
            DuelQuery::between(homes.clone()).runs(self.series.runs).seed(self.series.seed).query(query);
        let duels = duel.play(&map, &progress::monitor())?;
        warn_if_provisional(&map, duels.still_to_scan);

        let tenths = |number: f64| (number * 10.0).round() / 10.0;
        let rating_json = |(at, rating): (&Coord, &Rating)| json!({"x": at.x, "y": at.y, "elo": tenths(rating.elo), "elo_margin": tenths(rating.margin)});
        let json = json!({
            "goal": play.goal,
            "homes": homes.iter().zip(&duels.ratings).map(rating_json).collect::<Value>(),
            "pairs": duels.pairs.iter().map(pair_json).collect::<Value>(),
        });
        self.report.write(out, &json, |out| {
            write_tables(out, homes, &duels)?;
            writeln!(out, "\nA game is won on the {}.", play.score_meaning(map.world()))?;
            play.goal.duel_note().map_or(Ok(()), |note| writeln!(out, "{note}"))
        })
    }
}

fn write_tables(out: Out, homes: &[Coord], duels: &Duels) -> io::Result<()> {
    let mut rated: Vec<_> = homes.iter().zip(&duels.ratings).collect();
    rated.sort_by(|(_, a), (_, b)| b.elo.total_cmp(&a.elo));
    let rating_row = |(at, rating): (&Coord, &Rating)| {
        vec![at.to_string(), format!("{:.0}", rating.elo), format!("±{:.0}", rating.margin)]
    };
    table(out, &["home", ">Elo", ">95% margin"], rated.into_iter().map(rating_row))?;
    writeln!(out)?;

    let pair_row = |pair: &Pair| {
        let mut cells = vec![homes[pair.a].to_string(), homes[pair.b].to_string()];
        cells.extend([pair.wins, pair.draws, pair.losses].map(|count| count.to_string()));
        cells.extend([percent(pair.rate()), pair.interval().map(percent).join(" to ")]);
        cells
    };
    let headings = ["home", "against", ">wins", ">draws", ">losses", ">rate", "95% interval"];
    table(out, &headings, duels.pairs.iter().map(pair_row))
}
