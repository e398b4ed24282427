//! `dfmap keys`

use super::{
    args::{self, GlobalArgs},
    output::{Format, ListFormat, Out, table},
};
use crate::{
    lobby::{KeyTrial, try_keys},
    text::{grouped, percent},
};
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

/// Find terrain keys that give a host a playable, balanced world
///
/// Keys are ranked by their share of spawn ground times how evenly it lies around the origin.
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
    /// The first of them [default: the world's own]
    #[arg(long, value_name = "KEY", value_parser = clap::value_parser!(u64).range(..1 << 53))]
    from: Option<u64>,
    /// How many to list [default: 10 in a table, else all]
    #[arg(long, value_name = "N", value_parser = args::whole(1..=1_000_000))]
    top: Option<u32>,
    #[command(flatten)]
    listing: ListFormat,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let world = global.world(&self.world)?.world;
        let first = self.from.unwrap_or(world.params.spacetype_key).min((1 << 53) - u64::from(self.count));
        let trials = try_keys(&world, first..first + u64::from(self.count))?;
        let top = self.top.unwrap_or(if self.listing.format == Format::Table { 10 } else { self.count });
        let best = &trials[..trials.len().min(top as usize)];

        let columns = ["SPACETYPE_KEY", "spawn_share", "evenness", "score"];
        self.listing.write(out, &columns, best.iter().map(|trial| json!(trial)).collect(), |out| {
            let row = |trial: &KeyTrial| {
                vec![trial.key.to_string(), percent(trial.spawn_share), format!("{:.2}", trial.evenness)]
            };
            table(out, &[">SPACETYPE_KEY", ">spawn ground", ">evenness"], best.iter().map(row))?;
            let barren = trials.iter().filter(|trial| trial.spawn_share == 0.0).count() as u64;
            writeln!(
                out,
                "\n{} of {} keys give no spawn ground within radius {}.",
                grouped(barren),
                grouped(self.count),
                grouped(world.radius())
            )?;
            match best.first().filter(|trial| trial.spawn_share > 0.0) {
                Some(KeyTrial { key, .. }) if world.rule_set.name == "punk" => {
                    writeln!(out, "Paste this under [snark]:\n\nc_space_type_key = {key}")
                }
                Some(KeyTrial { key, .. }) => {
                    writeln!(out, "Paste this under [initializers]:\n\nSPACETYPE_KEY = {key}")
                }
                None => writeln!(out, "Widen the spawn band, or raise the radius."),
            }
        })
    }
}
