//! The players of a game, and what each player starts with.

use super::{Game, PlanetState, SilverStock, Upgrades, physics};
use crate::{
    game::world::{Energy, Silver, Stats, rules::JunkRule},
    play::sim::{Plan, PlanetIndex, sparse_map::SparseMap},
};

/// Players are numbered from zero, in the order in which they enter.
pub type PlayerId = usize;

/// A player who enters a game, with no planets yet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entrant {
    /// The player's home. It cannot be abandoned, and it decides which planets Arena blocks for this player.
    pub home: Option<PlanetIndex>,
    /// Teammates reinforce each other's planets, and share their targets.
    pub team: Option<u8>,
    /// The space junk that the player already has.
    pub junk: u64,
}

/// A planet that a player owns from the start.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holding {
    pub planet: PlanetIndex,
    pub energy: Energy,
    pub silver: Silver,
    pub upgrades: Upgrades,
    /// The planet's present stats, if they are known. Otherwise the planet gets its original stats with
    /// `upgrades` applied.
    pub stats: Option<Stats>,
}

/// The total of one player's voyages that are on their way to one planet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inbound {
    pub energy: Energy,
    pub silver: Silver,
    pub voyages: u8,
}

#[derive(Clone)]
pub(super) struct PlayerState {
    pub home: Option<PlanetIndex>,
    pub team: Option<u8>,
    pub junk: u64,
    pub inbound: SparseMap<Inbound>,
    /// The [`SilverStock::worth`] of all withdrawals.
    pub withdrawn: f64,
    /// The foundries that this player was the first to capture.
    pub foundries: Vec<PlanetIndex>,
    pub plan: Plan,
}

impl Game<'_> {
    pub fn add_player(&mut self, Entrant { home, team, junk }: Entrant) -> PlayerId {
        self.players.push(PlayerState {
            home,
            team,
            junk,
            inbound: SparseMap::new(self.graph.size()),
            withdrawn: 0.0,
            foundries: Vec::new(),
            plan: Plan::default(),
        });
        self.players.len() - 1
    }

    /// Adds a player who joins on `home` now. The home grows faster if the rules give the player ships.
    pub fn join(&mut self, home: PlanetIndex, team: Option<u8>) -> PlayerId {
        let player = self.add_player(Entrant { home: Some(home), team, junk: 0 });
        let world = self.graph.world;
        let node = self.graph.node(home);
        let is_placed = world.is_spawn_planet(&node.planet);
        let awaits_junk = self.rules.junk == JunkRule::TakenByOwner;
        let state = PlanetState {
            owner: Some(player),
            energy: if is_placed { Energy(node.stats.energy_cap * 99 / 100) } else { physics::HOME_ENERGY },
            junk: if is_placed || awaits_junk { node.stats.junk } else { 0 },
            awaits_junk,
            was_owned: true,
            ..self.current_state(home)
        };
        self.states.insert(home, state);

        let mut stats = node.stats;
        if world.has_mothership_at_home() {
            stats.energy_growth *= 2;
        }
        if world.has_whale_at_home() {
            stats.silver_growth *= 2;
        }
        self.set_stats(home, stats);
        player
    }

    /// Gives a planet to the player. This does not add the planet's junk: see [`Self::add_junk`].
    pub fn give(&mut self, player: PlayerId, Holding { planet, energy, silver, upgrades, stats }: Holding) {
        let node = self.graph.node(planet);
        self.set_stats(planet, stats.unwrap_or_else(|| upgrades.applied_to(node.stats)));
        let state = PlanetState {
            owner: Some(player),
            energy,
            silver: SilverStock::mined(silver, &node.planet, self.rules),
            upgrades,
            junk: 0,
            awaits_junk: false,
            was_owned: true,
            ..self.current_state(planet)
        };
        self.states.insert(planet, state);
    }

    /// Every step that the player has taken.
    pub fn plan(&self, player: PlayerId) -> &Plan {
        &self.players[player].plan
    }

    /// Removes the player's plan from a game that is over, and returns it.
    pub fn take_plan(&mut self, player: PlayerId) -> Plan {
        std::mem::take(&mut self.players[player].plan)
    }

    /// Adds the junk of planets that the player has been given.
    pub fn add_junk(&mut self, player: PlayerId, junk: u64) {
        self.players[player].junk += junk;
    }

    /// How much more junk a player can take on.
    pub fn junk_room(&self, player: PlayerId) -> u64 {
        self.graph.world.params.space_junk_limit.saturating_sub(self.players[player].junk)
    }

    #[inline]
    pub fn inbound(&self, player: PlayerId, planet: PlanetIndex) -> Inbound {
        self.players[player].inbound.get(planet).copied().unwrap_or_default()
    }

    /// Whether `one` and `other` are the same player, or are on the same team.
    #[inline]
    pub fn are_allies(&self, one: PlayerId, other: PlayerId) -> bool {
        one == other
            || (self.players[one].team.is_some() && self.players[one].team == self.players[other].team)
    }

    /// Whether `planet` may belong to a real player who is not in this simulated game. Its defenders are then
    /// unknown.
    #[inline]
    pub fn may_be_a_strangers(&self, planet: PlanetIndex) -> bool {
        self.graph.is_taken(planet) && !self.stored_state(planet).was_owned
    }

    /// Whether a teammate owns `planet`, or has a voyage on its way there.
    #[inline]
    pub fn is_left_to_teammate(&self, player: PlayerId, planet: PlanetIndex) -> bool {
        let mut teammates =
            (0..self.players.len()).filter(|&other| other != player && self.are_allies(player, other));
        self.players[player].team.is_some()
            && teammates.any(|teammate| {
                self.stored_state(planet).owner == Some(teammate)
                    || self.inbound(teammate, planet).voyages > 0
            })
    }

    /// Whether `planet` is any player's home.
    pub fn is_home(&self, planet: PlanetIndex) -> bool {
        self.players.iter().any(|player| player.home == Some(planet))
    }

    /// A player's planets as they are now, in no order.
    pub fn holdings(&self, player: PlayerId) -> impl Iterator<Item = (PlanetIndex, PlanetState)> {
        let owned = self.states.iter().filter(move |(_, state)| state.owner == Some(player));
        owned.map(|&(index, _)| (index, self.current_state(index)))
    }

    /// The player's planets, sorted.
    pub fn owned(&self, player: PlayerId) -> Vec<PlanetIndex> {
        let mut owned: Vec<_> = self.holdings(player).map(|(planet, _)| planet).collect();
        owned.sort_unstable();
        owned
    }

    /// The [`SilverStock::worth`] of all that the player has withdrawn.
    pub fn withdrawn(&self, player: PlayerId) -> f64 {
        self.players[player].withdrawn
    }

    /// The foundries that the player was the first to capture.
    pub fn foundries(&self, player: PlayerId) -> &[PlanetIndex] {
        &self.players[player].foundries
    }
}
