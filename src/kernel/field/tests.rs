//! Checks every implementation of the arithmetic against plain big integers, on numbers that are likely to
//! expose a wrong carry.

use super::{
    Field,
    ifma::{Ifma, Model},
    portable::Portable,
};
use crate::game::hash::{Fr, modulus};
use num_bigint::BigUint;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

const TRIALS: usize = 300;

/// `multiple` times p, rounded to a millionth of p.
fn times_p(multiple: f64) -> BigUint {
    modulus() * (multiple * 1e6).round() as u64 / 1_000_000_u32
}

fn value_of<F: Field>(limbs: F::Limbs) -> BigUint {
    limbs.as_ref().iter().rev().fold(BigUint::ZERO, |sum, &limb| (sum << F::RADIX.bits) + limb)
}

fn limbs_of<F: Field>(value: &BigUint) -> F::Limbs {
    let mut limbs = F::Limbs::default();
    for (index, limb) in (0..).zip(limbs.as_mut()) {
        *limb = (value >> (index * F::RADIX.bits)).iter_u64_digits().next().unwrap_or(0) & F::RADIX.mask();
    }
    limbs
}

struct Checker<F> {
    field: F,
    random: Pcg32,
}

/// A number in each lane, and their values.
struct Operand<F: Field> {
    number: F::Number,
    values: Vec<BigUint>,
}

impl<F: Field> Checker<F> {
    /// An edge case below `bound` times p: a value whose limbs are mostly zero or full, a value next to a
    /// multiple of p, or the greatest value.
    fn edge_value(&mut self, bound: f64) -> BigUint {
        let greatest = times_p(bound) - 1_u8;
        let mut limbs = limbs_of::<F>(&greatest);
        for (index, limb) in limbs.as_mut().iter_mut().enumerate() {
            let full = if index + 1 == F::RADIX.limbs { *limb - 1 } else { F::RADIX.mask() };
            let any = self.random.random_range(0..=full);
            *limb = *[0, 1, full - 1, full, full, any].choose(&mut self.random).unwrap();
        }
        let multiple = modulus() * self.random.random_range(1..=bound.ceil() as u64);
        let value = match self.random.random_range(0..8) {
            0 => BigUint::ZERO,
            1 => greatest.clone(),
            2 => multiple,
            3 => multiple - 1_u8,
            _ => value_of::<F>(limbs),
        };
        value.min(greatest)
    }

    fn operand(&mut self, bound: f64) -> Operand<F> {
        let values: Vec<_> = (0..F::LANES).map(|_| self.edge_value(bound)).collect();
        let mut number = self.field.zero();
        for (lane, value) in values.iter().enumerate() {
            F::set_lane(&mut number, lane, &limbs_of::<F>(value));
        }
        Operand { number, values }
    }

    /// Asserts that each lane is below `bound` times p, and is `expected` modulo p.
    #[track_caller]
    fn check(result: &F::Number, bound: f64, expected: impl Fn(usize) -> Fr) {
        for lane in 0..F::LANES {
            let limbs = F::lane(result, lane);
            assert!(limbs.as_ref().iter().all(|&limb| limb <= F::RADIX.mask()));
            let value = value_of::<F>(limbs);
            assert!(value < times_p(bound), "{value:x} is beyond {bound}p");
            assert_eq!(Fr::from(value), expected(lane));
        }
    }

    fn sums(&mut self) {
        let headroom = F::HEADROOM;
        let each = if headroom.shrinks_every_sum { headroom.capacity } else { headroom.capacity / 5.0 };
        let terms = [(); 5].map(|()| self.operand(each));
        let mut result = self.field.zero();
        self.field.sum(&mut result, terms.each_ref().map(|term| &term.number));
        Self::check(&result, headroom.sum(5.0 * each), |lane| terms.iter().map(|term| term.at(lane)).sum());

        let mut a = self.operand(headroom.capacity - 1.0);
        let constant = self.edge_value(1.0);
        self.field.add_constant(&mut a.number, &limbs_of::<F>(&constant));
        Self::check(&a.number, headroom.sum(headroom.capacity), |lane| {
            a.at(lane) + Fr::from(constant.clone())
        });
    }

    fn products(&mut self) {
        let headroom = F::HEADROOM;
        let factor = F::RADIX.factor();
        // The greatest bound whose square leaves room for the two addends of `multiply_add`.
        let room = headroom.capacity - headroom.product_excess - 2.0;
        let bound = (room * headroom.factor).sqrt().clamp(headroom.shrunk, headroom.capacity);
        let product_bound = headroom.product(bound, bound);
        let mut a = self.operand(bound);
        let b = self.operand(bound);

        let mut square = self.field.zero();
        self.field.square(&mut square, &a.number);
        Self::check(&square, product_bound, |lane| a.at(lane) * a.at(lane) / factor);

        let mut sum = self.operand(1.0);
        let constant = self.edge_value(1.0);
        self.field.multiply_add(&mut sum.number, &a.number, &b.number, &limbs_of::<F>(&constant));
        Self::check(&sum.number, headroom.sum(product_bound + 2.0), |lane| {
            sum.at(lane) + a.at(lane) * b.at(lane) / factor + Fr::from(constant.clone())
        });

        self.field.multiply(&mut a.number, &b.number);
        Self::check(&a.number, product_bound, |lane| a.at(lane) * b.at(lane) / factor);
    }

    /// With little headroom, a fifth power multiplies a large number by a small number. `products` cannot
    /// test that, because it gives both factors the same bound.
    fn unequal_products(&mut self) {
        let headroom = F::HEADROOM;
        let factor = F::RADIX.factor();
        let greatest_product = (headroom.capacity - headroom.product_excess) * headroom.factor;
        let bound = greatest_product.sqrt().min(headroom.capacity) * 0.999;
        let a = self.operand(bound);
        let mut square = self.field.zero();
        self.field.square(&mut square, &a.number);
        Self::check(&square, headroom.product(bound, bound), |lane| a.at(lane) * a.at(lane) / factor);

        let bound = (greatest_product / headroom.shrunk).min(headroom.capacity) * 0.999;
        let mut large = self.operand(bound);
        let small = self.operand(headroom.shrunk);
        self.field.multiply(&mut large.number, &small.number);
        let expected = |lane| large.at(lane) * small.at(lane) / factor;
        Self::check(&large.number, headroom.product(bound, headroom.shrunk), expected);
    }

    /// The table need not belong to a real multiplier, so its entries are edge cases too.
    fn fixed_products(&mut self) {
        let headroom = F::HEADROOM;
        let entries: Vec<_> = (0..F::RADIX.limbs).map(|_| Fr::from(self.edge_value(1.0))).collect();
        let table: Vec<_> = entries.iter().map(|entry| ark_ff::PrimeField::into_bigint(*entry).0).collect();
        let mut a = self.operand(headroom.capacity);
        let addend = self.operand(headroom.shrunk);
        self.field.multiply_fixed_add(&mut a.number, &self.field.multiplier(&table), &addend.number);
        Self::check(&a.number, headroom.sum(headroom.fixed_product + headroom.shrunk), |lane| {
            let limbs = limbs_of::<F>(&a.values[lane]);
            let sum: Fr =
                limbs.as_ref().iter().zip(&entries).map(|(&limb, entry)| Fr::from(limb) * entry).sum();
            sum / Fr::from(1_u128 << F::RADIX.bits) + addend.at(lane)
        });
    }

    fn reductions(&mut self) {
        let mut a = self.operand(F::HEADROOM.capacity);
        let mut unscaled = a.number;
        self.field.unscale(&mut unscaled);
        Self::check(&unscaled, 2.0, |lane| a.at(lane) / F::RADIX.factor());

        self.field.shrink(&mut a.number);
        Self::check(&a.number, F::HEADROOM.shrunk, |lane| a.at(lane));
    }

    /// Feeds each operation's results to the other operations many times, to catch limbs that slowly grow.
    fn iterated(&mut self) {
        let field = self.field;
        let multiplier = Fr::from(self.edge_value(1.0));
        let table = field.multiplier(&F::RADIX.multiplier_table(multiplier));
        let start = self.operand(1.0);
        let mut expected: Vec<_> = (0..F::LANES).map(|lane| start.at(lane) / F::RADIX.factor()).collect();
        let mut a = start.number;
        let mut square = field.zero();
        for _ in 0..1000 {
            field.square(&mut square, &a);
            field.multiply_fixed_add(&mut square, &table, &a);
            field.multiply(&mut square, &a);
            field.sum(&mut a, [&square, &start.number]);
            field.shrink(&mut a);
            for (lane, x) in expected.iter_mut().enumerate() {
                *x = (multiplier * *x * *x + *x) * *x + start.at(lane) / F::RADIX.factor();
            }
        }
        field.unscale(&mut a);
        Self::check(&a, 2.0, |lane| expected[lane]);
    }
}

impl<F: Field> Operand<F> {
    /// The value that a lane was created with, as a field element.
    fn at(&self, lane: usize) -> Fr {
        self.values[lane].clone().into()
    }
}

/// Does nothing if the processor lacks the instructions. The kernel tests say so when it does.
fn check_field<F: Field>() {
    let Some(field) = F::detect() else { return };
    assert!(times_p(F::HEADROOM.factor) < BigUint::from(1_u8) << (F::RADIX.bits as usize * F::RADIX.limbs));
    let mut checker = Checker { field, random: Pcg32::seed_from_u64(1) };
    for _ in 0..TRIALS {
        checker.sums();
        checker.products();
        checker.unequal_products();
        checker.fixed_products();
        checker.reductions();
    }
    checker.iterated();
}

#[test]
fn portable_is_exact_and_within_its_bounds() {
    check_field::<Portable>();
}

#[test]
fn the_model_of_ifma_is_exact_and_within_its_bounds() {
    check_field::<Ifma<Model>>();
    check_field::<Ifma<Model<4>>>();
}

#[test]
#[cfg(target_arch = "x86_64")]
fn ifma_is_exact_and_within_its_bounds() {
    check_field::<Ifma<super::ifma::Avx512>>();
    check_field::<Ifma<super::ifma::Avx512Vl>>();
    check_field::<Ifma<super::ifma::AvxIfma>>();
}

#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn mul32_is_exact_and_within_its_bounds() {
    check_field::<super::mul32::Mul32>();
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "outgrown its limbs"]
fn a_number_beyond_the_capacity_fails_an_assertion() {
    let field = Ifma::<Model>::detect().unwrap();
    let mut large = field.zero();
    Ifma::<Model>::set_lane(&mut large, 31, &limbs_of::<Ifma<Model>>(&times_p(43.0)));
    field.sum(&mut field.zero(), [&large, &large]);
}
