//! Arithmetic in plain Rust, for any processor. A number has four limbs of 64 bits, so R = 2^256 and R / p >
//! 5.29.
//!
//! There is so little room above p that every sum is immediately shrunk to below 1.17p. A product is reduced
//! to less than ab / R + 3.05p, with no final subtraction. The square, fourth power and fifth power of a sum
//! are therefore below 3.31p, 5.13p and 4.19p, which are all below R. More limbs would leave more room, but
//! their extra multiplications cost more than the shrinking does.

use super::{Field, Headroom, Radix, Words};
use std::array;

const RADIX: Radix = Radix { bits: 64, limbs: 4 };
const P: Number = RADIX.modulus();
/// Reduction removes each of the three lowest limbs, and adds that limb times its constant here, starting at
/// the fourth limb. The three constants add up to less than 2.05p.
const JUMPS: [Number; 3] = [RADIX.limb_inverse(3), RADIX.limb_inverse(2), RADIX.limb_inverse(1)];

type Number = [u64; 4];

/// A table for shrinking a sum, indexed by the sum's carry and its top five bits. Each entry is -kp modulo R,
/// where kp is the greatest multiple of p that is certainly no larger than the sum. Adding the entry leaves
/// less than p + 2^251 + 2^196, which is below 1.17p.
pub(in crate::kernel) static SHRINK: [Number; 64] = {
    let mut table = [[0; 4]; 64];
    let mut top = 0;
    while top < 64 {
        let multiple = ((top as i128) << 59) / (P[3] as i128 + 1);
        let mut carry = 0;
        let mut limb = 0;
        while limb < 4 {
            carry -= multiple * P[limb] as i128;
            table[top][limb] = carry as u64;
            carry >>= 64;
            limb += 1;
        }
        top += 1;
    }
    table
};

/// Works on `LANES` numbers in turn, so that the processor can multiply one number while another waits for
/// its carries.
#[derive(Clone, Copy)]
pub struct Portable<const LANES: usize = 8> {
    /// [`JUMPS`], read through a pointer. Each immediate constant would cost an instruction and a register.
    jumps: &'static [Number; 3],
}

impl<const LANES: usize> Field for Portable<LANES> {
    const RADIX: Radix = RADIX;
    const LANES: usize = LANES;
    const HEADROOM: Headroom = Headroom {
        capacity: 5.29,
        factor: 5.29,
        product_excess: 3.05,
        fixed_product: 5.0,
        shrunk: 1.17,
        shrinks_every_sum: true,
    };

    type Limbs = Number;
    type Number = [Number; LANES];
    type Multiplier = [Number; 4];

    fn detect() -> Option<Self> {
        Some(Self { jumps: &JUMPS })
    }

    fn multiplier(self, table: &[Words]) -> Self::Multiplier {
        array::from_fn(|entry| table[entry])
    }

    #[inline(always)]
    fn zero(self) -> Self::Number {
        [[0; 4]; LANES]
    }

    #[inline(always)]
    fn lane(number: &Self::Number, lane: usize) -> Number {
        number[lane]
    }

    #[inline(always)]
    fn set_lane(number: &mut Self::Number, lane: usize, limbs: &Number) {
        number[lane] = *limbs;
    }

    #[inline(always)]
    fn sum<const TERMS: usize>(self, result: &mut Self::Number, terms: [&Self::Number; TERMS]) {
        for lane in 0..LANES {
            result[lane] =
                terms[1..].iter().fold(terms[0][lane], |sum, term| add_and_shrink(&sum, &term[lane]));
        }
    }

    #[inline(always)]
    fn add_constant(self, a: &mut Self::Number, constant: &Number) {
        for a in a {
            *a = add_and_shrink(a, constant);
        }
    }

    #[inline(always)]
    fn square(self, result: &mut Self::Number, a: &Self::Number) {
        for lane in 0..LANES {
            result[lane] = reduce(square(&a[lane]), self.jumps);
        }
    }

    #[inline(always)]
    fn multiply(self, a: &mut Self::Number, b: &Self::Number) {
        for lane in 0..LANES {
            a[lane] = reduce(multiply(&a[lane], &b[lane]), self.jumps);
        }
    }

    #[inline(always)]
    fn multiply_add(self, sum: &mut Self::Number, a: &Self::Number, b: &Self::Number, constant: &Number) {
        for lane in 0..LANES {
            let product = reduce(multiply(&a[lane], &b[lane]), self.jumps);
            let (addend, overflowed) = add(&sum[lane], constant);
            debug_assert!(!overflowed, "a number has outgrown its limbs");
            sum[lane] = add_and_shrink(&addend, &product);
        }
    }

    #[inline(always)]
    fn multiply_fixed_add(self, a: &mut Self::Number, table: &[Number; 4], addend: &Self::Number) {
        for lane in 0..LANES {
            a[lane] = add_and_shrink(&multiply_fixed(&a[lane], table), &addend[lane]);
        }
    }

    #[inline(always)]
    fn shrink(self, a: &mut Self::Number) {
        self.add_constant(a, &[0; 4]);
    }

    #[inline(always)]
    fn unscale(self, a: &mut Self::Number) {
        for number in a.iter_mut() {
            let mut t = [0; 8];
            t[..4].copy_from_slice(number);
            *number = reduce(t, self.jumps);
        }
        self.shrink(a);
    }
}

/// The sum modulo p, below 1.17p.
#[inline(always)]
fn add_and_shrink(a: &Number, b: &Number) -> Number {
    let (sum, carry) = add(a, b);
    add(&sum, &SHRINK[usize::from(carry) << 5 | (sum[3] >> 59) as usize]).0
}

/// The sum modulo R, and its carry.
#[inline(always)]
fn add(a: &Number, b: &Number) -> (Number, bool) {
    let mut sum = [0; 4];
    let mut carry = false;
    for i in 0..4 {
        (sum[i], carry) = a[i].carrying_add(b[i], carry);
    }
    (sum, carry)
}

#[inline(always)]
fn multiply(a: &Number, b: &Number) -> [u64; 8] {
    let mut t = [0; 8];
    for i in 0..4 {
        let sum = add_row([t[i], t[i + 1], t[i + 2], t[i + 3]], a[i], b);
        t[i..i + 5].copy_from_slice(&sum);
    }
    t
}

/// Each of the four limbs adds less than p to the product, and the Montgomery step adds less than p.
#[inline(always)]
fn multiply_fixed(a: &Number, table: &[Number; 4]) -> Number {
    let mut low = [0; 4];
    let mut top = 0;
    for i in 0..4 {
        let [w, x, y, z, carry] = add_row(low, a[i], &table[i]);
        low = [w, x, y, z];
        top += carry;
    }
    montgomery_step(low, top)
}

/// sum + factor * b.
#[inline(always)]
fn add_row(sum: Number, factor: u64, b: &Number) -> [u64; 5] {
    let mut row = [0; 5];
    for i in 0..4 {
        (row[i], row[4]) = factor.carrying_mul_add(b[i], sum[i], row[4]);
    }
    row
}

#[inline(always)]
fn square(a: &Number) -> [u64; 8] {
    let mut t = [0; 8];
    for i in 0..3 {
        let mut carry = 0;
        for j in i + 1..4 {
            (t[i + j], carry) = a[i].carrying_mul_add(a[j], t[i + j], carry);
        }
        t[i + 4] = carry;
    }
    let mut carry = false;
    for limb in &mut t[1..] {
        (*limb, carry) = limb.carrying_add(*limb, carry);
    }
    let diagonal = a.map(|limb| limb.carrying_mul(limb, 0));
    let mut carry = false;
    for (i, (low, high)) in diagonal.into_iter().enumerate() {
        (t[2 * i], carry) = t[2 * i].carrying_add(low, carry);
        (t[2 * i + 1], carry) = t[2 * i + 1].carrying_add(high, carry);
    }
    t
}

/// Returns t / R modulo p, below t / R + 3.05p. The three lowest limbs are moved up to the fourth limb with
/// [`JUMPS`], and one Montgomery step then clears the fourth limb.
#[inline(always)]
fn reduce(t: [u64; 8], jumps: &[Number; 3]) -> Number {
    let mut low = [0; 4];
    let mut carry = 0;
    for j in 0..4 {
        let mut column = carry + u128::from(t[3 + j]);
        let mut overflows = 0;
        let mut weight = 0;
        for i in 0..3 {
            let (sum, overflow) = column.overflowing_add(u128::from(t[i]) * u128::from(jumps[i][j]));
            // The column starts below 2^66, so small constants cannot overflow it. The compiler evaluates
            // this condition, and leaves out the carries that cannot happen.
            weight += u128::from(JUMPS[i][j]);
            overflows += u64::from(overflow && weight > (1 << 64) - 4);
            column = sum;
        }
        low[j] = column as u64;
        carry = column >> 64 | u128::from(overflows) << 64;
    }
    montgomery_step(low, t[7] + carry as u64)
}

/// Adds the multiple of p that clears the lowest of five limbs, and returns the other four limbs. In debug
/// builds, panics if those limbs overflow.
#[inline(always)]
fn montgomery_step(low: Number, top: u64) -> Number {
    let [_, a, b, c, high] = add_row(low, low[0].wrapping_mul(RADIX.minus_inverse()), &P);
    [a, b, c, top + high]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::hash::Fr;
    use ark_ff::PrimeField;

    #[test]
    fn reduction_carries_with_every_limb_at_either_extreme() {
        let value = |limbs: &[u64]| {
            Fr::from_le_bytes_mod_order(&limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>())
        };
        for full in 0..128 {
            let t = array::from_fn(|i| if full >> i & 1 == 1 { u64::MAX } else { 0 });
            assert_eq!(value(&reduce(t, &JUMPS)) * RADIX.factor(), value(&t));
        }
    }

    #[test]
    fn the_constants_agree_with_the_stated_headroom() {
        let in_multiples_of_p = |top_limb: u64| top_limb as f64 / P[3] as f64;
        let jumps: f64 = JUMPS.iter().map(|jump| in_multiples_of_p(jump[3])).sum();
        assert!(1.0001 + jumps < <Portable>::HEADROOM.product_excess);
        assert!(1.0001 + in_multiples_of_p(1 << 59) < <Portable>::HEADROOM.shrunk);
    }
}
