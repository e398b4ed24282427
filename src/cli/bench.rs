//! `dfmap bench`

use super::{
    args::{self, GlobalArgs},
    output::{ListFormat, Out, table},
    progress,
};
use crate::{
    game::hash::KeyedHash,
    kernel::{Benchmark, Devices, KernelName, Measured, VariantRate},
    text::grouped,
};
use anyhow::Result;
use serde::Serialize;
use serde_json::json;
use std::{env::consts, io, iter, path::PathBuf, thread, time::Duration};

const CSV_COLUMNS: [&str; 7] = ["kernel", "device", "threads", "rate", "ratio", "details", "gpu"];

/// Measure how fast each kernel hashes on this computer, in a report that you can paste
///
/// A kernel is one way of hashing, on the CPU or on a GPU. Each is compared with `reference`, a plain
/// implementation. The world's hash is measured first, and then the game's other hash.
///
/// CPU kernels run on one core, unless you give --threads. Each GPU is tuned again, and later scans use
/// the fastest settings found. GPUs are listed with the numbers that --device takes.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap bench
  dfmap bench --kernel cpu --threads 8 --format json
  dfmap bench arena")]
pub struct Args {
    /// The world whose hash is reported first
    #[arg(default_value = "round5")]
    world: PathBuf,
    /// How long to measure each kernel with each hash
    #[arg(long, default_value = "1s", value_parser = args::duration)]
    time: Duration,
    #[command(flatten)]
    listing: ListFormat,
}

/// One kernel, as JSON and CSV have it. Its own figures are for the world's hash.
#[derive(Serialize)]
struct Row<'a> {
    kernel: &'static str,
    device: &'a str,
    /// The number that `--device` takes.
    gpu: Option<usize>,
    threads: usize,
    #[serde(flatten)]
    figures: Figures<'a>,
    other_hashes: Vec<Figures<'a>>,
}

/// One kernel with one hash.
#[derive(Serialize)]
struct Figures<'a> {
    /// Hashes a second.
    rate: f64,
    /// Against the reference, with the same hash.
    ratio: f64,
    details: Option<&'a str>,
    hash: String,
    variants: &'a [VariantRate],
}

struct Report {
    /// The world's comes first.
    hashes: Vec<KeyedHash>,
    /// The reference comes first.
    kernels: Vec<Measured>,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let world_hash = global.world(&self.world)?.world.hash();
        let others =
            KeyedHash::every_function(0).into_iter().filter(|hash| !hash.is_same_function(world_hash));
        let hashes: Vec<_> = iter::once(world_hash).chain(others).collect();
        let benchmark = Benchmark {
            choice: &global.kernel,
            devices: &Devices { numbers: global.device.clone(), ..Devices::default() },
            hashes: &hashes,
            threads: global.threads.map_or(1, usize::from),
            time: self.time,
        };
        let report = Report { kernels: benchmark.run(&progress::monitor())?, hashes };
        let rows = report.kernels.iter().filter_map(|kernel| report.row(kernel)).map(|row| json!(row));
        self.listing.write(out, &CSV_COLUMNS, rows.collect(), |out| report.write_text(out))
    }
}

impl Report {
    fn figures<'a>(&self, kernel: &'a Measured, hash_index: usize) -> Option<Figures<'a>> {
        let rate = kernel.rates[hash_index].as_ref()?;
        let reference = self.kernels[0].rates[hash_index].as_ref()?;
        Some(Figures {
            rate: rate.hashes_per_second.round(),
            ratio: (100.0 * rate.hashes_per_second / reference.hashes_per_second).round() / 100.0,
            details: rate.details.as_deref(),
            hash: self.hashes[hash_index].to_string(),
            variants: &rate.variants,
        })
    }

    fn row<'a>(&self, kernel: &'a Measured) -> Option<Row<'a>> {
        Some(Row {
            kernel: name_of(kernel),
            device: &kernel.device,
            gpu: kernel.gpu,
            threads: kernel.threads,
            figures: self.figures(kernel, 0)?,
            other_hashes: (1..self.hashes.len()).filter_map(|index| self.figures(kernel, index)).collect(),
        })
    }

    /// One table for each hash.
    fn write_text(&self, out: Out) -> io::Result<()> {
        let version = env!("CARGO_PKG_VERSION");
        let cores = thread::available_parallelism().map_or(1, usize::from);
        writeln!(out, "dfmap {version} on {} {}, {cores} cores", consts::OS, consts::ARCH)?;
        for (index, hash) in self.hashes.iter().enumerate() {
            writeln!(out, "\n{hash}\n")?;
            let cells = |kernel: &Measured| {
                let figures = self.figures(kernel, index)?;
                Some(vec![
                    name_of(kernel).into(),
                    kernel.threads.to_string(),
                    grouped(figures.rate as u64),
                    format!("{:.2}", figures.ratio),
                    device_lines(kernel, &figures),
                ])
            };
            let header = ["kernel", ">threads", ">hashes a second", ">ratio", "device"];
            table(out, &header, self.kernels.iter().filter_map(cells))?;
        }
        Ok(())
    }
}

/// The device, and under it a GPU's details and the rate of each variant.
fn device_lines(kernel: &Measured, figures: &Figures) -> String {
    let number = kernel.gpu.map(|number| format!("GPU {number}: ")).unwrap_or_default();
    let mut lines = vec![format!("{number}{}", kernel.device)];
    lines.extend(figures.details.map(String::from));
    for VariantRate { workgroup_size, rate } in figures.variants {
        lines.push(format!("best batch in workgroups of {workgroup_size}: {}", grouped(*rate)));
    }
    lines.join("\n")
}

fn name_of(kernel: &Measured) -> &'static str {
    kernel.kernel.map_or("reference", KernelName::as_str)
}
