//! A plan, in the form in which the viewer plays it.

use super::overlay::{self, ShapeGroup};
use crate::{
    game::world::World,
    geometry::Coord,
    play::{rank::Opening, sim::Step},
    text::hours_and_minutes,
};
use serde::Serialize;

/// The parts of an opening or a route that the viewer plays on the map.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpeningData {
    seconds: u64,
    moves: Vec<MoveData>,
    steps: Vec<StepData>,
    overlay: Vec<ShapeGroup>,
    /// How many planets the player owns at the end.
    owned: usize,
    outcome: String,
}

/// One step of a plan, as a person follows it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct StepData {
    time: u64,
    /// The planet that acts.
    at: Coord,
    instruction: String,
}

/// One move of a plan. Times are in seconds from the plan's start.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct MoveData {
    time: u64,
    arrives: u64,
    from: Coord,
    to: Coord,
    captures: bool,
    abandons: bool,
}

impl OpeningData {
    pub fn new(world: &World, opening: &Opening) -> Self {
        let outcome = if opening.is_route() {
            format!("{}.", opening.arrival())
        } else {
            let score = opening.goal.amount(world, opening.score);
            format!("This plan scores {score} after {}.", hours_and_minutes(opening.seconds.0))
        };
        let moves = opening.plan.moves().map(|sent| MoveData {
            time: sent.time.0,
            arrives: sent.arrives.0,
            from: sent.from,
            to: sent.to,
            captures: sent.captures,
            abandons: sent.abandons,
        });
        let step = |step: &Step<Coord>| StepData {
            time: step.time().0,
            at: step.planet(),
            instruction: step.instruction(),
        };
        Self {
            seconds: opening.seconds.0,
            moves: moves.collect(),
            steps: opening.steps().iter().map(step).collect(),
            overlay: overlay::plan(world, opening),
            owned: opening.owned.len(),
            outcome,
        }
    }
}
