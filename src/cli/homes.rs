//! How homes are shown, by `explore`, `spawn` and `fair`.

use super::output::{Out, scan_command, table, tell};
use crate::{
    Error,
    map::Map,
    rank::{Census, Home, needed_radius},
    spawn::link,
    text::grouped,
};
use serde_json::{Value, json};
use std::io;

pub const COLUMNS: &[&str] =
    &["x", "y", "id", "search_center", "score", "percentile", "link", "if_taken", "reasons", "note"];

pub fn to_json(home: &Home, map: &Map, url: Option<&str>) -> Value {
    json!({
        "x": home.planet.at.x,
        "y": home.planet.at.y,
        "id": home.planet.id,
        "search_center": home.search_center,
        "score": home.score,
        "percentile": home.percentile,
        "runs": home.runs,
        "link": home.search_center.map(|center| link(url, center)),
        "if_taken": home.if_taken,
        "reasons": home.reasons.as_ref().map(ToString::to_string),
        "facts": home.reasons,
        "settle_with": home.unsettled.map(|region| scan_command(map.path(), region)),
        "note": home.flaw,
    })
}

pub fn write_table(out: Out, homes: &[Home], map: &Map, url: Option<&str>) -> io::Result<()> {
    if homes.is_empty() {
        return Ok(());
    }
    let row = |(number, home): (usize, &Home)| {
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        let fallback =
            home.search_center.map(|_| home.if_taken.map_or("nowhere".into(), |at| at.to_string()));
        let why = home
            .reasons
            .as_ref()
            .map(ToString::to_string)
            .or(home.flaw.map(|flaw| format!("not ranked: {flaw}")));
        vec![
            number.to_string(),
            home.planet.at.to_string(),
            or_dash(
                home.score
                    .map(|score| grouped(score as u64) + if home.unsettled.is_some() { "*" } else { "" }),
            ),
            or_dash(home.percentile.map(|percentile| format!("{percentile:.1}"))),
            or_dash(fallback),
            format!(
                "{}\n{}",
                or_dash(home.search_center.map(|center| link(url, center))),
                why.unwrap_or_default()
            ),
        ]
    };
    table(
        out,
        &[">#", "home", ">score", ">percentile", "if taken first", "link"],
        (1..).zip(homes).map(row),
    )?;
    if let Some((number, region)) =
        (1..).zip(homes).find_map(|(number, home)| Some((number, home.unsettled?)))
    {
        writeln!(
            out,
            "\n* Unscanned ground could change this score. To settle home {number}:\n    {}",
            scan_command(map.path(), region)
        )?;
    }
    if map.world().rules.spawns_by_hand() {
        writeln!(
            out,
            "\nThis world has MANUAL_SPAWN: choose the planet in the game. Links do nothing there."
        )?;
    }
    Ok(())
}

/// Says how many homes the ranking could draw on, and what to do if none.
pub fn tell_census(census: Census, map: &Map, is_narrowed: bool) -> Result<(), Error> {
    let Census { homes, ranked, waiting } = census;
    let more = format!("Run `dfmap explore {}` to scan more", super::output::quoted(map.path()));
    tell(match (homes, ranked) {
        (0, _) if is_narrowed => "No scanned home is where --near, --within and --avoid allow.".into(),
        (0, _) if map.covers(map.world().region())? => {
            "The whole world is scanned, and it has no free home.".into()
        }
        (0, _) => format!("No home is on the ground scanned so far. {more}."),
        (_, 0) if waiting > 0 => {
            format!(
                "None of the {homes} homes is ranked yet: that needs the ground within {} of one. {more}.",
                needed_radius(map.world())
            )
        }
        _ if waiting > 0 => format!(
            "Ranked {} of {} homes; {} wait for the ground around them.",
            grouped(ranked as u64),
            grouped(homes as u64),
            grouped(waiting as u64)
        ),
        _ => format!("Ranked {} of {} homes.", grouped(ranked as u64), grouped(homes as u64)),
    });
    Ok(())
}
