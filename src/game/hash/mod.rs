//! The reference implementation of the game's hashes and noise. It is written to be easy to read, and not to
//! be fast.
//!
//! Every id, perlin and biomebase in a map comes from this code. The fast kernels only suggest coordinates to
//! check.

mod field;
mod mimc;
mod perlin;
mod poseidon2;

pub use field::{Fr, LocationId, modulus};
pub use mimc::Mimc;
pub use perlin::{GRADIENTS, Noise, OCTAVES, Perlin, Sampler};
pub use poseidon2::Poseidon2;

use crate::geometry::Coord;
pub use field::fifth_power;
use std::{fmt, mem};

/// One of the game's hash functions, with its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeyedHash {
    Mimc(Mimc),
    Poseidon2(Poseidon2),
}

impl KeyedHash {
    /// Each hash function that some version of the game uses, with its full number of rounds.
    pub fn every_function(key: u64) -> [Self; 2] {
        [Mimc::new(key, Mimc::FULL_ROUNDS).into(), Poseidon2::new(key).into()]
    }

    /// Whether both are the same hash function. Their keys, rounds and layers may differ.
    pub fn is_same_function(self, other: Self) -> bool {
        mem::discriminant(&self) == mem::discriminant(&other)
    }

    /// The id of the location `at`.
    pub fn id(self, at: Coord) -> LocationId {
        match self {
            Self::Mimc(mimc) => mimc.id(at),
            Self::Poseidon2(poseidon2) => poseidon2.id(at),
        }
    }

    /// A form of this hash that is quicker when consecutive cells often have the same x.
    pub fn cached(self) -> CachedHash {
        CachedHash { hash: self, start: None, column: None }
    }

    /// The hash of any list of numbers, under this key.
    pub fn sponge(self, inputs: &[i64]) -> Fr {
        match self {
            Self::Mimc(mimc) => mimc.sponge(inputs),
            Self::Poseidon2(poseidon2) => poseidon2.sponge(inputs),
        }
    }

    /// The same function under another key.
    pub fn with_key(self, key: u64) -> Self {
        match self {
            Self::Mimc(mimc) => Mimc { key, ..mimc }.into(),
            Self::Poseidon2(_) => Poseidon2::new(key).into(),
        }
    }

    /// The hash that chooses the gradients of a noise with this key, in a world with this location hash.
    pub fn for_noise(self, key: u64) -> Self {
        match self {
            Self::Mimc(_) => Mimc::new(key, Mimc::NOISE_ROUNDS).into(),
            Self::Poseidon2(_) => Poseidon2::new(key).into(),
        }
    }

    /// How many field multiplications the reference needs for each further cell in a column.
    pub fn multiplications(self) -> u64 {
        match self {
            Self::Mimc(mimc) => 3 * mimc.rounds as u64,
            Self::Poseidon2(_) => 488,
        }
    }
}

impl From<Mimc> for KeyedHash {
    fn from(mimc: Mimc) -> Self {
        Self::Mimc(mimc)
    }
}

impl From<Poseidon2> for KeyedHash {
    fn from(poseidon2: Poseidon2) -> Self {
        Self::Poseidon2(poseidon2)
    }
}

/// The function's name, without its key or layer.
impl fmt::Display for KeyedHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mimc(mimc) => write!(f, "MiMC with {} rounds", mimc.rounds),
            Self::Poseidon2(_) => write!(f, "Poseidon2"),
        }
    }
}

/// A hash that reuses the work that cells share. For MiMC, that is the state after the layer, and the state
/// after the latest x.
pub struct CachedHash {
    hash: KeyedHash,
    start: Option<mimc::State>,
    column: Option<(i32, mimc::State)>,
}

impl CachedHash {
    /// The id of the location `at`.
    pub fn id(&mut self, at: Coord) -> LocationId {
        let KeyedHash::Mimc(mimc) = self.hash else { return self.hash.id(at) };
        let start = *self.start.get_or_insert_with(|| mimc.start());
        self.column.take_if(|(x, _)| *x != at.x);
        let (_, column) = *self.column.get_or_insert_with(|| (at.x, mimc.absorb(start, at.x.into())));
        mimc.id_in_column(column, at.y)
    }
}
