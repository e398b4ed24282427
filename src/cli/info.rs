//! `dfmap info`

use super::{
    args::GlobalArgs,
    output::{Out, ReportFormat, table},
    source::LoadedWorld,
};
use crate::{
    map::{self, Map},
    text::{grouped, percent},
    world::World,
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
  dfmap info maps/round5.dfmap --format json")]
pub struct Args {
    /// A preset, a configuration file, -, a map, a contract's address or a lobby's link
    world: PathBuf,
    #[command(flatten)]
    report: ReportFormat,
}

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
        let (coverage, levels, world) = (map.coverage()?, map.level_counts()?, map.world().region());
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

        let mut fields = world.config.values.clone();
        let more = json!({
            "name": name,
            "rules": world.rule_set.name,
            "world_radius": world.radius(),
            "inner_radius": world.rules.radii().inner,
            "assumed": world.config.assumed,
            "contract": world.chain.address.as_ref().map(ToString::to_string),
            "taken": world.chain.taken.len(),
            "revealed": world.chain.revealed.len(),
        });
        fields.extend(
            [more, json!(contents)]
                .iter()
                .filter_map(Value::as_object)
                .flatten()
                .map(|(key, value)| (key.clone(), value.clone())),
        );
        self.report.write(out, &fields, |out| {
            write_world(out, &world, &name)?;
            contents.map_or(Ok(()), |contents| contents.write(out))
        })
    }
}

fn write_world(out: Out, world: &World, name: &str) -> io::Result<()> {
    let radii = world.rules.radii();
    let inner =
        if radii.inner > 0 { format!(", inner radius {}", grouped(radii.inner)) } else { String::new() };
    writeln!(out, "{name}: {} rules, radius {}{inner}", world.rule_set.name, grouped(radii.outer))?;
    if let Some(address) = &world.chain.address {
        writeln!(
            out,
            "Contract {address}: {} planets taken, {} revealed",
            world.chain.taken.len(),
            world.chain.revealed.len()
        )?;
    }
    writeln!(out)?;
    let row = |(key, value): (&String, &Value)| {
        let note = if world.config.assumed.contains(key) { "  (assumed)" } else { "" };
        let text = match value.as_array() {
            Some(planets) if key.ends_with("PLANETS") => planets.len().to_string(),
            Some(lists) if lists.iter().any(Value::is_array) => {
                return vec![
                    key.clone(),
                    lists
                        .iter()
                        .fold(format!("by space type:{note}"), |text, list| format!("{text}\n{list}")),
                ];
            }
            _ => value.to_string(),
        };
        vec![key.clone(), text + note]
    };
    table(out, &["key", "value"], world.config.values.iter().map(row))
}
