//! Checks settings against a fork's keys, and fills in missing keys as the game would.

use super::{
    Settings,
    detect::predates_junk,
    fold,
    form::Form,
    keys::{Key, WhenMissing},
};
use crate::{
    game::{
        forks::{FORKS, Fork},
        world::ConfigRecord,
    },
    report::{ConfigProblem, ConsoleFile},
};
use serde_json::Map;

/// The keys that decide a map's radius and spawn band, and that may take a default.
const SPAWN_KEYS: [&str; 4] = ["INIT_PERLIN_MIN", "INIT_PERLIN_MAX", "DISC_LOWER_BOUND", "DISC_UPPER_BOUND"];
const RADIUS_KEYS: [&str; 3] = ["WORLD_RADIUS_MIN", "TARGET4_RADIUS", "INITIAL_WORLD_RADIUS"];

pub fn record(settings: &Settings, fork: &Fork) -> Result<ConfigRecord, ConfigProblem> {
    let mut values = Map::new();
    let mut assumed = settings.assumed.clone();
    for key in fork.keys.all() {
        if let Some(value) = settings.value(key.name, key.form)? {
            values.insert(key.name.into(), value);
        } else if let Some(json) = assumption(settings, key, fork)? {
            values.insert(key.name.into(), serde_json::from_str(json).expect("defaults are JSON"));
            assumed.push(key.name.into());
        }
    }
    let is_assumed = |key: &&Key| assumed.iter().any(|name| name == key.name);
    let doubtful = fork.keys.all().filter(is_assumed).filter(|key| could_give_wrong_map(settings, key));
    let mut provenance = settings.provenance.clone();
    let overridden: Vec<_> = provenance.overrides.iter().map(|(key, _)| fold(key)).collect();
    provenance.user_keys.extend(values.keys().filter(|key| overridden.contains(&fold(key))).cloned());
    provenance.user_keys.retain(|key| values.contains_key(key));
    Ok(ConfigRecord {
        provenance,
        source: settings.source.clone(),
        assumed_map_keys: doubtful.map(|key| key.name).collect(),
        universe_keys: fork.keys.all().filter(|key| key.defines_universe).map(|key| key.name).collect(),
        values,
        assumed,
    })
}

/// Whether a wrong default for this key would give a wrong map. An implied value cannot be wrong in that way,
/// because it is not a guess.
fn could_give_wrong_map(settings: &Settings, key: &Key) -> bool {
    let decides_radius = RADIUS_KEYS.contains(&key.name) && !settings.has("WORLD_RADIUS");
    let is_guess = !matches!(key.when_missing, WhenMissing::Implied(_));
    is_guess && (key.defines_universe || SPAWN_KEYS.contains(&key.name) || decides_radius)
}

/// The value to assume for a missing key, as JSON. Returns `None` if the key may stay unset.
fn assumption(settings: &Settings, key: &Key, fork: &Fork) -> Result<Option<&'static str>, ConfigProblem> {
    if let Some(json) = default_from_other_keys(settings, key).or_else(|| points_of_round(settings, key)) {
        return Ok(Some(json));
    }
    let missing = format!("{} is missing: it must be {}", key.name, key.form.describe());
    match key.when_missing {
        WhenMissing::LeaveUnset => Ok(None),
        WhenMissing::Implied(json) => Ok(Some(json)),
        _ if settings.is_dump => Err(ConfigProblem::needs(ConsoleFile::World, missing)),
        WhenMissing::Default(json) if fork.keys.has_defaults => Ok(Some(json)),
        WhenMissing::Default(_) => {
            Err(format!("{missing}, since the {} rules have no defaults", fork.name).into())
        }
        WhenMissing::Refuse => Err(missing.into()),
    }
}

/// The value of a key for points in a played round, if that round did not use the default.
fn points_of_round(settings: &Settings, key: &Key) -> Option<&'static str> {
    let hash_keys = settings.hash_keys()?;
    let round =
        FORKS.iter().flat_map(|fork| fork.played_points).find(|round| round.hash_keys == hash_keys)?;
    round.values.iter().find(|(name, _)| *name == key.name).map(|&(_, json)| json)
}

/// The defaults that depend on which other keys there are.
fn default_from_other_keys(settings: &Settings, key: &Key) -> Option<&'static str> {
    let has_old_radius_keys = || {
        !settings.has("WORLD_RADIUS_MIN")
            && (settings.has("TARGET4_RADIUS") || settings.has("INITIAL_WORLD_RADIUS"))
    };
    let needs_a_radius = || {
        let is_optional = matches!(key.when_missing, WhenMissing::LeaveUnset);
        is_optional && !has_old_radius_keys() && !settings.is_dump && !settings.has("WORLD_RADIUS")
    };
    let shrinks = || {
        settings.value("SHRINK", Form::IntOrFlag).is_ok_and(|shrink| shrink.is_some_and(|shrink| shrink != 0))
    };
    match key.name {
        "SPACE_JUNK_ENABLED" if predates_junk(settings) => Some("false"),
        "TARGET4_RADIUS" if has_old_radius_keys() => Some("800"),
        "INITIAL_WORLD_RADIUS" if has_old_radius_keys() => Some("8000"),
        "WORLD_RADIUS_MIN" if needs_a_radius() => Some("6000"),
        "DISC_LOWER_BOUND" if shrinks() => Some("50"),
        "DISC_UPPER_BOUND" if shrinks() => Some("75"),
        _ => None,
    }
}
