//! Adding one file to a map. Every planet is computed again.

use super::{
    Imported,
    input::{Input, is_stdin},
};
use crate::{
    game::{
        config::matching_preset,
        map_file::{self, Check, Claim, Item, grown_radius, is_beyond_rim},
        world::{Origin, Planet, World},
    },
    geometry::{Coverage, Overlap, Square},
    report::{Error, Monitor, Task, Warning},
    store::{
        files,
        map::{Checksums, CoverageSource, Map, RowCursor, Writer, is_map},
    },
};
use std::path::Path;

/// Whether `path` should be read as a map. The extension counts too, so that a map with a damaged header is
/// not reported as bad JSON.
pub fn is_meant_as_map(path: &Path) -> bool {
    is_map(path) || path.extension().is_some_and(|extension| extension == "dfmap")
}

/// The import of one file.
pub struct Merge<'a> {
    writer: &'a Writer<'a>,
    path: &'a Path,
    monitor: &'a Monitor,
    task: &'a Task,
    total: &'a mut Imported,
    check: Check<'a>,
}

impl<'a> Merge<'a> {
    pub fn new(
        writer: &'a Writer,
        path: &'a Path,
        monitor: &'a Monitor,
        task: &'a Task,
        total: &'a mut Imported,
    ) -> Self {
        Self { writer, path, monitor, task, total, check: Check::new(path, writer.map.world(), monitor) }
    }

    pub fn run(mut self) -> Result<(), Error> {
        if is_stdin(self.path) {
            self.game_file()
        } else if files::is_same_file(self.path, self.writer.map.path()) {
            Ok(())
        } else if is_meant_as_map(self.path) {
            self.map()
        } else {
            self.game_file()
        }
    }

    fn world(&self) -> &'a World {
        self.writer.map.world()
    }

    fn game_file(&mut self) -> Result<(), Error> {
        let mut area = Coverage::default();
        map_file::read(Input::open(self.path, self.monitor)?, self.path, self.monitor, |item| {
            match item {
                Item::Planet(claim) => self.add(claim)?,
                Item::Chunk(square) => area.insert(square),
            }
            Ok(())
        })?;
        self.check_claims()?;
        if area.cells() == 0 {
            self.monitor.warn(Warning::EmptyFile { file: self.path.into() });
        }
        let findings = self.check.findings(&area)?;
        self.record_radius(findings.least_radius)?;
        self.cover(&area.without(&findings.incomplete), CoverageSource::Imported)?;
        self.cover_incomplete(&findings.incomplete)
    }

    fn map(&mut self) -> Result<(), Error> {
        let other = Map::open(self.path)?;
        let differences = other.world().differences(self.world());
        if !differences.is_empty() {
            let preset = matching_preset(|preset| preset.differences(other.world()).is_empty());
            return Err(self.check.other_universe(preset, format!("there {}", differences.join("; "))));
        }
        other.check_pages(self.monitor)?;

        // These are read before the planets. So even if a scan is still writing to the other map, every
        // planet that they count is already stored.
        let recorded = other.all_checksums()?;
        let has_all_checksums = other.has_all_checksums()?;
        let least_radius = other.least_radius(self.monitor)?;
        let [hashed, imported, mut incomplete] = other.coverage_by_source()?;
        let area = hashed.squares().chain(imported.squares()).chain(incomplete.squares()).collect();

        let found = self.add_planets_of(&other, &area)?;
        if !recorded.blocks_with_losses(&found).is_empty() || !other.has_right_level_counts(self.monitor)? {
            return Err(other.damaged("its planets do not match its stored counts"));
        }
        let findings = self.check.findings(&hashed)?;
        // Only checksums can show that a hashed area still has all of its planets.
        if !has_all_checksums {
            incomplete.extend(findings.incomplete.squares());
        }
        // A scan can go beyond the rim, so a hashed area is no evidence of a larger radius than the other
        // map's own.
        self.record_radius(least_radius.max(findings.least_radius.min(other.world().radius())))?;
        self.cover(&hashed.without(&incomplete), CoverageSource::Hashed)?;
        self.cover(&imported, CoverageSource::Imported)?;
        self.cover_incomplete(&incomplete)?;
        other.regions()?.into_iter().try_for_each(|region| self.writer.add_region(region))
    }

    /// Adds the planets of `other` that lie in `area`. Returns the checksums of all the planets in `other`.
    fn add_planets_of(&mut self, other: &Map, area: &Coverage) -> Result<Checksums, Error> {
        let mut found = Checksums::default();
        let mut beyond_area = Coverage::default();
        let mut cursor = RowCursor::start();
        while let Some(rows) = other.rows_after(&mut cursor)? {
            self.monitor.check()?;
            for row in rows {
                let planet = row.planet.ok_or_else(|| other.damaged("a planet has a value out of range"))?;
                found.add(other.world(), &planet);
                let chunk = Square::chunk(planet.at);
                let is_mined = planet.origin == Origin::Mined;
                if area.overlap(chunk) != Overlap::Whole {
                    if is_mined {
                        beyond_area.insert(chunk);
                    }
                } else if is_mined || self.world().is_minable(planet.id) {
                    self.add(Claim::of(&planet))?;
                }
            }
        }
        self.check_claims()?;
        // A scan that is still running may have stored planets outside `area`, but then their squares are
        // stored by now too. Any other planet outside the area has a damaged row.
        let latest_area = other.listed_area()?;
        if beyond_area.squares().any(|square| latest_area.overlap(square) != Overlap::Whole) {
            return Err(other.damaged("a planet lies outside its scanned area"));
        }
        Ok(found)
    }

    fn cover(&self, area: &Coverage, source: CoverageSource) -> Result<(), Error> {
        self.writer.cover(area.squares().take_while(|_| !self.monitor.is_cancelled()), source)?;
        self.monitor.check()
    }

    fn cover_incomplete(&self, area: &Coverage) -> Result<(), Error> {
        if area.cells() == 0 {
            return Ok(());
        }
        self.check.warn_if_incomplete(&area.without(&self.writer.map.coverage()?));
        self.cover(area, CoverageSource::Incomplete)
    }

    fn record_radius(&mut self, least_radius: u32) -> Result<(), Error> {
        self.total.radius_needed = self.total.radius_needed.max(grown_radius(self.world(), least_radius));
        self.writer.record_import(least_radius)
    }

    fn add(&mut self, claim: Claim) -> Result<(), Error> {
        let planets = self.check.add(claim)?;
        if planets.is_empty() { Ok(()) } else { self.store_all(&planets) }
    }

    fn check_claims(&mut self) -> Result<(), Error> {
        let planets = self.check.flush()?;
        self.store_all(&planets)
    }

    fn store_all(&mut self, planets: &[Planet]) -> Result<(), Error> {
        planets.iter().try_for_each(|planet| self.store(planet))?;
        self.total.checked += planets.len() as u64;
        self.task.advance(planets.len() as u64)
    }

    fn store(&mut self, planet: &Planet) -> Result<(), Error> {
        self.total.planets += u64::from(self.writer.add_planet(planet)?);
        self.total.beyond_radius += u64::from(is_beyond_rim(self.world(), planet.at));
        Ok(())
    }
}
