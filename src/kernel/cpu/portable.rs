//! Plain Rust for any processor: four limbs of 64 bits, so R = 2^256 and R / p > 5.29.
//!
//! A product reduces to less than ab / R + p, with no final subtraction. The state is below 1.2p
//! after a round, and below 2.2p once y is added. From 2.2p the square is below 1.92p, and the
//! fourth and fifth powers below 1.71p, so a round's sum is below 2.2p + p + 1.71p < R.

use super::{Arithmetic, Block, get_lane, set_lane};
use crate::kernel::{KernelName, Radix};
use std::array;

const RADIX: Radix = Radix { bits: 64, limbs: 4 };
const P: Number = RADIX.modulus();

/// Hashes in flight, so that one multiplies while another waits for its carries.
const LANES: usize = 3;

type Number = [u64; 4];

/// For each value of a number's top five bits, R less the greatest multiple of p that is sure to
/// fit. Adding that, modulo R, leaves less than p + 2^251, which is below 1.2p.
static SHRINK: [Number; 32] = {
    let mut table = [[0; 4]; 32];
    let mut top = 0;
    while top < 32 {
        let multiple = (((top as u64) << 59) / (P[3] + 1)) as i128;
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
        set_lane(sum, lane, &add(&get_lane(sum, lane), &get_lane(term, lane)));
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
            let sum = add(&add(&previous[lane], step), &fifth);
            previous[lane] = current[lane];
            current[lane] = add(&sum, &SHRINK[(sum[3] >> 59) as usize]);
        }
    }
    for lane in 0..LANES {
        set_lane(&mut state[0], lane, &previous[lane]);
        set_lane(&mut state[1], lane, &current[lane]);
    }
}

/// A number over R is below 1, so the result is at most p.
fn unscale(block: &mut Block<4, LANES>) {
    for lane in 0..LANES {
        let [a, b, c, d] = get_lane(block, lane);
        set_lane(block, lane, &reduce([a, b, c, d, 0, 0, 0, 0]));
    }
}

/// The sum modulo R.
#[inline(always)]
fn add(a: &Number, b: &Number) -> Number {
    let (mut sum, mut carry) = ([0; 4], false);
    for i in 0..4 {
        (sum[i], carry) = a[i].carrying_add(b[i], carry);
    }
    sum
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

/// sum + factor * b. The multiplications come first, so that none breaks a chain of carries.
#[inline(always)]
fn add_row(sum: Number, factor: u64, b: &Number) -> [u64; 5] {
    let products = b.map(|limb| factor.carrying_mul(limb, 0));
    let (mut row, mut carry) = ([products[0].0, 0, 0, 0, products[3].1], false);
    for i in 1..4 {
        (row[i], carry) = products[i].0.carrying_add(products[i - 1].1, carry);
    }
    row[4] += u64::from(carry);
    let mut carry = false;
    for i in 0..4 {
        (row[i], carry) = row[i].carrying_add(sum[i], carry);
    }
    row[4] += u64::from(carry);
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

/// Montgomery's reduction of the low half, which gives at most p, plus the high half.
#[inline(always)]
fn reduce(t: [u64; 8]) -> Number {
    let mut low = [t[0], t[1], t[2], t[3]];
    for _ in 0..4 {
        [_, low[0], low[1], low[2], low[3]] = add_row(low, low[0].wrapping_mul(RADIX.minus_inverse()), &P);
    }
    add(&low, &[t[4], t[5], t[6], t[7]])
}
