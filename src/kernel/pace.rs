//! Sizing batches by time.

use super::{Batch, field::words_of};
use crate::{
    geometry::CHUNK,
    hash::{LocationId, modulus},
};
use std::time::Duration;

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
        let rarity = modulus().to_u64_digits()[3] / words_of(bound)[3].max(1);
        self.cells.min(Self::MOST_HITS.saturating_mul(rarity.max(1)))
    }

    /// Notes how long a batch took.
    pub fn record(&mut self, cells: u32, took: Duration) {
        let fitting = (f64::from(cells) * self.target.div_duration_f64(took)) as u64;
        // A small batch is mostly latency, so one that came in on time is no reason to shrink.
        // Growth is gradual, because a single timing can be far too short.
        let next =
            if took < self.target { fitting.min(4 * u64::from(cells)).max(self.cells) } else { fitting };
        self.cells = next.clamp(Self::LEAST_CELLS, Batch::MAX_CELLS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_settle_on_the_target_time() {
        let bound = LocationId::rarity_bound(16384);
        let mut pace = Pace::new(Duration::from_millis(30));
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
