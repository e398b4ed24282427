//! Computes the terrain for each pixel, with the reference implementation of the noise.

use super::{canvas::Canvas, viewport::Viewport};
use crate::{
    draw::view::spawn_band,
    draw::{
        render::{Colouring, palette::BACKGROUND},
        view::shade::{self, flag_if},
    },
    game::world::World,
    geometry::{Coord, Coverage, Square},
    report::{Error, Monitor},
};
use rayon::prelude::*;
use std::ops::Range;

/// A pixel is one byte. These bits hold its kind of space or its biome, and the other bits are flags.
const KIND: u8 = 0x0f;
const IN_SPAWN_BAND: u8 = 0x10;
const IN_WORLD: u8 = 0x20;
const SCANNED: u8 = 0x40;

/// What lies under each pixel.
pub struct TerrainPixels {
    viewport: Viewport,
    colouring: Colouring,
    /// The x of each column, and the y of each row.
    xs: Vec<i32>,
    ys: Vec<i32>,
    /// The pixels, row by row from the top.
    pixels: Vec<u8>,
}

/// How many pixels show each thing. A darkened pixel is counted only in the two `darkened` fields.
#[derive(Default)]
pub struct PixelCounts {
    /// By kind of space, or by biome.
    pub by_kind: [u64; 10],
    pub spawn_band: u64,
    pub unscanned: u64,
    /// Pixels beyond the rim. They are darkened only if the view also shows part of the world.
    pub darkened: u64,
    pub darkened_and_unscanned: u64,
}

impl PixelCounts {
    pub fn total(&self) -> u64 {
        self.by_kind.iter().sum()
    }

    /// `pixels` as a share of the total, in few digits.
    pub fn percent(&self, pixels: u64) -> String {
        match 100.0 * pixels as f64 / self.total().max(1) as f64 {
            ..0.1 => "<0.1%".into(),
            share @ ..9.95 => format!("{share:.1}%"),
            share @ 99.5.. if share < 100.0 => ">99%".into(),
            share => format!("{share:.0}%"),
        }
    }
}

impl TerrainPixels {
    /// Without a coverage, nothing counts as unscanned.
    pub fn new(
        world: &World,
        viewport: Viewport,
        colouring: Colouring,
        coverage: Option<&Coverage>,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let task = monitor.task("Working out the terrain", "row", Some(viewport.height.into()));
        let xs: Vec<_> = (0..viewport.width).map(|column| viewport.x_of(column)).collect();
        let ys: Vec<_> = (0..viewport.height).map(|row| viewport.y_of(row)).collect();
        let spawn_band = spawn_band(world);
        let radius = world.radius();
        let mut pixels = vec![flag_if(coverage.is_none(), SCANNED); xs.len() * ys.len()];
        pixels.par_chunks_mut(xs.len()).zip(&ys).try_for_each_init(
            || world.terrain(),
            |terrain, (row, &y)| {
                for (pixel, &x) in row.iter_mut().zip(&xs) {
                    let at = Coord::new(x, y);
                    let site = terrain.site(at);
                    *pixel |= colouring.kind_at(terrain, at, site);
                    *pixel |= flag_if(spawn_band.is_some_and(|band| band.allows(world, site)), IN_SPAWN_BAND);
                    *pixel |= flag_if(site.cmp_distance(radius).is_lt(), IN_WORLD);
                }
                task.advance(1)
            },
        )?;
        let mut terrain = Self { viewport, colouring, xs, ys, pixels };
        coverage.into_iter().flat_map(Coverage::squares).for_each(|square| terrain.mark_scanned(square));
        Ok(terrain)
    }

    fn mark_scanned(&mut self, square: Square) {
        let (columns, rows) = self.columns_and_rows(square);
        for row in rows {
            let pixels = &mut self.pixels[row * self.xs.len()..][columns.clone()];
            pixels.iter_mut().for_each(|pixel| *pixel |= SCANNED);
        }
    }

    /// The pixels whose middles lie in `square`.
    fn columns_and_rows(&self, square: Square) -> (Range<usize>, Range<usize>) {
        let rect = square.rect();
        let first_column_from = |x: i64| self.xs.partition_point(|&left| i64::from(left) < x);
        let first_row_below = |y: i64| self.ys.partition_point(|&above| i64::from(above) >= y);
        (
            first_column_from(rect.x0)..first_column_from(rect.x1),
            first_row_below(rect.y1)..first_row_below(rect.y0),
        )
    }

    pub fn pixels_in(&self, area: &Coverage) -> usize {
        let blocks = area.squares().map(|square| self.columns_and_rows(square));
        blocks.map(|(columns, rows)| columns.len() * rows.len()).sum()
    }

    pub fn counts(&self) -> PixelCounts {
        let mut counts = PixelCounts::default();
        let darkens_outside = self.darkens_outside();
        for &pixel in &self.pixels {
            if darkens_outside && pixel & IN_WORLD == 0 {
                counts.darkened += 1;
                counts.darkened_and_unscanned += u64::from(pixel & SCANNED == 0);
                continue;
            }
            counts.by_kind[usize::from(pixel & KIND)] += 1;
            counts.spawn_band += u64::from(pixel & IN_SPAWN_BAND != 0);
            counts.unscanned += u64::from(pixel & SCANNED == 0);
        }
        counts
    }

    /// What lies beyond the rim is darkened, unless there is nothing else in view.
    fn darkens_outside(&self) -> bool {
        self.pixels.iter().any(|pixel| pixel & IN_WORLD != 0)
    }

    /// `line_width` is the width of the hatching and of the spawn band's outline, in pixels.
    pub fn paint(&self, line_width: usize, is_behind_planets: bool) -> Canvas {
        let key = self.colouring.key(is_behind_planets);
        let band_colour = self.colouring.spawn_band_colour(is_behind_planets);
        let darkens_outside = self.darkens_outside();
        let colour_at = |x: usize, y: usize, pixel: u8| {
            let is_in_band = pixel & IN_SPAWN_BAND != 0;
            let flags = flag_if(pixel & SCANNED == 0, shade::UNSCANNED)
                | flag_if(pixel & IN_WORLD == 0 && darkens_outside, shade::OUTSIDE)
                | flag_if(is_in_band, shade::IN_BAND)
                | flag_if(is_in_band && self.is_near_edge_of_band(x, y, line_width), shade::ON_BAND_EDGE);
            let pattern = if flags == 0 { 0 } else { shade::pattern(x, y, line_width) };
            shade::shaded(key[usize::from(pixel & KIND)].1, band_colour, flags | pattern)
        };
        let width = self.viewport.width as usize;
        let mut canvas = Canvas::new(self.viewport.width, self.viewport.height, BACKGROUND);
        canvas.0.data_mut().par_chunks_mut(4 * width).enumerate().for_each(|(y, row)| {
            for (x, (rgba, &pixel)) in row.chunks_mut(4).zip(&self.pixels[y * width..]).enumerate() {
                rgba[..3].copy_from_slice(&colour_at(x, y, pixel).channels());
            }
        });
        canvas
    }

    /// The edge of the picture does not count as an edge of the spawn band.
    fn is_near_edge_of_band(&self, x: usize, y: usize, distance: usize) -> bool {
        let (width, height) = (self.viewport.width as usize, self.viewport.height as usize);
        let neighbours = [
            (x + distance, y),
            (x.wrapping_sub(distance), y),
            (x, y + distance),
            (x, y.wrapping_sub(distance)),
        ];
        neighbours
            .into_iter()
            .any(|(x, y)| x < width && y < height && self.pixels[y * width + x] & IN_SPAWN_BAND == 0)
    }
}

/// The width of the hatching's lines and of the spawn band's dots, in pixels.
pub fn line_width(unit: f32) -> usize {
    (unit * 0.9).round().max(1.0) as usize
}
