//! Finds and loads presets. Each fork lists its own presets, whose files are compiled in from `maps/worlds/`.

use super::Settings;
use crate::{
    game::{
        forks::{Scoring, presets},
        world::{SourceKind, World},
    },
    report::Warning,
};
use std::cmp::Reverse;

pub fn preset_names() -> impl Iterator<Item = &'static str> {
    presets().map(|(_, preset)| preset.name)
}

/// The preset whose name starts with `text`, or of whose name `text` is a misspelling.
pub fn similar_preset(text: &str) -> Option<&'static str> {
    let edits = |name: &str| if name.starts_with(text) { 0 } else { strsim::damerau_levenshtein(name, text) };
    // If several names are equally close, this takes the last, which is the newest round.
    preset_names().filter(|name| edits(name) <= 2).max_by_key(|name| Reverse(edits(name)))
}

/// The first preset whose world passes `test`.
pub fn matching_preset(test: impl Fn(&World) -> bool) -> Option<&'static str> {
    preset_names().find(|name| World::preset(name).is_ok_and(|world| test(&world)))
}

impl World {
    /// What this world's leaderboard counted, if its fork always scores the same way, or if the world has the
    /// version and the hash keys of a played round.
    pub(crate) fn scoring(&self) -> Option<Scoring> {
        let is_same_round =
            |round: Self| round.version == self.version && round.params.keys() == self.params.keys();
        let mut presets = self.fork.presets.iter();
        self.fork
            .scoring
            .or_else(|| presets.find(|preset| Self::preset(preset.name).is_ok_and(is_same_round))?.scoring)
    }
}

impl Settings {
    pub fn preset(name: &str) -> Option<Self> {
        let (fork, preset) = presets().find(|(_, preset)| preset.name.eq_ignore_ascii_case(name))?;
        let mut settings = Self::new(preset.name);
        for file in preset.files {
            let table: serde_json::Map<_, _> = toml::from_str(file).expect("presets are valid TOML");
            for (key, value) in table {
                settings.replace(&key, value);
            }
        }
        settings.rules = Some(fork.name.into());
        settings.provenance.kind = SourceKind::Preset;
        if preset.is_unconfirmed {
            settings.warnings.push(Warning::UnconfirmedPreset { preset: preset.name });
        }
        Some(settings)
    }
}
