//! Homes of equal strength, for a host.
//!
//! Equal scores in one opening do not make homes equal, so they are matched on win rates: first as
//! estimated from solo openings, and then, where two are near enough to meet, as played in duels.

use super::{
    Home, Lander, Pair, Query, Reasons, Table,
    home::{districts, homes_in, spaced},
    sim::{Galaxy, Index, Play, Reach, Strategy, Variation},
};
use crate::{
    Error,
    geometry::{Coord, Rect},
    map::{Coverage, Map},
    scan::Scanner,
};
use rayon::prelude::*;
use std::collections::HashMap;

/// How many homes enter each stage, and how many solo openings each has had by its end.
const STAGES: [(usize, u64); 3] = [(600, 6), (200, 32), (64, 200)];
const DUEL_RUNS: u64 = 300;
const MOST_ROUNDS: usize = 12;
/// How far from even a pair that may meet is assumed to be, until it has duelled.
const DOUBT: f64 = 0.03;

pub struct Lobby {
    pub homes: Vec<Home>,
    /// Under the default strategy, and under the naive one.
    pub spreads: [Spread; 2],
}

/// How even a lobby proved, on runs that had no part in choosing it.
pub struct Spread {
    pub strategy: Strategy,
    /// Each home's mean score, playing alone.
    pub scores: Vec<f64>,
    pub pairs: Vec<Pair>,
}

impl Spread {
    /// The win rate of the stronger side in the most uneven pair.
    pub fn worst_rate(&self) -> f64 {
        self.pairs.iter().map(|pair| 0.5 + (pair.rate() - 0.5).abs()).fold(0.5, f64::max)
    }

    /// The gap between the best and the worst mean score, as a share of the best.
    pub fn score_gap(&self) -> f64 {
        1.0 - self.scores.iter().copied().fold(f64::MAX, f64::min)
            / self.scores.iter().copied().fold(1e-9, f64::max)
    }
}

#[derive(Clone)]
struct Candidate {
    index: Index,
    home: Home,
    /// Sorted.
    scores: Vec<f64>,
}

impl Candidate {
    fn at(&self) -> Coord {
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

/// `players` homes, at least `query.apart` from each other. `runs` duels measure each pair.
pub fn fair(
    map: &Map,
    query: &Query,
    players: usize,
    runs: u64,
    seed: u64,
    scanner: &mut Scanner,
) -> Result<Lobby, Error> {
    let (world, coverage) = (map.world(), map.coverage()?);
    let area = lobby_area(map, &coverage, query);
    let galaxy = Galaxy::load(map, area, Reach::new(world, query.play.horizon))?;
    let homes = area.into_iter().flat_map(|area| homes_in(&galaxy, &coverage, area));
    let usable = homes.filter(|(_, home)| home.flaw.is_none() && query.admits(home.planet.at));
    let mut candidates: Vec<_> =
        usable.map(|(index, home)| Candidate { index, home, scores: Vec::new() }).collect();

    // One lobby that is known to fit stays in every stage, so that the search cannot come up empty.
    let mut fallback = tightest_packing(&candidates, query.apart, players);
    if fallback.len() < players {
        return Err(Error::Request(format!(
            "{players} homes {} apart do not fit: the most found among this map's {} ranked homes is {}. \
             Lower --apart, or scan more ground",
            query.apart,
            candidates.len(),
            fallback.len()
        )));
    }
    // Ids are random, so this is a fair sample.
    candidates.sort_by_key(|candidate| candidate.home.planet.id.bytes()[16..].to_vec());
    for (entrants, total) in STAGES {
        candidates.sort_by_key(|candidate| !fallback.contains(&candidate.index));
        candidates.truncate(entrants.max(4 * players));
        candidates.par_iter_mut().for_each(|candidate| {
            let solo =
                |run| query.play.solo(&galaxy, candidate.index, Variation::Seeded { seed: !seed, run }).score;
            candidate.scores.extend((candidate.scores.len() as u64..total).map(solo));
            candidate.scores.sort_by(f64::total_cmp);
        });
        fallback = sort_around_best_strength(&mut candidates, query.apart, players).unwrap_or(fallback);
    }
    let table = Table { galaxy: &galaxy, play: query.play, runs: DUEL_RUNS, seed: !seed };
    let chosen = match_by_duels(&table, &candidates, query.apart, players).unwrap_or(fallback);

    let spreads = [Strategy::Planner, Strategy::Naive].map(|strategy| {
        let table = Table { play: Play { strategy, ..query.play }, runs, seed, ..table };
        let solo = |home, run| table.play.solo(&galaxy, home, Variation::Seeded { seed, run }).score;
        let scores =
            chosen.par_iter().map(|&home| (0..runs).map(|run| solo(home, run)).sum::<f64>() / runs as f64);
        Spread { strategy, scores: scores.collect(), pairs: table.round_robin(&chosen) }
    });
    let (mut lander, mut homes) = (Lander::new(world, Some(map), scanner)?, Vec::new());
    for (index, score) in chosen.iter().zip(&spreads[0].scores) {
        let candidate =
            candidates.iter().find(|candidate| candidate.index == *index).expect("it was chosen from these");
        let (reasons, unsettled) =
            (Some(Reasons::of(&galaxy, candidate.at())), galaxy.unsettled(&coverage, candidate.at()));
        let mut home =
            Home { score: Some(score.round()), runs, reasons, unsettled, ..candidate.home.clone() };
        home.follow_link(&mut lander)?;
        homes.push(home);
    }
    Ok(Lobby { homes, spreads })
}

/// All the map's spawn ground or, if that would not fit in memory, its largest district.
fn lobby_area(map: &Map, coverage: &Coverage, query: &Query) -> Option<Rect> {
    let districts = districts(map.world(), coverage, query.within);
    let whole = districts.iter().copied().reduce(Rect::hull)?;
    let fits = coverage.cells_in(whole.into()) / map.world().params.planet_rarity < 1_500_000;
    if fits {
        Some(whole)
    } else {
        districts.into_iter().max_by_key(|district| coverage.cells_in((*district).into()))
    }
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

/// Finds the strength near which a lobby is easiest to fill, and sorts by closeness to it.
/// Returns that lobby. The weakest third is passed over if it can be: no one wants to play there.
fn sort_around_best_strength(candidates: &mut [Candidate], apart: u32, players: usize) -> Option<Vec<Index>> {
    candidates.sort_by(|a, b| a.strength().total_cmp(&b.strength()));
    let lobby_at = |strength: f64| {
        let gap = |candidate: &Candidate| (candidate.strength() - strength).abs();
        let mut order: Vec<_> = candidates.iter().collect();
        order.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let lobby: Vec<_> = spaced(order, apart, |candidate| candidate.at()).take(players).collect();
        let indices: Vec<_> = lobby.iter().map(|candidate| candidate.index).collect();
        (lobby.len() == players).then(|| (lobby.into_iter().map(gap).fold(0.0, f64::max), strength, indices))
    };
    let weak = if candidates.len() > STAGES[1].0 { candidates.len() / 3 } else { 0 };
    let best_of = |some: &[Candidate]| {
        some.iter().filter_map(|middle| lobby_at(middle.strength())).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let (_, strength, lobby) = best_of(&candidates[weak..]).or_else(|| best_of(&candidates[..weak]))?;
    candidates.sort_by(|a, b| (a.strength() - strength).abs().total_cmp(&(b.strength() - strength).abs()));
    Some(lobby)
}

/// The lobby whose most uneven pair is the most even. Each round plays the untried pairs of the
/// best lobby so far, until that lobby has none.
fn match_by_duels(table: &Table, candidates: &[Candidate], apart: u32, players: usize) -> Option<Vec<Index>> {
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
