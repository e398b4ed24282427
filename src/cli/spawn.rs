//! `dfmap spawn`

use super::{
    args::{self, GlobalArgs, SimulationArgs},
    homes,
    output::{Format, ListFormat, Out},
};
use crate::{
    geometry::{Coord, Region},
    map::Map,
    rank::{Query, Rows, rank, team},
    spawn::why_no_homes,
};
use anyhow::{Result, bail};
use std::path::PathBuf;

/// List a map's homes, best first, each with its link
///
/// The score is the energy held after a simulated opening. Rows are different places, not neighbours.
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
    /// How many to list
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
    /// The least distance between rows [default: 300, less in a dense world; half that for a team]
    #[arg(long, value_name = "D", value_parser = args::distance)]
    apart: Option<u32>,
    #[command(flatten)]
    places: Places,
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
pub struct Places {
    /// Only homes near this place
    #[arg(long, value_name = "X,Y")]
    near: Option<Coord>,
    /// How near
    #[arg(long, value_name = "R", default_value = "2000", value_parser = args::distance, requires = "near")]
    within: u32,
    /// No homes in this disc; may be repeated
    #[arg(long, value_name = "X,Y,R", value_parser = args::disc)]
    avoid: Vec<Region>,
}

impl Places {
    /// Fails at once if the world has nowhere to spawn.
    pub fn query(&self, map: &Map, simulation: &SimulationArgs) -> Result<Query> {
        if let Some(reason) = why_no_homes(map.world()) {
            bail!(reason);
        }
        let usual = Query::new(map.world());
        let within = self.near.map_or(usual.within, |center| Region::disc(center, self.within));
        Ok(Query { within, avoid: self.avoid.clone(), play: simulation.play(), ..usual })
    }
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let (map, mut scanner) = (global.map(&self.map)?, global.scanner());
        let query = self.places.query(&map, &self.simulation)?;
        let ranking = if let Some(size) = self.team {
            let spread = self.spread.unwrap_or(query.apart * 10 / 3);
            team(
                &map,
                &Query { apart: self.apart.unwrap_or(query.apart / 2), ..query },
                size as usize,
                spread,
                &mut scanner,
            )?
        } else {
            let rows = if self.all { Rows::All } else { Rows::Best(self.top as usize) };
            rank(&map, &Query { rows, apart: self.apart.unwrap_or(query.apart), ..query }, &mut scanner)?
        };
        homes::tell_census(
            ranking.census,
            &map,
            self.places.near.is_some() || !self.places.avoid.is_empty(),
        )?;

        let url = self.url.as_deref();
        if self.listing.format == Format::Table {
            return Ok(homes::write_table(out, &ranking.homes, &map, url)?);
        }
        self.listing.write_data(
            out,
            homes::COLUMNS,
            ranking.homes.iter().map(|home| Ok(homes::to_json(home, &map, url))),
        )
    }
}
