//! The result of a ranking, and ranking a map's homes by their openings, one district at a time.

use super::{
    Home, HomeStatus, Query, Rows,
    districts::{districts, homes_in, needed_radius, spaced},
    merit::Merit,
    shortlist::Shortlist,
};
use crate::{
    game::{
        spawn::{ChunkScanner, HomeSearch, SpawnArea},
        world::{PlanetSource, World, rules::SpawnMethod},
    },
    geometry::{Coord, Coverage, Rect},
    play::{
        sim::{Goal, PlanetGraph, PlaySettings, Reach},
        tuning::ranking as tuning,
    },
    report::{Error, Monitor, Shortage, Task, Warning},
};
use std::{cmp::Ordering, time::Duration};

/// The answer to a [`Query`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ranking {
    /// The listed homes, best first. Homes that are not ranked come last.
    pub homes: Vec<Home>,
    /// How many homes there were to choose from.
    pub counts: HomeCounts,
    /// Why no home is ranked, if none is.
    pub shortage: Option<Shortage>,
    pub(crate) play: PlaySettings,
    sample: Vec<SampledScore>,
    /// Ranked homes, taken evenly from each district. They are the rivals in the test of steadiness.
    pub(super) spread: Vec<Coord>,
}

/// How many homes a map has, in the places that a query allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HomeCounts {
    /// Homes on which a player can join, and around which enough is scanned.
    pub ranked: usize,
    /// Homes that could be ranked after more scanning.
    pub waiting: usize,
    /// Homes on which the client's search cannot land a player.
    pub unreachable: usize,
}

/// One score from a sample that is taken across the map. Percentiles are worked out from this sample.
#[derive(Clone, Copy, Debug)]
struct SampledScore {
    merit: Merit,
    /// The number of homes that this score stands for.
    weight: f64,
}

impl HomeCounts {
    pub(crate) fn add(&mut self, home: &Home) {
        match home.status {
            HomeStatus::Ranked => self.ranked += 1,
            HomeStatus::SurroundingsNotScanned => self.waiting += 1,
            _ => self.unreachable += 1,
        }
    }

    /// Why no home is ranked, if none is.
    pub(crate) fn shortage(self, world: &World, query: &Query, scanned: &Coverage) -> Option<Shortage> {
        if self.ranked > 0 {
            None
        } else if self.waiting > 0 {
            Some(Shortage::SurroundingsNotScanned { radius: needed_radius(world) })
        } else if self.unreachable == 0 && !query.allows_everywhere() {
            Some(Shortage::NoneAllowed)
        } else if could_scan_more(world, query, scanned, self) {
            Some(Shortage::NoneScanned)
        } else if self.unreachable > 0 {
            Some(Shortage::NoneReachable)
        } else {
            Some(Shortage::NoneFree)
        }
    }
}

/// Whether more scanning could add ranked homes to those that `query` has found.
pub fn could_scan_more(world: &World, query: &Query, scanned: &Coverage, counts: HomeCounts) -> bool {
    let are_mined = world.rules.spawn_method() != SpawnMethod::Manual;
    counts.waiting > 0 || (are_mined && SpawnArea::is_partly_unscanned(world, query.within, scanned))
}

impl Ranking {
    /// What the scores measure.
    pub fn goal(&self) -> Goal {
        self.play.goal
    }

    /// How long each opening lasted.
    pub fn horizon(&self) -> Duration {
        Duration::from_secs(self.play.horizon.0)
    }

    /// A reason not to trust the order of the homes, if there is one.
    pub fn warning(&self) -> Option<Warning> {
        let nothing_scores = self.homes.first().is_some_and(|best| best.score == Some(0.0));
        (nothing_scores && !self.goal().is_time_trial())
            .then(|| Warning::NothingScores { horizon: self.horizon() })
    }

    /// The percentage of ranked homes that do worse than `home`. Returns `None` if it is the only ranked
    /// home, or if the ranking took no sample of scores.
    pub(super) fn percentile(&self, home: &Home) -> Option<f64> {
        let merit = home.merit()?;
        let add = |sum: f64, sampled: &SampledScore| sum + sampled.weight;
        let worse = self.sample.iter().filter(|sampled| sampled.merit.compare(&merit).is_lt());
        let share = 1000.0 * worse.fold(0.0, add) / self.sample.iter().fold(0.0, add);
        (self.counts.ranked > 1 && !self.sample.is_empty()).then(|| share.floor() / 10.0)
    }
}

fn best_first(a: &Home, b: &Home) -> Ordering {
    let merit = |home: &Home| home.merit().unwrap_or(Merit::WORST);
    merit(b).compare(&merit(a)).then(a.planet.at.cmp(&b.planet.at))
}

/// Ranks homes by the openings that are played from them.
pub(super) fn rank_by_openings(
    source: &dyn PlanetSource,
    query: &Query,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Ranking, Error> {
    let world = source.world();
    let play = query.play(world);

    let scanned = source.scanned_area()?;
    let task = monitor.task("Ranking homes", "opening", None);
    let apart = query.apart.unwrap_or(Query::usual_distance(world));
    let ranking = Ranking { play, ..Ranking::default() };
    let mut ranker = Ranker { query, apart, scanned: &scanned, task: &task, ranking };
    let mut homes = Vec::new();
    for district in districts(world, &scanned, query.within) {
        monitor.check()?;
        let graph = PlanetGraph::load(source, [district], Reach::new(world, &play), monitor)?;
        homes.extend(ranker.rank_district(&graph, district)?);
    }
    let mut ranking = ranker.ranking;
    ranking.shortage = ranking.counts.shortage(world, query, &scanned);

    homes.sort_by(best_first);
    let (rows, apart) = query.rows.count_and_distance(apart);
    let mut search = HomeSearch::new(world, Some(source), scanner, monitor)?;
    for mut home in spaced(homes, apart, |home| home.planet.at) {
        if ranking.homes.len() == rows {
            break;
        }
        home.prove_link(&mut search)?;
        home.percentile = ranking.percentile(&home);
        if home.score.is_some() || query.rows == Rows::All {
            ranking.homes.push(home);
        }
    }
    // Sort again, because a home loses its score if its link turns out not to land on it.
    ranking.homes.sort_by(best_first);
    Ok(ranking)
}

/// Whether `query` would rank any home. This plays no opening.
pub fn has_rankable_home(source: &dyn PlanetSource, query: &Query, monitor: &Monitor) -> Result<bool, Error> {
    let scanned = source.scanned_area()?;
    for district in districts(source.world(), &scanned, query.within) {
        let graph = PlanetGraph::load(source, [district], Reach::NONE, monitor)?;
        let homes = homes_in(&graph, &scanned, district);
        if homes.iter().any(|(_, home)| home.status == HomeStatus::Ranked && query.allows(home.planet.at)) {
            return Ok(true);
        }
    }
    Ok(false)
}

struct Ranker<'a> {
    query: &'a Query,
    apart: u32,
    scanned: &'a Coverage,
    task: &'a Task,
    /// The ranking so far, which collects the counts and the sample of every district.
    ranking: Ranking,
}

impl Ranker<'_> {
    /// Scores the homes of one district, and returns the homes that could be listed.
    fn rank_district(&mut self, graph: &PlanetGraph, district: Rect) -> Result<Vec<Home>, Error> {
        let mut homes = homes_in(graph, self.scanned, district);
        homes.retain(|(_, home)| self.query.allows(home.planet.at));
        homes.iter().for_each(|(_, home)| self.ranking.counts.add(home));
        let (ranked, unranked): (Vec<_>, Vec<_>) =
            homes.into_iter().partition(|(_, home)| home.status == HomeStatus::Ranked);

        let indices = ranked.iter().map(|&(index, _)| index);
        let play = self.ranking.play;
        let mut shortlist = Shortlist::new(graph, &play, indices, self.task);
        let sample = shortlist.sample()?;
        let weight = ranked.len() as f64 / sample.len() as f64;
        self.ranking.sample.extend(sample.into_iter().map(|merit| SampledScore { merit, weight }));
        let spread = ranked.iter().step_by(ranked.len().div_ceil(tuning::RIVALS_PER_DISTRICT).max(1));
        self.ranking.spread.extend(spread.map(|(_, home)| home.planet.at));

        let mut rows = Vec::new();
        let least_runs = match self.query.rows {
            Rows::Best(count) => {
                shortlist.play_promising(count, self.apart)?;
                shortlist.replay_leaders(count, self.apart)?;
                tuning::FULL_RUNS
            }
            Rows::All => {
                shortlist.play_all()?;
                shortlist.replay_leaders(tuning::LEADERS_OF_ALL, self.apart)?;
                rows.extend(unranked.into_iter().map(|(_, home)| home));
                1
            }
        };
        let played = ranked.into_iter().zip(shortlist.entries).filter(|(_, entry)| entry.runs >= least_runs);
        rows.extend(played.map(|((_, home), entry)| Home {
            score: Some(entry.merit.score.round()),
            seconds_to_score: entry.merit.seconds,
            runs: entry.runs,
            still_to_scan: graph.unscanned_around(home.planet.at, self.scanned),
            ..home
        }));
        Ok(rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{
            spawn::{ReferenceScanner, land},
            test_support::small_world,
            world::PlanetList,
        },
        geometry::{Coord, Region},
        play::rank::rank,
    };
    use std::{
        sync::{Arc, atomic::AtomicBool},
        time::Duration,
    };

    fn rank_in(region: Region, query: Query, monitor: &Monitor) -> Result<Ranking, Error> {
        let list = PlanetList::hashed(&small_world(), region);
        rank(&list, &query.horizon(Duration::from_secs(600)), &mut ReferenceScanner, monitor)
    }

    #[test]
    fn planets_in_memory_are_ranked_best_first_with_links_that_land() {
        let world = small_world();
        let ranking = rank_in(world.region(), Query::new().top(5).apart(60), &Monitor::new()).unwrap();
        assert_eq!((ranking.homes.len(), ranking.counts.waiting, ranking.shortage), (5, 0, None));
        assert!(ranking.homes.is_sorted_by(|a, b| a.score >= b.score));
        for home in &ranking.homes {
            let link = home.link().unwrap();
            let landing =
                land(link, &world, |_| false, None, &mut ReferenceScanner, &Monitor::new()).unwrap();
            assert_eq!((landing.planet, landing.if_taken), (home.planet, home.if_taken));
            assert_eq!(home.still_to_scan, None);
        }
    }

    #[test]
    fn an_empty_ranking_names_its_cause() {
        let shortage = |region, query| rank_in(region, query, &Monitor::new()).unwrap().shortage;
        let everywhere = small_world().region();
        assert_eq!(shortage(everywhere, Query::new().avoid(everywhere)), Some(Shortage::NoneAllowed));
        assert_eq!(
            shortage(Region::disc(Coord::new(900, 900), 10), Query::new()),
            Some(Shortage::NoneScanned)
        );
        let patch = Region::disc(Coord::new(150, 0), 40);
        assert!(matches!(shortage(patch, Query::new()), Some(Shortage::SurroundingsNotScanned { .. })));
    }

    #[test]
    fn a_cancelled_ranking_is_interrupted() {
        let monitor = Monitor::new().cancel_on(Arc::new(AtomicBool::new(true)));
        assert!(matches!(rank_in(small_world().region(), Query::new(), &monitor), Err(Error::Interrupted)));
    }
}
