//! Writing a plan as a table of its captures, of all its steps, or of its planets' contents after each step.

use super::output::{Out, table};
use crate::{
    geometry::Coord,
    play::{
        rank::GameState,
        sim::{Move, Plan, Step},
    },
    text::grouped,
};
use std::io;

/// Lists the captured planets, in the order in which they are captured.
pub fn write_captures(out: Out, plan: &Plan<Coord>) -> io::Result<()> {
    let mut captures: Vec<_> = plan.numbered_captures().collect();
    if captures.is_empty() {
        return writeln!(out, "The plan captures no planet.");
    }
    captures.sort_by_key(|(_, made)| made.arrives);
    let row = |(number, made): (usize, &Move<Coord>)| {
        vec![
            made.arrives.to_string(),
            made.to.to_string(),
            made.level.0.to_string(),
            made.kind.to_string(),
            made.from.to_string(),
            number.to_string(),
        ]
    };
    table(out, &["time", "captures", ">level", "type", "from", ">step"], captures.into_iter().map(row))
}

/// Every step, in the order in which to take them.
pub fn write_steps(out: Out, plan: &Plan<Coord>) -> io::Result<()> {
    if plan.steps.is_empty() {
        return writeln!(out, "There is no step to take.");
    }
    let row = |(number, step): (usize, &Step<Coord>)| {
        let mut row =
            vec![number.to_string(), step.time().to_string(), step.planet().to_string(), step.instruction()];
        if let Step::Move(made) = step {
            let captures = made.captures.then(|| format!("captures level {} {}", made.level.0, made.kind));
            row.extend(
                [format!("{:.1}", made.arriving.units()), made.arrives.to_string()]
                    .into_iter()
                    .chain(captures),
            );
        }
        match step {
            Step::ShipMove(made) => row.extend([String::new(), made.arrives.to_string()]),
            Step::Find(made) => {
                let points = format!("{} points", grouped(made.points.round() as u64));
                let found = made
                    .artifact
                    .map_or(format!("about {points}"), |artifact| format!("{artifact}, {points}"));
                row.extend([String::new(), String::new(), found]);
            }
            _ => {}
        }
        row.resize(HEADINGS.len(), String::new());
        row
    };
    const HEADINGS: [&str; 7] = [">step", "time", "planet", "what to do", ">arriving", "lands", ""];
    writeln!(out, "Take the steps in order, and none before its time. If a step is not ready, wait for it.")?;
    table(out, &HEADINGS, (1..).zip(&plan.steps).map(row))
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
