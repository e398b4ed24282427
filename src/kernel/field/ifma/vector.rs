//! The few instructions that the IFMA arithmetic uses, and a model of them for any processor.

use super::RADIX;
use std::array;

/// A vector of 64-bit lanes.
///
/// # Safety
///
/// The unsafe methods may be called only if [`Self::is_supported`] returns true.
#[expect(clippy::missing_safety_doc, reason = "one condition holds for every method")]
pub trait Vector: Copy + Send + 'static {
    const LANES: usize;

    fn is_supported() -> bool;

    fn lanes(&self) -> &[u64];

    fn lanes_mut(&mut self) -> &mut [u64];

    /// See [`crate::kernel::field::Field::enable`].
    unsafe fn enable<T>(work: impl FnOnce() -> T) -> T;

    unsafe fn splat(value: u64) -> Self;

    unsafe fn plus(self, other: Self) -> Self;

    unsafe fn and(self, other: Self) -> Self;

    unsafe fn shift_right_52(self) -> Self;

    /// Multiplies the low 52 bits of `a` and `b`, and adds bits 0 to 51 of the product.
    unsafe fn add_low_half(self, a: Self, b: Self) -> Self;

    /// Multiplies the low 52 bits of `a` and `b`, and adds bits 52 to 103 of the product.
    unsafe fn add_high_half(self, a: Self, b: Self) -> Self;
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx512, Avx512Vl, AvxIfma};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::Vector;
    use std::{arch::x86_64::*, ptr};

    /// Defines a vector type, from the features that it needs and the names of its intrinsics.
    macro_rules! vector {
        (
            $(#[$doc:meta])* $name:ident($register:ty), $lanes:literal, [$($feature:tt),*],
            $splat:ident, $plus:ident, $and:ident, $shift:ident, $low_half:ident, $high_half:ident,
        ) => {
            $(#[$doc])*
            #[derive(Clone, Copy)]
            #[repr(transparent)]
            pub struct $name($register);

            // SAFETY, for each intrinsic: the caller has checked the features.
            impl Vector for $name {
                const LANES: usize = $lanes;

                fn is_supported() -> bool {
                    $(is_x86_feature_detected!($feature))&&*
                }

                #[inline(always)]
                fn lanes(&self) -> &[u64] {
                    // SAFETY: both types are as many plain integers, and the vector is the more aligned.
                    unsafe { &*ptr::from_ref(self).cast::<[u64; $lanes]>() }
                }

                #[inline(always)]
                fn lanes_mut(&mut self) -> &mut [u64] {
                    // SAFETY: as in `lanes`.
                    unsafe { &mut *ptr::from_mut(self).cast::<[u64; $lanes]>() }
                }

                $(#[target_feature(enable = $feature)])*
                unsafe fn enable<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }

                #[inline(always)]
                unsafe fn splat(value: u64) -> Self {
                    Self(unsafe { $splat(value as i64) })
                }

                #[inline(always)]
                unsafe fn plus(self, other: Self) -> Self {
                    Self(unsafe { $plus(self.0, other.0) })
                }

                #[inline(always)]
                unsafe fn and(self, other: Self) -> Self {
                    Self(unsafe { $and(self.0, other.0) })
                }

                #[inline(always)]
                unsafe fn shift_right_52(self) -> Self {
                    Self(unsafe { $shift::<52>(self.0) })
                }

                #[inline(always)]
                unsafe fn add_low_half(self, a: Self, b: Self) -> Self {
                    Self(unsafe { $low_half(self.0, a.0, b.0) })
                }

                #[inline(always)]
                unsafe fn add_high_half(self, a: Self, b: Self) -> Self {
                    Self(unsafe { $high_half(self.0, a.0, b.0) })
                }
            }
        };
    }

    vector! {
        Avx512(__m512i), 8, ["avx512f", "avx512ifma"],
        _mm512_set1_epi64, _mm512_add_epi64, _mm512_and_si512, _mm512_srli_epi64,
        _mm512_madd52lo_epu64, _mm512_madd52hi_epu64,
    }

    vector! {
        /// For Intel's processors that have IFMA without AVX-512.
        AvxIfma(__m256i), 4, ["avx2", "avxifma"],
        _mm256_set1_epi64x, _mm256_add_epi64, _mm256_and_si256, _mm256_srli_epi64,
        _mm256_madd52lo_avx_epu64, _mm256_madd52hi_avx_epu64,
    }

    vector! {
        /// The same instructions as [`AvxIfma`], in AVX-512's encoding, which more processors have.
        Avx512Vl(__m256i), 4, ["avx512vl", "avx512ifma"],
        _mm256_set1_epi64x, _mm256_add_epi64, _mm256_and_si256, _mm256_srli_epi64,
        _mm256_madd52lo_epu64, _mm256_madd52hi_epu64,
    }
}

/// A software model of a vector, for tests. It computes one lane at a time, and panics where a real sum would
/// wrap around.
#[derive(Clone, Copy)]
pub struct Model<const LANES: usize = 8>([u64; LANES]);

impl<const LANES: usize> Model<LANES> {
    fn from_fn(lane: impl Fn(usize) -> u64) -> Self {
        Self(array::from_fn(lane))
    }

    /// Adds the 52 bits of a * b that start at bit `first`.
    #[inline(never)]
    fn add_product_bits(self, a: Self, b: Self, first: u32) -> Self {
        Self::from_fn(|i| {
            let product = u128::from(a.0[i] & RADIX.mask()) * u128::from(b.0[i] & RADIX.mask());
            self.0[i].strict_add((product >> first) as u64 & RADIX.mask())
        })
    }
}

impl<const LANES: usize> Vector for Model<LANES> {
    const LANES: usize = LANES;

    fn is_supported() -> bool {
        true
    }

    fn lanes(&self) -> &[u64] {
        &self.0
    }

    fn lanes_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    unsafe fn enable<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    unsafe fn splat(value: u64) -> Self {
        Self([value; LANES])
    }

    #[inline(never)]
    unsafe fn plus(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i].strict_add(other.0[i]))
    }

    #[inline(never)]
    unsafe fn and(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i] & other.0[i])
    }

    #[inline(never)]
    unsafe fn shift_right_52(self) -> Self {
        Self::from_fn(|i| self.0[i] >> 52)
    }

    unsafe fn add_low_half(self, a: Self, b: Self) -> Self {
        self.add_product_bits(a, b, 0)
    }

    unsafe fn add_high_half(self, a: Self, b: Self) -> Self {
        self.add_product_bits(a, b, 52)
    }
}
