//! The colours. The kinds of space, the rim and most biomes have the same colours as in the game.

use crate::game::world::{Biome, Space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub u32);

pub const BACKGROUND: Rgb = Rgb(0x10131b);
pub const TEXT: Rgb = Rgb(0xe8ebf2);
pub const FAINT_TEXT: Rgb = Rgb(0x98a1b5);
pub const BORDER: Rgb = Rgb(0x394156);
pub const RIM: Rgb = Rgb(0xdddddd);
pub const GOLD: Rgb = Rgb(0xffc857);
pub const TAKEN: Rgb = Rgb(0xff5d73);
pub const TARGET: Rgb = Rgb(0xff3df2);
pub const FEED: Rgb = Rgb(0x5ce1ff);
pub const YOURS: Rgb = Rgb(0xb6ff3d);
pub const TEAMMATES: Rgb = Rgb(0x8fb4ff);
pub const OPPONENTS: Rgb = Rgb(0xff4438);
pub const GEAR_SHIP: Rgb = Rgb(0xf5a8ff);
pub const WARNING: Rgb = Rgb(0xff9f43);
pub const REVEALED: Rgb = Rgb(0xffffff);
pub const OUTLINE: Rgb = Rgb(0x05060a);
const UNSCANNED: Rgb = Rgb(0x2b303d);
const HATCH: Rgb = Rgb(0x596175);

pub fn space(space: Space) -> Rgb {
    Rgb(match space {
        Space::Nebula => 0x186469,
        Space::Space => 0x24247d,
        Space::DeepSpace => 0x000000,
        Space::DeadSpace => 0x038700,
    })
}

/// The game draws forest, grassland and corrupted planets in three greens. Those are hard to tell apart on
/// green terrain, so only forest is green here.
pub fn biome(biome: Biome) -> Rgb {
    Rgb(match biome {
        Biome::Ocean => 0x0088ff,
        Biome::Forest => 0x46fb73,
        Biome::Grassland => 0xfff0d8,
        Biome::Tundra => 0xfb6a9d,
        Biome::Swamp => 0xb48812,
        Biome::Desert => 0xffe554,
        Biome::Ice => 0x97d7f2,
        Biome::Wasteland => 0x888888,
        Biome::Lava => 0xff5100,
        Biome::Corrupted => 0xdf9bff,
    })
}

/// The colour of one of `count` layers, counted from the lowest. Higher layers are lighter.
pub fn layer(index: usize, count: usize) -> Rgb {
    const RAMP: [Rgb; 5] = [Rgb(0xa45cff), Rgb(0xe95fc8), Rgb(0xff8a5c), Rgb(0xffc857), Rgb(0xfffbd0)];
    let last = RAMP.len() - 1;
    let hundredths = 100 * last * index / count.saturating_sub(1).max(1);
    let step = hundredths / 100;
    RAMP[step].towards(RAMP[last.min(step + 1)], (hundredths % 100) as u32)
}

impl Rgb {
    pub fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// This colour, moved `percent` of the way to `other`.
    pub fn towards(self, other: Self, percent: u32) -> Self {
        let channel = |shift: u32| {
            let from = self.0 >> shift & 255;
            let to = other.0 >> shift & 255;
            ((from * (100 - percent) + to * percent) / 100) << shift
        };
        Self(channel(16) | channel(8) | channel(0))
    }

    /// This terrain colour as it looks where nothing is scanned: greyer, and lighter on the hatching's lines.
    pub fn unscanned(self, on_hatch: bool) -> Self {
        self.towards(if on_hatch { HATCH } else { UNSCANNED }, 55)
    }

    /// This terrain colour as it looks beyond the world's rim.
    pub fn outside(self) -> Self {
        self.towards(BACKGROUND, 84)
    }

    pub fn css(self) -> String {
        format!("#{:06x}", self.0)
    }
}

impl serde::Serialize for Rgb {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.css())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::world::VariantArray;

    #[test]
    fn a_biome_differs_from_every_other_and_from_every_kind_of_space() {
        let distance = |a: Rgb, b: Rgb| {
            a.channels().into_iter().zip(b.channels()).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>()
        };
        for &own in Biome::VARIANTS {
            let others = Biome::VARIANTS.iter().filter(|&&other| other != own).map(|&other| biome(other));
            for colour in others.chain(Space::VARIANTS.iter().map(|&kind| space(kind))) {
                assert!(distance(biome(own), colour) > 115, "{own} is like {}", colour.css());
            }
        }
    }
}
