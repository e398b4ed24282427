//! How the core reads planets, wherever they are kept.

use super::{Planet, World};
use crate::{
    geometry::{Coverage, Rect, Region, Square},
    report::{Error, Monitor},
};

/// Something that holds the planets of a scanned area, such as a map file or a [`PlanetList`].
pub trait PlanetSource {
    fn world(&self) -> &World;

    /// The area whose planets this source holds.
    fn scanned_area(&self) -> Result<Coverage, Error>;

    /// The part of the scanned area in which dfmap hashed every cell. The rest was imported from other
    /// players, and may lack planets.
    fn hashed_area(&self) -> Result<Coverage, Error>;

    /// The planets in `rect`, ordered by x and then by y. Placed and revealed planets are included even
    /// outside the scanned area.
    fn planets_in(&self, rect: Rect) -> Result<Vec<Planet>, Error>;

    /// Like [`Self::planets_in`], but reads one vertical band at a time, so that `monitor` can show progress
    /// and cancel the reading.
    fn planets_in_with_progress(&self, rect: Rect, monitor: &Monitor) -> Result<Vec<Planet>, Error> {
        const MOST_BANDS: u64 = 64;
        const LEAST_BAND_WIDTH: u64 = 1024;
        let task = monitor.task("Reading the map", "planet", None);
        let width = rect.width().div_ceil(MOST_BANDS).max(LEAST_BAND_WIDTH);
        let mut planets = Vec::new();
        for x0 in (rect.x0..rect.x1).step_by(width as usize) {
            let band = self.planets_in(Rect { x0, x1: rect.x1.min(x0 + width as i64), ..rect })?;
            task.advance(band.len() as u64)?;
            planets.extend(band);
        }
        Ok(planets)
    }
}

/// Planets held in memory.
pub struct PlanetList {
    world: World,
    area: Coverage,
    /// Sorted by x and then by y.
    planets: Vec<Planet>,
}

impl PlanetList {
    /// `planets` must include every planet in the chunks that `region` touches.
    pub fn new(world: &World, region: Region, mut planets: Vec<Planet>) -> Self {
        planets.extend(world.known_planets());
        planets.sort_by_key(|planet| planet.at);
        planets.dedup_by_key(|planet| planet.at);
        let area = Coverage::default().gaps(region, Square::QUADRANTS).collect();
        Self { world: world.clone(), area, planets }
    }

    /// Hashes the chunks that `region` touches. This uses the slow reference, so it suits only a small
    /// region.
    pub fn hashed(world: &World, region: Region) -> Self {
        let squares: Vec<_> = Coverage::default().gaps(region, Square::QUADRANTS).collect();
        Self::new(world, region, world.planets_by_reference(&squares))
    }
}

impl PlanetSource for PlanetList {
    fn world(&self) -> &World {
        &self.world
    }

    fn scanned_area(&self) -> Result<Coverage, Error> {
        Ok(self.area.clone())
    }

    fn hashed_area(&self) -> Result<Coverage, Error> {
        self.scanned_area()
    }

    fn planets_in(&self, rect: Rect) -> Result<Vec<Planet>, Error> {
        let first_from = |x: i64| self.planets.partition_point(|planet| i64::from(planet.at.x) < x);
        let columns = &self.planets[first_from(rect.x0)..first_from(rect.x1)];
        Ok(columns.iter().copied().filter(|planet| rect.contains(planet.at)).collect())
    }
}
