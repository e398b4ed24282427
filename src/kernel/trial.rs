//! Testing a kernel: whether it gives known answers, and how fast it is.

use super::{Batch, BatchResult, Fault, Kernel, Pace, Timing};
use crate::{
    game::hash::{KeyedHash, LocationId},
    geometry::{CHUNK, Coord, Rect},
};
use std::{
    collections::VecDeque,
    hint::black_box,
    time::{Duration, Instant},
};

/// The rarity of the official rounds.
const RARITY: u64 = 16384;
/// The side of a scan's largest tile.
const GREATEST_TILE_SIDE: u64 = 512;

/// The known-answer test. The kernel hashes a few cells around the origin, with a bound that makes half of
/// them hits. Unlike [`Batch::verify`], this test also catches a kernel that leaves hits out.
pub fn pass_known_answer(kernel: &mut dyn Kernel, hash: KeyedHash) -> Result<(), Fault> {
    let batch = known_answer_batch(hash);
    check_known_answer(&batch, kernel.run(&batch)?)
}

pub fn known_answer_batch(hash: KeyedHash) -> Batch {
    Batch::new(hash, LocationId::rarity_bound(2), vec![Rect { x0: -2, y0: -8, x1: 2, y1: 9 }])
}

/// Checks a result against the reference's hash of every cell of its batch.
pub fn check_known_answer(batch: &Batch, result: BatchResult) -> Result<(), Fault> {
    let found = batch.verify(result)?.len();
    let mut reference = batch.hash.cached();
    let cells = batch.tiles().flat_map(|(tile, _)| tile.coords());
    let expected = cells.filter(|&at| reference.id(at) < batch.bound).count();
    if found != expected {
        return Err(Fault::Wrong(format!("it found {found} of {expected} known planets")));
    }
    Ok(())
}

/// How long a batch of one cell takes. Returns the shorter of two runs, because a run may be delayed.
pub fn measure_latency(kernel: &mut dyn Kernel, hash: KeyedHash) -> Result<Duration, Fault> {
    let cell = Rect { x0: 0, y0: 0, x1: 1, y1: 1 };
    let batch = Batch::new(hash, LocationId::rarity_bound(RARITY), vec![cell]);
    Ok(time_batch(kernel, &batch)?.took().min(time_batch(kernel, &batch)?.took()))
}

/// A kernel's sustained rate over about `time`, in hashes a second. The rate includes the work that is done
/// once for each row or column.
pub fn measure(kernel: &mut dyn Kernel, hash: KeyedHash, time: Duration) -> Result<f64, Fault> {
    let mut trial = Trial::new(hash, kernel.batch_time().min(time / 4));
    trial.settle(kernel, Duration::ZERO)?;

    let start = kernel.now();
    let mut in_flight = VecDeque::new();
    let mut finished = Vec::new();
    loop {
        while in_flight.len() < kernel.depth() && (finished.is_empty() || kernel.now() - start < time) {
            let batch = trial.next_batch();
            kernel.submit(&batch)?;
            in_flight.push_back(batch);
        }
        let Some(batch) = in_flight.pop_front() else { break };
        finished.push((kernel.collect(&batch)?, batch));
    }
    let seconds = (kernel.now() - start).as_secs_f64();

    let mut cells = 0.0;
    for (result, batch) in finished {
        batch.verify(result)?;
        cells += f64::from(batch.cells());
    }
    Ok(cells / seconds)
}

/// The rate of the reference hash, to which every kernel is compared. The reference hashes one cell at a
/// time, and caches the work that a column's cells share.
pub fn measure_reference(hash: KeyedHash, time: Duration) -> f64 {
    const HASHES_BETWEEN_CLOCK_READINGS: i32 = 64;
    let mut reference = hash.cached();
    reference.id(Coord::ORIGIN);
    let start = Instant::now();
    let mut y = 0;
    while y == 0 || start.elapsed() < time {
        for _ in 0..HASHES_BETWEEN_CLOCK_READINGS {
            black_box(reference.id(black_box(Coord::new(0, y))));
            y += 1;
        }
    }
    f64::from(y) / start.elapsed().as_secs_f64()
}

/// Runs one batch alone, and checks its result.
fn time_batch(kernel: &mut dyn Kernel, batch: &Batch) -> Result<Timing, Fault> {
    let submitted = kernel.now();
    let result = kernel.run(batch)?;
    let collected = kernel.now();
    batch.verify(result)?;
    Ok(Timing { cells: batch.cells(), submitted, collected })
}

/// Measures a kernel's speed, by running batches like a scan's one at a time. The fastest batch counts,
/// because a delay can only slow a batch down.
pub struct Trial {
    pub pace: Pace,
    hash: KeyedHash,
    bound: LocationId,
    batch_time: Duration,
    next_x: i64,
}

impl Trial {
    pub fn new(hash: KeyedHash, batch_time: Duration) -> Self {
        Self { pace: Pace::default(), hash, bound: LocationId::rarity_bound(RARITY), batch_time, next_x: 0 }
    }

    pub fn run_batch(&mut self, kernel: &mut dyn Kernel) -> Result<(), Fault> {
        let timing = time_batch(kernel, &self.next_batch())?;
        self.pace.record_if_faster(timing);
        Ok(())
    }

    /// Runs batches for at least `time`, and until the batch size has settled: two batches in a row must each
    /// raise the size by less than a tenth. Two are needed because a single delay could hide the growth after
    /// one batch.
    pub fn settle(&mut self, kernel: &mut dyn Kernel, time: Duration) -> Result<(), Fault> {
        if kernel.identity().name.is_gpu() {
            self.pace.set_latency(measure_latency(kernel, self.hash)?);
        }
        let start = kernel.now();
        let mut steady_batches = 0;
        while steady_batches < 2 || kernel.now() - start < time {
            let before = self.cells();
            self.run_batch(kernel)?;
            steady_batches = if self.cells() < before + before / 10 { steady_batches + 1 } else { 0 };
        }
        Ok(())
    }

    fn cells(&self) -> u64 {
        self.pace.cells(self.batch_time, self.bound)
    }

    /// The next batch: a row of tiles that does not overlap the previous batch. Each tile is made of whole
    /// chunks, and is at least as tall as it is wide.
    fn next_batch(&mut self) -> Batch {
        let chunk = u64::from(CHUNK);
        let cells = self.cells();
        let height = cells.isqrt().next_power_of_two().min(GREATEST_TILE_SIDE);
        let width = (cells / height / chunk).max(1) * chunk;
        let start = self.next_x;
        let end = start + width as i64;
        self.next_x = end % (1 << 30);
        let tile = |x0| Rect { x0, y0: 0, x1: end.min(x0 + height as i64), y1: height as i64 };
        Batch::new(self.hash, self.bound, (start..end).step_by(height as usize).map(tile).collect())
    }
}
