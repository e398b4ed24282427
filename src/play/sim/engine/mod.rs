//! The engine. It tracks who owns each planet and which voyages are under way, and it enforces the contract's
//! rules.

mod actions;
#[cfg(test)]
mod arena_tests;
mod arrival_order;
#[cfg(test)]
mod contract_tests;
pub mod physics;
mod players;
mod silver;
#[cfg(test)]
mod tests;
mod upgrades;
mod victory;

pub use actions::{Action, Refusal};
pub use players::{Entrant, Holding, Inbound, PlayerId};
pub use silver::SilverStock;
pub use upgrades::{Branch, Upgrades};
pub use victory::Victory;

use super::{Edge, Node, PlanetGraph, PlanetIndex, Step, sparse_map::SparseMap};
use crate::game::world::{
    Energy, PlanetType, Seconds, Silver, Stats,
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
    /// The index of the voyage's move among the steps of its player's plan.
    step_index: usize,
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
            self.changed_nodes.insert(index, Node::new(self.graph.node(index).planet, stats));
        }
    }

    /// A planet's state as of its last change, without the growth since then.
    #[inline]
    pub fn stored_state(&self, index: PlanetIndex) -> PlanetState {
        self.states.get(index).copied().unwrap_or_else(|| {
            let Node { planet, stats, .. } = self.graph.node(index);
            PlanetState {
                energy: Energy(stats.pirates),
                silver: SilverStock::mined(Silver(stats.silver), planet, self.rules),
                junk: stats.junk,
                ..PlanetState::default()
            }
        })
    }

    /// A planet's state now.
    #[inline]
    pub fn current_state(&self, index: PlanetIndex) -> PlanetState {
        self.state_at(index, self.now)
    }

    /// A planet's state at `time`, if nothing happens to the planet before then. Only owned planets grow.
    #[inline]
    pub fn state_at(&self, index: PlanetIndex, time: Seconds) -> PlanetState {
        let mut state = self.stored_state(index);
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
                let from_owner = state.owner.map_or(0, |owner| self.inbound(owner, planet).voyages.into());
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

    /// Applies a voyage to its target, and returns whether the planet changes hands.
    fn land(&mut self, voyage: Voyage) -> bool {
        let mut state = self.current_state(voyage.to);
        let Node { planet, stats, .. } = self.node(voyage.to);
        let holder = match state.owner {
            Some(owner) if self.are_allies(owner, voyage.player) => Holder::Sender,
            Some(_) => Holder::Opponent,
            None => Holder::Nobody,
        };
        let captures;
        (state.energy, captures) = physics::after_arrival(
            self.rules.energy,
            stats,
            planet.kind,
            holder,
            state.energy,
            voyage.arriving,
        );
        // The silver is added to the planet whoever wins the fight.
        state.silver.add(voyage.silver, Silver(stats.silver_cap));
        state.pending -= 1;

        let is_fresh_foundry = planet.kind == PlanetType::Foundry && !state.was_owned;
        let mut inbound = self.inbound(voyage.player, voyage.to);
        inbound.energy = inbound.energy - voyage.arriving;
        inbound.silver = inbound.silver - voyage.silver.amount;
        inbound.voyages -= 1;
        let sender = &mut self.players[voyage.player];
        sender.inbound.insert(voyage.to, inbound);
        if captures {
            state.owner = Some(voyage.player);
            state.was_owned = true;
            state.awaits_junk = self.rules.junk == JunkRule::TakenByOwner;
            if let Step::Move(made) = &mut sender.plan.steps[voyage.step_index] {
                made.captures = true;
            }
            sender.foundries.extend(is_fresh_foundry.then_some(voyage.to));
        }
        self.states.insert(voyage.to, state);
        captures
    }
}

fn require(condition: bool, refusal: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(refusal) }
}
