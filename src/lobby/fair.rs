//! Homes of equal strength, for a host.
//!
//! Equal scores in one opening do not make homes equal, so they are matched on win rates: first as
//! estimated from solo openings, and then, where two are near enough to meet, as played in duels.

use super::{
    Pair, Table,
    candidates::{Candidate, peers},
    matching::match_by_duels,
};
use crate::{
    Error,
    geometry::{Coverage, Rect},
    map::Map,
    rank::{
        Home, Query, Reasons,
        home::{districts, homes_in},
    },
    scan::Scanner,
    sim::{Galaxy, Play, Reach, Strategy, Variation},
    spawn::Lander,
};
use rayon::prelude::*;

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
    let candidates = usable.map(|(index, home)| Candidate::new(index, home)).collect();
    let table = Table { galaxy: &galaxy, play: query.play, runs, seed: !seed };
    let candidates = peers(&table, candidates, query.apart, players)?;
    let chosen = match_by_duels(&table, &candidates, query.apart, players);

    let spreads = [Strategy::Planner, Strategy::Naive].map(|strategy| {
        let table = Table { play: Play { strategy, ..query.play }, seed, ..table };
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
