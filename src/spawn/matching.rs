//! Choosing, from homes that have been played, a spaced set in which no pair is uneven.

use super::{Home, Table, home::spaced, sim::Index};
use crate::geometry::Coord;
use std::collections::HashMap;

const MOST_ROUNDS: usize = 12;
/// How far from even a pair that may meet is assumed to be, until it has duelled.
const DOUBT: f64 = 0.03;

#[derive(Clone)]
pub struct Candidate {
    pub index: Index,
    pub home: Home,
    /// Sorted.
    pub scores: Vec<f64>,
}

impl Candidate {
    pub fn at(&self) -> Coord {
        self.home.planet.at
    }

    fn strength(&self) -> f64 {
        self.scores[self.scores.len() / 2].max(1.0).ln()
    }

    /// How often one of its solo scores beats one of `other`'s.
    fn solo_rate(&self, other: &Self) -> f64 {
        let beaten = |score: &f64| {
            other.scores.partition_point(|theirs| theirs < score)
                + other.scores.partition_point(|theirs| theirs <= score)
        };
        self.scores.iter().map(beaten).sum::<usize>() as f64
            / (2 * self.scores.len() * other.scores.len()) as f64
    }
}

/// As many spaced homes as sweeps in four directions can find, up to `players`.
pub fn tightest_packing(candidates: &[Candidate], apart: u32, players: usize) -> Vec<Index> {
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

/// Finds the strength near which a lobby is easiest to fill, and sorts by closeness to it.
/// Returns that lobby. The `weak` weakest are passed over if they can be.
pub fn sort_around_best_strength(
    candidates: &mut [Candidate],
    weak: usize,
    apart: u32,
    players: usize,
) -> Option<Vec<Index>> {
    candidates.sort_by(|a, b| a.strength().total_cmp(&b.strength()));
    let lobby_at = |strength: f64| {
        let gap = |candidate: &Candidate| (candidate.strength() - strength).abs();
        let mut order: Vec<_> = candidates.iter().collect();
        order.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let lobby: Vec<_> = spaced(order, apart, |candidate| candidate.at()).take(players).collect();
        let indices: Vec<_> = lobby.iter().map(|candidate| candidate.index).collect();
        (lobby.len() == players).then(|| (lobby.into_iter().map(gap).fold(0.0, f64::max), strength, indices))
    };
    let best_of = |some: &[Candidate]| {
        some.iter().filter_map(|middle| lobby_at(middle.strength())).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let (_, strength, lobby) = best_of(&candidates[weak..]).or_else(|| best_of(&candidates[..weak]))?;
    candidates.sort_by(|a, b| (a.strength() - strength).abs().total_cmp(&(b.strength() - strength).abs()));
    Some(lobby)
}

/// The lobby whose most uneven pair is the most even. Each round plays the untried pairs of the
/// best lobby so far, until that lobby has none.
pub fn match_by_duels(
    table: &Table,
    candidates: &[Candidate],
    apart: u32,
    players: usize,
) -> Option<Vec<Index>> {
    let indices: Vec<_> = candidates.iter().map(|candidate| candidate.index).collect();
    let distance = |a: usize, b: usize| candidates[a].at().distance(candidates[b].at());
    let may_meet = |a, b| distance(a, b) < f64::from(table.galaxy.reach.total());
    let pairs = |lobby: Vec<usize>| {
        (0..players).flat_map(move |i| (0..i).map(move |j| (i, j))).map(move |(i, j)| (lobby[j], lobby[i]))
    };

    let mut unevenness = HashMap::new();
    for (a, b) in (0..indices.len())
        .flat_map(|b| (0..b).map(move |a| (a, b)))
        .filter(|&(a, b)| distance(a, b) >= apart.into())
    {
        let doubt =
            if may_meet(a, b) { DOUBT * f64::from(table.galaxy.reach.total()) / distance(a, b) } else { 0.0 };
        unevenness
            .insert((a, b), ((candidates[a].solo_rate(&candidates[b]) - 0.5).abs() + doubt, may_meet(a, b)));
    }
    let mut best_played: Option<(f64, Vec<usize>)> = None;
    for _ in 0..MOST_ROUNDS {
        let gap = |a: usize, b: usize| unevenness.get(&(a.min(b), a.max(b))).map(|&(gap, _)| gap);
        let grown = (0..indices.len()).filter_map(|first| grow_lobby(first, indices.len(), players, gap));
        let Some((_, lobby)) = grown.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        let untried: Vec<_> = pairs(lobby.clone()).filter(|pair| unevenness[pair].1).collect();
        for &(a, b) in &untried {
            unevenness.insert((a, b), ((table.duel(&indices, a, b).rate() - 0.5).abs(), false));
        }
        let worst = pairs(lobby.clone()).map(|pair| unevenness[&pair].0).fold(0.0, f64::max);
        if best_played.as_ref().is_none_or(|(least, _)| worst < *least) {
            best_played = Some((worst, lobby));
        }
        if untried.is_empty() || worst < DOUBT * 1.5 {
            break;
        }
    }
    best_played.map(|(_, lobby)| lobby.into_iter().map(|position| indices[position]).collect())
}

/// Adds to `first` whichever candidate keeps the worst pair the most even, until the lobby is full.
fn grow_lobby(
    first: usize,
    candidates: usize,
    players: usize,
    gap: impl Fn(usize, usize) -> Option<f64>,
) -> Option<(f64, Vec<usize>)> {
    let (mut worst, mut lobby) = (0.0, vec![first]);
    while lobby.len() < players {
        let with = |next| {
            Some((lobby.iter().try_fold(0.0, |most: f64, &member| Some(most.max(gap(member, next)?)))?, next))
        };
        let (most, next) = (0..candidates).filter_map(with).min_by(|a, b| a.0.total_cmp(&b.0))?;
        worst = most.max(worst);
        lobby.push(next);
    }
    lobby.sort_unstable();
    Some((worst, lobby))
}
