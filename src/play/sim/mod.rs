//! The opening simulator.
//!
//! A `graph` has the planets and the routes between them. The `engine` enforces the contract's rules, and
//! knows nothing of how to play. A `strategy` chooses one player's actions, for a `goal`. `play` lets the
//! strategies take turns, at a person's pace, and gives each one's `plan`. `prune` takes the idle steps
//! out of a plan that a person is to follow. `race` plans routes and races.

pub mod engine;
mod goal;
mod graph;
mod plan;
mod play;
mod prune;
pub mod route_planner;
mod sparse_map;
pub mod strategy;
mod unsupported_rules;

pub use goal::{Goal, LEAST_CENTER_LEVEL, center_capture, center_score, expected_artifact_points};
pub use graph::{Edge, LevelClass, Node, PlanetGraph, PlanetIndex, Reach};
pub use plan::{JunkTaken, Move, Plan, Step, Upgrade, Withdrawal};
pub use play::{Outcome, PlaySettings, Player, Variation};
pub use strategy::StrategyKind;
