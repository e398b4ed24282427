//! `dfmap info`

use super::{
    args::GlobalArgs,
    homes::what_was_scored,
    output::{Out, ReportFormat, escaped, table},
    source::LoadedWorld,
};
use crate::{
    game::{
        hash::{KeyedHash, Mimc},
        world::{Origin, World},
    },
    play::sim::Goal,
    store::map::{self, Map},
    text::{counted, grouped, is_ambiguous_number, percent, span, whole_number, with_ascii_punctuation},
};
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use std::{io, path::PathBuf};

/// Show a world's parameters, and what a map holds
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap info darkforest.toml
  dfmap info round5 --joined 300
  dfmap info round5 --set DEPTH=10000 --rate 60M
  dfmap info maps/round5.dfmap --format json")]
pub struct Args {
    /// A preset, a configuration file, -, a map, a contract's address or a lobby's link
    world: PathBuf,
    /// Hashes a second, such as 500k or 60M, for the time that it takes to reveal the whole world
    #[arg(long, value_name = "RATE", default_value = "10M", value_parser = hash_rate)]
    rate: f64,
    #[command(flatten)]
    report: ReportFormat,
}

fn hash_rate(text: &str) -> Result<f64, String> {
    let text =
        with_ascii_punctuation(text).trim().to_ascii_lowercase().trim_end_matches("/s").replace('_', "");
    let number =
        |text: &str| whole_number(text).map(|number| number as f64).or_else(|| text.trim().parse().ok());
    let prefixes = [("k", 1e3), ("m", 1e6), ("g", 1e9), ("t", 1e12), ("", 1.0)];
    let rate =
        prefixes.into_iter().find_map(|(prefix, factor)| Some(number(text.strip_suffix(prefix)?)? * factor));
    rate.filter(|rate| !is_ambiguous_number(&text) && (1.0..=1e18).contains(rate))
        .ok_or_else(|| "expected hashes a second, from 1 up, such as 500k or 60M".into())
}

/// What a map holds.
#[derive(Serialize)]
struct Contents {
    cells: u64,
    planets: u64,
    /// Planets by level.
    levels: Vec<u64>,
    /// The share of the world that is scanned.
    world_share: f64,
    imported_cells: u64,
    missing_cells: u64,
}

impl Contents {
    fn of(map: &Map) -> Result<Self> {
        let coverage = map.coverage()?;
        let levels = map.level_counts()?;
        let world = map.world().region();
        Ok(Self {
            cells: coverage.cells(),
            planets: levels.iter().sum(),
            levels,
            world_share: coverage.cells_in(world) as f64 / world.cells() as f64,
            imported_cells: map.coverage_from(map::CoverageSource::Imported)?.cells(),
            missing_cells: map.missing_cells(&coverage)?,
        })
    }

    fn write(&self, out: Out) -> io::Result<()> {
        writeln!(
            out,
            "\nScanned: {} cells, {} of the world",
            grouped(self.cells),
            percent(self.world_share)
        )?;
        if self.imported_cells > 0 {
            let cells = grouped(self.imported_cells);
            writeln!(
                out,
                "Imported from game files: {cells} cells, which may lack planets until `dfmap verify --rescan --repair`"
            )?;
        }
        if self.missing_cells > 0 {
            writeln!(out, "Asked for and not yet scanned: {} cells", grouped(self.missing_cells))?;
        }
        writeln!(out, "Planets: {}\n", grouped(self.planets))?;
        table(
            out,
            &[">level", ">planets"],
            (0..).zip(&self.levels).map(|(level, &count): (u8, _)| vec![level.to_string(), grouped(count)]),
        )
    }
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let LoadedWorld { world, name, map, .. } = global.world(&self.world)?;
        let contents = map.as_ref().map(Contents::of).transpose()?;
        let size = Size::of(&world, self.rate);

        let overview = json!({
            "name": name,
            "rules": world.fork.name,
            "hash": world.hash().to_string(),
            "hash_proved": world.params.origin_id.is_some(),
            "world_radius": world.radius(),
            "inner_radius": world.rules.radii().inner,
            "scored_goals": Goal::scored_in(&world),
            "assumed": world.config.assumed,
            "contract": world.chain.contract().as_ref().map(ToString::to_string),
            "gameUrl": world.game_url(),
            "taken": world.chain.taken.len(),
            "revealed": revealed_count(&world),
        });
        let mut fields = world.config.values.clone();
        for part in [overview, json!(size), json!(contents)] {
            if let Value::Object(more) = part {
                fields.extend(more);
            }
        }
        self.report.write(out, &fields, |out| {
            write_overview(out, &world, &escaped(&name))?;
            size.write(out, &world)?;
            write_keys(out, &world)?;
            contents.map_or(Ok(()), |contents| contents.write(out))
        })
    }
}

/// How much there is to find in a world, in all its layers.
#[derive(Serialize)]
struct Size {
    expected_planets: f64,
    hash_rate: f64,
    /// The time that it takes to hash every cell at that rate.
    reveal_seconds: f64,
}

impl Size {
    fn of(world: &World, hash_rate: f64) -> Self {
        let cells = world.cells_in_all_layers();
        Self {
            expected_planets: (cells * world.planet_chance()).round(),
            hash_rate,
            reveal_seconds: cells / hash_rate,
        }
    }

    fn write(&self, out: Out, world: &World) -> io::Result<()> {
        let layers = world
            .params
            .depth
            .map_or(String::new(), |depth| format!(" in {}", counted(depth.into(), "layer")));
        writeln!(
            out,
            "Size: about {} planets{layers}. Revealing them all takes {} at {} hashes a second\n",
            grouped(self.expected_planets as i128),
            if self.reveal_seconds < 1.0 { "under a second".into() } else { span(self.reveal_seconds) },
            grouped(self.hash_rate as u64)
        )
    }
}

fn revealed_count(world: &World) -> u64 {
    world.known_planets().iter().filter(|planet| planet.origin == Origin::Revealed).count() as u64
}

fn write_overview(out: Out, world: &World, name: &str) -> io::Result<()> {
    let radii = world.rules.radii();
    write!(out, "{name}: {} rules, radius {}", world.fork.name, grouped(radii.outer))?;
    if radii.inner > 0 {
        write!(out, ", inner radius {}", grouped(radii.inner))?;
    }
    if let KeyedHash::Mimc(Mimc { layer: Some(layer), .. }) = world.hash() {
        write!(out, ", layer {layer}")?;
    }
    let evidence = if world.params.origin_id.is_some() {
        "proved by originId"
    } else {
        "inferred from the configuration"
    };
    writeln!(out, "\nHash: {}, {evidence}", world.hash())?;
    if let Some(scored) = what_was_scored(world) {
        writeln!(out, "{scored}")?;
    }
    if let Some(url) = world.game_url() {
        writeln!(out, "Game: {url}")?;
    }
    if let Some(address) = world.chain.contract() {
        writeln!(out, "Contract: {address}")?;
    }
    if world.chain.knows_taken {
        let taken = counted(world.chain.taken.len() as u64, "planet");
        writeln!(out, "In play: {taken} taken, {} revealed", grouped(revealed_count(world)))?;
    }
    Ok(())
}

fn write_keys(out: Out, world: &World) -> io::Result<()> {
    let row = |(key, value): (&String, &Value)| {
        let note = if world.config.assumed.contains(key) { "  (assumed)" } else { "" };
        let text = match value.as_array() {
            Some(planets) if key.to_uppercase().ends_with("PLANETS") => format!("{}{note}", planets.len()),
            Some(lists) if lists.iter().any(Value::is_array) => {
                lists.iter().fold(format!("by space type:{note}"), |text, list| format!("{text}\n{list}"))
            }
            _ => format!("{value}{note}"),
        };
        vec![key.clone(), text]
    };
    table(out, &["key", "value"], world.config.values.iter().map(row))
}
