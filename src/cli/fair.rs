//! `dfmap fair`

use super::{
    Usage,
    args::{self, GlobalArgs, SimulationArgs},
    duel::{SeriesArgs, pair_json},
    hints::{for_lobby, or_scan_more},
    homes::{self, Listing},
    output::{Out, ReportFormat, table, tell, warn},
    progress,
    spawn::PlaceArgs,
};
use crate::{
    draw::{render::Picture, view::secrets::LOBBY_TITLE},
    play::{
        lobby::{Pair, Spread, fair},
        rank::Query,
        sim::StrategyKind,
    },
    store::output_file,
    text::{grouped, percent},
};
use anyhow::{Result, bail};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Find well-spaced homes of equal strength, for a host
///
/// Homes are matched on win rates, and then measured on fresh runs under both strategies.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap fair lobby.dfmap --players 8 --png seats.png
  dfmap fair lobby.dfmap --players 4 --apart 3000 --url https://game.example/play/0xCONTRACT")]
pub struct Args {
    /// A .dfmap file, or a world whose map is in maps/
    map: PathBuf,
    /// How many players the lobby has
    #[arg(long, value_name = "N", value_parser = args::whole(2..=32))]
    players: u32,
    /// The least distance between homes [default: 1500, less in a dense world, 0 for placed spawn planets]
    #[arg(long, value_name = "D", value_parser = args::distance)]
    apart: Option<u32>,
    #[command(flatten)]
    places: PlaceArgs,
    #[command(flatten)]
    series: SeriesArgs,
    /// Draw a picture to hand out, with facts for each seat. It shows no keys, and only roughly where mined homes are
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// The address that the browser shows once the game has loaded, to make links complete
    #[arg(long, value_parser = super::source::game_url)]
    url: Option<String>,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

fn strategy_name(spread: &Spread) -> &'static str {
    if spread.strategy == StrategyKind::Naive { "naive" } else { "default" }
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        if let Some(png) = &self.png {
            if !png.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
                bail!(Usage(format!("--png {} must end in .png", png.display())));
            }
            output_file::check_with_inputs(png, &[&self.map])?;
        }
        let map = global.map(&self.map)?;
        let query = Query { apart: self.apart, ..self.places.query(&map, &self.simulation)? };
        let play = query.play(map.world());
        let listing = Listing {
            map: &map,
            url: self.url.as_deref(),
            play,
            suggestions: global.suggestions(&self.map, &map, &query),
        };
        let SeriesArgs { runs, seed } = self.series;
        let lobby = fair(
            &map,
            &query,
            self.players as usize,
            runs.into(),
            seed,
            &mut global.scanner(),
            &progress::monitor(),
        )?;
        homes::warn_if_links_are_ignored(&map);
        if lobby.spreads.iter().any(|spread| spread.strategy == play.strategy && spread.is_unfair()) {
            let scan_more = or_scan_more(lobby.could_scan_more);
            warn(if lobby.had_a_choice {
                let advice = for_lobby(lobby.apart > 0, self.players > 2, lobby.could_scan_more);
                format!("these are the most even homes found, and they are not fair: {advice}")
            } else {
                format!(
                    "there are only as many homes as players, and they are not fair: add or move some{scan_more}"
                )
            });
        }

        let mut json = json!({"goal": play.goal, "homes": lobby.homes.iter().map(|home| listing.to_json(home)).collect::<Value>()});
        json["png"] = json!(self.png.as_ref().map(|png| png.to_string_lossy()));
        for spread in &lobby.spreads {
            json["spread"][strategy_name(spread)] = json!({
                "worst_win_rate": spread.worst_rate(),
                "score_gap": spread.score_gap(),
                "scores": spread.scores,
                "pairs": spread.pairs.iter().map(pair_json).collect::<Value>(),
            });
        }
        self.report.write(out, &json, |out| {
            listing.write(out, &lobby.homes)?;
            let [low, high] = Pair { draws: runs.into(), ..Pair::default() }.interval();
            let margin = 50.0 * (high - low);
            if let Some(note) = play.goal.duel_note() {
                writeln!(out, "\n{note}\n")?;
            } else {
                let games = grouped(runs);
                writeln!(
                    out,
                    "\nMeasured on {games} fresh games for each pair, so give or take {margin:.0} points:\n"
                )?;
            }
            let row = |spread: &Spread| {
                let rates =
                    format!("{} to {}", percent(1.0 - spread.worst_rate()), percent(spread.worst_rate()));
                vec![strategy_name(spread).into(), rates, percent(spread.score_gap())]
            };
            table(out, &["strategy", "win rates", ">gap in mean score"], lobby.spreads.iter().map(row))
        })?;
        if let Some(png) = &self.png {
            progress::stop_cleanly_on_interrupt();
            let picture = Picture::of_world(map.world()).title(LOBBY_TITLE).query(query);
            picture.mark_homes(&lobby.homes).monitor(progress::monitor()).write_png(png)?;
            tell(format!("Wrote {}", png.display()));
        }
        Ok(())
    }
}
