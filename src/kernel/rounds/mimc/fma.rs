//! MiMC in AVX2's double-precision numbers. With fused multiply-add, these multiply 51 bits by 51 bits
//! exactly.
//!
//! A number is five signed limbs of 51 bits, in Montgomery form with R = 2^204. Every number is small, which
//! here means that its limbs are within [`GREATEST_LIMBS`]. `tools/assembly/fma.rs` generates the assembly
//! for the products. It also proves that a product of small numbers is exact and small. The proof assumes
//! rounding to nearest, which Rust requires of every thread.

use super::{Lanes, lanes::Aligned};
use crate::{
    game::hash::{Fr, LocationId, Mimc, modulus},
    kernel::field::{Radix, Words},
};
use ark_ff::{AdditiveGroup, Field as _, PrimeField};
use num_bigint::BigUint;
use std::array;

include!("../../../../assembly/fma.rs");

const RADIX: Radix = Radix { bits: 51, limbs: 5 };
const BASE: f64 = (1_u64 << RADIX.bits) as f64;
/// p's limbs, from 0 to 2^51.
const P: [u64; 5] = RADIX.modulus();

/// How many cells the assembly handles at once.
const GROUP_LANES: usize = 8;
/// Groups take turns, so that one group starts while the other group finishes.
const GROUPS: usize = 2;

/// One number.
type Limbs = [f64; 5];
type Step = Limbs;
/// One row for each limb.
type Group = Aligned<[[f64; GROUP_LANES]; 5]>;
type Block = [Group; GROUPS];

#[derive(Clone)]
pub struct Fma {
    /// R, as an element.
    factor: Fr,
    /// What a unit in each limb adds to the value: 2^(51 i) / R.
    weights: [Fr; 5],
    /// Each weight divided by p, as the sum of two doubles. The sum is too low by less than 2^-104.
    fractions: [[f64; 2]; 5],
}

// SAFETY, for each call below: `self` exists only if `detect` found the features.
impl Lanes for Fma {
    const COUNT: usize = GROUPS * GROUP_LANES;
    const ROUNDS_BETWEEN_SHRINKS: usize = Mimc::FULL_ROUNDS;

    type Block = Block;
    type Step = Step;

    fn detect() -> Option<Self> {
        if !is_x86_feature_detected!("avx2") || !is_x86_feature_detected!("fma") {
            return None;
        }
        let power = |limbs: usize| Fr::from(1_u64 << RADIX.bits).pow([limbs as u64]);
        let inverse = power(4).inverse()?;
        let weights = array::from_fn(|limb| power(limb) * inverse);
        Some(Self { factor: power(4), weights, fractions: weights.map(fraction_of_p) })
    }

    fn step(&self, value: Fr) -> Step {
        let digits: [u64; 5] = RADIX.split(&(value * self.factor).into_bigint().0);
        unsafe { shrink_one(digits.map(|digit| digit as f64)) }
    }

    fn block(&self, value: impl Fn(usize) -> Fr) -> Block {
        let mut block = [Aligned([[0.0; GROUP_LANES]; 5]); GROUPS];
        for lane in 0..Self::COUNT {
            set_lane(&mut block[lane / GROUP_LANES], lane % GROUP_LANES, self.step(value(lane)));
        }
        block
    }

    fn add(&self, a: &mut Block, b: &Block) {
        unsafe { add_multiple(a, 1.0, b) }
    }

    fn subtract(&self, a: &mut Block, b: &Block) {
        unsafe { add_multiple(a, -1.0, b) }
    }

    fn round(&self, previous: &mut Block, current: &Block, step: &Step, powers: &mut [Block; 2]) {
        let [squares, fourths] = powers;
        for group in 0..GROUPS {
            unsafe { square(&mut squares[group], &current[group]) };
        }
        for group in 0..GROUPS {
            unsafe { square(&mut fourths[group], &squares[group]) };
        }
        for group in 0..GROUPS {
            unsafe { multiply_add(&mut previous[group], &fourths[group], &current[group], step) };
        }
        // The compiler cannot see that the assembly used the vectors' upper halves. Unless those halves are
        // cleared, they slow down other code.
        unsafe { std::arch::x86_64::_mm256_zeroupper() };
        debug_assert!(
            [squares, fourths, previous].iter().all(|block| is_small(block)),
            "a limb is too large"
        );
    }

    fn shrink(&self, _: &mut Block) {}

    fn candidates(&self, ids: &mut Block, bound: &Words) -> u64 {
        unsafe { candidates(ids, &self.fractions, bound) }
    }

    fn id(&self, ids: &Block, lane: usize) -> Option<LocationId> {
        let limbs = get_lane(&ids[lane / GROUP_LANES], lane % GROUP_LANES);
        let mut id = Fr::ZERO;
        for ((limb, greatest), weight) in limbs.into_iter().zip(GREATEST_LIMBS).zip(self.weights) {
            id += Fr::from(Some(limb as i64).filter(|_| limb.abs() <= greatest)?) * weight;
        }
        Some(id.into())
    }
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
fn get_lane(group: &Group, lane: usize) -> Limbs {
    let [a, b, c, d, e] = &group.0;
    [a[lane], b[lane], c[lane], d[lane], e[lane]]
}

#[inline(always)]
fn set_lane(group: &mut Group, lane: usize, limbs: Limbs) {
    for (row, limb) in group.0.iter_mut().zip(limbs) {
        row[lane] = limb;
    }
}

/// Shrinks a number whose limbs are within 2^51 + 2, and whose top limb is within twice its limit.
///
/// Such a number is less than 1.9p, so the quotient is at most 2. No limb then exceeds 3 * 2^51 + 5, which a
/// double holds exactly. The carries leave four limbs within 2^50, and add at most 3 to the top limb of a
/// number that was within p / 2.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn shrink_one(mut limbs: Limbs) -> Limbs {
    let quotient = (limbs[4] * (1.0 / P[4] as f64)).round_ties_even();
    for i in 0..5 {
        limbs[i] = quotient.mul_add(-(P[i] as f64), limbs[i]);
    }
    for i in 0..4 {
        let carry = (limbs[i] / BASE).round_ties_even();
        limbs[i] = carry.mul_add(-BASE, limbs[i]);
        limbs[i + 1] += carry;
    }
    limbs
}

/// a += sign * b. The compiler vectorises this loop over lanes, and also the loop in `candidates`.
#[target_feature(enable = "avx2,fma")]
fn add_multiple(a: &mut Block, sign: f64, b: &Block) {
    for (a, b) in a.iter_mut().zip(b) {
        for lane in 0..GROUP_LANES {
            let mut sum = get_lane(a, lane);
            for (limb, other) in sum.iter_mut().zip(get_lane(b, lane)) {
                *limb = sign.mul_add(other, *limb);
            }
            set_lane(a, lane, shrink_one(sum));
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
#[target_feature(enable = "avx2,fma")]
fn candidates(ids: &Block, fractions: &[[f64; 2]; 5], bound: &Words) -> u64 {
    const MARGIN: f64 = 1.0 / (1_u64 << 40) as f64;
    let limit = bound[3] as f64 / Fr::MODULUS.0[3] as f64 + 2.0 * MARGIN;
    let mut shares = [[0.0; GROUP_LANES]; GROUPS];
    for (shares, group) in shares.iter_mut().zip(ids) {
        for (lane, share) in shares.iter_mut().enumerate() {
            let mut sum = MARGIN;
            for (limb, &[high, low]) in get_lane(group, lane).into_iter().zip(fractions) {
                let whole = (limb * high).round_ties_even();
                sum += limb.mul_add(low, limb.mul_add(high, -whole));
            }
            *share = sum - sum.floor();
        }
    }
    let lanes = shares.as_flattened().iter().enumerate();
    lanes.fold(0, |bits, (lane, &share)| bits | u64::from(share <= limit) << lane)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, seq::IndexedRandom};
    use rand_pcg::Pcg32;

    /// A number with its limbs at their limits. Ordinary numbers never reach all the limits at once.
    fn extreme(random: &mut Pcg32) -> Limbs {
        let sign = *[1.0, -1.0].choose(random).unwrap();
        let is_mixed = random.random_bool(0.5);
        GREATEST_LIMBS.map(|greatest| {
            let near = greatest - f64::from(random.random_range(0..1 << 28));
            let magnitude = *[greatest, greatest, greatest - 1.0, near, near, 0.0].choose(random).unwrap();
            if is_mixed && random.random_bool(0.5) { -sign * magnitude } else { sign * magnitude }
        })
    }

    #[test]
    fn every_operation_is_exact_with_limbs_at_their_limits() {
        let Some(fma) = Fma::detect() else { return };
        let mut random = Pcg32::seed_from_u64(1);
        let value = |limbs: Limbs| -> Fr {
            limbs.iter().zip(fma.weights).map(|(&l, w)| Fr::from(l as i64) * w).sum()
        };
        for _ in 0..20_000 {
            let [a, b, c] = [(); 3].map(|()| {
                let mut group = Aligned([[0.0; GROUP_LANES]; 5]);
                (0..GROUP_LANES).for_each(|lane| set_lane(&mut group, lane, extreme(&mut random)));
                [group; GROUPS]
            });
            let step = extreme(&mut random);
            let mut results = [c; 4];
            // SAFETY: `detect` found the features.
            unsafe {
                square(&mut results[0][0], &a[0]);
                multiply_add(&mut results[1][0], &a[0], &b[0], &step);
            }
            fma.add(&mut results[2], &a);
            fma.subtract(&mut results[3], &a);
            assert!(results.iter().all(is_small));
            for lane in 0..GROUP_LANES {
                let at = |block: Block| value(get_lane(&block[0], lane));
                let [a, b, c] = [a, b, c].map(at);
                assert_eq!(results.map(at), [a * a, c + a * b + value(step), c + a, c - a]);
            }
        }
    }
}
