//! `dfmap planets`

use super::{
    Usage,
    args::{self, FilterArgs, GlobalArgs, Places},
    empire,
    output::{Format, ListFormat, Out, scan_command, table, warn},
    progress,
};
use crate::{
    game::world::{Empire, IdPattern, Planet, World},
    geometry::{Coord, PlaceSet},
    report::Error,
    store::map::{Group, Map, PlanetQuery, Unscanned},
    text::{grouped, percent},
};
use anyhow::{Result, bail};
use clap::{ValueEnum, builder::Resettable};
use serde_json::{Value, json};
use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

#[rustfmt::skip]
const COLUMNS: &[&str] = &[
    "x", "y", "id", "perlin", "biomebase", "space", "biome", "level", "type", "bonuses", "energy_cap",
    "energy_growth", "range", "speed", "defense", "silver_cap", "silver_growth", "pirates", "space_junk",
    "origin", "taken",
];

/// List a map's planets, or find groups of matching planets that lie close together
#[derive(clap::Args)]
#[command(mut_arg("near", |near| {
    near.requires(Resettable::Reset).help("Measure distances from this place. With --within, list only the planets within that distance")
}))]
#[command(mut_arg("within", |within| {
    within.requires(Resettable::Reset).help("The greatest distance from --near or, with --mine, from your nearest planet")
}))]
#[command(after_help = "\
Examples:
  dfmap planets maps/round5.dfmap --level 4..
  dfmap planets maps/round5.dfmap --near -100,6600 --within 800 --type foundry --format csv
  dfmap planets maps/round5.dfmap --near -100,6600 --type rip --sort distance --limit 5
  dfmap planets maps/round5.dfmap --mine dfmap-empire.json --within 1500 --level 3..
  dfmap planets maps/round5.dfmap --type foundry --level 2.. --group 3 --spread 500")]
pub struct Args {
    /// The map: a .dfmap file, or a world whose map is in the maps folder
    map: PathBuf,
    /// List at most this many planets, or this many groups
    #[arg(long, value_name = "N", value_parser = args::distance)]
    limit: Option<u32>,
    /// How to sort the planets. Distances are from --near or --center, or else from --mine, or else from 0,0
    /// [default: by distance with --mine, and otherwise by x and then by y]
    #[arg(long, value_name = "BY", ignore_case = true)]
    sort: Option<Order>,
    /// Show each planet's owner, and its distance from your nearest planet. For FILE, see `dfmap route --help`
    #[arg(long, value_name = "FILE", conflicts_with = "group")]
    mine: Option<PathBuf>,
    /// List the places that have at least this many matching planets within --spread. The largest groups come
    /// first
    #[arg(long, value_name = "N", value_parser = args::whole(1..=1_000_000), conflicts_with = "sort")]
    group: Option<u32>,
    /// How far a group's planets may be from its place [default: 1000 at the usual rarities, less where planets are
    /// denser, and more where they are sparser]
    #[arg(long, value_name = "R", value_parser = args::distance, requires = "group")]
    spread: Option<u32>,
    #[command(flatten)]
    listing: ListFormat,
    #[command(flatten)]
    filters: FilterArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Order {
    /// The nearest first
    Distance,
    /// The highest level first, and then the nearest
    Level,
}

/// What a list shows besides each planet's own facts.
struct Extras<'a> {
    /// Distances are listed only if there are places to measure them from.
    measured_from: Option<PlaceSet>,
    empire: Option<&'a Empire>,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        if self.sort.is_none() && self.filters.has_near_without_within() {
            bail!(Usage("--near needs --within R, or --sort distance".into()));
        }
        let around_empire = self.filters.within_without_near();
        if around_empire.is_some() && self.mine.is_none() {
            bail!(Usage("--within needs --near X,Y, or --mine FILE".into()));
        }
        let map = global.map(&self.map)?;
        let empire = empire::read_if_given(&self.mine, map.world())?;
        let places = Places::of_map(&map);
        let filter = self.filters.filter(&places)?;
        let center = self.filters.center(&places)?;
        let monitor = progress::monitor();
        let task = monitor.task("Reading planets", "planet", None);
        let mut query = self.ordered(PlanetQuery::matching(filter), center, empire.as_ref());
        if let Some((empire, distance)) = empire.as_ref().zip(around_empire) {
            query = query.near_empire(empire, distance);
        }
        warn_if_unscanned(&map, query.unscanned(&map)?);
        if let Some(least) = self.group {
            drop(task);
            let spread = self.spread.unwrap_or_else(|| Group::default_radius(map.world()));
            let groups = query.groups(&map, least as usize, spread, &monitor)?;
            return self.write_groups(out, &groups, spread);
        }
        let mut planets = query.list(&map).peekable();
        // Read the first planet now, so that a damaged map is refused before the heading is written.
        planets.next_if(Result::is_err).transpose()?;
        // Rows on a terminal show progress by themselves, and a bar would be drawn among them.
        let task = (!io::stdout().is_terminal()).then_some(task);
        let planets = planets.map(|planet| task.as_ref().map_or(Ok(()), |task| task.advance(1)).and(planet));
        let measured_from = match (center, &empire) {
            (Some(center), _) => Some(PlaceSet::new([center])),
            (None, Some(empire)) => Some(empire.place_set()),
            (None, None) => self.sort.map(|_| PlaceSet::new([Coord::ORIGIN])),
        };
        self.write_planets(out, map.world(), &Extras { measured_from, empire: empire.as_ref() }, planets)
    }

    fn ordered(&self, query: PlanetQuery, center: Option<Coord>, empire: Option<&Empire>) -> PlanetQuery {
        let order = self.sort.or(empire.map(|_| Order::Distance));
        let query = match (order, empire.filter(|_| center.is_none())) {
            (None, _) => query,
            (Some(Order::Distance), Some(empire)) => query.nearest_to_empire_first(empire),
            (Some(Order::Level), Some(empire)) => query.largest_near_empire_first(empire),
            (Some(Order::Distance), None) => query.nearest_first(center.unwrap_or(Coord::ORIGIN)),
            (Some(Order::Level), None) => query.largest_first(center.unwrap_or(Coord::ORIGIN)),
        };
        if let Some(limit) = self.limit { query.limit(limit as usize) } else { query }
    }

    fn write_planets(
        &self,
        out: Out,
        world: &World,
        extras: &Extras,
        planets: impl Iterator<Item = Result<Planet, Error>>,
    ) -> Result<()> {
        if self.listing.format != Format::Table {
            let mut columns = COLUMNS.to_vec();
            columns.extend(extras.measured_from.as_ref().map(|_| "distance"));
            columns.extend(extras.empire.iter().flat_map(|_| ["mine", "owner"]));
            columns.extend(world.has_predictable_artifacts().then_some("artifact"));
            let rows = planets.map(|planet| Ok(to_json(world, &planet?, extras)));
            return self.listing.write_data(out, &columns, rows);
        }
        // Widths are fixed, so that rows can be written as they are read.
        writeln!(
            out,
            "       x         y{}{}  level  type            space       biome        energy  range    pirates  id                {}",
            extras.measured_from.as_ref().map_or("", |_| "  distance"),
            extras.empire.map_or("", |_| "  owner     "),
            if world.has_predictable_artifacts() { "bonuses and artifact" } else { "bonuses" }
        )?;
        for planet in planets {
            writeln!(out, "{}", table_row(world, &planet?, extras))?;
        }
        Ok(())
    }

    fn write_groups(&self, out: Out, groups: &[Group], spread: u32) -> Result<()> {
        const MOST_IN_A_ROW: usize = 6;
        let group_json = |group: &Group| {
            let Coord { x, y } = group.center;
            json!({"x": x, "y": y, "count": group.members.len(), "radius": group.radius(), "planets": group.members})
        };
        let row = |group: &Group| {
            let members = &group.members;
            let nearest: Vec<_> = members.iter().take(MOST_IN_A_ROW).map(Coord::to_string).collect();
            let more = if members.len() > MOST_IN_A_ROW { " ..." } else { "" };
            vec![
                group.center.to_string(),
                members.len().to_string(),
                grouped(group.radius()),
                nearest.join(" ") + more,
            ]
        };
        self.listing.write(
            out,
            &["x", "y", "count", "radius"],
            groups.iter().map(group_json).collect(),
            |out| {
                if groups.is_empty() {
                    return writeln!(
                        out,
                        "No scanned planet has that many matching planets within {}.",
                        grouped(spread)
                    );
                }
                table(out, &["place", ">planets", ">within", "nearest first"], groups.iter().map(row))
            },
        )
    }
}

fn table_row(world: &World, planet: &Planet, extras: &Extras) -> String {
    let Planet { at, id, level, kind, space, biome, bonuses, .. } = planet;
    let stats = world.stats(planet);
    let distance =
        extras.measured_from.as_ref().map_or(String::new(), |from| format!("  {:>8.0}", from.distance(*at)));
    let owner =
        extras.empire.map_or(String::new(), |empire| format!("  {:10.10}", empire.owner(*at).unwrap_or("-")));
    let facts =
        format!("{:>8}  {:>8}{distance}{owner}  {level:>5}  {kind:14}  {space:10}  {biome:9}", at.x, at.y);
    let figures = format!("{:>8}  {:>5}  {:>9}", stats.energy_cap / 1000, stats.range, stats.pirates / 1000);
    let bonuses: String = bonuses.iter().map(|bonus| format!("  {bonus}")).collect();
    let artifact = world.artifact(planet).map_or(String::new(), |artifact| format!("  ({artifact})"));
    format!("{facts}  {figures}  {}{bonuses}{artifact}", IdPattern::shortened(*id))
}

/// Warns that a list may be incomplete, so that the user does not take an unscanned area for an empty area.
pub fn warn_if_unscanned(map: &Map, unscanned: Option<Unscanned>) {
    let Some(Unscanned { region, scanned_share, to_scan }) = unscanned else { return };
    let world = map.world();
    let problem = match scanned_share {
        None => format!(
            "that region lies outside the world's radius of {}, and is not scanned",
            grouped(world.radius())
        ),
        Some(share) => {
            let what = if region == world.region() { "the world" } else { "that region" };
            format!("only {} of {what} is scanned, and the rest is unknown", percent(share))
        }
    };
    warn(format!("{problem}. To add it: {}", scan_command(map.path(), to_scan)));
}

fn to_json(world: &World, planet: &Planet, extras: &Extras) -> Value {
    let Planet { at, id, perlin, biomebase, space, biome, level, kind, bonuses, origin } = planet;
    let mut row = json!({
        "x": at.x, "y": at.y, "id": id, "perlin": perlin, "biomebase": biomebase,
        "space": space, "biome": biome, "level": level, "type": kind, "bonuses": Vec::from_iter(*bonuses),
    });
    let stats = world.stats(planet);
    for (name, value) in stats.in_display_units() {
        row[name] = value.into();
    }
    row["space_junk"] = stats.junk.into();
    row["origin"] = json!(origin);
    row["taken"] = world.is_taken(planet).into();
    row["artifact"] = json!(world.artifact(planet));
    if let Some(places) = &extras.measured_from {
        row["distance"] = places.distance(*at).into();
    }
    if let Some(empire) = extras.empire {
        row["mine"] = empire.planets.contains_key(at).into();
        row["owner"] = empire.owner(*at).into();
    }
    row
}
