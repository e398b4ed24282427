//! The gear ship, and the two transactions that collect a foundry's artifact.

use super::{
    Replay, Voyage,
    actions::{Outcome, require},
    planet::Planet,
};
use crate::support::number;
use dfmap::Coord;

/// How far the search for a foundry's artifact has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Search {
    NotStarted,
    ProspectedAt(f64),
    Over,
}

impl Replay {
    fn is_before_round_5(&self) -> bool {
        ["round1", "round2", "round3", "round4"].iter().any(|&name| self.world["RULES_VERSION"] == name)
    }

    fn is_punk(&self) -> bool {
        self.world["rules"] == "punk"
    }

    pub(super) fn is_punk_or_ares(&self) -> bool {
        self.is_punk() || self.world["rules"] == "ares"
    }

    /// Whether a foundry can be prospected only with a gear ship.
    fn uses_gear_ship(&self) -> bool {
        !self.is_before_round_5() && !self.is_punk()
    }

    pub(super) fn gets_gear_ship(&self) -> bool {
        self.uses_gear_ship() && !(self.world["rules"] == "arena" && self.world["SPACESHIPS"][3] == false)
    }

    pub(super) fn artifacts_count_for_points(&self) -> bool {
        self.world["RULES_VERSION"] != "round1" && !self.is_punk()
    }

    pub(super) fn has_ship_on(&self, at: Coord) -> bool {
        self.gear_ship.is_some_and(|(place, lands)| place == at && lands <= self.now)
    }

    pub(super) fn send_ship(&mut self, from: Coord, to: Coord) -> Outcome {
        require(self.has_ship_on(from), "the gear ship is not on the planet")?;
        self.check_destination(to)?;
        let speed = self.planet(from).speed;
        let arrives = self.now + self.travel(from, to, speed).1;
        self.gear_ship = Some((to, arrives));
        self.voyages.push(Voyage { is_ship: true, ..Voyage::empty(to, arrives) });
        Ok(())
    }

    pub(super) fn prospect(&mut self, at: Coord) -> Outcome {
        let (now, needs_energy) = (self.now, self.is_before_round_5());
        let foundry = self.foundry(at)?;
        require(foundry.search == Search::NotStarted, "the foundry is already prospected")?;
        let percent = (100.0 * foundry.energy / foundry.energy_cap).floor();
        require(!needs_energy || percent > 95.0, "the foundry has too little energy")?;
        foundry.search = Search::ProspectedAt(now);
        Ok(())
    }

    pub(super) fn find_artifact(&mut self, at: Coord) -> Outcome {
        let block_seconds = if self.is_punk_or_ares() { 2.0 } else { 5.0 };
        let search = std::mem::replace(&mut self.foundry(at)?.search, Search::Over);
        let Search::ProspectedAt(time) = search else { return Err("the foundry has nothing to find") };
        require(time < self.now, "the find is in the same block as the prospect")?;
        require(self.now - time < 256.0 * block_seconds, "the prospect has expired")?;
        self.artifact_points += self.points_of(&self.planets[&at]);
        Ok(())
    }

    fn foundry(&mut self, at: Coord) -> Result<&mut Planet, &'static str> {
        require(!self.uses_gear_ship() || self.has_ship_on(at), "the gear ship is not on the foundry")?;
        let planet = self.planet(at);
        require(planet.is("foundry"), "the planet is no foundry")?;
        Ok(planet)
    }

    /// The points of a foundry's artifact, or their average where artifacts are random.
    pub(super) fn points_of(&self, foundry: &Planet) -> f64 {
        let points = |rarity: usize| number(&self.world["ARTIFACT_POINT_VALUES"][rarity]);
        let names = ["common", "rare", "epic", "legendary", "mythic"];
        if let Some(known) = names.iter().position(|&name| foundry.facts["artifact"]["rarity"] == name) {
            return points(known + 1);
        }
        let with_bonus = |bonus: usize| points([1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5, 5][foundry.level() + bonus]);
        let rolls = if self.is_punk_or_ares() { 256.0 } else { 255.0 };
        ((rolls - 16.0) * with_bonus(0) + 12.0 * with_bonus(1) + 4.0 * with_bonus(2)) / rolls
    }
}
