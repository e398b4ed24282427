//! The opening simulator.
//!
//! `physics` and `game` are the engine, and know nothing of how to play. `naive` and `planner` are
//! strategies, and `play` lets them take turns at a person's pace.

mod galaxy;
mod game;
mod ledger;
mod naive;
pub mod physics;
mod planner;
mod play;
mod temper;
mod worth;

pub use galaxy::{Galaxy, Index, Node, Reach};
pub use play::{Move, Outcome, Play, Strategy, Variation};
pub use temper::Temper;
