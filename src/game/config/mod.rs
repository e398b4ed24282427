//! Reads a world from any text that a player may hold.
//!
//! The work has these steps:
//!
//! 1. `text` parses the bytes into a document.
//!
//! 2. `find_keys` finds the keys in the document, and collects them in [`Settings`].
//!
//! 3. `detect` decides the fork, its version and the hash.
//!
//! 4. `resolve` checks each of the fork's `keys` against its `form`, and fills in the missing keys.
//!
//! 5. `refresh` combines the result with the world that a map has stored.

mod console;
mod detect;
mod empire_file;
mod find_keys;
mod form;
pub mod keys;
mod live;
mod number;
mod planet_list;
mod presets;
#[cfg(not(target_family = "wasm"))]
mod refresh;
mod resolve;
mod settings;
mod text;
mod unknown_keys;

pub use crate::text::excerpt;
pub use console::{CONSOLE_LINE, EMPIRE_LINE};
pub use detect::predates_junk;
pub use form::Form;
pub use keys::{ForkKeys, HASH_KEYS, Key};
pub use live::{GAME_URL, TODAYS_SIZE_KEYS};
pub use number::unambiguous_decimal;
pub use presets::{matching_preset, preset_names, similar_preset};
pub use settings::Settings;

use crate::{
    game::world::{Params, World},
    report::{ConfigProblem, Error, SourceError},
};
use serde::Deserialize;

/// A key's name without case or punctuation, so that `planetHashKey` is `PLANETHASH_KEY`.
fn fold(name: &str) -> String {
    folded(name).collect()
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_uppercase)
}

impl World {
    /// A played round, such as `round5`.
    pub fn preset(name: &str) -> Result<Self, Error> {
        let unknown = || SourceError::UnknownPreset { name: name.into(), presets: preset_names().collect() };
        Settings::preset(name).ok_or_else(unknown)?.into_world()
    }

    /// A configuration in any form that players hold: `darkforest.toml`, a lobby's JSON, a console
    /// dump or `df.config.toml`.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Settings::read(text.as_bytes(), "the configuration")?.into_world()
    }

    /// This world with one key changed, such as `("PLANET_RARITY", "4096")`. It keeps its version of the rules.
    pub fn with(&self, key: &str, value: &str) -> Result<Self, Error> {
        let mut settings = self.settings();
        settings.set_text(key, value);
        settings.into_world()
    }

    /// Settings from which this world can be built again.
    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::new(&self.config.source);
        settings.rules = Some(self.fork.name.into());
        settings.chain = self.chain.clone();
        settings.provenance = self.config.provenance.clone();
        settings.assumed = self.config.assumed.clone();
        for (key, value) in &self.config.values {
            settings.add(key, value.clone());
        }
        settings
    }
}

impl Settings {
    /// Checks every value, and builds the world that they describe.
    pub fn into_world(self) -> Result<World, Error> {
        let source = self.source.clone();
        self.build().map_err(|problem| Error::config(&source, problem))
    }

    fn build(mut self) -> Result<World, ConfigProblem> {
        live::take_game_url(&mut self)?;
        let (fork, version) = detect::fork_version_and_hash(&mut self)?;
        unknown_keys::check(&mut self, fork)?;
        let record = resolve::record(&self, fork)?;
        let params = Params::deserialize(&record.values).map_err(|error| error.to_string())?;
        World::new(fork, version, params, record, self.chain, self.warnings)
    }
}
