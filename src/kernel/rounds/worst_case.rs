//! The proof that every hash keeps within every field's headroom.
//!
//! The real rounds run on a stand-in for a field, whose "numbers" are upper bounds, as multiples of p.
//! Each operation follows the bounds that the field states, and panics if one reaches its capacity.
//! The tests in `field` show that the fields keep to what they state.

use super::for_field;
use crate::{
    geometry::Rect,
    hash::{KeyedHash, Mimc},
    kernel::field::{
        Field, Headroom, Radix, Words,
        ifma::{Ifma, Model},
        portable::Portable,
    },
};
use std::marker::PhantomData;

#[derive(Clone, Copy)]
struct WorstCase<F>(PhantomData<F>);

impl<F: Field> WorstCase<F> {
    fn within_capacity(bound: f64) -> f64 {
        assert!(bound < F::HEADROOM.capacity, "a number may reach {bound}p");
        bound
    }

    fn product(a: f64, b: f64) -> f64 {
        Self::within_capacity(F::HEADROOM.product(a, b))
    }

    fn total(total: f64) -> f64 {
        Self::within_capacity(F::HEADROOM.sum(total))
    }
}

impl<F: Field> Field for WorstCase<F> {
    const RADIX: Radix = F::RADIX;
    const LANES: usize = 1;
    const HEADROOM: Headroom = F::HEADROOM;

    /// The bits of a bound.
    type Limbs = [u64; 1];
    type Number = f64;
    type Multiplier = ();

    fn detect() -> Option<Self> {
        Some(Self(PhantomData))
    }

    /// Every constant is below p.
    fn limbs(_: Words) -> [u64; 1] {
        [1_f64.to_bits()]
    }

    fn multiplier(self, _: &[Words]) {}

    fn zero(self) -> f64 {
        0.0
    }

    fn lane(bound: &f64, _: usize) -> [u64; 1] {
        [bound.to_bits()]
    }

    fn set_lane(bound: &mut f64, _: usize, &[bits]: &[u64; 1]) {
        *bound = f64::from_bits(bits);
    }

    fn sum<const TERMS: usize>(self, result: &mut f64, terms: [&f64; TERMS]) {
        assert!((2..=5).contains(&TERMS));
        *result = Self::total(terms.into_iter().sum());
    }

    fn add_constant(self, a: &mut f64, _: &[u64; 1]) {
        *a = Self::total(*a + 1.0);
    }

    fn square(self, result: &mut f64, a: &f64) {
        *result = Self::product(*a, *a);
    }

    fn multiply(self, a: &mut f64, b: &f64) {
        *a = Self::product(*a, *b);
    }

    fn multiply_add(self, sum: &mut f64, a: &f64, b: &f64, _: &[u64; 1]) {
        *sum = Self::total(Self::within_capacity(*sum + 1.0) + Self::product(*a, *b));
    }

    fn multiply_fixed_add(self, a: &mut f64, (): &(), addend: &f64) {
        *a = Self::total(Self::within_capacity(F::HEADROOM.fixed_product) + addend);
    }

    fn shrink(self, a: &mut f64) {
        *a = F::HEADROOM.shrunk;
    }

    fn unscale(self, a: &mut f64) {
        *a = 2.0;
    }
}

fn check_every_hash<F: Field>() {
    let every_length = (2..=Mimc::FULL_ROUNDS).map(|rounds| Mimc::new(1, rounds).into());
    for hash in every_length.chain(KeyedHash::every_function(1)) {
        let mut bounds = Vec::new();
        let rounds = for_field(WorstCase::<F>(PhantomData), hash);
        rounds.hash_tile(Rect::new(0, 0, 3, 3).unwrap(), &mut |bound| bounds.push(*bound));
        assert_eq!(bounds.len(), 9);
        assert!(bounds.iter().all(|bound| (1.0..F::HEADROOM.capacity).contains(bound)), "{hash}");
    }
}

#[test]
fn every_hash_keeps_within_every_fields_headroom() {
    check_every_hash::<Portable>();
    check_every_hash::<Ifma<Model>>();
    #[cfg(target_arch = "x86_64")]
    check_every_hash::<crate::kernel::field::avx2::Avx2>();
}
