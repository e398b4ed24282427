//! Converts between coordinates and pixels. North is up.

use super::canvas::Point;
use crate::{
    draw::render::framing::longer_side,
    geometry::{Coord, Rect},
};

/// A rectangle of the plane, and the pixels that show it.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    pub bounds: Rect,
    pub width: u32,
    pub height: u32,
}

impl Viewport {
    /// Shows `bounds` so that its longer side is `size` pixels long.
    pub fn new(bounds: Rect, size: u32) -> Self {
        let longer = longer_side(bounds);
        let pixels = |side: u64| ((side * u64::from(size) + longer / 2) / longer).max(1) as u32;
        Self { bounds, width: pixels(bounds.width()), height: pixels(bounds.height()) }
    }

    /// The x of the cells under the middle of a column of pixels.
    pub fn x_of(self, column: u32) -> i32 {
        (self.bounds.x0 + cell_under(column, self.width, self.bounds.width())) as i32
    }

    /// The y of the cells under the middle of a row of pixels.
    pub fn y_of(self, row: u32) -> i32 {
        (self.bounds.y0 + cell_under(self.height - 1 - row, self.height, self.bounds.height())) as i32
    }

    /// Where the middle of a cell is drawn.
    pub fn middle_of(self, at: Coord) -> Point {
        self.point(f64::from(at.x) + 0.5, f64::from(at.y) + 0.5)
    }

    pub fn point(self, x: f64, y: f64) -> Point {
        let vertical_scale = f64::from(self.height) / self.bounds.height() as f64;
        let left = (x - self.bounds.x0 as f64) * self.scale();
        let top = (self.bounds.y1 as f64 - y) * vertical_scale;
        (left as f32, top as f32)
    }

    /// How many pixels one cell spans.
    pub fn scale(self) -> f64 {
        f64::from(self.width) / self.bounds.width() as f64
    }

    /// How many pixels a distance spans.
    pub fn pixels(self, distance: f64) -> f32 {
        (distance * self.scale()) as f32
    }
}

fn cell_under(pixel: u32, pixels: u32, cells: u64) -> i64 {
    (u64::from(2 * pixel + 1) * cells / u64::from(2 * pixels)) as i64
}
