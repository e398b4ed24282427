//! What is known of one pair's win rate.
//!
//! Playing alone gives a first estimate cheaply, since any run of one home can be set against any run of the
//! other. But homes that meet take each other's planets, and only duels show what that changes. A duel has the
//! same luck as the two lone runs with its number. So where homes barely meet it mostly ends as those did, and
//! a few duels measure the change well.

use super::{
    DuelSetup,
    candidate::{Candidate, Estimate, Record},
    duel::points,
};
use crate::play::tuning::lobby as tuning;

/// Before any duel, meeting is taken to move a win rate by about this many times the share of planets that both
/// homes go for, plus a little if they are in reach of each other, and at most by this much.
const CHANGE_PER_CONTESTED_SHARE: f64 = 1.5;
const LEAST_CHANGE_IN_REACH: f64 = 0.01;
const LARGEST_USUAL_CHANGE: f64 = 0.25;
/// The variance of one game's points, between like homes that never draw.
const GAME_VARIANCE: f64 = 0.25;

/// What is known about a pair of candidates in one kind of game. Wins and leads are those of the first candidate.
pub struct Pairing {
    /// The pair is fair if its win rate is this close to a half.
    tolerance: f64,
    /// The first candidate's points in each duel so far.
    pub duels: Vec<f64>,
    /// The variance of the change in win rate that comes from the two players meeting, as expected before any
    /// duel.
    change_variance: f64,
    /// The estimated win rate, minus one half.
    lead: f64,
    /// The part of the estimate's variance that more runs alone would remove.
    lone_variance: f64,
    /// The part of the estimate's variance that more duels would remove.
    duel_variance: f64,
}

impl Pairing {
    pub fn new(a: &Candidate, b: &Candidate, kind: usize, setup: &DuelSetup) -> Self {
        let graph = setup.graph;
        let is_in_reach = a.at().distance(b.at()) < setup.play.reach_in(graph).total().into();
        let (a, b) = (&a.records[kind], &b.records[kind]);
        let contested = a.contested_share(b, graph).max(b.contested_share(a, graph));
        let change =
            CHANGE_PER_CONTESTED_SHARE * contested + if is_in_reach { LEAST_CHANGE_IN_REACH } else { 0.0 };
        let mut pairing = Self {
            tolerance: tuning::TOLERANCES[kind],
            duels: Vec::new(),
            change_variance: change.min(LARGEST_USUAL_CHANGE).powi(2),
            lead: 0.0,
            lone_variance: 0.0,
            duel_variance: 0.0,
        };
        pairing.update(a, b);
        pairing
    }

    /// Updates the estimate with any new runs and duels. For each duel, both homes must also have played the
    /// run with the same number alone.
    pub fn update(&mut self, a: &Record, b: &Record) {
        let apart = a.rate_without_meeting(b);
        self.lead = apart.mean - 0.5;
        self.lone_variance = apart.variance;
        self.duel_variance = self.change_variance;
        if self.duels.is_empty() {
            return;
        }
        let lone: Vec<_> =
            (0..self.duels.len()).map(|run| points(a.score_in(run), b.score_in(run))).collect();
        let (slope, intercept) = fit_line(&lone, &self.duels);
        let change = intercept.mean + slope * apart.mean - apart.mean;
        let noise = intercept.variance + (1.0 - slope).powi(2) * apart.variance;
        let trust = self.change_variance / (self.change_variance + noise);
        self.lead += trust * change;
        self.lone_variance *= (1.0 - trust * (1.0 - slope)).powi(2);
        self.duel_variance =
            (1.0 - trust).powi(2) * self.change_variance + trust.powi(2) * intercept.variance;
    }

    /// The chance that the pair is uneven. Only the share `caution` of the variance is counted. The result
    /// keeps rising beyond the tolerance, so that of two uneven pairs the less uneven pair is preferred.
    pub fn risk(&self, caution: f64) -> f64 {
        let deviation = (caution * self.variance() + 1e-4).sqrt();
        // The logistic curve that is closest to the normal one.
        let chance_above = |lead: f64| 1.0 / (1.0 + (1.702 * (self.tolerance - lead) / deviation).exp());
        chance_above(self.lead)
            + chance_above(-self.lead)
            + 20.0 * (self.lead.abs() - self.tolerance).max(0.0)
    }

    /// How much more games of this pair could change the choice of a lobby.
    pub fn doubt(&self) -> f64 {
        self.risk(1.0).min(0.5) * self.variance().sqrt()
    }

    /// Whether duels would tell more than runs alone. A run alone costs half as much, and helps every pair
    /// that the home is in.
    pub fn needs_duels(&self) -> bool {
        self.duel_variance > self.lone_variance
    }

    fn variance(&self) -> f64 {
        self.lone_variance + self.duel_variance
    }
}

/// Fits a line that predicts `ys` from `xs`, which are both points from games. Returns the slope, which is
/// from 0 to 1, and the intercept.
fn fit_line(xs: &[f64], ys: &[f64]) -> (f64, Estimate) {
    let count = xs.len() as f64;
    let mean_x = xs.iter().sum::<f64>() / count;
    let mean_y = ys.iter().sum::<f64>() / count;
    let offsets = || xs.iter().zip(ys).map(|(x, y)| (x - mean_x, y - mean_y));
    // Each sum gets the variance of one extra game, so that a few games that happen to agree do not look certain.
    let spread = offsets().map(|(x, _)| x * x).sum::<f64>() + GAME_VARIANCE;
    let slope = (offsets().map(|(x, y)| x * y).sum::<f64>() / spread).clamp(0.0, 1.0);
    let misses = offsets().map(|(x, y)| (y - slope * x).powi(2)).sum::<f64>() + GAME_VARIANCE;
    (slope, Estimate { mean: mean_y - slope * mean_x, variance: misses / count / count })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn duels_that_end_as_the_lone_runs_did_leave_far_less_doubt() {
        let lone: Vec<_> = (0..40).map(|run| f64::from(run % 2)).collect();
        let unrelated: Vec<_> = (0..40).map(|run| f64::from(run / 2 % 2)).collect();
        let (slope, alike) = fit_line(&lone, &lone);
        assert!(slope > 0.95 && alike.mean.abs() < 0.02);
        let (slope, unlike) = fit_line(&lone, &unrelated);
        assert_eq!((slope, unlike.mean), (0.0, 0.5));
        assert!(unlike.variance > 30.0 * alike.variance);
    }
}
