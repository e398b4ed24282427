//! What the arithmetic on doubles needs from AVX2 and FMA.

use super::{Aligned, Group, Step, Table};

include!("../../../../assembly/avx2.rs");

pub fn are_supported() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

/// a * b + c, rounded once.
#[inline(always)]
pub fn fused(a: f64, b: f64, c: f64) -> f64 {
    a.mul_add(b, c)
}

/// a * b + c, where the product is known to be exact, so that it does not matter whether it is rounded.
pub use fused as exact_product_plus;

/// The compiler cannot see that the assembly used the vectors' upper halves. Unless those halves are cleared,
/// they slow down other code.
#[inline(always)]
pub unsafe fn finish_products() {
    // SAFETY: the caller has checked for AVX2.
    unsafe { std::arch::x86_64::_mm256_zeroupper() }
}
