//! The types that describe a fork.

use crate::{
    game::{
        config::{ForkKeys, Settings},
        hash::KeyedHash,
        world::{
            Seconds,
            rules::{BaseRules, RadiusGrowth, Rules},
        },
    },
    report::{ConfigProblem, Warning},
};
use std::{fmt, sync::Arc};

/// Everything that dfmap knows about one fork of the game. Users choose a fork by its name, and call it "the rules".
pub struct Fork {
    /// The name that users type. Maps store this name, so it must never change.
    pub name: &'static str,
    /// Other names that users may type.
    pub aliases: &'static [&'static str],
    /// The fork's name as it is written in a sentence.
    pub title: &'static str,
    /// Builds the location hash from the planet key. For MiMC, a world's `MIMC_ROUNDS` replaces the number of rounds.
    pub hash: fn(key: u64) -> KeyedHash,
    pub keys: ForkKeys,
    pub config_file: ConfigFile,
    pub recognition: Recognition,
    /// Oldest first.
    pub versions: &'static [Version],
    /// Oldest first.
    pub presets: &'static [Preset],
    pub played_points: &'static [PlayedPoints],
    /// What every game of this fork scores, whatever its keys. If this is `None`, only a preset knows its scoring.
    pub scoring: Option<Scoring>,
    /// The time that a practised player needs for one step, including its proof and its transaction.
    pub usual_pace: Seconds,
    pub placed_planets: PlacedPlanets,
    /// Whether each lobby's own settings decide which planets exist, so that no preset can stand in for a lobby.
    pub lobby_decides_planets: bool,
    /// Whether the contract mirrors the noise in x where the client mirrors it in y, and the other way round.
    pub contract_swaps_mirrors: bool,
}

impl Fork {
    /// The version of any game that shows no sign of being older.
    pub fn latest_version(&self) -> &'static Version {
        self.versions.last().expect("every fork has a version")
    }

    pub fn latest_preset(&self) -> &'static Preset {
        self.presets.last().expect("every fork has a preset")
    }

    /// Whether this fork uses the same hash function as `hash`, whatever its key and its number of rounds.
    pub fn uses(&self, hash: KeyedHash) -> bool {
        (self.hash)(0).is_same_function(hash)
    }
}

impl PartialEq for Fork {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Fork {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Turns round 5's rules into the rules of one version, and adds any warnings to the list.
pub type BuildRules = fn(BaseRules, &mut Vec<Warning>) -> Result<Arc<dyn Rules>, String>;

/// One version of a fork. Versions play differently in ways that no key of a configuration records.
pub struct Version {
    /// The value of `RULES_VERSION`. Maps store this name, so it must never change.
    pub name: &'static str,
    /// The planet, space and biome keys of each round that was played on this version. They are listed only for
    /// versions that nothing else tells apart from a later version.
    pub hash_keys: &'static [[u64; 3]],
    /// Recognises this version in a configuration whose hash keys are not listed for any version.
    pub recognise: Option<fn(&Settings) -> bool>,
    /// The rules for planets, spawning, moves and ships.
    pub rules: BuildRules,
    pub radius_growth: RadiusGrowth,
    /// The side of the largest chunk that this version's client can import.
    pub max_chunk_side: u32,
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub type CheckSettings = fn(&Settings) -> Result<(), ConfigProblem>;

/// How dfmap recognises a fork in a configuration that does not name its rules.
///
/// Every fork's `test` is tried first, then every fork's `own_keys`, and then every fork's `hash_keys`.
pub struct Recognition {
    /// A test that only this fork's configurations pass.
    pub test: Option<fn(&Settings) -> bool>,
    /// Keys that no older fork has. One of them is enough.
    pub own_keys: &'static [&'static str],
    /// The planet, space and biome keys of rounds that had none of `own_keys`.
    pub hash_keys: &'static [[u64; 3]],
    /// Fails for a configuration that could equally be of this fork or of another.
    pub refuse_if_ambiguous: Option<CheckSettings>,
    /// Sets `MIMC_ROUNDS` for a configuration of this fork that neither states nor proves its number of rounds.
    pub choose_mimc_rounds: Option<fn(&mut Settings)>,
}

impl Recognition {
    /// No sign at all. A fork overrides the fields that it uses.
    pub const NONE: Self = Self {
        test: None,
        own_keys: &[],
        hash_keys: &[],
        refuse_if_ambiguous: None,
        choose_mimc_rounds: None,
    };

    /// Whether `settings` have one of `own_keys`.
    pub fn finds_own_key(&self, settings: &Settings) -> bool {
        self.own_keys.iter().any(|key| settings.has(key))
    }
}

/// How a fork's own tools write a configuration.
pub struct ConfigFile {
    /// If the fork's file groups its keys in tables of its own, those tables. A file that has the first table is
    /// taken to be of this fork.
    pub tables: &'static [ConfigTable],
    /// Tells a host where to put new hash keys.
    pub where_to_paste_keys: &'static str,
    /// The names that the file gives to the planet, space and biome keys.
    pub hash_key_names: [&'static str; 3],
    /// Whether the client reports `ABANDON_SPEED_CHANGE_PERCENT` and `ABANDON_RANGE_CHANGE_PERCENT` under each
    /// other's names.
    pub client_swaps_abandon_keys: bool,
}

/// One table of a fork's configuration file.
pub struct ConfigTable {
    pub name: &'static str,
    /// Each key's name in this table, and the name that dfmap uses for that key.
    pub keys: &'static [(&'static str, &'static str)],
}

/// A world that is compiled into dfmap, usually a round that was played.
pub struct Preset {
    pub name: &'static str,
    /// The text of its configuration files. A later file overrides an earlier one.
    pub files: &'static [&'static str],
    /// What the round's leaderboard counted, if that is known.
    pub scoring: Option<Scoring>,
    /// Whether the values are only the contracts' defaults, which no live game has confirmed. Users get a warning.
    pub is_unconfirmed: bool,
}

/// The preset in `maps/worlds/NAME.toml`. It builds on `common/all.toml` and, if one is named, on a second file in
/// `common/`.
macro_rules! preset {
    ($name:literal, $scoring:expr $(, common = $common:literal)?) => {
        $crate::game::forks::Preset {
            name: $name,
            files: &[
                include_str!("../../../maps/worlds/common/all.toml"),
                $(include_str!(concat!("../../../maps/worlds/common/", $common, ".toml")),)?
                include_str!(concat!("../../../maps/worlds/", $name, ".toml")),
            ],
            scoring: $scoring,
            is_unconfirmed: false,
        }
    };
}
pub(super) use preset;

/// What a round's leaderboard counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    Silver,
    SilverAndArtifacts,
    /// How near to the centre of the world a player held a large planet.
    Center,
}

/// The points that a played round gave, where they differ from the game's defaults.
///
/// Older maps do not store the keys for points. A world that has these hash keys and lacks one of those keys takes
/// the value from here, whichever fork the world belongs to.
pub struct PlayedPoints {
    /// The round's planet, space and biome keys.
    pub hash_keys: [u64; 3],
    /// Each key, and its value as JSON.
    pub values: &'static [(&'static str, &'static str)],
}

/// What happens when the admin places a planet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlacedPlanets {
    /// Placing a planet touches it, so nobody can join there.
    Taken,
    /// A placed planet stays free until a player owns it.
    FreeUntilOwned,
    /// The admin cannot place planets, so the hash alone decides every planet's level and type.
    Impossible,
}
