//! The reference: the game's hash and noise, written to be read.
//!
//! Every id, perlin and biomebase in a map comes from here. Kernels only nominate coordinates.

mod field;
mod mimc;
mod perlin;

pub use field::{Fr, LocationId, modulus};
pub use mimc::Mimc;
pub use perlin::{Noise, Perlin, Sampler};

use crate::geometry::Coord;

/// One of the game's hash functions, with its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeyedHash {
    Mimc(Mimc),
}

impl KeyedHash {
    /// The id of the location `at`.
    pub fn id(self, at: Coord) -> LocationId {
        match self {
            Self::Mimc(mimc) => mimc.id(at),
        }
    }

    pub fn sponge(self, inputs: &[i64]) -> Fr {
        match self {
            Self::Mimc(mimc) => mimc.sponge(inputs),
        }
    }

    /// The same function under another key.
    pub fn with_key(self, key: u64) -> Self {
        match self {
            Self::Mimc(mimc) => Self::Mimc(Mimc { key, ..mimc }),
        }
    }

    /// The hash that chooses the gradients of a noise with this key, in a world with this location hash.
    pub fn for_noise(self, key: u64) -> Self {
        match self {
            Self::Mimc(_) => Mimc::new(key, 4).into(),
        }
    }

    pub fn mimc(self) -> Mimc {
        let Self::Mimc(mimc) = self;
        mimc
    }
}

impl From<Mimc> for KeyedHash {
    fn from(mimc: Mimc) -> Self {
        Self::Mimc(mimc)
    }
}

/// The function's name, without its key.
impl std::fmt::Display for KeyedHash {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Mimc(mimc) => write!(f, "MiMC with {} rounds", mimc.rounds),
        }
    }
}
