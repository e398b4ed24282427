//! Narrowing a map's homes down to a few candidates, which lie in many places and score alike when they play alone.
//!
//! A small gap in mean score makes a large gap in win rate, so few homes are close enough in strength. Therefore many
//! homes play a few games each, and only the homes that stay close play many games.

use super::{
    candidate::{Candidate, Record},
    game_kinds::{GAME_KINDS, Setups},
};
use crate::{
    play::{rank::spaced, sim::PlanetIndex, tuning::lobby as tuning},
    report::Error,
};
use rayon::prelude::*;
use std::{array, collections::BTreeMap};

/// How many candidates are tried as the one that the others should resemble.
const MODELS_TRIED: usize = 300;

fn stage_size(homes_per_player: usize, players: usize) -> usize {
    (homes_per_player * players.min(10)).max(6 * players)
}

/// How many openings [`narrow`] plays.
pub fn narrowing_cost(homes: usize, players: usize) -> u64 {
    let mut cost = 0;
    let mut runs_so_far = 0;
    for (homes_per_player, runs) in tuning::STAGE_HOMES.into_iter().zip(tuning::STAGE_RUNS) {
        let runs: u64 = runs.iter().sum();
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
    setups: &Setups,
    mut candidates: Vec<Candidate>,
    mut fitting: Vec<PlanetIndex>,
    apart: u32,
) -> Result<Vec<Candidate>, Error> {
    let players = fitting.len();
    // Ids are random, so the first stage gets a fair sample.
    candidates.sort_by_key(|candidate| candidate.home.planet.id.bytes()[16..].to_vec());
    for (stage, (homes_per_player, runs)) in
        tuning::STAGE_HOMES.into_iter().zip(tuning::STAGE_RUNS).enumerate()
    {
        candidates.sort_by_key(|candidate| !fitting.contains(&candidate.index));
        candidates.truncate(stage_size(homes_per_player, players));
        let play = |candidate: &mut Candidate| {
            (0..GAME_KINDS).try_for_each(|kind| candidate.play_until(setups, kind, runs[kind]))
        };
        candidates.par_iter_mut().try_for_each(play)?;

        let scale = Scale::new(&candidates, runs);
        let main_strength = |candidate: &Candidate| candidate.records[0].strength;
        candidates.sort_by(|a, b| main_strength(a).total_cmp(&main_strength(b)));
        // No one wants a home from the weakest third, or a lobby that is even only because every home scores nothing.
        let scoreless = candidates
            .iter()
            .rposition(|candidate| main_strength(candidate) == 0.0)
            .map_or(0, |last| last + 1);
        let weakest_third = if stage == 0 { candidates.len() / 3 } else { 0 };
        let too_weak = weakest_third.max(scoreless).min(candidates.len() - players);
        let strengths = most_widespread_strengths(&candidates, too_weak, &scale, apart);

        let gap = |candidate: &Candidate| scale.gap(candidate, strengths);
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
        *penalty += tuning::CROWDING_PENALTY;
        keyed.push((gap(&candidate) + *penalty, candidate));
    }
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    keyed.into_iter().map(|(_, candidate)| candidate).collect()
}

/// For each kind of game, the difference in strength that counts as a gap of 1. It allows both for the difference that
/// is tolerated, and for the error of a strength that few runs have measured.
struct Scale([f64; GAME_KINDS]);

impl Scale {
    fn new(candidates: &[Candidate], runs: [u64; GAME_KINDS]) -> Self {
        Self(array::from_fn(|kind| {
            if runs[kind] < 2 {
                return f64::INFINITY;
            }
            let mut variances: Vec<_> =
                candidates.iter().map(|candidate| candidate.records[kind].variance()).collect();
            // A run that scores nothing makes its home's variance huge, so the largest variances are left out.
            variances.sort_by(f64::total_cmp);
            variances.truncate(variances.len() - variances.len() / 10);
            let variance = variances.iter().sum::<f64>() / variances.len() as f64;
            let tolerated = tuning::TOLERANCES[kind] / tuning::WIN_RATE_PER_DEVIATION;
            (variance * (1.0 / runs[kind] as f64 + tolerated * tolerated)).sqrt().max(1e-6)
        }))
    }

    /// Large differences in the other kinds of game count less than in the game that was asked for. So where no lobby is
    /// even in every kind of game, the homes that are left are still even in that game.
    fn gap(&self, candidate: &Candidate, strengths: [f64; GAME_KINDS]) -> f64 {
        let square =
            |kind: usize| ((candidate.records[kind].strength - strengths[kind]) / self.0[kind]).powi(2);
        let knee = tuning::LARGE_GAP.powi(2);
        let others: f64 = (1..GAME_KINDS).map(|kind| knee * (square(kind) / knee).ln_1p()).sum();
        (square(0) + others).sqrt()
    }
}

/// The strengths that are found in the most neighbourhoods. They are those of a candidate at position `first` or later.
fn most_widespread_strengths(
    candidates: &[Candidate],
    first: usize,
    scale: &Scale,
    apart: u32,
) -> [f64; GAME_KINDS] {
    let spread = |strengths| {
        let mut counts = BTreeMap::new();
        for candidate in candidates {
            // This falls more slowly than a bell curve, so that near misses count where there is no exact match.
            let closeness = (1.0 + scale.gap(candidate, strengths).powi(2) / 4.0).powi(-2);
            *counts.entry(neighbourhood(candidate, apart)).or_insert(0.0) += closeness;
        }
        counts.into_values().map(f64::ln_1p).sum::<f64>()
    };
    let models = candidates[first..].iter().step_by(candidates.len().div_ceil(MODELS_TRIED));
    let strengths = models.map(|model| model.records.each_ref().map(|record: &Record| record.strength));
    let rated = strengths.map(|strengths| (spread(strengths), strengths));
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, strengths)| strengths).unwrap_or_default()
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
