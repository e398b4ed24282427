//! The MiMC sponge.

use super::{Fr, LocationId, fifth_power};
use crate::geometry::Coord;
use ark_ff::{AdditiveGroup, PrimeField};
use sha3::{Digest, Keccak256};
use std::{iter, sync::LazyLock};

/// c[0] is zero, and c[i] is the seed hashed i + 1 times.
static ROUND_CONSTANTS: LazyLock<Vec<Fr>> = LazyLock::new(|| {
    let hashes =
        iter::successors(Some(Keccak256::digest("mimcsponge")), |hash| Some(Keccak256::digest(hash)));
    let constants = hashes.skip(1).map(|hash| Fr::from_be_bytes_mod_order(&hash));
    iter::once(Fr::ZERO).chain(constants).take(Mimc::FULL_ROUNDS - 1).collect()
});

/// A MiMC sponge with a key and from 2 to [`Self::FULL_ROUNDS`] rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mimc {
    pub key: u64,
    pub rounds: usize,
    /// In a three-dimensional universe, the z that an id's sponge absorbs before x and y.
    pub layer: Option<u32>,
}

/// The two halves of a sponge's state.
#[derive(Clone, Copy, Default)]
pub struct State {
    pub left: Fr,
    pub right: Fr,
}

impl Mimc {
    /// The number of rounds in the official game's location hash.
    pub const FULL_ROUNDS: usize = 220;
    /// The number of rounds in the hash that chooses the gradients of the Perlin noise.
    pub const NOISE_ROUNDS: usize = 4;

    pub fn new(key: u64, rounds: usize) -> Self {
        Self { key, rounds, layer: None }
    }

    /// This hash in layer `z` of a three-dimensional universe, where an id is the hash of (z, x, y).
    pub fn in_layer(self, z: u32) -> Self {
        Self { layer: Some(z), ..self }
    }

    /// The id of the location `at`.
    pub fn id(self, at: Coord) -> LocationId {
        self.id_in_column(self.column(at.x), at.y)
    }

    /// The state before x is absorbed, which every cell shares.
    pub fn start(self) -> State {
        match self.layer {
            Some(z) => self.absorb(State::default(), z.into()),
            None => State::default(),
        }
    }

    /// The state after absorbing x, which a whole column of cells shares.
    pub fn column(self, x: i32) -> State {
        self.absorb(self.start(), x.into())
    }

    pub fn id_in_column(self, column: State, y: i32) -> LocationId {
        self.absorb(column, y.into()).left.into()
    }

    /// The hash of `inputs`. The layer is not absorbed.
    pub fn sponge(self, inputs: &[i64]) -> Fr {
        let mut state = State::default();
        for &input in inputs {
            state = self.absorb(state, input);
        }
        state.left
    }

    /// The round constants. The last round has none.
    pub fn constants(self) -> &'static [Fr] {
        &ROUND_CONSTANTS[..self.rounds - 1]
    }

    /// Adds `input` to the state, and permutes it.
    pub fn absorb(self, state: State, input: i64) -> State {
        let key = Fr::from(self.key);
        let mut left = state.left + Fr::from(input);
        let mut right = state.right;
        for constant in self.constants() {
            (left, right) = (right + fifth_power(left + key + constant), left);
        }
        State { left, right: right + fifth_power(left + key) }
    }
}
