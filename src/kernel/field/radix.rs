//! Converting field elements to and from limbs in Montgomery form, which is how every kernel stores them.

use crate::game::hash::{Fr, LocationId};
use ark_ff::{BigInt, BigInteger, Field, PrimeField};
use std::iter;

/// A 256-bit number, lowest word first.
pub type Words = [u64; 4];

/// A way to store a number: as `limbs` digits of `bits` bits each, lowest first. The Montgomery factor R is
/// 2^(bits * limbs).
#[derive(Clone, Copy, Debug)]
pub struct Radix {
    pub bits: u32,
    pub limbs: usize,
}

impl Radix {
    /// The greatest digit.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// One limb of a 256-bit number.
    pub const fn limb(self, words: &Words, index: usize) -> u64 {
        let start = index * self.bits as usize;
        let word = start / 64;
        let high = if word < 3 { words[word + 1] } else { 0 };
        (((high as u128) << 64 | words[word] as u128) >> (start % 64)) as u64 & self.mask()
    }

    /// Every limb of a 256-bit number.
    pub const fn split<const LIMBS: usize>(self, words: &Words) -> [u64; LIMBS] {
        let mut limbs = [0; LIMBS];
        let mut index = 0;
        while index < LIMBS {
            limbs[index] = self.limb(words, index);
            index += 1;
        }
        limbs
    }

    /// The limbs of p.
    pub const fn modulus<const LIMBS: usize>(self) -> [u64; LIMBS] {
        self.split(&Fr::MODULUS.0)
    }

    /// The limbs of R - p. Adding this number and dropping the carry out of the top limb subtracts p.
    pub const fn minus_modulus<const LIMBS: usize>(self) -> [u64; LIMBS] {
        let mut limbs = self.modulus::<LIMBS>();
        let mut index = 0;
        while index < LIMBS {
            limbs[index] = self.mask() - limbs[index];
            index += 1;
        }
        // p is odd, so this does not carry.
        limbs[0] += 1;
        limbs
    }

    /// -1/p modulo 2^bits.
    pub const fn minus_inverse(self) -> u64 {
        Fr::INV & self.mask()
    }

    /// 2^(-bits * power) modulo p. Each step adds the multiple of p that clears the lowest limb, and then
    /// drops that limb.
    pub const fn limb_inverse<const LIMBS: usize>(self, power: u32) -> [u64; LIMBS] {
        if power == 0 {
            return self.split(&[1, 0, 0, 0]);
        }
        let modulus = self.modulus::<LIMBS>();
        let mut limbs = self.limb_inverse::<LIMBS>(power - 1);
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

    /// 2^bits.
    pub fn base(self) -> Fr {
        Fr::from(1_u128 << self.bits)
    }

    /// R, by which an element is multiplied to put it in Montgomery form.
    pub fn factor(self) -> Fr {
        Fr::from(2).pow([u64::from(self.bits) * self.limbs as u64])
    }

    /// The Montgomery forms of `values`, fully reduced.
    pub fn scale(self, values: impl IntoIterator<Item = Fr>) -> impl Iterator<Item = Words> {
        let factor = self.factor();
        values.into_iter().map(move |value| (value * factor).into_bigint().0)
    }

    /// The Montgomery forms of `count` numbers, from `first` upwards in steps of one.
    pub fn scale_run(self, first: Fr, count: u64) -> impl Iterator<Item = Words> {
        let factor = self.factor();
        let run = iter::successors(Some(first * factor), move |value| Some(*value + factor));
        run.take(count as usize).map(|value| value.into_bigint().0)
    }

    /// A table for multiplying by a fixed `multiplier` at about half the usual cost. Entry j is multiplier *
    /// 2^(bits * (j + 1)) modulo p.
    ///
    /// Multiply each limb of a number by its entry, and add the results: that gives the product times 2^bits.
    /// So a single step of Montgomery reduction finishes the product. A product of two variables needs a step
    /// for each limb.
    pub fn multiplier_table(self, multiplier: Fr) -> Vec<Words> {
        let base = self.base();
        let entries = iter::successors(Some(multiplier * base), |entry| Some(*entry * base));
        entries.take(self.limbs).map(|entry| entry.into_bigint().0).collect()
    }

    /// The id that these limbs hold. The limbs must be out of Montgomery form. Returns `None` unless their
    /// value is below 2p.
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

pub fn words_of(id: LocationId) -> Words {
    let (chunks, _) = id.bytes().as_chunks::<8>();
    [3, 2, 1, 0].map(|index| u64::from_be_bytes(chunks[index]))
}
