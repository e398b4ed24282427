//! Adding one file to a map. Every planet is computed again.

use super::{
    BATCH, Imported,
    claim::Claim,
    completeness::{IdSample, shortfall},
    diagnosis::Diagnosis,
    game_file::{self, Item},
    input::is_stdin,
    recompute,
};
use crate::{
    Error, ImportError, Monitor,
    config::matching_preset,
    files,
    geometry::{Coord, Coverage, Overlap, Square},
    map::{Checksums, CoverageSource, Map, RowCursor, Writer, is_map},
    monitor::Task,
    text::counted,
    world::{Origin, Planet, World},
};
use rayon::prelude::*;
use std::{mem, path::Path};

/// A file is refused if its ids would be less likely than this at the map's rarity.
const REFUSED_CHANCE: f64 = 1e-9;
/// It gets a warning if they would be less likely than this.
const DOUBTED_CHANCE: f64 = 1e-4;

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
    unchecked: Vec<Claim>,
    /// The planets of this file that have been checked.
    checked: u64,
    ids: IdSample,
}

impl<'a> Merge<'a> {
    pub fn new(
        writer: &'a Writer,
        path: &'a Path,
        monitor: &'a Monitor,
        task: &'a Task,
        total: &'a mut Imported,
    ) -> Self {
        Self {
            writer,
            path,
            monitor,
            task,
            total,
            unchecked: Vec::new(),
            checked: 0,
            ids: IdSample::default(),
        }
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

    fn other_universe(&self, preset: Option<&'static str>, difference: String) -> Error {
        ImportError::OtherUniverse { path: self.path.into(), preset, difference, settings: Vec::new() }.into()
    }

    fn game_file(&mut self) -> Result<(), Error> {
        let mut area = Coverage::default();
        game_file::read(self.path, self.monitor, |item| {
            match item {
                Item::Planet(claim) => self.add(claim)?,
                Item::Chunk(square) => area.insert(square),
            }
            Ok(())
        })?;
        self.check_claims()?;
        self.check_completeness(&area)?;
        self.cover(&area, CoverageSource::Imported)
    }

    fn check_completeness(&self, area: &Coverage) -> Result<(), Error> {
        let name = self.path.display();
        let own_rarity = self.world().params.planet_rarity;
        if let Some(estimate) =
            self.ids.estimate(self.world()).filter(|estimate| estimate.chance < DOUBTED_CHANCE)
        {
            let finding = format!(
                "its ids fit a PLANET_RARITY of about {}, and this map's is {own_rarity}",
                estimate.rarity
            );
            if estimate.chance < REFUSED_CHANCE {
                return Err(self.other_universe(None, finding));
            }
            self.monitor.warn(format!("{name}: {finding}, so its chunks may lack planets"));
        } else if let Some(expected) = shortfall(self.world(), area.cells(), self.checked) {
            self.monitor.warn(format!(
                "{name} lists {} in an area that should hold about {expected:.0}. It leaves some out, or its game \
                 has another PLANET_RARITY or Arena's existence test",
                counted(self.checked, "planet")
            ));
        } else if area.cells() == 0 {
            self.monitor.warn(format!("{name} holds no chunks"));
        }
        Ok(())
    }

    fn map(&mut self) -> Result<(), Error> {
        let other = Map::open(self.path)?;
        let differences = other.world().differences(self.world());
        if !differences.is_empty() {
            let preset = matching_preset(|preset| preset.differences(other.world()).is_empty());
            return Err(self.other_universe(preset, format!("there {}", differences.join("; "))));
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
        self.check_completeness(&area)?;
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
        self.unchecked.push(claim);
        if self.unchecked.len() < BATCH { Ok(()) } else { self.check_claims() }
    }

    /// Recomputes the waiting claims, and stores their planets.
    fn check_claims(&mut self) -> Result<(), Error> {
        let world = self.world();
        let claims = mem::take(&mut self.unchecked);
        let truths = recompute(world, claims.par_iter().map(|claim| claim.at));
        let flaws: Vec<_> = claims
            .iter()
            .zip(&truths)
            .map(|(claim, (id, planet))| claim.flaw(world, *id, planet.as_ref()))
            .collect();
        if let Some((claim, flaw)) =
            claims.iter().zip(&flaws).find_map(|(claim, flaw)| Some((claim, (*flaw)?)))
        {
            let diagnosis =
                Diagnosis { path: self.path, world, claims: &claims, flaws: &flaws, monitor: self.monitor };
            return Err(diagnosis.refusal(claim, flaw));
        }
        for planet in truths.iter().filter_map(|(_, planet)| planet.as_ref()) {
            self.store(planet)?;
        }
        self.checked += claims.len() as u64;
        self.total.checked += claims.len() as u64;
        self.task.advance(claims.len() as u64)
    }

    fn store(&mut self, planet: &Planet) -> Result<(), Error> {
        self.ids.add(planet.id);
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
