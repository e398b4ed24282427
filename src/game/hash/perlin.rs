//! The game's Perlin noise, as exact fractions.

use super::{KeyedHash, LocationId};
use crate::geometry::{Coord, Square};
use std::{collections::HashMap, ops::RangeInclusive};

/// Sixteen directions, in thousandths, with the game's own rounding.
#[rustfmt::skip]
pub const GRADIENTS: [Gradient; 16] = [
    (1000, 0), (923, 382), (707, 707), (382, 923),
    (0, 1000), (-383, 923), (-708, 707), (-924, 382),
    (-1000, 0), (-924, -383), (-708, -708), (-383, -924),
    (-1, -1000), (382, -924), (707, -708), (923, -383),
];

/// Each octave's scale as a multiple of the base scale, and its weight.
pub const OCTAVES: [(i64, i64); 3] = [(1, 2), (2, 1), (4, 1)];

const CORNERS: [(i64, i64); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

pub type Gradient = (i64, i64);

/// One noise field. A world has two, with different keys: one decides space types, and the other decides
/// biomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perlin {
    /// Chooses the gradients: see [`KeyedHash::for_noise`].
    pub hash: KeyedHash,
    /// A power of two, at most 16384.
    pub scale: u32,
    /// Whether the noise is mirrored across the x axis, which means that the sign of y is ignored.
    pub mirror_x: bool,
    pub mirror_y: bool,
}

/// A value of the noise.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    numerator: i128,
    denominator: i128,
}

impl Noise {
    /// Every value of the noise lies in this range. An octave is a weighted mean of offsets that are
    /// projected on gradients. No gradient is longer than 1.002, and the offsets' mean length is at most
    /// sqrt(1/2), so each octave lies between -0.71 and 0.71.
    pub const RANGE: RangeInclusive<u8> = 4..=27;

    /// The value rounded down, which is what the game gives to a planet.
    pub fn floor(self) -> u8 {
        (self.numerator / self.denominator) as u8
    }

    /// The value that the game gives to a chunk, times 100. The client reduces the fraction and then divides
    /// in floating point. This copies the client's rounding, which decides which chunks are searched for a
    /// home.
    pub fn hundredths(self) -> u32 {
        let Self { mut numerator, mut denominator } = self;
        // The denominator has no other prime factors.
        for prime in [2, 5] {
            while numerator % prime == 0 && denominator % prime == 0 {
                numerator /= prime;
                denominator /= prime;
            }
        }
        (100.0 * (numerator as f64 / denominator as f64)).floor() as u32
    }
}

impl Perlin {
    /// A reader for this field that remembers the gradients which it has computed.
    pub fn sampler(self) -> Sampler {
        Sampler { perlin: self, gradients: HashMap::new(), patch: None }
    }

    fn mirrored(self, x: i64, y: i64) -> (i64, i64) {
        (if self.mirror_y { x.abs() } else { x }, if self.mirror_x { y.abs() } else { y })
    }

    /// Which of the [`GRADIENTS`] belongs to a corner of the lattice of this scale.
    pub fn gradient_number(self, x: i64, y: i64, scale: i64) -> u8 {
        LocationId::from(self.hash.sponge(&[x, y, scale])).bytes()[31] % 16
    }

    pub fn gradient(self, x: i64, y: i64, scale: i64) -> Gradient {
        GRADIENTS[usize::from(self.gradient_number(x, y, scale))]
    }
}

/// One cell of the finest lattice, with the gradients around it in every octave.
#[derive(Clone, Copy)]
struct Patch {
    corner: (i64, i64),
    scale: i64,
    gradients: [[Gradient; 4]; 3],
}

impl Patch {
    /// The noise at a point of this cell, its edges included.
    fn at(&self, x: i64, y: i64) -> Noise {
        let denominator = 1000 * i128::from(4 * self.scale).pow(3);
        let mut numerator = 16 * denominator;
        for ((multiple, weight), gradients) in OCTAVES.into_iter().zip(&self.gradients) {
            let s = multiple * self.scale;
            // The weights sum to s^2 <= 2^32 and a dot product is below 2^27, so this fits.
            let mut sum = 0;
            for ((cx, cy), (gx, gy)) in corners(self.corner, s).into_iter().zip(gradients) {
                let (dx, dy) = (x - cx, y - cy);
                sum += (s - dx.abs()) * (s - dy.abs()) * (dx * gx + dy * gy);
            }
            numerator += i128::from(sum) * i128::from(4 * weight * (4 / multiple).pow(3));
        }
        Noise { numerator, denominator }
    }
}

/// The corners of the lattice cell of side `scale` that holds a point.
fn corners((x, y): (i64, i64), scale: i64) -> [(i64, i64); 4] {
    CORNERS.map(|(i, j)| ((x & -scale) + i * scale, (y & -scale) + j * scale))
}

/// Reads one noise field. A point that is near an earlier point needs no new hashing.
pub struct Sampler {
    perlin: Perlin,
    gradients: HashMap<(i64, i64, i64), Gradient>,
    patch: Option<Patch>,
}

impl Sampler {
    const MOST_GRADIENTS: usize = 50_000;

    /// The noise at one cell.
    pub fn at(&mut self, at: Coord) -> Noise {
        let (x, y) = self.perlin.mirrored(at.x.into(), at.y.into());
        self.patch(x, y).at(x, y)
    }

    /// A range that holds the rounded-down noise of every cell in `square`. The range narrows quickly once
    /// the square is smaller than the noise's scale.
    pub fn range(&mut self, square: Square) -> RangeInclusive<u8> {
        if square.side > self.perlin.scale {
            return Noise::RANGE;
        }
        let rect = square.rect();
        let (x0, y0) = self.perlin.mirrored(rect.x0, rect.y0);
        let (x1, y1) = self.perlin.mirrored(rect.x1, rect.y1);
        let (x, y) = (x0.min(x1), y0.min(y1));
        let half = i64::from(square.side / 2);
        let patch = self.patch(x, y);

        // Within a patch the noise is quadratic in x and in y. So over the square, the noise stays between
        // the least and the greatest of its nine Bezier control points. `points` holds each control point
        // times four.
        let controls = |[start, middle, end]: [i128; 3]| [2 * start, 4 * middle - start - end, 2 * end];
        let rows =
            [0, 1, 2].map(|j| controls([0, 1, 2].map(|i| patch.at(x + i * half, y + j * half).numerator)));
        let points = [0, 1, 2].map(|i| controls(rows.map(|row| row[i])));

        let unit = 4 * patch.at(x, y).denominator;
        let floor = |point: &i128| (point / unit).clamp(0, 32) as u8;
        let points = points.as_flattened().iter();
        points.clone().min().map_or(0, floor)..=points.max().map_or(32, floor)
    }

    fn patch(&mut self, x: i64, y: i64) -> &Patch {
        let perlin = self.perlin;
        let scale = i64::from(perlin.scale);
        let corner = (x & -scale, y & -scale);
        self.patch.take_if(|patch| patch.corner != corner);
        self.patch.get_or_insert_with(|| {
            if self.gradients.len() > Self::MOST_GRADIENTS {
                self.gradients.clear();
            }
            let gradients = OCTAVES.map(|(multiple, _)| {
                let s = multiple * scale;
                corners(corner, s).map(|(x, y)| {
                    *self.gradients.entry((x, y, s)).or_insert_with(|| perlin.gradient(x, y, s))
                })
            });
            Patch { corner, scale, gradients }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_squares_range_holds_every_cell() {
        let mut narrow = 0;
        for key in 0..200 {
            let perlin = Perlin {
                hash: crate::game::hash::Mimc::new(key, 4).into(),
                scale: 32 << (key % 5),
                mirror_x: key % 2 == 0,
                mirror_y: key % 3 == 0,
            };
            let at = Coord::new(key as i32 * 7 - 700, 40 - key as i32 % 80);
            let square = Square::around(at, 16 << (key % 2));
            let mut sampler = perlin.sampler();
            let range = sampler.range(square);
            assert!(square.rect().coords().all(|at| range.contains(&sampler.at(at).floor())), "{key}");
            narrow += usize::from(range.len() <= 2);
        }
        assert!(narrow > 80, "only {narrow} ranges were of any use");
    }
}
