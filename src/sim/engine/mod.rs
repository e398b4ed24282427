//! The engine: who owns what, and the voyages under way. It enforces the contract's rules.

pub mod physics;
#[cfg(test)]
mod tests;

use super::{Node, PlanetGraph, PlanetIndex, Route, sparse_map::SparseMap};
use crate::world::{
    Energy, Seconds, Stats,
    rules::{ArrivalLimit, JunkRule, MoveRules},
};
use physics::Holder;
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    mem,
};

/// Players are numbered from zero.
pub type PlayerId = usize;
pub const MAX_PLAYERS: usize = 2;

/// One thing that a player can do with a turn.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    Send {
        from: PlanetIndex,
        route: Route,
        energy: Energy,
    },
    /// Takes on the junk of one's own planet, where the rules make that a step of its own.
    TakeJunk {
        planet: PlanetIndex,
    },
}

/// Why the contract would revert an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotOwned,
    NotEnoughEnergy,
    NothingArrives,
    TooMuchJunk,
    JunkNotTaken,
    NoJunkToTake,
    TooManyArrivals,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PlanetState {
    pub owner: Option<PlayerId>,
    /// The energy at the time `updated`.
    pub energy: Energy,
    pub updated: Seconds,
    /// The junk that a player must take on for it.
    pub junk: u64,
    /// Whether it neither grows nor sends, because its owner has yet to take on its junk.
    pub awaits_junk: bool,
    /// The energy that each player has on its way here.
    pub inbound: [Energy; MAX_PLAYERS],
    /// The number of those voyages.
    pending: [u8; MAX_PLAYERS],
}

/// Ordered by arrival, and then by departure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Voyage {
    pub arrives: Seconds,
    /// How many voyages left before it.
    pub number: usize,
    pub player: PlayerId,
    pub to: PlanetIndex,
    pub arriving: Energy,
}

pub struct Arrival {
    pub voyage: Voyage,
    pub captures: bool,
}

pub struct Game<'g> {
    pub graph: &'g PlanetGraph<'g>,
    pub rules: MoveRules,
    pub now: Seconds,
    /// Only the planets that have been touched.
    states: SparseMap<PlanetState>,
    /// The planets whose stats have changed in this game. Other games share the graph.
    changed_nodes: BTreeMap<PlanetIndex, Node>,
    voyages: BinaryHeap<Reverse<Voyage>>,
    departures: usize,
    junk: [u64; MAX_PLAYERS],
}

impl<'g> Game<'g> {
    /// A game in which each player has just joined on one of `homes`.
    pub fn new(graph: &'g PlanetGraph<'g>, homes: &[PlanetIndex]) -> Self {
        let rules = graph.world.rules.moves();
        let awaits_junk = rules.junk == JunkRule::TakenByOwner;
        let mut states = SparseMap::new(graph.size());
        for (player, &home) in homes.iter().enumerate() {
            let Node { planet, stats, .. } = graph.node(home);
            let is_placed = graph.world.is_spawn_planet(planet);
            let energy = if is_placed { Energy(stats.energy_cap * 99 / 100) } else { physics::HOME_ENERGY };
            let junk = if awaits_junk { stats.junk } else { 0 };
            states.insert(
                home,
                PlanetState { owner: Some(player), energy, junk, awaits_junk, ..PlanetState::default() },
            );
        }
        Self {
            graph,
            rules,
            now: Seconds::ZERO,
            states,
            changed_nodes: BTreeMap::new(),
            voyages: BinaryHeap::new(),
            departures: 0,
            junk: [0; MAX_PLAYERS],
        }
    }

    /// A planet with the stats that it has in this game.
    #[inline]
    pub fn node(&self, index: PlanetIndex) -> &Node {
        if self.changed_nodes.is_empty() { self.graph.node(index) } else { self.possibly_changed_node(index) }
    }

    #[cold]
    fn possibly_changed_node(&self, index: PlanetIndex) -> &Node {
        self.changed_nodes.get(&index).unwrap_or_else(|| self.graph.node(index))
    }

    #[inline]
    pub fn routes(&self, from: PlanetIndex) -> &[Route] {
        self.node(from).routes(self.graph)
    }

    /// Changes a planet's stats from now on, in this game alone.
    pub fn set_stats(&mut self, index: PlanetIndex, stats: Stats) {
        self.states.insert(index, self.current_state(index));
        self.changed_nodes.insert(index, Node::new(self.graph.node(index).planet, stats));
    }

    /// A planet as it was when it last changed.
    #[inline]
    pub fn stored_state(&self, index: PlanetIndex) -> PlanetState {
        self.states.get(index).copied().unwrap_or_else(|| {
            let stats = &self.graph.node(index).stats;
            PlanetState { energy: Energy(stats.pirates), junk: stats.junk, ..PlanetState::default() }
        })
    }

    /// A planet now. Only owned planets grow.
    #[inline]
    pub fn current_state(&self, index: PlanetIndex) -> PlanetState {
        let mut state = self.stored_state(index);
        if state.owner.is_some() && !state.awaits_junk {
            let Node { planet, stats, .. } = self.node(index);
            state.energy =
                physics::grown(self.rules.energy, stats, planet.kind, state.energy, self.now - state.updated);
        }
        PlanetState { updated: self.now, ..state }
    }

    /// How much more junk a player can take on.
    pub fn junk_room(&self, player: PlayerId) -> u64 {
        self.graph.world.params.space_junk_limit - self.junk[player]
    }

    /// Whether `target` may have one more of this player's voyages on its way to it.
    #[inline]
    pub fn accepts_voyage(&self, player: PlayerId, target: &PlanetState) -> bool {
        let is_owner = |sender| target.owner == Some(sender);
        let pending = |sender: PlayerId| u32::from(target.pending[sender]);
        match self.rules.arrivals {
            ArrivalLimit::InAll(limit) => (0..MAX_PLAYERS).map(pending).sum::<u32>() < limit.into(),
            ArrivalLimit::EachSide(limit) => {
                let same_side = (0..MAX_PLAYERS).filter(|&sender| is_owner(sender) == is_owner(player));
                same_side.map(pending).sum::<u32>() < limit.into()
            }
        }
    }

    /// Carries out an action now, and returns the voyage that it starts, if any.
    pub fn act(&mut self, player: PlayerId, action: Action) -> Result<Option<Voyage>, Refusal> {
        match action {
            Action::Send { from, route, energy } => self.send(player, from, route, energy).map(Some),
            Action::TakeJunk { planet } => self.take_junk(player, planet).map(|()| None),
        }
    }

    fn send(
        &mut self,
        player: PlayerId,
        from: PlanetIndex,
        route: Route,
        energy: Energy,
    ) -> Result<Voyage, Refusal> {
        let mut source = self.current_state(from);
        let mut target = self.current_state(route.to);
        let arriving = physics::arriving(self.rules.energy, &self.node(from).stats, route.decay, energy);
        let junk = if self.rules.junk == JunkRule::FirstMove { mem::take(&mut target.junk) } else { 0 };
        require(source.owner == Some(player), Refusal::NotOwned)?;
        require(!source.awaits_junk, Refusal::JunkNotTaken)?;
        require(energy < source.energy, Refusal::NotEnoughEnergy)?;
        require(arriving > Energy::ZERO, Refusal::NothingArrives)?;
        require(junk <= self.junk_room(player), Refusal::TooMuchJunk)?;
        require(self.accepts_voyage(player, &target), Refusal::TooManyArrivals)?;

        source.energy = source.energy - energy;
        target.pending[player] += 1;
        target.inbound[player] = target.inbound[player] + arriving;
        self.junk[player] += junk;
        self.states.insert(from, source);
        self.states.insert(route.to, target);

        let voyage = Voyage {
            arrives: self.now + route.time,
            number: self.departures,
            player,
            to: route.to,
            arriving,
        };
        self.departures += 1;
        self.voyages.push(Reverse(voyage));
        Ok(voyage)
    }

    fn take_junk(&mut self, player: PlayerId, planet: PlanetIndex) -> Result<(), Refusal> {
        let state = self.current_state(planet);
        require(state.owner == Some(player), Refusal::NotOwned)?;
        require(state.awaits_junk, Refusal::NoJunkToTake)?;
        require(state.junk <= self.junk_room(player), Refusal::TooMuchJunk)?;
        self.junk[player] += state.junk;
        self.states.insert(planet, PlanetState { awaits_junk: false, ..state });
        Ok(())
    }

    /// Lands the next voyage, if it arrives by `time`. Otherwise the clock moves on to `time`.
    pub fn advance(&mut self, time: Seconds) -> Option<Arrival> {
        let Some(&Reverse(voyage)) = self.voyages.peek().filter(|next| next.0.arrives <= time) else {
            self.now = time;
            return None;
        };
        self.voyages.pop();
        self.now = voyage.arrives;

        let mut state = self.current_state(voyage.to);
        let Node { planet, stats, .. } = self.node(voyage.to);
        let holder = match state.owner {
            Some(owner) if owner == voyage.player => Holder::Sender,
            Some(_) => Holder::Opponent,
            None => Holder::Nobody,
        };
        let (energy, captures) = physics::after_arrival(
            self.rules.energy,
            stats,
            planet.kind,
            holder,
            state.energy,
            voyage.arriving,
        );
        state.energy = energy;
        if captures {
            state.owner = Some(voyage.player);
            state.awaits_junk = self.rules.junk == JunkRule::TakenByOwner;
        }
        state.pending[voyage.player] -= 1;
        state.inbound[voyage.player] = state.inbound[voyage.player] - voyage.arriving;
        self.states.insert(voyage.to, state);
        Some(Arrival { voyage, captures })
    }

    /// A player's planets and their energy now, in no order.
    pub fn holdings(&self, player: PlayerId) -> impl Iterator<Item = (PlanetIndex, Energy)> {
        let owned = self.states.iter().filter(move |(_, state)| state.owner == Some(player));
        owned.map(|&(index, _)| (index, self.current_state(index).energy))
    }
}

fn require(condition: bool, refusal: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(refusal) }
}
