//! How a map looks, and the data that the viewer in `web/viewer/` is given. The viewer's TypeScript types are
//! generated from the types here, comments included.
//!
//! The PNG, the offline page, the explorer and the plugin all take their colours, shapes and sizes from here.

mod colouring;
pub mod framing;
mod homes;
mod opening;
pub mod overlay;
pub mod palette;
mod planets;
pub mod poster;
pub mod secrets;
pub mod send_rings;
pub mod shade;
pub mod symbols;
mod world;

pub use colouring::Colouring;
pub use homes::{HomeList, HomeRow, counts_text};
pub use opening::OpeningData;
pub use planets::{MAX_PLANETS, PlanetTable, Profiles};
pub use world::{WorldData, spawn_band, whole_world};

use crate::geometry::{Coverage, Square};
use base64::{Engine, prelude::BASE64_STANDARD};

/// Encodes bytes in base 64, which the viewer reads far faster than a JSON list.
pub fn packed(bytes: impl Iterator<Item = u8>) -> String {
    BASE64_STANDARD.encode(bytes.collect::<Vec<_>>())
}

/// Encodes three 32-bit integers for each scanned square: its x, its y, and the base-2 log of its side.
pub fn packed_coverage(coverage: &Coverage) -> String {
    let numbers = |square: Square| [square.corner.x, square.corner.y, square.side.ilog2() as i32];
    packed(coverage.squares().flat_map(numbers).flat_map(i32::to_le_bytes))
}
