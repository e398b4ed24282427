//! Narrowing a map's homes down to peers: homes in many places that score alike when playing alone.
//!
//! A gap of 1% in mean score is worth about ten points of win rate, so only one home in a hundred
//! is a peer. Many are therefore played a little, and the few that stay close are played a lot.

use super::Table;
use crate::{
    Error,
    geometry::Coord,
    rank::{Home, home::spaced},
    sim::{Index, Variation},
};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// How many homes for each player enter a stage, and how many openings each has had by its end.
const STAGES: [(usize, u64); 5] = [(400, 2), (128, 8), (56, 32), (28, 128), (14, 400)];
/// How much a home is set back by each closer one in its neighbourhood, in standard errors.
const CROWDING: f64 = 0.1;

pub struct Candidate {
    pub index: Index,
    pub home: Home,
    /// The logarithms of its solo scores, sorted.
    scores: Vec<f64>,
    strength: f64,
}

impl Candidate {
    pub fn new(index: Index, home: Home) -> Self {
        Self { index, home, scores: Vec::new(), strength: 0.0 }
    }

    pub fn at(&self) -> Coord {
        self.home.planet.at
    }

    /// How often one of its solo scores beats one of `other`'s, and the variance of that estimate.
    pub fn solo_rate(&self, other: &Self) -> (f64, f64) {
        let beaten = |score: &f64| {
            other.scores.partition_point(|theirs| theirs < score)
                + other.scores.partition_point(|theirs| theirs <= score)
        };
        let (ours, theirs) = (self.scores.len() as f64, other.scores.len() as f64);
        let rate = self.scores.iter().map(beaten).sum::<usize>() as f64 / (2.0 * ours * theirs);
        (rate, (1.0 / ours + 1.0 / theirs) / 12.0)
    }

    fn play_until(&mut self, table: &Table, runs: u64) {
        let solo =
            |run| table.play.solo(table.galaxy, self.index, Variation::Seeded { seed: table.seed, run });
        self.scores.extend((self.scores.len() as u64..runs).map(|run| solo(run).score.max(1.0).ln()));
        self.scores.sort_by(f64::total_cmp);
        let middle = &self.scores[self.scores.len() / 8..self.scores.len() - self.scores.len() / 8];
        self.strength = middle.iter().sum::<f64>() / middle.len() as f64;
    }

    fn variance(&self) -> f64 {
        self.scores.iter().map(|score| (score - self.strength).powi(2)).sum::<f64>()
            / (self.scores.len() - 1) as f64
    }

    fn neighbourhood(&self, apart: u32) -> [i64; 2] {
        [self.at().x, self.at().y].map(|along| i64::from(along).div_euclid(apart.max(1).into()))
    }
}

/// The peers among `candidates`. The first `players` of them are at least `apart` from each other.
pub fn peers(
    table: &Table,
    mut candidates: Vec<Candidate>,
    apart: u32,
    players: usize,
) -> Result<Vec<Candidate>, Error> {
    // One lobby that is known to fit stays in every stage, so that the search cannot come up empty.
    let mut fitting = tightest_packing(&candidates, apart, players);
    if fitting.len() < players {
        return Err(Error::Request(format!(
            "{players} homes {apart} apart do not fit: the most found among the {} ranked homes allowed is {}. \
             Lower --apart or --players, or allow more ground",
            candidates.len(),
            fitting.len()
        )));
    }
    // Ids are random, so the first stage gets a fair sample.
    candidates.sort_by_key(|candidate| candidate.home.planet.id.bytes()[16..].to_vec());
    for (stage, (entrants, runs)) in STAGES.into_iter().enumerate() {
        candidates.sort_by_key(|candidate| !fitting.contains(&candidate.index));
        candidates.truncate((entrants * players.min(10)).max(4 * players));
        candidates.par_iter_mut().for_each(|candidate| candidate.play_until(table, runs));

        let variance = candidates.iter().map(Candidate::variance).sum::<f64>() / candidates.len() as f64;
        let error = (variance / runs as f64).sqrt().max(1e-6);
        candidates.sort_by(|a, b| a.strength.total_cmp(&b.strength));
        // No one wants to play from the weakest third.
        let weak = if stage == 0 { candidates.len() / 3 } else { 0 };
        let strength = most_widespread_strength(&candidates, weak, error, apart);

        let gap = |candidate: &Candidate| (candidate.strength - strength).abs() / error;
        candidates.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let closest: Vec<_> = spaced(&candidates, apart, |candidate| candidate.at()).take(players).collect();
        if closest.len() == players {
            fitting = closest.into_iter().map(|candidate| candidate.index).collect();
        }
        let mut crowds = BTreeMap::new();
        let mut ranked: Vec<_> = candidates
            .into_iter()
            .map(|candidate| {
                let crowd = crowds.entry(candidate.neighbourhood(apart)).or_insert(0.0);
                *crowd += CROWDING;
                (gap(&candidate) + *crowd, candidate)
            })
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        candidates = ranked.into_iter().map(|(_, candidate)| candidate).collect();
    }
    candidates.sort_by_key(|candidate| !fitting.contains(&candidate.index));
    Ok(candidates)
}

/// The strength, give or take `error`, that homes have in the most neighbourhoods.
/// `candidates` are sorted by strength, and those before `first` do not set it.
fn most_widespread_strength(candidates: &[Candidate], first: usize, error: f64, apart: u32) -> f64 {
    let spread = |strength: f64| {
        let mut counts = BTreeMap::new();
        for candidate in candidates {
            *counts.entry(candidate.neighbourhood(apart)).or_insert(0.0) +=
                (-0.5 * ((candidate.strength - strength) / error).powi(2)).exp();
        }
        counts.into_values().map(f64::ln_1p).sum::<f64>()
    };
    let choices = candidates[first..].iter().step_by(candidates.len().div_ceil(100));
    let rated = choices.map(|choice| (spread(choice.strength), choice.strength));
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, strength)| strength)
}

/// As many spaced homes as sweeps in four directions can find, up to `players`.
fn tightest_packing(candidates: &[Candidate], apart: u32, players: usize) -> Vec<Index> {
    let sweep = |(dx, dy): (i64, i64)| {
        let mut order: Vec<_> = candidates.iter().collect();
        order.sort_by_key(|candidate| dx * i64::from(candidate.at().x) + dy * i64::from(candidate.at().y));
        spaced(order, apart, |candidate| candidate.at())
            .take(players)
            .map(|candidate| candidate.index)
            .collect()
    };
    [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().map(sweep).max_by_key(Vec::len).unwrap_or_default()
}
