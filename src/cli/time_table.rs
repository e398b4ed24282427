//! How the homes of a race are shown, by `explore` and `spawn`.

use super::{
    output::{Out, table},
    suggest::Suggestions,
};
use crate::{game::world::World, play::rank::Home, text::grouped};
use std::io;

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
        let plan = home.route();
        let mark = if home.still_to_scan.is_some() { "*" } else { "" };
        let choice = home.spawn_number().map(|number| format!("spawn {number}")).or_else(|| link(home));
        let choice = if joined == Some(home.planet) { Some("already joined".into()) } else { choice };
        let note = home.explanation().or_else(|| home.why_unranked()).unwrap_or_default();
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

pub fn write_footnote(out: Out, homes: &[Home], suggestions: &Suggestions) -> io::Result<()> {
    let Some((number, home)) = (1..).zip(homes).find(|(_, home): &(u32, _)| home.seconds().is_some()) else {
        return Ok(());
    };
    writeln!(
        out,
        "\nEach time is the quickest found for a player alone. For every step of home {number}'s plan:"
    )?;
    writeln!(out, "    {}", suggestions.race_plan(home.planet.at))
}
