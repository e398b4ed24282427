//! Reading a world's terrain, and deriving its planets.

use super::{Biome, Origin, Planet, Space, World, rules::Site};
use crate::{
    game::{
        hash::{LocationId, Perlin, Sampler},
        world::VariantArray,
    },
    geometry::{CHUNK, Coord, Square},
};

use rayon::prelude::*;

/// One thread's view of a world's two noise fields.
pub struct Terrain<'w> {
    pub world: &'w World,
    pub perlin: Sampler,
    pub biomebase: Sampler,
}

impl<'w> Terrain<'w> {
    pub(super) fn new(world: &'w World) -> Self {
        let [perlin, biomebase] = world.noises().map(Perlin::sampler);
        Self { world, perlin, biomebase }
    }

    pub fn site(&mut self, at: Coord) -> Site {
        Site::new(at, self.perlin.at(at).floor())
    }

    pub fn space(&mut self, at: Coord) -> Space {
        self.world.rules.space(self.site(at))
    }

    pub fn biome(&mut self, at: Coord) -> Biome {
        self.world.biome(self.space(at), self.biomebase.at(at).floor())
    }

    /// The planet at `at`, whose hash is `id`, if there is one.
    pub fn planet(&mut self, at: Coord, id: LocationId) -> Option<Planet> {
        let placed = self.world.placed.get(&at);
        if placed.is_none() && !self.world.is_minable(id) {
            return None;
        }
        let natural = self.world.derive(at, id, self.perlin.at(at).floor(), self.biomebase.at(at).floor());
        Some(match placed {
            Some(placed) => {
                Planet { level: placed.level, kind: placed.kind, origin: placed.origin, ..natural }
            }
            None => natural,
        })
    }
}

impl World {
    /// The noise that decides space types, and the noise that decides biomes.
    pub(crate) fn noises(&self) -> [Perlin; 2] {
        let params = &self.params;
        [params.spacetype_key, params.biomebase_key].map(|key| Perlin {
            hash: self.hash().for_noise(key),
            scale: params.perlin_length_scale,
            mirror_x: params.perlin_mirror_x,
            mirror_y: params.perlin_mirror_y,
        })
    }

    /// Whether the contract computes the same perlin for `planet` as the client does, which a proof needs in
    /// order to pass. They can differ only in a fork whose contract swaps the two mirrors.
    pub(crate) fn contract_sees_same_terrain(&self, planet: &Planet) -> bool {
        if !self.fork.contract_swaps_mirrors || self.params.perlin_mirror_x == self.params.perlin_mirror_y {
            return true;
        }
        let [noise, _] = self.noises();
        let swapped = Perlin { mirror_x: noise.mirror_y, mirror_y: noise.mirror_x, ..noise };
        swapped.sampler().at(planet.at).floor() == planet.perlin
    }

    /// The planet that the contract derives from an id and its two noise values.
    #[doc(hidden)]
    pub fn derive(&self, at: Coord, id: LocationId, perlin: u8, biomebase: u8) -> Planet {
        let site = Site::new(at, perlin);
        let rolls = self.rules.rolls(id);
        let space = self.rules.space(site);
        let level = self.rules.level(site, rolls.level);
        Planet {
            at,
            id,
            perlin,
            biomebase,
            space,
            biome: self.biome(space, biomebase),
            level: level.0,
            kind: self.rules.kind(space, level, rolls.kind),
            bonuses: rolls.bonuses,
            origin: Origin::Mined,
        }
    }

    /// The planets in `squares`, found with the reference and without any kernel.
    pub(crate) fn planets_by_reference(&self, squares: &[Square]) -> Vec<Planet> {
        let chunks: Vec<_> = squares.iter().flat_map(|square| Square::tiling(square.rect(), CHUNK)).collect();
        let planets_in = |chunk: Square| {
            let mut terrain = self.terrain();
            chunk.rect().coords().filter_map(move |at| terrain.planet(at, self.hash().id(at)))
        };
        chunks.into_par_iter().flat_map_iter(planets_in).collect()
    }

    pub(crate) fn biome(&self, space: Space, biomebase: u8) -> Biome {
        let thresholds = [self.params.biome_threshold_1, self.params.biome_threshold_2];
        let third = thresholds.iter().position(|&threshold| biomebase < threshold).unwrap_or(2);
        if space == Space::DeadSpace { Biome::Corrupted } else { Biome::VARIANTS[3 * space as usize + third] }
    }
}
