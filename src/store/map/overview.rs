//! What a map holds, and what it lacks.

use super::{CoverageSource, Map};
use crate::{geometry::Region, report::Error};
use serde::Serialize;

/// How much a map holds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MapContents {
    /// The number of scanned cells.
    pub cells: u64,
    /// The number of planets.
    pub planets: u64,
    /// The number of planets of each level, from level 0 up.
    pub levels: Vec<u64>,
    /// The share of the world that is scanned, from 0 to 1.
    pub world_share: f64,
    /// The cells that came from the game's files, and have not been hashed again. They may lack planets.
    pub imported_cells: u64,
    /// The cells that a scan asked for and did not finish, or that belong to a shard which has not been merged.
    pub missing_cells: u64,
}

/// A region of which a map lacks a part.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unscanned {
    /// The region that was asked about.
    pub region: Region,
    /// The share of the region that is scanned, from 0 to 1. Only cells inside the world count. This is `None` if the
    /// whole region lies outside the world.
    pub scanned_share: Option<f64>,
    /// The region to scan in order to fill the gap.
    pub to_scan: Region,
}

impl Map {
    /// Counts the map's cells and planets. This is quick, even for a very large map.
    pub fn contents(&self) -> Result<MapContents, Error> {
        let coverage = self.coverage()?;
        let levels = self.level_counts()?;
        let world = self.world().region();
        Ok(MapContents {
            cells: coverage.cells(),
            planets: levels.iter().sum(),
            levels,
            world_share: coverage.cells_in(world) as f64 / world.cells() as f64,
            imported_cells: self.coverage_from(CoverageSource::Imported)?.cells(),
            missing_cells: self.missing_cells(&coverage)?,
        })
    }

    /// Says how much of `region` is scanned, unless all of it is. If the region crosses the world's rim, the part
    /// outside the world is ignored. An unscanned area lists no planets, so use this to tell it from an empty area.
    pub fn unscanned(&self, region: impl Into<Region>) -> Result<Option<Unscanned>, Error> {
        let region = region.into();
        let scanned = self.coverage()?;
        let radius = self.world().radius();
        let scanned_share = scanned.share_inside(region, radius);
        let (is_complete, to_scan) = match scanned_share {
            None => (scanned.covers(region), region),
            Some(_) => (scanned.covers_inside(region, radius), region.cut_at_rim(radius)),
        };
        Ok((!is_complete).then_some(Unscanned { region, scanned_share, to_scan }))
    }
}
