//! The played rounds, compiled in from `maps/worlds/`.

use super::Settings;
use crate::game::world::{SourceKind, World};
use std::cmp::Reverse;

struct Preset {
    name: &'static str,
    rules: &'static str,
    /// Configuration files, each overriding those before it.
    files: &'static [&'static str],
}

macro_rules! preset {
    ($name:literal, $rules:literal $(, $common:literal)?) => {
        Preset {
            name: $name,
            rules: $rules,
            files: &[
                include_str!("../../../maps/worlds/common/all.toml"),
                $(include_str!(concat!("../../../maps/worlds/common/", $common, ".toml")),)?
                include_str!(concat!("../../../maps/worlds/", $name, ".toml")),
            ],
        }
    };
}

const PRESETS: &[Preset] = &[
    preset!("round1", "official"),
    preset!("round2", "official"),
    preset!("round3", "official"),
    preset!("round4", "official"),
    preset!("round5", "official"),
    preset!("arena", "arena"),
    preset!("ares-v0.1.1", "ares"),
    preset!("ares-v0.1.2", "ares", "ares"),
    preset!("ares-v0.1.3", "ares", "ares"),
    preset!("ares-v0.1.4", "ares", "ares"),
    preset!("ares-v0.1.5", "ares", "ares"),
    preset!("mud-v0.1.1", "punk", "punk"),
    preset!("mud-v0.1.2", "punk", "punk"),
    preset!("mud-v0.1.3", "punk", "punk"),
    preset!("mud-v0.1.4", "punk", "punk"),
    preset!("punk-r1", "punk", "punk"),
    preset!("aztec", "aztec"),
];

pub fn preset_names() -> impl Iterator<Item = &'static str> {
    PRESETS.iter().map(|preset| preset.name)
}

/// The preset that `text` is a misspelling or the start of.
pub fn similar_preset(text: &str) -> Option<&'static str> {
    let edits = |name: &str| if name.starts_with(text) { 0 } else { strsim::damerau_levenshtein(name, text) };
    // Of equals, this takes the last, which is the newest.
    preset_names().filter(|name| edits(name) <= 2).max_by_key(|name| Reverse(edits(name)))
}

/// The first preset whose world passes `test`.
pub fn matching_preset(test: impl Fn(&World) -> bool) -> Option<&'static str> {
    preset_names().find(|name| World::preset(name).is_ok_and(|world| test(&world)))
}

impl Settings {
    pub fn preset(name: &str) -> Option<Self> {
        let preset = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))?;
        let mut settings = Self::new(preset.name);
        for file in preset.files {
            let table: serde_json::Map<_, _> = toml::from_str(file).expect("presets are valid TOML");
            for (key, value) in table {
                settings.replace(&key, value);
            }
        }
        settings.rules = Some(preset.rules.into());
        settings.provenance.kind = SourceKind::Preset;
        if preset.name == "aztec" {
            settings.warnings.push("the aztec preset has the contracts' compiled defaults, which no live season has confirmed. For a season's own values, download its world file from the game's console".into());
        }
        Some(settings)
    }
}
