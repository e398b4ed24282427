//! Arena's part of a replay: spawn planets, ships at home, blocks and victory.

use super::{Replay, planet::percent_of};
use crate::support::{coord, list, number};
use dfmap::Coord;
use serde_json::Value;

impl Replay {
    /// The lobby's placed planets, as its configuration lists them.
    fn placed(&self) -> &[Value] {
        let lists = ["ADMIN_PLANETS", "INIT_PLANETS"].map(|key| self.world.get(key).map_or(&[][..], list));
        if lists[0].is_empty() { lists[1] } else { lists[0] }
    }

    /// Starts the player on a mined home or on a spawn planet, which keeps its junk.
    pub fn join(&mut self, home: Coord) {
        let is_placed =
            self.placed().iter().any(|entry| coord(entry) == home && entry["isSpawnPlanet"] == true);
        // Ships work at home in the builds that shortened the hash, or gave the universe layers.
        let is_recent = self.world["MIMC_ROUNDS"] != 220 || self.world.get("DEPTH").is_some();
        let has_ship = |ship: usize| {
            self.world["rules"] == "arena" && is_recent && self.world["SPACESHIPS"][ship] == true
        };
        let [has_mothership, has_whale] = [0, 1].map(has_ship);

        self.home = Some(home);
        self.gear_ship = self.gets_gear_ship().then_some((home, self.now));
        let junk = self.planet(home).junk;
        let planet = self.give(home, 50_000.0);
        planet.is_home = true;
        if is_placed {
            planet.energy = percent_of(planet.energy_cap, 99.0);
            planet.junk = junk;
        }
        if has_mothership {
            planet.energy_growth *= 2.0;
        }
        if has_whale {
            planet.silver_growth *= 2.0;
        }
    }

    /// Whether the key `flag` is on, and the planet at `at` lists the player's home.
    pub(super) fn is_blocked(&self, flag: &str, at: Coord) -> bool {
        let Some(home) = self.home.filter(|_| self.world[flag] == true) else { return false };
        let lists_home = |entry: &Value| {
            let listed = |key| entry.get(key).map_or(&[][..], list).iter();
            listed("blockedPlanetLocs").any(|place| coord(place) == home)
                || listed("blockedPlanetIds").any(|id| *id == self.planets[&home].facts["id"])
        };
        self.placed().iter().any(|entry| coord(entry) == at && lists_home(entry))
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = Coord> {
        self.placed().iter().filter(|entry| entry["isTargetPlanet"] == true).map(coord)
    }

    /// Whether the player could claim victory now.
    pub fn can_claim_victory(&self) -> bool {
        let counts_blocks = self.world.get("TARGET_PLANET_HOLD_BLOCKS_REQUIRED").is_some();
        let percent = if counts_blocks { 0.0 } else { self.key("CLAIM_VICTORY_ENERGY_PERCENT") };
        let counts = |at: &Coord| {
            let target = self.peek(*at);
            target.is_owned
                && 100.0 * target.energy >= percent * target.energy_cap
                && !self.is_blocked("BLOCK_CAPTURE", *at)
        };
        let required = self.key("TARGETS_REQUIRED_FOR_VICTORY").max(1.0);
        self.world["TARGET_PLANETS"] == true && self.targets().filter(counts).count() as f64 >= required
    }

    /// A race's score: the negative of the seconds from the first move until now, when victory is claimed.
    pub(super) fn race_score(&self, plan: &Value) -> f64 {
        assert!(self.can_claim_victory(), "victory cannot be claimed at {}", self.now);
        list(&plan["moves"]).first().map_or(self.now, |first| number(&first["time"])) - self.now
    }
}
