//! The MiMC sponge.

use super::{Fr, LocationId};
use crate::geometry::Coord;
use ark_ff::{AdditiveGroup, Field, PrimeField};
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
}

/// The two halves of a sponge's state.
#[derive(Clone, Copy, Default)]
pub struct State {
    left: Fr,
    right: Fr,
}

impl Mimc {
    /// The rounds of the official game's location hash.
    pub const FULL_ROUNDS: usize = 220;

    pub fn new(key: u64, rounds: usize) -> Self {
        Self { key, rounds }
    }

    /// The id of the location `at`.
    pub fn id(self, at: Coord) -> LocationId {
        self.id_in_column(self.column(at.x), at.y)
    }

    /// The state after absorbing x, which a whole column of cells shares.
    pub fn column(self, x: i32) -> State {
        self.absorb(State::default(), x.into())
    }

    pub fn id_in_column(self, column: State, y: i32) -> LocationId {
        self.absorb(column, y.into()).left.into()
    }

    pub fn sponge(self, inputs: &[i64]) -> Fr {
        let mut state = State::default();
        for &input in inputs {
            state = self.absorb(state, input);
        }
        state.left
    }

    /// The constant of each round but the last, which has none.
    pub fn constants(self) -> &'static [Fr] {
        &ROUND_CONSTANTS[..self.rounds - 1]
    }

    fn absorb(self, state: State, input: i64) -> State {
        let key = Fr::from(self.key);
        let (mut left, mut right) = (state.left + Fr::from(input), state.right);
        for constant in self.constants() {
            (left, right) = (right + fifth_power(left + key + constant), left);
        }
        State { left, right: right + fifth_power(left + key) }
    }
}

fn fifth_power(x: Fr) -> Fr {
    x.square().square() * x
}
