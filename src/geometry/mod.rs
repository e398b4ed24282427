//! The plane: coordinates, regions, aligned squares and the client's spiral.

mod coverage;
mod parse;
mod place_set;
mod region;
mod rim;
mod spiral;
mod square;

pub use coverage::Coverage;
pub use parse::parse_numbers;
pub use place_set::{PlaceSet, point};
pub use region::{Overlap, Rect, Region};
pub use spiral::Spiral;
pub use square::{CHUNK, Square, best_first};

use serde::{Deserialize, Serialize};
use std::fmt;

/// A cell of the game's plane. North is +y. Ordered by x, then y, as the client mines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "[i32; 2]"))]
pub struct Coord {
    /// East of the origin.
    pub x: i32,
    /// North of the origin.
    pub y: i32,
}

impl Coord {
    /// The centre of every world.
    pub const ORIGIN: Self = Self::new(0, 0);

    /// The cell at (x, y).
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell at (x, y), if that lies on the 32-bit plane.
    pub(crate) fn checked(x: i64, y: i64) -> Option<Self> {
        Some(Self::new(x.try_into().ok()?, y.try_into().ok()?))
    }

    /// The exact square of the distance to `other`.
    pub(crate) fn distance_squared(self, other: Self) -> u128 {
        squared(self.x.abs_diff(other.x)) + squared(self.y.abs_diff(other.y))
    }

    /// The distance to `other`.
    pub fn distance(self, other: Self) -> f64 {
        let (dx, dy) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        (f64::from(dx).powi(2) + f64::from(dy).powi(2)).sqrt()
    }
}

/// The square of a length, in a type that is wide enough for the sum of two such squares.
pub fn squared(length: impl Into<u128>) -> u128 {
    length.into().pow(2)
}

impl From<[i32; 2]> for Coord {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Coord> for [i32; 2] {
    fn from(at: Coord) -> Self {
        [at.x, at.y]
    }
}

impl fmt::Display for Coord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

const OUT_OF_PLANE: &str = "coordinates must fit 32 bits: from -2147483648 to 2147483647";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_coordinates_as_people_write_them() {
        for text in ["-3,4", "(-3, 4)", " [ -3 , +4 ] ", "−3,4"] {
            assert_eq!(text.parse(), Ok(Coord::new(-3, 4)), "{text}");
        }
        for text in ["", "3", "3,4,5", "3.5,4", "x,y"] {
            assert!(text.parse::<Coord>().unwrap_err().contains("X,Y"), "{text}");
        }
        assert!("2147483648,0".parse::<Coord>().unwrap_err().contains("32 bits"));
    }
}
