//! What homes are ordered by.

use crate::play::sim::Outcome;
use std::cmp::Ordering;

/// A score, and the seconds that it takes to reach. Many homes may reach the same planet for the centre, or the
/// same foundries, and then the sooner is the better.
#[derive(Clone, Copy, Debug, Default)]
pub struct Merit {
    pub score: f64,
    pub seconds: f64,
}

impl Merit {
    /// Worse than any that is played.
    pub const WORST: Self = Self { score: f64::NEG_INFINITY, seconds: 0.0 };

    pub fn of(outcome: &Outcome) -> Self {
        Self { score: outcome.score, seconds: outcome.scored_at.0 as f64 }
    }

    pub fn mean(runs: &[Self]) -> Self {
        let mean = |part: fn(&Self) -> f64| runs.iter().map(part).sum::<f64>() / runs.len() as f64;
        Self { score: mean(|run| run.score), seconds: mean(|run| run.seconds) }
    }

    /// The better is the greater. Scores are compared in whole numbers, as they are shown.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.score.round().total_cmp(&other.score.round()).then(other.seconds.total_cmp(&self.seconds))
    }
}
