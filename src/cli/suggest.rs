//! The commands that dfmap suggests to the user. Each repeats the flags of this run that would change its result.
//!
//! A node's URL may hold an API key, so it is never repeated. A suggested `scan` gives its region in full, and needs no
//! other flag. That way it never stores a changed key in the map.

use super::{
    args::GlobalArgs,
    output::{quoted, quoted_word},
};
use crate::{
    geometry::{Coord, Region},
    play::{rank::Query, sim::StrategyKind},
    store::map::{Map, is_map},
};
use std::path::Path;

/// What the suggestions after one command have in common.
pub struct Suggestions {
    /// The map as the next command should name it, quoted.
    map: String,
    world_flags: String,
    /// A placeholder for `--rpc`. It is empty unless the world came from a node and is not saved in the map.
    node_flag: &'static str,
    query: Query,
}

impl GlobalArgs {
    /// The flags that change the world, each with a space before it.
    pub fn world_flags(&self) -> String {
        let keys = self.set.iter().map(|(key, value)| ("set", Some(quoted_word(&format!("{key}={value}")))));
        let numbers = [
            ("world-radius", self.world_radius),
            ("joined", self.joined),
            ("inner-radius", self.inner_radius),
        ];
        let numbers = numbers.map(|(flag, number)| (flag, number.map(|number| number.to_string())));
        flags([("rules", self.rules.map(String::from))].into_iter().chain(keys).chain(numbers))
    }

    /// A placeholder for `--rpc`, if that flag was given.
    pub fn node_flag(&self) -> &'static str {
        if self.rpc.is_some() { " --rpc YOUR_NODE_URL" } else { "" }
    }

    /// The suggestions for a command that opened `map` from its MAP `argument`, and that played homes as
    /// `query` says.
    pub fn suggestions(&self, argument: &Path, map: &Map, query: &Query) -> Suggestions {
        // If the argument was a configuration file, its values were used, and they may differ from the map's.
        let source = if argument.is_file() { argument } else { map.path() };
        Suggestions {
            map: quoted(source),
            world_flags: self.world_flags(),
            node_flag: if is_map(argument) { "" } else { self.node_flag() },
            query: query.clone(),
        }
    }
}

impl Suggestions {
    /// The command that prints every step of a race from `home`.
    pub fn race_plan(&self, Coord { x, y }: Coord) -> String {
        if self.query.strategy == StrategyKind::Naive {
            self.command("opening", &format!(" {x},{y} --moves{}", play_flags(&self.query)))
        } else {
            self.command("route", &format!(" --from {x},{y}{}", flags([pace_flag(&self.query)])))
        }
    }

    /// The command that prints one plan for each member of a team on `homes`.
    pub fn team_plans(&self, homes: impl Iterator<Item = Coord>) -> String {
        let homes: String = homes.map(|Coord { x, y }| format!(" {x},{y}")).collect();
        self.command("opening", &(homes + &play_flags(&self.query)))
    }

    /// Advice to scan for more homes. If the advised command would store a changed key, the advice says so.
    pub fn explore_advice(&self) -> String {
        let near = match self.query.within {
            Region::Disc { center, .. } => format!(" --near {},{}", center.x, center.y),
            Region::Rect(_) => String::new(),
        };
        let command = self.command("explore", &(near + &play_flags(&self.query)));
        let caution = if self.world_flags.is_empty() {
            ""
        } else {
            ". That command also stores the changed values in the map"
        };
        format!("run `{command}` to scan more{caution}")
    }

    /// The command that lists the homes again, with a rule turned off. It stores nothing.
    pub fn spawn_without_rule(&self, key: &str) -> String {
        format!("{} --set {key}=0", self.command("spawn", &play_flags(&self.query)))
    }

    fn command(&self, name: &str, arguments: &str) -> String {
        format!("dfmap {name} {}{arguments}{}{}", self.map, self.world_flags, self.node_flag)
    }
}

/// The flags that make a command play as `query` does, each with a space before it.
pub fn play_flags(query: &Query) -> String {
    flags([
        ("for", query.goal.map(|goal| goal.to_string())),
        ("horizon", query.horizon.map(|horizon| exact_time(horizon.0))),
        ("strategy", (query.strategy == StrategyKind::Naive).then(|| "naive".into())),
        pace_flag(query),
    ])
}

fn pace_flag(query: &Query) -> (&'static str, Option<String>) {
    ("pace", query.pace.map(|pace| exact_time(pace.0)))
}

fn flags(flags: impl IntoIterator<Item = (&'static str, Option<String>)>) -> String {
    flags.into_iter().filter_map(|(name, value)| Some(format!(" --{name} {}", value?))).collect()
}

/// A time as a user would type it, with nothing rounded away.
fn exact_time(seconds: u64) -> String {
    humantime::format_duration(std::time::Duration::from_secs(seconds)).to_string().replace(' ', "")
}
