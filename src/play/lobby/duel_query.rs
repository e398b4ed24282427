//! Playing the homes that a user names against each other.

use super::{
    Balance, DuelSetup, Pair,
    ratings::{Rating, ratings},
};
use crate::{
    game::world::PlanetSource,
    geometry::{Coord, Region},
    play::rank::{Query, graph_around, score_homes},
    report::{Error, Monitor, RequestError},
};

/// Homes to play against each other, for win rates and Elo ratings.
///
/// Each pair plays on one map, where either player can take the other's planets. The higher score at the end wins,
/// and scores within 1% of each other draw. In a race, each home races alone once, and the times are compared.
#[derive(Clone, Debug)]
#[must_use]
pub struct DuelQuery {
    homes: Vec<Coord>,
    runs: u32,
    seed: u64,
    query: Query,
}

/// The answer to a [`DuelQuery`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Duels {
    /// The results of each pair of homes.
    pub pairs: Vec<Pair>,
    /// Each home's rating, in the order in which the homes were given.
    pub ratings: Vec<Rating>,
    /// A region with unscanned planets that could change the results, if there are any such planets.
    pub still_to_scan: Option<Region>,
}

impl DuelQuery {
    /// The most homes that may be compared at once.
    pub const MAX_HOMES: usize = 64;
    /// The number of games that each pair plays by default.
    pub const DEFAULT_RUNS: u32 = 200;
    /// The most games that a pair may play.
    pub const MAX_RUNS: u32 = 1_000_000;
    /// The seed that is used if none is given.
    pub const DEFAULT_SEED: u64 = 1;

    /// Compares two or more different homes.
    pub fn between(homes: impl IntoIterator<Item = Coord>) -> Self {
        let homes = homes.into_iter().collect();
        Self { homes, runs: Self::DEFAULT_RUNS, seed: Self::DEFAULT_SEED, query: Query::new() }
    }

    /// Plays this many games for each pair. The players' pace and choices vary from game to game.
    pub fn runs(self, runs: u32) -> Self {
        Self { runs, ..self }
    }

    /// Chooses how the games vary. The same seed gives the same results, on any number of threads.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays with the goal, horizon, pace and strategy of `query`.
    pub fn query(self, query: Query) -> Self {
        Self { query, ..self }
    }

    fn check(&self) -> Result<(), RequestError> {
        let homes = &self.homes;
        RequestError::check_range("the number of homes", homes.len() as u64, 2..=Self::MAX_HOMES as u64)?;
        check_runs(self.runs)?;
        RequestError::check_distinct(homes)
    }
}

pub(super) fn check_runs(runs: u32) -> Result<(), RequestError> {
    RequestError::check_range("the number of runs", runs.into(), 1..=DuelQuery::MAX_RUNS.into())
}

/// Plays every pair of the homes of `duel`, on the planets of `source`.
pub fn duels(source: &dyn PlanetSource, duel: &DuelQuery, monitor: &Monitor) -> Result<Duels, Error> {
    duel.check()?;
    let homes = &duel.homes[..];
    let play = duel.query.play(source.world());
    if play.goal.is_time_trial() {
        let raced = score_homes(source, homes, &play, monitor)?;
        let pairs = Balance::of_time_trial(&raced, &play).pairs;
        let still_to_scan = raced.iter().find_map(|home| home.still_to_scan);
        return Ok(Duels { ratings: ratings(homes.len(), &pairs), pairs, still_to_scan });
    }
    let runs = u64::from(duel.runs);
    let pair_count = homes.len() * (homes.len() - 1) / 2;
    let task = monitor.task("Playing duels", "opening", Some(2 * runs * pair_count as u64));
    let (graph, indices) = graph_around(source, homes, &play, monitor)?;
    let pairs =
        DuelSetup { graph: &graph, play, runs, seed: duel.seed, task: &task }.round_robin(&indices)?;
    let scanned = source.scanned_area()?;
    let still_to_scan = homes.iter().find_map(|&at| graph.unscanned_around(at, &scanned));
    Ok(Duels { ratings: ratings(homes.len(), &pairs), pairs, still_to_scan })
}
