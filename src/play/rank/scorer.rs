//! The two ways to score a home, and the one place that chooses between them.
//!
//! Most goals are scored by playing an opening for a fixed time. The goal of a race is scored by planning the
//! quickest route to victory. Code outside this folder calls the functions below, and does not need to know which.

use super::{Home, Opening, Query, Ranking, opening::OpeningScorer, race::RaceScorer};
use crate::{
    game::{
        spawn::ChunkScanner,
        world::{PlanetSource, World},
    },
    geometry::{Coord, Region},
    play::sim::{Goal, PlaySettings},
    report::{Error, Monitor, RouteError},
};

/// A way to plan from a home, and to rank homes by the result. The functions below describe each method.
pub(super) trait Scorer {
    fn required_region(&self, world: &World) -> Result<Option<Region>, RouteError>;

    fn plan(
        &self,
        source: &dyn PlanetSource,
        at: Coord,
        play: &PlaySettings,
        monitor: &Monitor,
    ) -> Result<Opening, Error>;

    fn score_homes(
        &self,
        source: &dyn PlanetSource,
        places: &[Coord],
        play: &PlaySettings,
        monitor: &Monitor,
    ) -> Result<Vec<Home>, Error>;

    fn rank(
        &self,
        source: &dyn PlanetSource,
        query: &Query,
        scanner: &mut dyn ChunkScanner,
        monitor: &Monitor,
    ) -> Result<Ranking, Error>;

    /// Adds whatever explains the listed homes' scores, and is too slow to work out for every home.
    fn explain(
        &self,
        source: &dyn PlanetSource,
        ranking: &mut Ranking,
        monitor: &Monitor,
    ) -> Result<(), Error>;
}

fn scorer_for(goal: Goal) -> &'static dyn Scorer {
    match goal {
        Goal::Points | Goal::Energy | Goal::Silver | Goal::Artifacts | Goal::Center => &OpeningScorer,
        Goal::Target => &RaceScorer,
    }
}

impl Goal {
    /// The goals that can be played in `world`.
    #[doc(hidden)]
    pub fn playable_in(world: &World) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|goal| goal.required_region(world).is_ok())
    }

    /// The region that must be scanned before homes can be ranked for this goal. Returns `None` if any patch of the
    /// spawn area will do. Fails if the goal cannot be played in `world`.
    pub(crate) fn required_region(self, world: &World) -> Result<Option<Region>, RouteError> {
        scorer_for(self).required_region(world)
    }
}

/// The plan that a person should follow from the home at `at`.
pub fn opening(
    source: &dyn PlanetSource,
    at: Coord,
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<Opening, Error> {
    scorer_for(play.goal).plan(source, at, play, monitor)
}

/// Scores the homes at `places`, as if each home's player were alone in the world. The homes have no links.
pub fn score_homes(
    source: &dyn PlanetSource,
    places: &[Coord],
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<Vec<Home>, Error> {
    scorer_for(play.goal).score_homes(source, places, play, monitor)
}

/// Like [`score_homes`], for a single home. It reports no progress.
pub fn home_at(
    source: &dyn PlanetSource,
    at: Coord,
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<Home, Error> {
    Ok(score_homes(source, &[at], play, &monitor.without_progress())?.remove(0))
}

/// Ranks the homes in `source`. Proving a link can need a few chunks that `source` lacks, which `scanner` hashes.
pub fn rank(
    source: &dyn PlanetSource,
    query: &Query,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Ranking, Error> {
    let mut ranking = rank_unexplained(source, query, scanner, monitor)?;
    scorer_for(ranking.goal()).explain(source, &mut ranking, monitor)?;
    Ok(ranking)
}

/// Like [`rank`], but quicker: the homes get no reasons, and are not tested for steadiness or for ties.
pub fn rank_unexplained(
    source: &dyn PlanetSource,
    query: &Query,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Ranking, Error> {
    query.check_needs(source)?;
    scorer_for(query.play(source.world()).goal).rank(source, query, scanner, monitor)
}
