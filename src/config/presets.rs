//! The played rounds, compiled in from `maps/worlds/`.

use crate::{config::Settings, world::World};

struct Preset {
    name: &'static str,
    rules: &'static str,
    /// Configuration files, each overriding those before it.
    layers: &'static [&'static str],
}

macro_rules! preset {
    ($name:literal, $rules:literal $(, $common:literal)?) => {
        Preset {
            name: $name,
            rules: $rules,
            layers: &[
                include_str!("../../maps/worlds/common/all.toml"),
                $(include_str!(concat!("../../maps/worlds/common/", $common, ".toml")),)?
                include_str!(concat!("../../maps/worlds/", $name, ".toml")),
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
];

pub fn preset_names() -> impl Iterator<Item = &'static str> {
    PRESETS.iter().map(|preset| preset.name)
}

/// The first preset whose world passes `test`.
pub fn matching_preset(test: impl Fn(&World) -> bool) -> Option<&'static str> {
    preset_names().find(|name| World::preset(name).is_ok_and(|world| test(&world)))
}

impl Settings {
    pub fn preset(name: &str) -> Option<Self> {
        let preset = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))?;
        let mut settings = Self::new(preset.name);
        for layer in preset.layers {
            for (key, value) in
                toml::from_str::<serde_json::Map<_, _>>(layer).expect("presets are valid TOML")
            {
                settings.replace(&key, value);
            }
        }
        settings.rules = Some(preset.rules.into());
        Some(settings)
    }
}
