//! A map's *findings* about the game files that were imported into it: which imported squares lack planets,
//! and how large the world must have been for the game to mine them.
//!
//! An import saves its findings. A map from an earlier version of dfmap has none saved. Its findings are
//! worked out from its planets, and saved with the next change to its scanned area.

use super::{CoverageSource, Map, Writer, coverage, failure};
use crate::{
    game::{
        map_file::{Census, Findings, grown_radius},
        world::Levels,
    },
    geometry::Coverage,
    report::{Error, Monitor, Warning},
};
use rusqlite::OptionalExtension;

impl Map {
    /// Warns if imported planets lie beyond the world's rim, since rankings and pictures leave such planets
    /// out.
    pub(crate) fn warn_of_planets_beyond_rim(&self, monitor: &Monitor) -> Result<(), Error> {
        if let Some(needed) = grown_radius(&self.world, self.least_radius(monitor)?) {
            monitor.warn(Warning::PlanetsBeyondRim { radius: self.world.radius(), needed });
        }
        Ok(())
    }

    /// The smallest radius at which the game would have mined the imported planets, or 0 if nothing was
    /// imported.
    pub(crate) fn least_radius(&self, monitor: &Monitor) -> Result<u32, Error> {
        match self.unsaved_findings(monitor)? {
            Some(findings) => Ok(findings.least_radius),
            None => Ok(self.saved_least_radius()?.unwrap_or(0)),
        }
    }

    /// Every import saves this value. So if it is present, the incomplete squares have been marked too.
    fn saved_least_radius(&self) -> Result<Option<u32>, Error> {
        let sql = "SELECT CAST(value AS INTEGER) FROM meta WHERE key = 'least_radius'";
        let read = || self.db.prepare_cached(sql)?.query_row((), |row| row.get(0)).optional();
        read().map_err(failure(&self.path))
    }

    /// The findings about the imported squares. Returns `None` if nothing was imported, or if the findings
    /// are already saved. Only the first call reads the planets.
    pub(crate) fn unsaved_findings(&self, monitor: &Monitor) -> Result<Option<&Findings>, Error> {
        if self.saved_least_radius()?.is_some() {
            return Ok(None);
        }
        if self.import_findings.get().is_none() {
            let [_, imported, _] = self.stored_coverage()?;
            let findings =
                (imported.cells() > 0).then(|| self.findings_in(&imported, monitor)).transpose()?;
            _ = self.import_findings.set(findings);
        }
        Ok(self.import_findings.get().and_then(Option::as_ref))
    }

    /// Counts the planets in `area`, to see where some are missing.
    pub(crate) fn findings_in(&self, area: &Coverage, monitor: &Monitor) -> Result<Findings, Error> {
        let task = monitor.task("Counting planets", "planet", None);
        let mut census = Census::default();
        let mut unread = area.bounds();
        while let Some(planets) = self.next_strip_unchecked(&mut unread, Levels::default())? {
            planets.iter().for_each(|planet| census.add(&self.world, planet));
            task.advance(planets.len() as u64)?;
        }
        census.findings(&self.world, area, monitor)
    }
}

impl Writer<'_> {
    /// Notes that the game has mined in a world of at least this radius. Call it before covering imported squares.
    pub fn record_import(&self, least_radius: u32) -> Result<(), Error> {
        self.save_findings()?;
        self.set_least_radius(least_radius.max(self.map.saved_least_radius()?.unwrap_or(0)))
    }

    /// Saves the findings about earlier imports, if they are not saved yet. This must happen before part of
    /// the imported area is hashed, because the rest might be too small to show that planets are missing.
    pub(super) fn save_findings(&self) -> Result<(), Error> {
        let Some(findings) = self.map.unsaved_findings(&Monitor::new())? else { return Ok(()) };
        let [_, imported, incomplete] = self.map.coverage_by_source()?;
        self.run(|db| {
            db.execute("DELETE FROM coverage WHERE source != ?", [CoverageSource::Hashed as u8])?;
            for (area, source) in
                [(imported, CoverageSource::Imported), (incomplete, CoverageSource::Incomplete)]
            {
                area.squares().try_for_each(|square| coverage::cover(db, square, source))?;
            }
            Ok(())
        })?;
        self.set_least_radius(findings.least_radius)
    }

    fn set_least_radius(&self, radius: u32) -> Result<(), Error> {
        let sql = "INSERT OR REPLACE INTO meta VALUES ('least_radius', ?)";
        self.run(|db| db.execute(sql, [radius.to_string()]).map(drop))
    }
}
