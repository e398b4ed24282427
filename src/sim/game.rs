//! The engine: who owns what, and the voyages under way. It enforces the contract's rules.

use super::{
    galaxy::{Galaxy, Index, Lane},
    ledger::Ledger,
    physics,
};
use std::{cmp::Reverse, collections::BinaryHeap};

/// A game has one or two players, numbered from zero.
pub type Player = usize;
pub const MOST_PLAYERS: usize = 2;

/// A planet takes this many pending arrivals from its owner, and as many from others.
const MOST_PENDING: u8 = 6;

#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    pub owner: Option<Player>,
    /// The energy at the time `updated`.
    pub energy: u64,
    pub updated: u64,
    /// The junk that the next move here must take.
    pub junk: u64,
    /// The energy that each player has on its way here.
    pub inbound: [u64; MOST_PLAYERS],
    pending: [u8; MOST_PLAYERS],
}

/// Ordered by arrival, and then by departure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Voyage {
    pub arrives: u64,
    /// How many moves came before it.
    pub number: usize,
    pub player: Player,
    pub to: Index,
    pub arriving: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotOwned,
    TooMuch,
    NothingArrives,
    TooMuchJunk,
    Crowded,
}

pub struct Game<'g> {
    pub galaxy: &'g Galaxy<'g>,
    pub now: u64,
    /// Only the planets that have been touched.
    states: Ledger<State>,
    voyages: BinaryHeap<Reverse<Voyage>>,
    moves: usize,
    junk: [u64; MOST_PLAYERS],
}

impl<'g> Game<'g> {
    pub fn new(galaxy: &'g Galaxy<'g>, homes: &[Index]) -> Self {
        let mut states = Ledger::new(galaxy.size());
        for (player, &home) in homes.iter().enumerate() {
            let node = galaxy.node(home);
            let by_hand = galaxy.world.is_spawn_planet(&node.planet);
            let energy = if by_hand { node.stats.energy_cap * 99 / 100 } else { physics::HOME_ENERGY };
            states.insert(home, State { owner: Some(player), energy, ..State::default() });
        }
        Self { galaxy, now: 0, states, voyages: BinaryHeap::new(), moves: 0, junk: [0; MOST_PLAYERS] }
    }

    /// A planet as it was last stored.
    pub fn state(&self, index: Index) -> State {
        self.states.get(index).copied().unwrap_or_else(|| {
            let stats = &self.galaxy.node(index).stats;
            State { energy: stats.pirates, junk: stats.junk, ..State::default() }
        })
    }

    /// A planet now. Only owned planets grow.
    #[inline]
    pub fn refreshed(&self, index: Index) -> State {
        let (mut state, node) = (self.state(index), self.galaxy.node(index));
        if state.owner.is_some() {
            state.energy =
                physics::grown(&node.stats, node.planet.kind, state.energy, self.now - state.updated);
        }
        State { updated: self.now, ..state }
    }

    /// How much more junk a player can take.
    pub fn junk_room(&self, player: Player) -> u64 {
        self.galaxy.world.params.space_junk_limit - self.junk[player]
    }

    /// Whether the target's junk and pending arrivals allow a move to it.
    pub fn admits(&self, player: Player, target: &State) -> Result<(), Refusal> {
        let is_owner = |sender| target.owner == Some(sender);
        let alike = (0..MOST_PLAYERS).filter(|&sender| is_owner(sender) == is_owner(player));
        if target.junk > self.junk_room(player) {
            Err(Refusal::TooMuchJunk)
        } else if alike.map(|sender| target.pending[sender]).sum::<u8>() >= MOST_PENDING {
            Err(Refusal::Crowded)
        } else {
            Ok(())
        }
    }

    pub fn depart(&mut self, player: Player, from: Index, lane: Lane, sent: u64) -> Result<Voyage, Refusal> {
        let (mut source, mut target) = (self.refreshed(from), self.refreshed(lane.to));
        let arriving = physics::arriving(&self.galaxy.node(from).stats, lane.decay, sent);
        match () {
            () if source.owner != Some(player) => return Err(Refusal::NotOwned),
            () if sent >= source.energy => return Err(Refusal::TooMuch),
            () if arriving == 0 => return Err(Refusal::NothingArrives),
            () => self.admits(player, &target)?,
        }
        source.energy -= sent;
        self.junk[player] += std::mem::take(&mut target.junk);
        target.pending[player] += 1;
        target.inbound[player] += arriving;
        self.states.insert(from, source);
        self.states.insert(lane.to, target);

        let voyage =
            Voyage { arrives: self.now + lane.seconds, number: self.moves, player, to: lane.to, arriving };
        self.moves += 1;
        self.voyages.push(Reverse(voyage));
        Ok(voyage)
    }

    /// Lands the next voyage, if it arrives by `time`, and says whether it took its target.
    /// Otherwise the clock moves on to `time`.
    pub fn advance(&mut self, time: u64) -> Option<(Voyage, bool)> {
        let Some(&Reverse(voyage)) = self.voyages.peek().filter(|next| next.0.arrives <= time) else {
            self.now = time;
            return None;
        };
        self.voyages.pop();
        self.now = voyage.arrives;
        let (mut state, node) = (self.refreshed(voyage.to), self.galaxy.node(voyage.to));
        let friendly = state.owner == Some(voyage.player);
        let (energy, captured) =
            physics::after_arrival(&node.stats, node.planet.kind, state.energy, voyage.arriving, friendly);
        state.energy = energy;
        state.owner = if captured { Some(voyage.player) } else { state.owner };
        state.pending[voyage.player] -= 1;
        state.inbound[voyage.player] -= voyage.arriving;
        self.states.insert(voyage.to, state);
        Some((voyage, captured))
    }

    /// A player's planets and their energy now, in no order.
    pub fn holdings(&self, player: Player) -> impl Iterator<Item = (Index, u64)> {
        let owned = self.states.iter().filter(move |(_, state)| state.owner == Some(player));
        owned.map(|&(index, _)| (index, self.refreshed(index).energy))
    }
}
