//! How the homes of a race are shown, by `explore` and `spawn`.

use super::output::{Out, quoted, table};
use crate::{
    geometry::Coord,
    rank::Home,
    sim::{PlaySettings, StrategyKind},
    text::grouped,
    world::World,
};
use std::{io, path::Path};

/// `link` gives a home's link, where homes are mined.
pub fn write_table(
    out: Out,
    homes: &[Home],
    world: &World,
    link: impl Fn(&Home) -> Option<String>,
) -> io::Result<()> {
    let joined = world.joined_spawn();
    let has_menu = joined.is_some() || homes.iter().any(|home| home.spawn_number().is_some());
    let last_heading = if has_menu { "in the game's menu" } else { "link" };
    let row = |(rank, home): (usize, &Home)| {
        let plan = home.race_plan();
        let mark = if home.still_to_scan.is_some() { "*" } else { "" };
        let choice = home.spawn_number().map(|number| format!("spawn {number}")).or_else(|| link(home));
        let choice = if joined == Some(home.planet) { Some("already joined".into()) } else { choice };
        let note = home.race_note().unwrap_or_default();
        vec![
            rank.to_string(),
            home.planet.at.to_string(),
            plan.map_or("-".into(), |plan| plan.seconds.to_string()) + mark,
            home.seconds().map_or("-".into(), grouped),
            format!("{}\n{note}", choice.as_deref().unwrap_or("-")),
        ]
    };
    table(out, &[">#", "home", ">time to victory", ">seconds", last_heading], (1..).zip(homes).map(row))
}

pub fn write_footnote(out: Out, homes: &[Home], map: &Path, play: &PlaySettings) -> io::Result<()> {
    let Some((number, home)) = (1..).zip(homes).find(|(_, home): &(u32, _)| home.seconds().is_some()) else {
        return Ok(());
    };
    let Coord { x, y } = home.planet.at;
    writeln!(
        out,
        "\nEach time is the quickest found for a player alone. For every step of home {number}'s plan:"
    )?;
    let map = quoted(map);
    let pace = if play.pace == PlaySettings::default().pace {
        String::new()
    } else {
        format!(" --pace {}s", play.pace.0)
    };
    if play.strategy == StrategyKind::Naive {
        writeln!(out, "    dfmap opening {map} {x},{y} --moves --strategy naive{pace}")
    } else {
        writeln!(out, "    dfmap route {map} --from {x},{y}{pace}")
    }
}
