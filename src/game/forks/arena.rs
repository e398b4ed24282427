//! Dark Forest Arena: a short hash, fewer planets, spawn planets that a lobby's author places, and races.

use super::{
    Fork, PlacedPlanets, PlayedPoints, Recognition, Version, descriptor::preset, mimc_rounds_giving, official,
};
use crate::{
    game::{
        config::{
            ForkKeys, Form, Key, Settings,
            keys::{FACTOR_PERCENT, SAFE_INTEGER},
        },
        hash::Mimc,
        world::{
            ListedPlanet,
            rules::{BaseRules, Prospecting, Ratio, Rules, ShipsAtHome, Site, SpawnMethod},
        },
    },
    report::Warning,
};
use serde::Deserialize;
use std::sync::Arc;

pub const FORK: Fork = Fork {
    name: "arena",
    aliases: &[],
    title: "Arena",
    hash: |key| Mimc::new(key, 5).into(),
    keys: KEYS,
    recognition: Recognition {
        own_keys: &["MODIFIERS", "MANUAL_SPAWN"],
        choose_mimc_rounds: Some(choose_mimc_rounds),
        ..Recognition::NONE
    },
    versions: &[Version { name: "arena", rules: |base, _| Ok(rules(base)), ..official::ROUND_5 }],
    presets: &[preset!("arena", None)],
    played_points: &[PlayedPoints { hash_keys: [115, 69, 117], ..official::ROUND_5_POINTS }],
    placed_planets: PlacedPlanets::FreeUntilOwned,
    lobby_decides_planets: true,
    ..official::FORK
};

const KEYS: ForkKeys = ForkKeys {
    own: &[
        Key::implied("MIMC_ROUNDS", Form::Int(2, 220), "5").defining_universe(),
        Key::implied("MODIFIERS", Form::List(&FACTOR_PERCENT, 8), "[100, 100, 100, 100, 100, 100, 100, 100]"),
        Key::implied("MANUAL_SPAWN", Form::Flag, "false"),
        Key::implied("TARGET_PLANETS", Form::Flag, "false"),
        Key::implied("TARGETS_REQUIRED_FOR_VICTORY", Form::Int(0, 1_000_000), "1"),
        Key::implied("CLAIM_VICTORY_ENERGY_PERCENT", FACTOR_PERCENT, "50"),
        // Only some older builds have these two.
        Key::optional("TARGET_PLANET_HOLD_BLOCKS_REQUIRED", Form::Int(0, SAFE_INTEGER)),
        Key::optional("RANGE_DOUBLING_SECS", Form::Int(0, SAFE_INTEGER)),
        Key::implied("BLOCK_MOVES", Form::Flag, "false"),
        Key::implied("BLOCK_CAPTURE", Form::Flag, "false"),
        Key::implied("TEAMS_ENABLED", Form::Flag, "false"),
        Key::implied("NUM_TEAMS", Form::Int(0, 1_000_000), "0").never_suggested(),
        Key::implied("CONFIRM_START", Form::Flag, "false"),
        Key::implied("SPACESHIPS", Form::List(&Form::Flag, 5), "[true, true, true, true, true]"),
        Key::optional("RANDOM_ARTIFACTS", Form::Flag),
        // This key is dfmap's own. It is set when a contract is read, since the contract shows which build it is.
        Key::optional("SHIPS_WORK_AT_HOME", Form::Flag),
        Key::optional("INIT_PLANETS", Form::PlannedPlanets),
        Key::optional("ADMIN_PLANETS", Form::PlannedPlanets),
    ],
    unused_prefixes: &[
        "BLOCK_CAPTURE",
        "BLOCK_MOVES",
        "CONFIRM_START",
        "NO_ADMIN",
        "NUM_TEAMS",
        "RANKED",
        "SPACESHIPS",
        "TARGET_PLANET",
        "TARGETS_REQUIRED_FOR_VICTORY",
        "TEAMS_ENABLED",
        "WHITELIST",
    ],
    reported_prefixes: &["CONFIG_HASH", "INIT_PLANET_HASHES"],
    ..official::FORK.keys
};

/// Arena's hash went from 220 rounds to 5 in April 2022, when the game also gained `MODIFIERS`. No key says which
/// number a game uses.
fn choose_mimc_rounds(settings: &mut Settings) {
    if let Some(rounds) = rounds_of_listed_ids(settings) {
        settings.replace("MIMC_ROUNDS", rounds.into());
    } else if settings.has("MANUAL_SPAWN") && !settings.has("MODIFIERS") {
        settings.assume("MIMC_ROUNDS", Mimc::FULL_ROUNDS.into());
        settings.warnings.push(Warning::AssumedEarlyArena);
    }
}

/// Finds the first listed planet that states its id, and returns the number of rounds that gives that id.
fn rounds_of_listed_ids(settings: &Settings) -> Option<usize> {
    let key = settings.number("PLANETHASH_KEY")?;
    let lists = ["INIT_PLANETS", "ADMIN_PLANETS"]
        .map(|list| settings.value(list, Form::PlannedPlanets).ok().flatten());
    let mut planets =
        lists.iter().flatten().filter_map(|list| Vec::<ListedPlanet>::deserialize(list).ok()).flatten();
    let (at, id) = planets.find_map(|planet| Some((planet.at(), planet.location?)))?;
    mimc_rounds_giving(id, key, at)
}

struct Arena(BaseRules);

fn rules(mut base: BaseRules) -> Arc<dyn Rules> {
    base.time_factor = Ratio(base.params.time_factor_hundredths, 100);
    base.artifacts.are_predictable = base.params.random_artifacts == Some(false);
    let [.., has_gear_ship, _] = base.params.spaceships;
    if !has_gear_ship {
        base.artifacts.prospecting = Prospecting::Impossible;
    }
    Arc::new(Arena(base))
}

impl Rules for Arena {
    fn base(&self) -> &BaseRules {
        &self.0
    }

    fn exists(&self, level_roll: u32) -> bool {
        level_roll < self.0.params.planet_level_thresholds[0]
    }

    fn spawn_method(&self) -> SpawnMethod {
        if self.0.params.manual_spawn { SpawnMethod::Manual } else { SpawnMethod::Link }
    }

    fn contract_allows(&self, site: Site) -> bool {
        self.0.params.in_spawn_band(site.perlin) && self.0.passes_contracts_rim_test(site)
    }

    /// Ships affect a home only in builds from December 2023 on. A file does not name its build, so dfmap assumes the
    /// latest build unless the lobby hashes with all 220 rounds, or has a rule that only older builds have.
    fn ships_at_home(&self) -> ShipsAtHome {
        let params = &self.0.params;
        let has_latest_hash = params.mimc_rounds != Mimc::FULL_ROUNDS || params.layer.is_some();
        let has_older_rule =
            params.target_planet_hold_blocks_required.is_some() || params.range_doubling_secs > 0;
        let ships_work = params.ships_work_at_home.unwrap_or(has_latest_hash && !has_older_rule);
        let [mothership, whale, ..] = params.spaceships;
        ShipsAtHome { mothership: ships_work && mothership, whale: ships_work && whale }
    }
}
