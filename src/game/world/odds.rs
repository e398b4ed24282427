//! The odds of finding a kind of planet, from the terrain and the rules alone.
//!
//! Every cell is counted. The only assumption is that hashes are uniform and independent.

use super::{ArtifactType, Bonus, Filter, Level, PlanetType, Space, Terrain, World, allows, rules::Site};
use crate::{
    game::hash::modulus,
    geometry::{CHUNK, Coord, Overlap, Region, Square, squared},
    report::{Error, Monitor, RequestError},
};
use num_bigint::BigUint;
use rayon::prelude::*;
use serde::Serialize;
use std::{array, collections::BTreeMap, ops::RangeInclusive};

const LEVEL_ROLLS: u32 = 1 << 24;
/// The width of the widest region that is allowed. Counting the cells of such a region can take minutes.
const MAX_WIDTH: u64 = 2_000_000;
/// A region is divided into about this many tiles across, which are counted in parallel.
const TILES_ACROSS: u64 = 128;

/// The odds of finding a kind of planet in a region.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Odds {
    /// The mean number of matching planets.
    pub expected: f64,
    /// The chance that there is at least one matching planet.
    pub probability: f64,
    /// The number of cells that were counted.
    pub cells: u64,
    /// Whether the region reaches beyond the world's rim. The cells out there are counted too.
    #[serde(skip)]
    pub reaches_beyond_rim: bool,
}

impl World {
    /// The odds of finding a planet that passes `filter`. They follow from the terrain and the rules, so nothing is
    /// hashed. A filter with no region counts the whole world.
    pub fn odds(&self, filter: &Filter, monitor: &Monitor) -> Result<Odds, Error> {
        filter.check(self)?;
        if filter.regions.is_empty() {
            return odds(self, &filter.clone().within(self.region()), monitor);
        }
        odds(self, filter, monitor)
    }
}

/// For each chance of a match, the number of cells that have this chance. The key is the chance's `f64` bits.
type CellsByChance = BTreeMap<u64, u64>;

/// The odds of finding a planet that matches `filter`. The filter must have a region.
fn odds(world: &World, filter: &Filter, monitor: &Monitor) -> Result<Odds, Error> {
    let chances = Chances::new(world, filter);
    let tiles = tiles(filter)?;
    let task = monitor.task("Counting cells", "tile", Some(tiles.len() as u64));
    let count_tile = |terrain: &mut Terrain, tile| {
        let mut cells = CellsByChance::new();
        chances.count(terrain, &filter.regions, tile, &mut cells);
        task.advance(1).map(|()| cells)
    };
    let counts: Vec<_> =
        tiles.into_par_iter().map_init(|| world.terrain(), count_tile).collect::<Result<_, _>>()?;

    let mut by_chance = CellsByChance::new();
    for (chance, cells) in counts.into_iter().flatten() {
        *by_chance.entry(chance).or_default() += cells;
    }
    // A placed or revealed planet is known, so its cell matches with a chance of exactly 0 or 1.
    let mut terrain = world.terrain();
    for planet in world.known_planets() {
        if filter.regions.iter().all(|region| region.contains(planet.at)) {
            by_chance.entry(chances.at(&mut terrain, planet.at).to_bits()).and_modify(|cells| *cells -= 1);
            *by_chance.entry(f64::from(filter.matches(&planet)).to_bits()).or_default() += 1;
        }
    }

    let mut expected = 0.0;
    let mut log_of_none = 0.0;
    for (&bits, &cells) in by_chance.iter().filter(|&(_, &cells)| cells > 0) {
        let chance = f64::from_bits(bits);
        expected += chance * cells as f64;
        log_of_none += cells as f64 * (-chance).ln_1p();
    }
    Ok(Odds {
        expected,
        probability: f64::exp_m1(log_of_none).abs(),
        cells: by_chance.values().sum(),
        reaches_beyond_rim: filter.regions.iter().all(|&region| reaches_beyond(region, world.radius())),
    })
}

fn reaches_beyond(region: Region, rim: u32) -> bool {
    match region {
        Region::Rect(rect) => rect.distances_squared(Coord::ORIGIN).1 > squared(rim),
        Region::Disc { center, radius } => {
            center.distance(Coord::ORIGIN) + f64::from(radius) > f64::from(rim)
        }
    }
}

fn tiles(filter: &Filter) -> Result<Vec<Square>, Error> {
    let Some(bounds) = filter.bounds() else { return Ok(Vec::new()) };
    let width = bounds.width().max(bounds.height());
    if width - 1 > MAX_WIDTH {
        return Err(RequestError::RegionTooWide { limit: MAX_WIDTH }.into());
    }
    let side = (width / TILES_ACROSS).next_power_of_two().max(CHUNK.into());
    Ok(Square::tiling(bounds, side as u32).collect())
}

/// The chance that a cell at `site` holds a planet of each level.
pub fn level_chances(world: &World, site: Site) -> [f64; 10] {
    // Count ids in steps of the level roll's lowest bit. Below the rarity bound, each roll occurs `repeats`
    // times, and each roll below `extra` occurs one more time.
    let shift = 8 * (29 - world.rules.level_byte());
    let steps = BigUint::from_bytes_be(world.bound().bytes()) >> shift;
    let repeats = float(&(&steps / LEVEL_ROLLS));
    let extra = float(&(&steps % LEVEL_ROLLS));
    let all_steps = float(&modulus()) / 2_f64.powi(shift as i32);

    let mut edges = [&world.params.planet_level_thresholds[..], &[0, LEVEL_ROLLS]].concat();
    edges.sort_unstable();
    let mut chances = [0.0; 10];
    for pair in edges.windows(2).filter(|pair| pair[0] < pair[1] && world.rules.exists(pair[0])) {
        let [low, high] = [pair[0], pair[1]].map(f64::from);
        let level = world.rules.level(site, pair[0]);
        chances[level.index()] += (repeats * (high - low) + extra.clamp(low, high) - low) / all_steps;
    }
    chances
}

/// The chance that a planet of this level, in this kind of space, has a type that passes `test`.
pub fn type_chance(world: &World, space: Space, level: Level, test: impl Fn(PlanetType) -> bool) -> f64 {
    (0..=255).filter(|&roll| test(world.rules.kind(space, level, roll))).count() as f64 / 256.0
}

fn float(number: &BigUint) -> f64 {
    number.iter_u64_digits().rev().fold(0.0, |sum, digit| sum * 2_f64.powi(64) + digit as f64)
}

/// The chance of a match at `site`, for each biomebase.
fn chances_by_biomebase(world: &World, filter: &Filter, site: Site) -> [f64; 33] {
    let space = world.rules.space(site);
    if !allows(&filter.spaces, space) || !filter.bonuses.is_subset(world.rules.bonuses()) {
        return [0.0; 33];
    }
    let bonus_chance = (f64::from(Bonus::ODDS_IN_256) / 256.0).powi(filter.bonuses.len() as i32);
    let has_artifact = !filter.artifacts.is_empty();
    let artifact_chance = if has_artifact { ArtifactType::chance_of_any(&filter.artifacts) } else { 1.0 };
    let is_allowed = |kind| allows(&filter.kinds, kind) && (!has_artifact || kind == PlanetType::Foundry);
    let levels = (0..).zip(level_chances(world, site)).filter(|&(level, _)| filter.levels.contains(level));
    let chance = levels.fold(0.0, |sum, (level, chance)| {
        sum + chance * bonus_chance * artifact_chance * type_chance(world, space, Level(level), is_allowed)
    });
    array::from_fn(|biomebase| {
        if allows(&filter.biomes, world.biome(space, biomebase as u8)) { chance.min(1.0) } else { 0.0 }
    })
}

/// A table of the chance that a cell holds a matching planet.
struct Chances {
    /// The squared distance from the origin at which each ring starts. The cells exactly on a border form a
    /// ring of their own.
    rings: Vec<u64>,
    /// Indexed by ring, then by perlin, then by biomebase.
    table: Vec<[[f64; 33]; 33]>,
    depends_on_biome: bool,
}

impl Chances {
    fn new(world: &World, filter: &Filter) -> Self {
        let borders = world.rules.borders().iter().map(|&border| u64::from(border).pow(2));
        let mut rings: Vec<_> = borders.flat_map(|border| [border, border + 1]).chain([0]).collect();
        rings.sort_unstable();
        rings.dedup();
        let by_perlin = |&distance_squared: &u64| {
            array::from_fn(|perlin| {
                chances_by_biomebase(world, filter, Site { distance_squared, perlin: perlin as u8 })
            })
        };
        Self {
            table: rings.iter().map(by_perlin).collect(),
            rings,
            depends_on_biome: !filter.biomes.is_empty(),
        }
    }

    fn ring(&self, distance_squared: u128) -> usize {
        self.rings.partition_point(|&start| u128::from(start) <= distance_squared) - 1
    }

    fn at(&self, terrain: &mut Terrain, at: Coord) -> f64 {
        let ring = self.ring(at.distance_squared(Coord::ORIGIN));
        let perlin = terrain.perlin.at(at).floor();
        let biomebase = if self.depends_on_biome { terrain.biomebase.at(at).floor() } else { 0 };
        self.table[ring][usize::from(perlin)][usize::from(biomebase)]
    }

    /// If every cell of `square` provably has the same chance, returns that chance.
    fn shared_chance(&self, terrain: &mut Terrain, square: Square) -> Option<f64> {
        let indices = |range: RangeInclusive<u8>| usize::from(*range.start())..=usize::from(*range.end());
        let (nearest, farthest) = square.rect().distances_squared(Coord::ORIGIN);
        let perlins = indices(terrain.perlin.range(square));
        let biomebases = if self.depends_on_biome { indices(terrain.biomebase.range(square)) } else { 0..=0 };
        let rings = self.table[self.ring(nearest)..=self.ring(farthest)].iter();
        let mut chances =
            rings.flat_map(|ring| &ring[perlins.clone()]).flat_map(|row| &row[biomebases.clone()]);
        let first = *chances.next()?;
        chances.all(|&chance| chance == first).then_some(first)
    }

    /// Adds the cells of `square` that lie in all of `regions` to `cells`.
    fn count(&self, terrain: &mut Terrain, regions: &[Region], square: Square, cells: &mut CellsByChance) {
        let overlaps = || regions.iter().map(|region| region.overlap(square.rect()));
        if overlaps().any(|overlap| overlap == Overlap::None) {
            return;
        }
        let shared = self.shared_chance(terrain, square);
        if let Some(chance) = shared.filter(|_| overlaps().all(|overlap| overlap == Overlap::Whole)) {
            *cells.entry(chance.to_bits()).or_default() += square.cells();
        } else if square.side > CHUNK {
            square.quarters().into_iter().for_each(|quarter| self.count(terrain, regions, quarter, cells));
        } else {
            for at in square.rect().coords().filter(|&at| regions.iter().all(|region| region.contains(at))) {
                let chance = shared.unwrap_or_else(|| self.at(terrain, at));
                *cells.entry(chance.to_bits()).or_default() += 1;
            }
        }
    }
}
