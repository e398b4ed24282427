//! The order in which `explore` scans: spawn ground first, in one growing patch.

use super::ground::{Judge, SpawnGround};
use crate::{
    geometry::{Coord, Coverage, Overlap, Square, best_first},
    scan::Plan,
    world::World,
};
use std::collections::HashMap;

/// Small, so that the patch is round from the first seconds.
const TILE: u32 = 256;
/// Nearness to spawn ground is judged for squares of this side.
const DISTRICT: u32 = 1024;

/// Where to start: the place with the most spawn ground around it, among those nearest the origin.
/// It depends on the world alone, so a second run goes on with the same patch.
pub fn best_start(world: &World) -> Option<Coord> {
    if world.rules.spawns_by_hand() {
        return world
            .known_planets()
            .iter()
            .find(|planet| world.is_spawn_planet(planet))
            .map(|planet| planet.at);
    }
    let squares: Vec<_> = SpawnGround::squares(world, 128, Coord::ORIGIN).take(1500).collect();
    let company = |square: &&Square| {
        let nearness = |other: &Square| (1.0 - square.corner.distance(other.corner) / 1500.0).max(0.0);
        squares.iter().map(nearness).sum::<f64>() as u32
    };
    SpawnGround::new(world).find_in(*squares.iter().rev().max_by_key(company)?)
}

/// The whole world, outwards from `start`. Ground farther than `reach` from any spawn ground comes last.
pub fn survey_plan<'a>(world: &'a World, coverage: &'a Coverage, start: Coord, reach: u32) -> Plan<'a> {
    let (region, mut ground, mut districts) = (world.region(), SpawnGround::new(world), HashMap::new());
    let mut is_remote = move |square: Square| {
        let mut around = Square::tiling(square.rect().grown(reach), DISTRICT);
        !around.any(|district| {
            *districts.entry(district).or_insert_with(|| ground.may_allow(Judge::Both, district))
        })
    };
    let mut remote = HashMap::new();
    let tiles = best_first(TILE, move |square| {
        let wanted =
            region.overlap(square.rect()) != Overlap::None && coverage.overlap(square) != Overlap::Whole;
        wanted.then(|| {
            let district = Square::around(square.corner, DISTRICT);
            let last =
                square.side <= DISTRICT && *remote.entry(district).or_insert_with(|| is_remote(district));
            (last, square.rect().nearest(start).distance_squared(start))
        })
    });
    Plan::new(
        tiles.flat_map(move |tile| coverage.gaps(region, [tile])),
        region.cells().saturating_sub(coverage.cells_in(region)),
    )
}
