//! Homes played against each other, two at a time, and the ratings that follow.

use crate::sim::{Galaxy, Index, Play, Variation};
use rayon::prelude::*;
use serde::Serialize;

/// A game is drawn when the lower score is at least this share of the higher.
const DRAW: f64 = 0.99;
/// The normal quantile of a 95% interval.
const Z: f64 = 1.96;

/// How `a` did against `b`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pair {
    pub a: usize,
    pub b: usize,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Pair {
    fn games(self) -> f64 {
        (self.wins + self.draws + self.losses) as f64
    }

    fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of games that `a` won, a draw counting half.
    pub fn rate(self) -> f64 {
        self.points() / self.games()
    }

    /// Wilson's 95% interval for the rate.
    pub fn interval(self) -> [f64; 2] {
        let (games, rate) = (self.games(), self.rate());
        let reach = Z * (rate * (1.0 - rate) / games + (Z / games / 2.0).powi(2)).sqrt();
        [-reach, reach]
            .map(|side| ((rate + Z * Z / games / 2.0 + side) / (1.0 + Z * Z / games)).clamp(0.0, 1.0))
    }
}

/// Where and how duels are played. Results depend on nothing else, threads included.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub galaxy: &'a Galaxy<'a>,
    pub play: Play,
    pub runs: u64,
    pub seed: u64,
}

impl Table<'_> {
    pub fn duel(&self, homes: &[Index], a: usize, b: usize) -> Pair {
        let result = |run| {
            let variation = Variation::Seeded { seed: self.seed, run };
            let [ours, theirs] =
                self.play.game(self.galaxy, [homes[a], homes[b]], variation).map(|outcome| outcome.score);
            (u64::from(theirs < DRAW * ours), u64::from(ours < DRAW * theirs))
        };
        let (wins, losses) =
            (0..self.runs).into_par_iter().map(result).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        Pair { a, b, wins, draws: self.runs - wins - losses, losses }
    }

    pub fn round_robin(&self, homes: &[Index]) -> Vec<Pair> {
        (0..homes.len()).flat_map(|a| (a + 1..homes.len()).map(move |b| self.duel(homes, a, b))).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of a 95% interval, taking the other ratings as known.
    pub margin: f64,
}

/// The Elo ratings, with a mean of 1500, that best explain `pairs`. Each pair is given one more
/// drawn game, so that a home that never loses has a finite rating.
pub fn ratings(homes: usize, pairs: &[Pair]) -> Vec<Rating> {
    let elo_per_logit = 400.0 / std::f64::consts::LN_10;
    // The slope and curvature of the likelihood in one home's strength.
    let fit = |strengths: &[f64], home: usize| {
        pairs.iter().filter(|pair| pair.a == home || pair.b == home).fold(
            (0.0, 0.0),
            |(slope, curvature), pair| {
                let (games, expected) =
                    (pair.games() + 1.0, 1.0 / (1.0 + f64::exp(strengths[pair.b] - strengths[pair.a])));
                let surprise =
                    (pair.points() + 0.5 - games * expected) * if pair.a == home { 1.0 } else { -1.0 };
                (slope + surprise, curvature + games * expected * (1.0 - expected))
            },
        )
    };
    let mut strengths = vec![0.0; homes];
    for home in (0..homes).cycle().take(5000 * homes) {
        let (slope, curvature) = fit(&strengths, home);
        strengths[home] += (slope / curvature).clamp(-0.5, 0.5);
    }
    let mean = strengths.iter().sum::<f64>() / homes as f64;
    let rating = |home: usize| Rating {
        elo: 1500.0 + elo_per_logit * (strengths[home] - mean),
        margin: Z * elo_per_logit / fit(&strengths, home).1.sqrt(),
    };
    (0..homes).map(rating).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_to_one_is_four_hundred_points() {
        let pair = |a, b, wins, losses| Pair { a, b, wins, draws: 0, losses };
        let rated = ratings(
            3,
            &[pair(0, 1, 100_000, 10_000), pair(1, 2, 100_000, 10_000), pair(0, 2, 100_000, 1000)],
        );
        assert_eq!(
            rated.iter().map(|rating| rating.elo.round()).collect::<Vec<_>>(),
            [1900.0, 1500.0, 1100.0]
        );
        assert!(ratings(2, &[pair(0, 1, 50, 0)]).iter().all(|rating| rating.elo.is_finite()));
        assert_eq!(pair(0, 1, 81, 182).interval().map(|end| (end * 1e4).round()), [2553.0, 3662.0]);
    }
}
