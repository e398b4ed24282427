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
pub use avx512::Avx512;

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use super::Vector;
    use std::{arch::x86_64::*, ptr};

    pub type Avx512 = __m512i;

    // SAFETY, for each intrinsic: the caller has checked the features.
    impl Vector for Avx512 {
        const LANES: usize = 8;

        fn is_supported() -> bool {
            is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma")
        }

        #[inline(always)]
        fn lanes(&self) -> &[u64] {
            // SAFETY: both types are 64 bytes of plain integers, and the vector is the more aligned.
            unsafe { &*ptr::from_ref(self).cast::<[u64; 8]>() }
        }

        #[inline(always)]
        fn lanes_mut(&mut self) -> &mut [u64] {
            // SAFETY: as in `lanes`.
            unsafe { &mut *ptr::from_mut(self).cast::<[u64; 8]>() }
        }

        #[target_feature(enable = "avx512f,avx512ifma")]
        unsafe fn enable<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        #[inline(always)]
        unsafe fn splat(value: u64) -> Self {
            unsafe { _mm512_set1_epi64(value as i64) }
        }

        #[inline(always)]
        unsafe fn plus(self, other: Self) -> Self {
            unsafe { _mm512_add_epi64(self, other) }
        }

        #[inline(always)]
        unsafe fn and(self, other: Self) -> Self {
            unsafe { _mm512_and_si512(self, other) }
        }

        #[inline(always)]
        unsafe fn shift_right_52(self) -> Self {
            unsafe { _mm512_srli_epi64::<52>(self) }
        }

        #[inline(always)]
        unsafe fn add_low_half(self, a: Self, b: Self) -> Self {
            unsafe { _mm512_madd52lo_epu64(self, a, b) }
        }

        #[inline(always)]
        unsafe fn add_high_half(self, a: Self, b: Self) -> Self {
            unsafe { _mm512_madd52hi_epu64(self, a, b) }
        }
    }
}

/// AVX-512's vector, computed lane by lane. It is for tests, and panics where a real sum would wrap.
#[derive(Clone, Copy)]
pub struct Model([u64; 8]);

impl Model {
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

impl Vector for Model {
    const LANES: usize = 8;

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
        Self([value; 8])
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
