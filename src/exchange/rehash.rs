//! Hashing an area again before it is exported, to find the planets that the map lacks there.

use crate::{
    game::world::Planet,
    geometry::{Coverage, Square},
    report::Error,
    scan::{Plan, Scanner},
    store::map::{Map, ScannedTiles},
};
use std::collections::BTreeMap;

/// Planets that were found and are not in the map, by their chunk's place on the Z-order curve.
#[derive(Default)]
pub struct MissingPlanets(BTreeMap<i64, Vec<Planet>>);

impl MissingPlanets {
    /// Hashes `area`. If `should_save` is true and the map's file can be written, the result is stored there,
    /// so that the work is done only once.
    pub fn find(map: &Map, area: &Coverage, scanner: &mut Scanner, should_save: bool) -> Result<Self, Error> {
        let mut missing = Self::default();
        if area.cells() == 0 {
            return Ok(missing);
        }
        let mut writable = should_save.then(|| Map::open_to_repair(map.path()).ok()).flatten();
        scanner.run(map.world(), Plan::new(area.squares(), area.cells()), |tiles| {
            // The file may be read-only, or its disk may be full. The export then keeps the planets in memory
            // instead.
            writable.take_if(|writable| writable.store(&tiles).is_err());
            if writable.is_some() { Ok(()) } else { missing.add(map, tiles) }
        })?;
        // A cancelled scan ends early, without an error.
        scanner.monitor.check()?;
        Ok(missing)
    }

    fn add(&mut self, map: &Map, tiles: ScannedTiles) -> Result<(), Error> {
        let stored = map.stored_places(&tiles.squares)?;
        let is_missing = |planet: &Planet| map.world().is_minable(planet.id) && !stored.contains(&planet.at);
        for planet in tiles.planets.into_iter().filter(is_missing) {
            self.0.entry(Square::chunk(planet.at).z_range().start).or_default().push(planet);
        }
        Ok(())
    }

    /// The map's own planets in `square`, together with the missing ones, by x and then by y.
    pub fn added_to(&self, mut planets: Vec<Planet>, square: Square) -> Vec<Planet> {
        let stored_count = planets.len();
        planets.extend(self.0.range(square.z_range()).flat_map(|(_, missing)| missing));
        if planets.len() > stored_count {
            planets.sort_unstable_by_key(|planet| planet.at);
            // Another process may have stored the same planets meanwhile.
            planets.dedup();
        }
        planets
    }
}
