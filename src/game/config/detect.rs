//! Decides which fork and version of the game a configuration describes, and which hash it uses.
//!
//! Detection runs once. Its results are stored with the world's values, so they still hold after the user
//! changes a key, and in a saved map.

use super::{
    Settings,
    form::Form,
    keys::{ORIGIN_ID, RULES_VERSION},
};
use crate::{
    game::{
        forks::{self, FORKS, Fork, Version},
        hash::{KeyedHash, LocationId, Mimc},
        world::SourceKind,
    },
    geometry::Coord,
    report::{ConfigProblem, Warning},
};
use serde_json::Value;

/// Decides the fork and the version, and writes the version and the hash's number of rounds into `settings`.
pub fn fork_version_and_hash(
    settings: &mut Settings,
) -> Result<(&'static Fork, &'static Version), ConfigProblem> {
    let proved = proved_hash(settings)?;
    let stated = stated_version(settings)?;
    let fork = choose_fork(settings, stated.map(|(fork, _)| fork), proved)?;
    let version = match stated {
        Some((stated_fork, version)) if stated_fork == fork => version,
        Some((_, version)) if settings.is_override(RULES_VERSION) => {
            return Err(format!(
                "{RULES_VERSION} is {}, which is not a version of the {} rules",
                version.name, fork.name
            )
            .into());
        }
        _ => recognised_version(settings, fork),
    };
    settings.replace(RULES_VERSION, version.name.into());

    match (proved, fork.recognition.choose_mimc_rounds) {
        (Some(KeyedHash::Mimc(mimc)), _) => use_proved_rounds(settings, mimc.rounds),
        (None, Some(choose_rounds)) if !settings.has("MIMC_ROUNDS") => choose_rounds(settings),
        _ => {}
    }
    if settings.has("DEPTH") {
        use_layered_hash(settings, fork)?;
    }
    Ok((fork, version))
}

/// Every hash that a fork is known to use, and MiMC with the number of rounds that `MIMC_ROUNDS` states.
fn known_hashes(settings: &Settings, key: u64) -> impl Iterator<Item = KeyedHash> + use<> {
    let stated = settings.number("MIMC_ROUNDS").map(|rounds| rounds as usize);
    let stated = stated.filter(|rounds| (2..=Mimc::FULL_ROUNDS).contains(rounds));
    forks::known_hashes(key).into_iter().chain(stated.map(|rounds| Mimc::new(key, rounds).into()))
}

/// If the game reported the id of (0, 0), finds the hash that gives this id.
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
        // The user has changed the key. The id still proves the hash function, but it is not an id in the new
        // world.
        settings.remove(ORIGIN_ID);
        return Ok(Some(hash));
    }
    let known = Vec::from_iter(forks::known_hashes(key).iter().map(KeyedHash::to_string)).join(", ");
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

/// The version that `RULES_VERSION` names, if that key is given, and the fork that it belongs to.
fn stated_version(settings: &Settings) -> Result<Option<(&'static Fork, &'static Version)>, String> {
    let Some(name) = settings.value(RULES_VERSION, Form::Name)? else { return Ok(None) };
    forks::versions().find(|(_, version)| name == version.name).map(Some).ok_or_else(|| {
        let known: Vec<_> = forks::versions().map(|(_, version)| version.name).collect();
        format!("{RULES_VERSION} is {name}, but must be one of {}", known.join(", "))
    })
}

/// The fork that the user or the configuration names, or else the fork that the configuration shows signs of. If
/// `originId` has proved the hash, only the forks that use that hash are considered.
fn choose_fork(
    settings: &mut Settings,
    stated: Option<&'static Fork>,
    proved: Option<KeyedHash>,
) -> Result<&'static Fork, ConfigProblem> {
    let named = settings.rules.as_deref().map(Fork::named).transpose()?.or(stated);
    let candidates = proved.map_or_else(|| FORKS.to_vec(), |hash| Fork::using(hash).collect());
    if let Some(named) = named.filter(|named| candidates.contains(named)) {
        return Ok(named);
    }
    if proved.is_none() && settings.provenance.kind != SourceKind::Contract {
        let mut checks = FORKS.iter().filter_map(|fork| fork.recognition.refuse_if_ambiguous);
        checks.try_for_each(|check| check(settings))?;
    }
    let fork = recognised_fork(settings, &candidates);
    if let Some((hash, named)) = proved.zip(named) {
        settings.warnings.push(Warning::RulesOverruled {
            hash: hash.to_string(),
            used: fork.name,
            stated: named.name,
        });
    }
    Ok(fork)
}

fn recognised_fork(settings: &Settings, candidates: &[&'static Fork]) -> &'static Fork {
    let newest_first = || candidates.iter().copied().rev();
    let has_hash_keys = |fork: &&Fork| {
        hash_keys_to_recognise(settings).any(|keys| fork.recognition.hash_keys.contains(&keys))
    };
    newest_first()
        .find(|fork| fork.recognition.test.is_some_and(|test| test(settings)))
        .or_else(|| newest_first().find(|fork| fork.recognition.finds_own_key(settings)))
        .or_else(|| newest_first().find(has_hash_keys))
        .unwrap_or(candidates[0])
}

fn recognised_version(settings: &Settings, fork: &Fork) -> &'static Version {
    let versions = fork.versions;
    hash_keys_to_recognise(settings)
        .find_map(|keys| versions.iter().find(|version| version.hash_keys.contains(&keys)))
        .or_else(|| versions.iter().find(|version| version.recognise.is_some_and(|test| test(settings))))
        .unwrap_or(fork.latest_version())
}

/// The hash keys that the configuration came with, and then the keys that the user has changed them to.
fn hash_keys_to_recognise(settings: &Settings) -> impl Iterator<Item = [u64; 3]> {
    [settings.original_hash_keys, settings.hash_keys()].into_iter().flatten()
}

/// Whether the configuration is for contracts from before space junk existed.
pub fn predates_junk(settings: &Settings) -> bool {
    const KEY: &str = "SPACE_JUNK_ENABLED";
    match settings.entries(KEY).next() {
        // A saved map has every key, but it records which keys its configuration lacked.
        Some(entry) => entry.value == false && settings.assumed.iter().any(|key| key == KEY),
        None => settings.is_dump || settings.has("TARGET4_RADIUS"),
    }
}

fn use_proved_rounds(settings: &mut Settings, rounds: usize) {
    if let Some(stated) = settings.number("MIMC_ROUNDS").filter(|&stated| stated != rounds as u64) {
        settings.warnings.push(Warning::HashRoundsOverruled { used: rounds, stated });
    }
    settings.replace("MIMC_ROUNDS", rounds.into());
}

/// In a world with layers, an id is always the 220-round MiMC hash of (z, x, y), whatever the fork's usual
/// number of rounds.
fn use_layered_hash(settings: &mut Settings, fork: &Fork) -> Result<(), String> {
    let has_other_rounds = settings.number("MIMC_ROUNDS") != Some(Mimc::FULL_ROUNDS as u64);
    let hash = (fork.hash)(0);
    if !matches!(hash, KeyedHash::Mimc(_)) {
        return Err(format!("DEPTH is for worlds that hash with MiMC, and {}'s hash is {hash}", fork.title));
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
