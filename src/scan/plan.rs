//! Which squares to hash, and in what order.

use crate::geometry::{Coverage, Overlap, Region, Square, best_first};
use std::{str::FromStr, time::Duration};

/// Large enough that column prefixes are 0.2% of the work, and small enough to follow a circle.
const TILE: u32 = 512;

/// Disjoint squares, produced as they are needed, so that a plan's size does not matter.
pub struct Plan<'a> {
    pub squares: Box<dyn Iterator<Item = Square> + Send + 'a>,
    /// About how many cells they hold. Zero only if there are none.
    pub cells: u64,
    pub time_limit: Option<Duration>,
    /// No batch should take longer, where someone waits for each square.
    pub latency: Duration,
    /// False for a plan that has no end to make progress towards.
    pub reports_progress: bool,
}

impl<'a> Plan<'a> {
    pub fn new(squares: impl Iterator<Item = Square> + Send + 'a, cells: u64) -> Self {
        let mut squares = squares.fuse().peekable();
        let cells = if squares.peek().is_some() { cells.max(1) } else { 0 };
        Self {
            squares: Box::new(squares),
            cells,
            time_limit: None,
            latency: Duration::MAX,
            reports_progress: true,
        }
    }

    pub fn list(squares: Vec<Square>) -> Self {
        let cells = squares.iter().map(|square| square.cells()).sum();
        Self::new(squares.into_iter(), cells)
    }

    /// What `coverage` lacks of a shard's share of `region`, from the middle outwards.
    pub fn region(region: Region, coverage: &'a Coverage, shard: Shard) -> Self {
        let (middle, side) = (region.bounds().center(), if shard == Shard::ALL { TILE } else { Shard::SIDE });
        let tiles = best_first(side, move |square| {
            let wanted =
                region.overlap(square.rect()) != Overlap::None && coverage.overlap(square) != Overlap::Whole;
            wanted.then(|| square.rect().nearest(middle).distance_squared(middle))
        });
        let squares =
            tiles.filter(move |&tile| shard.owns(tile)).flat_map(move |tile| coverage.gaps(region, [tile]));
        Self::new(squares, shard.share_of(region.cells()).saturating_sub(coverage.cells_in(region)))
    }
}

/// Some of the `count` shares into which the plane's aligned 256-squares are dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    first: u32,
    last: u32,
    count: u32,
}

impl Shard {
    pub const ALL: Self = Self { first: 0, last: 0, count: 1 };
    pub const SIDE: u32 = 256;

    pub fn new(first: u32, last: u32, count: u32) -> Option<Self> {
        (first <= last && last < count).then_some(Self { first, last, count })
    }

    /// Machines and versions must agree on this, so it never changes.
    ///
    /// Each row of squares is dealt round in turn, which is exactly even. Rows start at multiples
    /// of the golden ratio, which spreads their remainders evenly too.
    pub fn owns(self, square: Square) -> bool {
        let index = |coordinate: i32| u64::from((coordinate.cast_unsigned() ^ 1 << 31) / Self::SIDE);
        let (column, row, count) = (index(square.corner.x), index(square.corner.y), u64::from(self.count));
        let start = ((row * 0x9e37_79b9 % (1 << 32)) * count) >> 32;
        (self.first..=self.last).contains(&(((column + start) % count) as u32))
    }

    fn share_of(self, cells: u64) -> u64 {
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

/// Reads `I/N` or `I-J/N`.
impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (shares, count) = text.split_once('/')?;
            let (first, last) = shares.split_once('-').unwrap_or((shares, shares));
            Self::new(first.trim().parse().ok()?, last.trim().parse().ok()?, count.trim().parse().ok()?)
        };
        parse().ok_or_else(|| {
            "expected I/N or I-J/N, where shares count from 0 and stay below N, or auto".into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Coord;

    #[test]
    fn shards_divide_a_world_evenly() {
        let (world, nothing) = (Region::disc(Coord::ORIGIN, 12_000), Coverage::default());
        for count in [2, 3, 7, 16, 64] {
            let plan =
                |share| Plan::region(world, &nothing, Shard::new(share, share, count).unwrap()).squares;
            let cells: Vec<u64> = (0..count).map(|share| plan(share).map(Square::cells).sum()).collect();
            assert_eq!(cells.iter().sum::<u64>(), world.cells());
            assert!((0..count).flat_map(plan).collect::<Coverage>().covers(world));
            let even = world.cells() / u64::from(count);
            assert!(cells.iter().all(|cells| cells.abs_diff(even) < even / 20), "{count}: {cells:?}");
        }
    }

    #[test]
    fn the_deal_is_the_same_in_every_version() {
        let owner = |(x, y)| {
            (0..7).find(|&share| {
                Shard::new(share, share, 7).unwrap().owns(Square::around(Coord::new(x, y), 256))
            })
        };
        assert_eq!(
            [(0, 0), (256, 0), (0, 256), (-256, -256), (i32::MAX, i32::MIN)].map(owner).map(Option::unwrap),
            [3, 4, 0, 4, 0]
        );
    }
}
