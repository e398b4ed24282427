//! Fresh keys for a lobby, with a picture of the terrain that each set of keys gives.

use crate::{
    draw::view::{Colouring, poster::thumbnail, secrets::keys_text},
    game::{config::Settings, world::World},
    play::lobby::{KeySearch, KeyTrial},
    report::{Error, Monitor},
    text::percent,
};
use serde::Serialize;
use serde_json::{Value, json};

const TRIED_KEYS: u32 = 48;
const SHOWN_KEYS: usize = 6;
const PICTURE_SIDE: u32 = 240;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KeyComparison {
    summary: String,
    choices: Vec<KeyChoice>,
    /// The side of each picture, in pixels.
    side: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct KeyChoice {
    keys: String,
    facts: String,
    /// The open world's rules with these keys, as JSON.
    configuration: String,
}

/// Tries the keys from `first` on. Also returns the pixels of each choice's picture, one picture after another.
pub fn compare(
    world: &World,
    first: u64,
    colouring: Colouring,
    monitor: &Monitor,
) -> Result<(KeyComparison, Vec<u8>), Error> {
    let trials = KeySearch::trying(TRIED_KEYS).starting_at(first).all_keys().run(world, monitor)?;
    let (mut choices, mut pixels) = (Vec::new(), Vec::new());
    for trial in trials.iter().take(SHOWN_KEYS) {
        let configuration = configuration(world, trial);
        let changed = Settings::read(configuration.as_bytes(), "the new keys")?.into_world()?;
        pixels.extend(thumbnail(&changed, colouring, PICTURE_SIDE, monitor)?);
        let facts = format!("Spawn area {}, evenness {:.2}", percent(trial.spawn_share), trial.evenness);
        choices.push(KeyChoice { keys: keys_text(&changed), facts, configuration });
    }
    let summary = format!(
        "The best {SHOWN_KEYS} of {TRIED_KEYS} new sets of keys. A set is better if players can spawn in more of \
         the world, and if that area lies evenly around the middle. The keys are PLANETHASH_KEY, SPACETYPE_KEY and \
         BIOMEBASE_KEY."
    );
    Ok((KeyComparison { summary, choices, side: PICTURE_SIDE }, pixels))
}

fn configuration(world: &World, trial: &KeyTrial) -> String {
    let info = world.info();
    let mut keys = info.keys;
    // The id of the origin belongs to the old planet key.
    keys.remove("originId");
    keys.insert("rules".into(), json!(info.rules));
    if !world.version.hash_keys.is_empty() {
        keys.insert("RULES_VERSION".into(), json!(world.version.name));
    }
    let names = ["PLANETHASH_KEY", "SPACETYPE_KEY", "BIOMEBASE_KEY"].map(String::from);
    keys.extend(names.into_iter().zip([trial.planet_key, trial.key, trial.biome_key].map(Value::from)));
    format!("{:#}\n", Value::Object(keys))
}
