//! Trying a kernel out: whether it gives a known answer, and how fast it is.

use super::{Batch, Fault, Kernel, Pace};
use crate::{
    geometry::{Coord, Rect},
    hash::{KeyedHash, LocationId},
};
use std::{
    collections::VecDeque,
    hint::black_box,
    time::{Duration, Instant},
};

/// Tries a kernel on cells around the origin, half of which are hits. Unlike a batch's own
/// check, this also finds a kernel that leaves hits out.
pub fn pass_known_answer(kernel: &mut dyn Kernel, hash: KeyedHash) -> Result<(), Fault> {
    let tile = Rect { x0: -2, y0: -8, x1: 2, y1: 9 };
    let batch = Batch::new(hash, LocationId::rarity_bound(2), vec![tile]);
    let found = batch.verify(kernel.run(&batch)?)?.len();
    let mut reference = hash.cached();
    let expected = tile.coords().filter(|&at| reference.id(at) < batch.bound).count();
    if found != expected {
        return Err(Fault::Wrong(format!("it found {found} of {expected} known planets")));
    }
    Ok(())
}

/// A kernel's rate in hashes a second, over about `time`. The work that cells share is included.
pub fn measure(kernel: &mut dyn Kernel, hash: KeyedHash, time: Duration) -> Result<f64, Fault> {
    let mut batches = TrialBatches {
        hash,
        bound: LocationId::rarity_bound(16384),
        pace: Pace::new(kernel.batch_time().min(time / 4)),
        next_x: 0,
    };
    batches.find_size(kernel)?;

    let start = Instant::now();
    let mut in_flight = VecDeque::new();
    let mut finished = Vec::new();
    loop {
        while in_flight.len() < kernel.depth() && (finished.is_empty() || start.elapsed() < time) {
            let batch = batches.next();
            kernel.submit(&batch)?;
            in_flight.push_back(batch);
        }
        let Some(batch) = in_flight.pop_front() else { break };
        finished.push((kernel.collect(&batch)?, batch));
    }
    let seconds = start.elapsed().as_secs_f64();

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

/// Batches like a scan's, each of other cells than the last.
struct TrialBatches {
    hash: KeyedHash,
    bound: LocationId,
    pace: Pace,
    next_x: i64,
}

impl TrialBatches {
    /// As tall as a scan's tiles.
    const GREATEST_HEIGHT: u64 = 512;

    fn next(&mut self) -> Batch {
        let cells = self.pace.cells(self.bound);
        let height = cells.isqrt().min(Self::GREATEST_HEIGHT);
        let x0 = self.next_x;
        self.next_x = (x0 + (1 << 20)) % (1 << 30);
        let tile = Rect { x0, y0: 0, x1: x0 + (cells / height) as i64, y1: height as i64 };
        Batch::new(self.hash, self.bound, vec![tile])
    }

    /// Runs batches until they have stopped doubling in size.
    fn find_size(&mut self, kernel: &mut dyn Kernel) -> Result<(), Fault> {
        loop {
            let size = self.pace.cells(self.bound);
            let batch = self.next();
            let start = Instant::now();
            batch.verify(kernel.run(&batch)?)?;
            self.pace.record(batch.cells(), start.elapsed());
            if self.pace.cells(self.bound) < 2 * size {
                return Ok(());
            }
        }
    }
}
