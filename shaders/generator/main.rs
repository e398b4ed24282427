//! The shaders' limb arithmetic: its generator, its twin, and the proof of its bounds.

mod arithmetic;
mod program;

use arithmetic::{Arithmetic, GREATEST_MULTIPLE};
use dfmap::{
    Coord,
    internal::{
        hash::{Fr, Mimc, modulus},
        kernel::{Radix, Schedule, gpu::Shader},
    },
};
use num_bigint::BigUint;
use proptest::{prelude::*, test_runner::RngSeed};
use std::{env, fs};

const SHADERS: [(&str, Shader); 2] = [("wide", Shader::WIDE), ("narrow", Shader::NARROW)];

fn value(radix: Radix, limbs: &[u64]) -> BigUint {
    limbs.iter().rev().fold(BigUint::ZERO, |sum, &limb| (sum << radix.bits) + limb)
}

#[test]
fn the_checked_in_shaders_are_current() {
    for (name, shader) in SHADERS {
        // Generating fails if any sum could overflow.
        let generated = Arithmetic::new(shader.radix).wgsl();
        if env::var_os("UPDATE_SHADERS").is_some() {
            fs::write(format!("{}/shaders/{name}.wgsl", env!("CARGO_MANIFEST_DIR")), generated).unwrap();
        } else {
            assert!(
                shader.arithmetic.lines().eq(generated.lines()),
                "{name}.wgsl is stale: see its first line"
            );
        }
    }
}

/// Follows the worst case through both permutations, in multiples of p.
#[test]
fn the_state_never_needs_reducing() {
    for (_, Shader { radix, .. }) in SHADERS {
        let r = 2_f64.powi(radix.bits as i32 * radix.limbs as i32 - 254);
        let product = |a: f64, b: f64| a * b / r + 1.0;
        let (mut previous, mut current) = (0.0, 1.0);
        for _permutation in 0..2 {
            for _ in 0..Mimc::FULL_ROUNDS {
                let square = product(current, current);
                let fourth = product(square, square);
                (previous, current) = (current, previous + 1.0 + product(fourth, current));
                assert!(square.max(fourth).max(current + 1.0) < r.min(GREATEST_MULTIPLE as f64));
            }
            (previous, current) = (current, previous + 1.0);
        }
    }
}

/// `scan.wgsl`, for one cell.
fn twin_hash(arithmetic: &Arithmetic, mimc: Mimc, at: Coord) -> Vec<u64> {
    let radix = arithmetic.radix;
    let encode = |values: Vec<Fr>| -> Vec<Vec<u64>> {
        radix
            .scale(values)
            .map(|words| (0..radix.limbs).map(|limb| radix.limb(&words, limb)).collect())
            .collect()
    };
    let (narrowed, square, multiply_add) =
        (arithmetic.narrowed(), arithmetic.square(), arithmetic.multiply_add());
    let run_rounds = |mut previous: Vec<u64>, mut current: Vec<u64>, steps: Vec<Fr>| {
        for step in encode(steps) {
            let t = narrowed.run(&[&current]);
            current = multiply_add.run(&[&square.run(&[&square.run(&[&t])]), &t, &previous, &step]);
            previous = t;
        }
        (previous, current)
    };
    let Schedule { column, cell } = Schedule::new(mimc);
    let inputs = encode(vec![Fr::from(at.x) + Fr::from(mimc.key), Fr::from(at.y)]);
    let (left, right) = run_rounds(vec![0; radix.limbs], inputs[0].clone(), column);
    let (_, hash) = run_rounds(right, arithmetic.add().run(&[&left, &inputs[1]]), cell);
    arithmetic.unscale().run(&[&hash])
}

/// Limbs that are mostly zero or at their greatest, where carries go wrong.
fn edgy_limbs() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![Just(0), Just(u64::MAX), Just(u64::MAX), any::<u64>()], 20)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_twins_hash_as_the_reference_does(key in 0..1_u64 << 53, x: i32, y: i32, full: bool) {
        let (mimc, at) = (Mimc::new(key, if full { 220 } else { 5 }), Coord::new(x, y));
        for (_, shader) in SHADERS {
            let hash = twin_hash(&Arithmetic::new(shader.radix), mimc, at);
            prop_assert_eq!(shader.radix.id(hash.into_iter()), Some(mimc.id(at)));
        }
    }

    #[test]
    fn products_keep_their_stated_bounds(a in edgy_limbs(), b in edgy_limbs()) {
        for (_, Shader { radix, .. }) in SHADERS {
            let arithmetic = Arithmetic::new(radix);
            let (greatest, zero) = (arithmetic.greatest(), vec![0; radix.limbs]);
            let fit = |limbs: &[u64]| -> Vec<u64> {
                limbs.iter().zip(&greatest).map(|(limb, &most)| most.min(limb & radix.mask())).collect()
            };
            let (a, b, p) = (fit(&a), fit(&b), modulus());
            let r = BigUint::from(1_u8) << (radix.bits as usize * radix.limbs);
            for (result, product) in [
                (arithmetic.square().run(&[&a]), value(radix, &a).pow(2)),
                (arithmetic.square().run(&[&greatest]), value(radix, &greatest).pow(2)),
                (arithmetic.multiply_add().run(&[&a, &b, &zero, &zero]), value(radix, &a) * value(radix, &b)),
                (arithmetic.unscale().run(&[&a]), value(radix, &a)),
                (arithmetic.unscale().run(&[&zero]), BigUint::ZERO),
            ] {
                let scaled = value(radix, &result) * &r;
                prop_assert_eq!(&scaled % &p, &product % &p);
                prop_assert!(scaled <= product + &p * &r);
            }
        }
    }
}

fn main() {}
