//! `dfmap planets`

use super::{
    args::{self, FilterArgs, GlobalArgs},
    output::{Format, ListFormat, Out, scan_command, warn},
};
use crate::{
    geometry::Region,
    map::Map,
    text::percent,
    world::{Planet, World},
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
    /// Stop after this many
    #[arg(long, value_name = "N", value_parser = args::distance)]
    limit: Option<u32>,
    #[command(flatten)]
    listing: ListFormat,
    #[command(flatten)]
    filters: FilterArgs,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let (map, filter) = (global.map(&self.map)?, self.filters.filter()?);
        warn_if_unscanned(&map, filter.regions.last().copied().unwrap_or(map.world().region()))?;
        let (world, planets) =
            (map.world(), map.select(filter).take(self.limit.map_or(usize::MAX, |limit| limit as usize)));
        if self.listing.format != Format::Table {
            return self.listing.write_data(out, COLUMNS, planets.map(|planet| Ok(to_json(world, &planet?))));
        }
        // Widths are fixed, so that rows can be written as they are read.
        writeln!(
            out,
            "       x         y  level  type            space       biome        energy  range    pirates  id                bonuses"
        )?;
        for planet in planets {
            let planet = planet?;
            let (Planet { at, level, kind, space, biome, .. }, stats) = (planet, world.stats(&planet));
            let (cap, pirates, id) = (stats.energy_cap / 1000, stats.pirates / 1000, planet.id.to_string());
            let bonuses: String = planet.bonuses.iter().map(|bonus| format!("  {bonus}")).collect();
            let facts = format!("{:>8}  {:>8}  {level:>5}  {kind:14}  {space:10}  {biome:9}", at.x, at.y);
            writeln!(
                out,
                "{facts}  {cap:>8}  {:>5}  {pirates:>9}  {}..{}{bonuses}",
                stats.range,
                &id[..10],
                &id[60..]
            )?;
        }
        Ok(())
    }
}

/// Ground that was never scanned must not pass for empty.
pub fn warn_if_unscanned(map: &Map, region: Region) -> Result<()> {
    let coverage = map.coverage()?;
    if !coverage.covers(region) {
        let (share, what) = (
            coverage.cells_in(region) as f64 / region.cells() as f64,
            if region == map.world().region() { "the world" } else { "that region" },
        );
        warn(format!(
            "only {} of {what} is scanned, and the rest is unknown. To add it: {}",
            percent(share),
            scan_command(map.path(), region)
        ));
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
    row["taken"] = world.chain.taken.contains(id).into();
    row
}
