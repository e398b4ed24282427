//! `dfmap spawn`

use super::{
    args::{self, GlobalArgs, SimulationArgs},
    format::write_escaped,
    homes,
    output::{Format, ListFormat, Out},
    progress,
};
use crate::{
    geometry::{Coord, Region},
    map::Map,
    rank::{Query, rank, team},
    spawn::check_world,
};
use anyhow::Result;
use std::path::PathBuf;

/// List a map's homes, best first, each with its link
///
/// The score is the energy held after a simulated opening. Listed homes are kept apart, so that
/// each is a different choice.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap spawn maps/round5.dfmap --top 5 --url https://game.example/play
  dfmap spawn maps/round5.dfmap --near 0,6500 --within 500 --avoid -90,6600,150
  dfmap spawn maps/round5.dfmap --team 3
  dfmap spawn lobby.dfmap --rpc https://node.example")]
pub struct Args {
    /// A .dfmap file, or a world whose map is in maps/
    map: PathBuf,
    /// How many homes to list
    #[arg(long, value_name = "N", default_value = "10", value_parser = args::whole(1..=100_000), conflicts_with_all = ["all", "team"])]
    top: u32,
    /// List every home, also those that are not ranked or that no link reaches
    #[arg(long, conflicts_with_all = ["team", "apart"])]
    all: bool,
    /// Find this many homes close together, none of whose links can land on another
    #[arg(long, value_name = "N", value_parser = args::whole(1..=100))]
    team: Option<u32>,
    /// How far a team's homes may be from its middle [default: 1000, less in a dense world]
    #[arg(long, value_name = "R", value_parser = args::distance, requires = "team")]
    spread: Option<u32>,
    /// The least distance between listed homes [default: 300, less in a dense world; half that for a team]
    #[arg(long, value_name = "D", value_parser = args::distance)]
    apart: Option<u32>,
    #[command(flatten)]
    places: PlaceArgs,
    /// The game's address, to make links complete
    #[arg(long)]
    url: Option<String>,
    #[command(flatten)]
    listing: ListFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

/// Where homes may be.
#[derive(clap::Args)]
pub struct PlaceArgs {
    /// Only homes near this place
    #[arg(long, value_name = "X,Y")]
    near: Option<Coord>,
    /// How far from --near a home may be
    #[arg(long, value_name = "R", default_value = "2000", value_parser = args::distance, requires = "near")]
    within: u32,
    /// No homes in this disc; may be repeated
    #[arg(long, value_name = "X,Y,R", value_parser = args::disc)]
    avoid: Vec<Region>,
}

impl PlaceArgs {
    /// Fails at once if the world has nowhere to spawn.
    pub fn query(&self, map: &Map, simulation: &SimulationArgs) -> Result<Query> {
        map.warn_of_planets_beyond_rim(&progress::monitor())?;
        check_world(map.world(), &progress::monitor())?;
        let query = Query { avoid: self.avoid.clone(), ..simulation.query() };
        Ok(match self.near {
            Some(center) => query.within(Region::disc(center, self.within)),
            None => query,
        })
    }
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let map = global.map(&self.map)?;
        let mut scanner = global.scanner();
        let monitor = progress::monitor();
        let query = Query { apart: self.apart, ..self.places.query(&map, &self.simulation)? };
        let ranking = match self.team {
            Some(size) => team(&map, &query, size as usize, self.spread, &mut scanner, &monitor)?,
            None if self.all => rank(&map, &query.all(), &mut scanner, &monitor)?,
            None => rank(&map, &query.top(self.top as usize), &mut scanner, &monitor)?,
        };
        homes::tell_counts(&ranking, &map);

        let url = self.url.as_deref();
        if self.listing.format == Format::Table {
            return write_escaped(out, |out| homes::write_table(out, &ranking.homes, &map, url));
        }
        let rows = ranking.homes.iter().map(|home| Ok(homes::to_json(home, &map, url)));
        self.listing.write_data(out, homes::CSV_COLUMNS, rows)
    }
}
