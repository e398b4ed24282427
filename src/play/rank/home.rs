//! A home, and what is known about it.

use super::{Opening, Reasons, merit::Merit, opening};
use crate::{
    game::{
        spawn::{Expiry, HomeSearch, Link},
        world::{Planet, PlanetSource, World},
    },
    geometry::{Coord, Region},
    play::sim::{Goal, PlaySettings},
    report::{Error, Monitor, Obstacle},
};
use std::sync::Arc;
use strum::Display;

/// A planet on which the contract would let a new player start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Home {
    /// The planet.
    pub planet: Planet,
    /// Whether the home is ranked and, if not, why.
    pub status: HomeStatus,
    /// The value of `?searchCenter=` that lands a player on this home, if any value does.
    pub search_center: Option<Coord>,
    /// The next free home. If someone else takes this home first, joining fails, and after a reload the link
    /// lands on that next home.
    pub if_taken: Option<Coord>,
    /// When the link stops landing on this home as the world's rim moves, if it ever does.
    pub link_expiry: Option<Expiry>,
    /// How well a simulated opening does on the ranking's [goal](super::Ranking::goal), if the home is
    /// ranked. Higher is better. Scores may change between releases.
    pub score: Option<f64>,
    /// The percentage of the other ranked homes that score less, or that reach the same score later. It is `None`
    /// if no other home does either better or worse.
    pub percentile: Option<f64>,
    /// What makes the home a good or a poor place to start, if the home is ranked.
    pub reasons: Option<Reasons>,
    /// Whether the home stays in the top tenth under a very different pace and horizon. Only the first 20
    /// homes of a ranking are tested, and only if there are at least 30 homes to compare them with.
    pub is_steady: Option<bool>,
    /// The other listed homes that cannot be told apart from this home, by their numbers in the list, counted from 1.
    /// Only the first 20 homes of a ranking are compared.
    pub tied_with: Vec<usize>,
    /// How this home differs from the best of those homes, if that home is listed above it.
    pub tie_differences: Option<String>,
    /// A region that holds every unscanned planet that could change the score, if there are any such planets.
    pub still_to_scan: Option<Region>,
    /// The number of openings that were averaged to give the score.
    pub runs: u64,
    /// The results of those openings, if the home played them alone.
    pub(crate) run_merits: Vec<Merit>,
    /// The mean time at which those openings reached their scores. It decides the order of homes with equal
    /// scores.
    pub(crate) seconds_to_score: f64,
    /// The home's number in the game's menu, where players choose among placed spawn planets.
    pub(crate) spawn_number: Option<usize>,
    /// If the route planner scored the home: the plan that it found, or the reason why it found none.
    pub(crate) route: Option<Result<Arc<Opening>, Obstacle>>,
}

/// Whether a home is ranked and, if not, why. It prints as a short explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[non_exhaustive]
pub enum HomeStatus {
    /// A player can join on the home, and enough of the area around it is scanned.
    #[strum(to_string = "it is ranked")]
    Ranked,
    /// The home could be ranked after more of the area around it is scanned.
    #[strum(to_string = "the area around it is not scanned")]
    SurroundingsNotScanned,
    /// The client would pick the home, and then fail to join.
    #[strum(to_string = "it is so near the origin that the client cannot prove where it is")]
    TooNearOrigin,
    /// The contract would accept the home, but the client's rules for homes reject it.
    #[strum(to_string = "the client does not accept it as a home")]
    PassedOverByClient,
    /// The centre of the home's chunk lies outside the spawn band or outside the world.
    #[strum(to_string = "the client's search skips its chunk")]
    ChunkSkipped,
    /// Another home comes earlier in the same chunk. The client stops at the first home in a chunk, even if
    /// that home is taken.
    #[strum(to_string = "another home comes first in its chunk")]
    NotFirstInChunk,
    /// The client offers this spawn planet, but it lies outside the spawn band or the spawn rim.
    #[strum(to_string = "the contract refuses it, since it lies outside the spawn area")]
    RefusedByContract,
    /// In a race, no way to victory was found from the home. See [`Home::obstacle`].
    #[strum(to_string = "it cannot win")]
    CannotWin,
}

impl Home {
    pub(super) fn unscored(planet: Planet, status: HomeStatus, search_center: Option<Coord>) -> Self {
        Self {
            planet,
            status,
            search_center,
            if_taken: None,
            link_expiry: None,
            score: None,
            percentile: None,
            reasons: None,
            is_steady: None,
            tied_with: Vec::new(),
            tie_differences: None,
            still_to_scan: None,
            runs: 0,
            run_merits: Vec::new(),
            seconds_to_score: 0.0,
            spawn_number: None,
            route: None,
        }
    }

    /// The same home, with the mean of these runs as its score.
    pub(super) fn scored_by(self, run_merits: Vec<Merit>) -> Self {
        let mean = Merit::mean(&run_merits);
        Self {
            score: Some(mean.score.round()),
            seconds_to_score: mean.seconds,
            runs: run_merits.len() as u64,
            run_merits,
            ..self
        }
    }

    /// The lowest and the highest score of the home's openings, without the worst tenth and the best tenth. Returns
    /// `None` if the home has had fewer than ten openings.
    pub fn usual_range(&self) -> Option<[f64; 2]> {
        let mut scores: Vec<_> = self.run_merits.iter().map(|merit| merit.score.round()).collect();
        scores.sort_by(f64::total_cmp);
        let tenth = scores.len() / 10;
        (tenth > 0).then(|| [scores[tenth], scores[scores.len() - 1 - tenth]])
    }

    /// In a race, the seconds to victory. Returns `None` if no way to win was found.
    pub fn seconds(&self) -> Option<u64> {
        self.route().map(|route| route.seconds.0)
    }

    /// The mean time at which the home's openings reach their score, if the home was ranked for `goal`. Only the goals
    /// that are scored by reaching certain planets have such a time.
    pub fn seconds_to_score(&self, goal: Goal) -> Option<u64> {
        let is_timed = matches!(goal, Goal::Center | Goal::Artifacts) && self.seconds_to_score > 0.0;
        (is_timed && self.score? > 0.0).then_some(self.seconds_to_score.round() as u64)
    }

    /// In a race, the home's number in the game's menu of free spawn planets.
    pub fn spawn_number(&self) -> Option<usize> {
        self.spawn_number
    }

    /// In a race, the reason why a player cannot win from this home.
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.route.as_ref()?.as_ref().err().copied()
    }

    /// The route that earned the home its score, if the goal is reached by a route.
    pub fn route(&self) -> Option<&Opening> {
        self.route.as_ref()?.as_deref().ok()
    }

    /// The plan to show for a scored home. A route is already known. An opening is played now, from `source`.
    pub(crate) fn plan(
        &self,
        source: Option<&dyn PlanetSource>,
        play: &PlaySettings,
        monitor: &Monitor,
    ) -> Result<Option<Opening>, Error> {
        match (self.route(), source) {
            (Some(route), _) => Ok(Some(route.clone())),
            (None, Some(source)) if self.score.is_some() => {
                opening(source, self.planet.at, play, monitor).map(Some)
            }
            (None, _) => Ok(None),
        }
    }

    /// The home's result in a few words, such as `78,905 energy`, `wins at 0:06:21` or `cannot win`.
    pub(crate) fn result(&self, world: &World, goal: Goal) -> Option<String> {
        match &self.route {
            Some(Ok(route)) => Some(format!("wins at {}", route.seconds)),
            Some(Err(_)) => Some("cannot win".into()),
            None => Some(goal.amount(world, self.score?)),
        }
    }

    /// Like [`Self::result`], with an asterisk if more scanning could change the result.
    pub(crate) fn marked_result(&self, world: &World, goal: Goal) -> Option<String> {
        Some(self.result(world, goal)? + if self.still_to_scan.is_some() { "*" } else { "" })
    }

    /// One line that explains the home's score.
    pub fn explanation(&self) -> Option<String> {
        let reasons = self
            .route()
            .map(Opening::route_summary)
            .or_else(|| self.reasons.as_ref().map(Reasons::to_string))?;
        Some(self.tie_differences.iter().fold(reasons, |reasons, tie| format!("{reasons}; {tie}")))
    }

    /// A shorter explanation, which gives away no planet's position.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn public_explanation(&self) -> Option<String> {
        self.route().map(Opening::route_summary).or_else(|| self.reasons.as_ref().map(Reasons::summary))
    }

    /// The reason why the home is not ranked, or `None` if it is ranked.
    pub fn why_unranked(&self) -> Option<String> {
        let obstacle = self.obstacle().map_or(String::new(), |obstacle| format!(": {obstacle}"));
        (self.status != HomeStatus::Ranked).then(|| format!("{}{obstacle}", self.status))
    }

    pub(super) fn merit(&self) -> Option<Merit> {
        self.score.map(|score| Merit { score, seconds: self.seconds_to_score })
    }

    /// The link that lands a player on this home. Returns `None` if the client's search cannot reach the
    /// home, or if the game ignores links.
    pub fn link(&self) -> Option<Link> {
        self.search_center.map(Link::new)
    }

    /// Follows the home's link to prove that it lands here. This also finds out how long the link holds, and
    /// where it lands if the home is taken.
    pub(crate) fn prove_link(&mut self, search: &mut HomeSearch) -> Result<(), Error> {
        let Some(center) = self.search_center else { return Ok(()) };
        if search.first_try(center)?.is_some_and(|planet| planet.at == self.planet.at) {
            self.if_taken = search.first_home(center, |id| id == self.planet.id)?.map(|planet| planet.at);
            self.link_expiry = search.expiry_in_chunk(&self.planet)?;
        } else {
            // The chunk has an earlier home, which an imported file left out of the map.
            *self = Self::unscored(self.planet, HomeStatus::NotFirstInChunk, None);
        }
        Ok(())
    }
}
