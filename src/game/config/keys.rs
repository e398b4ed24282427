//! The keys of a configuration: what their values may be, and what happens when a key is missing. This file
//! has round 5's keys. Each fork lists its differences in a [`ForkKeys`].

use super::form::Form;

pub const HASH_KEYS: [&str; 3] = ["PLANETHASH_KEY", "SPACETYPE_KEY", "BIOMEBASE_KEY"];
/// The keys from which the radius is computed, unless `WORLD_RADIUS` states it.
pub const RADIUS_INPUTS: [&str; 5] =
    ["WORLD_RADIUS_MIN", "WORLD_RADIUS_LOCKED", "TARGET4_RADIUS", "INITIAL_WORLD_RADIUS", "PLAYERS_JOINED"];
/// dfmap's own key for a [`Version`](crate::game::forks::Version).
pub const RULES_VERSION: &str = "RULES_VERSION";
pub const ORIGIN_ID: &str = "originId";
/// Stands for `PERLIN_THRESHOLD_1`, `_2` and `_3` in a fork's table that gives them as one list.
pub const PERLIN_THRESHOLDS: &str = "PERLIN_THRESHOLDS";

/// One key of a configuration.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub form: Form,
    pub when_missing: WhenMissing,
    /// Whether the key decides where planets are or what they are. An existing map cannot change such a key.
    pub defines_universe: bool,
    /// Whether dfmap treats a similar name in a file as a misspelling of this key.
    pub is_suggested: bool,
}

/// What to do when a configuration lacks a key. The values are written as JSON.
#[derive(Clone, Copy, Debug)]
pub enum WhenMissing {
    Refuse,
    LeaveUnset,
    /// Use the default of the game's deployment script. A running game always states its own value, so this
    /// does not apply to a console dump.
    Default(&'static str),
    /// Use the value that describes how the game behaves in versions that do not have this key.
    Implied(&'static str),
}

impl Key {
    pub const fn required(name: &'static str, form: Form) -> Self {
        Self { name, form, when_missing: WhenMissing::Refuse, defines_universe: false, is_suggested: true }
    }

    pub const fn optional(name: &'static str, form: Form) -> Self {
        Self { when_missing: WhenMissing::LeaveUnset, ..Self::required(name, form) }
    }

    pub const fn default(name: &'static str, form: Form, json: &'static str) -> Self {
        Self { when_missing: WhenMissing::Default(json), ..Self::required(name, form) }
    }

    pub const fn implied(name: &'static str, form: Form, json: &'static str) -> Self {
        Self { when_missing: WhenMissing::Implied(json), ..Self::required(name, form) }
    }

    pub const fn defining_universe(self) -> Self {
        Self { defines_universe: true, ..self }
    }

    pub const fn never_suggested(self) -> Self {
        Self { is_suggested: false, ..self }
    }
}

/// The game's keys are JavaScript numbers, which are exact only up to this value.
pub const SAFE_INTEGER: i64 = (1 << 53) - 1;
const HASH_KEY: Form = Form::Int(0, SAFE_INTEGER);
pub const RADIUS: Form = Form::Int(1, i32::MAX as i64);
pub const DISTANCE: Form = Form::Int(0, i32::MAX as i64);
const PERCENT: Form = Form::Int(0, 100);
pub const FACTOR_PERCENT: Form = Form::Int(0, 100_000);
const POINTS: Form = Form::Int(0, SAFE_INTEGER);
pub const LEVEL: Form = Form::Int(0, 9);
pub const LEVEL_BONUS: Form = Form::Int(-9, 9);
pub const LEVEL_ROLL: Form = Form::Int(0, 1 << 24);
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

/// Round 5's keys, with the game's defaults. A fork adds to them, and may replace or drop some.
const ROUND_5: &[Key] = &[
    Key::optional(RULES_VERSION, Form::Name),
    Key::required("PLANETHASH_KEY", HASH_KEY).defining_universe(),
    Key::required("SPACETYPE_KEY", HASH_KEY).defining_universe(),
    Key::required("BIOMEBASE_KEY", HASH_KEY).defining_universe(),
    Key::implied("MIMC_ROUNDS", Form::Int(2, 220), "220").defining_universe(),
    Key::optional(ORIGIN_ID, Form::Id).never_suggested(),
    Key::optional("DEPTH", Form::Int(1, i32::MAX as i64)).never_suggested(),
    Key::optional("LAYER", DISTANCE).defining_universe().never_suggested(),
    Key::default("PLANET_RARITY", Form::Int(1, SAFE_INTEGER), "16384").defining_universe(),
    Key::default("PERLIN_LENGTH_SCALE", Form::PowerOfTwo(16384), "8192").defining_universe(),
    Key::default("PERLIN_MIRROR_X", Form::Flag, "false").defining_universe(),
    Key::default("PERLIN_MIRROR_Y", Form::Flag, "false").defining_universe(),
    Key::default("PERLIN_THRESHOLD_1", NOISE, "13").defining_universe(),
    Key::default("PERLIN_THRESHOLD_2", NOISE, "15").defining_universe(),
    Key::default("PERLIN_THRESHOLD_3", NOISE, "18").defining_universe(),
    Key::default("BIOME_THRESHOLD_1", NOISE, "15").defining_universe(),
    Key::default("BIOME_THRESHOLD_2", NOISE, "17").defining_universe(),
    Key::default("MAX_NATURAL_PLANET_LEVEL", Form::Int(0, 256), "9").defining_universe(),
    Key::default(
        "PLANET_LEVEL_THRESHOLDS",
        Form::List(&LEVEL_ROLL, 10),
        "[16777216, 4194292, 1048561, 262128, 65520, 16368, 4080, 1008, 240, 48]",
    )
    .defining_universe(),
    Key::default(
        "PLANET_TYPE_WEIGHTS",
        Form::List(&Form::List(&Form::List(&Form::Int(0, 256), 5), 10), 4),
        TYPE_WEIGHTS,
    )
    .defining_universe(),
    Key::default("INIT_PERLIN_MIN", NOISE, "12"),
    Key::default("INIT_PERLIN_MAX", NOISE, "13"),
    Key::implied("SPAWN_RIM_AREA", Form::Int(0, i64::MAX), "0"),
    Key::implied("WORLD_RADIUS_LOCKED", Form::Flag, "false"),
    Key::optional("WORLD_RADIUS_MIN", RADIUS),
    Key::optional("TARGET4_RADIUS", RADIUS),
    Key::optional("INITIAL_WORLD_RADIUS", RADIUS),
    Key::optional("SHRINK", Form::IntOrFlag),
    Key::optional("DISC_LOWER_BOUND", PERCENT),
    Key::optional("DISC_UPPER_BOUND", PERCENT),
    // The current radii and number of players. The game's own configuration files do not have these keys.
    Key::optional("WORLD_RADIUS", RADIUS),
    Key::optional("INNER_RADIUS", Form::RoundedUp(i32::MAX as i64)),
    Key::optional("PLAYERS_JOINED", DISTANCE),
    Key::default("TIME_FACTOR_HUNDREDTHS", Form::Int(0, 1_000_000), "100"),
    Key::implied("SPACE_JUNK_ENABLED", Form::Flag, "true"),
    Key::implied("SPACE_JUNK_LIMIT", Form::Int(0, SAFE_INTEGER), "1000"),
    Key::implied("PLANET_LEVEL_JUNK", STAT, "[20, 25, 30, 35, 40, 45, 50, 55, 60, 65]"),
    Key::implied("ABANDON_SPEED_CHANGE_PERCENT", FACTOR_PERCENT, "150"),
    Key::implied("ABANDON_RANGE_CHANGE_PERCENT", FACTOR_PERCENT, "150"),
    Key::implied("SILVER_SCORE_VALUE", Form::Int(0, 1_000_000_000), "100"),
    Key::implied(
        "ARTIFACT_POINT_VALUES",
        Form::List(&POINTS, 6),
        "[0, 2000, 10000, 200000, 3000000, 20000000]",
    ),
    Key::implied("DISABLE_ZK_CHECKS", Form::Flag, "false"),
    Key::implied("ADMIN_CAN_ADD_PLANETS", Form::Flag, "false"),
    Key::optional("PLACED_PLANETS", Form::PlannedPlanets),
    Key::optional("revealedPlanets", Form::RevealedPlanets),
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

/// How a fork's keys differ from round 5's.
pub struct ForkKeys {
    /// Keys that round 5 lacks, or has in another form.
    pub own: &'static [Key],
    /// Round 5's keys that have no meaning in this fork.
    pub dropped: &'static [&'static str],
    /// Whether the fork's deployment script fills in missing keys.
    pub has_defaults: bool,
    /// How the names start of this fork's keys that change nothing in a map or a simulated opening, at least under
    /// other forks' rules. A file may have such a key, and a user who sets one gets a warning.
    pub unused_prefixes: &'static [&'static str],
    /// How the names start of other values that dfmap has no use for. A running game reports most of them. A file
    /// may have such a value, but a user cannot set one.
    pub reported_prefixes: &'static [&'static str],
}

impl ForkKeys {
    /// All of the fork's keys: first the keys that it shares with round 5, in round 5's order, and then its
    /// new keys.
    pub fn all(&self) -> impl Iterator<Item = &Key> {
        let kept = ROUND_5.iter().filter(|key| !self.dropped.contains(&key.name));
        let in_own_form = kept.map(|key| self.own.iter().find(|own| own.name == key.name).unwrap_or(key));
        let new = self.own.iter().filter(|own| ROUND_5.iter().all(|key| key.name != own.name));
        in_own_form.chain(new)
    }
}
