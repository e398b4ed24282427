//! What the chunks that the game has mined show about the world's radius.
//!
//! The game mines every square that touches the world, so a planet beyond the rim proves nothing by itself. Only a
//! square that lies wholly beyond the rim shows that the world has grown.

use super::MAX_SIDE;
use crate::{
    game::world::{World, rules::RadiusGrowth},
    geometry::{Coord, Square, squared},
};

/// The side of the squares that the Remote Explorer plugin usually mines. A smaller square in a file may be a
/// part of such a square.
const USUAL_MINED_SIDE: u32 = 256;

/// The smallest radius at which the game would have mined all of `square`.
pub(super) fn least_radius(square: Square) -> u32 {
    let mined = Square::around(square.corner, square.side.max(USUAL_MINED_SIDE)).rect();
    // A square that is larger than any chunk was mined in parts, and the farthest part decides.
    let side = i64::from(square.side.clamp(USUAL_MINED_SIDE, MAX_SIDE));
    let near_edge = |low: i64, high: i64| (low.abs().max(high.abs()) - side).unsigned_abs();
    let distance_squared = squared(near_edge(mined.x0, mined.x1)) + squared(near_edge(mined.y0, mined.y1));
    u32::try_from(distance_squared.isqrt() + 1).unwrap_or(u32::MAX).min(i32::MAX.unsigned_abs())
}

/// Returns `least_radius` if it shows that `world` has grown beyond the radius that dfmap has for it.
pub fn grown_radius(world: &World, least_radius: u32) -> Option<u32> {
    let has_fixed_radius =
        world.params.world_radius_locked || world.version.radius_growth == RadiusGrowth::Fixed;
    let can_grow = !has_fixed_radius && world.params.shrink == 0;
    (can_grow && least_radius > world.radius()).then_some(least_radius)
}

/// Whether rankings and pictures of `world` leave out a planet at `at`.
pub fn is_beyond_rim(world: &World, at: Coord) -> bool {
    at.distance_squared(Coord::ORIGIN) >= squared(world.radius())
}
