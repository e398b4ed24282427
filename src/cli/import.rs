//! `dfmap import`

use super::{
    args::GlobalArgs,
    output::{Out, ReportFormat, shown, warn},
    progress,
    source::is_preset,
};
use crate::{
    exchange::{Import, Imported},
    store::map::is_map,
    text::{counted, grouped},
};
use anyhow::Result;
use std::{
    io,
    path::{Path, PathBuf},
};

/// Merge game exports and other maps into a map, recomputing every planet
///
/// If any file is refused, the map does not change at all.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap import guild.dfmap mine.json theirs.json --world round5
  dfmap import whole.dfmap shard-0.dfmap shard-1.dfmap")]
pub struct Args {
    /// The map to add to. It is created if it does not exist. A preset's name stands for that preset's map in
    /// the maps folder
    map: PathBuf,
    /// The game's JSON exports, .dfmap files, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The world: a preset's name or a configuration file. A new map needs this, because the game's exports
    /// do not say which world they are from
    #[arg(long)]
    world: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFormat,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let path = global.map_path(&self.map)?;
        let mut import = Import::new(&path).files(&self.files).monitor(progress::monitor());
        if let Some(source) = self.world_source(&path) {
            import = import.world(&global.world_to_edit(source)?.world);
        }
        progress::stop_cleanly_on_interrupt();
        let imported = import.run()?;
        if let Some(radius) = imported.radius_needed {
            warn(format!(
                "this import has {} beyond the world's radius, which rankings and pictures leave out. The game mines \
                 that far only in a radius of at least {radius}. If the world has grown, add --world-radius {radius}, \
                 or better, the radius that the game has today",
                counted(imported.beyond_radius, "planet")
            ));
        }
        self.report.write(out, &imported, |out| write_summary(out, &imported, &path))
    }

    /// The argument from which to read the world. Flags such as `--set` apply to that world.
    fn world_source<'a>(&'a self, map: &'a Path) -> Option<&'a Path> {
        let new_preset = (is_preset(&self.map) && !map.exists()).then_some(self.map.as_path());
        let files = self.files.iter().map(PathBuf::as_path);
        let first_map = || [map].into_iter().chain(files).find(|path| is_map(path));
        self.world.as_deref().or(new_preset).or_else(first_map)
    }
}

fn write_summary(out: Out, imported: &Imported, map: &Path) -> io::Result<()> {
    let checked = counted(imported.checked, "planet");
    let added = counted(imported.planets, "planet");
    let cells = grouped(imported.cells);
    writeln!(out, "Checked {checked}, and added {added} on {cells} cells to {}.", shown(map))?;
    if imported.incomplete_cells > 0 {
        let incomplete = grouped(imported.incomplete_cells);
        writeln!(out, "Another {incomplete} cells visibly lack planets, so they do not count as scanned.")?;
    }
    if imported.missing_cells > 0 {
        let missing = grouped(imported.missing_cells);
        writeln!(
            out,
            "Part of the area is missing: scans asked for {missing} cells that none of these maps has."
        )?;
    } else if imported.has_scans {
        writeln!(out, "The map is complete: it has the whole area that its scans asked for.")?;
    }
    Ok(())
}
