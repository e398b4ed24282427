//! Exporting a map as the game's JSON, importing such files and other maps, and verifying a map.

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
