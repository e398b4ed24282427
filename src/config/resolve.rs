//! Checks settings against a rule set's keys, and fills in what the game would.

use super::{Form, PlannedPlanet, Settings, console_advice, excerpt, fold};
use crate::world::{Chain, rules::RuleSet};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use std::{collections::BTreeMap, sync::Arc};

/// One key of a configuration.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    form: Form,
    absent: Absent,
    /// Whether it decides where planets are or what they are, so that a map cannot change it.
    universe: bool,
}

/// What it means when a key is not given. Values are JSON.
#[derive(Clone, Copy, Debug)]
enum Absent {
    Error,
    Unset,
    /// The default of the game's deployment script. A running game always states its own.
    Default(&'static str),
    /// What holds in the versions that have no such key.
    Implied(&'static str),
}

impl Key {
    pub const fn required(name: &'static str, form: Form) -> Self {
        Self { name, form, absent: Absent::Error, universe: false }
    }

    pub const fn optional(name: &'static str, form: Form) -> Self {
        Self { absent: Absent::Unset, ..Self::required(name, form) }
    }

    pub const fn default(name: &'static str, form: Form, json: &'static str) -> Self {
        Self { absent: Absent::Default(json), ..Self::required(name, form) }
    }

    pub const fn implied(name: &'static str, form: Form, json: &'static str) -> Self {
        Self { absent: Absent::Implied(json), ..Self::required(name, form) }
    }

    pub const fn of_universe(self) -> Self {
        Self { universe: true, ..self }
    }
}

/// Every value of a world, checked and in its plain form.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub source: String,
    pub values: Map<String, Value>,
    /// The keys that were not given, and took a default.
    pub assumed: Vec<String>,
}

impl Settings {
    pub(crate) fn resolve(&self, rule_set: &RuleSet) -> Result<Resolved, String> {
        self.check_unknown_keys(rule_set)?;
        let mut resolved =
            Resolved { source: self.source.clone(), values: Map::new(), assumed: self.assumed.clone() };
        for key in rule_set.keys() {
            if let Some(value) = self.given(key)? {
                resolved.values.insert(key.name.into(), value);
            } else if let Some(json) = self.assumption(key, rule_set)? {
                resolved
                    .values
                    .insert(key.name.into(), serde_json::from_str(json).expect("defaults are JSON"));
                resolved.assumed.push(key.name.into());
            }
        }
        Ok(resolved)
    }

    fn given(&self, key: &Key) -> Result<Option<Value>, String> {
        let mut found: Option<(&str, Value)> = None;
        for entry in self.entries(key.name) {
            let value = key.form.read(&entry.spelling, &entry.value)?;
            if let Some((spelling, other)) = found.filter(|(_, other)| *other != value) {
                let (first, second) = (excerpt(&other), excerpt(&value));
                return Err(format!(
                    "{spelling} is {first}, but {} is {second}: they are one key, so remove one",
                    entry.spelling
                ));
            }
            found = Some((&entry.spelling, value));
        }
        Ok(found.map(|(_, value)| value))
    }

    fn assumption(&self, key: &Key, rule_set: &RuleSet) -> Result<Option<&'static str>, String> {
        let before_round_5 =
            !self.has("WORLD_RADIUS_MIN") && (self.has("TARGET4_RADIUS") || self.has("INITIAL_WORLD_RADIUS"));
        let missing = format!("{} is missing: it must be {}", key.name, key.form.describe());
        Ok(Some(match (key.name, key.absent) {
            ("SPACE_JUNK_ENABLED", _) if self.is_dump || self.has("TARGET4_RADIUS") => "false",
            ("TARGET4_RADIUS", _) if before_round_5 => "800",
            ("INITIAL_WORLD_RADIUS", _) if before_round_5 => "8000",
            ("WORLD_RADIUS_MIN", Absent::Unset)
                if !before_round_5 && !self.is_dump && !self.has("WORLD_RADIUS") =>
            {
                "6000"
            }
            (_, Absent::Unset) => return Ok(None),
            (_, Absent::Implied(json)) => json,
            (_, Absent::Default(json)) if rule_set.has_defaults && !self.is_dump => json,
            _ if self.is_dump => return Err(format!("{missing}. {}", console_advice())),
            (_, Absent::Default(_)) => {
                return Err(format!("{missing}, since the {} rules have no defaults", rule_set.name));
            }
            (_, Absent::Error) => return Err(missing),
        }))
    }

    /// Files are full of keys that do not concern a map, so an unknown one is refused only if it
    /// was set on purpose, or looks like a slip for one that is missing.
    fn check_unknown_keys(&self, rule_set: &RuleSet) -> Result<(), String> {
        let known: Vec<_> = rule_set.keys().map(|key| (key.name, fold(key.name))).collect();
        // These tell rule sets apart, so a slip in one leads to the wrong rules.
        let telling: Vec<_> = RuleSet::ALL
            .iter()
            .flat_map(|other| other.telling_keys)
            .map(|&name| (name, fold(name)))
            .collect();
        let missing: Vec<_> = known.iter().chain(&telling).filter(|(name, _)| !self.has(name)).collect();
        for entry in &self.entries {
            if known.iter().any(|(_, folded)| *folded == entry.folded) {
                continue;
            }
            let nearest = |names: &mut dyn Iterator<Item = &(&'static str, String)>, most: usize| {
                let close = names.filter(|(_, folded)| folded.len().abs_diff(entry.folded.len()) <= most);
                let distances =
                    close.map(|(name, folded)| (strsim::damerau_levenshtein(folded, &entry.folded), *name));
                distances.filter(|(distance, name)| (1..=most.min(name.len() / 4)).contains(distance)).min()
            };
            let suggestion = match entry.chosen {
                true => nearest(&mut known.iter(), 4),
                false => nearest(&mut missing.iter().copied(), 2),
            };
            match suggestion {
                Some((_, name)) => {
                    return Err(format!("{} is not a key. Did you mean {name}?", entry.spelling));
                }
                None if entry.chosen => {
                    return Err(format!(
                        "{} is not a key of the {} rules: `dfmap info` lists them",
                        entry.spelling, rule_set.name
                    ));
                }
                None => {}
            }
        }
        Ok(())
    }
}

impl Resolved {
    /// The values that `T` has fields for.
    pub fn typed<T: DeserializeOwned>(&self) -> Result<T, String> {
        T::deserialize(&self.values).map_err(|error| error.to_string())
    }

    pub fn settings(&self, rules: &str, chain: Arc<Chain>) -> Settings {
        let mut settings = Settings {
            rules: Some(rules.into()),
            chain,
            assumed: self.assumed.clone(),
            ..Settings::new(&self.source)
        };
        for (key, value) in &self.values {
            settings.add(key, value.clone());
        }
        settings
    }

    pub(crate) fn universe(&self, rule_set: &RuleSet) -> BTreeMap<&'static str, Value> {
        let keys = rule_set.keys().filter(|key| key.universe);
        keys.filter_map(|key| Some((key.name, self.values.get(key.name)?.clone()))).collect()
    }

    pub(crate) fn planned_planets(&self, rule_set: &RuleSet) -> Result<Vec<PlannedPlanet>, String> {
        let lists = rule_set.keys().filter(|key| matches!(key.form, Form::Planets));
        let planets = lists.filter_map(|key| self.values.get(key.name)?.as_array()).flatten();
        planets.map(|planet| PlannedPlanet::deserialize(planet).map_err(|error| error.to_string())).collect()
    }
}
