//! The library's messages name no flags. These hints add the flag or command that would help.

mod exchange;
mod node;
mod spawn;

pub use spawn::{for_lobby, for_shortage, or_scan_more};

use super::{
    output::{quoted, region_flags, repair_command},
    source::{FOLDER, default_map},
};
use crate::{
    game::config::preset_names,
    report::{ConfigProblem, Error, MapProblem, Obstacle, RouteError, SourceError},
};
use std::path::Path;

pub fn for_error(error: &Error) -> Option<String> {
    match error {
        Error::Node(error) => node::hint(error),
        Error::Import(error) => exchange::import_hint(error),
        Error::Output(error) => exchange::output_hint(error),
        Error::Spawn(error) => spawn::hint(error),
        Error::Route(error) => for_route(error),
        Error::Source(error) => for_source(error),
        Error::MockHash => {
            Some("if the client is known to use the real hash, add --set DISABLE_ZK_CHECKS=false".into())
        }
        Error::Kernel(_) => {
            Some("--kernel auto chooses among the kernels that work, and --kernel cpu needs no GPU".into())
        }
        Error::Map { path, problem: MapProblem::Damaged { .. } } => {
            Some(format!("unless the file's structure is damaged, this repairs it: {}", repair_command(path)))
        }
        Error::Config { problem, .. } => for_config(problem),
        _ => None,
    }
}

fn for_config(problem: &ConfigProblem) -> Option<String> {
    Some(match problem {
        ConfigProblem::NoRadius | ConfigProblem::RadiusTooLarge { .. } => "--world-radius R sets that".into(),
        ConfigProblem::OtherHashRounds { rounds, .. } => format!("add --set MIMC_ROUNDS={rounds}"),
        ConfigProblem::UnknownKey { .. } => "`dfmap info` lists a world's keys".into(),
        ConfigProblem::NoKeys => "`dfmap import` reads the game's maps".into(),
        _ => return None,
    })
}

/// For the messages that are plain text: warnings.
pub fn for_message(message: &str) -> Option<String> {
    let number_after = |phrase: &str| {
        let (_, rest) = message.rsplit_once(phrase)?;
        Some(rest.chars().take_while(char::is_ascii_digit).collect::<String>())
    };
    if let Some(radius) = number_after("set WORLD_RADIUS=") {
        return Some(format!("add --world-radius {radius}"));
    }
    if let Some(rounds) = number_after("set MIMC_ROUNDS=") {
        return Some(format!("add --set MIMC_ROUNDS={rounds}"));
    }
    let by_phrase = [
        ("set WORLD_RADIUS", "--world-radius R sets that"),
        ("set INNER_RADIUS", "--inner-radius R sets that"),
    ];
    by_phrase.into_iter().find(|(phrase, _)| message.contains(phrase)).map(|(_, hint)| hint.into())
}

fn for_route(error: &RouteError) -> Option<String> {
    match error {
        RouteError::NoWay { still_to_scan: Some(region), .. } => Some(format!(
            "planets that are not yet scanned could open a way: run `dfmap scan` with {}",
            region_flags(*region)
        )),
        RouteError::NoWay { obstacle: Obstacle::TooMuchJunk { .. }, .. } => {
            Some("giving up a planet frees its junk. Abandon a spare planet in the game and plan again, or plan with --abandon if you have not".into())
        }
        RouteError::UnsupportedRule { key, .. } => {
            Some(format!("to plan as if the game did not have this rule, add --set {key}=0"))
        }
        RouteError::NoPlanet { .. } => Some("`dfmap planets --near X,Y --within R` lists planets".into()),
        _ => None,
    }
}

fn for_source(error: &SourceError) -> Option<String> {
    match error {
        SourceError::NotFound { name, .. } => {
            let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
            let map = default_map(Path::new(FOLDER), &stem);
            Some(if map.is_file() {
                format!("Did you mean {}?", quoted(&map))
            } else {
                format!("the presets are {}", preset_names().collect::<Vec<_>>().join(", "))
            })
        }
        SourceError::NodeNeeded(_) => Some("add --rpc and a node's URL".into()),
        SourceError::NodeUnused(_) => Some(
            "give the contract's address in place of the world. For a map, run `dfmap refresh MAP 0xCONTRACT --rpc URL` \
             once. Or leave out --rpc"
                .into(),
        ),
        _ => None,
    }
}
