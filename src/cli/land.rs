//! `dfmap land`

use super::{
    args::GlobalArgs,
    output::{Out, ReportFormat, warn},
    source::LoadedWorld,
};
use crate::{
    geometry::Coord,
    hash::LocationId,
    spawn::{Judge, Lander, is_provable, lacks_level_0, why_no_homes},
};
use anyhow::{Result, bail};
use serde_json::json;
use std::path::PathBuf;

/// Show where a ?searchCenter= link lands, hashing whatever ground that needs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap land round5 -88,6584
  dfmap land round5 -88,6584 --taken 0000416de33f99d601e43ccb0a41142cedc7566146d65da31f4ce288605ba7de")]
pub struct Args {
    /// A preset, a configuration file, -, a map, a contract's address or a lobby's link
    world: PathBuf,
    /// The search centre, or a link that has one
    #[arg(value_name = "X,Y", value_parser = center)]
    center: Coord,
    /// The ids of planets that are already on chain
    #[arg(long, value_name = "ID,...", value_delimiter = ',')]
    taken: Vec<LocationId>,
    #[command(flatten)]
    report: ReportFormat,
}

fn center(text: &str) -> Result<Coord> {
    let in_link = text.split_once("searchCenter=").and_then(|(_, rest)| rest.split(['&', '#']).next());
    in_link.unwrap_or(text).replace("%2C", ",").parse().map_err(anyhow::Error::msg)
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let (LoadedWorld { world, map, .. }, center) = (global.world(&self.world)?, self.center);
        if world.rules.spawns_by_hand() {
            bail!(
                "this world has MANUAL_SPAWN, so the client ignores links: `dfmap spawn` lists the planets to choose from"
            );
        }
        if !world.rules.follows_link(center) {
            bail!(
                "the {} client ignores a link with a zero coordinate, and starts at random: move {center} by one",
                world.rule_set.name
            );
        }
        // The client may still stop where no one can join, unless no planet is fit to be a home.
        let hopeless = why_no_homes(&world);
        let mut scanner = global.scanner();
        let mut lander = Lander::new(&world, map.as_ref(), &mut scanner)?;
        let home = if lacks_level_0(&world) { None } else { lander.land(center, &self.taken)? };
        let Some(home) = home else {
            bail!(
                hopeless
                    .unwrap_or_else(|| "the search never ends: no home that a link can reach is left".into())
            );
        };
        let joins = is_provable(home.at) && Judge::Contract.accepts(&world, &home);
        if !joins {
            let why = if is_provable(home.at) {
                "the contract refuses it"
            } else {
                "it is too near the origin for the proof"
            };
            warn(format!("the client picks this planet, and then cannot join on it: {why}"));
        }

        let next = lander.land(center, &[&self.taken[..], &[home.id]].concat())?.map(|planet| planet.at);
        self.report.write(
            out,
            &json!({"home": home.at, "id": home.id, "joins": joins, "if_taken": next}),
            |out| {
                writeln!(out, "A search from {center} lands on {}, whose id is {}.", home.at, home.id)?;
                writeln!(
                    out,
                    "If that is taken first, it {}.",
                    next.map_or("never ends".into(), |at| format!("lands on {at}"))
                )
            },
        )
    }
}
