//! The parameters that every rule set has.

use crate::{
    config::{Form, Key, Resolved},
    hash::{KeyedHash, Mimc, Perlin},
};
use serde::Deserialize;

/// The game's keys are JavaScript numbers.
pub const SAFE_INTEGER: i64 = (1 << 53) - 1;
pub const RADIUS: Form = Form::Int(1, i32::MAX as i64);
pub const DISTANCE: Form = Form::Int(0, i32::MAX as i64);
pub const LEVEL_ROLL: Form = Form::Int(0, 1 << 24);
const HASH_KEY: Form = Form::Int(0, SAFE_INTEGER);
const NOISE: Form = Form::Int(0, 255);
const STAT: Form = Form::List(&Form::Int(0, 1_000_000_000), 10);
const THOUSANDTHS: Form = Form::List(&Form::Decimal(1_000_000_000), 10);

const TYPE_WEIGHTS: &str = "[
    [[1,0,0,0,0], [13,2,0,0,1], [13,2,0,0,1], [13,2,0,0,1], [13,2,0,0,1],
     [13,2,0,0,1], [13,2,0,0,1], [13,2,0,0,1], [13,2,0,0,1], [13,2,0,0,1]],
    [[1,0,0,0,0], [12,2,1,0,1], [12,2,1,0,1], [12,2,1,0,1], [12,2,1,0,1],
     [12,2,1,0,1], [12,2,1,0,1], [12,2,1,0,1], [12,2,1,0,1], [12,2,1,0,1]],
    [[1,0,0,0,0], [10,4,1,0,1], [10,4,1,0,1], [8,4,1,2,1], [8,4,1,2,1],
     [8,4,1,2,1], [8,4,1,2,1], [8,4,1,2,1], [8,4,1,2,1], [8,4,1,2,1]],
    [[1,0,0,0,0], [10,4,1,0,1], [10,4,1,0,1], [8,4,1,2,1], [8,4,1,2,1],
     [8,4,1,2,1], [8,4,1,2,1], [8,4,1,2,1], [8,4,1,2,1], [8,4,1,2,1]]]";

/// Round 5's keys, with the game's defaults. A rule set adds to them, and may replace or drop some.
pub const KEYS: &[Key] = &[
    Key::required("PLANETHASH_KEY", HASH_KEY).of_universe(),
    Key::required("SPACETYPE_KEY", HASH_KEY).of_universe(),
    Key::required("BIOMEBASE_KEY", HASH_KEY).of_universe(),
    Key::implied("MIMC_ROUNDS", Form::Int(2, 220), "220").of_universe(),
    Key::default("PLANET_RARITY", Form::Int(1, SAFE_INTEGER), "16384").of_universe(),
    Key::default("PERLIN_LENGTH_SCALE", Form::PowerOfTwo(16384), "8192").of_universe(),
    Key::default("PERLIN_MIRROR_X", Form::Flag, "false").of_universe(),
    Key::default("PERLIN_MIRROR_Y", Form::Flag, "false").of_universe(),
    Key::default("PERLIN_THRESHOLD_1", NOISE, "13").of_universe(),
    Key::default("PERLIN_THRESHOLD_2", NOISE, "15").of_universe(),
    Key::default("PERLIN_THRESHOLD_3", NOISE, "18").of_universe(),
    Key::default("BIOME_THRESHOLD_1", NOISE, "15").of_universe(),
    Key::default("BIOME_THRESHOLD_2", NOISE, "17").of_universe(),
    Key::default("MAX_NATURAL_PLANET_LEVEL", Form::Int(0, 256), "9").of_universe(),
    Key::default(
        "PLANET_LEVEL_THRESHOLDS",
        Form::List(&LEVEL_ROLL, 10),
        "[16777216, 4194292, 1048561, 262128, 65520, 16368, 4080, 1008, 240, 48]",
    )
    .of_universe(),
    Key::default(
        "PLANET_TYPE_WEIGHTS",
        Form::List(&Form::List(&Form::List(&Form::Int(0, 256), 5), 10), 4),
        TYPE_WEIGHTS,
    )
    .of_universe(),
    Key::default("INIT_PERLIN_MIN", NOISE, "12"),
    Key::default("INIT_PERLIN_MAX", NOISE, "13"),
    Key::implied("SPAWN_RIM_AREA", Form::Int(0, i64::MAX), "0"),
    Key::implied("WORLD_RADIUS_LOCKED", Form::Flag, "false"),
    Key::optional("WORLD_RADIUS_MIN", RADIUS),
    Key::optional("TARGET4_RADIUS", RADIUS),
    Key::optional("INITIAL_WORLD_RADIUS", RADIUS),
    Key::optional("SHRINK", DISTANCE),
    // The live radii and the number of players, which no file of the game's holds.
    Key::optional("WORLD_RADIUS", RADIUS),
    Key::optional("INNER_RADIUS", DISTANCE),
    Key::optional("PLAYERS_JOINED", DISTANCE),
    Key::default("TIME_FACTOR_HUNDREDTHS", Form::Int(0, 1_000_000), "100"),
    Key::implied("SPACE_JUNK_ENABLED", Form::Flag, "true"),
    Key::implied("SPACE_JUNK_LIMIT", Form::Int(0, SAFE_INTEGER), "1000"),
    Key::implied("PLANET_LEVEL_JUNK", STAT, "[20, 25, 30, 35, 40, 45, 50, 55, 60, 65]"),
    Key::implied("DISABLE_ZK_CHECKS", Form::Flag, "false"),
    Key::implied("ADMIN_CAN_ADD_PLANETS", Form::Flag, "false"),
    Key::optional("PLACED_PLANETS", Form::Planets),
    // The stat table, as console dumps and contracts give it.
    Key::optional("defaultPopulationCap", THOUSANDTHS),
    Key::optional("defaultPopulationGrowth", THOUSANDTHS),
    Key::optional("defaultRange", STAT),
    Key::optional("defaultSpeed", STAT),
    Key::optional("defaultDefense", STAT),
    Key::optional("defaultSilverCap", THOUSANDTHS),
    Key::optional("defaultSilverGrowth", THOUSANDTHS),
    Key::optional("defaultBarbarianPercentage", Form::List(&Form::Int(0, 100_000), 10)),
];

/// The values of `KEYS`. Those that a rule set drops are zero.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE", default)]
pub struct Params {
    pub planethash_key: u64,
    pub spacetype_key: u64,
    pub biomebase_key: u64,
    pub mimc_rounds: usize,
    pub planet_rarity: u64,
    pub perlin_length_scale: u32,
    pub perlin_mirror_x: bool,
    pub perlin_mirror_y: bool,
    pub perlin_threshold_1: u8,
    pub perlin_threshold_2: u8,
    pub perlin_threshold_3: u8,
    pub biome_threshold_1: u8,
    pub biome_threshold_2: u8,
    pub max_natural_planet_level: u16,
    pub planet_level_thresholds: Vec<u32>,
    /// By space type, then level, then planet type.
    pub planet_type_weights: [[[u32; 5]; 10]; 4],
    pub init_perlin_min: u8,
    pub init_perlin_max: u8,
    pub spawn_rim_area: u64,
    pub world_radius_locked: bool,
    pub world_radius_min: Option<u32>,
    pub target4_radius: Option<u32>,
    pub initial_world_radius: Option<u32>,
    pub shrink: u32,
    pub world_radius: Option<u32>,
    pub inner_radius: Option<u32>,
    pub players_joined: u32,
    pub time_factor_hundredths: u64,
    pub space_junk_enabled: bool,
    pub space_junk_limit: u64,
    pub planet_level_junk: [u64; 10],
    pub disable_zk_checks: bool,
    pub admin_can_add_planets: bool,
}

impl Params {
    pub(super) fn new(config: &Resolved) -> Result<Self, String> {
        let params: Self = config.typed()?;
        for (space, levels) in params.planet_type_weights.iter().enumerate() {
            if let Some(level) = levels.iter().position(|weights| *weights == [0; 5]) {
                return Err(format!(
                    "PLANET_TYPE_WEIGHTS[{space}][{level}] is all zeros, but one weight must be above 0"
                ));
            }
        }
        if params.planet_level_thresholds.iter().all(|&threshold| threshold == 0) {
            return Err("PLANET_LEVEL_THRESHOLDS is all zeros, which is how round 5's contract hides it: \
                        use the values of planetLevelThresholds"
                .into());
        }
        Ok(params)
    }

    /// The planet, space and biome keys, by which played rounds are recognised.
    pub fn keys(&self) -> [u64; 3] {
        [self.planethash_key, self.spacetype_key, self.biomebase_key]
    }

    pub fn hash(&self) -> KeyedHash {
        Mimc::new(self.planethash_key, self.mimc_rounds).into()
    }

    pub fn noise(&self, key: u64) -> Perlin {
        Perlin {
            hash: self.hash().for_noise(key),
            scale: self.perlin_length_scale,
            mirror_x: self.perlin_mirror_x,
            mirror_y: self.perlin_mirror_y,
        }
    }

    pub fn in_spawn_band(&self, perlin: u8) -> bool {
        (self.init_perlin_min..self.init_perlin_max).contains(&perlin)
    }
}
