//! Finding planets that lie beyond a world's rim, which is a sign that its radius is assumed too small.

use super::Map;
use crate::{
    Error, Monitor,
    geometry::{Coord, Overlap, Square, best_first},
};
use std::cmp::Reverse;

/// The side of the squares in which the map is read.
const SQUARE_SIDE: u32 = 256;

impl Map {
    /// Rankings and pictures leave such planets out, which must not happen in silence.
    pub(crate) fn warn_of_planets_beyond_rim(&self, monitor: &Monitor) -> Result<(), Error> {
        if let Some(farthest_squared) = self.farthest_unexpected_planet()? {
            // A planet must lie strictly inside the radius.
            let needed = farthest_squared.isqrt() + 1;
            monitor.warn(format!(
                "the map has planets beyond the world's radius of {}, and they are left out. If the world has \
                 grown, set WORLD_RADIUS={needed}, which holds them all",
                self.world.radius()
            ));
        }
        Ok(())
    }

    /// The squared distance of the farthest planet whose chunk touches neither the world nor a region that a
    /// scan asked for. This reads inwards, and stops as soon as nothing farther can be left.
    fn farthest_unexpected_planet(&self) -> Result<Option<u128>, Error> {
        let scanned = self.coverage()?;
        let mut expected = self.regions()?;
        expected.push(self.world.region());
        let overlaps = |square: Square| expected.iter().map(move |region| region.overlap(square.rect()));
        let farthest_squared = |square: Square| square.rect().distances_squared(Coord::ORIGIN).1;
        let farthest_first = best_first(SQUARE_SIDE, |square| {
            let is_scanned = scanned.overlap(square) != Overlap::None;
            let is_expected = overlaps(square).any(|overlap| overlap == Overlap::Whole);
            (is_scanned && !is_expected).then(|| Reverse(farthest_squared(square)))
        });

        let mut greatest = None;
        for square in farthest_first {
            if Some(farthest_squared(square)) <= greatest {
                break;
            }
            for planet in self.planets(square.rect()) {
                let at = planet?.at;
                if overlaps(Square::chunk(at)).all(|overlap| overlap == Overlap::None) {
                    greatest = greatest.max(Some(at.distance_squared(Coord::ORIGIN)));
                }
            }
        }
        Ok(greatest)
    }
}
