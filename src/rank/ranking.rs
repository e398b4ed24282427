//! Ranking a map's homes, a district at a time.

use super::{
    Census, Home, Reasons,
    home::{districts, homes_in, spaced},
    shortlist::{Contender, Contest, FULL_RUNS},
};
use crate::{
    Error,
    geometry::{Coord, Coverage, Rect, Region},
    map::Map,
    scan::Scanner,
    sim::{Galaxy, Play, Reach},
    spawn::Lander,
    world::World,
};
use rayon::prelude::*;

/// The best `count` places to spawn in `map`, best first, each with a link that is proven to land on it.
///
/// Homes are ranked by a simulated two-hour opening, and only where the ground around them is scanned.
pub fn best_homes(map: &Map, count: usize) -> Result<Vec<Home>, Error> {
    let query = Query { rows: Rows::Best(count), ..Query::new(map.world()) };
    Ok(rank(map, &query, &mut Scanner::new())?.homes)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    /// This many ranked homes, in different places.
    Best(usize),
    /// Every home.
    All,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub rows: Rows,
    /// The least distance between two of the best rows.
    pub apart: u32,
    pub within: Region,
    pub avoid: Vec<Region>,
    pub play: Play,
}

impl Query {
    pub fn new(world: &World) -> Self {
        let apart = (2.75 * world.spacing()).min(300.0) as u32;
        Self {
            rows: Rows::Best(10),
            apart,
            within: Rect::PLANE.into(),
            avoid: Vec::new(),
            play: Play::default(),
        }
    }

    pub(crate) fn admits(&self, at: Coord) -> bool {
        self.within.contains(at) && !self.avoid.iter().any(|region| region.contains(at))
    }
}

#[derive(Debug, Default)]
pub struct Ranking {
    /// Best first, and then those that are not ranked.
    pub homes: Vec<Home>,
    pub census: Census,
    /// Scores from across the map, each with the number of homes that it stands for.
    sample: Vec<(f64, f64)>,
}

impl Ranking {
    /// The percentage of ranked homes that score less.
    pub fn percentile(&self, score: f64) -> f64 {
        let weight = |below: f64| {
            self.sample.iter().filter(|entry| entry.0 < below).fold(0.0, |sum, entry| sum + entry.1)
        };
        (1000.0 * weight(score) / weight(f64::INFINITY).max(1.0)).floor() / 10.0
    }
}

/// `scanner` hashes the little ground beyond the map that following a link can need.
pub fn rank(map: &Map, query: &Query, scanner: &mut Scanner) -> Result<Ranking, Error> {
    let (world, coverage) = (map.world(), map.coverage()?);
    let mut ranking = Ranking::default();
    for district in districts(world, &coverage, query.within) {
        if scanner.monitor.is_cancelled() {
            return Err(Error::Interrupted);
        }
        let galaxy = Galaxy::load(map, [district], Reach::new(world, query.play.horizon))?;
        rank_district(&galaxy, &coverage, district, query, &mut ranking);
    }

    let mut homes = std::mem::take(&mut ranking.homes);
    let best_first = |a: &Home, b: &Home| {
        b.score.unwrap_or(-1.0).total_cmp(&a.score.unwrap_or(-1.0)).then(a.planet.at.cmp(&b.planet.at))
    };
    homes.sort_by(best_first);
    let (rows, apart) = match query.rows {
        Rows::Best(rows) => (rows, query.apart),
        Rows::All => (usize::MAX, 0),
    };
    let mut lander = Lander::new(world, Some(map), scanner)?;
    for mut home in spaced(homes, apart, |home| home.planet.at) {
        if ranking.homes.len() == rows {
            break;
        }
        home.follow_link(&mut lander)?;
        home.percentile = home.score.map(|score| ranking.percentile(score));
        ranking.homes.extend((home.score.is_some() || query.rows == Rows::All).then_some(home));
    }
    ranking.homes.sort_by(best_first);
    Ok(ranking)
}

fn rank_district(galaxy: &Galaxy, coverage: &Coverage, district: Rect, query: &Query, ranking: &mut Ranking) {
    let mut homes = homes_in(galaxy, coverage, district);
    homes.retain(|(_, home)| query.admits(home.planet.at));
    homes.iter().for_each(|(_, home)| ranking.census.count(home));
    let (ranked, flawed): (Vec<_>, Vec<_>) = homes.into_iter().partition(|(_, home)| home.flaw.is_none());

    let contenders = ranked.iter().map(|(index, home)| Contender {
        index: *index,
        at: home.planet.at,
        score: 0.0,
        runs: 0,
    });
    let mut contest = Contest { galaxy, play: &query.play, contenders: contenders.collect() };
    let sample = contest.sample();
    ranking.sample.extend(sample.iter().map(|&score| (score, ranked.len() as f64 / sample.len() as f64)));
    let least_runs = match query.rows {
        Rows::Best(rows) => {
            contest.play_shortlist(rows, query.apart);
            contest.settle_leaders(rows, query.apart);
            FULL_RUNS
        }
        Rows::All => {
            contest.play_all();
            contest.settle_leaders(10, query.apart);
            ranking.homes.extend(flawed.into_iter().map(|(_, home)| home));
            1
        }
    };

    let kept =
        ranked.into_par_iter().zip(contest.contenders).filter(|(_, contender)| contender.runs >= least_runs);
    ranking.homes.par_extend(kept.map(|((_, home), Contender { at, score, runs, .. })| Home {
        score: Some(score.round()),
        runs,
        reasons: Some(Reasons::of(galaxy, at)),
        unsettled: galaxy.unsettled(coverage, at),
        ..home
    }));
}
