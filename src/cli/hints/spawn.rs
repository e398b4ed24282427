//! Hints for questions about spawning that have no answer.

use crate::{
    cli::{output::region_flags, suggest::Suggestions},
    report::{Shortage, SpawnError},
};

/// The end of a hint, if scanning more could help.
pub fn or_scan_more(could_help: bool) -> &'static str {
    if could_help { ", or scan more with `dfmap explore`" } else { "" }
}

/// What could give a lobby more choice. It names only the flags that can go lower.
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
            "a larger --world-radius may reach some, and `dfmap keys` finds terrain that has it. `dfmap explore --all` scans the world all the same".into()
        }
        SpawnError::SpawnAreaNotFound => "a longer --time searches further".into(),
        SpawnError::NoSpawnPlanets => "a lobby's file lists them, and so does the console line in docs/worlds.md".into(),
        SpawnError::NoRankedHome(shortage) => for_shortage(*shortage, None)?,
        SpawnError::ChosenByHand => "`dfmap spawn` lists the planets to choose from".into(),
        SpawnError::NotScanned { needed, .. } => format!("run `dfmap scan` with {}", region_flags(*needed)),
        SpawnError::TeamDoesNotFit { is_limited_by_distance: false, could_scan_more, .. } => format!("lower --team{}", or_scan_more(*could_scan_more)),
        SpawnError::TeamDoesNotFit { apart: 0, could_scan_more, .. } => format!("raise --spread or lower --team{}", or_scan_more(*could_scan_more)),
        SpawnError::TeamDoesNotFit { could_scan_more, .. } => format!("raise --spread or lower --apart{}", or_scan_more(*could_scan_more)),
        SpawnError::LobbyDoesNotFit { players, found, ranked, apart, could_scan_more } => for_lobby(*apart > 0 && ranked >= players, *found >= 2, *could_scan_more),
        _ => return None,
    })
}

pub fn for_shortage(shortage: Shortage, suggestions: Option<&Suggestions>) -> Option<String> {
    match shortage {
        Shortage::NoneAllowed => {
            Some("homes are taken only from where --near, --within and --avoid allow".into())
        }
        Shortage::NoneScanned | Shortage::SurroundingsNotScanned { .. } => {
            Some(suggestions.map_or("run `dfmap explore` to scan more".into(), Suggestions::explore_advice))
        }
        _ => None,
    }
}
