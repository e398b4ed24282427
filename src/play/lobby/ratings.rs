//! Elo ratings from the results of duels.

use super::{Pair, duel::Z_95};
use std::f64::consts::LN_10;

const MEAN_RATING: f64 = 1500.0;
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Each home's strength is found by this many steps of Newton's method.
const STEPS: usize = 5000;
/// The largest change of strength in one step.
const MAX_STEP: f64 = 0.5;

/// A home's strength, worked out from its duels.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rating {
    /// The Elo rating. The mean of all the homes is 1,500, and a lead of 400 means ten wins for each loss.
    pub elo: f64,
    /// Half the width of the rating's 95% confidence interval, if the other homes' ratings are taken as
    /// exact.
    pub margin: f64,
}

/// The ratings that best explain `pairs`.
pub fn ratings(homes: usize, pairs: &[Pair]) -> Vec<Rating> {
    let mut strengths = vec![0.0; homes];
    for home in (0..homes).cycle().take(STEPS * homes) {
        let (slope, curvature) = slope_and_curvature(pairs, &strengths, home);
        strengths[home] += (slope / curvature).clamp(-MAX_STEP, MAX_STEP);
    }
    let mean = strengths.iter().sum::<f64>() / homes as f64;
    let rating = |home: usize| {
        let (_, curvature) = slope_and_curvature(pairs, &strengths, home);
        Rating {
            elo: MEAN_RATING + ELO_PER_LOGIT * (strengths[home] - mean),
            margin: Z_95 * ELO_PER_LOGIT / curvature.sqrt(),
        }
    };
    (0..homes).map(rating).collect()
}

/// The slope and the curvature of the results' log-likelihood, as a function of one home's strength. Each
/// pair gets one extra drawn game, so that a home that never loses still has a finite rating.
fn slope_and_curvature(pairs: &[Pair], strengths: &[f64], home: usize) -> (f64, f64) {
    let mut slope = 0.0;
    let mut curvature = 0.0;
    for pair in pairs.iter().filter(|pair| pair.a == home || pair.b == home) {
        let games = pair.games() + 1.0;
        let expected_rate = 1.0 / (1.0 + f64::exp(strengths[pair.b] - strengths[pair.a]));
        let extra_points = pair.points() + 0.5 - games * expected_rate;
        slope += if pair.a == home { extra_points } else { -extra_points };
        curvature += games * expected_rate * (1.0 - expected_rate);
    }
    (slope, curvature)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_to_one_is_four_hundred_points() {
        let pair = |a, b, wins, losses| Pair { a, b, wins, draws: 0, losses };
        let pairs = [pair(0, 1, 100_000, 10_000), pair(1, 2, 100_000, 10_000), pair(0, 2, 100_000, 1000)];
        let rounded: Vec<_> = ratings(3, &pairs).iter().map(|rating| rating.elo.round()).collect();
        assert_eq!(rounded, [1900.0, 1500.0, 1100.0]);
        assert!(ratings(2, &[pair(0, 1, 50, 0)]).iter().all(|rating| rating.elo.is_finite()));
    }
}
