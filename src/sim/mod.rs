//! The opening simulator.
//!
//! A `graph` has the planets and the routes between them. The `engine` enforces the contract's rules, and
//! knows nothing of how to play. A `strategy` chooses one player's actions. `play` lets the strategies
//! take turns, at a person's pace.

pub mod engine;
mod graph;
mod play;
mod sparse_map;
pub mod strategy;

pub use graph::{LevelClass, Node, PlanetGraph, PlanetIndex, Reach, Route};
pub use play::{JunkTaken, Move, Outcome, PlaySettings, Player, Variation};
pub use strategy::{PlannerParams, StrategyKind};
