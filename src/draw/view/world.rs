//! What the viewer is told about a world: its rules as tables, so that it needs to know no fork.

use super::{
    Colouring,
    overlay::{self, ShapeGroup},
    secrets::{has_public_keys, keys_text},
    symbols::Style,
};
use crate::{
    game::{
        spawn::{SpawnArea, SpawnCheck},
        world::{
            ArtifactType, Biome, Named, PlanetType, Space, VariantArray, World,
            rules::{Site, SpawnMethod},
        },
    },
    geometry::{Coord, Rect, Region},
    text::grouped,
};
use serde::Serialize;
use std::{collections::BTreeSet, ops::RangeInclusive};

/// Every value that perlin or biomebase can take. The tables below have an entry for each value.
const NOISE_VALUES: RangeInclusive<u8> = 0..=32;

/// A world's disc, with a margin around its rim.
pub fn whole_world(world: &World) -> Rect {
    world.region().bounds().grown(world.radius() / 40)
}

/// The test for the terrain that is drawn as the spawn band. A world whose spawn planets are placed has no band.
pub fn spawn_band(world: &World) -> Option<SpawnCheck> {
    (world.rules.spawn_method() != SpawnMethod::Manual).then(|| SpawnCheck::to_join(world))
}

/// Everything that the viewer needs to draw a world's terrain.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WorldData {
    title: String,
    /// Short phrases for the line under the title.
    facts: Vec<String>,
    /// The length scale of the finest octave of noise.
    scale: u32,
    mirror_x: bool,
    mirror_y: bool,
    radius: u32,
    inner_radius: u32,
    rings: Vec<Ring>,
    /// The biome for each kind of space, and then for each value of biomebase.
    biomes: Vec<Vec<u8>>,
    names: Names,
    style: Style,
    /// The area that is shown first.
    pub view: Rect,
    /// The colouring that is shown first.
    pub colouring: Colouring,
    /// The targets of a race or of a route.
    pub targets: BTreeSet<Coord>,
    /// The targets of a race and, if the user gave an empire file, the planets' owners.
    pub overlay: Vec<ShapeGroup>,
    /// A planet was left out unless it is inside all of these regions.
    pub regions: Vec<Region>,
}

/// The rules that hold from one distance outwards. Each list has an entry for each value of perlin.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Ring {
    from_distance_squared: u64,
    space: Vec<u8>,
    can_spawn: Vec<bool>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Names {
    space: Vec<String>,
    biome: Vec<String>,
    r#type: Vec<String>,
    /// Only the bonuses that this version of the game has.
    bonus: Vec<String>,
    /// The types of artifact. The list is empty unless the world's artifacts are predictable.
    artifact: Vec<String>,
}

impl WorldData {
    /// Describes a view of the whole of `world`, coloured by kind of space. The facts give the world's keys
    /// only if the world is a preset.
    pub fn new(world: &World, title: &str) -> Self {
        let params = &world.params;
        Self {
            title: title.into(),
            facts: facts(world, has_public_keys(world)),
            scale: params.perlin_length_scale,
            mirror_x: params.perlin_mirror_x,
            mirror_y: params.perlin_mirror_y,
            radius: world.radius(),
            inner_radius: world.rules.radii().inner,
            rings: rings(world),
            biomes: biome_table(world),
            names: Names {
                space: Space::names(),
                biome: Biome::names(),
                r#type: PlanetType::names(),
                bonus: world.rules.bonuses().iter().map(|bonus| bonus.to_string()).collect(),
                artifact: if world.has_predictable_artifacts() {
                    ArtifactType::VARIANTS.iter().map(ToString::to_string).collect()
                } else {
                    Vec::new()
                },
            },
            style: Style::new(),
            view: whole_world(world),
            colouring: Colouring::default(),
            targets: world.targets().iter().copied().collect(),
            overlay: overlay::targets(world, world.targets()).into_iter().collect(),
            regions: Vec::new(),
        }
    }

    /// Chooses whether the facts name the keys of `world`. No other field holds the keys.
    pub fn show_keys(&mut self, world: &World, shows_keys: bool) {
        self.facts = facts(world, shows_keys);
    }
}

fn facts(world: &World, shows_keys: bool) -> Vec<String> {
    let params = &world.params;
    let mut facts = vec![format!("Dark Forest, {} rules", world.fork.name)];
    facts.extend(params.layer.zip(params.depth).map(|(z, depth)| format!("layer {z} of {}", grouped(depth))));
    facts.extend(shows_keys.then(|| keys_text(world)));
    facts.push(format!("radius {}", grouped(world.radius())));
    facts
}

fn rings(world: &World) -> Vec<Ring> {
    let check = SpawnCheck::to_join(world);
    let ring = |distance_squared: u64| {
        let sites = NOISE_VALUES.map(|perlin| Site { distance_squared, perlin });
        Ring {
            from_distance_squared: distance_squared,
            space: sites.clone().map(|site| world.rules.space(site) as u8).collect(),
            can_spawn: sites
                .map(|site| spawn_band(world).is_some_and(|band| band.allows(world, site)))
                .collect(),
        }
    };
    SpawnArea::new(world).ring_starts(check).into_iter().map(ring).collect()
}

fn biome_table(world: &World) -> Vec<Vec<u8>> {
    let row = |&space: &Space| NOISE_VALUES.map(|biomebase| world.biome(space, biomebase) as u8).collect();
    Space::VARIANTS.iter().map(row).collect()
}
