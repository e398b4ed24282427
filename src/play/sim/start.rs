//! Setting up a simulated game from a player's empire.

use super::{
    PlanetGraph, PlanetIndex, Reach,
    engine::{Entrant, Game, GearShip, Holding, PlanetState, PlayerId, SilverStock, Upgrades},
};
use crate::game::world::{Empire, LivePlanet, Owner, Planet, World};
use std::collections::BTreeMap;

/// The player for whom a plan is made.
pub const PLAYER: PlayerId = 0;

/// The player and their teammates are all on this team.
const TEAM: Option<u8> = Some(1);

impl<'w> PlanetGraph<'w> {
    /// A graph of exactly these planets, which start as `empire` saw them.
    pub fn for_empire(world: &'w World, planets: Vec<Planet>, empire: &Empire, reach: Reach) -> Self {
        let stats =
            |planet: &Planet| empire.live(planet.at).map_or_else(|| world.stats(planet), |live| live.stats);
        let mut graph = Self::with_stats(world, planets, reach, stats);
        let unowned = |at| empire.others.get(&at).filter(|live| live.owner.is_none());
        let state = |(index, planet): (PlanetIndex, &Planet)| match unowned(planet.at) {
            None => PlanetState {
                artifact_search: empire.live(planet.at).map(|live| live.artifact_search).unwrap_or_default(),
                ..graph.first_state(index)
            },
            Some(live) => PlanetState {
                energy: live.energy,
                silver: SilverStock::mined(live.silver, planet, world.rules.moves()),
                upgrades: Upgrades(live.ranks),
                junk: live.junk,
                is_kept: live.is_home,
                is_paused: live.is_paused,
                artifact_search: live.artifact_search,
                ..PlanetState::default()
            },
        };
        graph.live_states = graph.planets().map(state).collect();
        graph
    }
}

impl<'g> Game<'g> {
    /// The game as `empire` saw it, on the planets of `graph`. If `keeps_planets` is true, the player may not abandon
    /// any planet that they start with.
    pub fn of_empire(graph: &'g PlanetGraph<'g>, empire: &Empire, keeps_planets: bool) -> Self {
        let mut game = Self::empty(graph);
        game.add_empires_player(empire);
        let mut ids = BTreeMap::from([(&Owner::Player, PLAYER)]);
        let mut id_of = |game: &mut Self, owner| {
            *ids.entry(owner).or_insert_with(|| {
                game.add_player(Entrant { team: TEAM.filter(|_| !owner.is_opponent()), ..Entrant::default() })
            })
        };
        for (index, planet) in graph.planets() {
            if let Some(live @ LivePlanet { owner: Some(owner), .. }) = empire.live(planet.at)
                && game.stored_state(index).owner.is_none()
            {
                let id = id_of(&mut game, owner);
                // If the home is unknown, any planet that could be the home is kept.
                let may_be_home =
                    empire.home.map_or(graph.world.is_kind_of_home(planet), |home| home == *planet);
                let is_kept = live.is_home || (id == PLAYER && (keeps_planets || may_be_home));
                game.give(id, Holding { is_kept, ..holding(graph, index, live) });
            }
            for voyage in empire.voyages_to(planet) {
                let id = id_of(&mut game, &voyage.player);
                game.add_voyage_under_way(id, index, voyage.energy, voyage.silver, voyage.arrives);
            }
        }
        game
    }

    fn add_empires_player(&mut self, empire: &Empire) {
        let home = empire.home.and_then(|home| self.graph.find(home.at));
        let joins =
            empire.home.and_then(|home| empire.planets.get(&home.at)).is_some_and(|live| live.is_joining);
        match home.filter(|_| joins) {
            Some(home) => self.join(home, TEAM),
            None => self.add_player(Entrant { home, team: TEAM }),
        };
        self.set_junk(PLAYER, empire.junk, empire.junk_limit);
        if let Some(ship) = empire.gear_ship
            && let Some(planet) = self.graph.find(ship.planet.at)
        {
            self.give_gear_ship(PLAYER, GearShip { planet, arrives: ship.arrives });
        }
    }
}

fn holding(graph: &PlanetGraph, planet: PlanetIndex, live: &LivePlanet) -> Holding {
    Holding {
        planet,
        energy: if live.is_joining {
            Game::new(graph, &[planet]).stored_state(planet).energy
        } else {
            live.energy
        },
        silver: live.silver,
        upgrades: Upgrades(live.ranks),
        junk: live.junk,
        awaits_junk: live.awaits_junk,
        is_paused: live.is_paused,
        is_kept: false,
    }
}
