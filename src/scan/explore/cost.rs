//! Working out beforehand how much exploring has left to do.

use super::{Explore, Extent};
use crate::{game::world::World, report::Error, scan::ScanCost, store::map::Map};

impl Explore {
    /// What it would take to scan everything that this exploration can reach: the whole world, or the area of a race.
    pub fn cost(&self, map: &Map) -> Result<ScanCost, Error> {
        let world = map.world();
        let region = self.required_region(world)?.unwrap_or(world.region());
        Ok(ScanCost::new(world, self.shard.missing_cells(region, &map.coverage()?)))
    }

    /// Whether the scan will run until its whole [cost](Self::cost) is paid, because no time limit ends it sooner.
    pub fn scans_to_the_end(&self, world: &World) -> Result<bool, Error> {
        let has_required_region = self.required_region(world)?.is_some();
        Ok(match self.extent {
            Extent::WholeWorld => true,
            Extent::AtLeast(_) => has_required_region,
            Extent::AtMost(_) => false,
        })
    }
}
