//! The transactions of a replay, and the rules by which the contract refuses them.

use super::{
    Replay, Voyage, distance_from_origin,
    planet::{percent_of, thousandths},
    source_of,
};
use crate::support::{coord, number};
use dfmap::Coord;
use serde_json::Value;
use std::mem;

/// An error says why the contract would revert. The game must not be used after an error.
pub type Outcome = Result<(), &'static str>;

pub fn require(condition: bool, refusal: &'static str) -> Outcome {
    if condition { Ok(()) } else { Err(refusal) }
}

impl Replay {
    /// Takes a step from the plan's list `kind`. A move sends `energy` and `silver`, and a withdrawal takes `silver`.
    pub(super) fn take_step(&mut self, kind: &str, step: &Value, [energy, silver]: [f64; 2]) -> Outcome {
        let at = source_of(step);
        if kind == "ship_moves" {
            return self.send_ship(at, coord(&step["to"]));
        }
        let planet = self.planet(at);
        require(planet.is_owned, "the planet is not the player's")?;
        require(!planet.is_frozen, "the planet is frozen")?;
        require(planet.is_active || kind == "junk_taken", "the planet's junk is not taken on")?;
        match kind {
            "moves" if step["abandons"] == true => self.send(at, coord(&step["to"]), None),
            "moves" => self.send(at, coord(&step["to"]), Some([energy, silver])),
            "upgrades" => planet.upgrade(step["branch"].as_str().unwrap()),
            "withdrawals" => self.withdraw(at, silver),
            "prospects" => self.prospect(at),
            "finds" => self.find_artifact(at),
            _ => {
                require(!mem::replace(&mut planet.is_active, true), "there is no junk to take on")?;
                assert_eq!(planet.junk, number(&step["junk"]), "{step}");
                self.add_junk(number(&step["junk"]))
            }
        }
    }

    pub(super) fn has_voyage_to(&self, at: Coord) -> bool {
        self.voyages.iter().any(|voyage| voyage.to == at)
    }

    /// Whether the player may send one more voyage to `at`. Most forks count the owner's voyages and all other voyages
    /// separately. A ship flies in no one's name, so it is never counted with the player's voyages there.
    pub(super) fn has_room_at(&self, at: Coord) -> bool {
        let (limit, counts_sides_apart) = match self.world["rules"].as_str().unwrap() {
            "ares" => (8, true),
            "aztec" => (10, false),
            "punk" => (30, false),
            _ => (6, true),
        };
        let has_owner = self.planets[&at].is_owned || self.planets[&at].is_opponents;
        let is_other_side = |voyage: &Voyage| voyage.is_ship || (voyage.is_opponents && has_owner);
        let counts = |voyage: &&Voyage| voyage.to == at && !(counts_sides_apart && is_other_side(voyage));
        self.voyages.iter().filter(counts).count() < limit
    }

    /// Sends an amount of energy and silver or, without amounts, abandons the planet.
    fn send(&mut self, from: Coord, to: Coord, amounts: Option<[f64; 2]>) -> Outcome {
        let source = self.planet(from).clone();
        let [sent, silver] = amounts.unwrap_or([source.energy, source.silver]);
        let materials = self.planet(from).take_silver(silver)?;
        let (range, speed) = if amounts.is_some() {
            require(sent < source.energy, "the planet has too little energy")?;
            self.planet(from).energy -= sent;
            (source.range, source.speed)
        } else {
            self.abandon(from)?
        };

        let (distance, seconds) = self.travel(from, to, speed);
        let energy = source.delivers(sent, distance / range);
        require(energy > 0.0, "nothing arrives")?;
        self.check_destination(to)?;
        require(self.has_room_at(to), "the target has too many voyages")?;
        if self.world["rules"] != "punk" {
            let junk = mem::take(&mut self.planet(to).junk);
            self.add_junk(junk)?;
        }
        self.voyages.push(Voyage { energy, silver, materials, ..Voyage::empty(to, self.now + seconds) });
        Ok(())
    }

    pub(super) fn check_destination(&mut self, to: Coord) -> Outcome {
        let inside = self.key("inner_radius")..self.key("world_radius");
        require(inside.contains(&distance_from_origin(to)), "the move leaves the world")?;
        require(!self.is_blocked("BLOCK_MOVES", to), "the target is blocked")?;
        require(!self.planet(to).is_frozen, "the target is frozen")
    }

    /// The distance over which a move's energy decays, and the seconds that the move takes.
    pub(super) fn travel(&self, from: Coord, to: Coord, speed: f64) -> (f64, f64) {
        let distance = f64::from(from.x - to.x).hypot((from.y - to.y).into()).ceil();
        let seconds = |distance: f64| (100.0 * distance / speed).floor();
        match (self.world["rules"].as_str().unwrap(), self.planets[&to].is("quasar")) {
            ("punk", true) => ((distance / 2.0).floor(), seconds((distance / 2.0).floor())),
            ("punk", false) => (distance, seconds(distance)),
            ("ares", true) => (distance, seconds(distance / 2.0).max(1.0)),
            _ => (distance, seconds(distance).max(1.0)),
        }
    }

    /// Abandons a planet. Returns the boosted range and speed of the move that leaves it.
    fn abandon(&mut self, at: Coord) -> Result<(f64, f64), &'static str> {
        require(
            self.world["SPACE_JUNK_ENABLED"] == true && self.world["rules"] != "aztec",
            "no planet can be abandoned",
        )?;
        require(!self.planets[&at].is_home, "a home cannot be abandoned")?;
        require(!self.has_voyage_to(at), "a voyage is on its way to the planet")?;
        let range_percent = self.key("ABANDON_RANGE_CHANGE_PERCENT");
        let speed_percent = self.key("ABANDON_SPEED_CHANGE_PERCENT");
        let planet = self.planet(at);
        let range = percent_of(planet.range, range_percent);
        let speed = percent_of(planet.speed, speed_percent);
        // The contract divides the boost out again.
        planet.range = (100.0 * range / range_percent).floor();
        planet.speed = (100.0 * speed / speed_percent).floor();
        planet.is_owned = false;
        planet.energy = 2.0 * thousandths(&planet.facts["pirates"]);
        planet.junk = number(&planet.facts["space_junk"]);
        self.junk = (self.junk - self.planets[&at].junk).max(0.0);
        Ok((range, speed))
    }

    fn add_junk(&mut self, junk: f64) -> Outcome {
        self.junk += junk;
        require(junk == 0.0 || self.junk <= self.key("SPACE_JUNK_LIMIT"), "the player has too much junk")
    }

    fn withdraw(&mut self, at: Coord, silver: f64) -> Outcome {
        let is_early_ares =
            ["ares-v0.1.1", "ares-v0.1.2"].iter().any(|&name| self.world["RULES_VERSION"] == name);
        let has_least = self.is_punk_or_ares() && !is_early_ares;
        let rip = self.planet(at);
        require(rip.is("spacetime-rip"), "the planet is no spacetime rip")?;
        require(silver > 0.0 && silver % 1000.0 == 0.0, "the silver is not in whole units")?;
        require(!has_least || 5.0 * silver >= rip.silver_cap(), "the withdrawal is too small")?;
        let materials = rip.take_silver(silver)?;
        self.withdrawn += silver + materials;
        self.silver_points +=
            percent_of(silver / 1000.0, self.key("SILVER_SCORE_VALUE")) + materials / 1000.0;
        Ok(())
    }
}
