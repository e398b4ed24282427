//! `dfmap export`

use super::{
    args::{self, FilterArgs, GlobalArgs},
    output::{Out, ReportFormat, tell, warn},
    planets::warn_if_unscanned,
};
use crate::{
    exchange::{Export, Exported},
    files,
    geometry::CHUNK,
    output_file,
    text::{counted, grouped},
};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// Write a map in the game's own format, to import into the client
///
/// Every chunk lists all of its planets, so a filter exports the 16-by-16 chunks around its matches.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap export maps/round5.dfmap -o map.json
  dfmap export maps/round5.dfmap -o near.json --center 0,6850 --radius 3000
  dfmap export maps/round5.dfmap -o large.json --level 4..")]
pub struct Args {
    /// A .dfmap file, or a world whose map is in maps/
    map: PathBuf,
    /// The file to write, or - for standard output. If several are needed they are FILE-1.json and so on
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The largest chunk: a power of two from 16. Round 1's client needs 256
    #[arg(long, value_name = "SIDE", default_value = "16384", value_parser = side)]
    max_side: u32,
    /// The largest file, such as 500kB or 20MB. The client stalls on large ones
    #[arg(long, value_name = "SIZE", default_value = "10MB", value_parser = size)]
    max_size: u64,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    filters: FilterArgs,
}

fn side(text: &str) -> Result<u32, String> {
    let side = args::whole(CHUNK..=Export::MAX_SIDE)(text).ok().filter(|side| side.is_power_of_two());
    side.ok_or_else(|| "expected a power of two from 16 to 16384".into())
}

fn size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = ["", "k", "m", "g", "t"].iter().position(|prefix| *prefix == unit.trim_end_matches('b'));
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| (number * 1000_f64.powi(power as i32)) as u64);
    bytes
        .filter(|&bytes| bytes >= 50_000)
        .ok_or_else(|| "expected a size of at least 50kB, such as 10MB".into())
}

/// A file that is named like a part of this export, and is none.
fn stale_part(output: &Path, written: &[PathBuf]) -> Option<PathBuf> {
    let prefix = format!("{}-", output.file_stem()?.to_str()?);
    let is_part = |path: &PathBuf| {
        let number = path.file_stem().and_then(|stem| stem.to_str()?.strip_prefix(&prefix));
        path.extension() == output.extension() && number.is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let beside = files::folder_of(output)
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| output.with_file_name(entry.file_name()));
    beside.filter(|path| is_part(path) && !written.contains(path)).min()
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        output_file::check(&self.output)?;
        let (map, filter) = (global.map(&self.map)?, self.filters.filter()?);
        let asked = filter.regions.last().copied().or(filter.is_selective().then(|| map.world().region()));
        asked.map_or(Ok(()), |region| warn_if_unscanned(&map, region))?;
        let export = Export { map: &map, filter, max_side: self.max_side, max_bytes: self.max_size };
        let to_stream = self.output == Path::new("-");
        let exported = if to_stream { export.to_stream(&mut *out) } else { export.to_files(&self.output) }?;
        if exported.includes_imported_ground {
            warn(
                "some of this ground came from game files, and any planet that they left out stays hidden from whoever imports this. \
                  `dfmap verify --rescan --repair` makes sure of it",
            );
        }

        let Exported { chunks, cells, planets, .. } = exported;
        let summary = format!(
            "Exported {} in {}, on {} cells.",
            counted(planets, "planet"),
            counted(chunks, "chunk"),
            grouped(cells)
        );
        if to_stream {
            tell(summary);
            return Ok(());
        }
        if let Some(stale) = stale_part(&self.output, &exported.files) {
            warn(format!(
                "{} is not part of this export: it and any like it are left from before",
                stale.display()
            ));
        }
        self.report.write(out, &exported, |out| {
            writeln!(out, "{summary}")?;
            exported.files.iter().try_for_each(|file| writeln!(out, "{}", file.display()))
        })
    }
}
