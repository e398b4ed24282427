//! Writing a plan as a table of its captures, of all its steps, or of its planets' contents after each step.

use super::output::{Out, table};
use crate::{
    game::world::{Seconds, Silver},
    geometry::Coord,
    play::{
        rank::GameState,
        sim::{Move, Plan, Step},
    },
    text::grouped,
};
use std::io;

const STEP_HEADINGS: [&str; 8] = ["time", "from", "to", ">sent", ">silver", ">arriving", "lands", ""];

/// Lists the captured planets, in the order in which they are captured.
pub fn write_captures(out: Out, plan: &Plan<Coord>) -> io::Result<()> {
    let mut captures: Vec<_> = plan.captures().collect();
    if captures.is_empty() {
        return writeln!(out, "The plan captures no planet.");
    }
    captures.sort_by_key(|made| made.arrives);
    let row = |made: &Move<Coord>| {
        vec![
            made.arrives.to_string(),
            made.to.to_string(),
            made.level.0.to_string(),
            made.kind.to_string(),
            made.from.to_string(),
        ]
    };
    table(out, &["time", "captures", ">level", "type", "from"], captures.into_iter().map(row))
}

/// Every step, in the order in which to take them.
pub fn write_steps(out: Out, plan: &Plan<Coord>) -> io::Result<()> {
    let row = |step: &Step<Coord>| match step {
        Step::Move(made) => move_row(made),
        Step::Upgrade(upgrade) => {
            step_in_place(upgrade.time, upgrade.at, format!("upgrades {}", upgrade.branch))
        }
        Step::Withdrawal(withdrawal) => {
            let action = format!("withdraws {} silver", grouped(withdrawal.silver.whole_units()));
            step_in_place(withdrawal.time, withdrawal.at, action)
        }
        Step::JunkTaken(taken) => {
            step_in_place(taken.time, taken.at, format!("takes on {} junk", taken.junk))
        }
    };
    table(out, &STEP_HEADINGS, plan.steps.iter().map(row))
}

/// One row for each planet after each step.
pub fn write_states(out: Out, states: &[GameState]) -> io::Result<()> {
    let rows = states.iter().flat_map(|state| {
        state.planets.iter().map(|planet| {
            vec![
                state.time.to_string(),
                planet.at.to_string(),
                if planet.owned { "yes" } else { "no" }.into(),
                grouped(planet.energy.whole_units()),
                grouped(planet.silver.whole_units()),
            ]
        })
    });
    table(out, &["time", "planet", "owned", ">energy", ">silver"], rows)
}

fn move_row(made: &Move<Coord>) -> Vec<String> {
    let abandons = made.abandons.then(|| "abandons its source".into());
    let captures = made.captures.then(|| format!("captures level {} {}", made.level.0, made.kind));
    vec![
        made.time.to_string(),
        made.from.to_string(),
        made.to.to_string(),
        grouped(made.sent.whole_units()),
        if made.silver > Silver::ZERO { grouped(made.silver.whole_units()) } else { String::new() },
        format!("{:.1}", made.arriving.units()),
        made.arrives.to_string(),
        abandons.into_iter().chain(captures).collect::<Vec<_>>().join("; "),
    ]
}

fn step_in_place(time: Seconds, at: Coord, action: String) -> Vec<String> {
    let mut row = vec![time.to_string(), at.to_string()];
    row.resize(STEP_HEADINGS.len() - 1, String::new());
    row.push(action);
    row
}
