//! Reading a world's ground, and deriving its planets.

use super::{Biome, Origin, Planet, Space, World, rules::Site};
use crate::{
    geometry::Coord,
    hash::{LocationId, Sampler},
    world::VariantArray,
};

/// One thread's view of a world's two noise fields.
pub struct Terrain<'w> {
    pub world: &'w World,
    pub perlin: Sampler,
    pub biomebase: Sampler,
}

impl<'w> Terrain<'w> {
    pub(super) fn new(world: &'w World) -> Self {
        let sampler = |key| world.params.noise(key).sampler();
        Self {
            world,
            perlin: sampler(world.params.spacetype_key),
            biomebase: sampler(world.params.biomebase_key),
        }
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
    /// What the contract makes of an id and two noise values.
    #[doc(hidden)]
    pub fn derive(&self, at: Coord, id: LocationId, perlin: u8, biomebase: u8) -> Planet {
        let (site, dice) = (Site::new(at, perlin), self.rules.dice(id));
        let (space, level) = (self.rules.space(site), self.rules.level(site, dice.level));
        Planet {
            at,
            id,
            perlin,
            biomebase,
            space,
            biome: self.biome(space, biomebase),
            level,
            kind: self.rules.kind(space, level, dice.kind),
            bonuses: dice.bonuses,
            origin: Origin::Mined,
        }
    }

    pub(crate) fn biome(&self, space: Space, biomebase: u8) -> Biome {
        let thresholds = [self.params.biome_threshold_1, self.params.biome_threshold_2];
        let third = thresholds.iter().position(|&threshold| biomebase < threshold).unwrap_or(2);
        if space == Space::DeadSpace { Biome::Corrupted } else { Biome::VARIANTS[3 * space as usize + third] }
    }
}
