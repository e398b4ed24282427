//! Between coordinates and pixels. North is up.

use crate::geometry::{Coord, Rect};

#[derive(Clone, Copy, Debug)]
pub struct View {
    pub bounds: Rect,
    pub width: u32,
    pub height: u32,
}

impl View {
    /// `bounds`, with its longer side `size` pixels long.
    pub fn new(bounds: Rect, size: u32) -> Self {
        let longer = bounds.width().max(bounds.height());
        let pixels = |side: u64| ((side * u64::from(size) + longer / 2) / longer).max(1) as u32;
        Self { bounds, width: pixels(bounds.width()), height: pixels(bounds.height()) }
    }

    /// The x of the cell under the middle of a column of pixels.
    pub fn x_of(self, column: u32) -> i32 {
        (self.bounds.x0 + middle(column, self.width, self.bounds.width())) as i32
    }

    pub fn y_of(self, row: u32) -> i32 {
        (self.bounds.y0 + middle(self.height - 1 - row, self.height, self.bounds.height())) as i32
    }

    /// The position of the middle of a cell.
    pub fn point(self, at: Coord) -> (f32, f32) {
        self.position(f64::from(at.x) + 0.5, f64::from(at.y) + 0.5)
    }

    pub fn position(self, x: f64, y: f64) -> (f32, f32) {
        let Rect { x0, y1, .. } = self.bounds;
        let down = f64::from(self.height) / self.bounds.height() as f64;
        (((x - x0 as f64) * self.scale()) as f32, ((y1 as f64 - y) * down) as f32)
    }

    /// Pixels to a unit of distance.
    pub fn scale(self) -> f64 {
        f64::from(self.width) / self.bounds.width() as f64
    }
}

fn middle(pixel: u32, pixels: u32, cells: u64) -> i64 {
    (u64::from(2 * pixel + 1) * cells / u64::from(2 * pixels)) as i64
}

/// The greatest of 1, 2, 5, 10, 20, 50 and so on that is at most `length`.
pub fn round_length(length: f64) -> i64 {
    let lengths = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    lengths.take_while(|&round| round as f64 <= length).last().unwrap_or(1)
}
