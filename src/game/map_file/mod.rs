//! The game's map file: reading it, checking its planets against the reference, and writing it.

mod census;
mod check;
mod claim;
mod diagnosis;
mod rarity;
mod read;
mod rim;
mod write;

pub use census::{Census, Findings};
pub use check::{BATCH, Check, recompute};
pub use claim::Claim;
pub use diagnosis::{SAMPLE, preset_of};
pub use read::{Item, read};
pub use rim::{grown_radius, is_beyond_rim};
pub use write::{ChunkArray, EMPTY_ARRAY, for_each_chunk};

use crate::game::world::World;

/// The largest chunk that any client accepts.
pub const MAX_SIDE: u32 = 16384;
/// The default limit on the size of one exported file. A larger map is written as several files.
pub const USUAL_MAX_BYTES: u64 = 10_000_000;

/// The largest chunk that `world`'s own client accepts.
pub fn max_side_in(world: &World) -> u32 {
    world.version.max_chunk_side
}
