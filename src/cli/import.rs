//! `dfmap import`

use super::{
    Usage,
    args::GlobalArgs,
    output::{Out, ReportFormat, warn},
    progress,
    source::is_preset,
};
use crate::{
    Error,
    exchange::{import, preset_of},
    map::{Journal, Map, is_map},
    text::{counted, grouped},
    world::World,
};
use anyhow::{Result, bail};
use serde_json::json;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// Merge game exports and other maps into a map, recomputing every planet
///
/// If any file is refused, nothing changes.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap import guild.dfmap mine.json theirs.json --world round5
  dfmap import whole.dfmap shard-0.dfmap shard-1.dfmap")]
pub struct Args {
    /// The map to add to, which is created if need be, or a preset for its map in maps/
    map: PathBuf,
    /// The game's JSON exports, .dfmap files, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The world of a new map, since a game export does not name its own
    #[arg(long)]
    world: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFormat,
}

impl Args {
    pub fn run(mut self, global: &GlobalArgs, out: Out) -> Result<()> {
        let path = global.map_path(&self.map)?;
        if is_preset(&self.map) && !path.exists() {
            self.world.get_or_insert(self.map);
        }
        self.map = path;
        for file in self.files.iter().filter(|file| *file != Path::new("-")) {
            fs::metadata(file).map_err(Error::file(file))?;
        }
        let (is_new, world) = (!self.map.exists(), self.world(global)?);
        global.warn_of_other_radius(&self.map, &world);
        progress::stop_cleanly_on_interrupt();
        // An existing map keeps its own world until the import has succeeded.
        let kept = if is_map(&self.map) { Some(Map::open(&self.map)?) } else { None };
        let opened_as =
            kept.map_or(Ok(world.clone()), |map| map.same_universe(&world).map(|_| map.world().clone()))?;
        // Shards are merged on network file systems, on which a write-ahead log is unsafe.
        let mut map = Map::edit_with(&self.map, &opened_as, Journal::Rollback)?;
        let imported = match import(&mut map, &world, &self.files, &progress::monitor()) {
            Ok(imported) => imported,
            Err(error) => {
                drop(map);
                if is_new {
                    fs::remove_file(&self.map).map_err(Error::file(&self.map))?;
                }
                return Err(error.into());
            }
        };
        imported.warnings.iter().for_each(warn);

        let coverage = map.coverage()?;
        let (missing, was_asked) = (map.missing_cells(&coverage)?, !map.regions()?.is_empty());
        let mut json = json!(imported);
        json["missing_cells"] = missing.into();
        self.report.write(out, &json, |out| {
            let [checked, planets] =
                [imported.checked, imported.planets].map(|count| counted(count, "planet"));
            let cells = grouped(imported.cells);
            writeln!(
                out,
                "Checked {checked}, and added {planets} on {cells} cells to {}.",
                self.map.display()
            )?;
            match missing {
                0 if was_asked => {
                    writeln!(out, "The map is complete: it has all the ground that its scans asked for.")
                }
                0 => Ok(()),
                _ => writeln!(
                    out,
                    "Ground is missing: {} cells that were asked for are in none of these maps.",
                    grouped(missing)
                ),
            }
        })
    }

    fn world(&self, global: &GlobalArgs) -> Result<World> {
        let maps = [&self.map].into_iter().chain(&self.files).filter(|path| is_map(path));
        if let Some(source) = self.world.iter().chain(maps).next() {
            return Ok(global.world_to_edit(source)?.world);
        }
        if fs::metadata(&self.map).is_ok_and(|file| file.len() > 0) {
            // Says what is wrong with it.
            Map::open(&self.map)?;
        }
        let hint = match self.files.iter().filter(|file| file.is_file()).find_map(|file| preset_of(file)) {
            Some(name) => format!("Its planets are {name}'s: add --world {name}"),
            None => "Add --world, with a preset or a configuration".into(),
        };
        bail!(Usage(format!(
            "{} is a new map, and a game export does not name its world. {hint}",
            self.map.display()
        )))
    }
}
