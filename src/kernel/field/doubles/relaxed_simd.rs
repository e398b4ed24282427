//! What the arithmetic on doubles needs from WebAssembly's relaxed SIMD.

use super::{Aligned, Group, Step, Table};
use std::{
    arch::wasm32::*,
    hint::black_box,
    ptr,
    sync::atomic::{AtomicBool, Ordering},
};

include!("../../../../assembly/relaxed_simd.rs");

static IS_ALLOWED: AtomicBool = AtomicBool::new(false);

/// Tells the core that the browser accepted this module's relaxed instructions. WebAssembly code cannot find
/// that out by itself. Other browsers get a copy of the module in which those instructions trap.
pub fn allow_relaxed_simd() {
    IS_ALLOWED.store(true, Ordering::Relaxed);
}

/// A browser may round the product of a relaxed multiply-add, which would lose this product's lowest bit.
pub fn are_supported() -> bool {
    if !IS_ALLOWED.load(Ordering::Relaxed) {
        return false;
    }
    // `black_box` also stops the compiler from moving the relaxed instruction above the check.
    let odd = black_box(f64::from(1 << 30) + 1.0);
    fused(odd, odd, -(odd * odd)) == 1.0
}

/// a * b + c, rounded once.
#[inline]
#[target_feature(enable = "relaxed-simd")]
pub fn fused(a: f64, b: f64, c: f64) -> f64 {
    f64x2_extract_lane::<0>(f64x2_relaxed_madd(f64x2_splat(a), f64x2_splat(b), f64x2_splat(c)))
}

/// a * b + c, where the product is known to be exact. Unlike [`fused`], the compiler can vectorise this.
#[inline(always)]
pub fn exact_product_plus(a: f64, b: f64, c: f64) -> f64 {
    a * b + c
}

/// WebAssembly has nothing to tidy up.
#[inline(always)]
pub unsafe fn finish_products() {}
