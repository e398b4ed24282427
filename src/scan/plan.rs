//! Which squares to hash, and in what order.

use super::Shard;
use crate::geometry::{Coverage, Overlap, Region, Square, best_first};
use std::time::Duration;

/// Large enough that a hash's work for each column is 0.2% of the whole, and small enough to follow
/// a circle.
const TILE_SIDE: u32 = 512;

/// Disjoint squares, produced as they are needed, so that a plan's size does not matter.
pub struct Plan<'a> {
    pub squares: Box<dyn Iterator<Item = Square> + Send + 'a>,
    /// About how many cells they hold. Zero only if there are none.
    pub cells: u64,
    pub time_limit: Option<Duration>,
    /// The longest that a batch should take, where someone waits for each square.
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

    /// What `coverage` lacks of a shard's part of `region`, from the middle outwards.
    pub fn region(region: Region, coverage: &'a Coverage, shard: Shard) -> Self {
        let middle = region.bounds().center();
        let side = if shard == Shard::ALL { TILE_SIDE } else { Shard::SIDE };
        let tiles = best_first(side, move |square| {
            let is_wanted =
                region.overlap(square.rect()) != Overlap::None && coverage.overlap(square) != Overlap::Whole;
            is_wanted.then(|| square.rect().nearest(middle).distance_squared(middle))
        });
        let squares =
            tiles.filter(move |&tile| shard.owns(tile)).flat_map(move |tile| coverage.gaps(region, [tile]));
        Self::new(squares, shard.part_of(region.cells()).saturating_sub(coverage.cells_in(region)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Coord;

    fn share(number: u32, count: u32) -> Shard {
        Shard::new(number, number, count).unwrap()
    }

    #[test]
    fn shards_divide_a_world_evenly() {
        let world = Region::disc(Coord::ORIGIN, 12_000);
        let nothing = Coverage::default();
        for count in [2, 3, 7, 16, 64] {
            let squares = |number| Plan::region(world, &nothing, share(number, count)).squares;
            let cells: Vec<u64> = (0..count).map(|number| squares(number).map(Square::cells).sum()).collect();
            assert_eq!(cells.iter().sum::<u64>(), world.cells());
            assert!((0..count).flat_map(squares).collect::<Coverage>().covers(world));
            let even = world.cells() / u64::from(count);
            assert!(cells.iter().all(|cells| cells.abs_diff(even) < even / 20), "{count}: {cells:?}");
        }
    }
}
