//! Ranking and landing for programs: the core's, with a map file for planets and a scanner for hashing.

use crate::{
    Error, Monitor,
    geometry::{CHUNK, Coord, Coverage, Overlap, Rect, Square, squared},
    hash::LocationId,
    map::{CoverageSource, Map},
    rank::{self, Home, Query, Ranking},
    scan::{Plan, Scanner},
    spawn::{self, ChunkScanner, Landing, Link},
    world::{Planet, PlanetSource, World},
};

use std::cmp::Reverse;

/// The best `count` places to spawn in `map`, best first, each with a link that is proven to land on it.
///
/// Homes are ranked by a simulated two-hour opening, and only where the area around them is scanned.
/// A [`Query`] gives more choice, and says why if there are none.
pub fn best_homes(map: &Map, count: usize) -> Result<Vec<Home>, Error> {
    Ok(Query::new().top(count).rank(map, &mut Scanner::new())?.homes)
}

impl Query {
    /// Ranks the homes in `map`. Each link is proven by following it, and `scanner` hashes the little
    /// beyond the map that this can need. Its monitor sees the progress.
    pub fn rank(&self, map: &Map, scanner: &mut Scanner) -> Result<Ranking, Error> {
        let monitor = scanner.monitor.clone();
        map.warn_of_planets_beyond_rim(&monitor)?;
        rank::rank(map, self, scanner, &monitor)
    }
}

impl Link {
    /// Follows this link as the game's client would, hashing what that needs. `taken` are planets that are
    /// already on chain, besides those that `world` knows of.
    pub fn follow(
        self,
        world: &World,
        taken: &[LocationId],
        scanner: &mut Scanner,
    ) -> Result<Landing, Error> {
        let monitor = scanner.monitor.clone();
        spawn::land(self, world, |id| taken.contains(&id), None, scanner, &monitor)
    }
}

impl Map {
    /// Planets that came from a player, and lie outside the world, show that its radius is out of date.
    pub(crate) fn warn_of_planets_beyond_rim(&self, monitor: &Monitor) -> Result<(), Error> {
        if let Some(needed) = self.radius_holding_unasked_planets()? {
            monitor.warn(format!("the map has planets beyond the world's radius of {}, and they are left out. If the world has grown, set WORLD_RADIUS={needed}, which holds them all", self.world().radius()));
        }
        Ok(())
    }

    /// The radius that holds the planets which lie beyond the rim, where no scan was asked to look.
    fn radius_holding_unasked_planets(&self) -> Result<Option<u128>, Error> {
        let asked = self.regions()?;
        let overlaps = |square: Square| asked.iter().map(move |region| region.overlap(square.rect()));
        let farthest = |square: &Square| square.rect().distances_squared(Coord::ORIGIN).1;
        let mut squares: Vec<_> = self.coverage()?.squares().collect();
        squares.retain(|&square| overlaps(square).all(|overlap| overlap != Overlap::Whole));
        squares.sort_by_key(|square| Reverse(farthest(square)));

        // A chunk that the rim crosses reaches a little beyond it.
        let tolerated = squared(self.world().radius() + 2 * CHUNK);
        let mut greatest = tolerated;
        for square in squares {
            if farthest(&square) <= greatest {
                break;
            }
            for planet in self.planets(square.rect()) {
                let at = planet?.at;
                if overlaps(Square::chunk(at)).all(|overlap| overlap == Overlap::None) {
                    greatest = greatest.max(at.distance_squared(Coord::ORIGIN));
                }
            }
        }
        Ok((greatest > tolerated).then(|| greatest.isqrt() + 1))
    }
}

impl PlanetSource for Map {
    fn world(&self) -> &World {
        Map::world(self)
    }

    fn scanned_area(&self) -> Result<Coverage, Error> {
        self.coverage()
    }

    fn hashed_area(&self) -> Result<Coverage, Error> {
        self.coverage_from(CoverageSource::Hashed)
    }

    fn planets_in(&self, rect: Rect) -> Result<Vec<Planet>, Error> {
        self.planets(rect).collect()
    }
}

impl ChunkScanner for Scanner {
    fn planets_in(&mut self, world: &World, chunks: Vec<Square>) -> Result<Vec<Planet>, Error> {
        let mut planets = Vec::new();
        self.run(world, Plan::list(chunks), |tiles| {
            planets.extend(tiles.planets);
            Ok(())
        })?;
        // A cancelled scan ends early, without an error.
        self.monitor.check()?;
        Ok(planets)
    }
}
