//! AVX2: nine limbs of 30 bits in 64-bit lanes, so R = 2^270 and R / p > 86,000.
//!
//! Every number has digits below 2^30. A product reduces to less than ab / R + 1.76p, so two rounds
//! add less than 3p to the state. Both permutations together leave it below 700p, whose square over
//! R is below 6p, and whose top digit is below 2^24: the state never needs reducing.
//! The test shows that no accumulator overflows.

use super::{Arithmetic, Block};
use crate::kernel::{KernelName, Radix};
use std::{
    arch::{asm, x86_64::*},
    array,
    mem::transmute,
};

const RADIX: Radix = Radix { bits: 30, limbs: 9 };
const P: [u64; 9] = RADIX.modulus();
/// 2^-30 modulo p, which is below 0.76p.
const RHO: [u64; 9] = RADIX.limb_inverse(1);

/// Vectors in flight: one's carry chain runs beside the other's multiplications.
const WAYS: usize = 2;
const LANES: usize = 4 * WAYS;

type Number = [__m256i; 9];

/// Repeats a block for each index, so that every array index is a constant.
macro_rules! unroll {
    ($index:ident in 0..9 $body:block) => { unroll!($index in [0 1 2 3 4 5 6 7 8] $body) };
    ($index:ident in [$($value:literal)*] $body:block) => { $({ let $index: usize = $value; $body })* };
}

pub fn arithmetic() -> Option<Arithmetic<9, LANES>> {
    // SAFETY: these pointers leave this function only if the processor has the feature.
    is_x86_feature_detected!("avx2").then_some(Arithmetic {
        name: KernelName::Avx2,
        radix: RADIX,
        add: |sum, term| unsafe { add_blocks(sum, term) },
        rounds: |state, steps| unsafe { rounds(state, steps) },
        unscale: |block| unsafe { unscale(block) },
    })
}

#[target_feature(enable = "avx2")]
fn add_blocks(sum: &mut Block<9, LANES>, term: &Block<9, LANES>) {
    let (a, b) = (load(sum), load(term));
    *sum = store(array::from_fn(|way| carry(array::from_fn(|i| add(a[way][i], b[way][i])))));
}

#[target_feature(enable = "avx2")]
fn rounds(state: &mut [Block<9, LANES>; 2], steps: &[[u64; 9]]) {
    let (mut first, mut second) = (load(&state[0]), load(&state[1]));
    let (mut previous, mut current) = (&mut first, &mut second);
    let (mut squares, mut fourths) = (*current, *current);
    for step in steps {
        for way in 0..WAYS {
            square(&mut squares[way], &current[way]);
        }
        for way in 0..WAYS {
            square(&mut fourths[way], &squares[way]);
        }
        for way in 0..WAYS {
            multiply_add(&mut previous[way], &fourths[way], &current[way], step);
        }
        (previous, current) = (current, previous);
    }
    *state = [store(*previous), store(*current)];
}

/// A number over R is below 1, so the result is below 1.76p + 1.
#[target_feature(enable = "avx2")]
fn unscale(block: &mut Block<9, LANES>) {
    *block = store(load(block).map(|a| reduce(array::from_fn(|i| if i < 9 { a[i] } else { splat(0) }))));
}

#[inline(never)]
#[target_feature(enable = "avx2")]
fn square(result: &mut Number, a: &Number) {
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

/// Adds a * b / R + step to `sum`.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn multiply_add(sum: &mut Number, a: &Number, b: &Number, step: &[u64; 9]) {
    let mut t = [splat(0); 18];
    unroll!(i in 0..9 {
        t[9 + i] = add(sum[i], splat(step[i]));
        unroll!(j in 0..9 {
            t[i + j] = add(t[i + j], product(a[i], b[j]));
        });
    });
    *sum = reduce(t);
}

/// Returns t / R modulo p, below t / R + 1.76p: eight of the jumps that `ifma::reduce` explains,
/// and one step of Montgomery's.
#[inline(always)]
fn reduce(mut t: [__m256i; 18]) -> Number {
    unroll!(i in 0..9 {
        if i < 8 {
            let low = digit(t[i]);
            t[i + 1] = add(t[i + 1], overflow(t[i]));
            unroll!(j in 0..9 {
                t[i + 1 + j] = add(t[i + 1 + j], product(low, splat(RHO[j])));
            });
        }
    });
    let factor = digit(product(t[8], splat(RADIX.minus_inverse())));
    unroll!(j in 0..9 {
        t[8 + j] = add(t[8 + j], product(factor, splat(P[j])));
    });
    t[9] = add(t[9], overflow(t[8]));
    carry(array::from_fn(|i| t[9 + i]))
}

#[inline(always)]
fn carry(mut a: Number) -> Number {
    for i in 0..8 {
        a[i + 1] = add(a[i + 1], overflow(a[i]));
        a[i] = digit(a[i]);
    }
    a
}

/// The product of the lanes' low 32 bits. Given the intrinsic, LLVM rewrites many of these as
/// full 64-bit multiplications, which take three instructions each.
#[inline]
#[target_feature(enable = "avx2")]
fn vpmuludq(a: __m256i, b: __m256i) -> __m256i {
    let result;
    // SAFETY: one AVX2 instruction, on registers alone.
    unsafe {
        asm!(
            "vpmuludq {}, {}, {}",
            lateout(ymm_reg) result, in(ymm_reg) a, in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    result
}

/// Defines a function that is one instruction, and is always inlined.
macro_rules! instruction {
    ($name:ident($($argument:ident: $type:ty),*) = $instruction:expr) => {
        #[inline(always)]
        fn $name($($argument: $type),*) -> __m256i {
            // SAFETY: this module's code runs only through `arithmetic`, which checks the feature.
            unsafe { $instruction }
        }
    };
}

instruction!(product(a: __m256i, b: __m256i) = vpmuludq(a, b));
instruction!(add(a: __m256i, b: __m256i) = _mm256_add_epi64(a, b));
instruction!(digit(a: __m256i) = _mm256_and_si256(a, splat(RADIX.mask())));
instruction!(overflow(a: __m256i) = _mm256_srli_epi64::<30>(a));
instruction!(splat(value: u64) = _mm256_set1_epi64x(value as i64));

fn load(block: &Block<9, LANES>) -> [Number; WAYS] {
    // SAFETY: both are plain integers, of the same size.
    let limbs: [[__m256i; WAYS]; 9] = unsafe { transmute(*block) };
    array::from_fn(|way| limbs.map(|limb| limb[way]))
}

fn store(numbers: [Number; WAYS]) -> Block<9, LANES> {
    let limbs: [[__m256i; WAYS]; 9] = array::from_fn(|i| numbers.map(|number| number[i]));
    // SAFETY: as in `load`.
    unsafe { transmute(limbs) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Follows `multiply_add` with every digit and factor at its greatest.
    #[test]
    fn no_accumulator_overflows() {
        assert!(100 * (RHO[8] + 1) < 76 * P[8] && 700 * (P[8] + 1) < 1 << 24);
        let most = u128::from(RADIX.mask());
        let digit = |i| if i < 8 { most } else { 1 << 24 };
        let mut t = [2 * most; 18];
        for i in 0..9 {
            for j in 0..9 {
                t[i + j] += digit(i) * digit(j);
                let (limb, constant) = if i < 8 { (i + 1 + j, RHO[j]) } else { (8 + j, P[j]) };
                t[limb] += most * u128::from(constant);
            }
        }
        assert!(t.iter().all(|&sum| sum + (1 << 34) < 1 << 64));
    }
}
