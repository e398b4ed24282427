//! Arithmetic in vectors of doubles. With fused multiply-add, these multiply 51 bits by 51 bits exactly.
//!
//! A number is five signed limbs of 51 bits, in Montgomery form with R = 2^204. Every number is *small*, which
//! means that its limbs are within `GREATEST_LIMBS`. So nothing ever needs shrinking, and this arithmetic
//! has its own operations in place of [`Field`](super::Field)'s.
//!
//! `tools/assembly/fma.rs` generates the code for the products. It also proves that a product of small numbers
//! is exact and small. The proof assumes rounding to nearest, which Rust requires of every thread.

#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(target_family = "wasm", path = "relaxed_simd.rs")]
mod instructions;
#[cfg(test)]
mod tests;

#[cfg(target_family = "wasm")]
pub use instructions::allow_relaxed_simd;

use super::{Aligned, Radix, Words};
use crate::game::hash::{Fr, LocationId, modulus};
use ark_ff::{AdditiveGroup, Field as _, PrimeField};
use instructions::{exact_product_plus, fused};
use num_bigint::BigUint;
use std::array;

include!("../../../../assembly/doubles.rs");

const RADIX: Radix = Radix { bits: 51, limbs: 5 };
const BASE: f64 = (1_u64 << RADIX.bits) as f64;
/// The most small numbers that [`shrink`] accepts the sum of.
const MOST_TERMS: usize = 5;

/// How many cells the generated code handles at once.
const GROUP_LANES: usize = 8;
/// Groups take turns, so that one group starts while the other group finishes.
const GROUPS: usize = 2;

/// One number.
pub type Step = [f64; 5];
/// A number in each lane, with one row for each limb.
type Group = Aligned<[[f64; GROUP_LANES]; 5]>;
pub type Block = [Group; GROUPS];
/// For each limb of a number, the five limbs by which that limb is multiplied. Each is repeated four times.
type Table = Aligned<[[[f64; 4]; 5]; 5]>;

pub const ZERO: Block = [Aligned([[0.0; GROUP_LANES]; 5]); GROUPS];

/// A sum of `TERMS_IN_AN_ADDEND` small numbers, without carries.
#[derive(Clone, Copy)]
pub struct Addend<'a>(&'a Block);

/// Only [`Self::detect`] creates a value, so having a value proves that the processor has the instructions.
#[derive(Clone)]
pub struct Doubles {
    /// R, as an element.
    factor: Fr,
    /// What a unit in each limb adds to the value: 2^(51 i) / R.
    weights: [Fr; 5],
    /// Each weight divided by p, as the sum of two doubles. The sum is too low by less than 2^-104.
    fractions: [[f64; 2]; 5],
}

// SAFETY, for each call below: `self` exists only if `detect` found the instructions.
impl Doubles {
    pub const LANES: usize = GROUPS * GROUP_LANES;

    pub fn detect() -> Option<Self> {
        if !instructions::are_supported() {
            return None;
        }
        let power = |limbs: usize| Fr::from(1_u64 << RADIX.bits).pow([limbs as u64]);
        let inverse = power(4).inverse()?;
        let weights = array::from_fn(|limb| power(limb) * inverse);
        Some(Self { factor: power(4), weights, fractions: weights.map(fraction_of_p) })
    }

    /// A value's limbs. Unsigned digits are no larger than the sum of two small numbers.
    pub fn constant(&self, value: Fr) -> Step {
        let digits: [u64; 5] = RADIX.split(&(value * self.factor).into_bigint().0);
        unsafe { shrink(digits.map(|digit| digit as f64)) }
    }

    /// Builds a block. `value` gives the value for each lane.
    pub fn block(&self, value: impl Fn(usize) -> Fr) -> Block {
        let mut block = ZERO;
        for lane in 0..Self::LANES {
            set_lane(&mut block, lane, &self.constant(value(lane)));
        }
        block
    }

    /// a += sign * b, where the sign is 1 or -1.
    pub fn add_multiple(&self, a: &mut Block, sign: i8, b: &Block) {
        debug_assert_eq!(sign.abs(), 1);
        unsafe { add_multiple(a, sign.into(), b) }
    }

    /// result = the sum of the terms and the constant.
    pub fn sum<const TERMS: usize>(&self, result: &mut Block, terms: [&Block; TERMS], constant: &Step) {
        const { assert!(TERMS < MOST_TERMS) };
        unsafe { sum(result, terms, constant) }
    }

    /// Returns two addends, which it keeps in `space`: the sum of `shared` and `a`, and the sum of `shared`
    /// and the constant.
    pub fn addends<'a>(
        &self,
        space: &'a mut [Block; 2],
        shared: &[Block; TERMS_IN_AN_ADDEND - 1],
        a: &Block,
        constant: &Step,
    ) -> [Addend<'a>; 2] {
        unsafe { addends(space, shared, a, constant) };
        space.each_ref().map(Addend)
    }

    /// result = x^5. `powers` is scratch space.
    pub fn fifth_power(&self, result: &mut Block, x: &Block, powers: &mut [Block; 2]) {
        let fourths = self.fourth_power(x, powers);
        for group in 0..GROUPS {
            unsafe { instructions::multiply(&mut result[group], &fourths[group], &x[group]) };
        }
        self.finish(result);
    }

    /// sum += x^5 + step. `powers` is scratch space.
    pub fn add_fifth_power(&self, sum: &mut Block, x: &Block, step: &Step, powers: &mut [Block; 2]) {
        let fourths = self.fourth_power(x, powers);
        for group in 0..GROUPS {
            unsafe { instructions::multiply_add(&mut sum[group], &fourths[group], &x[group], step) };
        }
        self.finish(sum);
    }

    /// result = k * a + addend, where k is the multiplier of the table with this index.
    pub fn multiply_fixed_add(&self, result: &mut Block, table: usize, a: &Block, Addend(addend): Addend) {
        let table = &TABLES[table];
        for group in 0..GROUPS {
            unsafe { instructions::multiply_fixed_add(&mut result[group], &a[group], &addend[group], table) };
        }
        self.finish(result);
    }

    #[inline(always)]
    fn fourth_power<'a>(&self, x: &Block, [squares, fourths]: &'a mut [Block; 2]) -> &'a Block {
        for group in 0..GROUPS {
            unsafe { instructions::square(&mut squares[group], &x[group]) };
        }
        for group in 0..GROUPS {
            unsafe { instructions::square(&mut fourths[group], &squares[group]) };
        }
        fourths
    }

    #[inline(always)]
    fn finish(&self, result: &Block) {
        unsafe { instructions::finish_products() };
        debug_assert!(is_small(result), "a limb is too large");
    }

    /// Returns a bit for each lane whose id may be below the bound.
    pub fn candidates(&self, ids: &Block, bound: &Words) -> u64 {
        unsafe { candidates(ids, &self.fractions, bound) }
    }

    /// The id in one lane, or `None` if the lane's number is not small.
    pub fn id(&self, ids: &Block, index: usize) -> Option<LocationId> {
        let mut id = Fr::ZERO;
        for ((limb, greatest), weight) in lane(ids, index).into_iter().zip(GREATEST_LIMBS).zip(self.weights) {
            id += Fr::from(Some(limb as i64).filter(|_| limb.abs() <= greatest)?) * weight;
        }
        Some(id.into())
    }
}

#[inline(always)]
pub fn lane(block: &Block, lane: usize) -> Step {
    in_group(&block[lane / GROUP_LANES], lane % GROUP_LANES)
}

#[inline(always)]
pub fn set_lane(block: &mut Block, lane: usize, limbs: &Step) {
    set_in_group(&mut block[lane / GROUP_LANES], lane % GROUP_LANES, *limbs);
}

fn fraction_of_p(element: Fr) -> [f64; 2] {
    let bits: u128 = ((BigUint::from(element) << 104_u32) / modulus()).try_into().expect("it is below 2^104");
    [(bits >> 52) as f64 * 0.5_f64.powi(52), (bits % (1 << 52)) as f64 * 0.5_f64.powi(104)]
}

fn is_small(block: &Block) -> bool {
    let mut rows = block.iter().flat_map(|group| group.0.iter().zip(GREATEST_LIMBS));
    rows.all(|(row, greatest)| row.iter().fold(true, |all, limb| all & (limb.abs() <= greatest)))
}

#[inline(always)]
fn in_group(group: &Group, lane: usize) -> Step {
    let [a, b, c, d, e] = &group.0;
    [a[lane], b[lane], c[lane], d[lane], e[lane]]
}

#[inline(always)]
fn set_in_group(group: &mut Group, lane: usize, limbs: Step) {
    for (row, limb) in group.0.iter_mut().zip(limbs) {
        row[lane] = limb;
    }
}

/// Makes a small number from the sum of up to [`MOST_TERMS`] small numbers.
///
/// Such a sum is less than 4.6p, so the quotient is at most 5. p's four lower limbs are within 2^49, so no limb
/// exceeds 7.5 * 2^50 + 9, which a double holds exactly. The carries leave four limbs within 2^50, and add at
/// most 4 to a top limb that was within half of p's.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
unsafe fn shrink(mut limbs: Step) -> Step {
    let quotient = (limbs[4] * (1.0 / P[4])).round_ties_even();
    for i in 0..5 {
        limbs[i] = exact_product_plus(quotient, -P[i], limbs[i]);
    }
    for i in 0..4 {
        let carry = (limbs[i] / BASE).round_ties_even();
        limbs[i] = exact_product_plus(carry, -BASE, limbs[i]);
        limbs[i + 1] += carry;
    }
    limbs
}

// The compiler vectorises the loops over lanes in the functions below.

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
unsafe fn add_multiple(a: &mut Block, sign: f64, b: &Block) {
    for (a, b) in a.iter_mut().zip(b) {
        for lane in 0..GROUP_LANES {
            let mut sum = in_group(a, lane);
            for (limb, other) in sum.iter_mut().zip(in_group(b, lane)) {
                *limb = exact_product_plus(sign, other, *limb);
            }
            set_in_group(a, lane, unsafe { shrink(sum) });
        }
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
unsafe fn sum<const TERMS: usize>(result: &mut Block, terms: [&Block; TERMS], constant: &Step) {
    for (group, result) in result.iter_mut().enumerate() {
        for lane in 0..GROUP_LANES {
            let mut sum = *constant;
            for term in terms {
                for (limb, other) in sum.iter_mut().zip(in_group(&term[group], lane)) {
                    *limb += other;
                }
            }
            set_in_group(result, lane, unsafe { shrink(sum) });
        }
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
unsafe fn addends(
    [with_a, with_constant]: &mut [Block; 2],
    [b, c, d]: &[Block; 3],
    a: &Block,
    constant: &Step,
) {
    for group in 0..GROUPS {
        for (limb, constant) in constant.iter().enumerate() {
            for lane in 0..GROUP_LANES {
                let at = |block: &Block| block[group].0[limb][lane];
                let shared = at(b) + at(c) + at(d);
                with_a[group].0[limb][lane] = shared + at(a);
                with_constant[group].0[limb][lane] = shared + constant;
            }
        }
    }
}

/// An id divided by p equals the sum of its limbs times their fractions, modulo 1. So the id can be compared
/// with the bound without being reduced.
///
/// Each limb's fraction adds less than 2^-53 of error. There are 16 roundings of numbers below 4, and each
/// adds at most 2^-52. The bound divided by p has an error below 2^-50. The margin is over 100 times the
/// total of these errors. An id just above 0 is therefore still a candidate, even if its estimate falls just
/// below 0.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
#[cfg_attr(target_family = "wasm", target_feature(enable = "relaxed-simd"))]
unsafe fn candidates(ids: &Block, fractions: &[[f64; 2]; 5], bound: &Words) -> u64 {
    const MARGIN: f64 = 1.0 / (1_u64 << 40) as f64;
    let limit = bound[3] as f64 / Fr::MODULUS.0[3] as f64 + 2.0 * MARGIN;
    let mut shares = [[0.0; GROUP_LANES]; GROUPS];
    for (shares, group) in shares.iter_mut().zip(ids) {
        for (lane, share) in shares.iter_mut().enumerate() {
            let mut sum = MARGIN;
            for (limb, &[high, low]) in in_group(group, lane).into_iter().zip(fractions) {
                let whole = (limb * high).round_ties_even();
                sum += fused(limb, low, fused(limb, high, -whole));
            }
            *share = sum - sum.floor();
        }
    }
    let lanes = shares.as_flattened().iter().enumerate();
    lanes.fold(0, |bits, (lane, &share)| bits | u64::from(share <= limit) << lane)
}
