//! Checking what one file says. Every planet is computed again.

use super::{
    claim::Claim,
    completeness::{IdSample, shortfall},
    diagnosis::Diagnosis,
};
use crate::{
    Error, ImportError, Monitor,
    geometry::{Coord, Coverage},
    hash::LocationId,
    text::counted,
    world::{Planet, Terrain, World},
};
use rayon::prelude::*;
use std::{mem, path::Path};

/// How many planets are recomputed at a time.
pub const BATCH: usize = 8192;
/// A file is refused if its ids would be less likely than this at the map's rarity.
const REFUSED_CHANCE: f64 = 1e-9;
/// It gets a warning if they would be less likely than this.
const DOUBTED_CHANCE: f64 = 1e-4;

/// What the reference says about each place: its id, and its planet if it has one.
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
    /// The planets that have been checked.
    checked: u64,
    ids: IdSample,
}

impl<'a> Check<'a> {
    /// Messages call the file `path`.
    pub fn new(path: &'a Path, world: &'a World, monitor: &'a Monitor) -> Self {
        Self { path, world, monitor, unchecked: Vec::new(), checked: 0, ids: IdSample::default() }
    }

    /// Claims wait until there are enough for a batch. Then this returns their planets.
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
        planets.iter().for_each(|planet| self.ids.add(planet.id));
        self.checked += planets.len() as u64;
        Ok(planets)
    }

    /// Warns, or fails, if the planets that were checked are too few for `area`.
    pub fn completeness(&self, area: &Coverage) -> Result<(), Error> {
        let name = self.path.display();
        let own_rarity = self.world.params.planet_rarity;
        if let Some(estimate) =
            self.ids.estimate(self.world).filter(|estimate| estimate.chance < DOUBTED_CHANCE)
        {
            let finding = format!(
                "its ids fit a PLANET_RARITY of about {}, and this map's is {own_rarity}",
                estimate.rarity
            );
            if estimate.chance < REFUSED_CHANCE {
                return Err(self.other_universe(None, finding));
            }
            self.monitor.warn(format!("{name}: {finding}, so its chunks may lack planets"));
        } else if let Some(expected) = shortfall(self.world, area.cells(), self.checked) {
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

    pub fn other_universe(&self, preset: Option<&'static str>, difference: String) -> Error {
        ImportError::OtherUniverse { path: self.path.into(), preset, difference, settings: Vec::new() }.into()
    }
}
