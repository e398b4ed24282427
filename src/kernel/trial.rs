//! Trying a kernel out: whether it gives a known answer, and how fast it is.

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
/// As in a scan.
const GREATEST_TILE_SIDE: u64 = 512;

/// Tries a kernel on cells around the origin, half of which are hits. Unlike a batch's own
/// check, this also finds a kernel that leaves hits out.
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

/// The time that a batch of one cell takes: the better of two, since one may be stalled.
pub fn measure_latency(kernel: &mut dyn Kernel, hash: KeyedHash) -> Result<Duration, Fault> {
    let cell = Rect { x0: 0, y0: 0, x1: 1, y1: 1 };
    let batch = Batch::new(hash, LocationId::rarity_bound(RARITY), vec![cell]);
    Ok(time_batch(kernel, &batch)?.took().min(time_batch(kernel, &batch)?.took()))
}

/// The rate in hashes a second that a kernel keeps up for about `time`. The work that cells share is included.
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

/// The baseline for every ratio: the reference, one hash at a time, with the column's work cached.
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

/// Finds a kernel's pace from batches like a scan's, run one at a time. The best batch counts, since a
/// stall can only slow one.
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

    /// Runs batches for at least `time`, and until two in a row have not made the next a tenth larger.
    /// One stall can spoil only one of those two.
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

    /// A row of tiles, of other cells than the last batch's. Each is whole chunks, and at least as tall as
    /// it is wide.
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
