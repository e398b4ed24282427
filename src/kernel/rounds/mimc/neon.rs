//! MiMC on ARM, using NEON's vectors and the scalar multiplier at the same time.
//!
//! The vector lanes use the `Mul32` arithmetic, and the scalar lanes use `Portable`. Those two implement
//! everything except the rounds. The rounds are assembly from `tools/assembly/neon.rs`, which interleaves
//! vector and scalar instructions. The assembly gives exactly the same limbs as `Mul32` and `Portable`, so
//! their bounds hold for the assembly too.

use super::{Lanes, OnField};
use crate::{
    game::hash::{Fr, LocationId},
    kernel::field::{
        Aligned, Field, Words,
        mul32::Mul32,
        portable::{Portable, SHRINK},
    },
};
use std::array;

include!("../../../../assembly/neon.rs");

type Scalar = Portable<2>;

const GROUP_LANES: usize = Mul32::LANES + Scalar::LANES;
/// Groups take turns, so that one group starts while the other group finishes.
const GROUPS: usize = 2;

/// The cells that the assembly takes at once.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Group {
    vector: <Mul32 as Field>::Number,
    scalar: <Scalar as Field>::Number,
}

type Block = [Group; GROUPS];

#[repr(C)]
pub struct Step {
    /// Each limb, repeated in both lanes of a vector.
    vector: [[u64; 2]; 9],
    scalar: [u64; 4],
}

#[derive(Clone)]
pub struct Neon {
    vector: OnField<Mul32>,
    scalar: OnField<Scalar>,
}

impl Lanes for Neon {
    const COUNT: usize = GROUPS * GROUP_LANES;
    /// The scalar lanes shrink every sum.
    const ROUNDS_BETWEEN_SHRINKS: usize = OnField::<Mul32>::ROUNDS_BETWEEN_SHRINKS;

    type Block = Block;
    type Step = Step;

    fn detect() -> Option<Self> {
        Some(Self { vector: OnField::detect()?, scalar: OnField::detect()? })
    }

    fn step(&self, value: Fr) -> Step {
        Step { vector: self.vector.step(value).map(|limb| [limb; 2]), scalar: self.scalar.step(value) }
    }

    fn block(&self, value: impl Fn(usize) -> Fr) -> Block {
        array::from_fn(|group| Group {
            vector: self.vector.block(|lane| value(group * GROUP_LANES + lane)),
            scalar: self.scalar.block(|lane| value(group * GROUP_LANES + Mul32::LANES + lane)),
        })
    }

    fn add(&self, a: &mut Block, b: &Block) {
        for (a, b) in a.iter_mut().zip(b) {
            self.vector.add(&mut a.vector, &b.vector);
            self.scalar.add(&mut a.scalar, &b.scalar);
        }
    }

    fn subtract(&self, a: &mut Block, b: &Block) {
        for (a, b) in a.iter_mut().zip(b) {
            self.vector.subtract(&mut a.vector, &b.vector);
            self.scalar.subtract(&mut a.scalar, &b.scalar);
        }
    }

    // SAFETY, for each call: `self` exists only if the processor has NEON, and the assembly keeps to the
    // layout of `Group` and `Step`. Its index into `SHRINK` has six bits.
    fn round(&self, previous: &mut Block, current: &Block, step: &Step, powers: &mut [Block; 2]) {
        let [squares, fourths] = powers;
        for group in 0..GROUPS {
            unsafe { square(&mut squares[group], &current[group]) };
        }
        for group in 0..GROUPS {
            unsafe { square(&mut fourths[group], &squares[group]) };
        }
        for group in 0..GROUPS {
            unsafe { multiply_add(&mut previous[group], &fourths[group], &current[group], step) };
        }
    }

    fn shrink(&self, a: &mut Block) {
        for group in a {
            self.vector.shrink(&mut group.vector);
        }
    }

    fn candidates(&self, ids: &mut Block, bound: &Words) -> u64 {
        ids.iter_mut().rev().fold(0, |bits, group| {
            let vector = self.vector.candidates(&mut group.vector, bound);
            let scalar = self.scalar.candidates(&mut group.scalar, bound);
            bits << GROUP_LANES | scalar << Mul32::LANES | vector
        })
    }

    fn id(&self, ids: &Block, lane: usize) -> Option<LocationId> {
        let group = &ids[lane / GROUP_LANES];
        match (lane % GROUP_LANES).checked_sub(Mul32::LANES) {
            None => self.vector.id(&group.vector, lane % GROUP_LANES),
            Some(lane) => self.scalar.id(&group.scalar, lane),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, seq::IndexedRandom};
    use rand_pcg::Pcg32;

    /// Limbs that are mostly empty or full, in a number below `bound` times p.
    fn extreme<F: Field>(random: &mut Pcg32, bound: f64) -> F::Limbs {
        let top = F::RADIX.limbs - 1;
        let top_of_p = F::RADIX.limb(&<Fr as ark_ff::PrimeField>::MODULUS.0, top);
        let mut limbs = F::Limbs::default();
        for (index, limb) in limbs.as_mut().iter_mut().enumerate() {
            let full = if index == top { (0.999 * bound * top_of_p as f64) as u64 } else { F::RADIX.mask() };
            *limb = *[0, 1, full - 1, full, full, random.random_range(0..=full)].choose(random).unwrap();
        }
        limbs
    }

    fn number<F: Field>(random: &mut Pcg32, bound: f64) -> F::Number {
        let mut number = F::detect().unwrap().zero();
        (0..F::LANES).for_each(|lane| F::set_lane(&mut number, lane, &extreme::<F>(random, bound)));
        number
    }

    fn limbs(group: &Group) -> (Vec<[u64; 9]>, [[u64; 4]; 2]) {
        ((0..Mul32::LANES).map(|lane| Mul32::lane(&group.vector, lane)).collect(), group.scalar)
    }

    #[test]
    fn the_assembly_gives_the_same_limbs_as_the_fields() {
        let neon = Neon::detect().unwrap();
        let random = &mut Pcg32::seed_from_u64(1);
        for _ in 0..5_000 {
            let [previous, current] = [(); 2].map(|()| Group {
                vector: number::<Mul32>(random, 600.0),
                scalar: number::<Scalar>(random, Scalar::HEADROOM.shrunk),
            });
            let vector_step = extreme::<Mul32>(random, 1.0);
            let step =
                Step { vector: vector_step.map(|limb| [limb; 2]), scalar: extreme::<Scalar>(random, 1.0) };

            let mut expected = previous;
            neon.vector.round(&mut expected.vector, &current.vector, &vector_step, &mut [current.vector; 2]);
            neon.scalar.round(&mut expected.scalar, &current.scalar, &step.scalar, &mut [current.scalar; 2]);
            let mut found = [previous; GROUPS];
            neon.round(&mut found, &[current; GROUPS], &step, &mut [[current; GROUPS]; 2]);
            assert!(found.iter().all(|group| limbs(group) == limbs(&expected)));
        }
    }
}
