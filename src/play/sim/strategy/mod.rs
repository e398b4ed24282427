//! The strategies that play openings. To add a strategy, write its file and give it a [`StrategyKind`].
//!
//! Whichever strategy captures the foundries, `collector` collects their artifacts, and `ship_tour` routes the gear
//! ship between them.

mod collector;
mod naive;
mod planner;
mod ship_tour;

pub(super) use collector::Collector;
pub(super) use planner::GrowthCurve;

use super::{
    PlanetGraph, PlanetIndex, PlaySettings, Reach,
    engine::{Action, Game, PlanetState, PlayerId},
};
use crate::{
    game::world::{Seconds, rules::JunkRule},
    geometry::Coord,
    play::tuning::opening as tuning,
};
use rand::RngExt;
use rand_pcg::Pcg32;
use std::collections::BTreeSet;

/// Chooses one player's actions during one game.
pub trait Strategy {
    /// The next time at which the strategy may want to act, or `None` if it has nothing to do.
    fn next_turn(&self) -> Option<Seconds>;

    /// The action to take now. A strategy that returns `None` must not ask for another turn for the same
    /// reason.
    fn decide(&mut self, game: &Game, context: &mut PlayerContext) -> Option<Action>;

    /// Called when the player has just gained `planet`, or more energy has arrived there, and the planet can
    /// send.
    fn on_energy_received(&mut self, game: &Game, planet: PlanetIndex);
}

/// How a simulated player chooses moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StrategyKind {
    /// Takes the nearest planet that one sender can capture.
    Naive,
    /// The opening planner. It weighs each move's value against its cost and time, keeps to the junk limit,
    /// pools attacks and feeds energy forward.
    Planner,
}

impl StrategyKind {
    #[doc(hidden)]
    pub fn start(self, graph: &PlanetGraph, settings: &PlaySettings) -> Box<dyn Strategy> {
        match self {
            Self::Naive => Box::new(naive::Naive::new(settings)),
            Self::Planner => planner::start(graph, settings),
        }
    }
}

/// What a strategy knows about its player.
pub struct PlayerContext {
    pub player: PlayerId,
    /// A count of the work that the strategy has done so far. The tuner prefers parameters that keep it low.
    pub effort: u32,
    /// How far this player looks. The graph may reach farther, if it was loaded for a longer game.
    pub reach: Reach,
    home: Coord,
    /// The source of the player's mistakes, in a varied run.
    pub(super) random: Option<Pcg32>,
    /// Under rules where owners take on junk in a separate step: the planets whose junk the player has taken
    /// on, or will.
    junk_planets: BTreeSet<PlanetIndex>,
    /// The total junk of `junk_planets`.
    reserved_junk: u64,
}

impl PlayerContext {
    pub(super) fn new(
        game: &Game,
        player: PlayerId,
        home: Coord,
        reach: Reach,
        random: Option<Pcg32>,
    ) -> Self {
        let reserved_junk = if game.rules.junk == JunkRule::TakenByOwner { game.junk(player) } else { 0 };
        Self { player, effort: 0, reach, home, random, junk_planets: BTreeSet::new(), reserved_junk }
    }

    pub fn distance_from_home(&self, at: Coord) -> f32 {
        at.distance(self.home) as f32
    }

    /// Whether the player must leave `planet` alone, because it is blocked or may belong to a teammate or a
    /// stranger.
    #[inline]
    pub fn must_avoid(&self, game: &Game, planet: PlanetIndex) -> bool {
        game.is_blocked(self.player, planet)
            || game.may_be_a_strangers(planet)
            || game.is_left_to_teammate(self.player, planet)
    }

    /// A random factor near 1, by which the player misjudges a choice. It is exactly 1 in a plain run.
    #[inline]
    pub fn misjudgement(&mut self) -> f32 {
        self.random
            .as_mut()
            .map_or(1.0, |random| 1.0 + tuning::CHOICE_JITTER * (2.0 * random.random::<f32>() - 1.0))
    }

    /// The junk that a move to `planet` would commit the player to.
    #[inline]
    pub fn junk_cost(&self, planet: PlanetIndex, state: &PlanetState) -> u64 {
        if self.reserved_junk > 0 && self.junk_planets.contains(&planet) { 0 } else { state.junk }
    }

    /// How much more junk the player can commit to.
    #[inline]
    pub fn junk_room(&self, game: &Game) -> u64 {
        match game.rules.junk {
            JunkRule::FirstMove => game.junk_room(self.player),
            JunkRule::TakenByOwner => game.junk_limit(self.player).saturating_sub(self.reserved_junk),
        }
    }

    /// Reserves room for a planet's junk, under rules where the player takes on the junk after the capture.
    pub(super) fn reserve_junk(&mut self, game: &Game, planet: PlanetIndex) {
        if game.rules.junk == JunkRule::TakenByOwner && self.junk_planets.insert(planet) {
            self.reserved_junk += game.stored_state(planet).junk;
        }
    }
}
