//! Decides which version of the game a configuration describes, and which hash it uses.
//!
//! This happens once. The answers join the world's values, so a changed key or a saved map keeps them.

use super::{
    Settings,
    form::Form,
    keys::{ORIGIN_ID, RULES_VERSION},
};
use crate::{
    game::{
        hash::{KeyedHash, LocationId, Mimc},
        world::{ListedPlanet, Named, RuleSet, SourceKind, VariantArray, Version},
    },
    geometry::Coord,
    report::{ConfigProblem, ConsoleFile},
};
use serde::Deserialize;
use serde_json::Value;

/// An Ethereum address is `0x` and 40 digits. Aztec's are longer.
const ETHEREUM_ADDRESS_LENGTH: usize = 42;
/// The default keys of Aztec, and also of the last official contracts.
const AZTEC_DEFAULT_KEYS: [u64; 3] = [6279, 6280, 6271];

/// Keys that only one fork has, in the order in which they are tried.
pub const FORK_KEYS: [(&str, &RuleSet); 4] = [
    ("SPACE_TYPE_PLANET_LEVEL_LIMITS", &RuleSet::PUNK),
    ("MAX_LEVEL_DIST", &RuleSet::ARES),
    ("MODIFIERS", &RuleSet::ARENA),
    ("MANUAL_SPAWN", &RuleSet::ARENA),
];

/// The played versions that nothing but their planet, space and biome keys tells from later ones.
const PLAYED_VERSIONS: [(Version, [u64; 3]); 11] = [
    (Version::Round1, [420, 421, 422]),
    (Version::Round2, [430, 431, 432]),
    (Version::Round3, [1729, 1730, 1731]),
    (Version::Round4, [6278, 6279, 6270]),
    (Version::Ares1, [2344, 1233423, 2424]),
    (Version::Ares2, [2574, 4123, 6139]),
    (Version::Ares3, [2354, 136, 6119]),
    (Version::Mud1, [1010, 4010, 2283]),
    (Version::Mud1, [2025, 2010, 1294]),
    (Version::Mud1, [2021, 2008, 1314]),
    (Version::Mud4, [1876, 2456, 2451]),
];

/// Returns the version, and writes it and the hash's rounds into `settings`.
pub fn version_and_hash(settings: &mut Settings) -> Result<Version, ConfigProblem> {
    let proved = proved_hash(settings)?;
    let stated = stated_version(settings)?;
    let rule_set = rule_set(settings, stated, proved)?;
    let version = match stated {
        Some(version) if version.rule_set() == rule_set => version,
        Some(version) if settings.is_override(RULES_VERSION) => {
            return Err(format!(
                "{RULES_VERSION} is {version}, which is not a version of the {} rules",
                rule_set.name
            )
            .into());
        }
        _ => detected_version(settings, rule_set),
    };
    settings.replace(RULES_VERSION, version.to_string().into());

    match proved {
        Some(KeyedHash::Mimc(mimc)) => use_proved_rounds(settings, mimc.rounds),
        None if version == Version::Arena && !settings.has("MIMC_ROUNDS") => choose_arena_rounds(settings),
        _ => {}
    }
    if settings.has("DEPTH") {
        use_layered_hash(settings, rule_set)?;
    }
    Ok(version)
}

/// Every hash that a deployment is known to use, and the one that MIMC_ROUNDS names.
fn known_hashes(settings: &Settings, key: u64) -> impl Iterator<Item = KeyedHash> + use<> {
    let stated = settings.number("MIMC_ROUNDS").map(|rounds| rounds as usize);
    let stated = stated.filter(|rounds| (2..=Mimc::FULL_ROUNDS).contains(rounds));
    KeyedHash::known(key).into_iter().chain(stated.map(|rounds| Mimc::new(key, rounds).into()))
}

/// The hash that gives (0, 0) the id that the game reported, if it reported one.
fn proved_hash(settings: &mut Settings) -> Result<Option<KeyedHash>, String> {
    let stated = settings.value(ORIGIN_ID, Form::Id)?;
    let id = stated.as_ref().and_then(Value::as_str).and_then(|id| id.parse::<LocationId>().ok());
    // A missing or malformed key gets an error of its own later.
    let (Some(id), Some(key)) = (id, settings.number("PLANETHASH_KEY")) else { return Ok(None) };
    let fitting = |key| known_hashes(settings, key).find(|hash| hash.id(Coord::ORIGIN) == id);
    if let Some(hash) = fitting(key) {
        return Ok(Some(hash));
    }
    if let Some(hash) = settings.original_hash_keys.and_then(|[original_key, ..]| fitting(original_key)) {
        // The user has changed the key. The function stays, but the id says nothing about this world.
        settings.remove(ORIGIN_ID);
        return Ok(Some(hash));
    }
    let known = KeyedHash::known(key).map(|hash| hash.to_string()).join(", ");
    Err(format!(
        "{ORIGIN_ID} is not the id of (0, 0) under PLANETHASH_KEY {key} by any known hash ({known}), so a map \
         would be of another universe. Either the game has a hash that dfmap does not know, or the file was changed \
         after it was saved"
    ))
}

/// A client with DISABLE_ZK_CHECKS reports the id that its mock hash gives, which says nothing about the real hash.
pub fn drop_mock_origin_id(settings: &mut Settings) {
    let is_mock = settings.value("DISABLE_ZK_CHECKS", Form::Flag) == Ok(Some(true.into()));
    if is_mock && proved_hash(settings).is_err() {
        settings.remove(ORIGIN_ID);
    }
}

fn stated_version(settings: &Settings) -> Result<Option<Version>, String> {
    let Some(name) = settings.value(RULES_VERSION, Form::Name)? else { return Ok(None) };
    let version = Version::VARIANTS.iter().copied().find(|version| name == version.to_string());
    let unknown = || format!("{RULES_VERSION} is {name}, but must be one of {}", Version::names().join(", "));
    version.map(Some).ok_or_else(unknown)
}

fn rule_set(
    settings: &mut Settings,
    stated: Option<Version>,
    proved: Option<KeyedHash>,
) -> Result<&'static RuleSet, ConfigProblem> {
    let named = settings.rules.as_deref().map(RuleSet::named).transpose()?.or(stated.map(Version::rule_set));
    let admin = settings.entries("adminAddress").find_map(|entry| entry.value.as_str());
    let has_aztec_admin = admin.is_some_and(|address| address.trim().len() > ETHEREUM_ADDRESS_LENGTH);
    let is_ambiguous =
        settings.is_dump && admin.is_none() && settings.hash_keys() == Some(AZTEC_DEFAULT_KEYS);

    let rule_set = match proved {
        Some(KeyedHash::Poseidon2(_)) => &RuleSet::AZTEC,
        Some(_) => named.filter(|named| **named != RuleSet::AZTEC).unwrap_or_else(|| mimc_rule_set(settings)),
        None if has_aztec_admin => named.unwrap_or(&RuleSet::AZTEC),
        None => named.unwrap_or_else(|| mimc_rule_set(settings)),
    };
    if let Some((hash, named)) = proved.zip(named).filter(|&(_, named)| named != rule_set) {
        settings.warnings.push(format!(
            "{ORIGIN_ID} proves that the hash is {hash}, so the {} rules are used, not {}",
            rule_set.name, named.name
        ));
    }
    if is_ambiguous && proved.is_none() && named.is_none() && settings.provenance.kind != SourceKind::Contract
    {
        return Err(ConfigProblem::needs(
            ConsoleFile::World,
            "these hash keys are the defaults of both Aztec and the last official contracts, which hash differently, \
             and nothing here says which game this is. Name the rules, aztec or official, or get a complete file",
        ));
    }
    Ok(rule_set)
}

/// The fork that a configuration shows signs of, among those that hash with MiMC.
fn mimc_rule_set(settings: &Settings) -> &'static RuleSet {
    let by_key = FORK_KEYS.into_iter().find(|(key, _)| settings.has(key)).map(|(_, rule_set)| rule_set);
    // Ares's first version has no key of its own.
    let first_ares = || played_version(settings, &RuleSet::ARES).filter(|&version| version == Version::Ares1);
    by_key.or_else(|| first_ares().map(Version::rule_set)).unwrap_or(&RuleSet::OFFICIAL)
}

fn played_version(settings: &Settings, rule_set: &RuleSet) -> Option<Version> {
    [settings.original_hash_keys, settings.hash_keys()].into_iter().flatten().find_map(|keys| {
        let is_match = |&(version, played): &(Version, _)| played == keys && version.rule_set() == rule_set;
        PLAYED_VERSIONS.into_iter().find(is_match).map(|(version, _)| version)
    })
}

fn detected_version(settings: &Settings, rule_set: &RuleSet) -> Version {
    match played_version(settings, rule_set) {
        Some(version) => version,
        None if *rule_set == RuleSet::OFFICIAL && predates_junk(settings) => Version::BeforeRound5,
        None => rule_set.latest_version,
    }
}

/// Whether the configuration is of contracts that have no space junk at all.
pub fn predates_junk(settings: &Settings) -> bool {
    const KEY: &str = "SPACE_JUNK_ENABLED";
    match settings.entries(KEY).next() {
        // A saved map has every key, and remembers which ones its configuration lacked.
        Some(entry) => entry.value == false && settings.assumed.iter().any(|key| key == KEY),
        None => settings.is_dump || settings.has("TARGET4_RADIUS"),
    }
}

fn use_proved_rounds(settings: &mut Settings, rounds: usize) {
    if let Some(stated) = settings.number("MIMC_ROUNDS").filter(|&stated| stated != rounds as u64) {
        settings.warnings.push(format!(
            "{ORIGIN_ID} proves that the hash has {rounds} rounds, so that is used, not {stated}"
        ));
    }
    settings.replace("MIMC_ROUNDS", rounds.into());
}

/// Arena went from 220 rounds to 5 in April 2022, when it also gained MODIFIERS. No key says which a game has.
fn choose_arena_rounds(settings: &mut Settings) {
    if let Some(rounds) = rounds_of_listed_ids(settings) {
        settings.replace("MIMC_ROUNDS", rounds.into());
    } else if settings.has("MANUAL_SPAWN") && !settings.has("MODIFIERS") {
        settings.assume("MIMC_ROUNDS", Mimc::FULL_ROUNDS.into());
        settings.warnings.push(
            "this has no MODIFIERS, so it is taken for an early Arena build, which hashes with 220 rounds. If \
             the game is from after April 2022, set MIMC_ROUNDS=5"
                .into(),
        );
    }
}

/// The rounds under which the first planet that states its id has that id.
fn rounds_of_listed_ids(settings: &Settings) -> Option<usize> {
    let key = settings.number("PLANETHASH_KEY")?;
    let lists = ["INIT_PLANETS", "ADMIN_PLANETS"]
        .map(|list| settings.value(list, Form::PlannedPlanets).ok().flatten());
    let mut planets =
        lists.iter().flatten().filter_map(|list| Vec::<ListedPlanet>::deserialize(list).ok()).flatten();
    let (at, id) = planets.find_map(|planet| Some((planet.at(), planet.location?)))?;
    KeyedHash::known_rounds(key, at, id)
}

/// A layer's ids are the full MiMC sponge of (z, x, y), whatever the flat world's are.
fn use_layered_hash(settings: &mut Settings, rule_set: &RuleSet) -> Result<(), String> {
    let has_other_rounds = settings.number("MIMC_ROUNDS") != Some(Mimc::FULL_ROUNDS as u64);
    if *rule_set == RuleSet::AZTEC {
        return Err("DEPTH is for worlds that hash with MiMC, and Aztec's hash is Poseidon2".into());
    }
    if has_other_rounds && settings.is_override("MIMC_ROUNDS") {
        return Err("a world with a DEPTH hashes with 220 rounds, so MIMC_ROUNDS cannot be changed".into());
    }
    settings.replace("MIMC_ROUNDS", Mimc::FULL_ROUNDS.into());
    settings.remove(ORIGIN_ID);
    if !settings.has("LAYER") {
        settings.assume("LAYER", 0.into());
    }
    Ok(())
}
