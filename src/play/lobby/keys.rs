//! Trying terrain keys, for a host who wants a playable world.

use crate::{
    game::{
        spawn::{SpawnArea, SpawnCheck},
        world::World,
    },
    geometry::{CHUNK, Coord},
    report::{Error, Monitor},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use serde::Serialize;
use std::{
    f64::consts::{PI, TAU},
    ops::Range,
};

/// Evenness is judged over this many equal slices of the world.
const SECTORS: usize = 12;
/// The game takes any key below this.
pub const KEY_LIMIT: u64 = 1 << 53;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct KeyTrial {
    #[serde(rename = "SPACETYPE_KEY")]
    pub key: u64,
    #[serde(rename = "PLANETHASH_KEY")]
    pub planet_key: u64,
    #[serde(rename = "BIOMEBASE_KEY")]
    pub biome_key: u64,
    /// The share of the world in which players can spawn, from a grid of samples. It is zero only if there
    /// is no such place at all.
    pub spawn_share: f64,
    /// 1 if every sector has as much, and 1/12 if one has it all.
    pub evenness: f64,
    /// The share times the evenness.
    pub score: f64,
}

impl KeyTrial {
    /// With new planet and biome keys, which follow from its terrain key. Neither moves the spawn area.
    pub fn with_all_keys_new(self) -> Self {
        let mut random = Pcg64::seed_from_u64(self.key);
        let planet_key = random.random_range(0..KEY_LIMIT);
        let biome_key = random.random_range(0..KEY_LIMIT);
        Self { planet_key, biome_key, ..self }
    }
}

struct Sample {
    at: Coord,
    sector: usize,
}

/// Each of `keys` as the world's SPACETYPE_KEY, best first.
pub fn try_keys(world: &World, keys: Range<u64>, monitor: &Monitor) -> Result<Vec<KeyTrial>, Error> {
    let task = monitor.task("Trying keys", "key", Some(keys.end - keys.start));
    let samples = samples(world);
    let trial = |key: u64| {
        task.advance(1)?;
        measure(&world.with("SPACETYPE_KEY", &key.to_string())?, &samples, monitor)
    };
    let mut trials: Vec<_> = keys.into_par_iter().map(trial).collect::<Result<_, _>>()?;
    trials.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(trials)
}

/// A grid over the world.
fn samples(world: &World) -> Vec<Sample> {
    // Where the noise is fine, each sample needs gradients of its own, but then all keys are alike.
    let across = if world.radius() / world.params.perlin_length_scale <= 24 { 256 } else { 21 };
    let coordinate = |index: i32| {
        ((f64::from(2 * index + 1) / f64::from(across) - 1.0) * f64::from(world.radius())) as i32
    };
    let grid =
        (0..across * across).map(|index| Coord::new(coordinate(index / across), coordinate(index % across)));
    let sample = |at: Coord| {
        let turns = f64::from(at.y).atan2(at.x.into()) / TAU + 1.0;
        Sample { at, sector: (turns * SECTORS as f64) as usize % SECTORS }
    };
    grid.filter(|&at| world.region().contains(at)).map(sample).collect()
}

fn measure(world: &World, samples: &[Sample], monitor: &Monitor) -> Result<KeyTrial, Error> {
    let mut terrain = world.terrain();
    let mut sectors = [0.0; SECTORS];
    for sample in samples.iter().filter(|sample| SpawnCheck::Both.allows(world, terrain.site(sample.at))) {
        sectors[sample.sector] += 1.0 / samples.len() as f64;
    }
    if sectors == [0.0; SECTORS] && SpawnArea::exists(world, monitor)? {
        // A sliver that fell between the samples counts as one chunk.
        sectors[0] = f64::from(CHUNK * CHUNK) / (PI * f64::from(world.radius().max(CHUNK)).powi(2));
    }
    let spawn_share: f64 = sectors.iter().sum();
    let squares: f64 = sectors.iter().map(|share| share * share).sum();
    let evenness = if squares > 0.0 { spawn_share.powi(2) / squares / SECTORS as f64 } else { 0.0 };
    let [planet_key, key, biome_key] = world.params.keys();
    Ok(KeyTrial { key, planet_key, biome_key, spawn_share, evenness, score: spawn_share * evenness })
}
