//! Arithmetic with IFMA, x86's 52-bit multiply-add. A number has five limbs of 52 bits, so R = 2^260 and R /
//! p > 84.
//!
//! Every number is below R, and the low 52 bits of each limb are that limb's digit. The multiply instruction
//! reads only those bits, so the higher bits need not be cleared after they have been carried to the next
//! limb. No accumulator adds more than 32 terms, each below 2^52, so no accumulator overflows.
//!
//! The arithmetic is generic over [`Vector`]. The same source therefore runs on the real instructions and on
//! a software [`Model`] of them, which any processor can test.

mod vector;

#[cfg(target_arch = "x86_64")]
pub use vector::{Avx512, Avx512Vl, AvxIfma};
pub use vector::{Model, Vector};

use super::{Field, Headroom, Radix, Words};
use std::{array, hint::black_box, marker::PhantomData, ops::Range};

const RADIX: Radix = Radix { bits: 52, limbs: 5 };
const P: [u64; 5] = RADIX.modulus();
const MINUS_P: [u64; 5] = RADIX.minus_modulus();
/// 2^-52 modulo p, which is below p / 8.
const RHO: [u64; 5] = RADIX.limb_inverse(1);

/// How many vectors have their instructions interleaved, to hide the latency of multiplying. With more
/// vectors, values would spill from registers to memory.
const WAYS: usize = 2;
/// How many groups of `WAYS` vectors take turns. While one group waits for its carries, the other group
/// multiplies.
const GROUPS: usize = 2;

/// One limb of every number in a group.
type Limb<V> = [V; WAYS];
type Digits<V> = [Limb<V>; 5];

#[derive(Clone, Copy)]
pub struct Ifma<V>(PhantomData<V>);

/// The indices of the groups, with their count hidden from the compiler. If the compiler unrolled the loop,
/// it would mix the groups' instructions, and the groups would compete for registers.
#[inline(always)]
fn groups() -> Range<usize> {
    0..black_box(GROUPS).min(GROUPS)
}

impl<V: Vector> Field for Ifma<V> {
    const RADIX: Radix = RADIX;
    const LANES: usize = V::LANES * WAYS * GROUPS;
    const HEADROOM: Headroom = Headroom {
        capacity: 84.0,
        factor: 84.0,
        product_excess: 1.125,
        fixed_product: 6.0,
        shrunk: 2.0,
        shrinks_every_sum: false,
    };

    type Limbs = [u64; 5];
    type Number = [Digits<V>; GROUPS];
    type Multiplier = [[u64; 5]; 5];

    fn detect() -> Option<Self> {
        V::is_supported().then_some(Self(PhantomData))
    }

    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: `self` exists only if `detect` found the instructions.
        unsafe { V::enable(work) }
    }

    fn multiplier(self, table: &[Words]) -> Self::Multiplier {
        array::from_fn(|entry| Self::limbs(table[entry]))
    }

    #[inline(always)]
    fn zero(self) -> Self::Number {
        [[splat(0); 5]; GROUPS]
    }

    #[inline(always)]
    fn lane(number: &Self::Number, lane: usize) -> [u64; 5] {
        let vector = lane / V::LANES;
        array::from_fn(|i| number[vector / WAYS][i][vector % WAYS].lanes()[lane % V::LANES] & RADIX.mask())
    }

    #[inline(always)]
    fn set_lane(number: &mut Self::Number, lane: usize, limbs: &[u64; 5]) {
        let vector = lane / V::LANES;
        for (vectors, &limb) in number[vector / WAYS].iter_mut().zip(limbs) {
            vectors[vector % WAYS].lanes_mut()[lane % V::LANES] = limb;
        }
    }

    #[inline(always)]
    fn sum<const TERMS: usize>(self, result: &mut Self::Number, terms: [&Self::Number; TERMS]) {
        for group in groups() {
            let mut t: Digits<V> = digits(&terms[0][group]);
            for term in &terms[1..] {
                for i in 0..5 {
                    t[i] = add(t[i], digit(term[group][i]));
                }
            }
            result[group] = checked(carry(t));
        }
    }

    #[inline(always)]
    fn add_constant(self, a: &mut Self::Number, constant: &[u64; 5]) {
        for group in groups() {
            a[group] = checked(carry(digits_plus(&a[group], constant)));
        }
    }

    #[inline(always)]
    fn square(self, result: &mut Self::Number, a: &Self::Number) {
        for group in groups() {
            result[group] = reduce(square(&a[group]));
        }
    }

    #[inline(always)]
    fn multiply(self, a: &mut Self::Number, b: &Self::Number) {
        for group in groups() {
            a[group] = reduce(multiply_add(&a[group], &b[group], [splat(0); 10]));
        }
    }

    #[inline(always)]
    fn multiply_add(self, sum: &mut Self::Number, a: &Self::Number, b: &Self::Number, constant: &[u64; 5]) {
        for group in groups() {
            let mut t = [splat(0); 10];
            t[5..].copy_from_slice(&digits_plus(&sum[group], constant));
            sum[group] = reduce(multiply_add(&a[group], &b[group], t));
        }
    }

    /// Each of the five digits adds less than p to the product, and the Montgomery step adds less than p.
    #[inline(always)]
    fn multiply_fixed_add(self, a: &mut Self::Number, table: &[[u64; 5]; 5], addend: &Self::Number) {
        for group in groups() {
            let mut t = [splat(0); 6];
            t[1..].copy_from_slice(&digits::<V, 5>(&addend[group]));
            for i in 0..5 {
                add_row(&mut t, 0, a[group][i], &table[i]);
            }
            a[group] = montgomery_step(&mut t, 0);
        }
    }

    /// Subtracts q * p, where q = floor(84 * top digit / 2^52). Since 84 < R / p < 84.7, q is at most a / p,
    /// and more than a / p - 1.7.
    #[inline(always)]
    fn shrink(self, a: &mut Self::Number) {
        for group in groups() {
            let quotient = high_half(splat(0), a[group][4], splat(84));
            let mut t: [Limb<V>; 6] = digits(&a[group]);
            // The multiple of R that this adds ends up above the top digit.
            add_row(&mut t, 0, quotient, &MINUS_P);
            a[group] = carry([t[0], t[1], t[2], t[3], t[4]]);
        }
    }

    /// A number divided by R is below 1, so the result is below 9p / 8 + 1.
    #[inline(always)]
    fn unscale(self, a: &mut Self::Number) {
        for group in groups() {
            a[group] = reduce(digits(&a[group]));
        }
    }
}

#[inline(always)]
fn square<V: Vector>(a: &Digits<V>) -> [Limb<V>; 10] {
    let mut t = [splat(0); 10];
    for i in 0..5 {
        for j in i + 1..5 {
            add_product(&mut t, i + j, a[i], a[j]);
        }
    }
    for limb in &mut t[1..9] {
        *limb = add(*limb, *limb);
    }
    for (i, &limb) in a.iter().enumerate() {
        add_product(&mut t, 2 * i, limb, limb);
    }
    t
}

#[inline(always)]
fn multiply_add<V: Vector>(a: &Digits<V>, b: &Digits<V>, mut t: [Limb<V>; 10]) -> [Limb<V>; 10] {
    for (i, &a) in a.iter().enumerate() {
        for (j, &b) in b.iter().enumerate() {
            add_product(&mut t, i + j, a, b);
        }
    }
    t
}

/// Returns t / R modulo p, below t / R + 9p / 8.
///
/// Each of the first four steps removes the lowest digit d, and adds d * RHO one limb higher (Domb's
/// "Logjumps"). Unlike a Montgomery step, such a jump need not compute a factor first, so the chain of
/// dependent multiplications is half as long. After the division by R, the last jump has added less than RHO,
/// and the earlier jumps almost nothing. The fifth step is a Montgomery step, which adds less than p.
#[inline(always)]
fn reduce<V: Vector>(mut t: [Limb<V>; 10]) -> Digits<V> {
    for i in 0..4 {
        let low = t[i];
        t[i + 1] = add(t[i + 1], overflow(low));
        add_row(&mut t, i + 1, low, &RHO);
    }
    montgomery_step(&mut t, 4)
}

/// Adds the multiple of p that clears limb `at`, and returns the five limbs above it.
#[inline(always)]
fn montgomery_step<V: Vector>(t: &mut [Limb<V>], at: usize) -> Digits<V> {
    let factor = low_half(splat(0), t[at], splat(RADIX.minus_inverse()));
    // The low half of factor * P[0] would round t[at] up to a multiple of 2^52.
    t[at + 1] = add(t[at + 1], overflow(add(t[at], splat(RADIX.mask()))));
    t[at + 1] = high_half(t[at + 1], factor, splat(P[0]));
    add_row(t, at + 1, factor, &[P[1], P[2], P[3], P[4]]);
    checked(carry([t[at + 1], t[at + 2], t[at + 3], t[at + 4], t[at + 5]]))
}

#[inline(always)]
fn carry<V: Vector>(mut a: Digits<V>) -> Digits<V> {
    for i in 0..4 {
        a[i + 1] = add(a[i + 1], overflow(a[i]));
    }
    a
}

/// In debug builds, panics if a result is R or more. The multiply instruction would silently ignore the top
/// bits of such a result.
#[inline(always)]
fn checked<V: Vector>(a: Digits<V>) -> Digits<V> {
    if cfg!(debug_assertions) {
        let bits = a[4].iter().flat_map(V::lanes).fold(0, |bits, lane| bits | lane);
        assert!(bits <= RADIX.mask(), "a number has outgrown its limbs");
    }
    a
}

/// A number's digits with their higher bits cleared, padded with zero limbs.
#[inline(always)]
fn digits<V: Vector, const LIMBS: usize>(a: &Digits<V>) -> [Limb<V>; LIMBS] {
    let mut t = [splat(0); LIMBS];
    for i in 0..5 {
        t[i] = digit(a[i]);
    }
    t
}

/// The sums of a number's digits and a constant's, not yet carried.
#[inline(always)]
fn digits_plus<V: Vector>(a: &Digits<V>, constant: &[u64; 5]) -> Digits<V> {
    let mut t = digits(a);
    for i in 0..5 {
        t[i] = add(t[i], splat(constant[i]));
    }
    t
}

/// Adds the product of a digit and a constant to `t`, from limb `at` up.
#[inline(always)]
fn add_row<V: Vector, const LIMBS: usize>(t: &mut [Limb<V>], at: usize, a: Limb<V>, constant: &[u64; LIMBS]) {
    for (j, &limb) in constant.iter().enumerate() {
        add_product(t, at + j, a, splat(limb));
    }
}

/// Adds the product of two digits to `t`, from limb `at` up.
#[inline(always)]
fn add_product<V: Vector>(t: &mut [Limb<V>], at: usize, a: Limb<V>, b: Limb<V>) {
    t[at] = low_half(t[at], a, b);
    t[at + 1] = high_half(t[at + 1], a, b);
}

/// Defines a function that applies one instruction to each of a limb's vectors.
macro_rules! each_way {
    ($name:ident($($limb:ident),*) = $instruction:expr) => {
        #[inline(always)]
        fn $name<V: Vector>($($limb: Limb<V>),*) -> Limb<V> {
            let mut result = splat(0);
            for way in 0..WAYS {
                $(let $limb = $limb[way];)*
                // SAFETY: this module's code runs only through an `Ifma`, which exists only if the processor
                // has the instructions.
                result[way] = unsafe { $instruction };
            }
            result
        }
    };
}

each_way!(low_half(sum, a, b) = sum.add_low_half(a, b));
each_way!(high_half(sum, a, b) = sum.add_high_half(a, b));
each_way!(add(a, b) = a.plus(b));
each_way!(digit(a) = a.and(V::splat(RADIX.mask())));
each_way!(overflow(a) = a.shift_right_52());

#[inline(always)]
fn splat<V: Vector>(value: u64) -> Limb<V> {
    // SAFETY: as in `each_way`.
    [unsafe { V::splat(value) }; WAYS]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constants_agree_with_the_stated_headroom() {
        let factor = 2_f64.powi(52) / (P[4] + 1) as f64;
        assert!((Ifma::<Model>::HEADROOM.factor..84.69).contains(&factor));
        assert!(RHO[4] + 1 < P[4] / 8);
    }
}
