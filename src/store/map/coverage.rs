//! The table of scanned squares.

use super::{Map, read::valid};
use crate::{
    geometry::{Coord, Coverage, Square},
    report::{Error, Monitor},
};
use rusqlite::{Connection, OptionalExtension, Row};
use std::mem;

/// Where a square in a map came from. The sources are listed from the most trusted to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CoverageSource {
    /// Every cell was hashed.
    Hashed,
    /// A game file listed the square. Its planets were checked, but the file may have left some out.
    Imported,
    /// A game file listed the square, and it clearly has too few planets. Those planets are kept, but the
    /// square does not count as scanned.
    Incomplete,
}

impl CoverageSource {
    pub const ALL: [Self; 3] = [Self::Hashed, Self::Imported, Self::Incomplete];
}

/// One row of the table. A field is `None` if its stored value is impossible.
pub(super) struct CoverageRow {
    pub z: i64,
    pub square: Option<Square>,
    pub source: Option<CoverageSource>,
}

impl CoverageRow {
    pub fn is_sound(&self) -> bool {
        self.square.is_some() && self.source.is_some()
    }
}

impl Map {
    /// The area that counts as scanned.
    pub(crate) fn coverage(&self) -> Result<Coverage, Error> {
        let [mut scanned, imported, _] = self.coverage_by_source()?;
        scanned.extend(imported.squares());
        Ok(scanned)
    }

    /// The whole area in which the map may have mined planets, including any that is incomplete.
    pub(crate) fn listed_area(&self) -> Result<Coverage, Error> {
        Ok(self.sound_coverage_rows()?.filter_map(|row| row.square).collect())
    }

    pub(crate) fn coverage_from(&self, source: CoverageSource) -> Result<Coverage, Error> {
        Ok(mem::take(&mut self.coverage_by_source()?[source as usize]))
    }

    /// The area from each source, in the order of [`CoverageSource::ALL`].
    pub(crate) fn coverage_by_source(&self) -> Result<[Coverage; 3], Error> {
        let [hashed, mut imported, mut incomplete] = self.stored_coverage()?;
        if imported.cells() > 0
            && let Some(findings) = self.unsaved_findings(&Monitor::new())?
        {
            incomplete.extend(findings.incomplete.shared_with(&imported).squares());
            imported = imported.without(&incomplete);
        }
        Ok([hashed, imported, incomplete])
    }

    /// The area of each source, exactly as the rows give it.
    pub(super) fn stored_coverage(&self) -> Result<[Coverage; 3], Error> {
        let mut areas: [Coverage; 3] = Default::default();
        for (square, source) in self.sound_coverage_rows()?.filter_map(|row| row.square.zip(row.source)) {
            areas[source as usize].insert(square);
        }
        Ok(areas)
    }

    fn sound_coverage_rows(&self) -> Result<impl Iterator<Item = CoverageRow>, Error> {
        let rows = self.coverage_rows()?;
        if !rows.iter().all(CoverageRow::is_sound) {
            return Err(self.damaged("its list of scanned squares has a wrong row"));
        }
        Ok(rows.into_iter())
    }

    pub(super) fn coverage_rows(&self) -> Result<Vec<CoverageRow>, Error> {
        let mut rows: Vec<_> =
            self.collect("SELECT x, y, side, source, z FROM coverage ORDER BY z", |row| {
                let z = row.get(4)?;
                let square = square(row).ok().filter(|square| square.z_range().start == z);
                Ok(CoverageRow { z, square, source: source(row).ok() })
            })?;
        // Squares never overlap. So if a square contains the next square, its side is damaged.
        for index in 1..rows.len() {
            let next_z = rows[index].z;
            rows[index - 1].square.take_if(|square| square.z_range().end > next_z);
        }
        Ok(rows)
    }
}

/// Reads the square from a row that starts with x, y and side.
fn square(row: &Row) -> rusqlite::Result<Square> {
    valid(2, Square::new(Coord::new(row.get(0)?, row.get(1)?), row.get(2)?))
}

/// Reads the source from a row that starts with x, y, side and source.
fn source(row: &Row) -> rusqlite::Result<CoverageSource> {
    valid(3, CoverageSource::ALL.get(usize::from(row.get::<_, u8>(3)?)).copied())
}

/// The stored square that contains `wanted`. If there is none, the last stored square inside `wanted`, in
/// Z-order.
pub(super) fn last_overlapping(
    db: &Connection,
    wanted: Square,
) -> rusqlite::Result<Option<(Square, CoverageSource)>> {
    let mut select =
        db.prepare_cached("SELECT x, y, side, source FROM coverage WHERE z < ? ORDER BY z DESC LIMIT 1")?;
    let last = select.query_row([wanted.z_range().end], |row| Ok((square(row)?, source(row)?))).optional()?;
    Ok(last.filter(|(last, _)| last.z_range().end > wanted.z_range().start))
}

pub(super) fn cover(db: &Connection, square: Square, source: CoverageSource) -> rusqlite::Result<()> {
    match last_overlapping(db, square)? {
        // The map already has the square, from a source that is trusted at least as much.
        Some((holder, held)) if holder.side >= square.side && held <= source => Ok(()),
        // The square lies inside a larger square from a less trusted source. The larger square must be split.
        Some((holder, held)) if holder.side > square.side => {
            holder.quarters().into_iter().try_for_each(|quarter| put(db, quarter, held))?;
            cover(db, square, source)
        }
        // The square contains smaller squares. Any of them from a more trusted source must stay.
        Some((held, _)) if held.side < square.side && source != CoverageSource::Hashed => {
            square.quarters().into_iter().try_for_each(|quarter| cover(db, quarter, source))
        }
        _ => put(db, largest_completed(db, square, source)?, source),
    }
}

/// The largest square that is fully covered once `square` is added to the stored squares from the same
/// source.
fn largest_completed(
    db: &Connection,
    mut square: Square,
    source: CoverageSource,
) -> rusqlite::Result<Square> {
    while let Some(parent) = square.parent() {
        for sibling in parent.quarters().into_iter().filter(|&quarter| quarter != square) {
            if last_overlapping(db, sibling)? != Some((sibling, source)) {
                return Ok(square);
            }
        }
        square = parent;
    }
    Ok(square)
}

/// Stores `square`, in place of every row whose corner is inside it.
fn put(db: &Connection, square: Square, source: CoverageSource) -> rusqlite::Result<()> {
    let z = square.z_range();
    db.prepare_cached("DELETE FROM coverage WHERE z >= ? AND z < ?")?.execute((z.start, z.end))?;
    let row = (z.start, square.corner.x, square.corner.y, square.side, source as u8);
    db.prepare_cached("INSERT INTO coverage VALUES (?, ?, ?, ?, ?)")?.execute(row).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::world::World;

    #[test]
    fn a_hashed_area_wins_over_an_imported_one_in_any_order() {
        let folder = tempfile::tempdir().unwrap();
        let square =
            |n: i32| Square::around(Coord::new(n * 37 % 301 - 150, n * 91 % 283 - 140), 16 << (n % 4));
        let source = |n| if n % 3 == 0 { CoverageSource::Hashed } else { CoverageSource::Imported };
        let rows = |name: &str, order: Vec<i32>| {
            let mut map = Map::edit(folder.path().join(name), &World::preset("round5").unwrap()).unwrap();
            map.write(|writer| writer.record_import(0)).unwrap();
            map.write(|writer| order.iter().try_for_each(|&n| writer.cover([square(n)], source(n)))).unwrap();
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
}
