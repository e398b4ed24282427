//! From the bytes that a player holds to checked values.
//!
//! `text` finds the document in the bytes, `shapes` finds the keys in the document, and
//! `Settings::resolve` checks each key against its [`Form`].

mod form;
mod presets;
mod resolve;
mod shapes;
mod text;

pub use form::{Form, PlannedPlanet, excerpt};
pub use presets::{matching_preset, preset_names};
pub use resolve::{Key, Resolved};

use crate::{
    Error,
    world::{Chain, World},
};
use serde_json::Value;
use std::{fs::File, io::Read, path::Path, sync::Arc};

/// Typed into the game's console, this copies a complete configuration.
pub const CONSOLE_LINE: &str = "copy(JSON.stringify({...df.getContractConstants(), \
    worldRadius: df.getWorldRadius(), innerRadius: df.getInnerRadius?.()}, \
    (k, v) => typeof v === 'bigint' ? v.toString() : v))";

const MAX_BYTES: u64 = 16_000_000;

/// The advice that follows any configuration that cannot give the whole universe.
pub fn console_advice() -> String {
    format!("Run this line in the game's browser console, and save what it copies:\n\n    {CONSOLE_LINE}")
}

/// A key's name without case or punctuation, so that `planetHashKey` is `PLANETHASH_KEY`.
fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_uppercase).collect()
}

/// Keys and values as they were given, not yet checked.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where they came from, for messages.
    pub source: String,
    /// The rule set, unless it is to be detected.
    pub rules: Option<String>,
    pub chain: Arc<Chain>,
    /// Keys whose values were assumed when these settings were first resolved.
    pub assumed: Vec<String>,
    /// Whether this is a running game's own account of itself, in which no default applies.
    pub is_dump: bool,
    /// One key may appear under several spellings.
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    spelling: String,
    folded: String,
    value: Value,
    /// Whether the user named this key on its own, so that it must be one that dfmap uses.
    chosen: bool,
}

impl Settings {
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    /// Checks every value, and builds the world that they describe.
    pub fn into_world(self) -> Result<World, Error> {
        World::new(self)
    }

    pub fn from_file(path: &Path) -> Result<Self, Error> {
        Self::read(File::open(path).map_err(Error::file(path))?, &path.display().to_string())
    }

    /// Reads a configuration in any form, which its content decides.
    pub fn read(reader: impl Read, source: &str) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::file(source))?;
        let mut settings = Self::new(source);
        let read = match bytes.len() as u64 {
            ..=MAX_BYTES => {
                text::document(&bytes).and_then(|document| shapes::collect(document, &mut settings))
            }
            _ => Err("it is larger than 16 MB, so it is no configuration".into()),
        };
        read.map_err(|problem| Error::Config(format!("{source}: {problem}")))?;
        Ok(settings)
    }

    /// Adds a value beside any that the key has. They must then agree.
    pub fn add(&mut self, key: &str, value: Value) {
        self.entries.push(Entry { spelling: key.into(), folded: fold(key), value, chosen: false });
    }

    pub fn replace(&mut self, key: &str, value: Value) {
        self.remove(key);
        self.add(key, value);
    }

    /// Applies `--set KEY=VALUE`.
    pub fn set_text(&mut self, key: &str, text: &str) {
        let moves_the_rim = [
            "WORLD_RADIUS_MIN",
            "WORLD_RADIUS_LOCKED",
            "TARGET4_RADIUS",
            "INITIAL_WORLD_RADIUS",
            "PLAYERS_JOINED",
        ];
        if moves_the_rim.iter().any(|name| fold(name) == fold(key)) {
            // A radius that was stated earlier would hide the change.
            self.entries.retain(|entry| entry.chosen || entry.folded != fold("WORLD_RADIUS"));
        }
        self.remove(key);
        self.entries.push(Entry {
            spelling: key.trim().into(),
            folded: fold(key),
            value: text::value(text),
            chosen: true,
        });
    }

    fn remove(&mut self, key: &str) {
        let folded = fold(key);
        self.entries.retain(|entry| entry.folded != folded);
        self.assumed.retain(|name| fold(name) != folded);
    }

    fn entries(&self, key: &str) -> impl Iterator<Item = &Entry> {
        let folded = fold(key);
        self.entries.iter().filter(move |entry| entry.folded == folded)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries(key).next().is_some()
    }

    /// The planet, space and biome keys, if all are there and well formed.
    pub fn hash_keys(&self) -> Option<[u64; 3]> {
        let key = |name| Form::Int(0, i64::MAX).read(name, &self.entries(name).next()?.value).ok()?.as_u64();
        Some([key("PLANETHASH_KEY")?, key("SPACETYPE_KEY")?, key("BIOMEBASE_KEY")?])
    }
}
