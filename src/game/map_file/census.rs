//! Finding the parts of an area that hold too few planets to be complete.
//!
//! Some plugins export whole chunks and list only the large planets. Every listed planet is real, so only the
//! number of planets shows that others are missing.
//!
//! Each square of the quadtree can be explained in three ways: it is complete, it has lost the same share of
//! its planets throughout, or its quarters need different explanations. The search picks the most likely
//! explanation. Calling a square incomplete costs a fixed amount of evidence, so chance alone almost never
//! leads to that verdict.

use crate::{
    game::world::{Planet, World},
    geometry::{CHUNK, Coord, Coverage, Square},
    report::{Error, Monitor},
};
use rayon::prelude::*;

/// The evidence needed to call a square incomplete, as the logarithm of a likelihood ratio. A complete square
/// reaches this about once in a million times.
const NEEDED_EVIDENCE: f64 = 13.0;
/// The evidence needed once the area is known to lack planets somewhere else.
const NEEDED_EVIDENCE_IF_SUSPECT: f64 = 7.0;
/// The low bits of a planet's key give its cell within its chunk.
const CELL_BITS: u32 = 8;

/// Collects the places of an area's planets, in eight bytes each.
#[derive(Default)]
pub struct Census {
    /// One key for each planet: its chunk's position on the Z-order curve, followed by its cell within the
    /// chunk.
    keys: Vec<u64>,
}

/// What an area's planets show about it.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The part of the area that clearly has too few planets.
    pub incomplete: Coverage,
    /// The smallest world radius at which the game would have mined all of the planets.
    pub least_radius: u32,
}

impl Census {
    /// A planet that is added twice counts once.
    pub fn add(&mut self, world: &World, planet: &Planet) {
        if world.is_minable(planet.id) {
            self.keys.push(key(planet.at));
        }
    }

    /// Compares the planets in `area` with the number that it should hold. Planets outside `area` are ignored.
    pub fn findings(&mut self, world: &World, area: &Coverage, monitor: &Monitor) -> Result<Findings, Error> {
        self.keys.par_sort_unstable();
        self.keys.dedup();
        let squares: Vec<_> = area.squares().collect();
        let search = |needed_evidence| {
            let mut search = Search {
                census: self,
                planet_chance: world.planet_chance(),
                needed_evidence,
                monitor,
                incomplete: Vec::new(),
            };
            search.explain(&squares).map(|explanation| (explanation.evidence, search.incomplete))
        };
        let (evidence, mut incomplete) = search(NEEDED_EVIDENCE)?;
        if evidence > NEEDED_EVIDENCE {
            incomplete.extend(search(NEEDED_EVIDENCE_IF_SUSPECT)?.1);
        }
        let with_planets = squares.iter().filter(|&&square| self.count(square) > 0);
        Ok(Findings {
            incomplete: incomplete.into_iter().collect(),
            least_radius: with_planets.map(|&square| super::rim::least_radius(square)).max().unwrap_or(0),
        })
    }

    /// The number of planets in `square`. The keys must be sorted.
    fn count(&self, square: Square) -> usize {
        let keys_before = |z: i64| self.keys.partition_point(|&key| key >> CELL_BITS < z.unsigned_abs());
        let z = square.z_range();
        keys_before(z.end) - keys_before(z.start)
    }
}

fn key(at: Coord) -> u64 {
    let cell = (at.x.cast_unsigned() % CHUNK) * CHUNK + at.y.cast_unsigned() % CHUNK;
    Square::chunk(at).z_range().start.unsigned_abs() << CELL_BITS | u64::from(cell)
}

/// The best explanation of some squares.
#[derive(Default)]
struct Explanation {
    expected_planets: f64,
    found_planets: f64,
    /// How much more likely this explanation is than complete squares, as the logarithm of a likelihood
    /// ratio, minus the cost of each square that it calls incomplete.
    evidence: f64,
}

impl Explanation {
    fn add(&mut self, part: Self) {
        self.expected_planets += part.expected_planets;
        self.found_planets += part.found_planets;
        self.evidence += part.evidence;
    }

    /// The logarithm of the Poisson likelihood ratio between the density that was found and the world's density.
    fn evidence_of_loss(&self) -> f64 {
        let (expected, found) = (self.expected_planets, self.found_planets);
        if found >= expected { 0.0 } else { expected - found + found * (found.max(1.0) / expected).ln() }
    }
}

struct Search<'a> {
    census: &'a Census,
    planet_chance: f64,
    needed_evidence: f64,
    monitor: &'a Monitor,
    incomplete: Vec<Square>,
}

impl Search<'_> {
    /// `squares` must be in Z order, and must be the whole of the area within some square of the quadtree.
    fn explain(&mut self, squares: &[Square]) -> Result<Explanation, Error> {
        self.monitor.check()?;
        let earlier_incomplete = self.incomplete.len();
        let mut best = Explanation::default();
        match *squares {
            [] => {}
            [square] => {
                let expected_planets = square.cells() as f64 * self.planet_chance;
                let found_planets = self.census.count(square) as f64;
                let could_quarters_differ =
                    expected_planets / 2.0 > self.needed_evidence && found_planets > 0.0;
                if could_quarters_differ && square.side > CHUNK {
                    for quarter in square.quarters() {
                        best.add(self.explain(&[quarter])?);
                    }
                } else {
                    best = Explanation { expected_planets, found_planets, evidence: 0.0 };
                }
            }
            [first, .., last] => {
                // Each pair of bits in a position on the Z-order curve selects one quarter of a square.
                let shift = (first.z_range().start ^ last.z_range().start).ilog2() & !1;
                let quarter = |square: &Square| square.z_range().start >> shift;
                for part in squares.chunk_by(|a, b| quarter(a) == quarter(b)) {
                    best.add(self.explain(part)?);
                }
            }
        }
        let evidence_for_all = best.evidence_of_loss() - self.needed_evidence;
        if evidence_for_all > best.evidence {
            best.evidence = evidence_for_all;
            self.incomplete.truncate(earlier_incomplete);
            self.incomplete.extend(squares);
        }
        Ok(best)
    }
}
