//! Merging game exports and other maps into a map. Every planet is computed again.

use super::{
    BATCH, Imported,
    game_file::{self, Claim},
    recompute,
};
use crate::{
    Error, ImportError, Monitor,
    config::matching_preset,
    geometry::{Coverage, Overlap, Rect, Square},
    hash::LocationId,
    map::{CoverageSource, Map, Writer, is_map},
    world::{Origin, Planet, World},
};
use rayon::prelude::*;
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

/// Adds one file to the map, and to `total`.
pub fn merge(writer: &Writer, path: &Path, monitor: &Monitor, total: &mut Imported) -> Result<(), Error> {
    if path.is_file() && is_same_file(path, writer.map.path()) {
        return Ok(());
    }
    let mut merge = Merge { writer, path, monitor, total, claims: Vec::new(), checked: 0 };
    if is_map(path) { merge.map() } else { merge.game_file() }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn open(path: &Path) -> Result<Box<dyn Read>, Error> {
    Ok(if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(Error::file(path))?)
    })
}

/// The preset that a game export's first planets belong to.
pub fn preset_of(path: &Path) -> Option<&'static str> {
    let mut claims = Vec::new();
    let read = game_file::read(open(path).ok()?, |chunk| {
        claims.extend(chunk.claims);
        claims.len() < 8
    });
    read.ok().and_then(|()| preset_matching(&claims))
}

fn preset_matching(claims: &[Claim]) -> Option<&'static str> {
    let holds = |world: &World, claim: &Claim| {
        flaw(world, claim, world.hash().id(claim.at), world.planet_at(claim.at)).is_none()
    };
    matching_preset(|world| !claims.is_empty() && claims.iter().take(32).all(|claim| holds(world, claim)))
}

/// What is wrong with a claim, given the truth about its place.
fn flaw(world: &World, claim: &Claim, id: LocationId, planet: Option<Planet>) -> Option<String> {
    if !claim.has_id(id) {
        return Some(format!("that place hashes to {id}, and not to its id"));
    }
    let Some(planet) = planet.filter(|_| world.is_minable(id)) else {
        return Some("no planet can be mined there".into());
    };
    let noises = [("perlin", claim.perlin, planet.perlin), ("biomebase", claim.biomebase, planet.biomebase)];
    noises.into_iter().find_map(|(name, stated, actual)| {
        stated
            .filter(|stated| stated.floor() != f64::from(actual))
            .map(|stated| format!("its {name} is {actual}, and not {stated}"))
    })
}

/// One file, on its way into the map.
struct Merge<'a> {
    writer: &'a Writer<'a>,
    path: &'a Path,
    monitor: &'a Monitor,
    total: &'a mut Imported,
    /// Not yet checked.
    claims: Vec<Claim>,
    checked: u64,
}

impl Merge<'_> {
    fn refuse(&self, problem: impl AsRef<str>) -> Error {
        ImportError::Malformed { path: self.path.into(), problem: problem.as_ref().into() }.into()
    }

    fn other_universe(&self, preset: Option<&'static str>, difference: String) -> Error {
        ImportError::OtherUniverse { path: self.path.into(), preset, difference, settings: Vec::new() }.into()
    }

    fn game_file(&mut self) -> Result<(), Error> {
        let (mut ground, mut outcome) = (Coverage::default(), Ok(()));
        let read = game_file::read(open(self.path)?, |chunk| {
            ground.insert(chunk.square);
            outcome = chunk.claims.into_iter().try_for_each(|claim| self.add(claim));
            outcome.is_ok()
        });
        outcome?;
        read.map_err(|problem| self.refuse(problem))?;
        self.check_claims()?;
        ground.squares().try_for_each(|square| self.writer.cover(square, CoverageSource::Imported))?;

        let expected = ground.cells() as f64 * self.writer.map.world().planet_chance();
        if (self.checked as f64) < expected - 4.0 * expected.sqrt() {
            let (name, checked) = (self.path.display(), self.checked);
            self.monitor.warn(format!(
                "{name} lists {checked} planets, on ground that should hold about {expected:.0}"
            ));
        }
        Ok(())
    }

    fn map(&mut self) -> Result<(), Error> {
        let (other, world) = (Map::open(self.path)?, self.writer.map.world());
        let differences = other.world().differences(world);
        if !differences.is_empty() {
            let preset = matching_preset(|preset| preset.differences(other.world()).is_empty());
            return Err(self.other_universe(preset, format!("there {}", differences.join("; "))));
        }
        // The ground is read first: if a scan is still writing, every planet on it is there already.
        let mut ground = Coverage::default();
        for source in [CoverageSource::Hashed, CoverageSource::Imported] {
            for square in other.coverage_from(source)?.squares() {
                ground.insert(square);
                self.writer.cover(square, source)?;
            }
        }
        for planet in other.planets(Rect::PLANE) {
            let Planet { at, id, perlin, biomebase, origin, .. } = planet?;
            let by_hand = origin != Origin::Mined && !world.is_minable(id);
            if !by_hand && ground.overlap(Square::chunk(at)) == Overlap::Whole {
                self.add(Claim {
                    at,
                    hash: id.to_string(),
                    perlin: Some(perlin.into()),
                    biomebase: Some(biomebase.into()),
                })?;
            }
        }
        self.check_claims()?;
        other.regions()?.into_iter().try_for_each(|region| self.writer.add_region(region))
    }

    fn add(&mut self, claim: Claim) -> Result<(), Error> {
        self.claims.push(claim);
        if self.claims.len() < BATCH { Ok(()) } else { self.check_claims() }
    }

    fn check_claims(&mut self) -> Result<(), Error> {
        self.monitor.check()?;
        let (world, claims) = (self.writer.map.world(), std::mem::take(&mut self.claims));
        let truths = recompute(world, claims.par_iter().map(|claim| claim.at));
        let flaws = claims
            .iter()
            .zip(&truths)
            .filter_map(|(claim, &(id, planet))| Some((claim.at, flaw(world, claim, id, planet)?)));
        let flaws: Vec<_> = flaws.collect();
        if let Some((at, flaw)) = flaws.first() {
            let is_first = self.checked == 0;
            let preset = preset_matching(&claims).filter(|_| is_first);
            if preset.is_some() || (is_first && flaws.len() > 2.max(claims.len() / 2)) {
                return Err(self.other_universe(preset, format!("of the planet at {at}, {flaw}")));
            }
            return Err(
                ImportError::WrongPlanet { path: self.path.into(), at: *at, problem: flaw.clone() }.into()
            );
        }
        for planet in truths.iter().filter_map(|(_, planet)| planet.as_ref()) {
            self.total.planets += u64::from(self.writer.add_planet(planet)?);
        }
        self.checked += claims.len() as u64;
        self.total.checked += claims.len() as u64;
        Ok(())
    }
}
