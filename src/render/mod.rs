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
    map::{Filter, Map},
    spawn::{Home, Opening},
    world::World,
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

/// A number with commas between its thousands.
pub fn grouped(number: impl Into<i128>) -> String {
    let number = number.into();
    let digits = number.unsigned_abs().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}{}", if number < 0 { "-" } else { "" }, groups.join(","))
}
