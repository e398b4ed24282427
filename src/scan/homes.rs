//! Ranking, routes and landing for programs: the core's, with a map file for planets and a scanner for hashing.

use crate::{
    game::{
        hash::LocationId,
        spawn::{self, ChunkScanner, Landing, Link},
        world::{Planet, PlanetSource, World},
    },
    geometry::{Coverage, Rect, Square},
    play::rank::{self, Query, Ranking, RoutePlan, RouteQuery},
    report::{Error, Monitor},
    scan::{Plan, Scanner},
    store::map::{CoverageSource, Map},
};

impl Query {
    /// Ranks the homes in `map`. Each link is proven by following it, and `scanner` hashes the little
    /// beyond the map that this can need. Its monitor sees the progress.
    pub fn rank(&self, map: &Map, scanner: &mut Scanner) -> Result<Ranking, Error> {
        let monitor = scanner.monitor.clone();
        map.warn_of_planets_beyond_rim(&monitor)?;
        rank::rank(map, self, scanner, &monitor)
    }
}

impl RouteQuery {
    /// The quickest plan that it finds on `map`, in a few seconds. If there is none, it fails with
    /// [`RouteError::NoWay`](crate::report::RouteError::NoWay), which says what stands in the way.
    pub fn plan(&self, map: &Map, monitor: &Monitor) -> Result<RoutePlan, Error> {
        map.warn_of_planets_beyond_rim(monitor)?;
        rank::route(map, self, monitor)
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
        world.check_real_hash()?;
        let monitor = scanner.monitor.clone();
        spawn::land(self, world, |id| taken.contains(&id), None, scanner, &monitor)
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
