//! The engine. It tracks who owns each planet and which voyages are under way, and it enforces the contract's
//! rules.

mod actions;
#[cfg(test)]
mod arena_tests;
mod arrival_order;
mod artifacts;
#[cfg(test)]
mod contract_tests;
mod forecast;
mod margins;
pub mod physics;
mod players;
mod silver;
#[cfg(test)]
mod tests;
mod upgrades;
mod victory;

pub use actions::{Action, Refusal, abandoning_stats};
pub use artifacts::GearShip;
pub use margins::Margins;
pub use players::{Entrant, Holding, Inbound, PlayerId};
pub use silver::SilverStock;
pub use upgrades::{Branch, Upgrades};
pub use victory::Victory;

use super::{Edge, Node, PlanetGraph, PlanetIndex, Step, sparse_map::SparseMap};
use crate::game::world::{
    ArtifactSearch, Energy, PlanetType, Seconds, Silver, Stats,
    rules::{ArrivalLimit, JunkRule, MoveRules},
};
use physics::Holder;
use players::PlayerState;
use std::{cmp::Reverse, collections::BinaryHeap};

/// The part of a planet that changes during a game.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlanetState {
    pub owner: Option<PlayerId>,
    /// The planet's energy at the time `updated`. The silver is also given for that time.
    pub energy: Energy,
    pub silver: SilverStock,
    pub updated: Seconds,
    pub upgrades: Upgrades,
    /// The junk that a player must take on in order to have this planet.
    pub junk: u64,
    /// Whether the owner has yet to take on the planet's junk. Until then, the planet neither grows nor
    /// sends.
    pub awaits_junk: bool,
    /// Whether the planet has ever had an owner.
    pub was_owned: bool,
    /// Whether any player has captured the planet during this game.
    pub was_captured: bool,
    /// Whether the planet may never be abandoned. That is the rule for a home, and a player may ask it for others.
    pub is_kept: bool,
    /// Whether a titan has stopped the planet's growth. It then cannot hold more energy than its cap.
    pub is_paused: bool,
    pub artifact_search: ArtifactSearch,
    /// The number of voyages on their way here, from all players.
    pub pending: u16,
}

/// A move that has been sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voyage {
    pub arrives: Seconds,
    pub player: PlayerId,
    pub to: PlanetIndex,
    pub arriving: Energy,
    pub silver: SilverStock,
    /// The index of the voyage's move among the steps of its player's plan, or `None` if the voyage was already under
    /// way when the game was set up.
    step_index: Option<usize>,
}

pub struct Arrival {
    pub voyage: Voyage,
    pub captures: bool,
}

/// The state of one simulated game.
#[derive(Clone)]
pub struct Game<'g> {
    pub graph: &'g PlanetGraph<'g>,
    pub rules: MoveRules,
    pub now: Seconds,
    pub margins: Option<Margins>,
    /// Set when a race has been won.
    pub victory: Option<Victory>,
    /// The state of each planet that this game has touched. Any other planet is still as it started.
    states: SparseMap<PlanetState>,
    /// The planets whose stats have changed in this game. The graph cannot hold them, because other games
    /// share it.
    changed_nodes: SparseMap<Node>,
    players: Vec<PlayerState>,
    /// Every voyage so far, in the order of departure.
    voyages: Vec<Voyage>,
    /// The voyages that are under way, each as its arrival time and its index in `voyages`.
    arrivals: BinaryHeap<Reverse<(Seconds, usize)>>,
}

impl<'g> Game<'g> {
    /// A game with no players yet.
    pub fn empty(graph: &'g PlanetGraph<'g>) -> Self {
        Self {
            graph,
            rules: graph.world.rules.moves(),
            now: Seconds::ZERO,
            margins: None,
            victory: None,
            states: SparseMap::new(graph.size()),
            changed_nodes: SparseMap::new(graph.size()),
            players: Vec::new(),
            voyages: Vec::new(),
            arrivals: BinaryHeap::new(),
        }
    }

    /// A game in which each player has just joined on one of `homes`.
    pub fn new(graph: &'g PlanetGraph<'g>, homes: &[PlanetIndex]) -> Self {
        let mut game = Self::empty(graph);
        for &home in homes {
            game.join(home, None);
        }
        game
    }

    /// A planet with the stats that it has in this game.
    #[inline]
    pub fn node(&self, index: PlanetIndex) -> &Node {
        self.changed_nodes.get(index).unwrap_or_else(|| self.graph.node(index))
    }

    /// The moves that are worth considering from a planet, using its present stats.
    #[inline]
    pub fn edges(&self, from: PlanetIndex) -> &[Edge] {
        self.node(from).edges(self.graph)
    }

    /// Changes a planet's stats from now on, in this game alone.
    pub fn set_stats(&mut self, index: PlanetIndex, stats: Stats) {
        if stats != self.node(index).stats {
            self.states.insert(index, self.current_state(index));
            self.changed_nodes.insert(index, self.graph.node(index).with_stats(stats));
        }
    }

    /// A planet's state as of its last change, without the growth since then.
    #[inline]
    pub fn stored_state(&self, index: PlanetIndex) -> PlanetState {
        self.states.get(index).copied().unwrap_or_else(|| self.graph.first_state(index))
    }

    /// A planet's state now.
    #[inline]
    pub fn current_state(&self, index: PlanetIndex) -> PlanetState {
        self.state_at(index, self.now)
    }

    /// A planet's state at `time`, if nothing happens to the planet before then. Only owned planets grow.
    #[inline]
    pub fn state_at(&self, index: PlanetIndex, time: Seconds) -> PlanetState {
        self.grown(index, self.stored_state(index), time)
    }

    /// `state` after it has grown until `time`.
    #[inline]
    pub fn grown(&self, index: PlanetIndex, mut state: PlanetState, time: Seconds) -> PlanetState {
        if state.owner.is_some() && !state.awaits_junk {
            let Node { planet, stats, .. } = self.node(index);
            let elapsed = time - state.updated;
            state.energy = physics::grown(self.rules.energy, stats, planet.kind, state.energy, elapsed);
            if stats.silver_growth > 0 {
                let mined = Silver(stats.silver_growth.saturating_mul(elapsed.0));
                state.silver.add(SilverStock::mined(mined, planet, self.rules), Silver(stats.silver_cap));
            }
        }
        PlanetState { updated: time, ..state }
    }

    /// Whether the limit on arrivals lets this player send one more voyage to `planet`.
    #[inline]
    pub fn accepts_voyage(&self, player: PlayerId, planet: PlanetIndex) -> bool {
        let Some(state) = self.states.get(planet) else { return true };
        match self.rules.arrivals {
            ArrivalLimit::InAll(limit) => state.pending < limit.into(),
            ArrivalLimit::EachSide(limit) => {
                let from_owner = state.owner.map_or(0, |owner| self.inbound(owner, planet).voyages);
                let same_side =
                    if state.owner == Some(player) { from_owner } else { state.pending - from_owner };
                same_side < limit.into()
            }
        }
    }

    pub fn next_arrival(&self) -> Option<Seconds> {
        self.arrivals.peek().map(|&Reverse((time, _))| time)
    }

    /// Lands every voyage that arrives by `time`, and then sets the clock to `time`.
    pub fn run_until(&mut self, time: Seconds) {
        while self.advance(time).is_some() {}
    }

    /// Lands the next voyage if it arrives by `time`. Otherwise, sets the clock to `time` and returns `None`.
    pub fn advance(&mut self, time: Seconds) -> Option<Arrival> {
        let Some(number) = self.take_next_arrival(time) else {
            self.now = time;
            return None;
        };
        let voyage = self.voyages[number];
        self.now = voyage.arrives;
        Some(Arrival { voyage, captures: self.land(voyage) })
    }

    /// A planet's state after `voyage` lands on it, and whether the planet changes hands.
    #[inline]
    fn after_landing(&self, mut state: PlanetState, voyage: Voyage) -> (PlanetState, bool) {
        let Node { planet, stats, .. } = self.node(voyage.to);
        // A voyage without energy carries a ship, which does not fight.
        let holder = match state.owner {
            _ if voyage.arriving == Energy::ZERO => return (state, false),
            Some(owner) if self.are_allies(owner, voyage.player) => Holder::Sender,
            Some(_) => Holder::Opponent,
            None => Holder::Nobody,
        };
        let kind = if state.is_paused { PlanetType::Quasar } else { planet.kind };
        if holder == Holder::Opponent {
            state.energy = self.defenders_against(&voyage, state.energy);
        }
        let captures;
        (state.energy, captures) =
            physics::after_arrival(self.rules.energy, stats, kind, holder, state.energy, voyage.arriving);
        if captures || holder == Holder::Sender {
            state.energy = self.after_delay(voyage.to, state.energy);
        }
        // The silver is added to the planet whoever wins the fight.
        state.silver.add(voyage.silver, Silver(stats.silver_cap));
        if captures {
            state.owner = Some(voyage.player);
            state.was_owned = true;
            state.was_captured = true;
            state.awaits_junk = self.rules.junk == JunkRule::TakenByOwner;
        }
        (state, captures)
    }

    /// Applies a voyage to its target, and returns whether the planet changes hands.
    fn land(&mut self, voyage: Voyage) -> bool {
        let (state, captures) = self.after_landing(self.current_state(voyage.to), voyage);
        self.states.insert(voyage.to, PlanetState { pending: state.pending - 1, ..state });

        let mut inbound = self.inbound(voyage.player, voyage.to);
        inbound.energy = inbound.energy - voyage.arriving;
        inbound.silver = inbound.silver - voyage.silver.amount;
        inbound.voyages -= 1;
        let sender = &mut self.players[voyage.player];
        sender.inbound.insert(voyage.to, inbound);
        if captures
            && let Some(Step::Move(made)) = voyage.step_index.map(|index| &mut sender.plan.steps[index])
        {
            made.captures = true;
        }
        captures
    }

    /// Puts a voyage under way. The caller has already counted it among its target's pending voyages.
    fn launch(&mut self, voyage: Voyage) {
        let mut inbound = self.inbound(voyage.player, voyage.to);
        inbound.energy = inbound.energy + voyage.arriving;
        inbound.silver = inbound.silver + voyage.silver.amount;
        inbound.voyages += 1;
        self.players[voyage.player].inbound.insert(voyage.to, inbound);
        self.arrivals.push(Reverse((voyage.arrives, self.voyages.len())));
        self.voyages.push(voyage);
    }
}

fn require(condition: bool, refusal: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(refusal) }
}
