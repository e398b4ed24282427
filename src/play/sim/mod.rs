//! The simulator: the game's rules, and the two planners that play by them.
//!
//! | Module | Job |
//! |---|---|
//! | `graph` | The planets, and the moves between them that are worth considering |
//! | `engine` | The contract's rules. It knows nothing about how to play well |
//! | `start` | Setting up a game from a player's empire |
//! | `goal`, `condition`, `plan`, `step` | What an opening plays for, what a route must achieve, and the steps that a player takes |
//! | `strategy` | Choosing one player's next action in an opening |
//! | `play` | Letting strategies take turns at a person's pace |
//! | `opening_plan`, `prune` | Choosing the opening that a person will follow, and removing its needless steps |
//! | `route_planner` | Searching for the quickest way to capture a planet or to win a race |
//! | `by_hand` | Making a plan work for a person, who uses sliders and is a little late |
//!
//! Both planners produce an [`Outcome`]. Their tuned numbers are in [`crate::play::tuning`].

pub mod by_hand;
mod condition;
pub mod engine;
mod goal;
mod graph;
mod opening_plan;
mod plan;
mod play;
mod prune;
pub mod route_planner;
mod sparse_map;
mod start;
mod step;
pub mod strategy;
mod unsupported_rules;

pub use by_hand::LateResult;
pub use condition::{Condition, Enough};
pub use goal::{Goal, LEAST_CENTER_LEVEL, center_capture, center_score};
pub use graph::{Edge, LevelClass, Node, PlanetGraph, PlanetIndex, Reach};
pub use plan::Plan;
pub use play::{Outcome, PlaySettings, Player, Variation};
pub use start::PLAYER;
pub use step::{Find, JunkTaken, Move, Needs, Prospect, ShipMove, Step, Upgrade, Withdrawal};
pub use strategy::StrategyKind;
pub use unsupported_rules::check_moves;
