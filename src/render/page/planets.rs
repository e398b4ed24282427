//! A map's planets, in the compact form that the page reads.

use super::packed;
use crate::{
    Error, Monitor,
    map::Map,
    render::{
        send_rings::{SendRing, send_rings},
        shown_planets::ShownPlanets,
    },
    world::{Bonus, Filter, Origin, Planet, World},
};
use serde::Serialize;
use std::collections::HashMap;

/// Beyond this many, a page keeps the larger planets. At 16 bytes each, they take 21 MB as text.
const MAX_PLANETS: usize = 1_000_000;

#[derive(Serialize)]
pub struct PlanetTable {
    /// Four integers a planet: x, y, the number of its profile, and the last four bytes of its id.
    /// The page hashes a whole id when it needs one. They are sorted by level, and then by x.
    records: String,
    /// By level.
    counts: Vec<usize>,
    profiles: Vec<Profile>,
    /// Set if some planets are left out.
    limit: Option<Limit>,
}

/// Everything about a planet but its place and id. A million planets have a few thousand profiles.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Profile {
    level: u8,
    r#type: u8,
    space: u8,
    biome: u8,
    bonuses: Vec<Bonus>,
    origin: Origin,
    is_taken: bool,
    stats: [serde_json::Number; 8],
    send_rings: [SendRing; 2],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Limit {
    planets: usize,
    least_level: u8,
    one_in: u32,
}

impl PlanetTable {
    pub fn new(map: &Map, filter: &Filter, monitor: &Monitor) -> Result<Self, Error> {
        let world = map.world();
        let mut shown = ShownPlanets::choose(&[map], filter, MAX_PLANETS, monitor)?;
        for planets in &mut shown.by_level {
            planets.sort_unstable_by_key(|shown| shown.planet.at);
        }
        let mut profiles = Vec::new();
        let mut profile_numbers = HashMap::new();
        let record = |planet: &Planet| {
            let &Planet { at, id, level, kind, biome, bonuses, origin, .. } = planet;
            let facts = (level, kind, biome, bonuses.as_repr(), origin, world.is_taken(planet));
            let profile_number = *profile_numbers.entry(facts).or_insert_with(|| {
                profiles.push(Profile::new(world, planet));
                profiles.len() as i32 - 1
            });
            let [.., a, b, c, d] = *id.bytes();
            [at.x, at.y, profile_number, i32::from_be_bytes([a, b, c, d])]
        };
        let records = packed(shown.iter().map(|shown| &shown.planet).flat_map(record));
        let limit = Limit { planets: MAX_PLANETS, least_level: shown.least_level, one_in: shown.one_in };
        Ok(Self {
            records,
            counts: shown.by_level.iter().map(Vec::len).collect(),
            profiles,
            limit: shown.leaves_some_out().then_some(limit),
        })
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
            stats: stats.in_display_units().map(|(_, value)| value),
            send_rings: send_rings(world, &stats),
        }
    }
}
