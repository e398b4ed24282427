//! Finding planets that lie beyond a world's rim, which is a sign that its radius is assumed too small.

use crate::{
    Error,
    geometry::{Coord, Coverage, Overlap, Square, best_first},
    map::Map,
    world::World,
};
use std::cmp::Reverse;

/// The side of the squares in which the map is read.
const SQUARE_SIDE: u32 = 256;

/// If `map` has planets beyond `world`'s rim, the least radius that holds them all.
///
/// It reads inwards from the farthest scanned square, and stops as soon as nothing farther can be left.
pub(crate) fn radius_needed(world: &World, map: &Map, coverage: &Coverage) -> Result<Option<u32>, Error> {
    let disc = world.region();
    let farthest_squared = |square: Square| square.rect().distances_squared(Coord::ORIGIN).1;
    let farthest_first = best_first(SQUARE_SIDE, |square| {
        let is_scanned = coverage.overlap(square) != Overlap::None;
        let reaches_outside = disc.overlap(square.rect()) != Overlap::Whole;
        (is_scanned && reaches_outside).then(|| Reverse(farthest_squared(square)))
    });
    let mut greatest_squared = None;
    for square in farthest_first {
        if Some(farthest_squared(square)) <= greatest_squared {
            break;
        }
        for planet in map.planets(square.rect()) {
            let at = planet?.at;
            // Chunks on the rim reach a little beyond it, which is no sign of a larger world.
            if disc.overlap(Square::chunk(at).rect()) == Overlap::None {
                greatest_squared = greatest_squared.max(Some(at.distance_squared(Coord::ORIGIN)));
            }
        }
    }
    // A planet must lie strictly inside the radius.
    Ok(greatest_squared.map(|squared| u32::try_from(squared.isqrt() + 1).unwrap_or(u32::MAX)))
}
