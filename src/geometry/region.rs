//! Rectangles and discs.

use super::{CHUNK, Coord, OUT_OF_PLANE, Square, parse_numbers, squared};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// How much of a shape is covered by another shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    None,
    Part,
    Whole,
}

/// A rectangle of at least one cell. It includes its lower edges and excludes its upper ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[i64; 4]", into = "[i64; 4]")]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "[i64; 4]"))]
pub struct Rect {
    pub(crate) x0: i64,
    pub(crate) y0: i64,
    pub(crate) x1: i64,
    pub(crate) y1: i64,
}

impl Rect {
    /// The whole 32-bit plane.
    pub(crate) const PLANE: Self = Self { x0: -(1 << 31), y0: -(1 << 31), x1: 1 << 31, y1: 1 << 31 };

    /// The cells with `x0 <= x < x1` and `y0 <= y < y1`. Returns `None` if there are no such cells, or if
    /// some of their coordinates do not fit 32 bits.
    pub fn new(x0: i64, y0: i64, x1: i64, y1: i64) -> Option<Self> {
        let rect = Self { x0, y0, x1, y1 };
        (rect.intersection(Self::PLANE) == Some(rect)).then_some(rect)
    }

    /// The rectangle that holds only the cell `at`.
    pub(crate) fn cell(at: Coord) -> Self {
        let (x0, y0) = (at.x.into(), at.y.into());
        Self { x0, y0, x1: x0 + 1, y1: y0 + 1 }
    }

    /// This rectangle with a margin added on every side, cut off at the edge of the plane.
    pub(crate) fn grown(self, margin: u32) -> Self {
        let margin = i64::from(margin);
        let plane = Self::PLANE;
        Self {
            x0: plane.x0.max(self.x0 - margin),
            y0: plane.y0.max(self.y0 - margin),
            x1: plane.x1.min(self.x1 + margin),
            y1: plane.y1.min(self.y1 + margin),
        }
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let (x0, y0) = (self.x0.max(other.x0), self.y0.max(other.y0));
        let (x1, y1) = (self.x1.min(other.x1), self.y1.min(other.y1));
        (x0 < x1 && y0 < y1).then_some(Self { x0, y0, x1, y1 })
    }

    /// The smallest rectangle that holds both rectangles.
    pub(crate) fn hull(self, other: Self) -> Self {
        let (x0, y0) = (self.x0.min(other.x0), self.y0.min(other.y0));
        Self { x0, y0, x1: self.x1.max(other.x1), y1: self.y1.max(other.y1) }
    }

    pub(crate) fn width(self) -> u64 {
        self.x1.abs_diff(self.x0)
    }

    pub(crate) fn height(self) -> u64 {
        self.y1.abs_diff(self.y0)
    }

    /// The number of cells. For the whole plane, whose count does not fit 64 bits, the result is one too low.
    pub(crate) fn cells(self) -> u64 {
        self.width().saturating_mul(self.height())
    }

    pub(crate) fn contains(self, at: Coord) -> bool {
        (self.x0..self.x1).contains(&at.x.into()) && (self.y0..self.y1).contains(&at.y.into())
    }

    pub(crate) fn center(self) -> Coord {
        Coord::new(((self.x0 + self.x1) >> 1) as i32, ((self.y0 + self.y1) >> 1) as i32)
    }

    /// The cell nearest to `to`.
    pub(crate) fn nearest(self, to: Coord) -> Coord {
        let clamp = |v: i32, low: i64, high: i64| i64::from(v).clamp(low, high - 1) as i32;
        Coord::new(clamp(to.x, self.x0, self.x1), clamp(to.y, self.y0, self.y1))
    }

    /// The squared distances from `to` to the nearest cell and to the farthest cell of this rectangle.
    pub(crate) fn distances_squared(self, to: Coord) -> (u128, u128) {
        let far =
            |v: i32, low: i64, high: i64| squared(low.abs_diff(v.into()).max((high - 1).abs_diff(v.into())));
        let farthest = far(to.x, self.x0, self.x1) + far(to.y, self.y0, self.y1);
        (self.nearest(to).distance_squared(to), farthest)
    }

    /// Every cell, ordered by x and then by y.
    pub fn coords(self) -> impl Iterator<Item = Coord> {
        (self.x0..self.x1).flat_map(move |x| (self.y0..self.y1).map(move |y| Coord::new(x as i32, y as i32)))
    }
}

impl TryFrom<[i64; 4]> for Rect {
    type Error = &'static str;

    fn try_from([x0, y0, x1, y1]: [i64; 4]) -> Result<Self, Self::Error> {
        if x0 >= x1 || y0 >= y1 {
            return Err("the rectangle is empty: X0 must be below X1, and Y0 below Y1");
        }
        Self::new(x0, y0, x1, y1).ok_or(OUT_OF_PLANE)
    }
}

impl From<Rect> for [i64; 4] {
    fn from(rect: Rect) -> Self {
        [rect.x0, rect.y0, rect.x1, rect.y1]
    }
}

/// Reads any two opposite corners, as `X0,Y0,X1,Y1`.
impl FromStr for Rect {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [x0, y0, x1, y1] = parse_numbers(text, "X0,Y0,X1,Y1")?;
        if x0 == x1 || y0 == y1 {
            return Err("the rectangle is empty: its two corners must differ in both X and Y".into());
        }
        Ok([x0.min(x1), y0.min(y1), x0.max(x1), y0.max(y1)].try_into()?)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x0, self.y0, self.x1, self.y1)
    }
}

/// A part of the plane to scan or to look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Region {
    /// A rectangle.
    Rect(Rect),
    /// The cells at most `radius` from `center`.
    Disc {
        /// The middle.
        center: Coord,
        /// The greatest distance from the middle.
        radius: u32,
    },
}

impl Region {
    /// The cells at most `radius` from `center`.
    pub fn disc(center: Coord, radius: u32) -> Self {
        Self::Disc { center, radius }
    }

    pub(crate) fn bounds(self) -> Rect {
        match self {
            Self::Rect(rect) => rect,
            Self::Disc { center, radius } => Rect::cell(center).grown(radius),
        }
    }

    pub(crate) fn contains(self, at: Coord) -> bool {
        self.overlap(Rect::cell(at)) == Overlap::Whole
    }

    /// How much of `rect` lies in this region.
    pub(crate) fn overlap(self, rect: Rect) -> Overlap {
        match self {
            Self::Rect(own) => match own.intersection(rect) {
                None => Overlap::None,
                Some(shared) if shared == rect => Overlap::Whole,
                Some(_) => Overlap::Part,
            },
            Self::Disc { center, radius } => match rect.distances_squared(center) {
                (nearest, _) if nearest > squared(radius) => Overlap::None,
                (_, farthest) if farthest <= squared(radius) => Overlap::Whole,
                _ => Overlap::Part,
            },
        }
    }

    /// Counts the cells of `square` that lie in chunks which this region touches. The edge of a region that
    /// is more than a million units across is measured more coarsely, so its count can be up to 0.01% too
    /// high.
    pub(crate) fn cells_in(self, square: Square) -> u64 {
        let bounds = self.bounds();
        let grain = u64::from(CHUNK).max(bounds.width().max(bounds.height()) >> 16);
        match self.overlap(square.rect()) {
            Overlap::None => 0,
            Overlap::Part if u64::from(square.side) > grain => {
                square.quarters().into_iter().map(|quarter| self.cells_in(quarter)).sum()
            }
            _ => square.cells(),
        }
    }

    /// Counts the cells in the chunks that this region touches. [`Self::cells_in`] describes the accuracy.
    #[doc(hidden)]
    pub fn cells(self) -> u64 {
        Square::QUADRANTS.into_iter().fold(0, |sum, root| self.cells_in(root).saturating_add(sum))
    }
}

impl From<Rect> for Region {
    fn from(rect: Rect) -> Self {
        Self::Rect(rect)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn counts_the_chunks_that_a_region_touches() {
        let rect = Rect::new(-17, 3, 40, 16).unwrap();
        for region in [rect.into(), Region::disc(Coord::new(5, -9), 100), Region::disc(Coord::ORIGIN, 0)] {
            let inside = region.bounds().coords().filter(|&at| region.contains(at));
            let chunks: HashSet<_> = inside.map(Square::chunk).collect();
            assert_eq!(region.cells(), 256 * chunks.len() as u64);
        }
        assert_eq!(Region::Rect(Rect::PLANE).cells(), u64::MAX);
    }

    #[test]
    fn a_rectangle_may_end_at_the_edge_of_the_plane() {
        assert!("0,-2147483648,2147483648,0".parse::<Rect>().is_ok());
        assert!("0,0,2147483649,1".parse::<Rect>().unwrap_err().contains("32 bits"));
        assert!("5,0,5,9".parse::<Rect>().unwrap_err().contains("empty"));
    }
}
