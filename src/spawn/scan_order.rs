//! The order in which exploring scans: the spawn area first, in one growing patch.

use super::{SpawnArea, SpawnCheck, area::distance_order};
use crate::{
    Error, Monitor,
    geometry::{Coord, Square},
    world::{World, rules::SpawnMethod},
};
use std::collections::HashMap;

/// Nearness to the spawn area is judged for squares of this side.
const BLOCK: u32 = 1024;

/// Where to start: the place with the most spawn area around it, among those nearest the origin.
/// It depends on the world alone, so a second run goes on with the same patch.
pub fn best_start(world: &World, monitor: &Monitor) -> Result<Option<Coord>, Error> {
    const SIDE: u32 = 128;
    const SQUARES: usize = 1500;
    const NEIGHBOURHOOD: f64 = 1500.0;
    if world.rules.spawn_method() == SpawnMethod::Manual {
        let mut planets = world.known_planets().into_iter();
        return Ok(planets.find(|planet| world.is_spawn_planet(planet)).map(|planet| planet.at));
    }
    let _task = monitor.task("Finding the spawn area", "tile", None);
    let squares: Vec<_> = SpawnArea::squares(world, SIDE, Coord::ORIGIN, monitor).take(SQUARES).collect();
    if squares.is_empty() {
        monitor.check()?;
    }
    let area_around = |square: &&Square| {
        let nearness = |other: &Square| (1.0 - square.corner.distance(other.corner) / NEIGHBOURHOOD).max(0.0);
        squares.iter().map(nearness).sum::<f64>() as u32
    };
    let best = squares.iter().rev().max_by_key(area_around);
    Ok(best.and_then(|&square| SpawnArea::new(world).find_in(square)))
}

/// Orders tiles outwards from `start`, for [`best_first`](crate::geometry::best_first). Anything farther than
/// `reach` from the spawn area comes last.
pub fn tile_order(
    world: &World,
    start: Coord,
    reach: u32,
) -> impl FnMut(Square) -> Option<(bool, (u128, u32))> + Send {
    let mut remoteness = Remoteness {
        area: SpawnArea::new(world),
        reach,
        has_area: HashMap::new(),
        is_remote: HashMap::new(),
    };
    move |square| Some((remoteness.is_remote(square), distance_order(square, start)))
}

/// Tells which squares are too far from the spawn area to matter to an opening.
struct Remoteness<'w> {
    area: SpawnArea<'w>,
    reach: u32,
    /// Both by block.
    has_area: HashMap<Square, bool>,
    is_remote: HashMap<Square, bool>,
}

impl Remoteness<'_> {
    /// For a square larger than a block, true only if all of it is remote.
    fn is_remote(&mut self, square: Square) -> bool {
        if square.side > BLOCK {
            let surroundings = square.rect().grown(self.reach + BLOCK);
            let side = (square.side / 4).max((self.reach + BLOCK).next_power_of_two());
            return !Square::tiling(surroundings, side)
                .any(|part| self.area.may_allow(SpawnCheck::Both, part));
        }
        let block = Square::around(square.corner, BLOCK);
        *self.is_remote.entry(block).or_insert_with(|| {
            !Square::tiling(block.rect().grown(self.reach), BLOCK).any(|other| {
                *self.has_area.entry(other).or_insert_with(|| self.area.may_allow(SpawnCheck::Both, other))
            })
        })
    }
}
