//! Aligned squares, which form a quadtree over the plane.

use super::{Coord, Rect};
use std::{cmp::Reverse, collections::BinaryHeap, iter, ops::Range};

/// The side of the game's smallest unit of mining.
pub const CHUNK: u32 = 16;

/// A square whose side is a power of two and at least [`CHUNK`], and whose corner is a multiple of its side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square {
    pub corner: Coord,
    pub side: u32,
}

impl Square {
    pub const MAX_SIDE: u32 = 1 << 31;

    /// The four largest squares, which make up the plane.
    pub const QUADRANTS: [Self; 4] = {
        let side = Self::MAX_SIDE;
        [
            Self { corner: Coord::new(i32::MIN, i32::MIN), side },
            Self { corner: Coord::new(0, i32::MIN), side },
            Self { corner: Coord::new(i32::MIN, 0), side },
            Self { corner: Coord::ORIGIN, side },
        ]
    };

    /// The square with this corner and side, or `None` if the side is not allowed or the corner is not a
    /// multiple of it.
    pub fn new(corner: Coord, side: u32) -> Option<Self> {
        let valid = side >= CHUNK && side.is_power_of_two();
        valid.then(|| Self::around(corner, side)).filter(|square| square.corner == corner)
    }

    /// The square of this side that holds `at`.
    pub fn around(at: Coord, side: u32) -> Self {
        debug_assert!(side >= CHUNK && side.is_power_of_two());
        let mask = side.wrapping_neg() as i32;
        Self { corner: Coord::new(at.x & mask, at.y & mask), side }
    }

    /// The chunk that holds `at`.
    pub fn chunk(at: Coord) -> Self {
        Self::around(at, CHUNK)
    }

    /// The squares of this side that touch `rect`, ordered by x and then by y.
    pub fn tiling(rect: Rect, side: u32) -> impl Iterator<Item = Self> {
        let steps = move |low: i64, high: i64| (low & -i64::from(side)..high).step_by(side as usize);
        let square = move |x, y| Self { corner: Coord::new(x as i32, y as i32), side };
        steps(rect.x0, rect.x1).flat_map(move |x| steps(rect.y0, rect.y1).map(move |y| square(x, y)))
    }

    /// At most four squares that hold all of `rect`.
    pub fn enclosing(rect: Rect) -> impl Iterator<Item = Self> {
        let side = rect.width().max(rect.height()).next_power_of_two();
        Self::tiling(rect, side.clamp(CHUNK.into(), Self::MAX_SIDE.into()) as u32)
    }

    pub fn cells(self) -> u64 {
        u64::from(self.side).pow(2)
    }

    pub fn rect(self) -> Rect {
        let x0 = self.corner.x.into();
        let y0 = self.corner.y.into();
        let side = i64::from(self.side);
        Rect { x0, y0, x1: x0 + side, y1: y0 + side }
    }

    pub fn center(self) -> Coord {
        self.rect().center()
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self::around(self.corner, self.side.checked_mul(2)?))
    }

    /// The four squares of half the side, in Z order.
    pub fn quarters(self) -> [Self; 4] {
        debug_assert!(self.side > CHUNK);
        let side = self.side / 2;
        let Coord { x, y } = self.corner;
        let middle = self.center();
        [(x, y), (middle.x, y), (x, middle.y), (middle.x, middle.y)]
            .map(|(x, y)| Self { corner: Coord::new(x, y), side })
    }

    /// The positions of this square's chunks along the Z-order curve, which are all below 2^56. A square's
    /// positions are consecutive, so a set of disjoint squares can be searched like a sorted list.
    pub fn z_range(self) -> Range<i64> {
        let start = spread(self.corner.x) | spread(self.corner.y) << 1;
        start..start + i64::from(self.side / CHUNK).pow(2)
    }
}

/// Numbers a coordinate's chunk from the edge of the plane, and moves the number's bits apart to every other
/// position.
fn spread(coordinate: i32) -> i64 {
    let mut bits = (i64::from(coordinate) + (1 << 31)) / i64::from(CHUNK);
    bits = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
    bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
    bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
    bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
    (bits | bits << 1) & 0x5555_5555_5555_5555
}

/// Lazily lists the squares of one side, lowest `key` first.
///
/// `key` is also called on larger squares. For a larger square it must return no more than the key of any
/// square inside, or `None` to skip everything inside.
pub fn best_first<K: Ord>(
    side: u32,
    mut key: impl FnMut(Square) -> Option<K>,
) -> impl Iterator<Item = Square> {
    let mut waiting = BinaryHeap::new();
    let mut fresh = Some(Square::QUADRANTS);
    iter::from_fn(move || {
        loop {
            let keyed =
                fresh.take().into_iter().flatten().filter_map(|square| Some(Reverse((key(square)?, square))));
            waiting.extend(keyed);
            let Reverse((_, square)) = waiting.pop()?;
            if square.side <= side {
                return Some(square);
            }
            fresh = Some(square.quarters());
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarters_divide_their_parents_z_range_in_order() {
        let small = Square::around(Coord::new(-1000, i32::MAX), 32);
        for parent in Square::QUADRANTS.into_iter().chain([small]) {
            let mut next = parent.z_range().start;
            for quarter in parent.quarters() {
                assert_eq!(quarter.parent(), Some(parent));
                assert_eq!(quarter.z_range().start, next);
                next = quarter.z_range().end;
            }
            assert_eq!(next, parent.z_range().end);
        }
    }

    #[test]
    fn only_aligned_squares_exist() {
        assert!(Square::new(Coord::new(-64, 128), 64).is_some());
        for (x, side) in [(-32, 64), (0, 8), (0, 48), (0, 0)] {
            assert_eq!(Square::new(Coord::new(x, 0), side), None);
        }
    }
}
