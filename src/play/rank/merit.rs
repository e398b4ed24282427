//! The measure by which homes are ordered.

use crate::play::sim::Outcome;
use std::cmp::Ordering;

/// A score, and the seconds that it takes to reach that score. Many homes can end with the same score, by
/// reaching the same planet near the centre or the same foundries. The home that gets there sooner is then
/// the better.
#[derive(Clone, Copy, Debug, Default)]
pub struct Merit {
    pub score: f64,
    pub seconds: f64,
}

impl Merit {
    /// Worse than the merit of any home that has been played.
    pub const WORST: Self = Self { score: f64::NEG_INFINITY, seconds: 0.0 };

    pub fn of(outcome: &Outcome) -> Self {
        Self { score: outcome.score, seconds: outcome.scored_at.0 as f64 }
    }

    pub fn mean(runs: &[Self]) -> Self {
        let mean = |part: fn(&Self) -> f64| runs.iter().map(part).sum::<f64>() / runs.len() as f64;
        Self { score: mean(|run| run.score), seconds: mean(|run| run.seconds) }
    }

    /// Orders the better merit as the greater. Scores are rounded to whole numbers first, as they are when
    /// shown.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.score.round().total_cmp(&other.score.round()).then(other.seconds.total_cmp(&self.seconds))
    }
}
