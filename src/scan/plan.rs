//! Which squares to hash, and in what order.

use super::{Shard, StopSignal};
use crate::{
    game::{
        spawn::TileOrder,
        world::{SpaceArea, World},
    },
    geometry::{Coord, Coverage, Overlap, PlaceSet, Region, Square, best_first},
};
use std::{borrow::Borrow, time::Duration};

/// The cells of a column share some of the work of hashing. A tile of this side is tall enough to make that shared
/// work only 0.2% of the whole, and is still small enough to follow the edge of a disc.
const TILE_SIDE: u32 = 512;
/// Exploring uses smaller tiles, so that the scanned patch is round from the first seconds. Shards are made of tiles
/// of this size too.
const SMALL_TILE_SIDE: u32 = Shard::SIDE;

/// The squares that a scan is to hash, in order. They do not overlap. They are produced as they are needed, so a plan
/// for a vast area takes no more memory than a plan for a small one.
pub struct Plan<'a> {
    pub squares: Box<dyn Iterator<Item = Square> + Send + 'a>,
    /// About how many cells the squares hold, or how many cells someone is waiting for. The scheduler shares out this
    /// many cells so that the workers finish them together. If this is zero, nothing is scanned.
    pub cells: u64,
    /// The driver raises `stop` after this long.
    pub time_limit: Option<Duration>,
    /// The longest that a batch should take. Set this if someone is waiting for each square.
    pub latency: Duration,
    /// False for a plan that has no end to make progress towards.
    pub reports_progress: bool,
    /// Raised when the scan stops. If the search for the next square can be slow, the search must watch this signal.
    pub stop: StopSignal,
    /// A game with a mock hash has other planets than dfmap finds, so its scans are refused. A plan that only checks
    /// or ranks a map that is already stored sets this, and is allowed.
    pub allows_mock_hash: bool,
}

/// What a map already has. A plan can borrow this coverage, or share it through an `Arc`.
pub trait Scanned<'a>: Borrow<Coverage> + Clone + Send + 'a {}
impl<'a, T: Borrow<Coverage> + Clone + Send + 'a> Scanned<'a> for T {}

impl<'a> Plan<'a> {
    /// A scan can stop only between two of `squares`. If a square can be slow to find, use [`Self::ordered`].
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
            allows_mock_hash: false,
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
        coverage: impl Scanned<'a>,
        side: u32,
        key: impl FnMut(Square) -> Option<K> + Send + 'a,
    ) -> Self {
        let cells = Shard::ALL.missing_cells(region, coverage.borrow());
        Self::search(region, coverage, side, key, cells)
    }

    /// What `coverage` lacks of a shard's part of `world`, spreading from the spawn area in `order`.
    pub fn spawn_area(
        world: &World,
        coverage: impl Scanned<'a>,
        mut order: TileOrder<'a>,
        shard: Shard,
    ) -> Self {
        let cells = shard.missing_cells(world.region(), coverage.borrow());
        let place = move |square| shard.touches(square).then(|| order.place(square));
        Self::search(world.region(), coverage, SMALL_TILE_SIDE, place, cells)
    }

    /// What `coverage` lacks of a shard's part of `region`, from the middle outwards. Tiles that lie wholly outside
    /// `world` are left out.
    pub fn region_in_world(world: &World, region: Region, coverage: impl Scanned<'a>, shard: Shard) -> Self {
        let middle = region.bounds().center();
        let inside = world.region();
        let distance = move |square: Square| {
            let is_needed = shard.touches(square) && inside.overlap(square.rect()) != Overlap::None;
            is_needed.then(|| square.rect().nearest(middle).distance_squared(middle))
        };
        let missing_cells = |region| shard.missing_cells(region, coverage.borrow());
        let cells = missing_cells(region).min(missing_cells(inside));
        Self::search(region, coverage, SMALL_TILE_SIDE, distance, cells)
    }

    /// What `coverage` lacks of a shard's part of `region`, outwards from `places`.
    pub fn around(places: &'a PlaceSet, region: Region, coverage: &'a Coverage, shard: Shard) -> Self {
        let key =
            move |square: Square| shard.touches(square).then(|| places.least_distance(square.rect()) as u64);
        Self::search(region, coverage, SMALL_TILE_SIDE, key, shard.missing_cells(region, coverage))
    }

    /// Leaves out each chunk that has no cell in `region`.
    pub fn clipped_to(self, region: Region) -> Self {
        let clip = move |square| Coverage::default().gaps(region, [square]).collect::<Vec<_>>();
        Self { squares: Box::new(self.squares.flat_map(clip)), ..self }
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

    /// Leaves out each chunk that has no cell in `area`. `region` and `coverage` must be the ones that made the plan.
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
        coverage: impl Scanned<'a>,
        side: u32,
        mut key: impl FnMut(Square) -> Option<K> + Send + 'a,
        cells: u64,
    ) -> Self {
        let stop = StopSignal::default();
        let watched = stop.clone();
        let skipped = coverage.clone();
        let tiles = best_first(side, move |square| {
            let is_wanted = region.overlap(square.rect()) != Overlap::None
                && skipped.borrow().overlap(square) != Overlap::Whole;
            if is_wanted && !watched.is_raised() { key(square) } else { None }
        });
        let gaps = move |tile| coverage.borrow().gaps(region, [tile]).collect::<Vec<_>>();
        Self { stop, ..Self::new(tiles.flat_map(gaps), cells) }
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
