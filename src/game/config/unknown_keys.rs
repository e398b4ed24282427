//! Keys that dfmap does not read.
//!
//! Files have many keys that do not affect a map. So a key that dfmap does not read is refused in only three
//! cases: it is known to change the planets, it looks like a misspelling of a missing key, or the user set it
//! and the game has no such key. A key that no known fork has gets a warning, because the file may be from an
//! unknown fork with rules of its own.

use super::{Settings, fold, settings::Entry};
use crate::{
    game::forks::{FORKS, Fork},
    report::{ConfigProblem, Warning},
};
use std::{collections::HashSet, sync::LazyLock};

/// The names that any fork knows, folded for comparison.
struct KnownNames {
    keys: HashSet<String>,
    unused_prefixes: Vec<String>,
    reported_prefixes: Vec<String>,
}

static KNOWN: LazyLock<KnownNames> = LazyLock::new(|| {
    let all = || FORKS.iter().map(|fork| &fork.keys);
    KnownNames {
        keys: all().flat_map(|keys| keys.all()).map(|key| fold(key.name)).collect(),
        unused_prefixes: all().flat_map(|keys| keys.unused_prefixes).copied().map(fold).collect(),
        reported_prefixes: all().flat_map(|keys| keys.reported_prefixes).copied().map(fold).collect(),
    }
});

pub fn check(settings: &mut Settings, fork: &Fork) -> Result<(), ConfigProblem> {
    if settings.has("RARITIES_DIST") {
        return Err("it has RARITIES_DIST, which gives each zone its own rarity. dfmap does not know that rule, and would \
                    list planets that this game does not have"
            .into());
    }
    let keys = || fork.keys.all();
    let known: Vec<_> = keys().map(|key| (key.name, fold(key.name))).collect();
    // A misspelling of a key that identifies a fork would select the wrong rules, so those keys are suggested
    // too.
    let own_keys = FORKS.iter().flat_map(|fork| fork.recognition.own_keys).copied();
    let suggested = keys().filter(|key| key.is_suggested).map(|key| key.name).chain(own_keys);
    let missing: Vec<_> =
        suggested.filter(|name| !settings.has(name)).map(|name| (name, fold(name))).collect();

    let mut unknown = Vec::new();
    for entry in &settings.entries {
        let name = &entry.spelling;
        if known.iter().any(|(_, folded)| *folded == entry.folded) {
            continue;
        }
        if entry.is_override && has_prefix(entry, &KNOWN.unused_prefixes) {
            settings.warnings.push(Warning::UnusedKey { key: name.clone() });
            continue;
        }
        let suggestion = if entry.is_override {
            nearest(&known, &entry.folded, 4)
        } else {
            nearest(&missing, &entry.folded, 2)
        };
        if let Some(suggestion) = suggestion {
            return Err(format!("{name} is not a key. Did you mean {suggestion}?").into());
        }
        if entry.is_override {
            return Err(ConfigProblem::UnknownKey { key: name.clone(), rules: fork.name });
        }
        if !is_known_to_a_fork(entry) && !is_other_content(entry, settings) {
            unknown.push(name.clone());
        }
    }
    if !unknown.is_empty() {
        settings.warnings.push(Warning::UnknownKeys { keys: unknown });
    }
    Ok(())
}

fn is_known_to_a_fork(entry: &Entry) -> bool {
    KNOWN.keys.contains(&entry.folded)
        || has_prefix(entry, &KNOWN.unused_prefixes)
        || has_prefix(entry, &KNOWN.reported_prefixes)
}

fn has_prefix(entry: &Entry, prefixes: &[String]) -> bool {
    prefixes.iter().any(|prefix| entry.folded.starts_with(prefix))
}

/// Whether `entry` is not a key of a game at all. It may be a table for a deployment's other tools, or a
/// figure that `dfmap info` added.
fn is_other_content(entry: &Entry, settings: &Settings) -> bool {
    let is_lower_case = !entry.spelling.contains(char::is_uppercase);
    is_lower_case && (entry.value.is_object() || settings.has("expected_planets"))
}

/// The name whose folded form is the fewest edits away from `folded`. At most `max_edits` edits are allowed,
/// and fewer for a short name.
fn nearest(names: &[(&'static str, String)], folded: &str, max_edits: usize) -> Option<&'static str> {
    let of_similar_length = names.iter().filter(|(_, other)| other.len().abs_diff(folded.len()) <= max_edits);
    let with_edits =
        of_similar_length.map(|(name, other)| (strsim::damerau_levenshtein(other, folded), *name));
    let close = with_edits.filter(|(edits, name)| (1..=max_edits.min(name.len() / 4)).contains(edits));
    close.min().map(|(_, name)| name)
}
