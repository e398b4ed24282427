//! Plain Rust for any processor: four limbs of 64 bits, so R = 2^256 and R / p > 5.29.
//!
//! A product reduces to less than ab / R + 3.05p, with no final subtraction. The state is kept below
//! 1.17p, so its square, fourth and fifth powers are below 3.31p, 5.13p and 4.19p, and all fit in R.

use super::{Arithmetic, Block, get_lane, set_lane};
use crate::kernel::{KernelName, Radix};
use std::array;

const RADIX: Radix = Radix { bits: 64, limbs: 4 };
const P: Number = RADIX.modulus();
/// What a unit in each of the three lowest limbs is worth in the fourth. They sum to less than 2.05p.
const JUMPS: [Number; 3] = [RADIX.limb_inverse(3), RADIX.limb_inverse(2), RADIX.limb_inverse(1)];

/// Hashes in flight, so that one multiplies while another waits for its carries.
const LANES: usize = 8;

type Number = [u64; 4];

/// For each value of a sum's carry and top five bits, minus the greatest multiple of p that is sure
/// to fit, modulo R. Adding that leaves less than p + 2^251 + 2^196, which is below 1.17p.
static SHRINK: [Number; 64] = {
    let mut table = [[0; 4]; 64];
    let mut top = 0;
    while top < 64 {
        let multiple = ((top as i128) << 59) / (P[3] as i128 + 1);
        let (mut limb, mut carry) = (0, 0);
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

pub fn arithmetic() -> Arithmetic<4, LANES> {
    Arithmetic { name: KernelName::Portable, radix: RADIX, add: add_blocks, rounds, unscale }
}

fn add_blocks(sum: &mut Block<4, LANES>, term: &Block<4, LANES>) {
    for lane in 0..LANES {
        set_lane(sum, lane, &add_and_shrink(&get_lane(sum, lane), &get_lane(term, lane)));
    }
}

fn rounds(state: &mut [Block<4, LANES>; 2], steps: &[Number]) {
    let [mut previous, mut current] =
        state.map(|block| array::from_fn::<_, LANES, _>(|lane| get_lane(&block, lane)));
    for step in steps {
        let mut powers = current;
        for _ in 0..2 {
            for power in &mut powers {
                *power = reduce(square(power));
            }
        }
        for lane in 0..LANES {
            let fifth = reduce(multiply(&powers[lane], &current[lane]));
            let next = add_and_shrink(&add(&previous[lane], step).0, &fifth);
            (previous[lane], current[lane]) = (current[lane], next);
        }
    }
    for lane in 0..LANES {
        set_lane(&mut state[0], lane, &previous[lane]);
        set_lane(&mut state[1], lane, &current[lane]);
    }
}

fn unscale(block: &mut Block<4, LANES>) {
    for lane in 0..LANES {
        let [a, b, c, d] = get_lane(block, lane);
        set_lane(block, lane, &add_and_shrink(&reduce([a, b, c, d, 0, 0, 0, 0]), &[0; 4]));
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
    let (mut sum, mut carry) = ([0; 4], false);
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

/// Returns t / R modulo p, below t / R + 3.05p. The three lowest limbs jump to the fourth, each by its
/// own constant, and one step of Montgomery's clears that.
#[inline(always)]
fn reduce(t: [u64; 8]) -> Number {
    let (mut low, mut carry) = ([0; 4], 0);
    for j in 0..4 {
        let (mut column, mut overflows, mut weight) = (carry + u128::from(t[3 + j]), 0, 0);
        for i in 0..3 {
            let (sum, overflow) = column.overflowing_add(u128::from(t[i]) * u128::from(JUMPS[i][j]));
            // The column starts below 2^66, so small constants cannot overflow it. The compiler
            // settles this test, and drops their carries.
            weight += u128::from(JUMPS[i][j]);
            overflows += u64::from(overflow && weight > (1 << 64) - 4);
            column = sum;
        }
        (low[j], carry) = (column as u64, column >> 64 | u128::from(overflows) << 64);
    }
    let [_, a, b, c, high] = add_row(low, low[0].wrapping_mul(RADIX.minus_inverse()), &P);
    [a, b, c, t[7] + carry as u64 + high]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::Fr;
    use ark_ff::PrimeField;

    #[test]
    fn reduction_carries_with_every_limb_at_either_extreme() {
        let value = |limbs: &[u64]| {
            Fr::from_le_bytes_mod_order(&limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>())
        };
        for full in 0..128 {
            let t = array::from_fn(|i| if full >> i & 1 == 1 { u64::MAX } else { 0 });
            assert_eq!(value(&reduce(t)) * RADIX.factor(), value(&t));
        }
    }

    /// Follows the worst case, in multiples of p.
    #[test]
    fn every_power_fits_in_four_limbs() {
        let size = |top_limb: u64| top_limb as f64 / P[3] as f64;
        let (r, state) = (size(u64::MAX), 1.001 + size(1 << 59));
        let added = 1.001 + JUMPS.iter().map(|jump| size(jump[3])).sum::<f64>();
        let product = |a: f64, b: f64| a * b / r + added;
        let square = product(state, state);
        let fourth = product(square, square);
        assert!(square.max(fourth).max(product(fourth, state)) < r);
    }
}
