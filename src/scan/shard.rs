//! Dividing a scan among machines that never talk to each other.

use crate::geometry::{Coverage, Overlap, Region, Square};
use std::str::FromStr;

/// In a region wider than this, a shard's cells are estimated, since counting them would be slow.
const MAX_COUNTED_WIDTH: u64 = 1 << 20;

/// One machine's part of a scan. The plane is cut into tiles of side [`Shard::SIDE`], which are dealt into `count`
/// shares. A shard is the shares from `first` to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    first: u32,
    last: u32,
    count: u32,
}

impl Shard {
    /// The whole scan, as a single share.
    pub const ALL: Self = Self { first: 0, last: 0, count: 1 };
    /// The side of the tiles that are dealt into shares.
    pub const SIDE: u32 = 256;

    /// Shares `first` to `last`, both included. Returns `None` unless they are all below `count`.
    pub fn new(first: u32, last: u32, count: u32) -> Option<Self> {
        (first <= last && last < count).then_some(Self { first, last, count })
    }

    /// Whether any of `square` is in one of these shares.
    #[doc(hidden)]
    pub fn touches(self, square: Square) -> bool {
        self.tiles_by_row(square).any(|tiles| tiles > 0)
    }

    /// About how many cells of this shard's part of `region` are not in `coverage`.
    #[doc(hidden)]
    pub fn missing_cells(self, region: Region, coverage: &Coverage) -> u64 {
        if self.is_everything() {
            return region.cells().saturating_sub(coverage.cells_in(region));
        }
        // A map may hold other shares too, and their cells are not part of this shard's work.
        let covered = coverage.squares().map(|square| self.cells_in(region, square));
        self.cells(region).saturating_sub(covered.fold(0, u64::saturating_add))
    }

    /// The number of cells in this shard's part of `region`. For a region wider than `MAX_COUNTED_WIDTH` the number is
    /// an estimate, which is never zero.
    pub fn cells(self, region: Region) -> u64 {
        let bounds = region.bounds();
        if self.is_everything() || bounds.width().max(bounds.height()) > MAX_COUNTED_WIDTH {
            let average = u128::from(region.cells()) * u128::from(self.shares()) / u128::from(self.count);
            return (average as u64).max(1);
        }
        Square::QUADRANTS.into_iter().map(|quadrant| self.cells_in(region, quadrant)).sum()
    }

    /// The cells of `square` that are in these shares, and in chunks that `region` touches.
    fn cells_in(self, region: Region, square: Square) -> u64 {
        match region.overlap(square.rect()) {
            Overlap::None => 0,
            _ if square.side <= Self::SIDE => {
                if self.touches(square) {
                    region.cells_in(square)
                } else {
                    0
                }
            }
            Overlap::Whole => self.tiles_by_row(square).sum::<u64>() * u64::from(Self::SIDE).pow(2),
            Overlap::Part => {
                square.quarters().into_iter().map(|quarter| self.cells_in(region, quarter)).sum()
            }
        }
    }

    /// For each row of tiles that `square` touches, the number of those tiles that are in these shares.
    fn tiles_by_row(self, square: Square) -> impl Iterator<Item = u64> {
        let column = tile_index(square.corner.x);
        let first_row = tile_index(square.corner.y);
        let side = u64::from(square.side.div_ceil(Self::SIDE));
        (first_row..first_row + side).map(move |row| {
            let start = self.share_at(column, row);
            self.turns_among_first(start + side) - self.turns_among_first(start)
        })
    }

    /// How many of the first `turns` tiles go to these shares, if tiles are dealt in turn starting from share 0.
    fn turns_among_first(self, turns: u64) -> u64 {
        let count = u64::from(self.count);
        let in_last_round = (turns % count).saturating_sub(self.first.into()).min(self.shares());
        turns / count * self.shares() + in_last_round
    }

    /// The share that a tile belongs to. Machines and versions must agree on this, so it never changes.
    ///
    /// Along a row, tiles go to each share in turn, which is exactly even. Each row starts at a share that is set
    /// by a multiple of the golden ratio, which also spreads evenly the tiles left over at the ends of rows.
    fn share_at(self, column: u64, row: u64) -> u64 {
        let count = u64::from(self.count);
        let start = ((row * 0x9e37_79b9 % (1 << 32)) * count) >> 32;
        (column + start) % count
    }

    fn shares(self) -> u64 {
        u64::from(self.last - self.first) + 1
    }

    fn is_everything(self) -> bool {
        self.shares() == u64::from(self.count)
    }

    /// This shard's name, in a form that suits a file name.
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
            (0..7).find(|&share| Shard::new(share, share, 7).unwrap().touches(tile)).unwrap()
        };
        assert_eq!(
            [(0, 0), (256, 0), (0, 256), (-256, -256), (i32::MAX, i32::MIN)].map(owner),
            [3, 4, 0, 4, 0]
        );
    }
}
