//! AVX-512 IFMA: five limbs of 52 bits, so R = 2^260 and R / p > 84.
//!
//! A number is *carried* when it is below R and the low 52 bits of each limb are its digit.
//! The multiplier reads only those bits, so the bits above may hold leftovers.
//! No accumulator takes more than 32 terms below 2^52, so none overflows.

use super::{Arithmetic, Block};
use crate::kernel::{KernelName, Radix};
use std::{arch::x86_64::*, array, hint::black_box, mem::transmute};

const RADIX: Radix = Radix { bits: 52, limbs: 5 };
const P: [u64; 5] = RADIX.modulus();
/// 2^-52 modulo p, which is below p / 8.
const RHO: [u64; 5] = RADIX.limb_inverse(1);

/// Vectors whose instructions alternate, to hide the multiplier's latency. More would spill.
const WAYS: usize = 2;
/// Such pairs, which take turns: one's carry chain runs beside the other's multiplications.
const TEAMS: usize = 2;
const LANES: usize = 8 * WAYS * TEAMS;

/// From below 2p, this many rounds keep every number below R: see the test.
const ROUNDS_BETWEEN_SHRINKS: usize = 32;

type Limb = [__m512i; WAYS];
type Number = [Limb; 5];

pub fn arithmetic() -> Option<Arithmetic<5, LANES>> {
    let supported = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma");
    // SAFETY: these pointers leave this function only if the processor has the features.
    supported.then_some(Arithmetic {
        name: KernelName::Ifma,
        radix: RADIX,
        add: |sum, term| unsafe { add_blocks(sum, term) },
        rounds: |state, steps| unsafe { rounds(state, steps) },
        unscale: |block| unsafe { unscale(block) },
    })
}

#[target_feature(enable = "avx512f,avx512ifma")]
fn add_blocks(sum: &mut Block<5, LANES>, term: &Block<5, LANES>) {
    let (a, b) = (load(sum), load(term));
    *sum = store(array::from_fn(|team| carry(array::from_fn(|i| add(digit(a[team][i]), b[team][i])))));
}

#[target_feature(enable = "avx512f,avx512ifma")]
fn rounds(state: &mut [Block<5, LANES>; 2], steps: &[[u64; 5]]) {
    let (mut first, mut second) = (load(&state[0]), load(&state[1]));
    let (mut previous, mut current) = (&mut first, &mut second);
    let mut powers = *current;
    // Unrolled, the teams would be mixed together, and would compete for registers.
    let teams = || 0..black_box(TEAMS).min(TEAMS);
    for steps in steps.chunks(ROUNDS_BETWEEN_SHRINKS) {
        for number in previous.iter_mut().chain(current.iter_mut()) {
            *number = shrink(*number);
        }
        for step in steps {
            for team in teams() {
                powers[team] = reduce(square(&current[team]));
            }
            for team in teams() {
                powers[team] = reduce(square(&powers[team]));
            }
            for team in teams() {
                let mut sum = [splat(0); 10];
                for i in 0..5 {
                    sum[5 + i] = add(digit(previous[team][i]), splat(step[i]));
                }
                previous[team] = reduce(multiply_add(&powers[team], &current[team], sum));
            }
            (previous, current) = (current, previous);
        }
    }
    *state = [store(*previous), store(*current)];
}

/// A carried number over R is below 1, so the result is below 9p / 8 + 1.
#[target_feature(enable = "avx512f,avx512ifma")]
fn unscale(block: &mut Block<5, LANES>) {
    let mut numbers = load(block);
    for number in &mut numbers {
        *number = digits(reduce(digits(*number)));
    }
    *block = store(numbers);
}

#[inline(always)]
fn square(a: &Number) -> [Limb; 10] {
    let mut t = [splat(0); 10];
    for i in 0..5 {
        for j in i + 1..5 {
            product(&mut t, i + j, a[i], a[j]);
        }
    }
    for limb in &mut t[1..9] {
        *limb = add(*limb, *limb);
    }
    for (i, &limb) in a.iter().enumerate() {
        product(&mut t, 2 * i, limb, limb);
    }
    t
}

#[inline(always)]
fn multiply_add(a: &Number, b: &Number, mut t: [Limb; 10]) -> [Limb; 10] {
    for (i, &a) in a.iter().enumerate() {
        for (j, &b) in b.iter().enumerate() {
            product(&mut t, i + j, a, b);
        }
    }
    t
}

/// Returns t / R modulo p, carried, and below t / R + 9p / 8.
///
/// Four steps replace the lowest digit d by d * RHO one limb up (Domb's "Logjumps"). That needs
/// no factor computed first, and so halves the chain of dependent multiplications. After the
/// division by R, the last of these has added less than RHO and the others next to nothing.
/// The fifth step is Montgomery's, and adds less than p.
#[inline(always)]
fn reduce(mut t: [Limb; 10]) -> Number {
    for i in 0..4 {
        let low = t[i];
        t[i + 1] = add(t[i + 1], overflow(low));
        for (j, rho) in RHO.into_iter().enumerate() {
            product(&mut t, i + 1 + j, low, splat(rho));
        }
    }
    let factor = low_half(splat(0), t[4], splat(RADIX.minus_inverse()));
    // The low half of factor * P[0] would round t[4] up to a multiple of 2^52.
    t[5] = add(t[5], overflow(add(t[4], splat(RADIX.mask()))));
    t[5] = high_half(t[5], factor, splat(P[0]));
    for (j, p) in P.into_iter().enumerate().skip(1) {
        product(&mut t, 4 + j, factor, splat(p));
    }
    carry([t[5], t[6], t[7], t[8], t[9]])
}

/// Takes any carried number below 2p, by subtracting q * p for q = floor(84 * top digit / 2^52).
/// As 84 < R / p < 84.7, q is at most a / p, and short of it by less than 1.7.
#[inline(always)]
fn shrink(a: Number) -> Number {
    let quotient = high_half(splat(0), a[4], splat(84));
    let mut t: [Limb; 6] = digits(a);
    // Adds q * (R - p); the multiple of R ends up above the top digit.
    for (j, p) in P.into_iter().enumerate() {
        product(&mut t, j, quotient, splat(RADIX.mask() - p + u64::from(j == 0)));
    }
    carry([t[0], t[1], t[2], t[3], t[4]])
}

#[inline(always)]
fn carry(mut a: Number) -> Number {
    for i in 0..4 {
        a[i + 1] = add(a[i + 1], overflow(a[i]));
    }
    a
}

/// A carried number without its leftovers, and with zeros above it.
#[inline(always)]
fn digits<const LIMBS: usize>(a: Number) -> [Limb; LIMBS] {
    let mut t = [splat(0); LIMBS];
    for i in 0..5 {
        t[i] = digit(a[i]);
    }
    t
}

/// Adds the product of two digits to `t`, from limb `at` up.
#[inline(always)]
fn product(t: &mut [Limb], at: usize, a: Limb, b: Limb) {
    t[at] = low_half(t[at], a, b);
    t[at + 1] = high_half(t[at + 1], a, b);
}

/// Defines a function that applies one instruction to each of a limb's vectors.
macro_rules! each_way {
    ($name:ident($($limb:ident),*) = $instruction:expr) => {
        #[inline(always)]
        fn $name($($limb: Limb),*) -> Limb {
            let mut result = splat(0);
            for way in 0..WAYS {
                $(let $limb = $limb[way];)*
                // SAFETY: this module's code runs only through `arithmetic`, which checks the features.
                result[way] = unsafe { $instruction };
            }
            result
        }
    };
}

each_way!(low_half(sum, a, b) = _mm512_madd52lo_epu64(sum, a, b));
each_way!(high_half(sum, a, b) = _mm512_madd52hi_epu64(sum, a, b));
each_way!(add(a, b) = _mm512_add_epi64(a, b));
each_way!(digit(a) = _mm512_and_si512(a, _mm512_set1_epi64(RADIX.mask() as i64)));
each_way!(overflow(a) = _mm512_srli_epi64::<52>(a));

#[inline(always)]
fn splat(value: u64) -> Limb {
    // SAFETY: as in `each_way`.
    [unsafe { _mm512_set1_epi64(value as i64) }; WAYS]
}

#[inline(always)]
fn load(block: &Block<5, LANES>) -> [Number; TEAMS] {
    // SAFETY: both are plain integers, of the same size.
    let limbs: [[Limb; TEAMS]; 5] = unsafe { transmute(*block) };
    array::from_fn(|team| array::from_fn(|i| limbs[i][team]))
}

#[inline(always)]
fn store(numbers: [Number; TEAMS]) -> Block<5, LANES> {
    let limbs: [[Limb; TEAMS]; 5] = array::from_fn(|i| array::from_fn(|team| numbers[team][i]));
    // SAFETY: as in `load`.
    unsafe { transmute(limbs) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Follows the worst case, in multiples of p.
    #[test]
    fn the_state_stays_below_r_between_shrinks() {
        let r = 2_f64.powi(52) / (P[4] + 1) as f64;
        assert!((84.0..84.69).contains(&r) && RHO[4] + 1 < P[4] / 8);
        let product = |a: f64, b: f64| a * b / r + 1.125;
        let (mut previous, mut current) = (2.0, 2.0);
        for _ in 0..ROUNDS_BETWEEN_SHRINKS {
            let square = product(current, current);
            let fourth = product(square, square);
            (previous, current) = (current, previous + 1.0 + product(fourth, current));
            // One more p leaves room for `add_blocks`.
            assert!(square.max(fourth).max(current + 1.0) < r);
        }
    }
}
