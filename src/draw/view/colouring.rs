//! What the terrain's colours stand for.

use super::palette::{self, BACKGROUND, GOLD, Rgb};
use crate::game::world::{Biome, Space, VariantArray};
use crate::{
    game::world::{Terrain, rules::Site},
    geometry::Coord,
};
use serde::{Deserialize, Serialize};

/// Planets are drawn in their biome's colour. To keep them visible, the terrain behind them is darkened by
/// this percentage.
const BIOME_DARKENING: u32 = 62;

/// What the terrain's colours stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Colouring {
    /// The kind of space, in the game's colours.
    #[default]
    Space,
    /// The biome.
    Biome,
}

impl Colouring {
    /// The position in the [key](Self::key) of the terrain at `at`, which is at `site`.
    pub(crate) fn kind_at(self, terrain: &mut Terrain, at: Coord, site: Site) -> u8 {
        match self {
            Self::Space => terrain.world.rules.space(site) as u8,
            Self::Biome => terrain.biome(at) as u8,
        }
    }

    /// The name and colour of each kind of space, or of each biome.
    pub(crate) fn key(self, is_behind_planets: bool) -> Vec<(String, Rgb)> {
        let darkening = if is_behind_planets { BIOME_DARKENING } else { 0 };
        let space = |&space: &Space| (space.to_string(), palette::space(space));
        let biome =
            |&biome: &Biome| (biome.to_string(), palette::biome(biome).towards(BACKGROUND, darkening));
        match self {
            Self::Space => Space::VARIANTS.iter().map(space).collect(),
            Self::Biome => Biome::VARIANTS.iter().map(biome).collect(),
        }
    }

    /// The spawn band is usually gold. On the biomes' bright colours, where gold would not show, the band is
    /// dark.
    pub(crate) fn spawn_band_colour(self, is_behind_planets: bool) -> Rgb {
        if self == Self::Biome && !is_behind_planets { BACKGROUND } else { GOLD }
    }
}
