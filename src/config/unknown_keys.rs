//! Keys that dfmap does not read.
//!
//! Files are full of keys that do not concern a map. So an unknown one is refused only if it looks like
//! a misspelling of a key that is missing, or if the user set it and the game has no such key.

use super::{Settings, detect::FORK_KEYS, fold, keys::ForkKeys};
use crate::world::RuleSet;

/// The game's keys that change nothing in a map or a simulated opening start with one of these. So do those
/// that matter only under Arena's rules.
#[rustfmt::skip]
const UNUSED_PREFIXES: &[&str] = &[
    "ACTIVATE_ARTIFACT_", "BLOCK_CAPTURE", "BLOCK_MOVES", "BLUE_", "BURN_", "BUY_", "CAPTURE_ZONE", "CLAIM_",
    "CONFIRM_START", "ENTRY_FEE", "KARDASHEV_", "LOCATION_REVEAL_COOLDOWN",
    "MAX_ARTIFACT_PER_PLANET", "MAX_SENDING_PLANET", "MIN_RADIUS", "NO_ADMIN", "NUM_TEAMS",
    "PHOTOID_ACTIVATION_DELAY", "PINK_", "PLANET_TRANSFER_ENABLED", "RANDOM_ARTIFACTS", "RANKED", "ROUND_END",
    "ROUND_NAME", "SHRINK_FACTOR", "SHRINK_START", "SPACESHIPS", "START_PAUSED",
    "STELLAR_ACTIVATION_DELAY", "TARGET_PLANET", "TARGETS_REQUIRED_FOR_VICTORY", "TEAMS_ENABLED",
    "TOKEN_MINT_END_", "WHITELIST",
];

pub fn check(settings: &mut Settings, rule_set: &RuleSet) -> Result<(), String> {
    let keys = || ForkKeys::of(rule_set).all();
    let known: Vec<_> = keys().map(|key| (key.name, fold(key.name))).collect();
    // A misspelt fork key would lead to the wrong rules, so those count too.
    let suggested =
        keys().filter(|key| key.is_suggested).map(|key| key.name).chain(FORK_KEYS.map(|(name, _)| name));
    let missing: Vec<_> =
        suggested.filter(|name| !settings.has(name)).map(|name| (name, fold(name))).collect();

    for entry in &settings.entries {
        let name = &entry.spelling;
        if known.iter().any(|(_, folded)| *folded == entry.folded) {
            continue;
        }
        if entry.is_override && UNUSED_PREFIXES.iter().any(|prefix| entry.folded.starts_with(&fold(prefix))) {
            settings.warnings.push(format!("{name} changes nothing that dfmap works out, and is ignored"));
            continue;
        }
        let suggestion = if entry.is_override {
            nearest(&known, &entry.folded, 4)
        } else {
            nearest(&missing, &entry.folded, 2)
        };
        if let Some(suggestion) = suggestion {
            return Err(format!("{name} is not a key. Did you mean {suggestion}?"));
        }
        if entry.is_override {
            return Err(format!("{name} is not a key of the {} rules", rule_set.name));
        }
    }
    Ok(())
}

/// The name whose folded form is fewest edits from `folded`: at most `max_edits`, and fewer for a short name.
fn nearest(names: &[(&'static str, String)], folded: &str, max_edits: usize) -> Option<&'static str> {
    let of_similar_length = names.iter().filter(|(_, other)| other.len().abs_diff(folded.len()) <= max_edits);
    let with_edits =
        of_similar_length.map(|(name, other)| (strsim::damerau_levenshtein(other, folded), *name));
    let close = with_edits.filter(|(edits, name)| (1..=max_edits.min(name.len() / 4)).contains(edits));
    close.min().map(|(_, name)| name)
}
