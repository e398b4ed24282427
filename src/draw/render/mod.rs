//! Pictures of a world: a PNG, or a page that works offline.
//!
//! A [`Picture`] says what to draw. A `Scene` fills in what the picture leaves open, such as the view and the
//! homes. Then `png` or `page` turns the scene into a file.

mod layers;
mod marks;
mod page;
mod picture;
mod png;
mod rough_places;
mod scene;
mod shown_planets;

pub use crate::draw::view::Colouring;
use crate::draw::view::{framing, palette, send_rings};
#[cfg(test)]
pub(crate) use page::PageData;
pub use picture::{Drawn, Picture};
#[doc(hidden)]
pub use png::is_made_by_explore;
#[doc(hidden)]
pub use rough_places::RoughPlaces;
