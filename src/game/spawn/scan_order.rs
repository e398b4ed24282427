//! The order in which `explore` scans: first the surroundings of the best homes so far, and then the spawn
//! area, in one growing patch.

use super::{SpawnArea, SpawnCheck, area::distance_order};
use crate::{
    game::world::{World, rules::SpawnMethod},
    geometry::{Coord, Square, squared},
    report::{Error, Monitor},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::collections::HashMap;

/// Distance from the spawn area is worked out once for each block, which is a square of this side.
const BLOCK: u32 = 1024;

/// Chooses where to start scanning. Of the parts of the spawn area that are nearest to the origin, this is
/// the place with the most spawn area around it. The choice depends only on the world, so a second run
/// continues the same patch.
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

/// Chooses a random start from `seed`. Parts of the spawn area that are equally large are equally likely.
pub fn seeded_start(world: &World, seed: u64, monitor: &Monitor) -> Result<Option<Coord>, Error> {
    const TRIES: usize = 20_000;
    let mut random = Pcg32::seed_from_u64(seed);
    if world.rules.spawn_method() == SpawnMethod::Manual {
        let mut spawns = world.known_planets();
        spawns.retain(|planet| world.is_spawn_planet(planet));
        return Ok(spawns.get(random.random::<u32>() as usize % spawns.len().max(1)).map(|planet| planet.at));
    }
    let _task = monitor.task("Finding the spawn area", "tile", None);
    let radius = world.radius() as i32;
    let mut coordinate = || random.random_range(-radius..=radius);
    let mut terrain = world.terrain();
    let mut place = Coord::ORIGIN;
    for _ in 0..TRIES {
        place = Coord::new(coordinate(), coordinate());
        if SpawnCheck::Both.allows(world, terrain.site(place)) || monitor.is_cancelled() {
            break;
        }
    }
    // If every try missed a very small spawn area, this finds the part of it that is nearest to the last try.
    let square = SpawnArea::squares(world, 128, place, monitor).next();
    monitor.check()?;
    Ok(square.and_then(|square| SpawnArea::new(world).find_in(square)))
}

/// The order of tiles, for [`best_first`](crate::geometry::best_first).
pub struct TileOrder<'w> {
    start: Coord,
    leaders: Vec<Coord>,
    remoteness: Remoteness<'w>,
}

/// A tile's sort key. Tiles with lower keys are scanned first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TilePlace {
    /// The tile is near one of the best homes. It is sorted by its squared distance from the nearest of them.
    NearLeader(u128),
    /// The tile is near the spawn area. It is sorted by its distance from the start.
    NearSpawnArea((u128, u32)),
    Remote((u128, u32)),
}

impl<'w> TileOrder<'w> {
    /// `leaders` are the best homes so far, and the tiles within `reach` of them come first. The other tiles
    /// follow, outwards from `start`. Tiles that are farther than `reach` from the spawn area come last.
    pub fn new(world: &'w World, start: Coord, leaders: &[Coord], reach: u32) -> Self {
        let remoteness = Remoteness {
            area: SpawnArea::new(world),
            reach,
            has_area: HashMap::new(),
            is_remote: HashMap::new(),
        };
        Self { start, leaders: leaders.to_vec(), remoteness }
    }

    pub fn place(&mut self, square: Square) -> TilePlace {
        let distances = self.leaders.iter().map(|&leader| square.rect().distances_squared(leader).0);
        match distances.min().filter(|&nearest| nearest <= squared(self.remoteness.reach)) {
            Some(nearest) => TilePlace::NearLeader(nearest),
            None if self.remoteness.is_remote(square) => {
                TilePlace::Remote(distance_order(square, self.start))
            }
            None => TilePlace::NearSpawnArea(distance_order(square, self.start)),
        }
    }
}

/// Tells which squares are too far from the spawn area to matter to an opening.
struct Remoteness<'w> {
    area: SpawnArea<'w>,
    reach: u32,
    /// These two maps remember the answer for each block.
    has_area: HashMap<Square, bool>,
    is_remote: HashMap<Square, bool>,
}

impl Remoteness<'_> {
    /// A square that is larger than a block counts as remote only if all of it is remote.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Coverage, Region, best_first};

    #[test]
    fn everything_in_a_leaders_reach_comes_before_the_patch_grows() {
        let world = World::preset("round5").unwrap();
        let start = Coord::new(0, 6850);
        let leader = Coord::new(2500, 6000);
        let mut order = TileOrder::new(&world, start, &[leader], 1000);
        let tiles: Vec<_> = best_first(256, |square| Some(order.place(square))).take(100).collect();
        let at_start =
            tiles.iter().position(|tile| tile.rect().distances_squared(leader).0 > 1_000_000).unwrap();
        assert!(Coverage::from_iter(tiles[..at_start].iter().copied()).covers(Region::disc(leader, 1000)));
        assert!(tiles[0].rect().contains(leader) && tiles[at_start].rect().contains(start));
    }

    #[test]
    fn seeds_pick_different_parts_of_the_spawn_area_and_the_same_each_time() {
        let world = World::preset("round3").unwrap();
        let start = |seed| seeded_start(&world, seed, &Monitor::new()).unwrap().unwrap();
        let starts: Vec<_> = (0..12).map(start).collect();
        assert!(starts.iter().all(|&at| SpawnCheck::Both.allows(&world, world.terrain().site(at))));
        assert!(starts.iter().filter(|at| at.distance(starts[0]) > 100_000.0).count() >= 6, "{starts:?}");
        assert_eq!(start(5), starts[5]);
    }
}
