//! `dfmap bench`

use super::{
    args::{self, GlobalArgs},
    output::{ListFormat, Out, table},
    progress,
};
use crate::{
    kernel::{HashRate, KernelSpeed, SpeedReport, SpeedTest, VariantRate},
    text::grouped,
};
use anyhow::Result;
use serde::Serialize;
use serde_json::json;
use std::{env::consts, io, path::PathBuf, thread, time::Duration};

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

/// One kernel in JSON or CSV. Its top-level figures are for the world's own hash.
#[derive(Serialize)]
struct Row<'a> {
    kernel: &'static str,
    device: &'a str,
    gpu: Option<usize>,
    threads: usize,
    #[serde(flatten)]
    own_hash: &'a HashRate,
    other_hashes: Vec<&'a HashRate>,
}

impl<'a> Row<'a> {
    /// Returns `None` if the kernel failed with the world's own hash.
    fn new(speed: &'a KernelSpeed) -> Option<Self> {
        let (own_hash, other_hashes) = speed.rates.split_first()?;
        Some(Self {
            kernel: speed.kernel,
            device: &speed.device,
            gpu: speed.gpu,
            threads: speed.threads,
            own_hash: own_hash.as_ref()?,
            other_hashes: other_hashes.iter().flatten().collect(),
        })
    }
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let world = global.world(&self.world)?.world;
        let test =
            SpeedTest::new().kernels(global.kernel.clone()).devices(global.device.clone()).time(self.time);
        let report =
            global.threads.into_iter().fold(test, SpeedTest::threads).run(&world, &progress::monitor())?;
        let rows = report.kernels.iter().filter_map(Row::new).map(|row| json!(row));
        self.listing.write(out, &CSV_COLUMNS, rows.collect(), |out| write_tables(out, &report))
    }
}

/// Writes one table for each hash.
fn write_tables(out: Out, report: &SpeedReport) -> io::Result<()> {
    let version = env!("CARGO_PKG_VERSION");
    let cores = thread::available_parallelism().map_or(1, usize::from);
    writeln!(out, "dfmap {version} on {} {}, {cores} cores", consts::OS, consts::ARCH)?;
    for (index, hash) in report.hashes.iter().enumerate() {
        writeln!(out, "\n{hash}\n")?;
        let row = |speed: &KernelSpeed| {
            let figures = speed.rates[index].as_ref()?;
            Some(vec![
                speed.kernel.into(),
                speed.threads.to_string(),
                grouped(figures.rate as u64),
                format!("{:.2}", figures.ratio),
                device_lines(speed, figures),
            ])
        };
        let headings = ["kernel", ">threads", ">hashes a second", ">ratio", "device"];
        table(out, &headings, report.kernels.iter().filter_map(row))?;
    }
    Ok(())
}

/// The device's name. For a GPU, further lines give its details and the rate of each workgroup size.
fn device_lines(speed: &KernelSpeed, figures: &HashRate) -> String {
    let number = speed.gpu.map(|number| format!("GPU {number}: ")).unwrap_or_default();
    let mut lines = vec![format!("{number}{}", speed.device)];
    lines.extend(figures.details.clone());
    for VariantRate { workgroup_size, rate } in &figures.variants {
        lines.push(format!("best batch in workgroups of {workgroup_size}: {}", grouped(*rate)));
    }
    lines.join("\n")
}
