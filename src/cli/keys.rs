//! `dfmap keys`

use super::{
    args::{self, GlobalArgs},
    output::{Format, ListFormat, Out, table},
    progress,
};
use crate::{
    game::world::World,
    play::lobby::{KEY_LIMIT, KeyTrial, try_keys},
    text::{grouped, percent},
};
use anyhow::Result;
use serde_json::json;
use std::{
    hash::{BuildHasher, RandomState},
    io,
    path::PathBuf,
};

/// Find terrain keys that give a host a playable, balanced world
///
/// Keys are ranked by how much of the world players can spawn in, times how evenly that lies around
/// the origin.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap keys darkforest.toml --try 1000
  dfmap keys darkforest.toml --all-keys
  dfmap keys round5 --world-radius 5000 --try 200 --from 1")]
pub struct Args {
    /// A preset, a configuration file, -, a map, a contract's address or a lobby's link
    world: PathBuf,
    /// How many keys to try
    #[arg(long = "try", value_name = "N", default_value = "1000", value_parser = args::whole(1..=1_000_000))]
    count: u32,
    /// The first terrain key to try [default: the world's own or, with --all-keys, a random one]
    #[arg(long, value_name = "KEY", value_parser = |text: &str| args::whole_in(&(0..=KEY_LIMIT - 1), text))]
    from: Option<u64>,
    /// Give each terrain key new planet and biome keys too, so that no one can have mapped the world before
    #[arg(long)]
    all_keys: bool,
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
        let usual_first = if self.all_keys {
            RandomState::new().hash_one(0) % KEY_LIMIT
        } else {
            world.params.spacetype_key
        };
        let first = self.from.unwrap_or(usual_first).min(KEY_LIMIT - count);
        let mut trials = try_keys(&world, first..first + count, &progress::monitor())?;
        if self.all_keys {
            trials = trials.into_iter().map(KeyTrial::with_all_keys_new).collect();
        }
        let top = self.top.unwrap_or(if self.listing.format == Format::Table { 10 } else { self.count });
        let best = &trials[..trials.len().min(top as usize)];

        let columns =
            ["SPACETYPE_KEY", "spawn_share", "evenness", "score", "PLANETHASH_KEY", "BIOMEBASE_KEY"];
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
                Some(trial) => write_advice(out, &world, trial, self.all_keys),
                None => writeln!(out, "Widen the spawn band, or raise the radius."),
            }
        })
    }
}

fn write_advice(out: Out, world: &World, trial: &KeyTrial, all_keys: bool) -> io::Result<()> {
    let instruction = world.fork.config_file.where_to_paste_keys;
    let [planet, space, biome] = world.fork.config_file.hash_key_names;
    writeln!(out, "{instruction}\n\n{space} = {}", trial.key)?;
    if all_keys {
        writeln!(out, "{planet} = {}\n{biome} = {}", trial.planet_key, trial.biome_key)?;
        if world.params.planned_planets().next().is_some() {
            writeln!(
                out,
                "\nNew keys change each placed planet's id, perlin and bonuses: place them again."
            )?;
        }
    }
    if !world.version.hash_keys.is_empty() {
        writeln!(
            out,
            "\ndfmap knows this version by its keys, so with a new one add --set RULES_VERSION={}",
            world.version.name
        )?;
    }
    Ok(())
}
