//! `dfmap keys`

use super::{
    args::{self, GlobalArgs},
    output::{Format, ListFormat, Out, table},
    progress,
};
use crate::{
    lobby::{KeyTrial, try_keys},
    text::{grouped, percent},
    world::{Version, World},
};
use anyhow::Result;
use serde_json::json;
use std::{io, path::PathBuf};

/// Find terrain keys that give a host a playable, balanced world
///
/// Keys are ranked by how much of the world players can spawn in, times how evenly that lies around
/// the origin.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap keys darkforest.toml --try 1000
  dfmap keys round5 --world-radius 5000 --try 200 --from 1")]
pub struct Args {
    /// A preset, a configuration file, -, a map, a contract's address or a lobby's link
    world: PathBuf,
    /// How many keys to try
    #[arg(long = "try", value_name = "N", default_value = "1000", value_parser = args::whole(1..=1_000_000))]
    count: u32,
    /// The first key to try [default: the world's own]
    #[arg(long, value_name = "KEY", value_parser = clap::value_parser!(u64).range(..1 << 53))]
    from: Option<u64>,
    /// How many keys to list [default: 10 in a table, else all]
    #[arg(long, value_name = "N", value_parser = args::whole(1..=1_000_000))]
    top: Option<u32>,
    #[command(flatten)]
    listing: ListFormat,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let world = global.world(&self.world)?.world;
        let count = u64::from(self.count);
        let first = self.from.unwrap_or(world.params.spacetype_key).min((1 << 53) - count);
        let trials = try_keys(&world, first..first + count, &progress::monitor())?;
        let top = self.top.unwrap_or(if self.listing.format == Format::Table { 10 } else { self.count });
        let best = &trials[..trials.len().min(top as usize)];

        let columns = ["SPACETYPE_KEY", "spawn_share", "evenness", "score"];
        self.listing.write(out, &columns, best.iter().map(|trial| json!(trial)).collect(), |out| {
            let row = |trial: &KeyTrial| {
                vec![trial.key.to_string(), percent(trial.spawn_share), format!("{:.2}", trial.evenness)]
            };
            table(out, &[">SPACETYPE_KEY", ">spawn area", ">evenness"], best.iter().map(row))?;
            let without_area = trials.iter().filter(|trial| trial.spawn_share == 0.0).count() as u64;
            writeln!(
                out,
                "\n{} of {} keys leave nowhere to spawn within radius {}.",
                grouped(without_area),
                grouped(count),
                grouped(world.radius())
            )?;
            match best.first().filter(|trial| trial.spawn_share > 0.0) {
                Some(trial) => write_advice(out, &world, trial.key),
                None => writeln!(out, "Widen the spawn band, or raise the radius."),
            }
        })
    }
}

fn write_advice(out: Out, world: &World, key: u64) -> io::Result<()> {
    match world.rule_set.name {
        "punk" => writeln!(out, "Paste this under [snark]:\n\nc_space_type_key = {key}"),
        "aztec" => writeln!(out, "Deploy with this key:\n\nSPACETYPE_KEY = {key}"),
        _ => writeln!(out, "Paste this under [initializers]:\n\nSPACETYPE_KEY = {key}"),
    }?;
    if world.version != world.rule_set.latest_version && world.version != Version::BeforeRound5 {
        writeln!(
            out,
            "\ndfmap knows this version by its keys, so with a new one add --set RULES_VERSION={}",
            world.version
        )?;
    }
    Ok(())
}
