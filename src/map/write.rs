//! Changing a map. Every change is part of a transaction.

use super::{
    CoverageSource, Map, failure,
    read::{self, STRIP_BITS},
    stored_world,
};
use crate::{
    Error,
    geometry::{Coord, Region, Square},
    world::{Planet, World},
};
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};

/// Squares that have been checked, with every planet on them.
#[derive(Clone, Debug, Default)]
pub struct ScannedTiles {
    pub squares: Vec<Square>,
    pub planets: Vec<Planet>,
}

/// An open transaction.
pub struct Writer<'m> {
    pub map: &'m Map,
}

impl Map {
    /// Makes all of `changes`, or none if it fails.
    pub(crate) fn write<T>(&mut self, changes: impl FnOnce(&Writer) -> Result<T, Error>) -> Result<T, Error> {
        if self.lock.is_none() {
            return Err(self.error("the map is open for reading only: open it with Map::edit"));
        }
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)
            .map_err(failure(&self.path))?;
        let result = changes(&Writer { map: self })?;
        transaction.commit().map_err(failure(&self.path))?;
        Ok(result)
    }

    /// Makes `world` this map's, together with `changes`.
    pub(crate) fn write_as(
        &mut self,
        world: &World,
        changes: impl FnOnce(&Writer) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let world = self.same_universe(world)?;
        let before = std::mem::replace(&mut self.world, world);
        let outcome = self.write(|writer| writer.set_world(&writer.map.world).and_then(|()| changes(writer)));
        outcome.inspect_err(|_| self.world = before)
    }

    /// Stores hashed ground and its planets together.
    #[doc(hidden)]
    pub fn store(&mut self, ground: &ScannedTiles) -> Result<(), Error> {
        self.write(|writer| {
            ground.squares.iter().try_for_each(|&square| writer.cover(square, CoverageSource::Hashed))?;
            ground.planets.iter().try_for_each(|planet| writer.add_planet(planet).map(drop))
        })
    }
}

impl Writer<'_> {
    fn run<T>(&self, statements: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        statements(&self.map.db).map_err(failure(&self.map.path))
    }

    /// Returns whether the planet is new.
    pub fn add_planet(&self, planet: &Planet) -> Result<bool, Error> {
        let &Planet { at: Coord { x, y }, id, perlin, biomebase, space, biome, level, kind, bonuses, origin } =
            planet;
        let [space, biome, kind, origin] = [space as u8, biome as u8, kind as u8, origin as u8];
        let values = params![
            x >> STRIP_BITS,
            y,
            x,
            id.bytes(),
            perlin,
            biomebase,
            space,
            biome,
            level,
            kind,
            bonuses.as_repr(),
            origin
        ];
        self.run(|db| {
            Ok(db
                .prepare_cached("INSERT OR IGNORE INTO planet VALUES (?,?,?,?,?,?,?,?,?,?,?,?)")?
                .execute(values)?
                > 0)
        })
    }

    pub fn remove_planet(&self, at: Coord) -> Result<(), Error> {
        let sql = "DELETE FROM planet WHERE strip = ? AND y = ? AND x = ?";
        self.run(|db| db.prepare_cached(sql)?.execute((at.x >> STRIP_BITS, at.y, at.x)).map(drop))
    }

    /// Counts the planets of each level afresh, in case the file was edited by hand.
    pub fn recount(&self) -> Result<(), Error> {
        self.run(|db| {
            db.execute_batch(
                "UPDATE levels SET planets = (SELECT count(*) FROM planet WHERE level = levels.level)",
            )
        })
    }

    pub fn add_region(&self, region: Region) -> Result<(), Error> {
        self.run(|db| {
            db.execute("INSERT OR IGNORE INTO regions VALUES (?)", [serde_json::json!(region).to_string()])
                .map(drop)
        })
    }

    /// Marks ground as covered. Where it already is, hashed ground wins over imported.
    pub fn cover(&self, square: Square, source: CoverageSource) -> Result<(), Error> {
        self.run(|db| cover(db, square, source))
    }

    /// Replaces the world, and the planets that are known without mining.
    fn set_world(&self, world: &World) -> Result<(), Error> {
        self.run(|db| stored_world::save(db, world))?;
        for old in self.run(read::unmined_planets)? {
            self.remove_planet(old.at)?;
            let covered = self.run(|db| last_overlapping(db, Square::chunk(old.at)))?.is_some();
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

/// The stored square that holds `square`, or else the last of those inside it.
fn last_overlapping(db: &Connection, square: Square) -> rusqlite::Result<Option<(Square, CoverageSource)>> {
    let mut select =
        db.prepare_cached("SELECT x, y, side, source FROM coverage WHERE z < ? ORDER BY z DESC LIMIT 1")?;
    let source = |imported| if imported { CoverageSource::Imported } else { CoverageSource::Hashed };
    let last = select
        .query_row([square.z_range().end], |row| Ok((read::square(row)?, source(row.get(3)?))))
        .optional()?;
    Ok(last.filter(|(last, _)| last.z_range().end > square.z_range().start))
}

fn cover(db: &Connection, square: Square, source: CoverageSource) -> rusqlite::Result<()> {
    match last_overlapping(db, square)? {
        Some((holder, held)) if holder.side >= square.side && held <= source => Ok(()),
        Some((holder, held)) if holder.side > square.side => {
            holder.quarters().into_iter().try_for_each(|quarter| put(db, quarter, held))?;
            cover(db, square, source)
        }
        Some(_) if source == CoverageSource::Imported => {
            square.quarters().into_iter().try_for_each(|quarter| cover(db, quarter, source))
        }
        _ => {
            let mut merged = square;
            while let Some(parent) = merged.parent() {
                let mut siblings = parent.quarters().into_iter().filter(|&quarter| quarter != merged);
                if !siblings.try_fold(true, |all, sibling| {
                    Ok::<_, rusqlite::Error>(all && last_overlapping(db, sibling)? == Some((sibling, source)))
                })? {
                    break;
                }
                merged = parent;
            }
            put(db, merged, source)
        }
    }
}

/// Replaces whatever starts inside `square`.
fn put(db: &Connection, square: Square, source: CoverageSource) -> rusqlite::Result<()> {
    let (z, Coord { x, y }) = (square.z_range(), square.corner);
    db.prepare_cached("DELETE FROM coverage WHERE z >= ? AND z < ?")?.execute((z.start, z.end))?;
    db.prepare_cached("INSERT INTO coverage VALUES (?, ?, ?, ?, ?)")?
        .execute((z.start, x, y, square.side, source as u8))
        .map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Coverage;

    #[test]
    fn hashed_ground_wins_over_imported_in_any_order() {
        let folder = tempfile::tempdir().unwrap();
        let square =
            |n: i32| Square::around(Coord::new(n * 37 % 301 - 150, n * 91 % 283 - 140), 16 << (n % 4));
        let source = |n| if n % 3 == 0 { CoverageSource::Hashed } else { CoverageSource::Imported };
        let rows = |name: &str, order: Vec<i32>| {
            let mut map = Map::edit(folder.path().join(name), &World::preset("round5").unwrap()).unwrap();
            map.write(|writer| order.iter().try_for_each(|&n| writer.cover(square(n), source(n)))).unwrap();
            assert_eq!(map.coverage().unwrap(), (0..60).map(square).collect());
            assert_eq!(
                map.coverage_from(CoverageSource::Hashed).unwrap(),
                (0..60).step_by(3).map(square).collect()
            );
            let by_source = [CoverageSource::Hashed, CoverageSource::Imported]
                .map(|source| map.coverage_from(source).unwrap());
            assert_eq!(by_source.iter().map(Coverage::cells).sum::<u64>(), map.coverage().unwrap().cells());
            let stored: u32 =
                map.db.query_row("SELECT count(*) FROM coverage", (), |row| row.get(0)).unwrap();
            assert_eq!(
                stored as usize,
                by_source.iter().map(|set| set.squares().count()).sum::<usize>(),
                "not merged"
            );
            by_source
        };
        assert_eq!(rows("a", (0..60).collect()), rows("b", (0..60).rev().collect()));
    }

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
