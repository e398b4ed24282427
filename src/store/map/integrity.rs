//! Reading a map that may be damaged, and repairing its tables.

use super::{
    Checksums, Map, Writer, checksums, failure, open,
    read::{self, COLUMNS, STRIP_BITS},
    write,
};
use crate::{
    game::world::Planet,
    geometry::{Coord, Coverage, Square},
    report::{Error, Monitor},
};
use rusqlite::{Row, params_from_iter, types::Value};
use std::{
    collections::HashSet,
    iter,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

/// How many rows are read at a time. The file is not locked in between.
const ROWS_PER_BATCH: usize = 8192;
/// How often a long statement is checked for a request to stop.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// A row of the `planet` table, which may be damaged.
pub struct StoredRow {
    /// The row's strip, y and x, exactly as they are stored.
    key: [Value; 3],
    /// The row's coordinates, if they are valid.
    pub at: Option<Coord>,
    /// The row's planet, if every value is in range.
    pub planet: Option<Planet>,
}

impl StoredRow {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let key = [row.get(11)?, row.get(1)?, row.get(0)?];
        let at = match key {
            [Value::Integer(strip), Value::Integer(y), Value::Integer(x)] if strip == x >> STRIP_BITS => {
                Coord::checked(x, y)
            }
            _ => None,
        };
        Ok(Self { key, at, planet: at.and_then(|_| read::planet(row).ok()) })
    }
}

impl Map {
    /// Fails if SQLite finds the structure of the file damaged. This reads all of it.
    pub(crate) fn check_pages(&self, monitor: &Monitor) -> Result<(), Error> {
        self.while_watching(monitor, "Checking the file", || self.run_check("PRAGMA integrity_check(1)"))
    }

    /// Fails if the table of scanned squares has lost a row or a page.
    pub(crate) fn check_coverage_pages(&self) -> Result<(), Error> {
        self.run_check("PRAGMA quick_check(coverage)")
    }

    fn run_check(&self, pragma: &str) -> Result<(), Error> {
        let findings: Vec<String> = self.collect(pragma, |row| row.get(0))?;
        match findings.first().filter(|finding| *finding != "ok") {
            Some(finding) => Err(self.damaged(finding.lines().last().unwrap_or_default())),
            None => Ok(()),
        }
    }

    /// Whether the `levels` table counts exactly the planets that are there. This reads all of them.
    pub(crate) fn has_right_level_counts(&self, monitor: &Monitor) -> Result<bool, Error> {
        let counts: Vec<_> =
            (0..10).map(|level| format!("count(*) FILTER (WHERE level = {level})")).collect();
        let sql = format!(
            "SELECT (SELECT concat_ws(',', {}) FROM planet) IS (SELECT group_concat(planets ORDER BY level) FROM levels)",
            counts.join(", ")
        );
        let compare = || self.db.query_row(&sql, (), |row| row.get(0)).map_err(failure(&self.path));
        self.while_watching(monitor, "Counting planets", compare)
    }

    /// Runs `statements` as a task, and interrupts them if the job should stop.
    fn while_watching<T>(
        &self,
        monitor: &Monitor,
        name: &'static str,
        statements: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let _task = monitor.task(name, "step", None);
        let handle = self.db.get_interrupt_handle();
        let (running, finished) = mpsc::channel::<()>();
        let outcome = thread::scope(|scope| {
            scope.spawn(move || {
                while finished.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if monitor.is_cancelled() {
                        handle.interrupt();
                    }
                }
            });
            let _running = running;
            statements()
        });
        monitor.check().and(outcome)
    }

    /// The next rows after `last`, in the order of their keys, or `None` at the end of the table.
    pub(crate) fn rows_after(&self, last: &mut RowCursor) -> Result<Option<Vec<StoredRow>>, Error> {
        let read = || {
            let mut select = self.db.prepare_cached(&format!(
                "SELECT {COLUMNS}, strip FROM planet WHERE (strip, y, x) > (?, ?, ?) \
                 ORDER BY strip, y, x LIMIT {ROWS_PER_BATCH}"
            ))?;
            select.query_map(params_from_iter(&last.0), StoredRow::read)?.collect::<Result<Vec<_>, _>>()
        };
        let rows = read().map_err(failure(&self.path))?;
        let Some(row) = rows.last() else { return Ok(None) };
        last.0 = row.key.clone();
        Ok(Some(rows))
    }

    /// The coordinates of the rows in `squares`, even if their other values are damaged.
    pub(crate) fn stored_places(&self, squares: &[Square]) -> Result<HashSet<Coord>, Error> {
        let read = || {
            let sql = "SELECT x, y FROM planet WHERE strip = ? AND y >= ? AND y < ? AND x >= ? AND x < ?";
            let mut select = self.db.prepare_cached(sql)?;
            let place = |row: &Row| Some(Coord::new(row.get(0).ok()?, row.get(1).ok()?));
            let mut places = HashSet::new();
            for rect in squares.iter().map(|square| square.rect()) {
                for strip in rect.x0 >> STRIP_BITS..=(rect.x1 - 1) >> STRIP_BITS {
                    let limits = (strip, rect.y0, rect.y1, rect.x0, rect.x1);
                    for found in select.query_map(limits, |row| Ok(place(row)))? {
                        places.extend(found?);
                    }
                }
            }
            Ok(places)
        };
        read().map_err(failure(&self.path))
    }

    /// The scanned area, without any square whose row is damaged.
    pub(crate) fn readable_coverage(&self) -> Result<Coverage, Error> {
        Ok(self.coverage_rows()?.into_iter().filter_map(|row| row.square).collect())
    }

    pub(crate) fn has_sound_coverage(&self) -> Result<bool, Error> {
        Ok(self.coverage_rows()?.iter().all(|row| row.is_sound()))
    }

    pub(crate) fn has_sound_regions(&self) -> Result<bool, Error> {
        Ok(self.unreadable_regions()?.is_empty())
    }

    fn unreadable_regions(&self) -> Result<Vec<Value>, Error> {
        let rows: Vec<Option<Value>> = self.collect("SELECT region FROM regions", |row| {
            read::region(row).is_err().then(|| row.get(0)).transpose()
        })?;
        Ok(rows.into_iter().flatten().collect())
    }

    /// About how many planets there are, even if the counts are damaged.
    pub(crate) fn rough_planet_count(&self) -> Option<u64> {
        Some(self.level_counts().ok()?.into_iter().fold(0, u64::saturating_add))
    }
}

/// A position in the `planet` table, for [`Map::rows_after`].
pub struct RowCursor([Value; 3]);

impl RowCursor {
    /// Before every row.
    pub fn start() -> Self {
        Self::before(f64::NEG_INFINITY)
    }

    /// Before the strip that holds column `x`.
    pub fn before_column(x: i64) -> Self {
        Self::before((x >> STRIP_BITS) as f64 - 0.5)
    }

    /// Whether the cursor has passed the strip that holds column `x`.
    pub fn is_past_column(&self, x: i64) -> bool {
        matches!(self.0[0], Value::Integer(strip) if strip > x >> STRIP_BITS)
    }

    fn before(strip: f64) -> Self {
        Self([Value::Real(strip), Value::Integer(0), Value::Integer(0)])
    }
}

/// Repairs. They restore planets that the checksums already count, so they do not update the checksums.
impl Writer<'_> {
    pub fn delete_row(&self, row: &StoredRow) -> Result<(), Error> {
        let [strip, y, x] = &row.key;
        let sql = "DELETE FROM planet WHERE strip = ? AND y = ? AND x = ?";
        self.run(|db| db.prepare_cached(sql)?.execute((strip, y, x)).map(drop))
    }

    pub fn restore_planet(&self, planet: &Planet) -> Result<(), Error> {
        self.run(|db| write::insert(db, planet).map(drop))
    }

    /// A square with wrong coordinates or a wrong side becomes unscanned. A square with an unknown source
    /// becomes imported.
    pub fn repair_coverage(&self) -> Result<(), Error> {
        for row in self.map.coverage_rows()?.iter().filter(|row| !row.is_sound()) {
            let sql = match row.square {
                Some(_) => "UPDATE coverage SET source = 1 WHERE z = ?",
                None => "DELETE FROM coverage WHERE z = ?",
            };
            self.run(|db| db.execute(sql, [row.z]))?;
        }
        Ok(())
    }

    pub fn repair_regions(&self) -> Result<(), Error> {
        for region in self.map.unreadable_regions()? {
            self.run(|db| db.execute("DELETE FROM regions WHERE region = ?", [region]))?;
        }
        Ok(())
    }

    /// Stores how many planets there are of each level.
    pub fn set_level_counts(&self, counts: [u64; 10]) -> Result<(), Error> {
        self.run(|db| {
            db.execute("DELETE FROM levels", ())?;
            for (level, count) in iter::zip(0.., counts) {
                db.execute("INSERT INTO levels VALUES (?, ?)", (level, count.cast_signed()))?;
            }
            Ok(())
        })
    }

    /// Replaces every checksum. `all` must cover every planet, and the planets must just have been
    /// recomputed.
    pub fn replace_checksums(&self, all: &Checksums) -> Result<(), Error> {
        self.run(|db| {
            db.execute("DROP TABLE IF EXISTS checksums", ())?;
            checksums::create_table(db)?;
            checksums::add_to_table(db, all)?;
            open::save_fingerprint(db, &self.map.world)
        })
    }

    pub fn forget_checksum(&self, block: Square) -> Result<(), Error> {
        let sql = "DELETE FROM checksums WHERE x = ? AND y = ?";
        self.run(|db| db.execute(sql, (block.corner.x, block.corner.y)).map(drop))
    }
}
