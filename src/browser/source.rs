//! Reading the world that a player chose, and describing it to the page.

use super::files::refuse_database;
use crate::{Error, config::Settings, pasted, sim::Goal, view::WorldData, world::World};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;

/// Text that is longer than this is no preset's name and no address.
const LONGEST_NAME: usize = 2000;

#[derive(Deserialize)]
pub struct Source {
    /// The file's name, or none for text that was pasted.
    file: Option<String>,
    /// Today's radius, as it was typed.
    radius: Option<String>,
}

impl Source {
    /// The world in `bytes`, which are a configuration or a preset's name. Its name is the one that the command gives.
    pub fn read(&self, bytes: &[u8]) -> Result<(World, String), Error> {
        let source = self.file.as_deref().unwrap_or("the pasted text");
        refuse_database(source, bytes)?;
        let short_text = if bytes.len() <= LONGEST_NAME { pasted::text(bytes) } else { String::new() };
        let word = short_text.trim();
        if !word.contains(char::is_whitespace)
            && ["0x", "http://", "https://"].iter().any(|start| word.starts_with(start))
        {
            return Err(Error::Config(
                "reading a contract needs an Ethereum node, and this page sends nothing anywhere. Run the console \
                 line in the game, and paste what it copies"
                    .into(),
            ));
        }
        let preset = Settings::preset(word);
        let preset_name = preset.as_ref().map(|settings| settings.source.clone());
        let mut settings = preset.map_or_else(|| Settings::read(bytes, source), Ok)?;
        if let Some(radius) = &self.radius {
            settings.set_text("WORLD_RADIUS", radius);
        }
        let world = settings.into_world()?;
        let stem =
            self.file.as_deref().and_then(|file| Path::new(file).file_stem()?.to_str()).unwrap_or("world");
        let name = preset_name.unwrap_or_else(|| format!("{stem}-{}", world.fingerprint()));
        Ok((world, name))
    }
}

pub fn describe(world: &World, name: &str) -> Value {
    let scored = Goal::scored_in(world);
    let goals = Goal::ALL.into_iter().filter(|&goal| goal != Goal::Target || world.is_race());
    let describe_goal = |goal: Goal| json!({"name": goal, "isScored": scored.contains(&goal)});
    let warnings = world.warnings().map(String::from).chain(world.assumed_keys_warning());
    json!({
        "world": WorldData::new(world, name),
        "universe": world.fingerprint(),
        "hash": world.hash().to_string(),
        "warnings": warnings.collect::<Vec<_>>(),
        "goals": goals.map(describe_goal).collect::<Vec<_>>(),
        "usualGoal": Goal::default_for(world),
        "version": env!("CARGO_PKG_VERSION"),
    })
}
