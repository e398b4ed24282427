//! A planet's stats, and the steps that the forks combine to compute them.

use super::{Bonus, Params, Planet, PlanetType, Space};
use std::array;

/// A planet's stats as the contract holds them. Energy and silver are in thousandths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The energy that the planet grows towards.
    pub energy_cap: u64,
    /// The energy that the planet gains in a second when it is half full.
    pub energy_growth: u64,
    /// The distance over which sent energy halves.
    pub range: u64,
    /// The speed of the planet's moves, in hundredths of a unit of distance a second.
    pub speed: u64,
    /// A percentage by which attacks are divided.
    pub defense: u64,
    /// The most silver that the planet can hold.
    pub silver_cap: u64,
    /// The silver gained in a second.
    pub silver_growth: u64,
    /// The energy of the pirates who hold the planet at first.
    pub pirates: u64,
    /// The silver that the planet starts with.
    pub silver: u64,
    /// The space junk that a player takes on with the planet.
    pub junk: u64,
}

/// One level's row of the contract's table.
#[derive(Clone, Copy, Debug)]
pub struct BaseStats {
    pub stats: Stats,
    pub pirate_percent: u64,
}

/// One row for each level. The columns are energy cap, energy growth, range, defense, silver cap, silver
/// growth and pirate percentage.
const TABLE: [[u64; 7]; 10] = [
    [100_000, 417, 99, 400, 0, 0, 0],
    [400_000, 833, 177, 400, 100_000, 56, 1],
    [1_600_000, 1250, 315, 300, 500_000, 167, 2],
    [6_000_000, 1667, 591, 300, 2_500_000, 417, 3],
    [25_000_000, 2083, 1025, 300, 12_000_000, 833, 4],
    [100_000_000, 2500, 1734, 200, 50_000_000, 1667, 5],
    [300_000_000, 2917, 2838, 200, 100_000_000, 2778, 7],
    [500_000_000, 3333, 4414, 200, 200_000_000, 2778, 10],
    [700_000_000, 3750, 6306, 200, 300_000_000, 2778, 20],
    [800_000_000, 4167, 8829, 200, 400_000_000, 2778, 25],
];

impl BaseStats {
    /// The base stats of each level. A column that the configuration gives is used as it is. Every other
    /// column is the game's usual column times the world's `MODIFIERS`, where `speed` is the usual speed at
    /// every level.
    pub fn table(params: &Params, speed: u64) -> [Self; 10] {
        let given = &params.stat_columns;
        let modifiers = params.modifiers.unwrap_or([100; 8]);
        array::from_fn(|level| {
            let [energy_cap, energy_growth, range, defense, silver_cap, silver_growth, pirates] =
                TABLE[level];
            // `unit` converts from the unit that players see to the contract's unit. `index` is the column's
            // position in `MODIFIERS`.
            let value = |column: Option<[f64; 10]>, unit: f64, usual: u64, index: usize| match column {
                Some(column) => (column[level] * unit).round() as u64,
                None => usual * modifiers[index] / 100,
            };
            let stats = Stats {
                energy_cap: value(given.default_population_cap, 1000.0, energy_cap, 0),
                energy_growth: value(given.default_population_growth, 1000.0, energy_growth, 1),
                silver_cap: value(given.default_silver_cap, 1000.0, silver_cap, 2),
                silver_growth: value(given.default_silver_growth, 1000.0, silver_growth, 3),
                range: value(given.default_range, 1.0, range, 4),
                speed: value(given.default_speed, 1.0, speed, 5),
                defense: value(given.default_defense, 1.0, defense, 6),
                ..Stats::default()
            };
            Self { stats, pirate_percent: value(given.default_barbarian_percentage, 1.0, pirates, 7) }
        })
    }

    /// The pirates on a planet with this energy cap, before any rule for quasars is applied.
    pub fn pirates(&self, energy_cap: u64, space: Space) -> u64 {
        (energy_cap.saturating_mul(self.pirate_percent) / 100) * [1, 4, 10, 20][space as usize]
    }
}

fn display(thousandths: u64) -> serde_json::Number {
    let fraction = serde_json::Number::from_f64(thousandths as f64 / 1000.0)
        .filter(|_| !thousandths.is_multiple_of(1000));
    fraction.unwrap_or_else(|| (thousandths / 1000).into())
}

/// A factor, as a numerator and a denominator.
#[derive(Clone, Copy, Debug)]
pub struct Ratio(pub u64, pub u64);

impl Ratio {
    pub const HALF: Self = Self(1, 2);
    pub const ONE: Self = Self(1, 1);
    pub const DOUBLE: Self = Self(2, 1);

    /// Multiplies `value` and rounds it down, as the contract does after every step.
    pub fn scale(self, value: &mut u64) {
        *value = *value * self.0 / self.1;
    }
}

impl Stats {
    /// Each stat that the game shows, in the units that players see, with its name in dfmap's JSON.
    #[doc(hidden)]
    pub fn in_display_units(&self) -> [(&'static str, serde_json::Number); 8] {
        [
            ("energy_cap", display(self.energy_cap)),
            ("energy_growth", display(self.energy_growth)),
            ("range", self.range.into()),
            ("speed", self.speed.into()),
            ("defense", self.defense.into()),
            ("silver_cap", display(self.silver_cap)),
            ("silver_growth", display(self.silver_growth)),
            ("pirates", display(self.pirates)),
        ]
    }

    pub fn apply_bonuses(&mut self, planet: &Planet) {
        for (bonus, stat, factor) in [
            (Bonus::EnergyCap, &mut self.energy_cap, Ratio::DOUBLE),
            (Bonus::EnergyGrowth, &mut self.energy_growth, Ratio::DOUBLE),
            (Bonus::Range, &mut self.range, Ratio::DOUBLE),
            (Bonus::Speed, &mut self.speed, Ratio::DOUBLE),
            (Bonus::Defense, &mut self.defense, Ratio::DOUBLE),
            (Bonus::SpaceJunk, &mut self.junk, Ratio::HALF),
        ] {
            if planet.has(bonus) {
                factor.scale(stat);
            }
        }
    }

    pub fn apply_space(&mut self, space: Space) {
        let (boost, defense) = match space {
            Space::Nebula => return,
            Space::Space => (Ratio(5, 4), Ratio(1, 2)),
            Space::DeepSpace => (Ratio(3, 2), Ratio(1, 4)),
            Space::DeadSpace => (Ratio(2, 1), Ratio(3, 20)),
        };
        let Self { range, speed, energy_cap, energy_growth, silver_cap, silver_growth, .. } = self;
        for stat in [range, speed, energy_cap, energy_growth, silver_cap, silver_growth] {
            boost.scale(stat);
        }
        defense.scale(&mut self.defense);
    }

    pub fn apply_type(&mut self, kind: PlanetType, quasar_speed: Ratio) {
        match kind {
            PlanetType::Planet | PlanetType::Foundry => {}
            PlanetType::AsteroidField | PlanetType::SpacetimeRip => {
                self.silver_cap *= 2;
                self.defense /= 2;
            }
            PlanetType::Quasar => {
                quasar_speed.scale(&mut self.speed);
                self.silver_cap *= 10;
                self.energy_cap *= 5;
                self.energy_growth = 0;
            }
        }
        if kind == PlanetType::AsteroidField {
            self.silver = self.silver_cap / 2;
        } else {
            self.silver_growth = 0;
        }
    }

    pub fn apply_time_factor(&mut self, factor: Ratio) {
        for stat in [&mut self.speed, &mut self.energy_growth, &mut self.silver_growth] {
            factor.scale(stat);
        }
    }
}
