//! Keys and values as they were given, not yet checked.

use super::{
    detect, find_keys, fold,
    form::Form,
    keys::{HASH_KEYS, RADIUS_INPUTS},
    live, text,
};
use crate::{
    game::world::{Chain, Provenance},
    report::{ConsoleFile, Error, Warning},
    text::excerpt,
};
use serde_json::Value;
use sha3::{Digest, Keccak256};
use std::{
    fmt::{self, Write},
    io::Read,
    sync::Arc,
};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Where the settings came from. Messages use this name.
    pub source: String,
    /// The name of the fork. If this is `None`, the fork is detected.
    pub rules: Option<String>,
    pub chain: Arc<Chain>,
    pub provenance: Provenance,
    /// Keys whose values were assumed when these settings were first read.
    pub assumed: Vec<String>,
    /// Whether the settings are a console dump from a running game. A running game states every key that it
    /// has, so no defaults apply.
    pub is_dump: bool,
    pub(crate) warnings: Vec<Warning>,
    /// The three hash keys as they were before the user changed any key.
    pub(super) original_hash_keys: Option<[u64; 3]>,
    /// One key may appear under several spellings.
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub spelling: String,
    pub folded: String,
    pub value: Value,
    /// Whether the user set this key explicitly, and so expects it to have an effect.
    pub is_override: bool,
}

impl Settings {
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    /// Reads a configuration in any supported format. The format is recognised from the content.
    pub fn read(reader: impl Read, source: &str) -> Result<Self, Error> {
        let mut settings = Self::new(source);
        let document = text::read(reader, source, ConsoleFile::World)?;
        settings.provenance.file_digest = Some(digest(&document));
        find_keys::collect(document, &mut settings).map_err(|problem| Error::config(source, problem))?;
        live::take_touched_ids(&mut settings).map_err(|problem| Error::config(source, problem))?;
        detect::drop_mock_origin_id(&mut settings);
        Ok(settings)
    }

    /// Adds a value without removing any value that the key already has. All of a key's values must agree.
    pub fn add(&mut self, key: &str, value: Value) {
        self.entries.push(Entry { spelling: key.into(), folded: fold(key), value, is_override: false });
    }

    pub fn replace(&mut self, key: &str, value: Value) {
        self.remove(key);
        self.add(key, value);
    }

    /// Gives a key a value that the configuration did not state.
    pub(crate) fn assume(&mut self, key: &str, value: Value) {
        self.replace(key, value);
        self.assumed.push(key.into());
    }

    /// Overrides a key with a value as a person types it.
    pub fn set_text(&mut self, key: &str, text: &str) {
        if self.original_hash_keys.is_none() {
            self.original_hash_keys = self.hash_keys();
        }
        let folded = fold(key);
        if RADIUS_INPUTS.iter().any(|name| fold(name) == folded) && !self.is_override("WORLD_RADIUS") {
            // The radius is computed from this key, so a radius that was stated earlier would hide the
            // change.
            self.remove("WORLD_RADIUS");
        }
        self.remove(key);
        self.provenance.overrides.push((key.into(), text.into()));
        self.entries.push(Entry {
            spelling: key.trim().into(),
            folded,
            value: text::value(text),
            is_override: true,
        });
    }

    pub(super) fn remove(&mut self, key: &str) {
        let folded = fold(key);
        self.entries.retain(|entry| entry.folded != folded);
        self.assumed.retain(|name| fold(name) != folded);
    }

    /// Removes a key, and returns its entry for each spelling under which it was given.
    pub(super) fn take(&mut self, key: &str) -> Vec<Entry> {
        let folded = fold(key);
        self.entries.extract_if(.., |entry| entry.folded == folded).collect()
    }

    pub(crate) fn entries(&self, key: &str) -> impl Iterator<Item = &Entry> {
        let folded = fold(key);
        self.entries.iter().filter(move |entry| entry.folded == folded)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries(key).next().is_some()
    }

    pub(super) fn is_override(&self, key: &str) -> bool {
        self.entries(key).any(|entry| entry.is_override)
    }

    /// A key's value in its standard form, if the key is given.
    pub(crate) fn value(&self, key: &str, form: Form) -> Result<Option<Value>, String> {
        let mut found: Option<(&str, Value)> = None;
        for entry in self.entries(key) {
            let value = form.read(&entry.spelling, &entry.value)?;
            if let Some((spelling, other)) = found.filter(|(_, other)| *other != value) {
                return Err(format!(
                    "{spelling} is {}, but {} is {}. These are two spellings of the same key, so remove one of them",
                    excerpt(&other),
                    entry.spelling,
                    excerpt(&value)
                ));
            }
            found = Some((&entry.spelling, value));
        }
        Ok(found.map(|(_, value)| value))
    }

    /// A key's value, if it is given and is a whole number from zero up.
    pub(crate) fn number(&self, key: &str) -> Option<u64> {
        self.value(key, Form::Int(0, i64::MAX)).ok()??.as_u64()
    }

    /// The planet, space and biome keys, if all are there and well formed.
    pub(crate) fn hash_keys(&self) -> Option<[u64; 3]> {
        let [planet, space, biome] = HASH_KEYS.map(|key| self.number(key));
        Some([planet?, space?, biome?])
    }
}

/// The Keccak hash of the document's compact JSON, in hex. Maps store this digest, so it must never change. The JSON
/// is hashed as it is written, because a world file can be 100 MB long.
fn digest(document: &Value) -> String {
    struct Hasher(Keccak256);

    impl Write for Hasher {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.update(text);
            Ok(())
        }
    }

    let mut hasher = Hasher(Keccak256::new());
    write!(hasher, "{document}").expect("hashing cannot fail");
    hex::encode(hasher.0.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_of_a_file_is_that_of_its_compact_json() {
        let settings = Settings::read("b = 'é'\na = [1, 2.5]".as_bytes(), "a file").unwrap();
        let expected = hex::encode(Keccak256::digest(r#"{"a":[1,2.5],"b":"é"}"#));
        assert_eq!(settings.provenance.file_digest, Some(expected));
    }
}
