//! Hints for questions about spawning that have no answer.

use crate::{
    cli::{output::region_flags, suggest::Suggestions},
    report::{Shortage, SpawnError},
};

/// Words to add to a hint, if scanning more could help.
pub fn or_scan_more(could_help: bool) -> &'static str {
    if could_help { ", or scan more with `dfmap explore`" } else { "" }
}

/// Advice on giving a lobby more homes to choose from. It names only the flags whose values can still be
/// lowered.
pub fn for_lobby(can_lower_apart: bool, can_lower_players: bool, could_scan_more: bool) -> String {
    let advice = match (can_lower_apart, can_lower_players) {
        (true, true) => "lower --apart or --players",
        (true, false) => "lower --apart",
        (false, true) => "lower --players",
        (false, false) => "allow more homes, or add or move spawn planets",
    };
    format!("{advice}{}", or_scan_more(could_scan_more))
}

pub fn hint(error: &SpawnError) -> Option<String> {
    Some(match error {
        SpawnError::NoSpawnArea { .. } => {
            "a larger --world-radius may reach a spawn area, and `dfmap keys` finds terrain that has one. To scan this \
             world anyway, run `dfmap explore --all`".into()
        }
        SpawnError::SpawnAreaNotFound => "give a longer --time, to search further".into(),
        SpawnError::NoSpawnPlanets => "use the lobby's own file, or the world file that `dfmap explore --help` describes".into(),
        SpawnError::NoRankedHome(shortage) => for_shortage(*shortage, None)?,
        SpawnError::ChosenByHand => "`dfmap spawn` lists the planets to choose from".into(),
        SpawnError::NotScanned { needed, .. } => format!("run `dfmap scan` with {}", region_flags(*needed)),
        SpawnError::TeamDoesNotFit { is_limited_by_distance, apart, could_scan_more, .. } => {
            let advice = match (is_limited_by_distance, apart) {
                (false, _) => "lower --team",
                (true, 0) => "raise --spread or lower --team",
                (true, _) => "raise --spread or lower --apart",
            };
            format!("{advice}{}", or_scan_more(*could_scan_more))
        }
        SpawnError::LobbyDoesNotFit { players, found, ranked, apart, could_scan_more } => {
            for_lobby(*apart > 0 && ranked >= players, *found >= 2, *could_scan_more)
        }
        _ => return None,
    })
}

pub fn for_shortage(shortage: Shortage, suggestions: Option<&Suggestions>) -> Option<String> {
    match shortage {
        Shortage::NoneAllowed => Some("--near, --within and --avoid limit where homes may be".into()),
        Shortage::NeedsNotMet => {
            Some("ask --needs for fewer planets or a greater distance. Only scanned planets count".into())
        }
        Shortage::NoneScanned | Shortage::SurroundingsNotScanned { .. } => {
            Some(suggestions.map_or("run `dfmap explore` to scan more".into(), Suggestions::explore_advice))
        }
        _ => None,
    }
}
