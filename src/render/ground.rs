//! The terrain, pixel by pixel, from the reference.

use super::{
    Layer,
    canvas::Canvas,
    palette::{self, GOLD, PAPER, Rgb},
    view::View,
};
use crate::{
    geometry::{Coord, Coverage},
    spawn::SpawnCheck,
    world::{Biome, Named, Space, VariantArray, World},
};
use rayon::prelude::*;

/// A pixel's flags, above its space type or biome.
const KIND: u8 = 0x0f;
const SPAWN: u8 = 0x10;
const INSIDE: u8 = 0x20;
const SCANNED: u8 = 0x40;

/// What lies under each pixel.
pub struct Ground {
    view: View,
    layer: Layer,
    pixels: Vec<u8>,
}

/// How many pixels inside the world show what.
#[derive(Default)]
pub struct Shares {
    /// By space type or biome.
    pub kinds: [u64; 10],
    pub spawn: u64,
    pub unscanned: u64,
}

impl Layer {
    /// Gold would not show on the biomes' own bright colours.
    pub(super) fn band_colour(self, dim: bool) -> Rgb {
        if self == Self::Biome && !dim { PAPER } else { GOLD }
    }

    /// The name and colour of each kind of ground. `dim` leaves room for planets of the same colours.
    pub(super) fn key(self, dim: bool) -> Vec<(String, Rgb)> {
        let biome = |&biome: &Biome| palette::biome(biome).towards(PAPER, if dim { 62 } else { 0 });
        match self {
            Self::Space => Space::names()
                .into_iter()
                .zip(Space::VARIANTS.iter().map(|&space| palette::space(space)))
                .collect(),
            Self::Biome => Biome::names().into_iter().zip(Biome::VARIANTS.iter().map(biome)).collect(),
        }
    }
}

impl Ground {
    /// Without a coverage, no ground counts as unscanned.
    pub fn new(world: &World, view: View, layer: Layer, coverage: Option<&Coverage>) -> Self {
        let xs: Vec<_> = (0..view.width).map(|column| view.x_of(column)).collect();
        let ys: Vec<_> = (0..view.height).map(|row| view.y_of(row)).collect();
        let (check, radius) = (SpawnCheck::to_join(world), world.radius());
        let mut pixels = vec![if coverage.is_some() { 0 } else { SCANNED }; xs.len() * ys.len()];
        pixels.par_chunks_mut(xs.len()).zip(&ys).for_each_init(
            || world.terrain(),
            |terrain, (row, &y)| {
                for (pixel, &x) in row.iter_mut().zip(&xs) {
                    let at = Coord::new(x, y);
                    let site = terrain.site(at);
                    let kind = if layer == Layer::Space {
                        world.rules.space(site) as u8
                    } else {
                        terrain.biome(at) as u8
                    };
                    *pixel |= kind
                        | (SPAWN * u8::from(check.allows(world, site)))
                        | (INSIDE * u8::from(site.cmp_distance(radius).is_lt()));
                }
            },
        );
        for rect in coverage.into_iter().flat_map(Coverage::squares).map(|square| square.rect()) {
            let column = |x: i64| xs.partition_point(|&left| i64::from(left) < x);
            let row = |y: i64| ys.partition_point(|&above| i64::from(above) >= y);
            for line in pixels[row(rect.y1) * xs.len()..row(rect.y0) * xs.len()].chunks_mut(xs.len()) {
                line[column(rect.x0)..column(rect.x1)].iter_mut().for_each(|pixel| *pixel |= SCANNED);
            }
        }
        Self { view, layer, pixels }
    }

    pub fn scanned_pixels(&self) -> usize {
        self.pixels.iter().filter(|&pixel| pixel & SCANNED != 0).count()
    }

    pub fn shares(&self) -> Shares {
        let mut shares = Shares::default();
        for &pixel in self.pixels.iter().filter(|&pixel| pixel & INSIDE != 0) {
            shares.kinds[usize::from(pixel & KIND)] += 1;
            shares.spawn += u64::from(pixel & SPAWN != 0);
            shares.unscanned += u64::from(pixel & SCANNED == 0);
        }
        shares
    }

    /// `line` is the thickness of the hatching and of the spawn band's outline, in pixels.
    pub fn paint(&self, line: usize, dim: bool) -> Canvas {
        let (mut canvas, key, width) = (
            Canvas::new(self.view.width, self.view.height, PAPER),
            self.layer.key(dim),
            self.view.width as usize,
        );
        // Beyond the picture's edge the band goes on, so that no outline is drawn there.
        let is_spawn = |x: usize, y: usize| {
            x >= width || y >= self.view.height as usize || self.pixels[y * width + x] & SPAWN != 0
        };
        let band = self.layer.band_colour(dim);
        let beyond_rim = self.pixels.iter().all(|pixel| pixel & INSIDE == 0);
        canvas.0.data_mut().par_chunks_mut(4 * width).enumerate().for_each(|(y, row)| {
            for (x, (out, &pixel)) in row.chunks_mut(4).zip(&self.pixels[y * width..]).enumerate() {
                let mut colour = key[usize::from(pixel & KIND)].1;
                if pixel & SCANNED == 0 {
                    colour = colour.unscanned(on_hatch(x, y, line));
                }
                if pixel & INSIDE == 0 && !beyond_rim {
                    colour = colour.outside();
                } else if pixel & SPAWN != 0 {
                    let around =
                        [(x + line, y), (x.wrapping_sub(line), y), (x, y + line), (x, y.wrapping_sub(line))];
                    if around.into_iter().any(|(x, y)| !is_spawn(x, y)) {
                        colour = colour.towards(band, 80);
                    } else if on_dot(x, y, line) {
                        colour = colour.towards(band, 60);
                    }
                }
                out[..3].copy_from_slice(&colour.channels());
            }
        });
        canvas
    }
}

pub fn on_hatch(x: usize, y: usize, line: usize) -> bool {
    (x + y) % (9 * line) < line
}

pub fn on_dot(x: usize, y: usize, line: usize) -> bool {
    let (x, y) = (x / line, y / line);
    y % 5 == 2 && (x + y / 5 * 3) % 6 == 2
}
