//! One planet in a replay. Energy and silver are in thousandths, and every result is rounded down.

use super::{
    actions::{Outcome, require},
    artifacts::Search,
};
use crate::support::number;
use serde_json::Value;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Planet {
    /// The planet, as `dfmap planets` lists it.
    pub facts: Arc<Value>,
    /// Whether the player owns the planet.
    pub is_owned: bool,
    pub is_opponents: bool,
    pub is_home: bool,
    pub is_frozen: bool,
    pub was_owned: bool,
    /// Whether the planet can act. Under Punk, this is false until the owner has taken on the planet's junk.
    pub is_active: bool,
    pub search: Search,
    pub energy: f64,
    pub silver: f64,
    /// The points of the materials that go with its silver.
    pub materials: f64,
    /// The junk that the next player to send a move here must take on.
    pub junk: f64,
    /// The ranks of its upgrades to defense, range and speed.
    pub ranks: [u32; 3],
    pub energy_cap: f64,
    pub energy_growth: f64,
    pub silver_growth: f64,
    pub defense: f64,
    pub range: f64,
    pub speed: f64,
    /// The points of the materials that it yields with a unit of silver.
    material_points: f64,
    /// Whether the planet follows Aztec's linear rules for energy.
    is_linear: bool,
    updated: f64,
}

pub fn thousandths(units: &Value) -> f64 {
    (1000.0 * number(units)).round()
}

pub fn percent_of(value: f64, percent: f64) -> f64 {
    (value * percent / 100.0).floor()
}

impl Planet {
    pub fn untouched(facts: &Value, rules: &str) -> Self {
        let biomes =
            ["ocean", "forest", "grassland", "tundra", "swamp", "desert", "ice", "wasteland", "lava"];
        let points = [105.0, 110.0, 120.0, 130.0, 150.0, 180.0, 200.0, 250.0, 300.0];
        let biome = biomes.iter().position(|&biome| facts["biome"] == biome);
        let material_points = if rules == "punk" { biome.map_or(1000.0, |biome| points[biome]) } else { 0.0 };
        let is_field = facts["type"] == "asteroid-field";
        let silver = if is_field { (thousandths(&facts["silver_cap"]) / 2.0).floor() } else { 0.0 };
        Self {
            facts: facts.clone().into(),
            is_owned: false,
            is_opponents: false,
            is_home: false,
            is_frozen: false,
            was_owned: false,
            is_active: rules != "punk",
            search: Search::NotStarted,
            energy: thousandths(&facts["pirates"]),
            silver,
            materials: silver * material_points,
            junk: number(&facts["space_junk"]),
            ranks: [0; 3],
            energy_cap: thousandths(&facts["energy_cap"]),
            energy_growth: thousandths(&facts["energy_growth"]),
            silver_growth: thousandths(&facts["silver_growth"]),
            defense: number(&facts["defense"]),
            range: number(&facts["range"]),
            speed: number(&facts["speed"]),
            material_points,
            is_linear: rules == "aztec",
            updated: 0.0,
        }
    }

    pub fn is(&self, kind: &str) -> bool {
        self.facts["type"] == kind
    }

    pub fn level(&self) -> usize {
        number(&self.facts["level"]) as usize
    }

    pub fn silver_cap(&self) -> f64 {
        thousandths(&self.facts["silver_cap"])
    }

    pub fn grow_until(&mut self, time: f64) {
        let seconds = time - std::mem::replace(&mut self.updated, time);
        if !(self.is_owned || self.is_opponents) || !self.is_active || seconds == 0.0 {
            return;
        }
        let cap = self.energy_cap;
        let gain = self.energy_growth * seconds;
        if self.is_linear {
            self.energy = cap.min(self.energy + gain);
        } else if gain > 0.0 {
            let grown = (cap / (1.0 + (cap / self.energy - 1.0) * (-4.0 * gain / cap).exp())).floor();
            // The contract's energy stays one thousandth below the cap for longer than floating-point
            // arithmetic would.
            let is_stalled = self.energy < cap && gain < 11.1 * cap;
            self.energy = if is_stalled { grown.min(cap - 1.0) } else { grown };
        }
        let mined = self.silver_growth * seconds;
        self.add_silver(mined, mined * self.material_points);
    }

    /// Grows until `time`, which then counts as zero.
    pub fn restart_clock(&mut self, time: f64) {
        self.grow_until(time);
        self.updated = 0.0;
        if let Search::ProspectedAt(prospected) = &mut self.search {
            *prospected -= time;
        }
    }

    fn add_silver(&mut self, silver: f64, materials: f64) {
        let kept = silver.min(self.silver_cap() - self.silver);
        if kept > 0.0 {
            self.silver += kept;
            self.materials += materials * kept / silver;
        }
    }

    /// Removes `silver` from the planet. Returns the points of the materials that leave with that silver.
    pub fn take_silver(&mut self, silver: f64) -> Result<f64, &'static str> {
        require(silver <= self.silver, "the planet has too little silver")?;
        let materials = if silver > 0.0 { self.materials * silver / self.silver } else { 0.0 };
        self.silver -= silver;
        self.materials -= materials;
        Ok(materials)
    }

    /// How much of `sent` arrives over a distance of `ranges` times this planet's range.
    pub fn delivers(&self, sent: f64, ranges: f64) -> f64 {
        let cap = self.energy_cap;
        if !self.is_linear {
            return (sent * (-ranges).exp2() - cap / 20.0).floor();
        }
        let reach = 1.08 * (8.0 * sent).min(cap + 4.0 * sent).min(2.0 * cap + 2.0 * sent) / cap;
        (sent * (1.0 - ranges / reach)).floor()
    }

    /// Lands a move of the player's or of an opponent's. Returns whether the move captures this planet.
    pub fn receive(&mut self, is_opponents: bool, energy: f64, silver: f64, materials: f64) -> bool {
        let damage = (100.0 * energy / self.defense).floor();
        let is_senders = if is_opponents { self.is_opponents } else { self.is_owned };
        let is_captured = !is_senders && self.energy <= damage;
        self.energy = if is_senders {
            self.energy + energy
        } else if is_captured {
            (energy - percent_of(self.energy, self.defense)).max(1.0)
        } else {
            self.energy - damage
        };
        if is_captured {
            (self.is_owned, self.is_opponents, self.was_owned) = (!is_opponents, is_opponents, true);
        }
        if self.is("quasar") || (self.is_linear && (self.is_owned || self.is_opponents)) {
            self.energy = self.energy.min(self.energy_cap);
        }
        self.add_silver(silver, materials);
        is_captured
    }

    pub fn upgrade(&mut self, branch: &str) -> Outcome {
        let bought: u32 = self.ranks.iter().sum();
        let limit = match self.facts["space"].as_str() {
            Some("nebula") => 3,
            Some("space") => 4,
            _ => 5,
        };
        require(self.is("planet") && self.level() > 0 && bought < limit, "the planet takes no upgrade")?;
        self.take_silver((self.silver_cap() * f64::from(bought + 1) / 5.0).floor())?;
        let (index, stat, percent) = match branch {
            "defense" => (0, &mut self.defense, 120.0),
            "range" => (1, &mut self.range, 125.0),
            "speed" => (2, &mut self.speed, 175.0),
            _ => panic!("{branch} is no branch"),
        };
        *stat = percent_of(*stat, percent);
        self.energy_cap = percent_of(self.energy_cap, 120.0);
        self.energy_growth = percent_of(self.energy_growth, 120.0);
        self.ranks[index] += 1;
        require(self.ranks[index] <= 4, "the branch has no fifth rank")
    }
}
