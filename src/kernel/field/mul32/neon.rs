//! The instructions that the arithmetic needs, in NEON. The compiler joins a product and a sum into `umlal`.

use super::{RADIX, instruction};
use std::arch::{aarch64::*, is_aarch64_feature_detected};

pub type Vector = uint64x2_t;
pub const VECTOR_LANES: usize = 2;

pub fn are_supported() -> bool {
    is_aarch64_feature_detected!("neon")
}

pub use product as product_by_entry;

instruction!(product(a: Vector, b: Vector) = vmull_u32(vmovn_u64(a), vmovn_u64(b)));
instruction!(add(a: Vector, b: Vector) = vaddq_u64(a, b));
instruction!(digit(a: Vector) = vandq_u64(a, splat(RADIX.mask())));
instruction!(overflow(a: Vector) = vshrq_n_u64::<30>(a));
instruction!(high_word(a: Vector) = vshrq_n_u64::<32>(a));
instruction!(splat(value: u64) = vdupq_n_u64(value));
