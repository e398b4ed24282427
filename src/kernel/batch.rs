//! A batch of tiles for a kernel to hash, the kernel's result, and the checks on that result.

use super::Fault;
use crate::{
    game::hash::{KeyedHash, LocationId},
    geometry::{Coord, Rect},
};

/// Tiles to hash. Cells are numbered tile by tile, and within a tile by x and then by y.
#[derive(Clone, Debug)]
pub struct Batch {
    pub hash: KeyedHash,
    pub bound: LocationId,
    tiles: Vec<Rect>,
    /// The number of each tile's first cell. A last entry holds the total number of cells.
    starts: Vec<u32>,
}

/// A cell whose hash is below the bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub at: Coord,
    pub id: LocationId,
}

/// A kernel's result for one batch. Most tiles have no hits, so the hits alone cannot show that the batch
/// really ran. The other two fields show that.
#[derive(Clone, Debug, Default)]
pub struct BatchResult {
    pub hits: Vec<Hit>,
    /// How many cells were hashed. The kernel counts cells as it finishes them.
    pub cells: u32,
    /// The hash of the batch's probe cell.
    pub probe: Option<LocationId>,
}

impl Batch {
    /// The most columns in a batch. A shader stores some shared work for each column, and at this limit that
    /// buffer still fits in the 128 MiB that every GPU can bind.
    pub const MAX_COLUMNS: u64 = 294_000;
    /// The most cells in a batch: the most columns, each as tall as a scan's largest tile. This is most of a
    /// second's work for the fastest GPUs.
    pub const MAX_CELLS: u64 = Self::MAX_COLUMNS * 512;
    /// The greatest height of a tile. A shader holds a cell's row within its tile in one 14-bit limb.
    pub const MAX_HEIGHT: u64 = 1 << 14;

    /// The tiles must not overlap, must hold at least one cell, and must keep to the limits above.
    pub fn new(hash: KeyedHash, bound: LocationId, tiles: Vec<Rect>) -> Self {
        let mut starts = vec![0];
        let mut cells = 0;
        for tile in &tiles {
            cells += tile.cells();
            starts.push(cells as u32);
        }
        assert!((1..=Self::MAX_CELLS).contains(&cells), "a batch of {cells} cells");
        assert!(tiles.iter().map(|tile| tile.width()).sum::<u64>() <= Self::MAX_COLUMNS);
        assert!(tiles.iter().all(|tile| tile.height() <= Self::MAX_HEIGHT));
        Self { hash, bound, tiles, starts }
    }

    /// Each tile, with the number of its first cell.
    pub fn tiles(&self) -> impl Iterator<Item = (Rect, u32)> {
        self.tiles.iter().copied().zip(self.starts.iter().copied())
    }

    pub fn cells(&self) -> u32 {
        self.starts[self.tiles.len()]
    }

    /// The number of the probe cell. A kernel must report this cell's hash even if the cell is no hit.
    ///
    /// The probe is among the last cells to be hashed, so a batch that was cut short lacks it. Its position
    /// varies from batch to batch, so that over time the probe checks every vector lane.
    pub fn probe(&self) -> u32 {
        let tile = self.tiles[0];
        let scrambled = ((tile.x0 << 32) ^ tile.y0).wrapping_mul(0x5851_f42d_4c95_7f2d) >> 40;
        self.cells() - 1 - (scrambled.unsigned_abs() as u32) % self.cells().min(256)
    }

    /// The coordinates of the cell with this number.
    pub fn coord(&self, cell: u32) -> Coord {
        let index = self.starts.partition_point(|&start| start <= cell) - 1;
        let tile = self.tiles[index];
        let offset = u64::from(cell - self.starts[index]);
        let column = offset / tile.height();
        let row = offset % tile.height();
        Coord::new((tile.x0 + column as i64) as i32, (tile.y0 + row as i64) as i32)
    }

    /// Takes a cell that passed a kernel's quick, approximate comparison with the bound. Adds the cell to
    /// `result` if it is the probe or a true hit.
    pub fn add_candidate(&self, result: &mut BatchResult, cell: u32, id: LocationId) {
        if cell == self.probe() {
            result.probe = Some(id);
        }
        if id < self.bound {
            result.hits.push(Hit { at: self.coord(cell), id });
        }
    }

    /// Checks a result against the reference. Returns its hits, sorted by x and then y.
    pub fn verify(&self, result: BatchResult) -> Result<Vec<Hit>, Fault> {
        let wrong = |what: String| Err(Fault::Wrong(what));
        if result.cells != self.cells() {
            return wrong(format!("it hashed {} cells of {}", result.cells, self.cells()));
        }
        let probe = self.coord(self.probe());
        if result.probe != Some(self.hash.id(probe)) {
            return wrong(format!("it failed the known hash at {probe}"));
        }
        let mut hits = result.hits;
        hits.sort_unstable_by_key(|hit| hit.at);
        if let Some(pair) = hits.windows(2).find(|pair| pair[0].at == pair[1].at) {
            return wrong(format!("it reported {} twice", pair[0].at));
        }
        let mut reference = self.hash.cached();
        for &Hit { at, id } in &hits {
            let asked = self.tiles.iter().any(|tile| tile.contains(at));
            if !asked || id >= self.bound || id != reference.id(at) {
                return wrong(format!("it reported a false hit at {at}"));
            }
        }
        Ok(hits)
    }
}
