//! Arithmetic for vectors that multiply 32 bits by 32 bits, as AVX2, NEON and WebAssembly do. A number has
//! nine limbs of 30 bits in 64-bit lanes, so R = 2^270 and R / p > 86,000.
//!
//! Every number has digits below 2^30, and a top digit below 2^24. A number can therefore be as large as
//! 1,354p. The tests show that no accumulator overflows with such digits.

#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
#[cfg_attr(target_family = "wasm", path = "simd128.rs")]
mod instructions;

use super::{Field, Headroom, Radix, Words};
use instructions::{VECTOR_LANES, Vector, add, digit, high_word, overflow, product, product_by_entry, splat};
use std::{
    array,
    hint::black_box,
    mem::{self, MaybeUninit},
    ptr,
};

const RADIX: Radix = Radix { bits: 30, limbs: 9 };
const P: [u64; 9] = RADIX.modulus();
const MINUS_P: [u64; 9] = RADIX.minus_modulus();
/// 2^-30 modulo p, which is below 0.76p.
const RHO: [u64; 9] = RADIX.limb_inverse(1);
const TOP_DIGIT_LIMIT: u64 = 1 << 24;

/// How many vectors take turns. While one vector waits for its carries, the other vector multiplies.
const WAYS: usize = 2;

/// A number in each lane. Vector i holds limb i of every number.
type Digits = [Vector; 9];

#[derive(Clone, Copy)]
pub struct Mul32(());

// SAFETY, for each call below: `self` exists only if `detect` found the feature.
impl Field for Mul32 {
    const RADIX: Radix = RADIX;
    const LANES: usize = VECTOR_LANES * WAYS;
    const HEADROOM: Headroom = Headroom {
        capacity: 1354.0,
        factor: 86_000.0,
        product_excess: 1.76,
        fixed_product: 9.02,
        shrunk: 1.2,
        shrinks_every_sum: false,
    };

    type Limbs = [u64; 9];
    type Number = [Digits; WAYS];
    /// The table's entries, each repeated in every lane.
    type Multiplier = [Digits; 9];

    fn detect() -> Option<Self> {
        instructions::are_supported().then_some(Self(()))
    }

    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
        unsafe fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { enabled(work) }
    }

    fn multiplier(self, table: &[Words]) -> Self::Multiplier {
        array::from_fn(|entry| Self::limbs(table[entry]).map(splat))
    }

    #[inline(always)]
    fn zero(self) -> Self::Number {
        [[splat(0); 9]; WAYS]
    }

    #[inline(always)]
    fn lane(number: &Self::Number, lane: usize) -> [u64; 9] {
        array::from_fn(|i| lanes(&number[lane / VECTOR_LANES][i])[lane % VECTOR_LANES])
    }

    #[inline(always)]
    fn set_lane(number: &mut Self::Number, lane: usize, limbs: &[u64; 9]) {
        for (vector, &limb) in number[lane / VECTOR_LANES].iter_mut().zip(limbs) {
            lanes_mut(vector)[lane % VECTOR_LANES] = limb;
        }
    }

    #[inline(always)]
    fn sum<const TERMS: usize>(self, result: &mut Self::Number, terms: [&Self::Number; TERMS]) {
        for way in 0..WAYS {
            let mut t = terms[0][way];
            for term in &terms[1..] {
                for i in 0..9 {
                    t[i] = add(t[i], term[way][i]);
                }
            }
            result[way] = checked(carry(t));
        }
    }

    #[inline(always)]
    fn add_constant(self, a: &mut Self::Number, constant: &[u64; 9]) {
        for a in a {
            for i in 0..9 {
                a[i] = add(a[i], splat(constant[i]));
            }
            *a = checked(carry(*a));
        }
    }

    #[inline(always)]
    fn square(self, result: &mut Self::Number, a: &Self::Number) {
        for way in 0..WAYS {
            unsafe { square(&mut result[way], &a[way]) };
        }
    }

    #[inline(always)]
    fn multiply(self, a: &mut Self::Number, b: &Self::Number) {
        for way in 0..WAYS {
            unsafe { multiply(&mut a[way], &b[way]) };
        }
    }

    #[inline(always)]
    fn multiply_add(self, sum: &mut Self::Number, a: &Self::Number, b: &Self::Number, constant: &[u64; 9]) {
        for way in 0..WAYS {
            unsafe { multiply_add(&mut sum[way], &a[way], &b[way], constant) };
        }
    }

    #[inline(always)]
    fn multiply_fixed_add(self, a: &mut Self::Number, multiplier: &[Digits; 9], addend: &Self::Number) {
        for way in 0..WAYS {
            unsafe { multiply_fixed_add(&mut a[way], multiplier, &addend[way]) };
        }
    }

    /// Subtracts q * p, where q is approximately floor(top digit / (P[8] + 1)). q is at most a / p, and falls
    /// short of a / p by less than 1 + (a / p) / 12,000, which is below 1.2.
    #[inline(always)]
    fn shrink(self, a: &mut Self::Number) {
        for a in a {
            let quotient = high_word(product(a[8], splat((1 << 32) / (P[8] + 1))));
            let minus_p = factors(&const { in_every_lane(MINUS_P) });
            for i in 0..9 {
                a[i] = add(a[i], product(quotient, minus_p[i]));
            }
            *a = carry(*a);
            a[8] = digit(a[8]);
        }
    }

    /// A number divided by R is below 1, so the result is below 1.76p + 1.
    #[inline(always)]
    fn unscale(self, a: &mut Self::Number) {
        for a in a {
            let mut t = [splat(0); 18];
            t[..9].copy_from_slice(a);
            *a = reduce(t);
        }
    }
}

/// Repeats a block for each index, so that every array index is a constant.
macro_rules! unroll {
    ($index:ident in 0..9 $body:block) => { unroll!($index in [0 1 2 3 4 5 6 7 8] $body) };
    ($index:ident in [$($value:literal)*] $body:block) => { $({ let $index: usize = $value; $body })* };
}

/// Defines a function that is one instruction, and is always inlined.
macro_rules! instruction {
    ($name:ident($($argument:ident: $type:ty),*) = $instruction:expr) => {
        #[inline(always)]
        pub fn $name($($argument: $type),*) -> Vector {
            // SAFETY: this module's code runs only through a `Mul32`, which exists only if the processor has
            // the instructions.
            unsafe { $instruction }
        }
    };
}
use instruction;

// The products are never inlined. Two products inlined next to each other would compete for registers.

#[inline(never)]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
unsafe fn square(result: &mut Digits, a: &Digits) {
    align_stack();
    let mut t = [splat(0); 18];
    unroll!(i in 0..9 {
        t[2 * i] = add(t[2 * i], product(a[i], a[i]));
        let twice = add(a[i], a[i]);
        unroll!(j in 0..9 {
            if j > i {
                t[i + j] = add(t[i + j], product(twice, a[j]));
            }
        });
    });
    *result = reduce(t);
}

#[inline(never)]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
unsafe fn multiply(a: &mut Digits, b: &Digits) {
    align_stack();
    let mut t = [splat(0); 18];
    unroll!(i in 0..9 {
        add_row(&mut t, i, a[i], b);
    });
    *a = reduce(t);
}

#[inline(never)]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
unsafe fn multiply_add(sum: &mut Digits, a: &Digits, b: &Digits, constant: &[u64; 9]) {
    align_stack();
    let mut t = [splat(0); 18];
    unroll!(i in 0..9 {
        t[9 + i] = add(sum[i], splat(constant[i]));
        add_row(&mut t, i, a[i], b);
    });
    *sum = reduce(t);
}

/// Each of the eight full digits adds less than p to the product, the top digit adds less than p / 64, and
/// the Montgomery step adds less than p. No accumulator adds more than ten products, so no accumulator
/// overflows.
#[inline(never)]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
unsafe fn multiply_fixed_add(a: &mut Digits, table: &[Digits; 9], addend: &Digits) {
    align_stack();
    let mut t = [splat(0); 10];
    t[1..].copy_from_slice(addend);
    unroll!(i in 0..9 {
        unroll!(j in 0..9 {
            t[j] = add(t[j], product_by_entry(a[i], table[i][j]));
        });
    });
    *a = montgomery_step(&mut t, 0);
}

/// Makes the calling function align its stack frame, by keeping a vector there. LLVM would otherwise spill
/// vectors to unaligned addresses, and a kernel runs a quarter slower whenever a spilled vector straddles two
/// pages.
#[inline(always)]
fn align_stack() {
    let vector = MaybeUninit::<Vector>::uninit();
    black_box(&vector);
}

const fn in_every_lane(limbs: [u64; 9]) -> Digits {
    let mut lanes = [[0; VECTOR_LANES]; 9];
    let mut i = 0;
    while i < 9 {
        lanes[i] = [limbs[i]; VECTOR_LANES];
        i += 1;
    }
    // SAFETY: both types are the same number of plain integers.
    unsafe { mem::transmute(lanes) }
}

/// Returns constants that will be multiplied. In WebAssembly their values are hidden from LLVM. LLVM would
/// otherwise turn each product into a full 64-bit multiplication, which makes the kernel a third slower.
#[inline(always)]
fn factors(constants: &'static Digits) -> &'static Digits {
    if cfg!(target_family = "wasm") { black_box(constants) } else { constants }
}

/// Adds a * b to `t`, from limb `at` up.
#[inline(always)]
fn add_row(t: &mut [Vector], at: usize, a: Vector, b: &Digits) {
    unroll!(j in 0..9 {
        t[at + j] = add(t[at + j], product(a, b[j]));
    });
}

/// Returns t / R modulo p, below t / R + 1.76p. It takes eight of the jumps that `ifma::reduce` explains, and
/// one Montgomery step.
#[inline(always)]
fn reduce(mut t: [Vector; 18]) -> Digits {
    let rho = factors(&const { in_every_lane(RHO) });
    unroll!(i in [0 1 2 3 4 5 6 7] {
        let low = digit(t[i]);
        t[i + 1] = add(t[i + 1], overflow(t[i]));
        unroll!(j in 0..9 {
            t[i + 1 + j] = add(t[i + 1 + j], product(low, rho[j]));
        });
    });
    montgomery_step(&mut t, 8)
}

/// Adds the multiple of p that clears limb `at`, and returns the nine limbs above it.
#[inline(always)]
fn montgomery_step(t: &mut [Vector], at: usize) -> Digits {
    let p = factors(&const { in_every_lane(P) });
    let factor = digit(product(t[at], splat(RADIX.minus_inverse())));
    unroll!(j in 0..9 {
        t[at + j] = add(t[at + j], product(factor, p[j]));
    });
    t[at + 1] = add(t[at + 1], overflow(t[at]));
    checked(carry(array::from_fn(|i| t[at + 1 + i])))
}

#[inline(always)]
fn carry(mut a: Digits) -> Digits {
    for i in 0..8 {
        a[i + 1] = add(a[i + 1], overflow(a[i]));
        a[i] = digit(a[i]);
    }
    a
}

/// In debug builds, panics if a result is beyond the capacity.
#[inline(always)]
fn checked(a: Digits) -> Digits {
    debug_assert!(lanes(&a[8]).iter().all(|&top| top < TOP_DIGIT_LIMIT), "a number has outgrown its limbs");
    a
}

#[inline(always)]
fn lanes(vector: &Vector) -> &[u64; VECTOR_LANES] {
    // SAFETY: both types are the same number of plain integers, and the vector is the more aligned.
    unsafe { &*ptr::from_ref(vector).cast() }
}

#[inline(always)]
fn lanes_mut(vector: &mut Vector) -> &mut [u64; VECTOR_LANES] {
    // SAFETY: as in `lanes`.
    unsafe { &mut *ptr::from_mut(vector).cast() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constants_agree_with_the_stated_headroom() {
        assert!(100 * (RHO[8] + 1) < 76 * P[8]);
        assert!(Mul32::HEADROOM.capacity as u64 * (P[8] + 1) <= TOP_DIGIT_LIMIT);
    }

    /// Repeats the sums of `multiply_add`, with every digit and factor at its greatest value.
    #[test]
    fn no_accumulator_overflows() {
        let greatest = u128::from(RADIX.mask());
        let digit = |i| if i < 8 { greatest } else { TOP_DIGIT_LIMIT.into() };
        let mut t = [2 * greatest; 18];
        for i in 0..9 {
            for j in 0..9 {
                t[i + j] += digit(i) * digit(j);
                let (limb, constant) = if i < 8 { (i + 1 + j, RHO[j]) } else { (8 + j, P[j]) };
                t[limb] += greatest * u128::from(constant);
            }
        }
        let greatest_carry = 1 << 34;
        assert!(t.iter().all(|&sum| sum + greatest_carry < 1 << 64));
    }
}
