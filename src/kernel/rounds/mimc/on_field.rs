//! Implements MiMC's operations for any [`Field`].

use super::Lanes;
use crate::{
    game::hash::{Fr, LocationId, Mimc},
    kernel::{
        field::{Field, Headroom, Words},
        rounds::collector,
    },
};
use ark_ff::{Field as _, PrimeField};

#[derive(Clone)]
pub struct OnField<F: Field> {
    field: F,
    /// R, as an element.
    factor: Fr,
}

/// How many rounds fit in the headroom, starting from shrunk numbers.
/// Every two rounds add a step and a fifth power to each number, so the state grows steadily.
const fn rounds_between_shrinks(headroom: Headroom) -> usize {
    let mut previous = headroom.shrunk;
    let mut current = headroom.shrunk;
    let mut rounds = 0;
    while rounds < Mimc::FULL_ROUNDS {
        let square = headroom.product(current, current);
        let fifth = headroom.product(headroom.product(square, square), current);
        (previous, current) = (current, headroom.sum(previous + fifth + 1.0));
        if current >= headroom.capacity {
            break;
        }
        rounds += 1;
    }
    rounds
}

impl<F: Field> Lanes for OnField<F> {
    const COUNT: usize = F::LANES;
    const ROUNDS_BETWEEN_SHRINKS: usize = rounds_between_shrinks(F::HEADROOM);

    type Block = F::Number;
    type Step = F::Limbs;

    fn detect() -> Option<Self> {
        Some(Self { field: F::detect()?, factor: F::RADIX.factor() })
    }

    fn step(&self, value: Fr) -> F::Limbs {
        F::limbs((value * self.factor).into_bigint().0)
    }

    fn block(&self, value: impl Fn(usize) -> Fr) -> F::Number {
        let mut block = self.field.zero();
        for lane in 0..F::LANES {
            F::set_lane(&mut block, lane, &self.step(value(lane)));
        }
        block
    }

    fn add(&self, a: &mut F::Number, b: &F::Number) {
        let field = self.field;
        field.enable(
            #[inline(always)]
            || {
                let old = *a;
                field.sum(a, [&old, b]);
                if !F::HEADROOM.shrinks_every_sum {
                    field.shrink(a);
                }
            },
        );
    }

    /// `Field` has no subtraction. MiMC subtracts so rarely that multiplying by -1 is fast enough.
    fn subtract(&self, a: &mut F::Number, b: &F::Number) {
        let field = self.field;
        let minus_one = self.step(-Fr::ONE);
        let mut minus_b = field.zero();
        field.enable(
            #[inline(always)]
            || {
                field.add_constant(&mut minus_b, &minus_one);
                field.multiply(&mut minus_b, b);
            },
        );
        self.add(a, &minus_b);
    }

    fn round(
        &self,
        previous: &mut F::Number,
        current: &F::Number,
        step: &F::Limbs,
        powers: &mut [F::Number; 2],
    ) {
        let field = self.field;
        let [square, fourth] = powers;
        field.enable(
            #[inline(always)]
            || {
                field.square(square, current);
                field.square(fourth, square);
                field.multiply_add(previous, fourth, current, step);
            },
        );
    }

    fn shrink(&self, a: &mut F::Number) {
        let field = self.field;
        field.enable(
            #[inline(always)]
            || field.shrink(a),
        );
    }

    fn candidates(&self, ids: &mut F::Number, bound: &Words) -> u64 {
        collector::candidates(self.field, ids, bound)
    }

    fn id(&self, ids: &F::Number, lane: usize) -> Option<LocationId> {
        collector::id::<F>(ids, lane)
    }
}
