//! A count and a digest of the planets in each block of the plane.
//!
//! SQLite has no checksums of its own, and recomputing a planet takes many times as long as exporting it.
//! These checksums show cheaply that the rows still hold what the reference computed.
//!
//! The table is optional, and dfmap 0.1.0 adds planets without updating it. So a digest that differs is not
//! proof of damage: it only means that the block's planets must be recomputed. A stored count that is too
//! high does mean that planets are lost.

use super::{Map, failure};
use crate::{
    game::world::{Bonus, Levels, Planet, World},
    geometry::{Coord, Rect, Square},
    report::Error,
};
use rusqlite::{Connection, Row};
use std::{collections::BTreeMap, ops::Range};

/// The side of a block. At the usual rarity, a block holds about 64 planets.
pub const BLOCK_SIDE: u32 = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Checksum {
    planets: i64,
    /// The exclusive or of the planets' digests, which does not depend on their order.
    digest: i64,
}

/// The checksums of some blocks. They cover only planets that can be mined, because an admin's placed planets
/// may be added and removed.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Checksums(BTreeMap<Square, Checksum>);

impl Checksums {
    pub fn of<'p>(world: &World, planets: impl IntoIterator<Item = &'p Planet>) -> Self {
        let mut checksums = Self::default();
        planets.into_iter().for_each(|planet| checksums.add(world, planet));
        checksums
    }

    pub fn add(&mut self, world: &World, planet: &Planet) {
        self.change(world, planet, 1);
    }

    pub(super) fn remove(&mut self, world: &World, planet: &Planet) {
        self.change(world, planet, -1);
    }

    fn change(&mut self, world: &World, planet: &Planet, count: i64) {
        if world.is_minable(planet.id) {
            let checksum = self.0.entry(Square::around(planet.at, BLOCK_SIDE)).or_default();
            checksum.planets += count;
            checksum.digest ^= digest(planet);
        }
    }

    /// The blocks that have lost planets: these checksums count more planets there than `found` does.
    pub fn blocks_with_losses(&self, found: &Self) -> Vec<Square> {
        let count_found = |block| found.0.get(block).map_or(0, |checksum| checksum.planets);
        let short = self.0.iter().filter(|(block, checksum)| checksum.planets > count_found(*block));
        short.map(|(&block, _)| block).collect()
    }
}

/// This function is part of the file format, and must never change. Each step is reversible, so changing any
/// one input word changes the result.
fn digest(planet: &Planet) -> i64 {
    let place = u64::from(planet.at.x.cast_unsigned()) << 32 | u64::from(planet.at.y.cast_unsigned());
    let facts = [
        planet.perlin,
        planet.biomebase,
        planet.space as u8,
        planet.biome as u8,
        planet.level,
        planet.kind as u8,
        // The junk bonus is left out. It depends on the game's version, and a map's version can be changed.
        (planet.bonuses - Bonus::SpaceJunk).as_repr(),
        planet.origin as u8,
    ];
    let id = planet.id.bytes().as_chunks().0.iter().map(|&word| u64::from_be_bytes(word));
    let mut state = 0_u64;
    for word in [place, u64::from_be_bytes(facts)].into_iter().chain(id) {
        state = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        state ^= state >> 32;
    }
    state.cast_signed()
}

pub(super) fn create_table(db: &Connection) -> rusqlite::Result<()> {
    let sql = "CREATE TABLE IF NOT EXISTS checksums (z INTEGER PRIMARY KEY, x INTEGER NOT NULL, \
               y INTEGER NOT NULL, planets INTEGER NOT NULL, digest INTEGER NOT NULL)";
    db.prepare_cached(sql)?.execute(()).map(drop)
}

pub(super) fn add_to_table(db: &Connection, changes: &Checksums) -> rusqlite::Result<()> {
    if changes.0.is_empty() {
        return Ok(());
    }
    create_table(db)?;
    // SQLite has no exclusive or.
    let mut add = db.prepare_cached(
        "INSERT INTO checksums VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE \
         SET planets = planets + ?4, digest = (digest | ?5) & ~(digest & ?5)",
    )?;
    for (block, change) in &changes.0 {
        add.execute((block.z_range().start, block.corner.x, block.corner.y, change.planets, change.digest))?;
    }
    Ok(())
}

impl Map {
    pub(crate) fn all_checksums(&self) -> Result<Checksums, Error> {
        self.checksums_between(i64::MIN..i64::MAX)
    }

    /// Reads a square of whole blocks in one transaction. Returns its planets, by x and then by y, and its
    /// stored checksums.
    pub(super) fn planets_and_checksums(&self, square: Square) -> Result<(Vec<Planet>, Checksums), Error> {
        self.in_one_read(|| {
            let mut planets = Vec::new();
            let mut unread = Some(square.rect());
            while let Some(strip) = self.next_strip_unchecked(&mut unread, Levels::default())? {
                planets.extend(strip);
            }
            planets.sort_unstable_by_key(|planet| planet.at);
            Ok((planets, self.checksums_between(square.z_range())?))
        })
    }

    /// Whether the checksums count every planet that was ever stored.
    pub(crate) fn has_all_checksums(&self) -> Result<bool, Error> {
        if !self.has_checksum_table()? {
            return Ok(false);
        }
        let placed = self.world.known_planets();
        let unminable = placed.iter().filter(|planet| !self.world.is_minable(planet.id)).count();
        let sql = "SELECT (SELECT total(planets) FROM levels) = (SELECT total(planets) FROM checksums) + ?";
        self.db.query_row(sql, [unminable as i64], |row| row.get(0)).map_err(failure(&self.path))
    }

    /// How many planets the checksums count in the blocks that touch `rect`.
    pub(super) fn planets_with_checksums(&self, rect: Rect) -> Result<f64, Error> {
        if !self.has_checksum_table()? {
            return Ok(0.0);
        }
        let sql = "SELECT total(planets) FROM checksums WHERE x > ? AND x < ? AND y > ? AND y < ?";
        let side = i64::from(BLOCK_SIDE);
        let limits = (rect.x0 - side, rect.x1, rect.y0 - side, rect.y1);
        self.db.query_row(sql, limits, |row| row.get(0)).map_err(failure(&self.path))
    }

    pub(super) fn has_checksums_in(&self, square: Square) -> Result<bool, Error> {
        let z = square.z_range();
        let sql = "SELECT 1 FROM checksums WHERE z >= ? AND z < ? LIMIT 1";
        let has_row = || self.db.prepare_cached(sql)?.exists((z.start, z.end));
        Ok(self.has_checksum_table()? && has_row().map_err(failure(&self.path))?)
    }

    fn has_checksum_table(&self) -> Result<bool, Error> {
        self.db.table_exists(None, "checksums").map_err(failure(&self.path))
    }

    /// A row that cannot be read counts as no row, so its block's planets are recomputed.
    fn checksums_between(&self, z: Range<i64>) -> Result<Checksums, Error> {
        if !self.has_checksum_table()? {
            return Ok(Checksums::default());
        }
        let entry = |row: &Row| {
            let block = Square::new(Coord::new(row.get(0).ok()?, row.get(1).ok()?), BLOCK_SIDE)?;
            Some((block, Checksum { planets: row.get(2).ok()?, digest: row.get(3).ok()? }))
        };
        let read = || {
            let sql = "SELECT x, y, planets, digest FROM checksums WHERE z >= ? AND z < ?";
            let mut select = self.db.prepare_cached(sql)?;
            let entries = select.query_map((z.start, z.end), |row| Ok(entry(row)))?;
            entries.filter_map(Result::transpose).collect::<Result<_, _>>()
        };
        read().map(Checksums).map_err(failure(&self.path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_of_a_planet_changes_its_digest() {
        let world = World::preset("round5").unwrap().with("PLANET_RARITY", "1").unwrap();
        let planet = world.planet_at(Coord::new(-3, 4)).unwrap();
        let mut others = vec![
            Planet { at: Coord::new(-3, 5), ..planet },
            Planet { at: Coord::new(4, -3), ..planet },
            Planet { perlin: planet.perlin + 1, ..planet },
            Planet { level: planet.level ^ 1, ..planet },
        ];
        for bit in 0..256 {
            let mut other = planet;
            other.id.0[bit / 8] ^= 1 << (bit % 8);
            others.push(other);
        }
        assert!(others.iter().all(|other| digest(other) != digest(&planet)));
    }
}
