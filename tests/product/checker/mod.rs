//! The checker. It follows a plan by the game's rules, and checks that a person could take every step.
//!
//! The checker shares no code with the engine, and knows only what the commands print. Times are in seconds,
//! and energy and silver are in thousandths. For Ares and Punk, it has the rules of the latest versions.

mod actions;
mod arena;
mod artifacts;
mod empire;
pub mod late;
mod planet;

use crate::support::{coord, list, number};
use dfmap::Coord;
use planet::{Planet, percent_of};
use serde_json::Value;
use std::collections::BTreeMap;

/// The contract's fixed-point numbers and these floats may differ by a thousandth at each step.
const ROUNDING: f64 = 3.0;

#[derive(Clone)]
struct Voyage {
    /// Whether the plan says that the move captures its target. This is `None` if no plan says.
    captures: Option<bool>,
    is_opponents: bool,
    /// Whether this is a flight of the player's gear ship, which fights no one.
    is_ship: bool,
    arrives: f64,
    to: Coord,
    energy: f64,
    silver: f64,
    materials: f64,
}

impl Voyage {
    /// A voyage of the player's that carries nothing.
    fn empty(to: Coord, arrives: f64) -> Self {
        let [energy, silver, materials] = [0.0; 3];
        Self { captures: None, is_opponents: false, is_ship: false, arrives, to, energy, silver, materials }
    }
}

/// One player's game. The opponents, if there are any, send no new moves.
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
    /// The points for the silver that has been withdrawn, and for the materials that came with it.
    silver_points: f64,
    artifact_points: f64,
    /// The planet that the gear ship is on or is flying to, and when the ship lands there.
    pub gear_ship: Option<(Coord, f64)>,
    voyages: Vec<Voyage>,
}

impl Replay {
    /// A game that no one has joined, from what `dfmap info` and `dfmap planets` print.
    pub fn new(world: Value, planets: &Value) -> Self {
        let rules = world["rules"].as_str().unwrap();
        let planets =
            list(planets).iter().map(|facts| (coord(facts), Planet::untouched(facts, rules))).collect();
        Self {
            world,
            planets,
            home: None,
            junk: 0.0,
            now: 0.0,
            withdrawn: 0.0,
            silver_points: 0.0,
            artifact_points: 0.0,
            gear_ship: None,
            voyages: Vec::new(),
        }
    }

    /// Checks an opening or a race and its score, both on time and, if the plan is for a person, as a late player.
    /// Returns the finished game.
    pub fn check_opening(&self, home: Coord, opening: &Value, pace: u32) -> Self {
        let mut game = self.clone();
        game.join(home);
        if opening.get("late").is_some() {
            let runs = game.follow_late(opening, 10);
            let is_good = opening["goal"] == "target" || runs.median >= 0.9 * number(&opening["score"]);
            assert!(runs.success_rate >= 0.9 && is_good, "{runs:?}, but {} was promised", opening["score"]);
        }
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
        self.take_steps(steps_of(plan), pace);
        let end = number(&plan["seconds"]);
        assert!(self.now <= end, "the last step is too late");
        self.run_until(end);
        self.planets.values_mut().for_each(|planet| planet.grow_until(end));
        let owned: Vec<_> = self.owned().map(|planet| coord(&planet.facts)).collect();
        assert_eq!(owned, list(&plan["owned"]).iter().map(coord).collect::<Vec<_>>());
    }

    /// Takes the steps that come before `time`, at a pace of ten seconds. Stops when the player could next act, and
    /// returns that time.
    pub fn follow_until(&mut self, plan: &Value, time: f64) -> f64 {
        self.take_steps(steps_of(plan).into_iter().filter(|(_, step)| number(&step["time"]) < time), 10);
        self.run_until(time.ceil().max(self.now + 10.0));
        self.now
    }

    fn take_steps<'p>(&mut self, steps: impl IntoIterator<Item = (&'static str, &'p Value)>, pace: u32) {
        let mut free_at = 0.0;
        for (kind, step) in steps {
            let time = number(&step["time"]);
            assert!(time >= free_at, "{step} is too early");
            free_at = time + f64::from(pace);
            self.run_until(time);
            let source = self.peek(source_of(step));
            let amounts = [&step["sent"], &step["silver"]].map(|amount| amount.as_f64().unwrap_or(0.0));
            if let Err(refusal) = self.take_step(kind, step, amounts) {
                panic!("{step}: {refusal}: {source:?}");
            }
            match kind {
                "moves" => self.check_move(step, &source),
                "withdrawals" => {
                    let points = percent_of(amounts[1] / 1000.0, self.key("SILVER_SCORE_VALUE"));
                    assert_eq!(number(&step["points"]), points);
                }
                "ship_moves" => {
                    assert_eq!(self.gear_ship, Some((coord(&step["to"]), number(&step["arrives"]))))
                }
                "finds" => {
                    assert!((number(&step["points"]) - self.points_of(&source)).abs() < 1e-3, "{step}")
                }
                _ => {}
            }
        }
    }

    /// The score for `goal`. The plan must have been followed to its end.
    pub fn score(&self, goal: &str) -> f64 {
        match goal {
            "energy" => self.owned().map(|planet| planet.energy).sum::<f64>() / 1000.0,
            "silver" => {
                self.owned().fold(self.withdrawn, |sum, planet| sum + planet.silver + planet.materials)
                    / 1000.0
            }
            "artifacts" => self.artifact_points,
            "points" if self.artifacts_count_for_points() => self.silver_points + self.artifact_points,
            "points" => self.silver_points,
            "center" => {
                let claimable = self.owned().filter(|planet| planet.level() >= 3);
                let gain =
                    |planet: &Planet| self.key("world_radius") - distance_from_origin(coord(&planet.facts));
                claimable.map(gain).fold(0.0, f64::max)
            }
            _ => panic!("{goal} is no goal"),
        }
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

    /// A copy of a planet as it is now. Looking at a planet in this way does not round its energy.
    fn peek(&self, at: Coord) -> Planet {
        let mut planet = self.planets[&at].clone();
        planet.grow_until(self.now);
        planet
    }

    pub fn run_until(&mut self, time: f64) {
        self.voyages.sort_by(|a, b| a.arrives.total_cmp(&b.arrives));
        let landed: Vec<_> = self.voyages.extract_if(.., |voyage| voyage.arrives <= time).collect();
        for Voyage { captures, is_opponents, is_ship, arrives, to, energy, silver, materials } in landed {
            self.now = arrives;
            let target = self.planet(to);
            let has_captured = !is_ship && target.receive(is_opponents, energy, silver, materials);
            assert!(
                captures.is_none_or(|listed| listed == has_captured),
                "the move that lands on {to} at {arrives}"
            );
        }
        self.now = time;
    }

    /// Checks that a move that was just sent from `source` is as the plan lists it, and that sliders can set it.
    fn check_move(&mut self, step: &Value, source: &Planet) {
        let [sent, silver] = ["sent", "silver"].map(|name| number(&step[name]));
        if step["abandons"] == true {
            assert!(
                (sent - source.energy).abs() <= ROUNDING && silver == source.silver,
                "{step}: {source:?}"
            );
        } else {
            let is_mining = source.silver_growth > 0.0 && source.silver < source.silver_cap();
            assert!(sent % 1000.0 == 0.0 && silver % 1000.0 == 0.0, "{step} is not in whole units");
            assert!(sent <= 0.98 * source.energy + ROUNDING, "{step} sends over 98% of {source:?}");
            assert!(!is_mining || silver <= 0.98 * source.silver, "{step} sends over 98% of {source:?}");
        }
        let voyage = self.voyages.last_mut().unwrap();
        let listed = number(&step["arriving"]);
        let allowed = if step["abandons"] == true { ROUNDING } else { 1.0 };
        assert!(
            (voyage.energy - listed).abs() <= allowed && voyage.arrives == number(&step["arrives"]),
            "{step}"
        );
        // Taking the plan's amount keeps the two from drifting apart.
        voyage.energy = listed;
        voyage.captures = step["captures"].as_bool();
    }
}

/// A plan's steps of every kind, in the order of time. Each comes with the name of its list.
pub fn steps_of(plan: &Value) -> Vec<(&'static str, &Value)> {
    let kinds = ["moves", "upgrades", "withdrawals", "junk_taken", "ship_moves", "prospects", "finds"];
    let of_kind = |kind| plan.get(kind).map_or(&[][..], list).iter().map(move |step| (kind, step));
    let mut steps: Vec<_> = kinds.into_iter().flat_map(of_kind).collect();
    steps.sort_by_key(|(_, step)| step["time"].as_u64());
    steps
}

fn source_of(step: &Value) -> Coord {
    coord(step.get("from").unwrap_or(&step["at"]))
}

/// Rounded down.
fn distance_from_origin(at: Coord) -> f64 {
    f64::from(at.x).hypot(at.y.into()).floor()
}
