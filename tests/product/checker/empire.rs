//! Starting a replay from an empire file, and saving a replay as an empire file.

use super::{Replay, Voyage, artifacts::Search, planet::thousandths};
use crate::support::{coord, list, number};
use dfmap::Coord;
use serde_json::{Value, json};

impl Replay {
    pub const PLAYER: &str = "0x1111111111111111111111111111111111111111";
    pub const OPPONENT: &str = "0x2222222222222222222222222222222222222222";
    const NOBODY: &str = "0x0000000000000000000000000000000000000000";
    /// The Unix time at which a replay starts.
    const START: f64 = 1_700_000_000.0;

    /// Makes a planet an opponent's.
    pub fn give_to_opponent(&mut self, at: Coord, energy: f64) {
        let planet = self.give(at, energy);
        (planet.is_owned, planet.is_opponents, planet.is_active) = (false, true, true);
    }

    /// Adds a voyage that is already under way, and lands after this many seconds.
    pub fn add_voyage(&mut self, is_opponents: bool, to: Coord, energy: f64, seconds: f64) {
        self.planet(to).junk = 0.0;
        self.voyages.push(Voyage { is_opponents, energy, ..Voyage::empty(to, self.now + seconds) });
    }

    /// The same game, with its clock set back to zero. A new plan starts from there.
    pub fn restarted(&self) -> Self {
        let mut game = self.clone();
        game.planets.values_mut().for_each(|planet| planet.restart_clock(self.now));
        game.voyages
            .iter_mut()
            .for_each(|voyage| (voyage.arrives, voyage.captures) = (voyage.arrives - self.now, None));
        let gear_ship = self.gear_ship.map(|(at, lands)| (at, lands - self.now));
        Self { now: 0.0, gear_ship, ..game }
    }

    /// What the console line would download now.
    pub fn empire_file(&self) -> Value {
        let block_at = |time: f64| ((Self::START + time) / 5.0) as u64;
        let entry = |&at: &Coord| {
            let planet = self.peek(at);
            let owner = [(planet.is_owned, Self::PLAYER), (planet.is_opponents, Self::OPPONENT)];
            let owner = owner.iter().find(|(is_owner, _)| *is_owner).map_or(Self::NOBODY, |(_, owner)| owner);
            let prospected = match planet.search {
                Search::NotStarted => None,
                Search::ProspectedAt(time) => Some(block_at(time)),
                Search::Over => Some(block_at(0.0)),
            };
            json!({
                "prospectedBlockNumber": prospected, "hasTriedFindingArtifact": planet.search == Search::Over,
                "x": at.x, "y": at.y, "locationId": planet.facts["id"], "owner": owner,
                "energy": planet.energy / 1000.0, "energyCap": planet.energy_cap / 1000.0,
                "energyGrowth": planet.energy_growth / 1000.0, "silver": planet.silver / 1000.0,
                "silverGrowth": planet.silver_growth / 1000.0, "range": planet.range, "speed": planet.speed,
                "defense": planet.defense, "upgradeState": planet.ranks, "spaceJunk": planet.junk,
                "isHomePlanet": planet.is_home, "frozen": planet.is_frozen,
                "junkOwner": if planet.is_active { owner } else { Self::NOBODY },
            })
        };
        let is_touched = |at: &&Coord| {
            let planet = &self.planets[at];
            planet.was_owned
                || planet.energy != thousandths(&planet.facts["pirates"])
                || self.has_voyage_to(**at)
        };
        let (mine, others): (Vec<_>, Vec<_>) =
            self.planets.keys().filter(is_touched).partition(|at| self.planets[at].is_owned);
        let voyage = |voyage: &Voyage| {
            let sender = if voyage.is_opponents { Self::OPPONENT } else { Self::PLAYER };
            json!({
                "player": if voyage.is_ship { Self::NOBODY } else { sender },
                "toPlanet": self.planets[&voyage.to].facts["id"], "energyArriving": voyage.energy / 1000.0,
                "silverMoved": voyage.silver / 1000.0, "arrivalTime": Self::START + voyage.arrives,
            })
        };
        let gear_ship = |(at, lands): (Coord, f64)| json!({"x": at.x, "y": at.y, "arrivalTime": (lands > self.now).then_some(Self::START + lands)});
        json!({
            "blockNumber": block_at(self.now), "gearShip": self.gear_ship.map(gear_ship),
            "account": Self::PLAYER, "now": Self::START + self.now, "junk": self.junk,
            "junkLimit": self.world["SPACE_JUNK_LIMIT"], "home": self.home.map(|at| json!({"x": at.x, "y": at.y})),
            "myPlanets": mine.into_iter().map(entry).collect::<Value>(),
            "otherPlanets": others.into_iter().map(entry).collect::<Value>(),
            "voyages": self.voyages.iter().map(voyage).collect::<Value>(),
        })
    }

    /// Gives the player the planets and the junk of an empire file, which may be a bare list of planets.
    pub fn load_my_planets(&mut self, file: &Value) {
        for entry in list(file.get("myPlanets").unwrap_or(file)) {
            let at = coord(entry.pointer("/location/coords").unwrap_or(entry));
            let planet = self.give(at, thousandths(&entry["energy"]));
            let stats = [
                ("energyCap", 1000.0, &mut planet.energy_cap),
                ("energyGrowth", 1000.0, &mut planet.energy_growth),
                ("silver", 1000.0, &mut planet.silver),
                ("range", 1.0, &mut planet.range),
                ("speed", 1.0, &mut planet.speed),
                ("defense", 1.0, &mut planet.defense),
            ];
            for (name, scale, stat) in stats {
                *stat = entry.get(name).map_or(*stat, |value| (scale * number(value)).round());
            }
            if entry["pausers"].as_u64() > Some(0) {
                planet.energy_growth = 0.0;
            }
            if let Some(ranks) = entry.get("upgradeState") {
                planet.ranks = [0, 1, 2].map(|branch| number(&ranks[branch]) as u32);
            }
            planet.is_home = entry["isHomePlanet"] == true;
            planet.is_frozen = entry["frozen"] == true;
            planet.is_active = entry.get("junkOwner").is_none_or(|owner| owner != Self::NOBODY);
        }
        self.junk = file.get("junk").map_or(0.0, number);
        if let Some(limit) = file.get("junkLimit") {
            self.world["SPACE_JUNK_LIMIT"] = limit.clone();
        }
    }
}
