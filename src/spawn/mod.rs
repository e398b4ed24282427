//! Where a player can spawn, and where a link lands.

mod area;
mod check;
mod link;
mod scan_order;
mod search;

pub use area::SpawnArea;
pub use check::{SpawnCheck, check_world, is_provable};
pub use link::{Landing, Link, land};
pub use scan_order::{best_start, tile_order};
pub use search::{ChunkScanner, HomeSearch, ReferenceScanner};
