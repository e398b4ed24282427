//! The public calls that rank homes, plan routes and follow links. Each connects the core to a map file, which
//! supplies the planets, and to a scanner, which does any hashing.

use crate::{
    game::{
        hash::LocationId,
        spawn::{self, ChunkScanner, Landing, Link},
        world::{IdPattern, Planet, PlanetSource, World},
    },
    geometry::{Coverage, Rect, Square},
    play::rank::{self, Query, Ranking, RoutePlan, RouteQuery},
    report::{Error, Monitor},
    scan::{Plan, Scanner},
    store::map::{CoverageSource, Map},
};

impl Query {
    /// Ranks the homes in `map`. Each link is proven by following it, which can need a few chunks beyond the map.
    /// `scanner` hashes those chunks, and its monitor receives the progress.
    pub fn rank(&self, map: &Map, scanner: &mut Scanner) -> Result<Ranking, Error> {
        let monitor = scanner.monitor.clone();
        map.check_before_choosing_homes(&monitor)?;
        rank::rank(map, self, scanner, &monitor)
    }
}

impl RouteQuery {
    /// Searches `map` for a few seconds, and returns the quickest plan found. If there is none, it fails with
    /// [`RouteError::NoWay`](crate::report::RouteError::NoWay), which says what stands in the way.
    pub fn plan(&self, map: &Map, monitor: &Monitor) -> Result<RoutePlan, Error> {
        map.warn_of_planets_beyond_rim(monitor)?;
        rank::route(map, self, monitor)
    }
}

impl Link {
    /// Follows this link as the game's client would, and hashes the chunks that the client would search.
    /// `taken` lists planets that are already on chain, in addition to the planets that `world` knows to be taken.
    pub fn follow(
        self,
        world: &World,
        taken: &[LocationId],
        scanner: &mut Scanner,
    ) -> Result<Landing, Error> {
        let monitor = scanner.monitor.clone();
        spawn::land(self, world, |id| taken.contains(&id), None, scanner, &monitor)
    }

    /// Like [`Self::follow`], but the ids in `taken` may be shortened. If a `map` of the world is given, its planets
    /// are used, and only the chunks that it lacks are hashed.
    pub fn follow_with(
        self,
        world: &World,
        map: Option<&Map>,
        taken: &[IdPattern],
        scanner: &mut Scanner,
    ) -> Result<Landing, Error> {
        map.map(|map| map.check_universe(world)).transpose()?;
        let monitor = scanner.monitor.clone();
        let is_taken = |id| taken.iter().any(|pattern| pattern.matches(id));
        spawn::land(self, world, is_taken, map.map(|map| map as &dyn PlanetSource), scanner, &monitor)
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
        // Ranking a stored map needs these chunks, even if the game has since turned to a mock hash.
        let plan = Plan { allows_mock_hash: true, ..Plan::list(chunks) };
        self.run(world, plan, |tiles| {
            planets.extend(tiles.planets);
            Ok(())
        })?;
        // A cancelled scan ends early, without an error.
        self.monitor.check()?;
        Ok(planets)
    }
}
