//! The instructions that the arithmetic needs, in AVX2.

use super::{RADIX, instruction};
use std::arch::{asm, x86_64::*};

pub type Vector = __m256i;
pub const VECTOR_LANES: usize = 4;

pub fn are_supported() -> bool {
    is_x86_feature_detected!("avx2")
}

/// The product of the lanes' low 32 bits. This is inline assembly because LLVM rewrites many uses of the
/// intrinsic as full 64-bit multiplications, which take three instructions each.
#[inline]
#[target_feature(enable = "avx2")]
fn vpmuludq(a: Vector, b: Vector) -> Vector {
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

instruction!(product(a: Vector, b: Vector) = vpmuludq(a, b));
// Unlike `product`, the intrinsic can read a table's entry straight from memory.
instruction!(product_by_entry(a: Vector, entry: Vector) = _mm256_mul_epu32(a, entry));
instruction!(add(a: Vector, b: Vector) = _mm256_add_epi64(a, b));
instruction!(digit(a: Vector) = _mm256_and_si256(a, splat(RADIX.mask())));
instruction!(overflow(a: Vector) = _mm256_srli_epi64::<30>(a));
instruction!(high_word(a: Vector) = _mm256_srli_epi64::<32>(a));
instruction!(splat(value: u64) = _mm256_set1_epi64x(value as i64));
