//! What a planet is.

use crate::{geometry::Coord, hash::LocationId};
use serde::{Serialize, Serializer};
use std::{fmt, str::FromStr};

/// A planet, with the facts that follow from its id and its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Planet {
    /// Where it is.
    pub at: Coord,
    /// The hash of where it is.
    pub id: LocationId,
    /// The noise that decides its space type.
    pub perlin: u8,
    /// The noise that decides its biome.
    pub biomebase: u8,
    /// The kind of space that it lies in.
    pub space: Space,
    /// Its biome.
    pub biome: Biome,
    /// From 0 to 9.
    pub level: u8,
    /// Its type.
    pub kind: PlanetType,
    pub(crate) bonuses: Bonuses,
    pub(crate) origin: Origin,
}

impl Planet {
    /// Whether it has this bonus.
    pub fn has(&self, bonus: Bonus) -> bool {
        self.bonuses.has(bonus)
    }
}

/// An enum whose variants are numbered from zero, in maps and on chain, and have names for people.
pub trait Named: Copy + 'static {
    const ALL: &[Self];
    const NAMES: &[&str];

    fn from_number(number: u8) -> Option<Self> {
        Self::ALL.get(usize::from(number)).copied()
    }
}

/// Reads a name in any case, with spaces or underscores for hyphens.
fn parse<T: Named>(text: &str) -> Result<T, String> {
    let name = text.trim().to_ascii_lowercase().replace([' ', '_'], "-");
    let index = T::NAMES.iter().position(|known| *known == name);
    index.map(|index| T::ALL[index]).ok_or_else(|| format!("expected one of {}", T::NAMES.join(", ")))
}

macro_rules! named {
    ($(#[$about:meta])* $type:ident { $($variant:ident = $name:literal),* $(,)? }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = concat!("Written `", $name, "`.")] $variant),*
        }

        impl Named for $type {
            const ALL: &[Self] = &[$(Self::$variant),*];
            const NAMES: &[&str] = &[$($name),*];
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(Self::NAMES[*self as usize])
            }
        }

        impl FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                parse(text)
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    };
}

named! {
    /// A kind of space. Planets in the later ones are stronger, and harder to take.
    Space { Nebula = "nebula", Space = "space", DeepSpace = "deep-space", DeadSpace = "dead-space" }
}

named! {
    /// A planet's type.
    PlanetType {
        Planet = "planet",
        AsteroidField = "asteroid-field",
        Foundry = "foundry",
        SpacetimeRip = "spacetime-rip",
        Quasar = "quasar",
    }
}

named! {
    /// A biome: three for each kind of space, and one for dead space.
    Biome {
        Ocean = "ocean", Forest = "forest", Grassland = "grassland",
        Tundra = "tundra", Swamp = "swamp", Desert = "desert",
        Ice = "ice", Wasteland = "wasteland", Lava = "lava",
        Corrupted = "corrupted",
    }
}

named! {
    /// A stat that a planet has twice of or, for space junk, half.
    Bonus {
        EnergyCap = "energy-cap",
        EnergyGrowth = "energy-growth",
        Range = "range",
        Speed = "speed",
        Defense = "defense",
        SpaceJunk = "space-junk",
    }
}

named! {
    /// How a planet came to be known. Only mined ones are sure to lie on scanned ground.
    Origin { Mined = "mined", Placed = "placed", Revealed = "revealed" }
}

/// A set of bonuses, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bonuses(pub u8);

impl Bonuses {
    /// A bonus is granted when its byte of the id is below this.
    pub const ODDS_IN_256: u8 = 16;

    /// From one byte for each bonus, in order.
    pub fn from_rolls(rolls: impl IntoIterator<Item = u8>) -> Self {
        Self((0..).zip(rolls).map(|(bit, roll)| u8::from(roll < Self::ODDS_IN_256) << bit).sum())
    }

    pub fn has(self, bonus: Bonus) -> bool {
        self.0 >> bonus as u8 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Bonus> {
        Bonus::ALL.iter().copied().filter(move |&bonus| self.has(bonus))
    }
}

impl FromIterator<Bonus> for Bonuses {
    fn from_iter<I: IntoIterator<Item = Bonus>>(bonuses: I) -> Self {
        Self(bonuses.into_iter().fold(0, |bits, bonus| bits | 1 << bonus as u8))
    }
}

impl Serialize for Bonuses {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
