//! `dfmap planets`

use super::{
    args::{self, FilterArgs, GlobalArgs},
    output::{Format, ListFormat, Out, scan_command, warn},
};
use crate::{
    geometry::Region,
    map::Map,
    text::{grouped, percent},
    world::{IdPattern, Planet, World},
};
use anyhow::Result;
use serde_json::{Value, json};
use std::path::PathBuf;

#[rustfmt::skip]
const COLUMNS: &[&str] = &[
    "x", "y", "id", "perlin", "biomebase", "space", "biome", "level", "type", "bonuses", "energy_cap",
    "energy_growth", "range", "speed", "defense", "silver_cap", "silver_growth", "pirates", "space_junk",
    "origin", "taken",
];

/// List a map's planets, by x and then by y
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap planets maps/round5.dfmap --level 4..
  dfmap planets maps/round5.dfmap --near -100,6600 --within 800 --type foundry --format csv")]
pub struct Args {
    /// A .dfmap file, or a world whose map is in maps/
    map: PathBuf,
    /// List at most this many planets
    #[arg(long, value_name = "N", value_parser = args::distance)]
    limit: Option<u32>,
    #[command(flatten)]
    listing: ListFormat,
    #[command(flatten)]
    filters: FilterArgs,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let map = global.map(&self.map)?;
        let filter = self.filters.filter()?;
        let world = map.world();
        warn_if_unscanned(&map, filter.regions.last().copied().unwrap_or(world.region()))?;
        let planets = map.select(filter).take(self.limit.map_or(usize::MAX, |limit| limit as usize));
        if self.listing.format != Format::Table {
            return self.listing.write_data(out, COLUMNS, planets.map(|planet| Ok(to_json(world, &planet?))));
        }
        // Widths are fixed, so that rows can be written as they are read.
        writeln!(
            out,
            "       x         y  level  type            space       biome        energy  range    pirates  id                bonuses"
        )?;
        for planet in planets {
            writeln!(out, "{}", table_row(world, &planet?))?;
        }
        Ok(())
    }
}

fn table_row(world: &World, planet: &Planet) -> String {
    let Planet { at, id, level, kind, space, biome, bonuses, .. } = planet;
    let stats = world.stats(planet);
    let facts = format!("{:>8}  {:>8}  {level:>5}  {kind:14}  {space:10}  {biome:9}", at.x, at.y);
    let figures = format!("{:>8}  {:>5}  {:>9}", stats.energy_cap / 1000, stats.range, stats.pirates / 1000);
    let bonuses: String = bonuses.iter().map(|bonus| format!("  {bonus}")).collect();
    format!("{facts}  {figures}  {}{bonuses}", IdPattern::shortened(*id))
}

/// An area that was never scanned must not pass for empty. What lies outside the world does not count.
pub fn warn_if_unscanned(map: &Map, region: Region) -> Result<()> {
    let scanned = map.coverage()?;
    let radius = map.world().radius();
    let command = scan_command(map.path(), region);
    match scanned.share_inside(region, radius) {
        None if !scanned.covers(region) => warn(format!(
            "that region lies outside the world's radius of {}, and is not scanned. To add it: {command}",
            grouped(radius)
        )),
        Some(share) if !scanned.covers_inside(region, radius) => {
            let what = if region == map.world().region() { "the world" } else { "that region" };
            warn(format!(
                "only {} of {what} is scanned, and the rest is unknown. To add it: {command}",
                percent(share)
            ));
        }
        _ => {}
    }
    Ok(())
}

fn to_json(world: &World, planet: &Planet) -> Value {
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
    row
}
