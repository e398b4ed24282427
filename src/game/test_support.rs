//! A small world, for unit tests.

use super::world::World;

/// A world that has a few hundred homes, and a hash that is quick to compute.
pub fn small_world() -> World {
    let text = "PLANETHASH_KEY = 1\nSPACETYPE_KEY = 2\nBIOMEBASE_KEY = 3\nMIMC_ROUNDS = 5\nPLANET_RARITY = 300\n\
                INIT_PERLIN_MIN = 1\nINIT_PERLIN_MAX = 31\nWORLD_RADIUS = 250";
    World::from_text(text).unwrap()
}
