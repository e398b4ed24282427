//! Proves that no hash ever produces a number that is too large for the arithmetic.
//!
//! The real rounds run on a stand-in for the arithmetic, whose "numbers" are upper bounds, in units of p.
//! Each operation computes its result's bound from the arithmetic's `Headroom`, and panics if the bound
//! reaches the capacity. The tests in `field` show that each arithmetic keeps to its `Headroom`.

use super::{
    Collector, for_cpu,
    mimc::{Lanes, OnField},
    poseidon2,
};
use crate::{
    game::hash::{KeyedHash, LocationId, Mimc},
    geometry::Rect,
    kernel::{
        Batch,
        field::{
            Field, Headroom, Radix, Words,
            ifma::{Ifma, Model},
            portable::Portable,
        },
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

    /// A bound, stored as the bits of an `f64`.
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
        // Tall enough that MiMC's differences each take part in many sums.
        let tile = Rect::new(0, 0, 2, 12).unwrap();
        let batch = Batch::new(hash, LocationId::rarity_bound(2), vec![tile]);
        let mut collector = Collector::new(&batch);
        let lanes = OnField::<WorstCase<F>>::detect().unwrap();
        let permutation = || poseidon2::OnField::new(WorstCase::<F>(PhantomData));
        for_cpu(lanes, permutation, hash).hash_tile(tile, 0, &mut collector);
        assert_eq!(collector.finish().unwrap().cells, 24);
    }
}

#[test]
fn every_hash_keeps_within_every_fields_headroom() {
    check_every_hash::<Portable>();
    check_every_hash::<Ifma<Model>>();
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    check_every_hash::<crate::kernel::field::mul32::Mul32>();
}

#[test]
#[should_panic = "a number may reach"]
fn rounds_that_never_shrink_fail_the_proof() {
    let lanes = OnField::<WorstCase<Ifma<Model>>>::detect().unwrap();
    let [mut previous, mut current] = [1.0; 2];
    for _ in 0..Mimc::FULL_ROUNDS {
        lanes.round(&mut previous, &current, &[0], &mut [0.0; 2]);
        (previous, current) = (current, previous);
    }
}
