//! Trying terrain keys, for a host who wants a playable world.

use crate::{
    Error,
    geometry::{CHUNK, Coord},
    spawn::{Judge, SpawnGround},
    world::World,
};
use rayon::prelude::*;
use serde::Serialize;
use std::{f64::consts::TAU, ops::Range};

/// Evenness is judged over this many equal slices of the world.
const SECTORS: usize = 12;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct KeyTrial {
    #[serde(rename = "SPACETYPE_KEY")]
    pub key: u64,
    /// The share of the world's area that is spawn ground, from a grid of samples. It is zero
    /// only if there is none at all.
    pub spawn_share: f64,
    /// 1 if every sector has as much, and 1/12 if one has it all.
    pub evenness: f64,
    /// The share times the evenness.
    pub score: f64,
}

/// Each of `keys` as the world's SPACETYPE_KEY, best first.
pub fn try_keys(world: &World, keys: Range<u64>) -> Result<Vec<KeyTrial>, Error> {
    let samples = samples(world);
    let trial = |key: u64| Ok(measure(&world.with("SPACETYPE_KEY", &key.to_string())?, &samples));
    let mut trials: Vec<_> = keys.into_par_iter().map(trial).collect::<Result<_, Error>>()?;
    trials.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(trials)
}

/// A grid over the world, with each point's sector.
fn samples(world: &World) -> Vec<(Coord, usize)> {
    // Where the noise is fine, each sample needs gradients of its own; but then all keys are alike.
    let across = if world.radius() / world.params.perlin_length_scale <= 24 { 256 } else { 21 };
    let place = |index: i32| {
        ((f64::from(2 * index + 1) / f64::from(across) - 1.0) * f64::from(world.radius())) as i32
    };
    let grid = (0..across * across).map(|index| Coord::new(place(index / across), place(index % across)));
    let sector = |at: Coord| (f64::from(at.y).atan2(at.x.into()) / TAU + 1.0) * SECTORS as f64;
    grid.filter(|&at| world.region().contains(at)).map(|at| (at, sector(at) as usize % SECTORS)).collect()
}

fn measure(world: &World, samples: &[(Coord, usize)]) -> KeyTrial {
    let (mut terrain, mut sectors) = (world.terrain(), [0.0; SECTORS]);
    for &(at, sector) in samples {
        sectors[sector] += f64::from(Judge::Both.allows(world, terrain.site(at))) / samples.len() as f64;
    }
    if sectors == [0.0; SECTORS] && SpawnGround::squares(world, 256, Coord::ORIGIN).next().is_some() {
        // A sliver that fell between the samples.
        sectors[0] = f64::from(CHUNK * CHUNK) / (TAU / 2.0 * f64::from(world.radius().max(CHUNK)).powi(2));
    }
    let spawn_share: f64 = sectors.iter().sum();
    let squares: f64 = sectors.iter().map(|share| share * share).sum();
    let evenness = if squares > 0.0 { spawn_share.powi(2) / squares / SECTORS as f64 } else { 0.0 };
    KeyTrial { key: world.params.spacetype_key, spawn_share, evenness, score: spawn_share * evenness }
}
