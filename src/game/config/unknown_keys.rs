//! Keys that dfmap does not read.
//!
//! Files are full of keys that do not concern a map. So a key that dfmap does not read is refused only if it is
//! known to change the planets, if it looks like a misspelling of a missing key, or if the user set it and the
//! game has no such key. A key that no known fork has gets a warning, since that fork may have rules of its own.

use super::{Settings, detect::FORK_KEYS, fold, keys::ForkKeys, settings::Entry};
use crate::{
    game::world::{RuleSet, VariantArray, Version},
    report::ConfigProblem,
};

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

/// More keys of known forks that dfmap has no use for. A running game reports most of them.
#[rustfmt::skip]
const REPORTED_PREFIXES: &[&str] = &[
    "adminAddress", "ARTIFACTS", "CONFIG_HASH", "DESTROY_THRESHOLD", "ENABLED_ARTIFACT_TYPE_COUNTS", "GAME_START_BLOCK",
    "INIT_PLANET_HASHES", "planetCumulativeRarities", "PLAYER_AMOUNT_LIMIT", "SPACE_JUNK_FREE_ALLOCATION",
    "SPACE_JUNK_LINEAR_", "SPACE_JUNK_QUADRATIC_", "upgrades",
];

/// A warning names this many unknown keys at most, and this many characters of each.
const MOST_NAMED: usize = 12;
const LONGEST_NAME: usize = 60;

pub fn check(settings: &mut Settings, rule_set: &RuleSet) -> Result<(), ConfigProblem> {
    if settings.has("RARITIES_DIST") {
        return Err("it has RARITIES_DIST, which gives each zone its own rarity. dfmap does not know that rule, and would \
                    list planets that this game does not have"
            .into());
    }
    let keys = || ForkKeys::of(rule_set).all();
    let known: Vec<_> = keys().map(|key| (key.name, fold(key.name))).collect();
    // A misspelt fork key would lead to the wrong rules, so those count too.
    let suggested =
        keys().filter(|key| key.is_suggested).map(|key| key.name).chain(FORK_KEYS.map(|(name, _)| name));
    let missing: Vec<_> =
        suggested.filter(|name| !settings.has(name)).map(|name| (name, fold(name))).collect();

    let mut unknown = Vec::new();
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
            return Err(format!("{name} is not a key. Did you mean {suggestion}?").into());
        }
        if entry.is_override {
            return Err(ConfigProblem::UnknownKey { key: name.clone(), rules: rule_set.name });
        }
        if !is_known_to_a_fork(entry) && !is_other_content(entry, settings) {
            unknown.push(name.as_str());
        }
    }
    let warning = unknown_keys_warning(&unknown);
    settings.warnings.extend(warning);
    Ok(())
}

fn is_known_to_a_fork(entry: &Entry) -> bool {
    let mut prefixes = UNUSED_PREFIXES.iter().chain(REPORTED_PREFIXES);
    let mut keys = Version::VARIANTS.iter().flat_map(|version| ForkKeys::of(version.rule_set()).all());
    prefixes.any(|prefix| entry.folded.starts_with(&fold(prefix)))
        || keys.any(|key| fold(key.name) == entry.folded)
}

/// Whether `entry` is no key of a game: a table for a deployment's other tools, or a figure that `dfmap info` added.
fn is_other_content(entry: &Entry, settings: &Settings) -> bool {
    let is_lower_case = !entry.spelling.contains(char::is_uppercase);
    is_lower_case && (entry.value.is_object() || settings.has("expected_planets"))
}

fn unknown_keys_warning(names: &[&str]) -> Option<String> {
    let shown = |name: &&str| name.escape_debug().take(LONGEST_NAME).collect::<String>();
    let mut list = names.iter().take(MOST_NAMED).map(shown).collect::<Vec<_>>().join(", ");
    if names.len() > MOST_NAMED {
        list += &format!(" and {} more", names.len() - MOST_NAMED);
    }
    (!names.is_empty()).then(|| {
        format!(
            "no fork that dfmap knows has these keys, so they are ignored: {list}. If they change the game's planets \
             or rules, dfmap's results will not match the game"
        )
    })
}

/// The name whose folded form is fewest edits from `folded`: at most `max_edits`, and fewer for a short name.
fn nearest(names: &[(&'static str, String)], folded: &str, max_edits: usize) -> Option<&'static str> {
    let of_similar_length = names.iter().filter(|(_, other)| other.len().abs_diff(folded.len()) <= max_edits);
    let with_edits =
        of_similar_length.map(|(name, other)| (strsim::damerau_levenshtein(other, folded), *name));
    let close = with_edits.filter(|(edits, name)| (1..=max_edits.min(name.len() / 4)).contains(edits));
    close.min().map(|(_, name)| name)
}
