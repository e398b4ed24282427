//! Hints that follow an error or a warning. The library's messages name no flags, so a hint adds the flag or the command
//! that would help.

mod exchange;
mod node;
mod spawn;

pub use spawn::{for_lobby, for_shortage, or_scan_more};

use super::{
    output::{quoted, region_flags, repair_command},
    source::default_map,
};
use crate::{
    game::config::preset_names,
    play::rank::Query,
    report::{ConfigProblem, Error, MapProblem, Obstacle, RouteError, SourceError, Warning},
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
        Error::Kernel(_) => Some(
            "use --kernel auto to choose among the kernels that work, or --kernel cpu to do without a GPU"
                .into(),
        ),
        Error::Map { path, problem: MapProblem::Damaged { .. } } => Some(format!(
            "this command repairs the map, unless the structure of the file itself is damaged: {}",
            repair_command(path)
        )),
        Error::Config { problem, .. } => for_config(problem),
        _ => None,
    }
}

fn for_config(problem: &ConfigProblem) -> Option<String> {
    Some(match problem {
        ConfigProblem::NoRadius | ConfigProblem::RadiusTooLarge { .. } => {
            "give the radius with --world-radius R".into()
        }
        ConfigProblem::OtherHashRounds { rounds, .. } => format!("add --set MIMC_ROUNDS={rounds}"),
        ConfigProblem::UnknownKey { .. } => "`dfmap info` lists a world's keys".into(),
        ConfigProblem::NoKeys => "`dfmap import` reads the game's maps".into(),
        _ => return None,
    })
}

pub fn for_warning(warning: &Warning) -> Option<String> {
    Some(match warning {
        Warning::PlanetsBeyondRim { needed, .. } => format!("add --world-radius {needed}"),
        Warning::AssumedStartingRadius => "give the radius with --world-radius R".into(),
        Warning::AssumedInnerRadius { .. } => "give the inner radius with --inner-radius R".into(),
        Warning::AssumedEarlyArena => "add --set MIMC_ROUNDS=5".into(),
        Warning::NothingScores { horizon } if horizon.as_secs() < Query::MAX_SECONDS => {
            "try a longer --horizon".into()
        }
        Warning::NothingScores { .. } => "try another goal, with --for".into(),
        Warning::AssumedPirates | Warning::AssumedFullDefender { .. } => {
            "in a running game, download a new empire file and give it with --mine (see `dfmap route --help`)"
                .into()
        }
        Warning::GuessableKeys => "`dfmap keys --all-keys` chooses such keys".into(),
        Warning::GearShipUnknown => "download a new empire file (see `dfmap opening --help`)".into(),
        Warning::LobbyOutgrowsMap { radius, .. } => {
            format!("run `dfmap scan` on this map with --radius {radius}")
        }
        Warning::PlanetsNotDefended { .. } => {
            "`dfmap threats` lists the attacks, and says how to plan a defence".into()
        }
        Warning::UnreliablePlan { .. } => "a longer --pace often gives a plan with more room".into(),
        _ => return None,
    })
}

fn for_route(error: &RouteError) -> Option<String> {
    match error {
        RouteError::NoWay { still_to_scan: Some(region), .. } => Some(format!(
            "planets that are not yet scanned could open a way: run `dfmap scan` with {}",
            region_flags(*region)
        )),
        RouteError::NoWay { obstacle: Obstacle::TooMuchJunk { .. }, .. } => {
            Some("giving up a planet frees its junk. Abandon a spare planet in the game and plan again, or let the plan \
                 give up planets with --abandon".into())
        }
        RouteError::HomeUnknown => Some("name your spawn planet with --from X,Y, or use a new empire file".into()),
        RouteError::JunkLimitUnknown { .. } => {
            Some("give your own limit with --set SPACE_JUNK_LIMIT=N, or use a new empire file".into())
        }
        RouteError::UnsupportedRule { key, .. } => {
            Some(format!("to plan as if the game did not have this rule, add --set {key}=0"))
        }
        RouteError::NoPlanet { .. } => Some("`dfmap planets MAP --near X,Y --within R` lists the planets around a place".into()),
        _ => None,
    }
}

fn for_source(error: &SourceError) -> Option<String> {
    match error {
        SourceError::NotFound { name, .. } => {
            let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
            let map = default_map(&stem);
            Some(if map.is_file() {
                format!("Did you mean {}?", quoted(&map))
            } else {
                format!("the presets are {}", preset_names().collect::<Vec<_>>().join(", "))
            })
        }
        SourceError::NodeNeeded(_) => Some("add --rpc, followed by a node's URL".into()),
        SourceError::NodeUnused(_) => Some(
            "give the contract's address in place of the world. For a map, run `dfmap refresh MAP 0xCONTRACT --rpc URL` \
             once. Or leave out --rpc"
                .into(),
        ),
        _ => None,
    }
}
