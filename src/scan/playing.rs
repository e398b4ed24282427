//! The public calls that play openings, duels, teams and lobbies on a map. Each connects the core to a map file, which
//! supplies the planets, and where needed to a scanner, which proves links.

use super::Scanner;
use crate::{
    game::{spawn::check_world, world::Empire},
    geometry::Coord,
    play::{
        lobby::{self, DuelQuery, Duels, Lobby, LobbyQuery},
        rank::{self, Opening, Query, TeamOpening, TeamQuery, Teams},
    },
    report::{Error, Monitor},
    store::map::Map,
};

impl Query {
    /// Plays the opening from the home at `home`, with this query's goal, horizon, pace and strategy. In a race, it
    /// plans the victory from that home.
    pub fn opening(&self, map: &Map, home: Coord, monitor: &Monitor) -> Result<Opening, Error> {
        map.warn_of_planets_beyond_rim(monitor)?;
        rank::opening(map, home, &self.play(map.world()), monitor)
    }

    /// Like [`Self::opening`], for a team whose members join on `homes`. No two of the plans take the same planet.
    pub fn team_opening(&self, map: &Map, homes: &[Coord], monitor: &Monitor) -> Result<TeamOpening, Error> {
        map.warn_of_planets_beyond_rim(monitor)?;
        rank::team_opening(map, homes, &self.play(map.world()), monitor)
    }

    /// Like [`Self::opening`], but says what to do next with a whole empire. The plan attacks no other player, except
    /// to win a race. It gives up planets that the player starts with only if `may_abandon` is true.
    pub fn opening_for_empire(
        &self,
        map: &Map,
        empire: &Empire,
        may_abandon: bool,
        monitor: &Monitor,
    ) -> Result<Opening, Error> {
        map.warn_of_planets_beyond_rim(monitor)?;
        rank::empire_opening(map, empire, &self.play(map.world()), may_abandon, monitor)
    }
}

impl DuelQuery {
    /// Plays every pair of the homes against each other on `map`.
    pub fn play(&self, map: &Map, monitor: &Monitor) -> Result<Duels, Error> {
        map.warn_of_planets_beyond_rim(monitor)?;
        lobby::duels(map, self, monitor)
    }
}

impl TeamQuery {
    /// Finds the best sites for the team in `map`. `scanner` proves the links, as it does for [`Query::rank`].
    pub fn find(&self, map: &Map, scanner: &mut Scanner) -> Result<Teams, Error> {
        let monitor = scanner.monitor.clone();
        map.check_before_choosing_homes(&monitor)?;
        rank::teams(map, self, scanner, &monitor)
    }
}

impl LobbyQuery {
    /// Finds the most even set of homes in `map`. `scanner` proves the links, as it does for [`Query::rank`].
    pub fn find(&self, map: &Map, scanner: &mut Scanner) -> Result<Lobby, Error> {
        let monitor = scanner.monitor.clone();
        map.check_before_choosing_homes(&monitor)?;
        lobby::fair(map, self, scanner, &monitor)
    }
}

impl Map {
    /// Warns if the world seems to have grown beyond its stated radius. Fails if the world has nowhere to spawn.
    pub(super) fn check_before_choosing_homes(&self, monitor: &Monitor) -> Result<(), Error> {
        self.warn_of_planets_beyond_rim(monitor)?;
        check_world(self.world(), monitor)
    }
}
