//! Exploring for a race, which needs the area between its spawns and its targets.

use super::{Explore, Extent, TILE_SIDE};
use crate::{
    game::world::World,
    geometry::{Overlap, Square},
    play::{rank::race_region, sim::Goal},
    report::Error,
    scan::{Plan, Scanner, Summary},
    store::map::Map,
};

impl Explore {
    /// Whether only the race's own area is to be scanned.
    pub(crate) fn is_for_race(&self, world: &World) -> bool {
        self.query.play(world).goal == Goal::Target && !matches!(self.extent, Extent::WholeWorld)
    }

    /// Scans all of that area from its middle outwards, unless there is a limit on the time.
    pub(super) fn scan_race(&self, map: &mut Map, scanner: &mut Scanner) -> Result<Summary, Error> {
        let world = map.world().clone();
        let region = race_region(&world)?;
        let scanned = map.coverage()?;
        let middle = region.bounds().center();
        let inside = world.region();
        let shard = self.shard;
        let distance = move |square: Square| {
            let is_needed = shard.touches(square) && inside.overlap(square.rect()) != Overlap::None;
            is_needed.then(|| square.rect().nearest(middle).distance_squared(middle))
        };
        let mut plan = Plan::ordered(region, &scanned, TILE_SIDE, distance);
        plan.cells = shard.missing_cells(region, &scanned).min(shard.missing_cells(inside, &scanned)).max(1);
        if let Extent::AtMost(limit) = self.extent {
            plan.time_limit = Some(limit);
        }
        scanner.run(&world, plan, |tiles| map.store(&tiles))
    }
}
