//! The instructions that the arithmetic needs, in WebAssembly's SIMD.

// These intrinsics are safe, unlike the others that `instruction!` wraps.
#![allow(unused_unsafe)]

use super::{RADIX, instruction};
use std::arch::wasm32::*;

pub type Vector = v128;
pub const VECTOR_LANES: usize = 2;

/// Always true, because a browser without these instructions refuses to load the module.
pub fn are_supported() -> bool {
    true
}

pub use product as product_by_entry;

instruction!(low_words(a: Vector) = u32x4_shuffle::<0, 2, 0, 2>(a, a));
instruction!(product(a: Vector, b: Vector) = u64x2_extmul_low_u32x4(low_words(a), low_words(b)));
instruction!(add(a: Vector, b: Vector) = u64x2_add(a, b));
instruction!(digit(a: Vector) = v128_and(a, splat(RADIX.mask())));
instruction!(overflow(a: Vector) = u64x2_shr(a, 30));
instruction!(high_word(a: Vector) = u64x2_shr(a, 32));
instruction!(splat(value: u64) = u64x2_splat(value));
