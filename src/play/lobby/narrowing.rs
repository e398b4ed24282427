//! Narrowing a map's homes down to a few candidates, which lie in many places and score alike when they play alone.
//!
//! A small gap in mean score makes a large gap in win rate, so few homes are close enough in strength. Therefore many
//! homes play a few games each, and only the homes that stay close play many games.

use super::{DuelSetup, candidate::Candidate};
use crate::{
    play::{rank::spaced, sim::PlanetIndex},
    report::Error,
};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// For each stage: how many homes enter it for each player, and how many openings each home has played by its
/// end.
const STAGES: [(usize, u64); 4] = [(125, 2), (56, 6), (26, 18), (15, 48)];
/// A home's penalty for each better home in the same neighbourhood, in standard errors.
const CROWDING_PENALTY: f64 = 0.1;

fn stage_size(homes_per_player: usize, players: usize) -> usize {
    (homes_per_player * players.min(10)).max(6 * players)
}

/// How many openings [`narrow`] plays.
pub fn narrowing_cost(homes: usize, players: usize) -> u64 {
    let mut cost = 0;
    let mut runs_so_far = 0;
    for (homes_per_player, runs) in STAGES {
        cost += homes.min(stage_size(homes_per_player, players)) as u64 * (runs - runs_so_far);
        runs_so_far = runs;
    }
    cost
}

/// A home's neighbourhood, which is its square in a grid of side `apart`.
fn neighbourhood(candidate: &Candidate, apart: u32) -> [i64; 2] {
    let at = candidate.at();
    [at.x, at.y].map(|coordinate| i64::from(coordinate).div_euclid(apart.max(1).into()))
}

/// Returns the candidates that are closest in strength. The list starts with a whole lobby of homes that are at least
/// `apart` from each other.
///
/// `fitting` must be such a lobby. Every stage keeps that lobby or a better one, so a lobby always remains.
pub fn narrow(
    setup: &DuelSetup,
    mut candidates: Vec<Candidate>,
    mut fitting: Vec<PlanetIndex>,
    apart: u32,
) -> Result<Vec<Candidate>, Error> {
    let players = fitting.len();
    // Ids are random, so the first stage gets a fair sample.
    candidates.sort_by_key(|candidate| candidate.home.planet.id.bytes()[16..].to_vec());
    for (stage, (homes_per_player, runs)) in STAGES.into_iter().enumerate() {
        candidates.sort_by_key(|candidate| !fitting.contains(&candidate.index));
        candidates.truncate(stage_size(homes_per_player, players));
        candidates.par_iter_mut().try_for_each(|candidate| candidate.play_until(setup, runs))?;

        let variance = candidates.iter().map(Candidate::variance).sum::<f64>() / candidates.len() as f64;
        let standard_error = (variance / runs as f64).sqrt().max(1e-6);
        candidates.sort_by(|a, b| a.strength.total_cmp(&b.strength));
        // No one wants a home from the weakest third, or a lobby that is even only because every home scores nothing.
        let scoreless =
            candidates.iter().rposition(|candidate| candidate.strength == 0.0).map_or(0, |last| last + 1);
        let weakest_third = if stage == 0 { candidates.len() / 3 } else { 0 };
        let too_weak = weakest_third.max(scoreless).min(candidates.len() - players);
        let strength = most_widespread_strength(&candidates, too_weak, standard_error, apart);

        let gap = |candidate: &Candidate| (candidate.strength - strength).abs() / standard_error;
        candidates.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let closest = spaced_indices(&candidates, apart, players);
        if closest.len() == players {
            fitting = closest;
        }
        candidates = with_crowded_homes_last(candidates, gap, apart);
    }
    candidates.sort_by_key(|candidate| !fitting.contains(&candidate.index));
    Ok(candidates)
}

/// Sorts by `gap`, plus a penalty for each earlier candidate in the same neighbourhood.
fn with_crowded_homes_last(
    candidates: Vec<Candidate>,
    gap: impl Fn(&Candidate) -> f64,
    apart: u32,
) -> Vec<Candidate> {
    let mut penalties = BTreeMap::new();
    let mut keyed = Vec::new();
    for candidate in candidates {
        let penalty = penalties.entry(neighbourhood(&candidate, apart)).or_insert(0.0);
        *penalty += CROWDING_PENALTY;
        keyed.push((gap(&candidate) + *penalty, candidate));
    }
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    keyed.into_iter().map(|(_, candidate)| candidate).collect()
}

/// The strength that is found, to within `error`, in the most neighbourhoods. `candidates` must be sorted by strength.
/// The result is the strength of a candidate at position `first` or later.
fn most_widespread_strength(candidates: &[Candidate], first: usize, error: f64, apart: u32) -> f64 {
    let spread = |strength: f64| {
        let mut counts = BTreeMap::new();
        for candidate in candidates {
            let closeness = (-0.5 * ((candidate.strength - strength) / error).powi(2)).exp();
            *counts.entry(neighbourhood(candidate, apart)).or_insert(0.0) += closeness;
        }
        counts.into_values().map(f64::ln_1p).sum::<f64>()
    };
    let choices = candidates[first..].iter().step_by(candidates.len().div_ceil(100));
    let rated = choices.map(|choice| (spread(choice.strength), choice.strength));
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, strength)| strength)
}

/// Finds up to `players` homes that are at least `apart` from each other. It sweeps across the map in four
/// directions, and keeps the sweep that finds the most homes.
pub fn tightest_packing(candidates: &[Candidate], apart: u32, players: usize) -> Vec<PlanetIndex> {
    let sweep = |(dx, dy): (i64, i64)| {
        let mut order: Vec<_> = candidates.iter().collect();
        order.sort_by_key(|candidate| dx * i64::from(candidate.at().x) + dy * i64::from(candidate.at().y));
        spaced_indices(order, apart, players)
    };
    [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().map(sweep).max_by_key(Vec::len).unwrap_or_default()
}

fn spaced_indices<'c>(
    order: impl IntoIterator<Item = &'c Candidate>,
    apart: u32,
    count: usize,
) -> Vec<PlanetIndex> {
    spaced(order, apart, |candidate| candidate.at()).take(count).map(|candidate| candidate.index).collect()
}
