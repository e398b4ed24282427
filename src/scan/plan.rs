//! Which squares to hash, and in what order.

use super::{Shard, StopSignal};
use crate::{
    game::world::SpaceArea,
    geometry::{Coord, Coverage, Overlap, Region, Square, best_first},
};
use std::time::Duration;

/// Large enough that a hash's work for each column is 0.2% of the whole, and small enough to follow
/// a circle.
const TILE_SIDE: u32 = 512;

/// Disjoint squares, produced as they are needed, so that a plan's size does not matter.
pub struct Plan<'a> {
    pub squares: Box<dyn Iterator<Item = Square> + Send + 'a>,
    /// About how many cells they hold, or how many of them someone waits for. The kernels aim to finish that
    /// many together. If this is zero, nothing is scanned.
    pub cells: u64,
    pub time_limit: Option<Duration>,
    /// The longest that a batch should take, where someone waits for each square.
    pub latency: Duration,
    /// False for a plan that has no end to make progress towards.
    pub reports_progress: bool,
    /// Raised when the scan stops. A search for the next square that can be slow must watch it.
    pub stop: StopSignal,
}

impl<'a> Plan<'a> {
    /// A scan can stop only between two of `squares`. If one can be slow to find, use [`Self::ordered`].
    pub fn new(squares: impl Iterator<Item = Square> + Send + 'a, cells: u64) -> Self {
        let mut squares = squares.fuse().peekable();
        // An estimate of zero may be a rounding error.
        let cells = if cells == 0 && squares.peek().is_some() { 1 } else { cells };
        Self {
            squares: Box::new(squares),
            cells,
            time_limit: None,
            latency: Duration::MAX,
            reports_progress: true,
            stop: StopSignal::default(),
        }
    }

    pub fn list(squares: Vec<Square>) -> Self {
        let cells = squares.iter().map(|square| square.cells()).sum();
        Self::new(squares.into_iter(), cells)
    }

    /// What `coverage` lacks of `region`, in tiles of `side`, in order of `key`, which is as for
    /// [`best_first`]. However long the search for a tile takes, it ends as soon as the scan stops.
    pub fn ordered<K: Ord + Send + 'a>(
        region: Region,
        coverage: &'a Coverage,
        side: u32,
        key: impl FnMut(Square) -> Option<K> + Send + 'a,
    ) -> Self {
        Self::search(region, coverage, side, key, Shard::ALL.missing_cells(region, coverage))
    }

    /// What `coverage` lacks of a shard's part of `region`, from the middle outwards.
    pub fn region(region: Region, coverage: &'a Coverage, shard: Shard) -> Self {
        let middle = region.bounds().center();
        let distance = move |square: Square| square.rect().nearest(middle).distance_squared(middle);
        if shard == Shard::ALL {
            return Self::ordered(region, coverage, TILE_SIDE, move |square| Some(distance(square)));
        }
        let key = move |square| shard.touches(square).then(|| distance(square));
        Self::search(region, coverage, Shard::SIDE, key, shard.missing_cells(region, coverage))
    }

    /// Leaves out each chunk that has no cell in `area`. `region` and `coverage` are those that the plan is for.
    pub fn only_in(self, mut area: SpaceArea<'a>, region: Region, coverage: &Coverage) -> Self {
        const SAMPLES_ACROSS: i64 = 100;
        let bounds = region.bounds();
        let samples = |low: i64, high: i64| {
            (0..SAMPLES_ACROSS).map(move |step| (low + (high - low) * step / SAMPLES_ACROSS) as i32)
        };
        let column = |x| samples(bounds.y0, bounds.y1).map(move |y| Coord::new(x, y));
        let is_missing =
            |&at: &Coord| region.contains(at) && coverage.overlap(Square::chunk(at)) == Overlap::None;
        let missing: Vec<_> = samples(bounds.x0, bounds.x1).flat_map(column).filter(is_missing).collect();
        let share =
            missing.iter().filter(|&&at| area.contains(at)).count() as f64 / missing.len().max(1) as f64;
        // The samples may miss a sliver, and a plan of no cells is not run.
        let cells = ((share * self.cells as f64) as u64).max(self.cells.min(1));
        Self { squares: Box::new(self.squares.flat_map(move |square| area.parts_of(square))), cells, ..self }
    }

    fn search<K: Ord + Send + 'a>(
        region: Region,
        coverage: &'a Coverage,
        side: u32,
        mut key: impl FnMut(Square) -> Option<K> + Send + 'a,
        cells: u64,
    ) -> Self {
        let stop = StopSignal::default();
        let watched = stop.clone();
        let tiles = best_first(side, move |square| {
            let is_wanted =
                region.overlap(square.rect()) != Overlap::None && coverage.overlap(square) != Overlap::Whole;
            if is_wanted && !watched.is_raised() { key(square) } else { None }
        });
        Self { stop, ..Self::new(tiles.flat_map(move |tile| coverage.gaps(region, [tile])), cells) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn each_share_counts_its_own_cells_in_a_map_that_has_others() {
        let region = Region::disc(Coord::new(-70, 300), 5000);
        let mut coverage = Coverage::default();
        for shard in [share(0, 8), share(1, 8), Shard::new(1, 4, 8).unwrap(), share(2, 3), share(2, 3)] {
            let estimate = Plan::region(region, &coverage, shard).cells;
            let squares: Vec<_> = Plan::region(region, &coverage, shard).squares.collect();
            assert_eq!(estimate, squares.iter().map(|square| square.cells()).sum::<u64>(), "{shard:?}");
            squares.into_iter().for_each(|square| coverage.insert(square));
        }
    }

    #[test]
    fn a_rare_share_is_found_without_visiting_the_other_tiles() {
        let shard = share(5, 4_000_000_000);
        let everywhere = Region::disc(Coord::ORIGIN, i32::MAX.unsigned_abs());
        let tiles: Vec<_> = Plan::region(everywhere, &Coverage::default(), shard).squares.take(3).collect();
        assert!(
            tiles.len() == 3 && tiles.iter().all(|&tile| tile.side == Shard::SIDE && shard.touches(tile))
        );
    }
}
