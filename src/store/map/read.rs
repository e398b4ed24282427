//! Reading a map's planets, its counts of them, and the regions that scans have asked for.

use super::{Map, failure};
use crate::{
    game::{
        hash::LocationId,
        world::{Bonuses, Filter, Levels, Named, Planet},
    },
    geometry::{Coord, Coverage, Rect, Region},
    report::Error,
};
use rusqlite::{Connection, OptionalExtension, Row, types::Type};
use std::iter;

/// Planets are stored in vertical strips. A planet's strip is its x, shifted right by this many bits.
pub(super) const STRIP_BITS: u32 = 8;

pub(super) const COLUMNS: &str = "x, y, id, perlin, biomebase, space, biome, level, type, bonuses, origin";

impl Map {
    /// The planets known in `region`, by x and then by y. An area that was never scanned has none.
    pub fn planets(&self, region: impl Into<Region>) -> impl Iterator<Item = Result<Planet, Error>> {
        self.select(Filter::new().within(region))
    }

    /// Whether all of `region` has been scanned.
    pub fn covers(&self, region: impl Into<Region>) -> Result<bool, Error> {
        Ok(self.coverage()?.covers(region.into()))
    }

    /// The matching planets, by x and then by y. Only one strip is in memory at a time, and the
    /// file is not locked between strips.
    pub(crate) fn select(&self, filter: Filter) -> impl Iterator<Item = Result<Planet, Error>> {
        let mut unread = filter.bounds();
        let mut strip = Vec::new().into_iter();
        iter::from_fn(move || {
            loop {
                if let Some(planet) = strip.next() {
                    return Some(Ok(planet));
                }
                match self.next_strip(&mut unread, &filter) {
                    Ok(planets) => {
                        let mut planets = planets?;
                        planets.sort_unstable_by_key(|planet| planet.at);
                        strip = planets.into_iter();
                    }
                    Err(error) => return Some(Err(error)),
                }
            }
        })
    }

    /// Reads and checks the matching planets in the first strip of `unread` that has any planets. `unread` is
    /// then cut down to the part east of that strip.
    pub(crate) fn next_strip(
        &self,
        unread: &mut Option<Rect>,
        filter: &Filter,
    ) -> Result<Option<Vec<Planet>>, Error> {
        let Some(rect) = *unread else { return Ok(None) };
        filter.check(&self.world).inspect_err(|_| *unread = None)?;
        let mut planets = self.next_strip_unchecked(unread, filter.levels)?;
        // Comparing checksums reads every planet. That would waste the time that the index of large planets
        // saves.
        if !(are_all_large(filter.levels) && self.are_levels_quicker_to_recompute(filter.levels)?) {
            let passed = Rect { x1: unread.map_or(rect.x1, |rest| rest.x0), ..rect };
            self.in_one_read(|| self.check_blocks(passed))?;
        }
        if let Some(planets) = &mut planets {
            planets.retain(|planet| filter.matches(planet));
            self.recompute_unchecked(planets)?;
        }
        Ok(planets)
    }

    /// Like [`Self::next_strip`], but without any check. Call [`Self::check_planets`] on the planets that
    /// will be shown.
    pub(crate) fn next_strip_unchecked(
        &self,
        unread: &mut Option<Rect>,
        levels: Levels,
    ) -> Result<Option<Vec<Planet>>, Error> {
        let Some(rect) = unread.take() else { return Ok(None) };
        let mut read = || {
            let mut first = self.db.prepare_cached(
                "SELECT strip FROM planet WHERE strip BETWEEN ? AND ? ORDER BY strip LIMIT 1",
            )?;
            let strips = (rect.x0 >> STRIP_BITS, (rect.x1 - 1) >> STRIP_BITS);
            let Some(strip) = first.query_row(strips, |row| row.get::<_, i64>(0)).optional()? else {
                return Ok(None);
            };
            // A damaged table can answer with a strip that was not asked for.
            let strip = valid(0, Some(strip).filter(|strip| (strips.0..=strips.1).contains(strip)))?;
            *unread = Rect::new((strip + 1) << STRIP_BITS, rect.y0, rect.x1, rect.y1);
            let condition = "strip = ? AND y >= ? AND y < ? AND x >= ? AND x < ? AND (? >> level) & 1";
            // The index gives only the keys. Every value comes from the table, which the checksums cover.
            let mut select = self.db.prepare_cached(&if are_all_large(levels) {
                format!(
                    "SELECT {COLUMNS} FROM planet WHERE (strip, y, x) IN \
                     (SELECT strip, y, x FROM planet INDEXED BY large WHERE level >= 4 AND {condition})"
                )
            } else {
                format!("SELECT {COLUMNS} FROM planet WHERE {condition}")
            })?;
            let planets = select.query_map((strip, rect.y0, rect.y1, rect.x0, rect.x1, levels.0), planet)?;
            planets.map(|planet| Ok(self.as_in_this_version(planet?))).collect::<Result<_, _>>().map(Some)
        };
        read().map_err(failure(&self.path))
    }

    /// Maps from 0.1.0 give planets a space junk bonus even in versions of the game that had none.
    pub(crate) fn as_in_this_version(&self, stored: Planet) -> Planet {
        Planet { bonuses: stored.bonuses & self.world.rules.bonuses(), ..stored }
    }

    /// A lower bound on the number of cells that scans asked for and that are not in `coverage`.
    pub(crate) fn missing_cells(&self, coverage: &Coverage) -> Result<u64, Error> {
        let missing = |&region: &Region| {
            if coverage.covers(region) {
                0
            } else {
                region.cells().saturating_sub(coverage.cells_in(region)).max(1)
            }
        };
        // Regions may overlap, so their gaps cannot be added up.
        Ok(self.regions()?.iter().map(missing).max().unwrap_or(0))
    }

    /// How many planets there are of each level.
    pub(crate) fn level_counts(&self) -> Result<Vec<u64>, Error> {
        self.collect("SELECT planets FROM levels ORDER BY level", |row| {
            valid(0, u64::try_from(row.get::<_, i64>(0)?).ok())
        })
    }

    /// The regions that scans have asked for.
    pub(crate) fn regions(&self) -> Result<Vec<Region>, Error> {
        self.collect("SELECT region FROM regions", region)
    }

    pub(super) fn collect<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        item: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<C, Error> {
        let read = || self.db.prepare(sql)?.query_map((), item)?.collect::<Result<C, _>>();
        read().map_err(failure(&self.path))
    }
}

/// Whether the index `large` holds every planet of these levels.
fn are_all_large(levels: Levels) -> bool {
    levels.from(4) == levels
}

/// The placed and revealed planets. Rows with a value out of range are skipped, so that a damaged map still
/// opens and can be repaired.
pub(super) fn unmined_planets(db: &Connection) -> rusqlite::Result<Vec<Planet>> {
    let mut select =
        db.prepare(&format!("SELECT {COLUMNS} FROM planet INDEXED BY unmined WHERE origin != 0"))?;
    select.query_map((), |row| Ok(planet(row).ok()))?.filter_map(Result::transpose).collect()
}

/// Returns `value` or, if it is `None`, the error for a column whose value is out of range.
pub(super) fn valid<T>(column: usize, value: Option<T>) -> rusqlite::Result<T> {
    let reason = "a value is out of range";
    value.ok_or_else(|| rusqlite::Error::FromSqlConversionFailure(column, Type::Integer, reason.into()))
}

/// Reads a planet from a row that starts with [`COLUMNS`].
pub(super) fn planet(row: &Row) -> rusqlite::Result<Planet> {
    fn named<T: Named>(row: &Row, column: usize) -> rusqlite::Result<T> {
        valid(column, T::from_number(row.get(column)?))
    }
    Ok(Planet {
        at: Coord::new(row.get(0)?, row.get(1)?),
        id: LocationId(row.get(2)?),
        perlin: row.get(3)?,
        biomebase: row.get(4)?,
        space: named(row, 5)?,
        biome: named(row, 6)?,
        level: valid(7, Some(row.get(7)?).filter(|&level| level <= 9))?,
        kind: named(row, 8)?,
        bonuses: valid(9, Bonuses::try_from_repr(row.get(9)?))?,
        origin: named(row, 10)?,
    })
}

pub(super) fn region(row: &Row) -> rusqlite::Result<Region> {
    valid(0, serde_json::from_str(&row.get::<_, String>(0)?).ok())
}
