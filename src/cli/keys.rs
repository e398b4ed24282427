//! `dfmap keys`

use super::{
    args::{self, GlobalArgs},
    output::{Format, ListFormat, Out, table},
    progress,
};
use crate::{
    game::world::World,
    play::lobby::{KeySearch, KeyTrial},
    text::{grouped, percent},
};
use anyhow::Result;
use serde_json::json;
use std::{io, path::PathBuf};

/// Find terrain keys that give a host a playable, balanced world
///
/// A key ranks higher if players can spawn in more of the world, and if that spawn area lies more evenly
/// around the origin.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap keys darkforest.toml --try 1000
  dfmap keys darkforest.toml --all-keys
  dfmap keys round5 --world-radius 5000 --try 200 --from 1")]
pub struct Args {
    /// The world: a preset's name, a configuration file, a map, a contract's address, a lobby's link, or -
    /// for standard input
    world: PathBuf,
    /// How many keys to try
    #[arg(long = "try", value_name = "N", default_value = "1000", value_parser = args::whole(1..=KeySearch::MAX_COUNT))]
    count: u32,
    /// The first terrain key to try [default: the world's own key, or a random key with --all-keys]
    #[arg(long, value_name = "KEY", value_parser = |text: &str| args::whole_in(&(0..=KeySearch::MAX_KEY), text))]
    from: Option<u64>,
    /// Give each terrain key new planet and biome keys too, so that no one can have mapped the world before
    #[arg(long)]
    all_keys: bool,
    /// How many keys to list [default: 10 in a table, and all in JSON and CSV]
    #[arg(long, value_name = "N", value_parser = args::whole(1..=1_000_000))]
    top: Option<u32>,
    #[command(flatten)]
    listing: ListFormat,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let world = global.world(&self.world)?.world;
        let search = self.from.into_iter().fold(KeySearch::trying(self.count), KeySearch::starting_at);
        let search = if self.all_keys { search.all_keys() } else { search };
        let trials = search.run(&world, &progress::monitor())?;
        let top = self.top.unwrap_or(if self.listing.format == Format::Table { 10 } else { self.count });
        let best = &trials[..trials.len().min(top as usize)];

        let columns =
            ["SPACETYPE_KEY", "spawn_share", "evenness", "score", "PLANETHASH_KEY", "BIOMEBASE_KEY"];
        self.listing.write(out, &columns, best.iter().map(|trial| json!(trial)).collect(), |out| {
            match best.first().filter(|trial| trial.spawn_share > 0.0) {
                Some(trial) => write_advice(out, &world, trial, self.all_keys)?,
                None => {
                    writeln!(out, "No key gives a spawn area. Widen the spawn band, or raise the radius.")?
                }
            }
            writeln!(out)?;
            let row = |trial: &KeyTrial| {
                vec![trial.key.to_string(), percent(trial.spawn_share), format!("{:.2}", trial.evenness)]
            };
            table(out, &[">SPACETYPE_KEY", ">spawn area", ">evenness"], best.iter().map(row))?;
            let without_area = trials.iter().filter(|trial| trial.spawn_share == 0.0).count() as u64;
            if without_area > 0 {
                writeln!(
                    out,
                    "\n{} of {} keys leave nowhere to spawn within radius {}.",
                    grouped(without_area),
                    grouped(self.count),
                    grouped(world.radius())
                )?;
            }
            Ok(())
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
                "\nNew keys change each placed planet's id, perlin and bonuses, so place those planets again."
            )?;
        }
    }
    if !world.version.hash_keys.is_empty() {
        writeln!(
            out,
            "\ndfmap knows this version by its keys, so with the new keys, add --set RULES_VERSION={}",
            world.version.name
        )?;
    }
    Ok(())
}
