//! Colours. Those of space, biomes and the rim are the game's.

use crate::world::{Biome, Space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub u32);

pub const PAPER: Rgb = Rgb(0x10131b);
pub const INK: Rgb = Rgb(0xe8ebf2);
pub const FAINT_INK: Rgb = Rgb(0x98a1b5);
pub const RULE: Rgb = Rgb(0x394156);
pub const RIM: Rgb = Rgb(0xdddddd);
pub const GOLD: Rgb = Rgb(0xffc857);
pub const TAKEN: Rgb = Rgb(0xff5d73);
pub const REVEALED: Rgb = Rgb(0xffffff);
pub const OUTLINE: Rgb = Rgb(0x05060a);
const FOG: Rgb = Rgb(0x2b303d);
const HATCH: Rgb = Rgb(0x596175);

pub fn space(space: Space) -> Rgb {
    Rgb([0x186469, 0x24247d, 0x000000, 0x038700][space as usize])
}

pub fn biome(biome: Biome) -> Rgb {
    Rgb([0x0088ff, 0x46fb73, 0xcff391, 0xfb6a9d, 0xb48812, 0xffe554, 0x97d7f2, 0x888888, 0xff5100, 0x8df15b]
        [biome as usize])
}

impl Rgb {
    pub fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// This colour, moved `percent` of the way to `other`.
    pub fn towards(self, other: Self, percent: u32) -> Self {
        let channel = |shift: u32| {
            (((self.0 >> shift & 255) * (100 - percent) + (other.0 >> shift & 255) * percent) / 100) << shift
        };
        Self(channel(16) | channel(8) | channel(0))
    }

    /// This ground where it has not been scanned: fogged, and on a line of the hatching lighter.
    pub fn unscanned(self, on_hatch: bool) -> Self {
        self.towards(if on_hatch { HATCH } else { FOG }, 55)
    }

    /// This ground beyond the world's rim.
    pub fn outside(self) -> Self {
        self.towards(PAPER, 84)
    }

    pub fn css(self) -> String {
        format!("#{:06x}", self.0)
    }
}
