//! Exploring for a goal that needs one particular region, as a race needs the area between its spawns and targets.

use super::{Explore, Extent};
use crate::{
    game::world::World,
    geometry::Region,
    report::Error,
    scan::{Plan, Scanner, Summary},
    store::map::Map,
};

impl Explore {
    /// The only region to scan, if the goal names one and the whole world was not asked for.
    pub(crate) fn required_region(&self, world: &World) -> Result<Option<Region>, Error> {
        if matches!(self.extent, Extent::WholeWorld) {
            return Ok(None);
        }
        Ok(self.query.play(world).goal.required_region(world)?)
    }

    /// Scans all of `region` from its middle outwards, unless there is a limit on the time.
    pub(super) fn scan_region(
        &self,
        region: Region,
        map: &mut Map,
        scanner: &mut Scanner,
    ) -> Result<Summary, Error> {
        let world = map.world().clone();
        let scanned = map.coverage()?;
        let mut plan = Plan::region_in_world(&world, region, &scanned, self.shard);
        if let Extent::AtMost(limit) = self.extent {
            plan.time_limit = Some(limit);
        }
        scanner.run(&world, plan, |tiles| map.store(&tiles))
    }
}
