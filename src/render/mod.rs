//! Pictures of a world: a PNG, or a page that works offline.

mod canvas;
mod frame;
mod ground;
mod html;
mod legend;
mod marks;
mod overlay;
mod palette;
mod png;
mod view;

pub use html::{MOST_PLANETS, write_html};
pub use png::{SIZES, write_png};

use crate::{
    geometry::Rect,
    map::Map,
    rank::{Home, Opening},
    world::{Filter, World},
};

/// What the ground shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Space,
    Biome,
}

/// What to draw.
pub struct Scene<'a> {
    pub title: &'a str,
    pub world: &'a World,
    /// Without one, there is terrain alone.
    pub map: Option<&'a Map>,
    pub bounds: Rect,
    pub layer: Layer,
    pub filter: Filter,
    /// Best first.
    pub homes: &'a [Home],
    /// A picture draws the first. A page plays each from its home.
    pub openings: &'a [Opening],
}

/// A world's disc, with a little room around its rim.
pub fn world_view(world: &World) -> Rect {
    world.region().bounds().grown(world.radius() / 40)
}
