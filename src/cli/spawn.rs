//! `dfmap spawn`

use super::{
    args::{self, Disc, GlobalArgs, Place, Places, SimulationArgs},
    format::write_escaped,
    homes::{self, Listing},
    output::{Format, ListFormat, Out},
};
use crate::{
    game::world::Need,
    geometry::Region,
    play::rank::{Query, Site, TeamQuery, Teams},
    store::map::Map,
};
use anyhow::Result;
use std::{io, path::PathBuf};

/// How many sites a team's table shows by default.
const USUAL_SITES: u32 = 3;

/// List a map's homes, best first, each with its link
///
/// Each home is scored by simulating the first hours of a game from it, for the goal that --for names.
/// The listed homes are kept apart, so that each one is a really different choice.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap spawn maps/round5.dfmap --top 5 --url https://game.example/play/0xCONTRACT
  dfmap spawn maps/round5.dfmap --near 0,6500 --within 500 --avoid -90,6600,150
  dfmap spawn maps/round5.dfmap --for artifacts --horizon 8h
  dfmap spawn maps/round5.dfmap --needs \"3 foundries level 3.. within 2000\"
  dfmap spawn maps/round5.dfmap --team 3
  dfmap spawn lobby.dfmap --rpc https://node.example")]
pub struct Args {
    /// The map: a .dfmap file, or a world whose map is in the maps folder
    map: PathBuf,
    /// How many homes to list
    #[arg(long, value_name = "N", default_value = "10", value_parser = args::whole(1..=100_000), conflicts_with_all = ["all", "team"])]
    top: u32,
    /// List every home, including homes that are not ranked and homes that no link reaches
    #[arg(long, conflicts_with_all = ["team", "apart"])]
    all: bool,
    /// Find the homes on which a team of this size scores most, without leaving any member far behind. No member's
    /// link can land on a teammate's home
    #[arg(long, value_name = "N", value_parser = args::whole(1..=TeamQuery::MAX_SIZE))]
    team: Option<u32>,
    /// How many different sites to offer a team [default: 3 in a table, and 1 in JSON and CSV]
    #[arg(long, value_name = "N", value_parser = args::whole(1..=TeamQuery::MAX_SITES), requires = "team")]
    sites: Option<u32>,
    /// How far a team's homes may be from its middle [default: twice as far as an opening reaches; no limit for placed spawn planets]
    #[arg(long, value_name = "R", value_parser = args::distance, requires = "team")]
    spread: Option<u32>,
    /// The least distance between listed homes [default: 300, less in a dense world; half that for a team]
    #[arg(long, value_name = "D", value_parser = args::distance)]
    apart: Option<u32>,
    #[command(flatten)]
    places: PlaceArgs,
    /// The address that your browser shows once the game has loaded. It makes the links complete
    #[arg(long, value_parser = super::source::game_url)]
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
    near: Option<Place>,
    /// How far from --near a home may be
    #[arg(long, value_name = "R", default_value = "2000", value_parser = args::distance, requires = "near")]
    within: u32,
    /// Leave out the homes in this disc. May be repeated
    #[arg(long, value_name = "X,Y,R")]
    avoid: Vec<Disc>,
    /// Only homes with such planets nearby, as in "3 foundries level 3.. within 2000". FILTER is any mix of types,
    /// levels, kinds of space, biomes, bonuses and artifacts. May be repeated
    #[arg(long, value_name = "COUNT FILTER within R")]
    needs: Vec<Need>,
}

impl PlaceArgs {
    /// A query for the homes that these flags allow, played as `simulation` says.
    pub fn query(&self, map: &Map, simulation: &SimulationArgs) -> Result<Query> {
        let places = Places::of_map(map);
        let avoid = self.avoid.iter().map(|disc| places.find_disc(disc)).collect::<Result<_>>()?;
        let query = Query { avoid, needs: self.needs.clone(), ..simulation.query() };
        Ok(match places.find_if_given(&self.near)? {
            Some(center) => query.within(Region::disc(center, self.within)),
            None => query,
        })
    }
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let map = global.map(&self.map)?;
        let mut scanner = global.scanner();

        let query = Query { apart: self.apart, ..self.places.query(&map, &self.simulation)? };
        let suggestions = global.suggestions(&self.map, &map, &query);
        let listing =
            Listing { map: &map, url: self.url.as_deref(), play: query.play(map.world()), suggestions };
        let is_table = self.listing.format == Format::Table;
        if let Some(size) = self.team {
            let sites = self.sites.unwrap_or(if is_table { USUAL_SITES } else { 1 });
            let team = TeamQuery::of_size(size as usize).sites(sites as usize).query(query);
            let team = self.spread.into_iter().fold(team, TeamQuery::spread);
            let Teams { sites, ranking } = team.find(&map, &mut scanner)?;
            homes::tell_counts(&ranking, &map, &listing.suggestions);
            return if is_table {
                write_escaped(out, |out| write_site_tables(out, &listing, &sites))
            } else {
                self.write_site_data(out, &listing, &sites)
            };
        }

        let query = if self.all { query.all() } else { query.top(self.top as usize) };
        let ranking = query.rank(&map, &mut scanner)?;
        homes::tell_counts(&ranking, &map, &listing.suggestions);
        if is_table {
            return write_escaped(out, |out| listing.write(out, &ranking.homes));
        }
        self.listing.write_data(
            out,
            homes::CSV_COLUMNS,
            ranking.homes.iter().map(|home| Ok(listing.to_json(home))),
        )
    }

    fn write_site_data(&self, out: Out, listing: &Listing, sites: &[Site]) -> Result<()> {
        let rows = (1..).zip(sites).flat_map(|(number, site): (u32, _)| {
            site.members.iter().map(move |home| {
                let mut row = listing.to_json(home);
                row["site"] = number.into();
                row["team_score"] = site.score.into();
                Ok(row)
            })
        });
        self.listing.write_data(out, &[homes::CSV_COLUMNS, &["site", "team_score"]].concat(), rows)
    }
}

fn write_site_tables(out: Out, listing: &Listing, sites: &[Site]) -> io::Result<()> {
    let amount = |score| listing.play.goal.amount(listing.map.world(), score);
    for (index, site) in sites.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        writeln!(
            out,
            "Site {}: {} as a team, and {} if each member plays alone.\n",
            index + 1,
            amount(site.score),
            amount(site.score_apart)
        )?;
        listing.write_table(out, &site.members)?;
    }
    // A home's number in the footnotes refers to the first table.
    let Some(best) = sites.first() else { return Ok(()) };
    let command = listing.suggestions.team_plans(best.members.iter().map(|home| home.planet.at));
    writeln!(out, "\nFor the plans of site 1's members:\n    {command}")?;
    listing.write_footnotes(out, &best.members)
}
