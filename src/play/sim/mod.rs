//! The simulator: the game's rules, and the two planners that play by them.
//!
//! | Module | Job |
//! |---|---|
//! | `graph` | The planets, and the moves between them that are worth considering |
//! | `engine` | The contract's rules. It knows nothing about how to play well |
//! | `goal`, `plan` | What a player plays for, and the list of steps that a player takes |
//! | `strategy` | Choosing one player's next action in an opening |
//! | `play` | Letting strategies take turns at a person's pace |
//! | `prune` | Removing the needless steps from an opening that a person will follow |
//! | `route_planner` | Searching for the quickest way to capture a planet or to win a race |
//!
//! Both planners produce an [`Outcome`]. Their tuned numbers are in [`crate::play::tuning`].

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
