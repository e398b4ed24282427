//! Arithmetic modulo the prime p on the CPU, with one implementation for each kind of multiply instruction.
//! Nothing here depends on a particular hash.
//!
//! Numbers are in Montgomery form: x is stored as x * R modulo p, where R is a power of two. To save time
//! they are not fully reduced, so a number may be several times p. Each implementation states in a
//! [`Headroom`] how large its numbers may be, and the code in `rounds` keeps within that limit. To *shrink* a
//! number is to subtract a multiple of p, which leaves the number below about 2p.

#[cfg(any(target_arch = "x86_64", all(target_family = "wasm", feature = "explorer")))]
pub mod doubles;
pub mod ifma;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
pub mod mul32;
pub mod portable;
mod radix;
#[cfg(test)]
mod tests;

pub use radix::{Radix, Words, words_of};

/// Arithmetic on [`Self::LANES`] numbers at once.
///
/// Only [`Self::detect`] creates a value of the type, so having a value proves that this processor has the
/// instructions. Mark each operation `#[inline(always)]`, so that it becomes part of the function that
/// [`Self::enable`] compiles.
pub trait Field: Copy + Send + 'static {
    const RADIX: Radix;
    const LANES: usize;
    const HEADROOM: Headroom;

    /// One number, as limbs, lowest first.
    type Limbs: Copy + Default + Send + AsRef<[u64]> + AsMut<[u64]>;
    /// One number in each lane.
    type Number: Copy + Send;
    /// A constant, prepared for [`Self::multiply_fixed_add`].
    type Multiplier: Send;

    /// Returns a value if this processor has the instructions.
    fn detect() -> Option<Self>;

    /// Runs `work` with the instructions enabled. The closure, and every function between it and an
    /// operation, must be `#[inline(always)]`. Code that is not inlined is correct, but very slow.
    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn limbs(words: Words) -> Self::Limbs {
        let mut limbs = Self::Limbs::default();
        for (index, limb) in limbs.as_mut().iter_mut().enumerate() {
            *limb = Self::RADIX.limb(&words, index);
        }
        limbs
    }

    /// Prepares a constant, from its [`Radix::multiplier_table`].
    fn multiplier(self, table: &[Words]) -> Self::Multiplier;

    fn zero(self) -> Self::Number;

    fn lane(number: &Self::Number, lane: usize) -> Self::Limbs;

    fn set_lane(number: &mut Self::Number, lane: usize, limbs: &Self::Limbs);

    /// Sets `result` to the sum of two to five terms.
    fn sum<const TERMS: usize>(self, result: &mut Self::Number, terms: [&Self::Number; TERMS]);

    /// a += constant, where the constant is below p.
    fn add_constant(self, a: &mut Self::Number, constant: &Self::Limbs);

    /// result = a * a.
    fn square(self, result: &mut Self::Number, a: &Self::Number);

    /// a *= b.
    fn multiply(self, a: &mut Self::Number, b: &Self::Number);

    /// sum += a * b + constant, where the constant is below p.
    fn multiply_add(self, sum: &mut Self::Number, a: &Self::Number, b: &Self::Number, constant: &Self::Limbs);

    /// a = multiplier * a + addend.
    fn multiply_fixed_add(self, a: &mut Self::Number, multiplier: &Self::Multiplier, addend: &Self::Number);

    /// Makes a number small, without changing it modulo p.
    fn shrink(self, a: &mut Self::Number);

    /// Converts a number out of Montgomery form. The result is below 2p.
    fn unscale(self, a: &mut Self::Number);
}

/// How large an implementation's numbers may be, and how large its results are. Every bound is in units of p.
#[derive(Clone, Copy, Debug)]
pub struct Headroom {
    /// Every operand and result must be below this.
    pub capacity: f64,
    /// R is at least this.
    pub factor: f64,
    /// The product of a and b is below a * b / R, plus this.
    pub product_excess: f64,
    /// The product of any number and a fixed multiplier is below this.
    pub fixed_product: f64,
    /// [`Field::shrink`] leaves a number below this.
    pub shrunk: f64,
    /// Whether every operation that adds also shrinks its result.
    pub shrinks_every_sum: bool,
}

impl Headroom {
    /// The bound on a product, given the bounds on its factors.
    pub const fn product(self, a: f64, b: f64) -> f64 {
        a * b / self.factor + self.product_excess
    }

    /// The bound on the result of an operation whose terms add up to less than `total`.
    pub const fn sum(self, total: f64) -> f64 {
        if self.shrinks_every_sum { self.shrunk } else { total }
    }
}

/// Keeps a vector from straddling two cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);
