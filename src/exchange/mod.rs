//! Moving planets in and out of a map: the game's JSON, other maps, and checking what a map holds.

mod audit;
mod checked_planets;
mod export;
mod import;
mod input;
mod merge;
mod parts;
mod rehash;
mod verify;

pub use export::{Export, Exported};
pub use import::{Import, Imported};
pub use verify::{Problem, Verdict, Verify};
