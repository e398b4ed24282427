//! Updates a map's stored world when the user gives the same universe again, from any source.
//!
//! A stored value stays until the user sets another value, gives a newer file, or reads the contract again.

use super::{
    Settings, TODAYS_SIZE_KEYS,
    keys::{ORIGIN_ID, RADIUS_INPUTS, RULES_VERSION},
};
use crate::{
    game::world::{Chain, ListedPlanet, SourceKind, World},
    report::Error,
    text::{excerpt, grouped},
};
use serde_json::Value;
use std::{collections::BTreeSet, fmt, sync::Arc};

const WORLD_RADIUS: &str = "WORLD_RADIUS";
const REVEALED_PLANETS: &str = "revealedPlanets";

/// Whether only a running game or the user can give `key`. If a source lacks such a key, the stored value stays.
fn is_live_key(key: &str) -> bool {
    TODAYS_SIZE_KEYS.contains(&key) || [REVEALED_PLANETS, ORIGIN_ID].contains(&key)
}

/// One thing that differs between two states of a world.
#[derive(Clone, Debug)]
pub struct Change {
    pub name: String,
    pub before: String,
    pub after: String,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, before, after } = self;
        if before == after { write!(f, "{name}") } else { write!(f, "{name} from {before} to {after}") }
    }
}

impl World {
    /// This stored world, brought up to date by `given`, which must be the same universe.
    pub(crate) fn refreshed_by(&self, given: &Self) -> Result<Self, Error> {
        if self.is_other_game_than(given) {
            return Ok(given.clone());
        }
        let mut settings =
            if self.is_as_new_as(given) { self.settings() } else { self.merged_with_newer(given) };
        settings.provenance.overrides.clear();
        for (key, value) in &given.config.provenance.overrides {
            settings.set_text(key, value);
        }
        settings.into_world()
    }

    /// This world with the taken and revealed planets of `later`, if that is a later state of the same game.
    pub(crate) fn with_live_planets_of(&self, later: &Self) -> Result<Option<Self>, Error> {
        if self.chain == later.chain || self.is_other_game_than(later) {
            return Ok(None);
        }
        let mut settings = self.settings();
        settings.chain = later.chain.clone();
        if let Some(revealed) = later.config.values.get(REVEALED_PLANETS) {
            settings.replace(REVEALED_PLANETS, revealed.clone());
        }
        settings.into_world().map(Some)
    }

    /// Whether `given` was read from a different contract. Lobbies that were made from one configuration are
    /// the same universe, but they share no players, radius or taken planets.
    fn is_other_game_than(&self, given: &Self) -> bool {
        let is_read_from_game = given.chain.knows_taken;
        is_read_from_game
            && self.chain.contract().zip(given.chain.contract()).is_some_and(|(ours, theirs)| ours != theirs)
    }

    /// Whether the source of `given` has nothing to add to this world. That is true of a preset, of a file
    /// that was read before, and of an older state of the game.
    fn is_as_new_as(&self, given: &Self) -> bool {
        let digest = &given.config.provenance.file_digest;
        match given.config.provenance.kind {
            SourceKind::Preset => true,
            SourceKind::File if digest.is_some() && *digest == self.config.provenance.file_digest => true,
            SourceKind::File | SourceKind::Map => self.is_later_state_of(given),
            SourceKind::Contract => false,
        }
    }

    /// Whether this world is a later state of the same game than `given`. A game only ever gains touched and
    /// revealed planets, and most worlds only grow. So the state that has fewer planets or a smaller radius
    /// is the older state.
    fn is_later_state_of(&self, given: &Self) -> bool {
        let (ours, theirs) = (&self.chain.taken, &given.chain.taken);
        if !theirs.is_subset(ours) {
            return false;
        }
        if given.chain.knows_taken && theirs.len() < ours.len() {
            return true;
        }
        // A file may not say which game it is from. If its rules differ, it is from another lobby, and its
        // state cannot be compared.
        let is_same = |(key, value): (&String, &Value)| {
            is_live_key(key)
                || [self, given].iter().any(|world| world.config.provenance.user_keys.contains(key))
                || self.config.values.get(key) == Some(value)
        };
        let places = |world: &Self| -> BTreeSet<_> {
            world.params.revealed_planets.iter().map(ListedPlanet::at).collect()
        };
        let (our_places, their_places) = (places(self), places(given));
        let has_fewer_reveals =
            given.config.values.contains_key(REVEALED_PLANETS) && their_places.len() < our_places.len();
        let is_smaller =
            given.reported_radius().zip(self.reported_radius()).is_some_and(|(theirs, ours)| theirs < ours);
        given.config.values.iter().all(is_same)
            && their_places.is_subset(&our_places)
            && (has_fewer_reveals || (is_smaller && self.params.shrink == 0))
    }

    /// The radius that the game reported. A radius that the user set does not count.
    fn reported_radius(&self) -> Option<u32> {
        self.params.world_radius.filter(|_| !self.config.provenance.user_keys.contains(WORLD_RADIUS))
    }

    /// The settings of `newer`, with each stored value that `newer` does not replace.
    fn merged_with_newer(&self, newer: &Self) -> Settings {
        let mut settings = newer.settings();
        let stored = &self.config.provenance;
        for (key, value) in self.config.values.iter().filter(|(key, _)| self.keeps(key, newer)) {
            settings.replace(key, value.clone());
            if stored.user_keys.contains(key) {
                settings.provenance.user_keys.insert(key.clone());
            }
        }
        settings.provenance.file_digest =
            settings.provenance.file_digest.or_else(|| stored.file_digest.clone());

        let (old, new) = (&*self.chain, &*newer.chain);
        settings.chain = Arc::new(Chain {
            address: new.address.clone().or_else(|| old.address.clone()),
            game_url: new.game_url.clone().or_else(|| old.game_url.clone()),
            taken: if new.knows_taken { &new.taken } else { &old.taken }.clone(),
            knows_taken: new.knows_taken || old.knows_taken,
            revealed: if new.address.is_some() { &new.revealed } else { &old.revealed }.clone(),
        });
        settings
    }

    /// Whether this world's value of `key` is kept when the world is refreshed by `newer`.
    fn keeps(&self, key: &str, newer: &Self) -> bool {
        let is_stated = newer.config.values.contains_key(key)
            && !newer.config.assumed.iter().any(|assumed| assumed == key)
            && key != RULES_VERSION;
        if is_live_key(key) {
            let differs = |input: &&str| {
                self.config
                    .values
                    .get(*input)
                    .zip(newer.config.values.get(*input))
                    .is_some_and(|(old, new)| old != new)
            };
            // If a key from which the radius is computed has changed, keeping the stored radius would hide
            // that change.
            let is_outdated = key == WORLD_RADIUS && RADIUS_INPUTS.iter().any(differs);
            return !is_stated && !is_outdated;
        }
        // A contract's rules do not change, so reading them again is no reason to undo what the user set.
        let is_contract = newer.config.provenance.kind == SourceKind::Contract;
        self.config.provenance.user_keys.contains(key) && (!is_stated || is_contract)
    }

    /// What differs in `after`, a later state of this world.
    pub(crate) fn changes_to(&self, after: &Self) -> Vec<Change> {
        let (old, new) = (&self.config.values, &after.config.values);
        let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
        // Only some sources list the stat table and `originId`. So the game has not changed when these keys
        // appear or disappear.
        let is_restated = |key: &str| {
            (key.starts_with("default") || key == ORIGIN_ID) && old.contains_key(key) != new.contains_key(key)
        };
        let differing =
            keys.filter(|key| *key != WORLD_RADIUS && !is_restated(key) && old.get(*key) != new.get(*key));
        let mut changes: Vec<_> = differing
            .filter(|key| {
                [old, new]
                    .iter()
                    .any(|values| values.get(*key).is_some_and(|value| value != &Value::Array(Vec::new())))
            })
            .map(|key| Change { name: key.clone(), before: shown(old.get(key)), after: shown(new.get(key)) })
            .collect();

        let facts = |world: &Self| {
            [
                ("the radius", grouped(world.radius())),
                ("the number of taken planets", grouped(world.chain.taken.len() as u64)),
                ("the game's address", world.game_url().unwrap_or("unknown").into()),
            ]
        };
        let both = facts(self).into_iter().zip(facts(after)).filter(|(before, after)| before != after);
        changes.extend(both.map(|((name, before), (_, after))| Change { name: name.into(), before, after }));
        changes
    }

    /// A sentence that names what has changed in `after`, if anything has. `map` is where this world is stored.
    pub(crate) fn describe_changes(&self, after: &Self, map: impl fmt::Display) -> Option<String> {
        let changes: Vec<_> = self.changes_to(after).iter().map(Change::to_string).collect();
        (!changes.is_empty()).then(|| format!("Changing in {map}: {}.", changes.join("; ")))
    }
}

fn shown(value: Option<&Value>) -> String {
    match value {
        None => "none".into(),
        Some(Value::Array(planets)) if planets.iter().all(Value::is_object) => {
            format!("{} listed", planets.len())
        }
        Some(value) => excerpt(value),
    }
}
