//! The fields of a world file that describe a running game, and not its rules: `gameUrl` and `touchedIds`.

use super::{Settings, form::Form, number};
use crate::{game::world::GameUrl, report::Warning, text::excerpt};
use serde_json::Value;
use std::sync::Arc;

pub const GAME_URL: &str = "gameUrl";
const TOUCHED_IDS: &str = "touchedIds";
/// The keys that say how large a world is today. They change during a game, and it stays the same game.
pub const TODAYS_SIZE_KEYS: [&str; 3] = ["WORLD_RADIUS", "INNER_RADIUS", "PLAYERS_JOINED"];

/// Moves `touchedIds` from the keys to the chain's state.
pub fn take_touched_ids(settings: &mut Settings) -> Result<(), String> {
    for entry in settings.take(TOUCHED_IDS) {
        let ids = match entry.value {
            Value::Null => continue,
            Value::Array(ids) => ids,
            other => return Err(format!("{TOUCHED_IDS} is {}, but must be a list of ids", excerpt(&other))),
        };
        let chain = Arc::make_mut(&mut settings.chain);
        chain.knows_taken = true;
        for (index, id) in ids.into_iter().enumerate() {
            chain.taken.insert(number::location_id(&id).ok_or_else(|| {
                format!("{TOUCHED_IDS}[{index}] is {}, but must be {}", excerpt(&id), Form::Id.describe())
            })?);
        }
    }
    Ok(())
}

/// Moves `gameUrl` from the keys to the chain's state. An unusable address in a file causes only a warning,
/// because the file still describes a world.
pub fn take_game_url(settings: &mut Settings) -> Result<(), String> {
    for entry in settings.take(GAME_URL).into_iter().filter(|entry| !entry.value.is_null()) {
        let text = entry.value.as_str().unwrap_or_default();
        let url = if entry.is_override { text.parse() } else { GameUrl::of_running_game(text) };
        match url {
            Ok(url) => Arc::make_mut(&mut settings.chain).game_url = Some(url),
            Err(problem) if entry.is_override => return Err(format!("{GAME_URL}: {problem}")),
            Err(problem) => settings.warnings.push(Warning::UnusableGameUrl { problem }),
        }
    }
    Ok(())
}
