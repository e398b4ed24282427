//! Checking a map against the reference, and mending it.

use super::{BATCH, recompute};
use crate::{
    Error,
    geometry::{Coord, Coverage, Overlap, Rect, Square},
    map::Map,
    scan::{Plan, Scanner},
    world::{Origin, Planet},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::HashSet;

/// Ground is sampled in squares of at most this side.
const SAMPLE_SIDE: u32 = 256;
/// A verdict lists this many problems, and counts the rest.
const MOST_LISTED: usize = 1000;

pub struct Verify {
    /// Whether to hash the ground again, which alone can find a missing planet.
    pub rescan: bool,
    /// The share of the map to check, above 0 and at most 1.
    pub share: f64,
    pub seed: u64,
    /// The map must then be open for writing.
    pub repair: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Verdict {
    /// The planets that were recomputed.
    pub planets: u64,
    /// The cells that were hashed again.
    pub cells: u64,
    pub wrong: u64,
    pub missing: u64,
    pub repaired: bool,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize)]
pub struct Problem {
    pub x: i32,
    pub y: i32,
    pub problem: &'static str,
}

impl Verdict {
    fn list(&mut self, Coord { x, y }: Coord, problem: &'static str) {
        if self.problems.len() < MOST_LISTED {
            self.problems.push(Problem { x, y, problem });
        }
    }
}

impl Verify {
    /// The ground that would be checked.
    pub fn ground(&self, coverage: &Coverage) -> Coverage {
        if self.share >= 1.0 {
            return coverage.clone();
        }
        // One piece from each run of 1 / share, so that the sample is spread out and never empty.
        let pieces = || {
            coverage.squares().flat_map(|square| Square::tiling(square.rect(), square.side.min(SAMPLE_SIDE)))
        };
        let count = pieces().count() as f64;
        let (stride, mut random) = (count / (count * self.share).ceil(), Pcg32::seed_from_u64(self.seed));
        let mut picks =
            (0..).map(|run| ((f64::from(run) + random.random::<f64>()) * stride) as usize).peekable();
        let is_picked = |&(index, _): &(usize, Square)| {
            std::iter::from_fn(|| picks.next_if(|&pick| pick <= index)).count() > 0
        };
        pieces().enumerate().filter(is_picked).map(|(_, piece)| piece).collect()
    }

    /// An interrupted check gives a verdict on what it reached.
    pub fn run(&self, map: &mut Map, scanner: &mut Scanner) -> Result<Verdict, Error> {
        map.check_file()?;
        let (coverage, mut verdict) = (map.coverage()?, Verdict::default());
        let ground = self.ground(&coverage);
        self.check_planets(map, &coverage, &ground, scanner, &mut verdict)?;
        if self.rescan {
            let (world, cells) = (map.world().clone(), ground.cells());
            let summary = scanner.run(&world, Plan::new(ground.squares(), cells), |found| {
                let mut held = HashSet::new();
                for square in &found.squares {
                    held.extend(map.planets(square.rect()).map(|planet| Ok(planet?.at)).collect::<Result<
                        Vec<_>,
                        Error,
                    >>(
                    )?);
                }
                for planet in found.planets.iter().filter(|planet| !held.contains(&planet.at)) {
                    verdict.missing += 1;
                    verdict.list(planet.at, "the map lacks this planet");
                }
                if self.repair { map.store(&found) } else { Ok(()) }
            })?;
            verdict.cells = summary.cells;
        }
        verdict.problems.sort_by_key(|problem| (problem.x, problem.y));
        verdict.repaired = self.repair && !verdict.problems.is_empty();
        Ok(verdict)
    }

    fn check_planets(
        &self,
        map: &mut Map,
        coverage: &Coverage,
        ground: &Coverage,
        scanner: &Scanner,
        verdict: &mut Verdict,
    ) -> Result<(), Error> {
        let holds = |coverage: &Coverage, planet: &Planet| {
            coverage.overlap(Square::chunk(planet.at)) == Overlap::Whole
        };
        let mut mends: Vec<(Coord, Option<Planet>)> = Vec::new();
        let mut planets = map.planets(Rect::PLANE).filter(|planet| {
            planet.as_ref().map_or(true, |planet| self.share >= 1.0 || holds(ground, planet))
        });
        while !scanner.monitor.is_cancelled() {
            let batch = planets.by_ref().take(BATCH).collect::<Result<Vec<_>, _>>()?;
            if batch.is_empty() {
                break;
            }
            verdict.planets += batch.len() as u64;
            for (stored, (_, truth)) in
                batch.iter().zip(recompute(map.world(), batch.par_iter().map(|planet| planet.at)))
            {
                let (problem, truth) = match truth {
                    None => ("there is no planet here", None),
                    Some(truth) if truth != *stored => ("its id or facts are wrong", Some(truth)),
                    // A scan that is still running may have added it since the coverage was read.
                    Some(_)
                        if stored.origin == Origin::Mined
                            && !holds(coverage, stored)
                            && !map.covers(Rect::cell(stored.at))? =>
                    {
                        ("it lies on ground that is not scanned", None)
                    }
                    Some(_) => continue,
                };
                verdict.wrong += 1;
                verdict.list(stored.at, problem);
                mends.extend(self.repair.then_some((stored.at, truth)));
            }
        }
        drop(planets);
        if !self.repair {
            return Ok(());
        }
        map.write(|writer| {
            for (at, truth) in &mends {
                writer.remove_planet(*at)?;
                truth.iter().try_for_each(|planet| writer.add_planet(planet).map(drop))?;
            }
            writer.recount()
        })
    }
}
