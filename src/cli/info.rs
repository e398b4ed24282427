//! `dfmap info`

use super::{
    args::GlobalArgs,
    homes::what_was_scored,
    output::{Out, ReportFormat, escaped, table},
    source::LoadedWorld,
};
use crate::{
    game::world::{World, WorldInfo},
    play::sim::Goal,
    store::map::MapContents,
    text::{
        counted, grouped, hours_and_minutes, is_ambiguous_number, percent, span, whole_number,
        with_ascii_punctuation,
    },
};
use anyhow::Result;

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
    /// The world: a preset's name, a configuration file, a map, a contract's address, a lobby's link, or -
    /// for standard input
    world: PathBuf,
    /// Your hashes a second, such as 500k or 60M; used to estimate how long it takes to reveal the whole
    /// world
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

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let LoadedWorld { world, name, map, .. } = global.world(&self.world)?;
        let contents = map.map(|map| map.contents()).transpose()?;
        let info = world.info();

        let overview = json!({
            "name": name,
            "rules": info.rules,
            "hash": info.hash,
            "hash_proved": info.is_hash_proved,
            "world_radius": info.radius,
            "inner_radius": info.inner_radius,
            "scored_goals": Goal::scored_in(&world),
            "default_goal": Goal::default_for(&world),
            "default_pace": world.usual_pace(),
            "predictable_artifacts": world.has_predictable_artifacts(),
            "assumed": info.assumed_keys,
            "contract": info.contract,
            "gameUrl": world.game_url(),
            "taken": info.taken.unwrap_or(0),
            "revealed": info.revealed,
            "expected_planets": info.expected_planets,
            "hash_rate": self.rate,
            "reveal_seconds": info.cells / self.rate,
        });
        let mut fields = info.keys.clone();
        for part in [overview, json!(contents)] {
            if let Value::Object(more) = part {
                fields.extend(more);
            }
        }
        self.report.write(out, &fields, |out| {
            write_overview(out, &world, &info, &escaped(&name))?;
            write_size(out, &info, self.rate)?;
            if let Some(contents) = &contents {
                write_contents(out, contents)?;
            }
            write_keys(out, &info)
        })
    }
}

fn write_overview(out: Out, world: &World, info: &WorldInfo, name: &str) -> io::Result<()> {
    write!(out, "{name}: {} rules, radius {}", info.rules, grouped(info.radius))?;
    if info.inner_radius > 0 {
        write!(out, ", inner radius {}", grouped(info.inner_radius))?;
    }
    if let Some(layer) = info.layer {
        write!(out, ", layer {layer}")?;
    }
    let evidence = if info.is_hash_proved { "proved by originId" } else { "inferred from the configuration" };
    writeln!(out, "\nHash: {}, {evidence}", info.hash)?;
    let scored = what_was_scored(world).unwrap_or("dfmap does not know what this round scores");
    let pace = hours_and_minutes(world.usual_pace().0);
    writeln!(out, "{scored}. The defaults are --for {} and --pace {pace}.", Goal::default_for(world))?;
    if let Some(url) = world.game_url() {
        writeln!(out, "Game: {url}")?;
    }
    if let Some(address) = &info.contract {
        writeln!(out, "Contract: {address}")?;
    }
    if let Some(taken) = info.taken {
        writeln!(out, "In play: {} taken, {} revealed", counted(taken, "planet"), grouped(info.revealed))?;
    }
    Ok(())
}

fn write_size(out: Out, info: &WorldInfo, hash_rate: f64) -> io::Result<()> {
    let layers = info.depth.map_or(String::new(), |depth| format!(" in {}", counted(depth.into(), "layer")));
    let seconds = info.cells / hash_rate;
    writeln!(
        out,
        "Size: about {} planets{layers}. Revealing them all takes {} at {} hashes a second\n",
        grouped(info.expected_planets as i128),
        if seconds < 1.0 { "under a second".into() } else { span(seconds) },
        grouped(hash_rate as u64)
    )
}

fn write_contents(out: Out, contents: &MapContents) -> io::Result<()> {
    writeln!(
        out,
        "Scanned: {} cells, {} of the world",
        grouped(contents.cells),
        percent(contents.world_share)
    )?;
    if contents.imported_cells > 0 {
        writeln!(
            out,
            "Imported from game files: {} cells. They may lack planets until you run `dfmap verify --rescan --repair`",
            grouped(contents.imported_cells)
        )?;
    }
    if contents.missing_cells > 0 {
        writeln!(out, "Asked for and not yet scanned: {} cells", grouped(contents.missing_cells))?;
    }
    writeln!(out, "Planets: {}\n", grouped(contents.planets))?;
    let row = |(level, &count): (u8, &u64)| vec![level.to_string(), grouped(count)];
    table(out, &[">level", ">planets"], (0..).zip(&contents.levels).map(row))?;
    writeln!(out)
}

fn write_keys(out: Out, info: &WorldInfo) -> io::Result<()> {
    let row = |(key, value): (&String, &Value)| {
        let note = if info.assumed_keys.contains(key) { "  (assumed)" } else { "" };
        let text = match value.as_array() {
            Some(planets) if key.to_uppercase().ends_with("PLANETS") => format!("{}{note}", planets.len()),
            Some(lists) if lists.iter().any(Value::is_array) => {
                lists.iter().fold(format!("by space type:{note}"), |text, list| format!("{text}\n{list}"))
            }
            _ => format!("{value}{note}"),
        };
        vec![key.clone(), text]
    };
    table(out, &["key", "value"], info.keys.iter().map(row))
}
