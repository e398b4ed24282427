//! The players of a game, and what each player starts with.

use super::{Game, GearShip, PlanetState, SilverStock, Upgrades, Voyage, physics};
use crate::{
    game::world::{Energy, Seconds, Silver, rules::JunkRule},
    play::sim::{Plan, PlanetIndex, Step, sparse_map::SparseMap},
};

/// Players are numbered from zero, in the order in which they enter.
pub type PlayerId = usize;

/// A player who enters a game, with no planets yet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entrant {
    /// The player's home. It decides which planets Arena blocks for this player.
    pub home: Option<PlanetIndex>,
    /// Teammates reinforce each other's planets, and share their targets.
    pub team: Option<u8>,
}

/// A planet that a player owns from the start.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holding {
    pub planet: PlanetIndex,
    pub energy: Energy,
    pub silver: Silver,
    /// The ranks that the planet has. Its stats in the graph must already include them.
    pub upgrades: Upgrades,
    /// The next four fields are as in [`PlanetState`].
    pub junk: u64,
    pub awaits_junk: bool,
    pub is_kept: bool,
    pub is_paused: bool,
}

/// The total of one player's voyages that are on their way to one planet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inbound {
    pub energy: Energy,
    pub silver: Silver,
    pub voyages: u16,
}

#[derive(Clone)]
pub(super) struct PlayerState {
    pub home: Option<PlanetIndex>,
    pub team: Option<u8>,
    pub junk: u64,
    junk_limit: u64,
    pub inbound: SparseMap<Inbound>,
    /// The [`SilverStock::worth`] of all withdrawals.
    pub withdrawn: f64,
    /// The points that those withdrawals scored, including the points of any materials.
    pub silver_points: f64,
    pub artifact_points: f64,
    pub gear_ship: Option<GearShip>,
    pub plan: Plan,
}

impl Game<'_> {
    pub fn add_player(&mut self, Entrant { home, team }: Entrant) -> PlayerId {
        self.players.push(PlayerState {
            home,
            team,
            junk: 0,
            junk_limit: self.graph.world.params.space_junk_limit,
            inbound: SparseMap::new(self.graph.size()),
            withdrawn: 0.0,
            silver_points: 0.0,
            artifact_points: 0.0,
            gear_ship: None,
            plan: Plan::default(),
        });
        self.players.len() - 1
    }

    /// Adds a player who joins on `home` now. The home grows faster if the rules give the player ships.
    pub fn join(&mut self, home: PlanetIndex, team: Option<u8>) -> PlayerId {
        let player = self.add_player(Entrant { home: Some(home), team });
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
            is_kept: true,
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
        self.give_gear_ship(player, GearShip { planet: home, arrives: self.now });
        player
    }

    /// Gives a planet to the player. This does not add to the player's junk: see [`Self::set_junk`].
    pub fn give(&mut self, player: PlayerId, holding: Holding) {
        let Holding { planet, energy, silver, upgrades, junk, awaits_junk, is_kept, is_paused } = holding;
        let state = PlanetState {
            owner: Some(player),
            energy,
            silver: SilverStock::mined(silver, &self.graph.node(planet).planet, self.rules),
            upgrades,
            junk,
            awaits_junk,
            was_owned: true,
            is_kept,
            is_paused,
            ..self.current_state(planet)
        };
        self.states.insert(planet, state);
    }

    /// Adds a voyage that the player sent before this game was set up.
    pub fn add_voyage_under_way(
        &mut self,
        player: PlayerId,
        to: PlanetIndex,
        arriving: Energy,
        silver: Silver,
        arrives: Seconds,
    ) {
        let mut target = self.current_state(to);
        target.pending += 1;
        if self.rules.junk == JunkRule::FirstMove && arriving > Energy::ZERO {
            target.junk = 0;
        }
        self.states.insert(to, target);
        let silver = SilverStock::mined(silver, &self.graph.node(to).planet, self.rules);
        self.launch(Voyage { arrives, player, to, arriving, silver, step_index: None });
    }

    pub fn has_sent_voyages(&self, player: PlayerId) -> bool {
        self.voyages.iter().any(|voyage| voyage.player == player)
    }

    pub fn last_step(&mut self, player: PlayerId) -> Option<&mut Step> {
        self.players[player].plan.steps.last_mut()
    }

    /// Every step that the player has taken.
    pub fn plan(&self, player: PlayerId) -> &Plan {
        &self.players[player].plan
    }

    /// Removes the player's plan from a game that is over, and returns it.
    pub fn take_plan(&mut self, player: PlayerId) -> Plan {
        std::mem::take(&mut self.players[player].plan)
    }

    /// Sets the junk that the player already has, and the player's own limit if it differs from the world's.
    pub fn set_junk(&mut self, player: PlayerId, junk: u64, limit: Option<u64>) {
        let player = &mut self.players[player];
        player.junk = junk;
        player.junk_limit = limit.unwrap_or(player.junk_limit);
    }

    pub fn junk(&self, player: PlayerId) -> u64 {
        self.players[player].junk
    }

    pub fn junk_limit(&self, player: PlayerId) -> u64 {
        self.players[player].junk_limit
    }

    /// How much more junk a player can take on.
    pub fn junk_room(&self, player: PlayerId) -> u64 {
        self.junk_limit(player).saturating_sub(self.junk(player))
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

    /// Whether a teammate owns `planet`, or has ever sent a voyage there.
    #[inline]
    pub fn is_left_to_teammate(&self, player: PlayerId, planet: PlanetIndex) -> bool {
        let mut teammates =
            (0..self.players.len()).filter(|&other| other != player && self.are_allies(player, other));
        self.players[player].team.is_some()
            && teammates.any(|teammate| {
                self.stored_state(planet).owner == Some(teammate)
                    || self.players[teammate].inbound.get(planet).is_some()
            })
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

    /// The points that the player has scored by withdrawing.
    pub fn silver_points(&self, player: PlayerId) -> f64 {
        self.players[player].silver_points
    }
}
