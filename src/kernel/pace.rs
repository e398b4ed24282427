//! Measuring a kernel's speed, and choosing a size of batch that takes a wanted time.

use super::{Batch, field::words_of, gpu::HIT_CAPACITY};
use crate::{
    game::hash::{LocationId, modulus},
    geometry::CHUNK,
};
use std::{collections::VecDeque, time::Duration};

const LEAST_CELLS: u64 = (CHUNK * CHUNK) as u64;
/// The most hits that a batch should expect. A GPU's buffer holds 17 standard deviations more.
const MOST_HITS: u64 = HIT_CAPACITY as u64 * 7 / 8;
/// A batch is at most this many times as large as the largest batch so far. A short batch can overstate the rate,
/// because a thread is more likely to lose its core during a long batch.
const GREATEST_GROWTH: u64 = 8;
/// A batch lasts at least this many times its device's latency, so the latency wastes only about 7% of the time.
const LATENCIES_IN_A_BATCH: u32 = 16;
/// Half of the time after which Windows resets a GPU.
const LONGEST_BATCH: Duration = Duration::from_secs(1);
/// How many batches the rate is judged from.
const RECENT_BATCHES: usize = 16;
/// The latency is measured again after this many long batches, since other programs can change the latency.
const BATCHES_BETWEEN_LATENCIES: u32 = 32;

/// What is known of one kernel's speed with one hash.
#[derive(Clone, Debug, Default)]
pub struct Pace {
    /// Cells a second. The kernel has been seen to do at least this many.
    rate: f64,
    largest_batch: u64,
    /// The time that a batch takes however small it is.
    latency: Duration,
    batches_until_latency: u32,
    /// The latest batches, newest first.
    recent: VecDeque<Timing>,
}

/// One finished batch. Its times are readings of the kernel's clock.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub cells: u32,
    pub submitted: Duration,
    pub collected: Duration,
}

impl Timing {
    pub fn took(self) -> Duration {
        self.collected.saturating_sub(self.submitted)
    }
}

impl Pace {
    /// Cells a second, or zero before the first batch.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    pub fn is_latency_due(&self) -> bool {
        self.batches_until_latency == 0
    }

    pub fn set_latency(&mut self, latency: Duration) {
        self.latency = latency;
        self.batches_until_latency = BATCHES_BETWEEN_LATENCIES;
    }

    /// The size of a batch that takes the `wanted` time, or longer if latency would waste much of that time.
    /// The size is at least one chunk.
    pub fn cells(&self, wanted: Duration, bound: LocationId) -> u64 {
        let fitting = (self.rate * self.batch_time(wanted).as_secs_f64()) as u64;
        let rarity = modulus().to_u64_digits()[3] / words_of(bound)[3].max(1);
        fitting
            .min(GREATEST_GROWTH * self.largest_batch)
            .min(MOST_HITS.saturating_mul(rarity.max(1)))
            .clamp(LEAST_CELLS, Batch::MAX_CELLS)
    }

    fn batch_time(&self, wanted: Duration) -> Duration {
        wanted.max(LONGEST_BATCH.min(LATENCIES_IN_A_BATCH * self.latency))
    }

    /// Learns from a batch that was meant to take the `wanted` time.
    pub fn record(&mut self, timing: Timing, wanted: Duration) {
        // A small batch is mostly latency, so only a long batch can show that the kernel has slowed.
        if timing.took() >= self.batch_time(wanted) {
            self.rate = 0.0;
            self.batches_until_latency = self.batches_until_latency.saturating_sub(1);
        }
        self.record_if_faster(timing);
    }

    /// Learns from a batch, but keeps the best rate so far.
    ///
    /// Take any number of the latest batches. All of them were hashed after the oldest was submitted, so their cells
    /// divided by that span of time is never more than the true rate. That holds even if the batches overlapped, or if
    /// the host was late to collect them.
    pub fn record_if_faster(&mut self, timing: Timing) {
        self.largest_batch = self.largest_batch.max(timing.cells.into());
        self.recent.push_front(timing);
        self.recent.truncate(RECENT_BATCHES);
        let mut cells = 0.0;
        for first in &self.recent {
            cells += f64::from(first.cells);
            let time = timing.collected.saturating_sub(first.submitted).max(Duration::from_micros(1));
            self.rate = self.rate.max(cells / time.as_secs_f64());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WANTED: Duration = Duration::from_millis(30);

    /// A pace, and the clock of a kernel that runs one batch at a time.
    struct Case {
        pace: Pace,
        now: Duration,
    }

    impl Case {
        /// After enough batches at a hundred million cells a second.
        fn settled() -> Self {
            let mut case = Self { pace: Pace::default(), now: Duration::ZERO };
            for _ in 0..10 {
                case.run(case.cells(), Duration::from_nanos(10 * case.cells()));
            }
            case
        }

        fn cells(&self) -> u64 {
            self.pace.cells(WANTED, LocationId::rarity_bound(16384))
        }

        fn run(&mut self, cells: u64, took: Duration) {
            let submitted = self.now;
            self.now += took;
            self.pace.record(Timing { cells: cells as u32, submitted, collected: self.now }, WANTED);
        }
    }

    #[test]
    fn batches_settle_on_the_wanted_time_and_follow_a_kernel_that_slows() {
        let mut case = Case::settled();
        assert!(case.cells().abs_diff(3_000_000) <= 1);
        assert_eq!(case.pace.cells(WANTED, LocationId::rarity_bound(1)), MOST_HITS);
        for _ in 0..2 * RECENT_BATCHES {
            case.run(case.cells(), Duration::from_nanos(100 * case.cells()));
        }
        assert!((300_000..330_000).contains(&case.cells()), "{}", case.cells());
    }

    #[test]
    fn small_batches_do_not_lower_the_pace() {
        let mut case = Case::settled();
        let settled = case.cells();
        for _ in 0..100 {
            case.run(LEAST_CELLS, Duration::from_millis(2));
        }
        assert_eq!(case.cells(), settled);
    }

    #[test]
    fn batches_that_a_stalled_host_collects_together_do_not_raise_the_pace() {
        let mut case = Case::settled();
        let settled = case.cells();
        let timing = Timing { cells: settled as u32, submitted: case.now, collected: case.now + 5 * WANTED };
        for _ in 0..3 {
            case.pace.record(timing, WANTED);
            assert!(case.cells() <= settled);
        }
    }

    #[test]
    fn latency_lengthens_batches_up_to_a_limit() {
        let mut pace = Pace::default();
        let mut batch_milliseconds = |latency| {
            pace.set_latency(Duration::from_millis(latency));
            pace.batch_time(WANTED).as_millis()
        };
        assert_eq!([1, 10, 500].map(&mut batch_milliseconds), [30, 160, 1000]);
    }
}
