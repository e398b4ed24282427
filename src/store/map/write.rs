//! Changing a map. Every change is part of a transaction.

use super::{
    Checksums, CoverageSource, Map,
    block_check::Checked,
    checksums, coverage, failure,
    read::{self, STRIP_BITS},
    stored_world,
};
use crate::{
    game::world::{Planet, World},
    geometry::{Coord, Coverage, Region, Square},
    report::{Error, MapProblem},
};
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};
use std::cell::RefCell;

/// Squares whose hits the reference has confirmed, with every planet on them.
#[derive(Clone, Debug, Default)]
pub struct ScannedTiles {
    pub squares: Vec<Square>,
    pub planets: Vec<Planet>,
}

/// An open transaction.
pub struct Writer<'m> {
    pub map: &'m Map,
    /// What this transaction adds to the stored checksums.
    checksums: RefCell<Checksums>,
}

impl Map {
    /// Runs `changes` in one transaction. If it fails, the map is unchanged.
    pub(crate) fn write<T>(&mut self, changes: impl FnOnce(&Writer) -> Result<T, Error>) -> Result<T, Error> {
        if self.lock.is_none() {
            return Err(self.error(MapProblem::OpenedForReading));
        }
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)
            .map_err(failure(&self.path))?;
        let writer = Writer { map: self, checksums: RefCell::default() };
        let result = changes(&writer)?;
        writer.run(|db| checksums::add_to_table(db, &writer.checksums.take()))?;
        transaction.commit().map_err(failure(&self.path))?;
        self.checked.replace(Checked::nothing(&self.world));
        Ok(result)
    }

    /// Stores `world` and runs `changes`, in one transaction. `world` must come from [`Self::refreshed_world`].
    pub(crate) fn write_as(
        &mut self,
        world: World,
        changes: impl FnOnce(&Writer) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let before = std::mem::replace(&mut self.world, world);
        let outcome = self.write(|writer| writer.set_world(&writer.map.world).and_then(|()| changes(writer)));
        outcome.inspect_err(|_| self.world = before)
    }

    /// Stores hashed tiles and their planets together.
    #[doc(hidden)]
    pub fn store(&mut self, tiles: &ScannedTiles) -> Result<(), Error> {
        self.write(|writer| {
            // Merging neighbouring squares in memory first saves most of the queries.
            let area: Coverage = tiles.squares.iter().copied().collect();
            writer.cover(area.squares(), CoverageSource::Hashed)?;
            tiles.planets.iter().try_for_each(|planet| writer.add_planet(planet).map(drop))
        })
    }
}

impl Writer<'_> {
    pub(super) fn run<T>(
        &self,
        statements: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Error> {
        statements(&self.map.db).map_err(failure(&self.map.path))
    }

    /// Adds a planet and updates the checksums. Returns whether the planet is new.
    pub fn add_planet(&self, planet: &Planet) -> Result<bool, Error> {
        let is_new = self.run(|db| insert(db, planet))?;
        if is_new {
            self.checksums.borrow_mut().add(&self.map.world, planet);
        }
        Ok(is_new)
    }

    fn remove_planet(&self, at: Coord) -> Result<(), Error> {
        let sql =
            format!("DELETE FROM planet WHERE strip = ? AND y = ? AND x = ? RETURNING {}", read::COLUMNS);
        let key = (at.x >> STRIP_BITS, at.y, at.x);
        let removed = self
            .run(|db| db.prepare_cached(&sql)?.query_one(key, |row| Ok(read::planet(row).ok())).optional())?;
        if let Some(planet) = removed.flatten() {
            self.checksums.borrow_mut().remove(&self.map.world, &planet);
        }
        Ok(())
    }

    pub fn add_region(&self, region: Region) -> Result<(), Error> {
        self.run(|db| {
            db.execute("INSERT OR IGNORE INTO regions VALUES (?)", [serde_json::json!(region).to_string()])
                .map(drop)
        })
    }

    /// Marks `squares` as scanned. Where the map already has a square, the more trusted source wins.
    pub fn cover(
        &self,
        squares: impl IntoIterator<Item = Square>,
        source: CoverageSource,
    ) -> Result<(), Error> {
        self.save_findings()?;
        self.run(|db| squares.into_iter().try_for_each(|square| coverage::cover(db, square, source)))
    }

    /// Replaces the world, and the planets that are known without mining.
    fn set_world(&self, world: &World) -> Result<(), Error> {
        self.run(|db| stored_world::save(db, world))?;
        for old in self.run(read::unmined_planets)? {
            self.remove_planet(old.at)?;
            let covered = self.run(|db| coverage::last_overlapping(db, Square::chunk(old.at)))?.is_some();
            if let Some(natural) = world.planet_at(old.at).filter(|_| covered) {
                self.add_planet(&natural)?;
            }
        }
        for planet in world.known_planets() {
            self.remove_planet(planet.at)?;
            self.add_planet(&planet)?;
        }
        Ok(())
    }
}

/// Adds a planet's row without updating the checksums. Returns whether the planet is new.
pub(super) fn insert(db: &Connection, planet: &Planet) -> rusqlite::Result<bool> {
    let values = params![
        planet.at.x >> STRIP_BITS,
        planet.at.y,
        planet.at.x,
        planet.id.bytes(),
        planet.perlin,
        planet.biomebase,
        planet.space as u8,
        planet.biome as u8,
        planet.level,
        planet.kind as u8,
        planet.bonuses.as_repr(),
        planet.origin as u8,
    ];
    let mut insert = db.prepare_cached("INSERT OR IGNORE INTO planet VALUES (?,?,?,?,?,?,?,?,?,?,?,?)")?;
    Ok(insert.execute(values)? > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_is_named_and_stores_nothing_of_the_batch() {
        let folder = tempfile::tempdir().unwrap();
        let world = World::preset("arena").unwrap().with("PLANET_RARITY", "1").unwrap();
        let mut map = Map::edit(folder.path().join("full"), &world).unwrap();
        map.db.execute_batch("PRAGMA max_page_count = 1").unwrap();
        let square = Square::around(Coord::ORIGIN, 32);
        let planets = square.rect().coords().filter_map(|at| world.planet_at(at)).collect();
        let error = map.store(&ScannedTiles { squares: vec![square], planets }).unwrap_err();
        assert!(error.to_string().contains("the disk is full"), "{error}");
        assert_eq!((map.coverage().unwrap().cells(), map.planets(square.rect()).count()), (0, 0));
    }
}
