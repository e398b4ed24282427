//! Pictures of a world: a PNG, or a page that works offline.
//!
//! A [`Picture`] says what to draw. It is worked out into a `Scene`, which `png` or `page` turns into a file.

mod colouring;
mod framing;
mod layers;
mod marks;
mod page;
mod palette;
mod picture;
mod png;
mod scene;
mod send_rings;
mod shown_planets;

pub use colouring::Colouring;

pub use picture::{Drawn, Picture};
#[doc(hidden)]
pub use png::is_made_by_explore;
