//! `dfmap bench`

use super::{
    args::{self, GlobalArgs},
    output::{ListFormat, Out, table, warn},
};
use crate::{
    hash::KeyedHash,
    kernel::{
        Fault, KernelName, cpu,
        gpu::{self, Tuner},
        measure, measure_reference, pass_known_answer,
    },
    text::grouped,
};
use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::json;
use std::{env::consts, path::PathBuf, thread, time::Duration};

/// Kernels take turns this many times, and the best turn counts: noise only ever slows one.
const TURNS: u32 = 25;
/// Several threads need longer turns, to be sure of running at the same time.
const TURNS_IN_PARALLEL: u32 = 5;

/// Measure every kernel that runs here against the reference, in a report to paste
///
/// CPU kernels run on one core, or on --threads. Each GPU is tuned afresh.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap bench
  dfmap bench --kernel cpu --threads 8 --format json
  dfmap bench arena")]
pub struct Args {
    /// The world whose hash is measured
    #[arg(default_value = "round5")]
    world: PathBuf,
    /// How long to measure each kernel
    #[arg(long, default_value = "1s", value_parser = args::duration)]
    time: Duration,
    #[command(flatten)]
    listing: ListFormat,
}

#[derive(Serialize)]
struct Row {
    kernel: &'static str,
    device: String,
    threads: usize,
    rate: f64,
    /// Against the reference.
    ratio: f64,
    /// For a GPU, its driver and the variant that won.
    details: Option<String>,
}

impl Row {
    fn new(kernel: &'static str, device: String, threads: usize) -> Self {
        Self { kernel, device, threads, rate: 0.0, ratio: 0.0, details: None }
    }
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let hash = global.world(&self.world)?.world.hash();
        let mut rows = self.cpu_rows(global, hash)?;
        rows.extend(self.gpu_rows(global, hash)?);
        let mut names = KernelName::GPU.into_iter().chain(KernelName::CPU);
        if let Some(name) = names
            .find(|&name| global.kernel.requires(name) && rows.iter().all(|row| row.kernel != name.as_str()))
        {
            bail!("{name} cannot run on this machine");
        }
        let reference = rows[0].rate;
        for row in &mut rows {
            (row.ratio, row.rate) = ((100.0 * row.rate / reference).round() / 100.0, row.rate.round());
        }

        let columns = ["kernel", "device", "threads", "rate", "ratio", "details"];
        self.listing.write(out, &columns, rows.iter().map(|row| json!(row)).collect(), |out| {
            let (version, cores) =
                (env!("CARGO_PKG_VERSION"), thread::available_parallelism().map_or(1, usize::from));
            writeln!(
                out,
                "dfmap {version} on {} {}, {cores} cores, MiMC with {} rounds\n",
                consts::OS,
                consts::ARCH,
                hash.mimc().rounds
            )?;
            let cells = |row: &Row| {
                let device = format!("{}\n{}", row.device, row.details.as_deref().unwrap_or_default());
                vec![
                    row.kernel.into(),
                    row.threads.to_string(),
                    grouped(row.rate as u64),
                    format!("{:.2}", row.ratio),
                    device,
                ]
            };
            table(
                out,
                &["kernel", ">threads", ">hashes a second", ">ratio", "device"],
                rows.iter().map(cells),
            )
        })
    }

    /// The reference comes first.
    fn cpu_rows(&self, global: &GlobalArgs, hash: KeyedHash) -> Result<Vec<Row>> {
        let threads = global.threads.map_or(1, usize::from);
        let turns = if threads == 1 { TURNS } else { TURNS_IN_PARALLEL };
        let turn = self.time / turns;
        let names = KernelName::CPU
            .into_iter()
            .filter(|&name| global.kernel.allows(name) && cpu::kernel(name).is_some());
        let entrants: Vec<_> = [None].into_iter().chain(names.map(Some)).collect();
        let one_thread = |name: Option<KernelName>| match name.and_then(cpu::kernel) {
            Some(mut kernel) => {
                pass_known_answer(kernel.as_mut(), hash).and_then(|()| measure(kernel.as_mut(), hash, turn))
            }
            None => Ok(measure_reference(hash, turn)),
        };
        let row = |name: &Option<KernelName>| {
            Row::new(name.map_or("reference", KernelName::as_str), cpu::processor(), threads)
        };
        let mut rows: Vec<_> = entrants.iter().map(row).collect();
        for _ in 0..turns {
            for (row, &name) in rows.iter_mut().zip(&entrants) {
                let rate = thread::scope(|scope| {
                    let running: Vec<_> =
                        (0..threads).map(|_| scope.spawn(move || one_thread(name))).collect();
                    running
                        .into_iter()
                        .map(|thread| {
                            thread.join().unwrap_or_else(|_| Err(Fault::Device("it crashed".into())))
                        })
                        .sum::<Result<f64, _>>()
                });
                row.rate = row.rate.max(rate.map_err(|fault| anyhow::anyhow!("{}: {fault}", row.kernel))?);
            }
        }
        Ok(rows)
    }

    /// A software adapter is listed too, and marked as one.
    fn gpu_rows(&self, global: &GlobalArgs, hash: KeyedHash) -> Result<Vec<Row>> {
        let mut gpus = global.kernel.gpus()?;
        if gpus.is_empty() && global.kernel.allows(KernelName::GpuNarrow) {
            gpus = gpu::hardware_or_software();
        }
        let (mut rows, mut rejected) = (Vec::new(), Vec::new());
        for gpu in &gpus {
            let (tuner, names): (_, Vec<_>) =
                (Tuner::new(gpu, hash), gpu.kernels().filter(|&name| global.kernel.allows(name)).collect());
            let mut best: Option<(f64, gpu::Variant)> = None;
            for &name in &names {
                let Some(mut tuned) = tuner.tune(&[name], &mut rejected) else { continue };
                let (variant, rate) = (tuned.variant, measure(&mut tuned.kernel, hash, self.time)?);
                best = best.filter(|best| best.0 > rate).or(Some((rate, variant)));
                let details = format!(
                    "driver {}; workgroups of {}, batches of {} ms",
                    gpu.driver(),
                    variant.workgroup_size,
                    variant.batch_milliseconds
                );
                rows.push(Row {
                    rate,
                    details: Some(details),
                    ..Row::new(name.as_str(), gpu.identity(name).device, 1)
                });
            }
            best.into_iter().for_each(|(_, variant)| tuner.remember(&names, variant));
        }
        rejected.into_iter().for_each(|(kernel, fault)| warn(format!("{kernel} failed: {fault}")));
        Ok(rows)
    }
}
