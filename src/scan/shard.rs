//! Dividing the plane among machines that never talk to each other.

use crate::geometry::Square;
use std::str::FromStr;

/// Some of the `count` shares into which the plane's aligned tiles of [`Shard::SIDE`] are divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    first: u32,
    last: u32,
    count: u32,
}

impl Shard {
    pub const ALL: Self = Self { first: 0, last: 0, count: 1 };
    pub const SIDE: u32 = 256;

    /// Shares `first` to `last`, both included, if `count` has them.
    pub fn new(first: u32, last: u32, count: u32) -> Option<Self> {
        (first <= last && last < count).then_some(Self { first, last, count })
    }

    /// Whether the tile at the corner of `square` is in one of these shares.
    pub fn owns(self, square: Square) -> bool {
        let share = self.share_at(tile_index(square.corner.x), tile_index(square.corner.y));
        (self.first.into()..=self.last.into()).contains(&share)
    }

    /// The share that a tile belongs to. Machines and versions must agree on this, so it never changes.
    ///
    /// Along a row, tiles go to each share in turn, which is exactly even. Rows start at multiples
    /// of the golden ratio, which spreads their remainders evenly too.
    fn share_at(self, column: u64, row: u64) -> u64 {
        let count = u64::from(self.count);
        let start = ((row * 0x9e37_79b9 % (1 << 32)) * count) >> 32;
        (column + start) % count
    }

    /// How many of `cells` these shares hold, on average.
    pub(super) fn part_of(self, cells: u64) -> u64 {
        (u128::from(cells) * u128::from(self.last - self.first + 1) / u128::from(self.count)) as u64
    }

    /// For a file's name.
    pub fn label(self) -> String {
        let Self { first, last, count } = self;
        if first == last {
            format!("shard-{first}-of-{count}")
        } else {
            format!("shard-{first}-{last}-of-{count}")
        }
    }
}

/// The column or row of tiles that holds a coordinate, counted from the edge of the plane.
fn tile_index(coordinate: i32) -> u64 {
    u64::from(coordinate.abs_diff(i32::MIN) / Shard::SIDE)
}

/// Reads `I/N` or `I-J/N`.
impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (shares, count) = text.split_once('/')?;
            let (first, last) = shares.split_once('-').unwrap_or((shares, shares));
            Self::new(first.trim().parse().ok()?, last.trim().parse().ok()?, count.trim().parse().ok()?)
        };
        parse().ok_or_else(|| "expected I/N or I-J/N, where shares count from 0 and stay below N".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Coord;

    #[test]
    fn a_tile_has_the_same_share_in_every_version() {
        let owner = |(x, y)| {
            let tile = Square::around(Coord::new(x, y), Shard::SIDE);
            (0..7).find(|&share| Shard::new(share, share, 7).unwrap().owns(tile)).unwrap()
        };
        assert_eq!(
            [(0, 0), (256, 0), (0, 256), (-256, -256), (i32::MAX, i32::MIN)].map(owner),
            [3, 4, 0, 4, 0]
        );
    }
}
