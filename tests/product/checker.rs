//! The checker. It follows a plan by the game's rules, and checks that a person could take every step.
//!
//! The checker shares no code with the engine, and knows only what the commands print. Times are in seconds,
//! and energy and silver are in thousandths. For Ares and Punk, it has the rules of the latest versions.

mod arena;
mod planet;
mod tests;

use crate::support::{Sandbox, coord, list, number};
use dfmap::Coord;
use planet::{Planet, percent_of, thousandths};
use serde_json::Value;
use std::{collections::BTreeMap, mem};

/// The contract's fixed-point numbers and these floats may differ by a thousandth at each step.
const ROUNDING: f64 = 3.0;

#[derive(Clone)]
struct Voyage {
    /// The move, as the plan lists it.
    listed: Value,
    arrives: f64,
    to: Coord,
    energy: f64,
    silver: f64,
    materials: f64,
}

/// One player's game.
#[derive(Clone)]
pub struct Replay {
    /// The world, as `dfmap info` gives it.
    pub world: Value,
    pub planets: BTreeMap<Coord, Planet>,
    pub home: Option<Coord>,
    pub junk: f64,
    pub now: f64,
    /// The silver that has been withdrawn, plus the points for the materials that came with it.
    withdrawn: f64,
    voyages: Vec<Voyage>,
}

impl Replay {
    /// A game that no one has joined.
    pub fn of_map(sandbox: &Sandbox, map: &str) -> Self {
        let world = sandbox.json(&format!("info {map}"));
        let rules = world["rules"].as_str().unwrap();
        let listed = sandbox.json(&format!("planets {map}"));
        let planets =
            list(&listed).iter().map(|facts| (coord(facts), Planet::untouched(facts, rules))).collect();
        Self { world, planets, home: None, junk: 0.0, now: 0.0, withdrawn: 0.0, voyages: Vec::new() }
    }

    /// Checks an opening or a race, and its score. Returns the finished game.
    pub fn check_opening(&self, home: Coord, opening: &Value, pace: u32) -> Self {
        let mut game = self.clone();
        game.join(home);
        game.follow(opening, pace);
        let goal = opening["goal"].as_str().unwrap();
        let score = if goal == "target" { game.race_score(opening) } else { game.score(goal) };
        assert!(
            (score - number(&opening["score"])).abs() <= 1e-4 * score.max(0.0),
            "{score} is not {}",
            opening["score"]
        );
        game
    }

    /// Makes a planet the player's, with no junk to take on, except under Punk.
    pub fn give(&mut self, at: Coord, energy: f64) -> &mut Planet {
        let planet = self.planet(at);
        planet.is_owned = true;
        planet.was_owned = true;
        planet.energy = energy;
        if planet.is_active {
            planet.junk = 0.0;
        }
        planet
    }

    /// Takes every step of `plan`, runs on to its end, and checks what the player then owns.
    pub fn follow(&mut self, plan: &Value, pace: u32) {
        let kinds = ["moves", "upgrades", "withdrawals", "junk_taken"];
        let steps_of = |kind| plan.get(kind).map_or(&[][..], list).iter().map(move |step| (kind, step));
        let mut steps: Vec<_> = kinds.into_iter().flat_map(steps_of).collect();
        steps.sort_by_key(|(_, step)| step["time"].as_u64());
        let mut free_at = 0.0;
        for (kind, step) in steps {
            let time = number(&step["time"]);
            assert!((free_at..=number(&plan["seconds"])).contains(&time), "{step} is too early or too late");
            free_at = time + f64::from(pace);
            self.run_until(time);
            match kind {
                "moves" => self.send(step),
                "upgrades" => self.own(&step["at"]).upgrade(step["branch"].as_str().unwrap()),
                "withdrawals" => self.withdraw(step),
                _ => self.take_junk(step),
            }
        }
        let end = number(&plan["seconds"]);
        self.run_until(end);
        self.planets.values_mut().for_each(|planet| planet.grow_until(end));
        let owned: Vec<_> = self.owned().map(|planet| coord(&planet.facts)).collect();
        assert_eq!(owned, list(&plan["owned"]).iter().map(coord).collect::<Vec<_>>());
    }

    /// The score for `goal`. The plan must have been followed to its end.
    pub fn score(&self, goal: &str) -> f64 {
        match goal {
            "energy" => self.owned().map(|planet| planet.energy).sum::<f64>() / 1000.0,
            "silver" => {
                self.owned().fold(self.withdrawn, |sum, planet| sum + planet.silver + planet.materials)
                    / 1000.0
            }
            "artifacts" => {
                let foundries =
                    self.planets.values().filter(|planet| planet.was_owned && planet.is("foundry"));
                foundries.map(|foundry| self.artifact_points(foundry.level())).sum()
            }
            "center" => {
                let claimable = self.owned().filter(|planet| planet.level() >= 3);
                let gain =
                    |planet: &Planet| self.key("world_radius") - distance_from_origin(coord(&planet.facts));
                claimable.map(gain).fold(0.0, f64::max)
            }
            _ => panic!("{goal} is no goal"),
        }
    }

    fn artifact_points(&self, level: usize) -> f64 {
        let rarities = [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5, 5];
        let points = |bonus: usize| number(&self.world["ARTIFACT_POINT_VALUES"][rarities[level + bonus]]);
        (239.0 * points(0) + 12.0 * points(1) + 4.0 * points(2)) / 255.0
    }

    fn owned(&self) -> impl Iterator<Item = &Planet> {
        self.planets.values().filter(|planet| planet.is_owned)
    }

    fn key(&self, name: &str) -> f64 {
        number(&self.world[name])
    }

    /// A planet as it is now.
    pub fn planet(&mut self, at: Coord) -> &mut Planet {
        let planet = self.planets.get_mut(&at).unwrap_or_else(|| panic!("{at} holds no planet"));
        planet.grow_until(self.now);
        planet
    }

    fn own(&mut self, at: &Value) -> &mut Planet {
        let planet = self.planet(coord(at));
        assert!(planet.is_owned, "{at} is not the player's");
        planet
    }

    fn run_until(&mut self, time: f64) {
        self.voyages.sort_by(|a, b| a.arrives.total_cmp(&b.arrives));
        let landed: Vec<_> = self.voyages.extract_if(.., |voyage| voyage.arrives <= time).collect();
        for Voyage { listed, arrives, to, energy, silver, materials } in landed {
            self.now = arrives;
            let captures = self.planet(to).receive(energy, silver, materials);
            assert_eq!(listed["captures"], captures, "{listed}");
        }
        self.now = time;
    }

    fn voyages_to(&self, at: Coord) -> usize {
        self.voyages.iter().filter(|voyage| voyage.to == at).count()
    }

    fn send(&mut self, step: &Value) {
        let [from, to] = [&step["from"], &step["to"]].map(coord);
        let [sent, silver, energy] = ["sent", "silver", "arriving"].map(|name| number(&step[name]));
        let source = self.own(&step["from"]).clone();
        assert!(source.is_active, "{step} leaves a planet whose junk is not taken on");
        let materials = self.planet(from).take_silver(silver);
        let (range, speed) = if step["abandons"] == true {
            assert!(
                (sent - source.energy).abs() <= ROUNDING && silver == source.silver,
                "{step}: {source:?}"
            );
            self.abandon(from)
        } else {
            let is_mining = source.silver_growth > 0.0 && source.silver < source.silver_cap();
            assert!(sent % 1000.0 == 0.0 && silver % 1000.0 == 0.0, "{step} is not in whole units");
            assert!(sent <= 0.98 * source.energy + ROUNDING, "{step} sends over 98% of {source:?}");
            assert!(!is_mining || silver <= 0.98 * source.silver, "{step} sends over 98% of {source:?}");
            self.planet(from).energy -= sent;
            (source.range, source.speed)
        };

        let (distance, seconds) = self.travel(from, to, speed);
        assert!((source.delivers(sent, distance / range) - energy).abs() <= 1.0 && energy > 0.0, "{step}");
        assert_eq!(self.now + seconds, number(&step["arrives"]), "{step}");
        let inside = self.key("inner_radius")..self.key("world_radius");
        assert!(inside.contains(&distance_from_origin(to)), "{step} leaves the world");
        assert!(!self.is_blocked("BLOCK_MOVES", to), "{step} is blocked");
        assert!(self.voyages_to(to) < self.most_voyages(), "{step} is one voyage too many");
        if self.world["rules"] != "punk" {
            let junk = mem::take(&mut self.planet(to).junk);
            self.add_junk(junk);
        }
        self.planet(to);
        self.voyages.push(Voyage {
            listed: step.clone(),
            arrives: self.now + seconds,
            to,
            energy,
            silver,
            materials,
        });
    }

    /// The distance over which a move's energy decays, and the seconds that the move takes.
    fn travel(&self, from: Coord, to: Coord, speed: f64) -> (f64, f64) {
        let distance = f64::from(from.x - to.x).hypot((from.y - to.y).into()).ceil();
        let seconds = |distance: f64| (100.0 * distance / speed).floor();
        match (self.world["rules"].as_str().unwrap(), self.planets[&to].is("quasar")) {
            ("punk", true) => ((distance / 2.0).floor(), seconds((distance / 2.0).floor())),
            ("punk", false) => (distance, seconds(distance)),
            ("ares", true) => (distance, seconds(distance / 2.0).max(1.0)),
            _ => (distance, seconds(distance).max(1.0)),
        }
    }

    fn most_voyages(&self) -> usize {
        match self.world["rules"].as_str().unwrap() {
            "ares" => 8,
            "aztec" => 10,
            "punk" => 30,
            _ => 6,
        }
    }

    /// Abandons a planet. Returns the boosted range and speed of the move that leaves it.
    fn abandon(&mut self, at: Coord) -> (f64, f64) {
        let is_allowed = self.world["SPACE_JUNK_ENABLED"] == true && self.world["rules"] != "aztec";
        assert!(is_allowed && self.home != Some(at) && self.voyages_to(at) == 0, "{at} cannot be abandoned");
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
        (range, speed)
    }

    fn add_junk(&mut self, junk: f64) {
        self.junk += junk;
        assert!(junk == 0.0 || self.junk <= self.key("SPACE_JUNK_LIMIT"), "too much junk at {}", self.now);
    }

    fn take_junk(&mut self, step: &Value) {
        let planet = self.own(&step["at"]);
        assert!(!mem::replace(&mut planet.is_active, true) && planet.junk == number(&step["junk"]), "{step}");
        self.add_junk(number(&step["junk"]));
    }

    fn withdraw(&mut self, step: &Value) {
        let silver = number(&step["silver"]);
        let has_least = self.world["rules"] == "ares" || self.world["rules"] == "punk";
        let rip = self.own(&step["at"]);
        assert!(rip.is("spacetime-rip") && silver > 0.0 && silver % 1000.0 == 0.0, "{step}");
        assert!(!has_least || 5.0 * silver >= rip.silver_cap(), "{step} withdraws too little");
        self.withdrawn += silver + rip.take_silver(silver);
        assert_eq!(number(&step["points"]), percent_of(silver / 1000.0, self.key("SILVER_SCORE_VALUE")));
    }
}

/// Rounded down.
fn distance_from_origin(at: Coord) -> f64 {
    f64::from(at.x).hypot(at.y.into()).floor()
}
