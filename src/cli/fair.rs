//! `dfmap fair`

mod report;

use super::{
    Usage,
    args::{self, GlobalArgs, SimulationArgs},
    duel::SeriesArgs,
    hints::{for_lobby, or_scan_more},
    homes::{self, Listing},
    output::{Out, ReportFormat, tell, warn},
    progress,
    spawn::PlaceArgs,
};
use crate::{
    draw::{render::Picture, view::secrets::LOBBY_TITLE},
    play::{
        lobby::{Lobby, LobbyQuery},
        rank::Query,
    },
    store::output_file,
};
use anyhow::{Result, bail};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Find well-spaced homes of equal strength, for the players of a lobby
///
/// Homes are chosen so that their win rates against each other are even, also in a shorter game, in a longer game
/// and at a slower pace. They then play new games, to measure how even they really are. The games use the radius
/// that the world has once every player has joined.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap fair lobby.dfmap --players 8 --png seats.png
  dfmap fair lobby.dfmap --players 4 --apart 3000 --url https://game.example/play/0xCONTRACT")]
pub struct Args {
    /// The map: a .dfmap file, or a world whose map is in the maps folder
    map: PathBuf,
    /// How many players the lobby has
    #[arg(long, value_name = "N", value_parser = args::whole(2..=LobbyQuery::MAX_PLAYERS))]
    players: u32,
    /// Also split the homes into this many even teams [default: the lobby's own number of teams, if it has teams]
    #[arg(long, value_name = "N", value_parser = args::whole(2..=LobbyQuery::MAX_PLAYERS))]
    teams: Option<u32>,
    /// The least distance between homes [default: 1500, less in a dense world, 0 for placed spawn planets]
    #[arg(long, value_name = "D", value_parser = args::distance)]
    apart: Option<u32>,
    #[command(flatten)]
    places: PlaceArgs,
    #[command(flatten)]
    series: SeriesArgs,
    /// Also draw a picture to hand out, with facts about each home. It shows no keys, and shows only roughly
    /// where a mined home is
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// The address that your browser shows once the game has loaded. It makes the links complete
    #[arg(long, value_parser = super::source::game_url)]
    url: Option<String>,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

fn warn_if_unfair(lobby: &Lobby) {
    if lobby.is_fair() {
        return;
    }
    warn(if lobby.teams.is_some() {
        "these are the most even teams that were found, but they are not fair: add or move some homes".into()
    } else if lobby.had_a_choice {
        let advice = for_lobby(lobby.apart > 0, lobby.homes.len() > 2, lobby.could_scan_more);
        format!("these are the most even homes that were found, but they are not fair: {advice}")
    } else {
        let scan_more = or_scan_more(lobby.could_scan_more);
        format!(
            "there are only as many homes as players, and they are not fair: add or move some homes{scan_more}"
        )
    });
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
        let lobby = LobbyQuery::for_players(self.players as usize).runs(runs).seed(seed).query(query.clone());
        let lobby = self.teams.map(|teams| teams as usize).into_iter().fold(lobby, LobbyQuery::teams);
        let lobby = lobby.find(&map, &mut global.scanner())?;
        homes::warn_if_links_are_ignored(&map);
        warn_if_unfair(&lobby);

        let mut json = report::json(&lobby);
        json["goal"] = json!(play.goal);
        json["homes"] = lobby.homes.iter().map(|home| listing.to_json(home)).collect::<Value>();
        json["png"] = json!(self.png.as_ref().map(|png| png.to_string_lossy()));
        self.report.write(out, &json, |out| {
            listing.write(out, &lobby.homes)?;
            report::write(out, &lobby, map.world(), play.goal)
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
