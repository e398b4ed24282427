//! The odds of finding a kind of planet, from the terrain and the rules alone.
//!
//! Every cell is counted. The only assumption is that hashes are uniform and independent.

use crate::{
    geometry::{CHUNK, Coord, Overlap, Region, Square},
    hash::{LocationId, modulus},
    world::{Bonus, Filter, Terrain, World, allows, rules::Site},
};
use num_bigint::BigUint;
use rayon::prelude::*;
use serde::Serialize;
use std::{collections::BTreeMap, ops::RangeInclusive};

const ROLLS: u32 = 1 << 24;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Odds {
    /// The mean number of matching planets.
    pub expected: f64,
    /// The chance of at least one.
    pub probability: f64,
    pub cells: u64,
}

/// `filter` must have a region.
pub fn odds(world: &World, filter: &Filter) -> Odds {
    let chances = Chances::new(world, filter);
    let tiles: Vec<_> = filter
        .bounds()
        .into_iter()
        .flat_map(|bounds| {
            let side = (bounds.width().max(bounds.height()) / 32).next_power_of_two();
            Square::tiling(bounds, side.max(CHUNK.into()) as u32)
        })
        .collect();
    let counts: Vec<Census> = tiles
        .into_par_iter()
        .map_init(
            || world.terrain(),
            |terrain, tile| {
                let mut census = Census::new();
                chances.count(terrain, &filter.regions, tile, &mut census);
                census
            },
        )
        .collect();

    let mut census = Census::new();
    for (chance, cells) in counts.into_iter().flatten() {
        *census.entry(chance).or_default() += cells;
    }
    // A placed planet's cell is no matter of chance.
    let mut terrain = world.terrain();
    for planet in world.known_planets() {
        if filter.regions.iter().all(|region| region.contains(planet.at)) {
            census.entry(chances.at(&mut terrain, planet.at).to_bits()).and_modify(|cells| *cells -= 1);
            *census.entry(f64::from(filter.matches(&planet)).to_bits()).or_default() += 1;
        }
    }
    let classes = || {
        census
            .iter()
            .filter(|&(_, &cells)| cells > 0)
            .map(|(&chance, &cells)| (f64::from_bits(chance), cells as f64))
    };
    let log_of_none: f64 = classes().map(|(chance, cells)| cells * (-chance).ln_1p()).sum();
    Odds {
        expected: classes().fold(0.0, |sum, (chance, cells)| sum + chance * cells),
        probability: log_of_none.exp_m1().abs(),
        cells: census.values().sum(),
    }
}

/// The chance that a cell at `site` holds a planet of each level.
pub fn level_chances(world: &World, site: Site) -> [f64; 10] {
    // Below the bound, each roll comes up `rounds` times, and those below `extra` once more.
    let shift = 8 * (29 - world.rules.level_byte());
    let steps = BigUint::from_bytes_be(world.bound().bytes()) >> shift;
    let (rounds, extra) = (float(&(&steps / ROLLS)), float(&(&steps % ROLLS)));
    let total = float(&modulus()) / 2_f64.powi(shift as i32);

    let mut edges = [&world.params.planet_level_thresholds[..], &[0, ROLLS]].concat();
    edges.sort_unstable();
    let mut chances = [0.0; 10];
    for pair in edges.windows(2).filter(|pair| pair[0] < pair[1] && world.rules.exists(pair[0])) {
        let (low, high) = (f64::from(pair[0]), f64::from(pair[1]));
        chances[usize::from(world.rules.level(site, pair[0]))] +=
            (rounds * (high - low) + extra.clamp(low, high) - low) / total;
    }
    chances
}

fn float(number: &BigUint) -> f64 {
    number.iter_u64_digits().rev().fold(0.0, |sum, digit| sum * 2_f64.powi(64) + digit as f64)
}

/// How many cells have each chance, keyed by its bits.
type Census = BTreeMap<u64, u64>;

/// The chance of a match in a cell, by ring, perlin and biomebase.
struct Chances {
    /// The squared distance at which each ring starts. Each border is a ring of its own.
    rings: Vec<u64>,
    table: Vec<[[f64; 33]; 33]>,
    by_biome: bool,
}

impl Chances {
    fn new(world: &World, filter: &Filter) -> Self {
        let borders = world.rules.borders().iter().map(|&border| u64::from(border).pow(2));
        let mut rings: Vec<_> = borders.flat_map(|border| [border, border + 1]).chain([0]).collect();
        rings.sort_unstable();
        rings.dedup();

        let (possible, wanted) = (world.rules.dice(LocationId([0; 32])).bonuses, filter.bonuses);
        let each_bonus = f64::from(Bonus::ODDS_IN_256) / 256.0;
        let bonuses = if wanted.is_subset(possible) { each_bonus.powi(wanted.len() as i32) } else { 0.0 };
        let row = |site: Site| {
            let space = world.rules.space(site);
            let kinds = |level| {
                (0..=255).filter(|&roll| allows(&filter.kinds, world.rules.kind(space, level, roll))).count()
            };
            let levels =
                (0..).zip(level_chances(world, site)).filter(|&(level, _)| filter.levels.contains(level));
            let chance = levels
                .fold(0.0, |sum, (level, chance)| sum + chance * bonuses * kinds(level) as f64 / 256.0)
                .min(1.0);
            let allowed = |biomebase| {
                allows(&filter.spaces, space) && allows(&filter.biomes, world.biome(space, biomebase))
            };
            std::array::from_fn(|biomebase| if allowed(biomebase as u8) { chance } else { 0.0 })
        };
        let ring = |&distance_squared: &u64| {
            std::array::from_fn(|perlin| row(Site { distance_squared, perlin: perlin as u8 }))
        };
        Self { table: rings.iter().map(ring).collect(), rings, by_biome: !filter.biomes.is_empty() }
    }

    fn ring(&self, distance_squared: u128) -> usize {
        self.rings.partition_point(|&start| u128::from(start) <= distance_squared) - 1
    }

    fn at(&self, terrain: &mut Terrain, at: Coord) -> f64 {
        let biomebase = if self.by_biome { terrain.biomebase.at(at).floor() } else { 0 };
        self.table[self.ring(at.distance_squared(Coord::ORIGIN))][usize::from(terrain.perlin.at(at).floor())]
            [usize::from(biomebase)]
    }

    /// The chance that every cell of `square` has, if they can be shown to share one.
    fn throughout(&self, terrain: &mut Terrain, square: Square) -> Option<f64> {
        let indices = |range: RangeInclusive<u8>| usize::from(*range.start())..=usize::from(*range.end());
        let (nearest, farthest) = square.rect().distances_squared(Coord::ORIGIN);
        let perlins = indices(terrain.perlin.range(square));
        let biomebases = if self.by_biome { indices(terrain.biomebase.range(square)) } else { 0..=0 };
        let rings = self.table[self.ring(nearest)..=self.ring(farthest)].iter();
        let mut chances =
            rings.flat_map(|ring| &ring[perlins.clone()]).flat_map(|row| &row[biomebases.clone()]);
        let first = *chances.next()?;
        chances.all(|&chance| chance == first).then_some(first)
    }

    fn count(&self, terrain: &mut Terrain, regions: &[Region], square: Square, census: &mut Census) {
        let overlaps = || regions.iter().map(|region| region.overlap(square.rect()));
        if overlaps().any(|overlap| overlap == Overlap::None) {
            return;
        }
        let shared = self.throughout(terrain, square);
        if let Some(chance) = shared.filter(|_| overlaps().all(|overlap| overlap == Overlap::Whole)) {
            *census.entry(chance.to_bits()).or_default() += square.cells();
        } else if square.side > CHUNK {
            square.quarters().into_iter().for_each(|quarter| self.count(terrain, regions, quarter, census));
        } else {
            for at in square.rect().coords().filter(|&at| regions.iter().all(|region| region.contains(at))) {
                *census.entry(shared.unwrap_or_else(|| self.at(terrain, at)).to_bits()).or_default() += 1;
            }
        }
    }
}
