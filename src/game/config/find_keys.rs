//! Finds the keys in each kind of configuration document, and gives them the names that round 5 uses.

use super::{
    Settings, fold,
    form::Form,
    keys::{PERLIN_THRESHOLDS, RULES_VERSION},
    number,
};
use crate::{
    game::forks::{FORKS, Fork},
    report::{ConfigProblem, ConsoleFile},
};
use serde_json::{Map, Value};

/// The limit on the number of keys. The largest real configurations have about a hundred.
const MAX_KEYS: usize = 2000;
const ABANDON_SPEED: &str = "ABANDON_SPEED_CHANGE_PERCENT";
const ABANDON_RANGE: &str = "ABANDON_RANGE_CHANGE_PERCENT";

pub fn collect(document: Value, settings: &mut Settings) -> Result<(), ConfigProblem> {
    let top = match document {
        Value::Object(top) if !top.contains_key("chunks") => top,
        Value::Array(mut items) if items.len() == 1 && items[0].get("chunkFootprint").is_none() => {
            return collect(items.remove(0), settings);
        }
        _ => return Err(ConfigProblem::NoKeys),
    };
    let has_table = |name: &str| top.keys().any(|key| fold(key) == fold(name));
    let uses_own_tables =
        |fork: &&Fork| fork.config_file.tables.first().is_some_and(|table| has_table(table.name));
    if let Some(fork) = FORKS.iter().copied().find(uses_own_tables) {
        return Ok(collect_tables(fork, top, settings)?);
    }
    // `df.getHashConfig()` has the keys in camel case, and nothing about thresholds.
    let is_hash_config =
        top.contains_key("planetHashKey") && !top.keys().any(|key| fold(key).contains("THRESHOLD"));
    if is_hash_config {
        return Err(ConfigProblem::needs(
            ConsoleFile::World,
            "this is the output of df.getHashConfig(), which lacks the thresholds that decide space types, \
             levels and spawning",
        ));
    }
    if top.contains_key("myPlanets") {
        return Err(ConfigProblem::needs(
            ConsoleFile::World,
            "it lists a player's planets, and does not describe a world",
        ));
    }
    collect_flat(top, settings);
    if settings.entries.len() > MAX_KEYS {
        return Err(format!("it has more than {MAX_KEYS} keys, so it is not a configuration").into());
    }

    // Round 5's first client dumps ten zeros under one spelling, and the thresholds under the other.
    let is_zeros = |value: &Value| {
        value.as_array().is_some_and(|items| items.iter().all(|item| item == 0 || item == "0"))
    };
    if settings.entries("PLANET_LEVEL_THRESHOLDS").any(|entry| !is_zeros(&entry.value)) {
        settings
            .entries
            .retain(|entry| entry.folded != fold("PLANET_LEVEL_THRESHOLDS") || !is_zeros(&entry.value));
    }
    let only_in_dumps =
        ["defaultPopulationCap", "planetCumulativeRarities", "adminAddress", "TOKEN_MINT_END_SECONDS"];
    settings.is_dump = only_in_dumps.iter().any(|key| settings.has(key));
    let reports_true_names = |fork: &&Fork| {
        !fork.config_file.client_swaps_abandon_keys && fork.recognition.finds_own_key(settings)
    };
    // dfmap's own JSON looks like a console dump, but it states its version and has the right names.
    if settings.is_dump && !settings.has(RULES_VERSION) && !FORKS.iter().any(reports_true_names) {
        swap_abandon_keys(settings);
    }
    Ok(())
}

/// Round 5's client reports each of the two abandon keys under the other's name. This swaps them back.
fn swap_abandon_keys(settings: &mut Settings) {
    let speed = fold(ABANDON_SPEED);
    let range = fold(ABANDON_RANGE);
    for entry in &mut settings.entries {
        if entry.folded == speed {
            entry.folded.clone_from(&range);
        } else if entry.folded == range {
            entry.folded.clone_from(&speed);
        }
    }
}

fn collect_flat(table: Map<String, Value>, settings: &mut Settings) {
    for (key, value) in table {
        match (fold(&key).as_str(), value) {
            ("INITIALIZERS", Value::Object(inner)) => collect_flat(inner, settings),
            // A table that holds the planet key is the `[initializers]` table, even if its header is
            // misspelt.
            (_, Value::Object(inner)) if inner.keys().any(|key| fold(key) == "PLANETHASHKEY") => {
                collect_flat(inner, settings)
            }
            ("PLANETS", planets @ Value::Array(_)) => settings.add("PLACED_PLANETS", planets),
            ("RULES", Value::String(name)) => settings.rules = Some(name),
            // This spelling comes only from the console line, and Punk's client reports a fraction there. So
            // a point in this value is always a decimal point, and never a thousands separator.
            (_, value) if key == "innerRadius" => {
                settings.add(&key, number::decimal(&value).map_or(value, Value::from))
            }
            (_, value) => settings.add(&key, value),
        }
    }
}

/// Reads a file that groups its keys in a fork's own tables.
fn collect_tables(fork: &Fork, top: Map<String, Value>, settings: &mut Settings) -> Result<(), String> {
    settings.rules = Some(fork.name.into());
    for (table, entries) in top {
        let known = fork.config_file.tables.iter().find(|known| fold(known.name) == fold(&table));
        let Some(names) = known.map(|known| known.keys) else { continue };
        let Value::Object(entries) = entries else { continue };
        for (key, value) in entries {
            // A key may start with a letter that sorts it, as in `a_radius`. That letter differs between
            // versions, so it is ignored.
            let after_letter =
                key.split_once('_').filter(|(letter, _)| letter.len() == 1).map(|(_, rest)| rest);
            let bare = fold(after_letter.unwrap_or(&key));
            let near = |name: &str| strsim::damerau_levenshtein(&fold(name), &bare) == 1;
            match names.iter().find(|(name, _)| fold(name) == bare) {
                Some(&(_, PERLIN_THRESHOLDS)) => {
                    let list = Form::List(&Form::Int(0, 255), 3).read(&format!("{table}.{key}"), &value)?;
                    (0..3).for_each(|index| {
                        settings.add(&format!("PERLIN_THRESHOLD_{}", index + 1), list[index].clone())
                    });
                }
                Some((_, name)) => settings.add(name, value),
                None => {
                    if let Some((name, _)) = names.iter().find(|(name, _)| bare.len() < 64 && near(name)) {
                        return Err(format!("{table}.{key} is not a key. Did you mean {name}?"));
                    }
                }
            }
        }
    }
    Ok(())
}
