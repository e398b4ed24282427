//! What all kernels share: numbers as limbs in Montgomery form, and MiMC in its cheapest form.
//!
//! A round turns (l, r) into (r + (l + k + c[i])^5, l). Kernels track t[i] = l[i] + k + c[i]
//! instead, the value that is raised to the fifth power. Since r[i] is l[i - 1],
//!
//! ```text
//! t[i + 1] = t[i - 1] + t[i]^5 + step[i],    step[i] = (k + c[i + 1]) - (k + c[i - 1])
//! ```
//!
//! which is one sum a round, and joins the last multiplication's carry chain. Before the first
//! round and after the last, k + c is taken as zero.

use crate::hash::{Fr, LocationId, Mimc};
use ark_ff::{AdditiveGroup, BigInt, BigInteger, Field, PrimeField};
use std::iter;

/// The step of every round that a location's hash needs.
pub struct Schedule {
    /// From (0, x + k), these lead to the column's prefix (l + k, r).
    pub column: Vec<Fr>,
    /// From (r, l + k + y), these lead to a pair that ends in the id. The permutation's last
    /// round does not change the id, and is left out.
    pub cell: Vec<Fr>,
}

impl Schedule {
    pub fn new(mimc: Mimc) -> Self {
        let key = Fr::from(mimc.key);
        let steps = |tail: &[Fr]| {
            let keyed = mimc.constants().iter().map(|constant| key + constant);
            let offsets: Vec<Fr> = iter::once(Fr::ZERO).chain(keyed).chain(tail.iter().copied()).collect();
            offsets.windows(3).map(|window| window[2] - window[0]).collect()
        };
        Self { column: steps(&[key, Fr::ZERO]), cell: steps(&[Fr::ZERO]) }
    }
}

/// Numbers as `limbs` digits of `bits` bits, lowest first. The Montgomery factor R is
/// 2^(bits * limbs).
#[derive(Clone, Copy, Debug)]
pub struct Radix {
    pub bits: u32,
    pub limbs: usize,
}

impl Radix {
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// One limb of a 256-bit number.
    pub const fn limb(self, words: &[u64; 4], index: usize) -> u64 {
        let start = index * self.bits as usize;
        let (word, shift) = (start / 64, start % 64);
        let high = if word < 3 { words[word + 1] } else { 0 };
        (((high as u128) << 64 | words[word] as u128) >> shift) as u64 & self.mask()
    }

    pub const fn split<const LIMBS: usize>(self, words: &[u64; 4]) -> [u64; LIMBS] {
        let mut limbs = [0; LIMBS];
        let mut index = 0;
        while index < LIMBS {
            limbs[index] = self.limb(words, index);
            index += 1;
        }
        limbs
    }

    pub const fn modulus<const LIMBS: usize>(self) -> [u64; LIMBS] {
        self.split(&Fr::MODULUS.0)
    }

    /// -1/p modulo 2^bits.
    pub const fn minus_inverse(self) -> u64 {
        Fr::INV & self.mask()
    }

    /// 2^-bits modulo p, to this power. Each step adds the multiple of p that clears the lowest limb.
    pub const fn limb_inverse<const LIMBS: usize>(self, power: u32) -> [u64; LIMBS] {
        if power == 0 {
            return self.split(&[1, 0, 0, 0]);
        }
        let (modulus, mut limbs) = (self.modulus::<LIMBS>(), self.limb_inverse::<LIMBS>(power - 1));
        let factor = (limbs[0].wrapping_mul(self.minus_inverse()) & self.mask()) as u128;
        let mut carry = (limbs[0] as u128 + factor * modulus[0] as u128) >> self.bits;
        let mut index = 1;
        while index < LIMBS {
            carry += limbs[index] as u128 + factor * modulus[index] as u128;
            limbs[index - 1] = carry as u64 & self.mask();
            carry >>= self.bits;
            index += 1;
        }
        limbs[LIMBS - 1] = carry as u64;
        limbs
    }

    /// R, by which an element is multiplied to put it in Montgomery form.
    pub fn factor(self) -> Fr {
        Fr::from(2).pow([u64::from(self.bits) * self.limbs as u64])
    }

    /// The Montgomery forms of `values`, fully reduced, as 256-bit numbers.
    pub fn scale(self, values: impl IntoIterator<Item = Fr>) -> impl Iterator<Item = [u64; 4]> {
        let factor = self.factor();
        values.into_iter().map(move |value| (value * factor).into_bigint().0)
    }

    /// The id that these limbs stand for, if they are a plain number below 2p.
    pub fn id(self, limbs: impl DoubleEndedIterator<Item = u64>) -> Option<LocationId> {
        let mut number = BigInt::<4>::zero();
        for limb in limbs.rev() {
            number <<= self.bits;
            number.0[0] |= limb & self.mask();
        }
        if number >= Fr::MODULUS {
            number.sub_with_borrow(&Fr::MODULUS);
        }
        Fr::from_bigint(number).map(LocationId::from)
    }
}

/// An id as a 256-bit number, lowest word first.
pub fn words(id: LocationId) -> [u64; 4] {
    let (chunks, _) = id.bytes().as_chunks::<8>();
    [3, 2, 1, 0].map(|index| u64::from_be_bytes(chunks[index]))
}

/// The first value of t for each of these columns.
pub fn column_starts(mimc: Mimc, xs: impl Iterator<Item = i64>) -> impl Iterator<Item = Fr> {
    let key = Fr::from(mimc.key);
    xs.map(move |x| Fr::from(x) + key)
}
