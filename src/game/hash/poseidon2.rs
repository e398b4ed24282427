//! The Poseidon2 sponge of Dark Forest Aztec: four words, and fifth powers.

use super::{Fr, LocationId, fifth_power, modulus};
use crate::geometry::Coord;
use ark_ff::{AdditiveGroup, MontFp};
use num_bigint::BigUint;
use std::{array, collections::VecDeque, iter, sync::LazyLock};

static ROUND_CONSTANTS: LazyLock<RoundConstants> = LazyLock::new(RoundConstants::generate);

/// A Poseidon2 sponge whose first input is always `key`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Poseidon2 {
    pub key: u64,
}

/// What each round adds to the state. A full round raises all four words to the fifth power, and a
/// partial round raises only the first.
pub struct RoundConstants {
    /// For the full rounds that come first.
    pub initial: [[Fr; 4]; 4],
    pub partial: [Fr; 56],
    /// For the full rounds that come last.
    pub terminal: [[Fr; 4]; 4],
}

impl Poseidon2 {
    /// What a partial round multiplies each word by, before it adds the sum of all four.
    pub const DIAGONAL: [Fr; 4] = [
        MontFp!("0x10dc6e9c006ea38b04b1e03b4bd9490c0d03f98929ca1d7fb56821fd19d3b6e7"),
        MontFp!("0x0c28145b6a44df3e0149b3d0a30b3bb599df9756d4dd9b84a86b38cfb45a740b"),
        MontFp!("0x00544b8338791518b2c7645a50392798b21f75bb60e3596170067d00141cac15"),
        MontFp!("0x222c01175718386f2e2e82eb122789e352e105a3b8fa852613bc534433ee428b"),
    ];

    pub fn new(key: u64) -> Self {
        Self { key }
    }

    /// The id of the location `at`.
    pub fn id(self, at: Coord) -> LocationId {
        self.sponge(&[at.x.into(), at.y.into()]).into()
    }

    /// The hash of the key followed by `inputs`.
    pub fn sponge(self, inputs: &[i64]) -> Fr {
        let words: Vec<Fr> =
            iter::once(self.key.into()).chain(inputs.iter().copied().map(Fr::from)).collect();
        let mut state = Self::empty_state(words.len());
        for block in words.chunks(3) {
            for (word, input) in state.iter_mut().zip(block) {
                *word += input;
            }
            state = Self::permute(state);
        }
        state[0]
    }

    /// The state of a sponge that is about to absorb this many inputs.
    pub fn empty_state(inputs: usize) -> [Fr; 4] {
        [Fr::ZERO, Fr::ZERO, Fr::ZERO, Fr::from((inputs as u128) << 64)]
    }

    pub fn permute(state: [Fr; 4]) -> [Fr; 4] {
        let constants = Self::constants();
        let mut state = Self::mix(state);
        for &round in &constants.initial {
            state = Self::full_round(state, round);
        }
        for &round in &constants.partial {
            state = Self::partial_round(state, round);
        }
        for &round in &constants.terminal {
            state = Self::full_round(state, round);
        }
        state
    }

    pub fn constants() -> &'static RoundConstants {
        &ROUND_CONSTANTS
    }

    pub fn full_round(state: [Fr; 4], constants: [Fr; 4]) -> [Fr; 4] {
        Self::mix(array::from_fn(|i| fifth_power(state[i] + constants[i])))
    }

    fn partial_round(mut state: [Fr; 4], constant: Fr) -> [Fr; 4] {
        state[0] = fifth_power(state[0] + constant);
        let sum: Fr = state.iter().sum();
        array::from_fn(|i| Self::DIAGONAL[i] * state[i] + sum)
    }

    /// Multiplies the state by this matrix, with the additions that the Poseidon2 paper gives:
    ///
    /// ```text
    /// 5 7 1 3
    /// 4 6 1 1
    /// 1 3 5 7
    /// 1 1 4 6
    /// ```
    pub fn mix([a, b, c, d]: [Fr; 4]) -> [Fr; 4] {
        let low = a + b;
        let high = c + d;
        let low_heavy = b.double() + high;
        let high_heavy = d.double() + low;
        let second = low.double().double() + low_heavy;
        let fourth = high.double().double() + high_heavy;
        [second + high_heavy, second, fourth + low_heavy, fourth]
    }
}

impl RoundConstants {
    /// All 88 constants, in the order in which the permutation uses them.
    pub fn in_order(&self) -> impl Iterator<Item = Fr> {
        self.initial.as_flattened().iter().chain(&self.partial).chain(self.terminal.as_flattened()).copied()
    }

    fn generate() -> Self {
        let mut grain = Grain::new();
        Self {
            initial: array::from_fn(|_| array::from_fn(|_| grain.element())),
            partial: array::from_fn(|_| grain.element()),
            terminal: array::from_fn(|_| array::from_fn(|_| grain.element())),
        }
    }
}

/// The 80-bit shift register from which Poseidon's authors draw round constants.
struct Grain(VecDeque<bool>);

impl Grain {
    /// The seed, as pairs of a number and its length in bits. In order, the numbers say: the field is a prime
    /// field, the S-box is a power, the field has 254 bits, the state has 4 words, and there are 8 full and
    /// 56 partial rounds. The seed ends with 30 bits that are all set.
    const SEED: [(u32, u32); 7] = [(1, 2), (0, 4), (254, 12), (4, 12), (8, 10), (56, 10), (u32::MAX, 30)];
    const TAPS: [usize; 6] = [0, 13, 23, 38, 51, 62];

    fn new() -> Self {
        let bits = |(number, length): (u32, u32)| (0..length).rev().map(move |bit| number >> bit & 1 == 1);
        let mut grain = Self(Self::SEED.into_iter().flat_map(bits).collect());
        for _ in 0..160 {
            grain.shift();
        }
        grain
    }

    fn shift(&mut self) -> bool {
        let bit = Self::TAPS.iter().fold(false, |parity, &tap| parity ^ self.0[tap]);
        self.0.pop_front();
        self.0.push_back(bit);
        bit
    }

    /// Draws pairs of bits until the first bit of a pair is set, and returns that pair's second bit.
    fn bit(&mut self) -> bool {
        while !self.shift() {
            self.shift();
        }
        self.shift()
    }

    /// The next 254 bits that make a number below p, highest bit first.
    fn element(&mut self) -> Fr {
        loop {
            let mut number = BigUint::ZERO;
            for position in (0..254).rev() {
                number.set_bit(position, self.bit());
            }
            if number < modulus() {
                return number.into();
            }
        }
    }
}
