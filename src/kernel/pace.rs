//! Sizing batches by time, and measuring rates.

use super::{Batch, Fault, Kernel, limbs::words};
use crate::{
    geometry::{CHUNK, Rect},
    hash::{KeyedHash, LocationId, modulus},
};
use std::{
    collections::VecDeque,
    hint::black_box,
    time::{Duration, Instant},
};

/// Learns how many cells a kernel hashes in the time that one batch should take.
#[derive(Clone, Debug)]
pub struct Pace {
    target: Duration,
    cells: u64,
}

impl Pace {
    const LEAST_CELLS: u64 = (CHUNK * CHUNK) as u64;
    /// The most hits that a batch should expect: half of what a GPU's buffer holds.
    const MOST_HITS: u64 = 8192;

    pub fn new(target: Duration) -> Self {
        Self { target, cells: Self::LEAST_CELLS }
    }

    /// The size of the next batch, which is at least one chunk.
    pub fn cells(&self, bound: LocationId) -> u64 {
        let rarity = modulus().to_u64_digits()[3] / words(bound)[3].max(1);
        self.cells.min(Self::MOST_HITS.saturating_mul(rarity.max(1)))
    }

    pub fn record(&mut self, cells: u32, took: Duration) {
        let fitting = (f64::from(cells) * self.target.div_duration_f64(took)) as u64;
        // A small batch is mostly latency, so one that came in on time is no reason to shrink.
        // Growth is gradual, because a single timing can be far too short.
        let next =
            if took < self.target { fitting.min(4 * u64::from(cells)).max(self.cells) } else { fitting };
        self.cells = next.clamp(Self::LEAST_CELLS, Batch::MAX_CELLS);
    }
}

/// A kernel's rate in hashes a second, column prefixes included, over about `time`.
pub fn measure(kernel: &mut dyn Kernel, hash: KeyedHash, time: Duration) -> Result<f64, Fault> {
    let bound = LocationId::rarity_bound(16384);
    let mut pace = Pace::new(kernel.batch_time().min(time / 4));
    let mut batches = (0..).map(|number| number << 20);
    let mut next =
        |pace: &Pace| trial_batch(hash, bound, batches.next().unwrap_or(0) % (1 << 30), pace.cells(bound));

    loop {
        let (batch, start) = (next(&pace), Instant::now());
        batch.verify(kernel.run(&batch)?)?;
        let before = pace.cells(bound);
        pace.record(batch.cells(), start.elapsed());
        if pace.cells(bound) < 2 * before {
            break;
        }
    }

    let (start, mut cells) = (Instant::now(), 0);
    let (mut in_flight, mut reports) = (VecDeque::new(), Vec::new());
    loop {
        while in_flight.len() < kernel.depth() && (cells == 0 || start.elapsed() < time) {
            let batch = next(&pace);
            kernel.submit(&batch)?;
            in_flight.push_back(batch);
        }
        let Some(batch) = in_flight.pop_front() else { break };
        cells += u64::from(batch.cells());
        reports.push((kernel.collect(&batch)?, batch));
    }
    let rate = cells as f64 / start.elapsed().as_secs_f64();
    for (report, batch) in reports {
        batch.verify(report)?;
    }
    Ok(rate)
}

/// About `cells` cells, in columns as tall as a scan's.
fn trial_batch(hash: KeyedHash, bound: LocationId, x0: i64, cells: u64) -> Batch {
    let height = cells.isqrt().min(512) as i64;
    Batch::new(hash, bound, vec![Rect { x0, y0: 0, x1: x0 + cells as i64 / height, y1: height }])
}

/// The baseline for every ratio: the reference, one hash at a time, with its column cached.
pub fn measure_reference(hash: KeyedHash, time: Duration) -> f64 {
    let column = hash.mimc().column(0);
    let (start, mut y) = (Instant::now(), 0);
    while y % 64 != 0 || y == 0 || start.elapsed() < time {
        black_box(hash.mimc().id_in_column(black_box(column), y));
        y += 1;
    }
    f64::from(y) / start.elapsed().as_secs_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_settle_on_the_target_time() {
        let (bound, mut pace) = (LocationId::rarity_bound(16384), Pace::new(Duration::from_millis(30)));
        // A hundred million hashes a second, after a millisecond of latency.
        for _ in 0..20 {
            let cells = pace.cells(bound);
            pace.record(cells as u32, Duration::from_nanos(1_000_000 + 10 * cells));
        }
        assert!((2_800_000..=3_000_000).contains(&pace.cells(bound)));
        assert_eq!(pace.cells(LocationId::rarity_bound(1)), Pace::MOST_HITS);

        pace.record(3_000_000, Duration::from_millis(300));
        assert_eq!(pace.cells(bound), 300_000);
    }
}
