//! Checks one map file by computing each of its planets again.

use super::{
    census::{Census, Findings},
    claim::Claim,
    diagnosis::Diagnosis,
    rarity::IdSample,
};
use crate::{
    game::{
        hash::LocationId,
        world::{Planet, Terrain, World},
    },
    geometry::{Coord, Coverage},
    report::{Error, ImportError, Monitor, Warning},
};
use rayon::prelude::*;
use std::{mem, path::Path};

/// How many planets are recomputed at a time.
pub const BATCH: usize = 8192;
/// A file is refused if its ids would be less likely than this at the map's rarity.
const REFUSED_CHANCE: f64 = 1e-9;
/// A file's whole area counts as incomplete if its ids would be less likely than this.
const DOUBTED_CHANCE: f64 = 1e-6;

/// Uses the reference to compute each place's id, and the planet there if there is one.
pub fn recompute(
    world: &World,
    places: impl IndexedParallelIterator<Item = Coord>,
) -> Vec<(LocationId, Option<Planet>)> {
    let derive = |terrain: &mut Terrain, at| {
        let id = world.hash().id(at);
        (id, terrain.planet(at, id))
    };
    places.with_min_len(64).map_init(|| world.terrain(), derive).collect()
}

pub struct Check<'a> {
    path: &'a Path,
    world: &'a World,
    monitor: &'a Monitor,
    unchecked: Vec<Claim>,
    census: Census,
    ids: IdSample,
}

impl<'a> Check<'a> {
    /// `path` names the file in messages.
    pub fn new(path: &'a Path, world: &'a World, monitor: &'a Monitor) -> Self {
        Self {
            path,
            world,
            monitor,
            unchecked: Vec::new(),
            census: Census::default(),
            ids: IdSample::default(),
        }
    }

    /// Queues a claim. Once the queue holds a full batch, this checks the batch and returns its planets.
    /// Until then it returns no planets.
    pub fn add(&mut self, claim: Claim) -> Result<Vec<Planet>, Error> {
        self.unchecked.push(claim);
        if self.unchecked.len() < BATCH { Ok(Vec::new()) } else { self.flush() }
    }

    /// Recomputes the waiting claims, and returns their planets.
    pub fn flush(&mut self) -> Result<Vec<Planet>, Error> {
        let world = self.world;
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
        let planets: Vec<_> = truths.into_iter().filter_map(|(_, planet)| planet).collect();
        for planet in &planets {
            self.ids.add(planet.id);
            self.census.add(world, planet);
        }
        Ok(planets)
    }

    /// What the checked planets show about `area`. Fails if those planets come from a world with a different
    /// rarity.
    pub fn findings(&mut self, area: &Coverage) -> Result<Findings, Error> {
        let mut findings = self.census.findings(self.world, area, self.monitor)?;
        let estimate = self.ids.estimate(self.world);
        if let Some(estimate) = estimate.filter(|estimate| estimate.chance < DOUBTED_CHANCE) {
            let difference = format!(
                "its ids fit a PLANET_RARITY of about {}, and this map's is {}",
                estimate.rarity, self.world.params.planet_rarity
            );
            if estimate.chance < REFUSED_CHANCE {
                return Err(self.other_universe(None, difference));
            }
            self.monitor.warn(Warning::DoubtfulRarity {
                file: self.path.into(),
                estimated: estimate.rarity,
                expected: self.world.params.planet_rarity,
            });
            findings.incomplete = area.clone();
        }
        Ok(findings)
    }

    /// Tells the user that the file's `incomplete` area does not count as scanned.
    pub fn warn_if_incomplete(&self, incomplete: &Coverage) {
        if incomplete.cells() > 0 {
            self.monitor.warn(Warning::IncompleteFile { file: self.path.into(), cells: incomplete.cells() });
        }
    }

    pub fn other_universe(&self, preset: Option<&'static str>, difference: String) -> Error {
        ImportError::OtherUniverse { path: self.path.into(), preset, difference, settings: Vec::new() }.into()
    }
}
