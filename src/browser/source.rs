//! Reading the world that a player chose, and describing it to the page.

use super::{
    files::refuse_database,
    protocol::{Failure, FailureKind},
};
use crate::{
    draw::view::{WorldData, secrets::title_from_name},
    game::{
        config::{Settings, TODAYS_SIZE_KEYS, similar_preset},
        pasted,
        world::World,
    },
    play::sim::Goal,
    report::{ConfigProblem, Error},
    text::excerpt,
};
use serde::Serialize;
use serde_json::json;
use sha3::{Digest, Keccak256};
use std::{collections::BTreeMap, path::Path};

/// Text that is longer than this is not meant as a preset's name.
const LONGEST_NAME: usize = 40;
/// The kind of a file is judged from this many bytes at its start.
const BYTES_TO_INSPECT: usize = 200_000;

/// Reads a world from `bytes`, which are a configuration or a preset's name. Also returns the name that the world
/// is saved under.
///
/// Pasted text has no `file` name. `radius` is today's radius, as the player typed it.
pub fn read_world(
    bytes: &[u8],
    file: Option<&str>,
    radius: Option<&str>,
) -> Result<(World, String), Failure> {
    let source = file.unwrap_or("the pasted text");
    refuse_database(source, bytes, FailureKind::NotAConfiguration)?;
    let start = start_of(bytes);
    let text = start.trim();
    let preset = Settings::preset(text);
    let preset_name = preset.as_ref().map(|settings| settings.source.clone());
    let explain = |error: Error| {
        if let Some(advice) = explain_other_text(text, &error) {
            return FailureKind::NotAConfiguration.because(format!("{source}: {advice}"));
        }
        let kind =
            if mentions_a_key(text) { FailureKind::BadConfiguration } else { FailureKind::NotAConfiguration };
        match error {
            Error::Config { problem: ConfigProblem::NeedsConsoleFile { reason, .. }, .. } => kind.because(format!(
                "{source}: {reason}. Run the console line in the game, and drop the file that it downloads here"
            )),
            error => Failure { kind, ..error.into() },
        }
    };
    let mut settings = preset.map_or_else(|| Settings::read(bytes, source), Ok).map_err(explain)?;
    let mut world = settings.clone().into_world().map_err(explain)?;
    let stem = file.and_then(|file| Path::new(file).file_stem()?.to_str()).unwrap_or("world");
    let name = preset_name.unwrap_or_else(|| format!("{stem}-{}", digest(&world)));
    if let Some(radius) = radius {
        settings.set_text("WORLD_RADIUS", radius);
        let refusal = format!(
            "{} cannot be today's radius. Enter a whole number, such as 53,000",
            excerpt(&json!(radius))
        );
        world = settings.into_world().map_err(|_| FailureKind::BadConfiguration.because(refusal))?;
    }
    Ok((world, name))
}

/// A short hash that tells one game from another. It stays the same as the game's world grows. Lobbies that have the
/// same planets share a fingerprint, but they have different digests.
fn digest(world: &World) -> String {
    let is_lasting = |(key, _): &(&String, _)| !TODAYS_SIZE_KEYS.contains(&key.as_str());
    let values: BTreeMap<_, _> = world.config.values.iter().filter(is_lasting).collect();
    let text = match world.game_url() {
        Some(url) => json!([world.fingerprint(), url]),
        None => json!([world.fork.name, values]),
    };
    hex::encode(&Keccak256::digest(text.to_string())[..4])
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum FileKind {
    Configuration,
    Map,
    Empire,
    Unknown,
}

pub fn identify(bytes: &[u8]) -> FileKind {
    match start_of(bytes) {
        text if has_chunks(&text) => FileKind::Map,
        text if mentions_a_key(&text) => FileKind::Configuration,
        text if has_live_planets(&text) => FileKind::Empire,
        _ => FileKind::Unknown,
    }
}

fn start_of(bytes: &[u8]) -> String {
    pasted::text(&bytes[..bytes.len().min(BYTES_TO_INSPECT)])
}

/// Whether `text` looks like an empire file, or like the bare list of a player's planets.
fn has_live_planets(text: &str) -> bool {
    ["myPlanets", "locationId"].iter().any(|field| text.contains(field))
}

/// Whether `text` looks like one of the game's map files, which may be cut short.
fn has_chunks(text: &str) -> bool {
    ["chunkFootprint", "planetLocations"].iter().any(|field| text.contains(field))
}

/// Whether `text` has the name of a key that every configuration has.
fn mentions_a_key(text: &str) -> bool {
    let letters = text.replace('_', "").to_uppercase();
    let keys = ["PLANETHASHKEY", "SPACETYPEKEY", "BIOMEBASEKEY", "PLANETRARITY", "WORLDRADIUS"];
    keys.iter().any(|key| letters.contains(key))
}

/// Advice for text that players give in place of a configuration: an address, a misspelt preset or a map.
fn explain_other_text(text: &str, error: &Error) -> Option<String> {
    let is_address = !text.contains(char::is_whitespace)
        && ["0x", "http://", "https://"].iter().any(|start| text.starts_with(start));
    let is_name = (1..=LONGEST_NAME).contains(&text.len())
        && text.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c));
    Some(if is_address {
        "reading a contract needs an Ethereum node, and this page sends nothing anywhere. Run the console line in \
         the game, and drop the file that it downloads here"
            .into()
    } else if is_name {
        let similar = similar_preset(&text.to_lowercase());
        let advice = similar.map_or("Paste a world's keys.".into(), |name| format!("Did you mean {name}?"));
        format!("no preset is called {text:?}. {advice}")
    } else if has_live_planets(text) && !mentions_a_key(text) {
        "it looks like an empire file, which holds no keys. Open the game's world first, and then drop this file on it".into()
    } else if has_chunks(text) || matches!(error, Error::Config { problem: ConfigProblem::NoKeys, .. }) {
        "it looks like a map, which holds no keys. Open the map's world first, and then drop the map on it"
            .into()
    } else {
        return None;
    })
}

/// A name that a player will recognise. It has nothing that could reveal the keys, as the [`digest`] could.
fn suggested_title(world: &World, name: &str) -> String {
    if Settings::preset(name).is_some() {
        return name.into();
    }
    let stem = name.rsplit_once('-').map_or(name, |(stem, _digest)| stem);
    let host = world.game_url().and_then(|url| url.split('/').nth(2));
    let kind = if world.is_race() { "race" } else { "game" };
    match host {
        _ if stem != "world" && !stem.starts_with("dfmap-world") => title_from_name(world, stem),
        Some(host) => host.into(),
        None => format!("A {kind} with {} rules", world.fork.name),
    }
}

/// What the page needs to know about the open world.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Description {
    world: WorldData,
    /// What to call the world, until the player names it.
    suggested_title: String,
    /// Every world file of one game has the same value here.
    game: String,
    /// The game's address, if the world file gave it.
    game_url: Option<String>,
    /// The world's fingerprint. Worlds with the same fingerprint have the same planets.
    universe: String,
    /// The hash's name, such as "MiMC with 220 rounds".
    hash: String,
    warnings: Vec<String>,
    goals: Vec<GoalChoice>,
    usual_goal: String,
    /// The usual time between steps, in seconds.
    usual_pace: u64,
    /// dfmap's version.
    version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct GoalChoice {
    name: String,
    /// Whether this world's own scoring rewards the goal.
    is_scored: bool,
}

impl Description {
    pub fn new(world: &World, name: &str) -> Self {
        let scored = Goal::scored_in(world);
        let goals = Goal::playable_in(world);
        let choice = |goal: Goal| GoalChoice { name: goal.to_string(), is_scored: scored.contains(&goal) };
        Self {
            world: WorldData::new(world, name),
            suggested_title: suggested_title(world, name),
            game: digest(world),
            game_url: world.game_url().map(String::from),
            universe: world.fingerprint(),
            hash: world.hash().to_string(),
            warnings: world
                .typed_warnings()
                .chain(&world.assumed_keys_warning())
                .map(super::warnings::text)
                .collect(),
            goals: goals.map(choice).collect(),
            usual_goal: Goal::default_for(world).to_string(),
            usual_pace: world.usual_pace().0,
            version: env!("CARGO_PKG_VERSION"),
        }
    }
}
