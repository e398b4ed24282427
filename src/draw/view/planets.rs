//! Planets, in the compact form that the viewer reads.

use super::{
    packed,
    send_rings::{SendRing, send_rings},
};
use crate::game::world::{Artifact, ArtifactType, Biome, Bonus, Origin, Planet, PlanetType, Rarity, World};
use serde::Serialize;
use std::collections::HashMap;

/// The most mined planets that the viewer is given. At 42 bytes each, they take 56 MB as text.
pub const MAX_PLANETS: usize = 1_000_000;

/// Some planets. Each string is a little-endian array in base 64, with an entry for each planet.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlanetTable {
    /// Two 32-bit integers for each planet: x and y.
    places: String,
    /// 32 bytes for each planet.
    ids: String,
    /// 16 bits for each planet: its position among all the profiles that the viewer has been given.
    profile_numbers: String,
    /// The profiles that no earlier table had.
    profiles: Vec<Profile>,
}

/// Everything about a planet but its place and id. A million planets have a few thousand profiles.
/// `type`, `space` and `biome` are positions in the world's `names`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Profile {
    level: u8,
    r#type: u8,
    space: u8,
    biome: u8,
    bonuses: Vec<Bonus>,
    origin: Origin,
    is_taken: bool,
    /// A foundry's artifact, where the world's artifacts are predictable.
    #[cfg_attr(test, ts(type = "{ type: string, rarity: string } | null"))]
    artifact: Option<Artifact>,
    /// Energy cap, energy growth, range, speed, defense, silver cap, silver growth and pirates.
    #[cfg_attr(test, ts(as = "[f64; 8]"))]
    stats: [serde_json::Number; 8],
    send_rings: [SendRing; 2],
}

/// Remembers the profiles that one viewer has been given, and the number of each profile.
#[derive(Default)]
pub struct Profiles(HashMap<ProfileKey, u16>);

/// The level, type, biome, bonuses and origin, whether the planet is taken, and its artifact.
type ProfileKey = (u8, PlanetType, Biome, u8, Origin, bool, Option<(ArtifactType, Rarity)>);

impl Profiles {
    pub fn table<'p>(
        &mut self,
        world: &World,
        planets: impl Iterator<Item = &'p Planet> + Clone,
    ) -> PlanetTable {
        let mut profiles = Vec::new();
        let profile_number = |planet: &Planet| {
            let &Planet { level, kind, biome, bonuses, origin, .. } = planet;
            let next = self.0.len();
            let facts = (
                level,
                kind,
                biome,
                bonuses.as_repr(),
                origin,
                world.is_taken(planet),
                world.artifact(planet).map(|artifact| (artifact.kind, artifact.rarity)),
            );
            *self.0.entry(facts).or_insert_with(|| {
                profiles.push(Profile::new(world, planet));
                next.try_into().expect("most profiles are too rare to occur among a million planets")
            })
        };
        let places = planets.clone().flat_map(|planet| [planet.at.x, planet.at.y]);
        PlanetTable {
            places: packed(places.flat_map(i32::to_le_bytes)),
            ids: packed(planets.clone().flat_map(|planet| *planet.id.bytes())),
            profile_numbers: packed(planets.map(profile_number).flat_map(u16::to_le_bytes)),
            profiles,
        }
    }
}

impl Profile {
    fn new(world: &World, planet: &Planet) -> Self {
        let stats = world.stats(planet);
        Self {
            level: planet.level,
            r#type: planet.kind as u8,
            space: planet.space as u8,
            biome: planet.biome as u8,
            bonuses: planet.bonuses.iter().collect(),
            origin: planet.origin,
            is_taken: world.is_taken(planet),
            artifact: world.artifact(planet),
            stats: stats.in_display_units().map(|(_, value)| value),
            send_rings: send_rings(world, &stats),
        }
    }
}
