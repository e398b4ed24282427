//! The result of a ranking, and ranking a map's homes by their openings, one district at a time.

use super::{
    Home, HomeStatus, Query, Rows,
    districts::{districts, homes_in, needed_radius, spaced},
    merit::Merit,
    shortlist::{Entry, Shortlist},
};
use crate::{
    game::{
        spawn::{ChunkScanner, HomeSearch, SpawnArea},
        world::{PlanetSource, World, rules::SpawnMethod},
    },
    geometry::{Coord, Coverage},
    play::{
        sim::{Goal, PlanetGraph, PlaySettings, Reach},
        tuning::ranking as tuning,
    },
    report::{Error, Monitor, Shortage, Warning},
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
    /// Homes that are left out because they lack the planets that the query [needs](Query::needs) nearby.
    pub lacking_needs: usize,
}

/// One score from a sample that is taken across the map. Percentiles are worked out from this sample.
#[derive(Clone, Copy, Debug)]
struct SampledScore {
    home: Coord,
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
        } else if self.lacking_needs > 0 {
            Some(Shortage::NeedsNotMet)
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

    /// Takes the samples of one district. `sampled` has the positions of the sampled homes among its `entries`.
    ///
    /// A sampled home counts with all the runs that it has had, as it does in the order of the homes.
    fn add_samples(&mut self, entries: &[Entry], sampled: &[usize]) {
        let weight = entries.len() as f64 / sampled.len() as f64;
        let sampled = sampled.iter().map(|&position| &entries[position]);
        self.sample.extend(sampled.map(|entry| SampledScore { home: entry.at, merit: entry.merit, weight }));
        let spread = entries.iter().step_by(entries.len().div_ceil(tuning::RIVALS_PER_DISTRICT).max(1));
        self.spread.extend(spread.map(|entry| entry.at));
    }

    /// The percentage of the other ranked homes that do worse than `home`. Returns `None` if no sampled home does
    /// either better or worse.
    pub(super) fn percentile(&self, home: &Home) -> Option<f64> {
        let merit = home.merit()?;
        let others = || self.sample.iter().filter(|sampled| sampled.home != home.planet.at);
        let add = |sum: f64, sampled: &SampledScore| sum + sampled.weight;
        let worse = others().filter(|sampled| sampled.merit.compare(&merit).is_lt());
        let share = 1000.0 * (worse.fold(0.0, add) / others().fold(0.0, add));
        others().any(|sampled| sampled.merit.compare(&merit).is_ne()).then(|| share.floor() / 10.0)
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
    let apart = query.apart.unwrap_or(Query::usual_distance(world));
    let (mut ranking, homes) = play_homes(source, query, monitor, |shortlist| match query.rows {
        Rows::Best(count) => {
            shortlist.play_promising(count, apart)?;
            shortlist.replay_leaders(count, apart, tuning::FULL_RUNS).map(|()| tuning::FULL_RUNS)
        }
        Rows::All => {
            shortlist.play_all()?;
            shortlist.replay_leaders(tuning::LEADERS_OF_ALL, apart, tuning::FULL_RUNS).map(|()| 0)
        }
    })?;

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

/// Plays the homes that `query` allows, one district at a time. `choose` decides which homes of a district to play, and
/// returns the least number of runs that a home must have had to be kept. With 0, unranked homes are kept too.
///
/// Returns a ranking that lists no home yet, and the kept homes, best first. Their links are not yet proven.
pub(super) fn play_homes(
    source: &dyn PlanetSource,
    query: &Query,
    monitor: &Monitor,
    choose: impl Fn(&mut Shortlist) -> Result<u64, Error>,
) -> Result<(Ranking, Vec<Home>), Error> {
    let world = source.world();
    let play = query.play(world);
    let scanned = source.scanned_area()?;
    let task = monitor.task("Ranking homes", "opening", None);
    let mut ranking = Ranking { play, ..Ranking::default() };
    let mut kept = Vec::new();
    for district in districts(world, &scanned, query.within) {
        monitor.check()?;
        let graph = PlanetGraph::load(source, [district], Reach::new(world, &play), monitor)?;
        let mut homes = homes_in(&graph, &scanned, district);
        query.keep_allowed(source, &mut homes, |(_, home)| home, &mut ranking.counts, monitor)?;
        homes.iter().for_each(|(_, home)| ranking.counts.add(home));
        let (ranked, unranked): (Vec<_>, Vec<_>) =
            homes.into_iter().partition(|(_, home)| home.status == HomeStatus::Ranked);

        let mut shortlist = Shortlist::new(&graph, &play, ranked.iter().map(|&(index, _)| index), &task);
        let sample = shortlist.sample()?;
        let least_runs = choose(&mut shortlist)?;
        ranking.add_samples(&shortlist.entries, &sample);

        kept.extend(unranked.into_iter().filter(|_| least_runs == 0).map(|(_, home)| home));
        let played =
            ranked.into_iter().zip(shortlist.entries).filter(|(_, entry)| entry.runs() >= least_runs);
        kept.extend(played.map(|((_, home), entry)| Home {
            still_to_scan: graph.unscanned_around(home.planet.at, &scanned),
            ..home.scored_by(entry.run_merits)
        }));
    }
    ranking.shortage = ranking.counts.shortage(world, query, &scanned);
    kept.sort_by(best_first);
    Ok((ranking, kept))
}

/// Whether `query` would rank any home. This plays no opening.
pub fn has_rankable_home(source: &dyn PlanetSource, query: &Query, monitor: &Monitor) -> Result<bool, Error> {
    query.check_needs(source)?;
    let scanned = source.scanned_area()?;
    for district in districts(source.world(), &scanned, query.within) {
        let graph = PlanetGraph::load(source, [district], Reach::NONE, monitor)?;
        let mut homes = homes_in(&graph, &scanned, district);
        query.keep_allowed(source, &mut homes, |(_, home)| home, &mut HomeCounts::default(), monitor)?;
        if homes.iter().any(|(_, home)| home.status == HomeStatus::Ranked) {
            return Ok(true);
        }
    }
    Ok(false)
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
