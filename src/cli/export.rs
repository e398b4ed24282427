//! `dfmap export`

use super::{
    args::{self, FilterArgs, GlobalArgs, Places},
    output::{Out, ReportFormat, hint, shown, tell, warn},
    planets::warn_if_unscanned,
    progress,
};
use crate::{
    exchange::{Export, Exported},
    game::map_file,
    geometry::CHUNK,
    store::{files, map::CoverageSource, output_file},
    text::{counted, grouped},
};
use anyhow::Result;
use bytesize::ByteSize;
use std::path::{Path, PathBuf};

/// Enough for a 16-by-16 chunk with a planet in every cell.
const SMALLEST_FILE: ByteSize = ByteSize::kb(50);

/// Write a map in the game's own format, to import into the client
///
/// A chunk must list all of its planets, so a filter exports each whole 16-by-16 chunk that holds a match.
///
/// Chunks that were imported from the game's files may lack planets. They are hashed again before the export,
/// and the result is saved in the map.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap export maps/round5.dfmap -o map.json
  dfmap export maps/round5.dfmap -o near.json --center 0,6850 --radius 3000
  dfmap export maps/round5.dfmap -o large.json --level 4..")]
pub struct Args {
    /// The map: a .dfmap file, or a world whose map is in the maps folder
    map: PathBuf,
    /// The file to write, or - for standard output. A large export is split into NAME-1.json and so on
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The longest side of a chunk: a power of two from 16 to 16384 [default: 16384, or 256 in round 1]
    #[arg(long, value_name = "SIDE", value_parser = side)]
    max_side: Option<u32>,
    /// The largest size of one file, such as 500kB or 20MB. The game's client stalls on large files
    #[arg(long, value_name = "SIZE", default_value = "10MB", value_parser = size)]
    max_size: u64,
    /// Export imported chunks without hashing them again. If such a chunk lacks a planet, whoever imports it
    /// will never see that planet
    #[arg(long)]
    trust_imported: bool,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    filters: FilterArgs,
}

fn side(text: &str) -> Result<u32, String> {
    let side = args::whole(CHUNK..=map_file::MAX_SIDE)(text).ok().filter(|side| side.is_power_of_two());
    side.ok_or_else(|| "expected a power of two from 16 to 16384".into())
}

fn size(text: &str) -> Result<u64, String> {
    // The B is optional, with or without a prefix such as k.
    let bare = text.trim().trim_start_matches('+').trim_end_matches(['b', 'B']);
    let size = format!("{bare}B").parse::<ByteSize>().ok().filter(|&size| size >= SMALLEST_FILE);
    size.map(|size| size.as_u64()).ok_or_else(|| "expected a size of at least 50kB, such as 10MB".into())
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let is_stream = output_file::is_stream(&self.output);
        let to_stdout = self.output == Path::new("-")
            || (is_stream && files::is_same_file(&self.output, Path::new("/dev/stdout")));
        let map = global.map(&self.map)?;
        let filter = self.filters.filter(&Places::of_map(&map))?;

        let mut export = Export::new(&map)
            .filter(filter)
            .max_bytes(self.max_size)
            .input(&self.map)
            .scanner(global.scanner())
            .save_hashed()
            .monitor(progress::monitor());
        export = self.max_side.into_iter().fold(export, Export::max_side);
        warn_if_unscanned(&map, export.unscanned()?);
        if self.trust_imported {
            export = export.trust_imported();
        } else if map.coverage_from(CoverageSource::Imported)?.cells() > 0 {
            hint(
                "this map has imported chunks. If you know that they are complete, --trust-imported saves time",
            );
        }
        // Writing to a pipe can block for ever, and leaves no file to tidy up. So with a pipe, Ctrl-C ends the process.
        if !to_stdout && !is_stream {
            progress::stop_cleanly_on_interrupt();
        }
        let exported = if to_stdout { export.to_writer(&mut *out) } else { export.to_file(&self.output) }?;

        if exported.includes_imported_area {
            warn(
                "some of these chunks came from game files. If those files left a planet out, it stays hidden from \
                 whoever imports this export. To make sure that no planet is missing, leave out --trust-imported",
            );
        }

        if to_stdout {
            tell(summary(&exported));
            return Ok(());
        }
        self.report.write(out, &exported, |out| {
            writeln!(out, "{}", summary(&exported))?;
            exported.files.iter().try_for_each(|file| writeln!(out, "{}", shown(file)))
        })
    }
}

fn summary(exported: &Exported) -> String {
    let planets = counted(exported.planets, "planet");
    let chunks = counted(exported.chunks, "chunk");
    format!("Exported {planets} in {chunks}, on {} cells.", grouped(exported.cells))
}

#[cfg(test)]
mod tests {
    use super::size;

    #[test]
    fn sizes_are_decimal_unless_they_say_otherwise() {
        for text in ["1500000", "1500000.4", "1500000b", "1500kB", "1500 k", " 1.5mb ", "+1.5M", ".0015GB"] {
            assert_eq!(size(text), Ok(1_500_000), "{text}");
        }
        assert_eq!(size("1MiB"), Ok(1 << 20));
        for text in ["", "MB", "49kB", "-1MB", "1,5MB", "ten"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
