//! Adding one file to a map. Every planet is computed again.

use super::{
    Imported,
    input::{Input, is_stdin},
};
use crate::{
    Error, Monitor,
    config::matching_preset,
    files,
    game_file::{self, Check, Claim, Item},
    geometry::{Coord, Coverage, Overlap, Square},
    map::{Checksums, CoverageSource, Map, RowCursor, Writer, is_map},
    monitor::Task,
    world::{Origin, Planet, World},
};
use std::path::Path;

/// A map whose header is damaged is known by its name, and must not be mistaken for bad JSON.
pub fn is_meant_as_map(path: &Path) -> bool {
    is_map(path) || path.extension().is_some_and(|extension| extension == "dfmap")
}

/// One file, on its way into the map.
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
        game_file::read(Input::open(self.path, self.monitor)?, self.path, self.monitor, |item| {
            match item {
                Item::Planet(claim) => self.add(claim)?,
                Item::Chunk(square) => area.insert(square),
            }
            Ok(())
        })?;
        self.check_claims()?;
        self.check.completeness(&area)?;
        self.cover(&area, CoverageSource::Imported)
    }

    fn map(&mut self) -> Result<(), Error> {
        let other = Map::open(self.path)?;
        let differences = other.world().differences(self.world());
        if !differences.is_empty() {
            let preset = matching_preset(|preset| preset.differences(other.world()).is_empty());
            return Err(self.check.other_universe(preset, format!("there {}", differences.join("; "))));
        }
        other.check_pages(self.monitor)?;

        // These are read before the planets. If a scan is still writing, all that they count is there already.
        let recorded = other.all_checksums()?;
        let mut area = Coverage::default();
        for source in [CoverageSource::Hashed, CoverageSource::Imported] {
            let part = other.coverage_from(source)?;
            self.cover(&part, source)?;
            part.squares().for_each(|square| area.insert(square));
        }

        let found = self.add_planets_of(&other, &area)?;
        if !recorded.blocks_with_losses(&found).is_empty() || !other.has_right_level_counts(self.monitor)? {
            return Err(other.damaged("it does not hold the planets that it has counted"));
        }
        self.check.completeness(&area)?;
        other.regions()?.into_iter().try_for_each(|region| self.writer.add_region(region))
    }

    /// Adds the planets of `other` that lie in `area`, and returns the checksums of all that it has.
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
        // A scan that is still running has added its squares by now. Otherwise a row is damaged.
        let latest_area = other.coverage()?;
        if beyond_area.squares().any(|square| latest_area.overlap(square) != Overlap::Whole) {
            return Err(other.damaged("a planet lies outside its scanned area"));
        }
        Ok(found)
    }

    fn cover(&self, area: &Coverage, source: CoverageSource) -> Result<(), Error> {
        for square in area.squares() {
            self.monitor.check()?;
            self.writer.cover(square, source)?;
        }
        Ok(())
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
        // Chunks on the rim reach a little beyond it, which is no sign of a larger world.
        if self.world().region().overlap(Square::chunk(planet.at).rect()) == Overlap::None {
            let distance = planet.at.distance_squared(Coord::ORIGIN).isqrt();
            // A planet must lie strictly inside the radius.
            let radius = u32::try_from(distance + 1).unwrap_or(u32::MAX);
            self.total.beyond_radius += 1;
            self.total.radius_needed = self.total.radius_needed.max(Some(radius));
        }
        Ok(())
    }
}
