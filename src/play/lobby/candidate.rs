//! A home that may be chosen for the lobby, and the results of its games with no opponent.

use super::{
    DuelSetup,
    duel::beats,
    game_kinds::{GAME_KINDS, Setups},
};
use crate::{
    geometry::Coord,
    play::{
        rank::Home,
        sim::{PlanetGraph, PlanetIndex},
    },
    report::Error,
};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The planets that a home sends energy to are recorded in this many of the home's first runs.
const NOTED_RUNS: usize = 20;

pub struct Candidate {
    pub index: PlanetIndex,
    pub home: Home,
    /// One for each kind of game in which homes are matched.
    pub records: [Record; GAME_KINDS],
}

/// One home's results in one kind of game.
#[derive(Default)]
pub struct Record {
    /// The home's score in each run that it played alone.
    scores: Vec<f64>,
    sorted_scores: Vec<f64>,
    /// For each planet, the number of recorded runs in which the home sent energy to it.
    visits: BTreeMap<PlanetIndex, u32>,
    /// The mean of the home's scores on a logarithmic scale, without the lowest and the highest eighth.
    pub strength: f64,
}

/// A figure that is known only roughly, with its uncertainty.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub mean: f64,
    pub variance: f64,
}

/// Like a logarithm, but defined for every score, even if the score is zero, negative or minus infinity.
fn logarithmic(score: f64) -> f64 {
    score.abs().min(1e12).ln_1p().copysign(score)
}

impl Candidate {
    pub fn new(index: PlanetIndex, home: Home) -> Self {
        Self { index, home, records: Default::default() }
    }

    pub fn at(&self) -> Coord {
        self.home.planet.at
    }

    /// Plays until the home has had `runs` runs of the game `kind`, which is a position in `setups`.
    pub fn play_until(&mut self, setups: &Setups, kind: usize, runs: u64) -> Result<(), Error> {
        self.records[kind].play_until(&setups[kind], self.index, runs)
    }
}

impl Record {
    pub fn runs(&self) -> u64 {
        self.scores.len() as u64
    }

    pub fn score_in(&self, run: usize) -> f64 {
        self.scores[run]
    }

    fn play_until(&mut self, setup: &DuelSetup, home: PlanetIndex, runs: u64) -> Result<(), Error> {
        if runs <= self.runs() {
            return Ok(());
        }
        let play = |run| {
            let outcome = setup.play_alone(home, run)?;
            Ok((outcome.score, outcome.plan.targets()))
        };
        let results: Vec<_> = (self.runs()..runs).into_par_iter().map(play).collect::<Result<_, Error>>()?;
        for (score, targets) in results {
            if self.scores.len() < NOTED_RUNS {
                targets.into_iter().for_each(|planet| *self.visits.entry(planet).or_default() += 1);
            }
            self.scores.push(score);
            self.sorted_scores.push(score);
        }
        self.sorted_scores.sort_by(f64::total_cmp);
        let trimmed = self.scores.len() / 8;
        let middle = &self.sorted_scores[trimmed..self.scores.len() - trimmed];
        self.strength = middle.iter().copied().map(logarithmic).sum::<f64>() / middle.len() as f64;
        Ok(())
    }

    /// The variance of a single run's score, on the same logarithmic scale as the strength.
    pub fn variance(&self) -> f64 {
        let squares: f64 =
            self.scores.iter().map(|&score| (logarithmic(score) - self.strength).powi(2)).sum();
        squares / (self.scores.len() - 1) as f64
    }

    /// This home's win rate against `other`, if the two players never met. Each run of this home is compared
    /// with each run of the other home.
    pub fn rate_without_meeting(&self, other: &Self) -> Estimate {
        let own = self.rate_by_own_runs(other);
        Estimate { mean: own.mean, variance: own.variance + other.rate_by_own_runs(self).variance }
    }

    /// The same win rate. Its variance counts only the uncertainty that more runs of this home would remove.
    fn rate_by_own_runs(&self, other: &Self) -> Estimate {
        /// The variance of one run's win rate between two equal homes that never draw. It is added as one
        /// extra run, so that a few runs never look certain.
        const USUAL_VARIANCE: f64 = 1.0 / 12.0;
        let theirs = &other.sorted_scores;
        let rate = |&score: &f64| {
            let wins = theirs.partition_point(|&their| beats(score, their));
            let wins_and_draws = theirs.partition_point(|&their| !beats(their, score));
            (wins + wins_and_draws) as f64 / (2 * theirs.len()) as f64
        };
        let rates: Vec<_> = self.sorted_scores.iter().map(rate).collect();
        let runs = rates.len() as f64;
        let mean = rates.iter().sum::<f64>() / runs;
        let squares: f64 = rates.iter().map(|rate| (rate - mean).powi(2)).sum();
        Estimate { mean, variance: (squares + USUAL_VARIANCE) / runs / runs }
    }

    /// Of the planets that this home sends energy to, the share that `other` also sends energy to. Each
    /// planet is weighted by its energy growth.
    pub fn contested_share(&self, other: &Self, graph: &PlanetGraph) -> f64 {
        let other_runs = other.scores.len().min(NOTED_RUNS) as f64;
        let mut wanted = 1.0;
        let mut contested = 0.0;
        for (planet, &visits) in &self.visits {
            let growth = f64::from(visits) * graph.node(*planet).stats.energy_growth as f64;
            wanted += growth;
            contested +=
                other.visits.get(planet).map_or(0.0, |&visits| growth * f64::from(visits) / other_runs);
        }
        contested / wanted
    }
}
