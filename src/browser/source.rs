//! Reading the world that a player chose, and describing it to the page.

use super::files::refuse_database;
use crate::{
    draw::view::{
        WorldData,
        secrets::{keys_text, title_from_name},
    },
    game::{
        config::{Settings, similar_preset},
        pasted,
        world::World,
    },
    play::sim::Goal,
    report::{ConfigProblem, Error},
};
use serde::Deserialize;
use serde_json::{Value, json};
use sha3::{Digest, Keccak256};
use std::{collections::BTreeMap, path::Path};

/// Text that is longer than this is not meant as a preset's name.
const LONGEST_NAME: usize = 40;
/// This much of a file's start tells what kind of file it is.
const TELLING_BYTES: usize = 200_000;

#[derive(Deserialize)]
pub struct Source {
    /// The file's name, or none for text that was pasted.
    file: Option<String>,
    /// Today's radius, as it was typed.
    radius: Option<String>,
}

impl Source {
    /// The world in `bytes`, which are a configuration or a preset's name, and the name that it is saved under.
    pub fn read(&self, bytes: &[u8]) -> Result<(World, String), Error> {
        let source = self.file.as_deref().unwrap_or("the pasted text");
        refuse_database(source, bytes)?;
        let start = start_of(bytes);
        let text = start.trim();
        let preset = Settings::preset(text);
        let preset_name = preset.as_ref().map(|settings| settings.source.clone());
        let explain = |error| match mistake(text, &error) {
            Some(mistake) => Error::config(source, mistake),
            None => error,
        };
        let mut settings = preset.map_or_else(|| Settings::read(bytes, source), Ok).map_err(explain)?;
        let mut world = settings.clone().into_world().map_err(explain)?;
        let stem =
            self.file.as_deref().and_then(|file| Path::new(file).file_stem()?.to_str()).unwrap_or("world");
        let name = preset_name.unwrap_or_else(|| format!("{stem}-{}", digest(&world)));
        if let Some(radius) = &self.radius {
            settings.set_text("WORLD_RADIUS", radius);
            world = settings.into_world()?;
        }
        Ok((world, name))
    }
}

/// A short name for every value of `world`, and its address. The lobbies of one universe share a fingerprint, but not this.
fn digest(world: &World) -> String {
    let values: BTreeMap<_, _> = world.config.values.iter().collect();
    let text = json!([world.rule_set.name, values]).to_string() + world.game_url().unwrap_or_default();
    hex::encode(&Keccak256::digest(text)[..4])
}

fn start_of(bytes: &[u8]) -> String {
    pasted::text(&bytes[..bytes.len().min(TELLING_BYTES)])
}

fn has_chunks(text: &str) -> bool {
    ["chunkFootprint", "planetLocations"].iter().any(|field| text.contains(field))
}

/// Whether `bytes` are meant as a configuration, however faulty, and not as a map.
pub fn is_configuration(bytes: &[u8]) -> bool {
    let text = start_of(bytes);
    let letters = text.replace('_', "").to_uppercase();
    let keys = ["PLANETHASHKEY", "SPACETYPEKEY", "BIOMEBASEKEY", "PLANETRARITY", "WORLDRADIUS"];
    keys.iter().any(|key| letters.contains(key)) && !has_chunks(&text)
}

/// What `text` is, if it gave `error` because it is no configuration at all.
fn mistake(text: &str, error: &Error) -> Option<String> {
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
    } else if has_chunks(text) || matches!(error, Error::Config { problem: ConfigProblem::NoKeys, .. }) {
        "it looks like a map, which holds no keys. Open the map's world first, and then drop the map on it"
            .into()
    } else if let Error::Config { problem: ConfigProblem::NeedsConsoleFile { reason, .. }, .. } = error {
        format!("{reason}. Run the console line in the game, and drop the file that it downloads here")
    } else {
        return None;
    })
}

/// `name` without its [`digest`], which would confirm a guess at the keys.
fn picture_title(world: &World, name: &str) -> String {
    let with_digest = name.rsplit_once('-').filter(|_| Settings::preset(name).is_none());
    title_from_name(world, with_digest.map_or(name, |(stem, _digest)| stem))
}

pub fn describe(world: &World, name: &str) -> Value {
    let scored = Goal::scored_in(world);
    let goals = Goal::ALL.into_iter().filter(|&goal| goal != Goal::Target || world.is_race());
    let describe_goal = |goal: Goal| json!({"name": goal, "isScored": scored.contains(&goal)});
    let warnings = world.warnings().map(String::from).chain(world.assumed_keys_warning());
    json!({
        "world": WorldData::new(world, name),
        "pictureTitle": picture_title(world, name),
        "keys": keys_text(world),
        "gameUrl": world.game_url(),
        "universe": world.fingerprint(),
        "hash": world.hash().to_string(),
        "warnings": warnings.collect::<Vec<_>>(),
        "goals": goals.map(describe_goal).collect::<Vec<_>>(),
        "usualGoal": Goal::default_for(world),
        "version": env!("CARGO_PKG_VERSION"),
    })
}
