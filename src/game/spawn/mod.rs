//! Where a player can spawn, and where a link lands.

pub mod advice;
mod area;
mod check;
mod expiry;
mod link;
mod scan_order;
mod search;

pub use area::SpawnArea;
pub use check::{SpawnCheck, check_world, is_provable};
pub use expiry::Expiry;
pub use link::{Landing, Link, land};
pub use scan_order::{TileOrder, TilePlace, best_start, seeded_start};
pub use search::{ChunkScanner, HomeSearch, ReferenceScanner};
