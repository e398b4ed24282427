//! Trying terrain keys, for a host who wants a playable world.

use crate::{
    game::{
        spawn::{SpawnArea, SpawnCheck},
        world::World,
    },
    geometry::{CHUNK, Coord},
    report::{Error, Monitor, RequestError},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use serde::Serialize;
use std::{
    f64::consts::{PI, TAU},
    hash::{BuildHasher, RandomState},
};

/// Evenness is judged over this many equal slices of the world.
const SECTORS: usize = 12;
/// The game takes any key below this.
const KEY_LIMIT: u64 = 1 << 53;

/// A search for a terrain key (`SPACETYPE_KEY`) that gives a playable, balanced world.
///
/// It tries consecutive keys. A key is better if players can spawn in more of the world, and if that area lies more
/// evenly around the origin. Nothing is scanned.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct KeySearch {
    count: u32,
    first: Option<u64>,
    changes_all_keys: bool,
}

impl KeySearch {
    /// The most keys that one search may try.
    pub const MAX_COUNT: u32 = 1_000_000;
    /// The largest key that the game accepts.
    pub const MAX_KEY: u64 = KEY_LIMIT - 1;

    /// Tries `count` keys, starting with the world's own key.
    pub fn trying(count: u32) -> Self {
        Self { count, first: None, changes_all_keys: false }
    }

    /// Starts with this key. If too few keys follow it, the search starts earlier.
    pub fn starting_at(self, key: u64) -> Self {
        Self { first: Some(key), ..self }
    }

    /// Gives each terrain key new planet and biome keys too, so that no one can have mapped the world before. The
    /// search then starts at a random key, unless [`Self::starting_at`] names one.
    pub fn all_keys(self) -> Self {
        Self { changes_all_keys: true, ..self }
    }

    /// Tries each key in `world`, and returns every trial, best first.
    pub fn run(&self, world: &World, monitor: &Monitor) -> Result<Vec<KeyTrial>, Error> {
        let count = u64::from(self.count);
        RequestError::check_range("the number of keys", count, 1..=Self::MAX_COUNT.into())?;
        let first = match self.first {
            Some(key) => key,
            None if self.changes_all_keys => RandomState::new().hash_one(0) % KEY_LIMIT,
            None => world.params.spacetype_key,
        };
        let first = first.min(KEY_LIMIT - count);

        let task = monitor.task("Trying keys", "key", Some(count));
        let samples = samples(world);
        let try_key = |key: u64| {
            task.advance(1)?;
            let trial = measure(&world.with("SPACETYPE_KEY", &key.to_string())?, &samples, monitor)?;
            Ok(if self.changes_all_keys { trial.with_all_keys_new() } else { trial })
        };
        let mut trials: Vec<_> =
            (first..first + count).into_par_iter().map(try_key).collect::<Result<_, Error>>()?;
        trials.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(trials)
    }
}

/// One set of keys, and the spawn area that it gives.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct KeyTrial {
    /// The terrain key.
    #[serde(rename = "SPACETYPE_KEY")]
    pub key: u64,
    /// The key of the hash that places the planets.
    #[serde(rename = "PLANETHASH_KEY")]
    pub planet_key: u64,
    /// The key of the biomes.
    #[serde(rename = "BIOMEBASE_KEY")]
    pub biome_key: u64,
    /// The share of the world in which players can spawn, estimated from a grid of samples. It is zero only
    /// if players can spawn nowhere at all.
    pub spawn_share: f64,
    /// How evenly the spawn area lies around the origin, which is cut into twelve equal slices. It is 1 if
    /// every slice has the same amount, and 1/12 if one slice has it all.
    pub evenness: f64,
    /// The spawn share times the evenness.
    pub score: f64,
}

impl KeyTrial {
    /// This trial with new planet and biome keys, which are derived from its terrain key. Those two keys do
    /// not move the spawn area.
    fn with_all_keys_new(self) -> Self {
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

/// A grid of sample points that covers the world.
fn samples(world: &World) -> Vec<Sample> {
    // If the noise is fine-grained, each sample is slow, because it shares no gradients with its neighbours. All keys
    // then give much the same result, so a coarse grid will do.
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
