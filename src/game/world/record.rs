//! A world's configuration as keys and values. This is the form in which it is shown, stored and compared.

use super::World;
use crate::{report::Warning, text::excerpt};
use serde_json::{Map, Value};
use sha3::{Digest, Keccak256};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug)]
pub struct ConfigRecord {
    /// Where the configuration was read from. Messages use this name.
    pub source: String,
    /// Every value, after it was checked and converted to its standard form.
    pub values: Map<String, Value>,
    /// The keys that were not given, and took a default.
    pub assumed: Vec<String>,
    /// The assumed keys whose defaults may well be wrong, and that affect the map.
    pub assumed_map_keys: Vec<&'static str>,
    /// The keys that decide where planets are and what they are. Two worlds that have the same fork and agree
    /// on these keys are the same universe, and can share a map.
    pub universe_keys: Vec<&'static str>,
    pub provenance: Provenance,
}

/// Where a world's values came from. This decides which values win when the world is combined with the world
/// that a map has stored.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    pub kind: SourceKind,
    /// Identifies the contents of the last file that gave values.
    pub file_digest: Option<String>,
    /// The keys whose values the user set, in this run or in an earlier one.
    pub user_keys: BTreeSet<String>,
    /// Each key and value that the user has set since the source was read, in order and as typed.
    pub overrides: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SourceKind {
    Preset,
    #[default]
    File,
    Contract,
    Map,
}

impl World {
    /// The keys that took a default, and that decide the planets, the radius or the spawn band.
    #[doc(hidden)]
    pub fn assumed_map_keys(&self) -> Vec<&str> {
        self.config.assumed_map_keys.clone()
    }

    /// A warning that names the [`Self::assumed_map_keys`], if there are any.
    #[doc(hidden)]
    pub fn assumed_keys_warning(&self) -> Option<Warning> {
        let keys: Vec<String> = self.config.assumed_map_keys.iter().map(|&key| key.into()).collect();
        (!keys.is_empty()).then_some(Warning::AssumedKeys { keys })
    }

    fn universe(&self) -> BTreeMap<&str, Value> {
        let with_value = |&key: &&'static str| Some((key, self.config.values.get(key)?.clone()));
        let mut universe: BTreeMap<_, _> = self.config.universe_keys.iter().filter_map(with_value).collect();
        universe.insert("rules", self.fork.name.into());
        // Old files write "no cap" as 256.
        universe.entry("MAX_NATURAL_PLANET_LEVEL").and_modify(|cap| *cap = cap.as_u64().min(Some(9)).into());
        universe
    }

    /// A short name for the universe. Maps are named by it, so it never changes between releases.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> String {
        let text: String = self.universe().iter().map(|(key, value)| format!("{key}={value}\n")).collect();
        hex::encode(&Keccak256::digest(text)[..4])
    }

    /// Describes each key that makes `other` a different universe, with the key's value in both worlds.
    #[doc(hidden)]
    pub fn differences(&self, other: &Self) -> Vec<String> {
        self.differences_apart_from(other, &[])
    }

    /// Like [`Self::differences`], but leaves out the keys in `ignored`.
    pub(crate) fn differences_apart_from(&self, other: &Self, ignored: &[&str]) -> Vec<String> {
        let ours = self.universe();
        let theirs = other.universe();
        let keys = ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key)));
        let show = |value: Option<&Value>| value.map_or("unset".into(), excerpt);
        keys.filter(|key| !ignored.contains(key) && ours.get(*key) != theirs.get(*key))
            .map(|key| format!("{key} is {}, not {}", show(ours.get(key)), show(theirs.get(key))))
            .collect()
    }
}
