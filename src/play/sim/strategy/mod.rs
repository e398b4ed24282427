//! The strategies that play openings. To add a strategy, write its file and give it a [`StrategyKind`].

mod naive;
mod planner;

pub(super) use planner::GrowthCurve;

use super::{
    PlanetGraph, PlanetIndex, PlaySettings, Reach,
    engine::{Action, Game, PlanetState, PlayerId},
};
use crate::{
    game::world::{Energy, Seconds, rules::JunkRule},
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
    pub(super) fn new(player: PlayerId, home: Coord, reach: Reach, random: Option<Pcg32>) -> Self {
        Self { player, effort: 0, reach, home, random, junk_planets: BTreeSet::new(), reserved_junk: 0 }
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
            JunkRule::TakenByOwner => {
                game.graph.world.params.space_junk_limit.saturating_sub(self.reserved_junk)
            }
        }
    }

    /// Reserves room for a planet's junk, under rules where the player takes on the junk after the capture.
    pub(super) fn reserve_junk(&mut self, game: &Game, planet: PlanetIndex) {
        if game.rules.junk == JunkRule::TakenByOwner && self.junk_planets.insert(planet) {
            self.reserved_junk += game.stored_state(planet).junk;
        }
    }
}

/// The most that a person can send from a planet that holds `energy`: 98% of it, in whole units.
pub fn most_by_hand(energy: Energy) -> Energy {
    Energy::from_units(Energy(energy.0 * 98 / 100).whole_units())
}

/// Whether a person can give this order. A move must send whole units, and at most 98% of anything that is
/// growing.
pub fn is_possible_by_hand(game: &Game, action: Action) -> bool {
    let Action::Send { from, energy, silver, .. } = action else { return true };
    let state = game.current_state(from);
    let stats = &game.node(from).stats;
    let held = state.silver.amount.0;
    let most_silver = if stats.silver_growth > 0 && held < stats.silver_cap { held * 98 / 100 } else { held };
    let is_whole = energy.0.is_multiple_of(1000) && silver.0.is_multiple_of(1000);
    is_whole && energy <= most_by_hand(state.energy) && silver.0 <= most_silver
}

/// Takes each step at its time. Returns `None` if a step is refused, or if a person could not take it.
pub fn follow_by_hand<'s>(
    game: &mut Game,
    player: PlayerId,
    steps: impl IntoIterator<Item = &'s (Seconds, Action)>,
) -> Option<()> {
    steps.into_iter().try_for_each(|&(time, action)| {
        game.run_until(time);
        (is_possible_by_hand(game, action) && game.act(player, action).is_ok()).then_some(())
    })
}
