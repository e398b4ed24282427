//! `dfmap refresh`

use super::{
    args::GlobalArgs,
    output::{Out, ReportFormat, shown},
    progress,
};
use crate::{
    store::map::Map,
    text::{counted, grouped},
};
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

/// Bring a map's radius and taken planets up to date, from a newer world file or from a node
///
/// Nothing is scanned. Flags such as --set and --world-radius are stored in the map too.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap refresh maps/round5.dfmap dfmap-world.json
  dfmap refresh lobby.dfmap --rpc https://node.example
  dfmap refresh lobby.dfmap 0x26B862f640357268Bd2d9E95bc81553a2Aa81D7E --rpc https://node.example")]
pub struct Args {
    /// The .dfmap file to update. A preset's name stands for that preset's map in the maps folder
    map: PathBuf,
    /// A newer world file. With --rpc, it can be a contract's address or a lobby's link [default: the map's
    /// own contract]
    world: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFormat,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let path = global.map_path(&self.map)?;
        // Fail if the map does not exist. Refreshing would otherwise create an empty map.
        drop(Map::open(&path)?);
        let given = global.world_to_edit(self.world.as_ref().unwrap_or(&path))?.world;
        progress::stop_cleanly_on_interrupt();
        let map = Map::refresh(&path, &given, &progress::monitor())?;

        let world = map.world();
        let taken = world.info().taken;
        let json = json!({"map": path.to_string_lossy(), "world_radius": world.radius(), "taken": taken});
        self.report.write(out, &json, |out| {
            let taken = taken.map_or("does not know which planets are taken".into(), |count| {
                format!("knows of {}", counted(count, "taken planet"))
            });
            writeln!(out, "{} has radius {}, and {taken}.", shown(&path), grouped(world.radius()))
        })
    }
}
