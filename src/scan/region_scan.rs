//! Scanning a region that the user names, and working out beforehand what a scan will cost.

use super::{Plan, Scanner, Shard, Summary, scheduler::Scheduler};
use crate::{
    game::world::{Empire, Space, SpaceArea, World},
    geometry::{Coverage, PlaceSet, Region, Square},
    report::Error,
    store::map::{Journal, Map},
};
use std::{path::Path, time::Duration};

/// The bytes that one planet takes in a map, including its share of the B-tree.
const PLANET_BYTES: f64 = 70.0;

/// A scan of the whole world or of one region, with more options than [`Scanner::scan`] has.
///
/// Cells that the map already has are not hashed again, so running a scan a second time resumes it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Scan {
    region: Option<Region>,
    outward_from: Option<PlaceSet>,
    spaces: Vec<Space>,
    time_limit: Option<Duration>,
    shard: Option<Shard>,
}

/// How much work a scan has left to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScanCost {
    /// About how many cells it will hash.
    pub cells: u64,
    /// About how many bytes their planets will add to the map's file.
    pub bytes: u64,
}

impl ScanCost {
    pub(crate) fn new(world: &World, cells: u64) -> Self {
        Self { cells, bytes: (cells as f64 * world.planet_chance() * PLANET_BYTES) as u64 }
    }
}

impl Scan {
    /// A scan of the whole world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Scans only `region`, rounded out to whole chunks.
    pub fn region(self, region: impl Into<Region>) -> Self {
        Self { region: Some(region.into()), ..self }
    }

    /// Starts with the cells that are nearest to any planet of `empire`. The map does not store the empire.
    pub fn outward_from(self, empire: &Empire) -> Self {
        Self { outward_from: Some(empire.place_set()), ..self }
    }

    /// For a scan that goes [outward from an empire](Self::outward_from), a distance from the empire within which
    /// `map` lacks nothing. Returns `None` if nothing is left to scan.
    pub fn scanned_distance(&self, map: &Map) -> Result<Option<u32>, Error> {
        let scanned = map.coverage()?;
        let next = self.plan(map.world(), &scanned).squares.next();
        // The next square may be only a part of the nearest tile that has a gap.
        let tile = next.map(|square| Square::around(square.rect().center(), Shard::SIDE));
        Ok(self
            .outward_from
            .as_ref()
            .zip(tile)
            .map(|(places, tile)| places.least_distance(tile.rect()) as u32))
    }

    /// Scans only the chunks that have one of these kinds of space.
    pub fn spaces(self, spaces: impl IntoIterator<Item = Space>) -> Self {
        Self { spaces: spaces.into_iter().collect(), ..self }
    }

    /// Stops after this long, and keeps what is done.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { time_limit: Some(time), ..self }
    }

    /// Scans only one machine's share. Open the map with [`Map::edit_to_scan`], and merge the shares afterwards with
    /// [`Import`](crate::exchange::Import).
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// What it would take to finish this scan in `map`, with no time limit.
    pub fn cost(&self, map: &Map) -> Result<ScanCost, Error> {
        let scanned = map.coverage()?;
        let cells = self.plan(map.world(), &scanned).cells;
        Ok(ScanCost::new(map.world(), cells))
    }

    /// Whether this scan's shard has no part of the region, because the region has fewer tiles than there are shares.
    pub fn has_empty_shard(&self, world: &World) -> bool {
        self.shard.is_some_and(|shard| shard.cells(self.region_in(world)) == 0)
    }

    /// Adds to `map`, which must be open for writing. If the scanner's monitor cancels, the scan ends early without
    /// an error, and keeps what is done.
    pub fn run(&self, map: &mut Map, scanner: &mut Scanner) -> Result<Summary, Error> {
        let world = map.world().clone();
        let scanned = map.coverage()?;
        let scheduler = Scheduler::new(&world, self.plan(&world, &scanned))?;
        if self.spaces.is_empty() && self.outward_from.is_none() {
            // The map remembers the region, so that it can later say how much of the region is missing.
            map.write(|writer| writer.add_region(self.region_in(&world)))?;
        }
        scanner.drive(&world, scheduler, |tiles| map.store(&tiles))
    }

    fn region_in(&self, world: &World) -> Region {
        self.region.unwrap_or(world.region())
    }

    fn plan<'a>(&'a self, world: &'a World, scanned: &'a Coverage) -> Plan<'a> {
        let region = self.region_in(world);
        let shard = self.shard.unwrap_or(Shard::ALL);
        let plan = match &self.outward_from {
            Some(places) => Plan::around(places, region, scanned, shard),
            None => Plan::region(region, scanned, shard),
        };
        let plan = Plan { time_limit: self.time_limit, ..plan };
        if self.spaces.is_empty() {
            plan
        } else {
            plan.only_in(SpaceArea::new(world, &self.spaces), region, scanned)
        }
    }
}

impl Map {
    /// Like [`Self::edit`], but creates no file for a world that cannot be scanned. A shard's map also gets a journal
    /// that is safe on a network file system, because that is where clusters write.
    pub fn edit_to_scan(path: impl AsRef<Path>, world: &World, shard: Option<Shard>) -> Result<Self, Error> {
        world.check_real_hash()?;
        let journal = if shard.is_some() { Journal::Rollback } else { Journal::WriteAhead };
        Self::edit_with(path.as_ref(), world, journal)
    }
}
