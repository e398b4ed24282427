//! The generated arithmetic is current, exact and within its bounds, and so are the hashes over it.

use crate::{
    FILES,
    arithmetic::{Arithmetic, GREATEST_MULTIPLE, SHRUNK_SUM_EXCESS, SHRUNK_SUM_SHARE},
    twins::{self, Bounds, Functions, Limbs},
};
use dfmap::{
    Coord,
    internal::{
        hash::{KeyedHash, Mimc, Poseidon2, modulus},
        kernel::{field::Radix, gpu::Shader, rounds::FIXED_MULTIPLIERS},
    },
};
use num_bigint::BigUint;
use proptest::{prelude::*, test_runner::RngSeed};

fn value(radix: Radix, limbs: &[u64]) -> BigUint {
    limbs.iter().rev().fold(BigUint::ZERO, |sum, &limb| (sum << radix.bits) + limb)
}

#[test]
fn the_checked_in_shaders_are_current() {
    for (name, shader) in FILES {
        // Generating fails if any sum could overflow.
        let generated = Arithmetic::new(shader.radix).wgsl();
        assert!(shader.arithmetic.lines().eq(generated.lines()), "{name} is stale: see its first line");
    }
}

#[test]
fn no_hash_outgrows_the_limbs() {
    let layer = Mimc::new(1, Mimc::FULL_ROUNDS).in_layer(1).into();
    for (_, shader) in FILES {
        for hash in KeyedHash::every_function(1).into_iter().chain([layer]) {
            assert_eq!(twins::hash(&Bounds(shader.radix), hash, Coord::new(2, 2)), 1.0);
        }
    }
}

/// The figures in `docs/performance.md`.
#[test]
fn a_cell_takes_the_documented_wide_multiplications() {
    let count = |hash: KeyedHash| {
        let limbs = Limbs::new(Shader::WIDE.radix);
        twins::hash(&limbs, hash, Coord::ORIGIN);
        limbs.products.get()
    };
    assert_eq!(count(Poseidon2::new(1).into()), 57_233);

    // One more round of MiMC is one more for the column and one more for the cell.
    let round = (count(Mimc::new(1, 3).into()) - count(Mimc::new(1, 2).into())) / 2;
    assert_eq!(count(Mimc::new(1, 220).into()) - 220 * round, 90_747);
}

/// Limbs that are mostly zero or at their greatest, where carries go wrong.
fn edge_limbs() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![Just(0), Just(u64::MAX), Just(u64::MAX), any::<u64>()], 20)
}

/// Cuts any limbs down to those of a number below `multiple` times p.
fn fitted(radix: Radix, limbs: &[u64], multiple: u64) -> Vec<u64> {
    let mut limbs: Vec<_> = limbs[..radix.limbs].iter().map(|limb| limb & radix.mask()).collect();
    let top = limbs.pop().unwrap();
    let greatest_top = Arithmetic::new(radix).greatest()[limbs.len()] * multiple / GREATEST_MULTIPLE - 1;
    limbs.push(top.min(greatest_top));
    limbs
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_twins_hash_as_the_reference_does(key in 0..1_u64 << 53, x: i32, y: i32, z: u32) {
        let at = Coord::new(x, y);
        let short = [Mimc::new(key, 5).into(), Mimc::new(key, 5).in_layer(z).into()];
        for (_, Shader { radix, .. }) in FILES {
            let limbs = Limbs::new(radix);
            for hash in KeyedHash::every_function(key).into_iter().chain(short) {
                prop_assert_eq!(radix.id(twins::hash(&limbs, hash, at).into_iter()), Some(hash.id(at)));
            }
        }
    }

    #[test]
    fn products_keep_their_stated_bounds(a in edge_limbs(), b in edge_limbs()) {
        for (_, Shader { radix, .. }) in FILES {
            let limbs = Limbs::new(radix);
            let [a, b] = [&a, &b].map(|limbs| fitted(radix, limbs, GREATEST_MULTIPLE));
            let greatest = Arithmetic::new(radix).greatest();
            let zero = vec![0; radix.limbs];
            let p = modulus();
            let r = BigUint::from(1_u8) << (radix.bits as usize * radix.limbs);
            for (result, product) in [
                (limbs.call("square", &[&a]), value(radix, &a).pow(2)),
                (limbs.call("square", &[&greatest]), value(radix, &greatest).pow(2)),
                (limbs.call("multiply_add", &[&a, &b, &zero, &zero]), value(radix, &a) * value(radix, &b)),
                (limbs.call("unscale", &[&a]), value(radix, &a)),
                (limbs.call("unscale", &[&zero]), BigUint::ZERO),
            ] {
                let scaled = value(radix, &result) * &r;
                prop_assert_eq!(&scaled % &p, &product % &p);
                prop_assert!(scaled <= product + &p * &r);
            }
        }
    }

    #[test]
    fn fixed_products_keep_their_stated_bounds(a in edge_limbs(), addend in edge_limbs()) {
        for (_, Shader { radix, .. }) in FILES {
            let limbs = Limbs::new(radix);
            let addend = fitted(radix, &addend, 8);
            let greatest = Arithmetic::new(radix).greatest();
            for a in [fitted(radix, &a, GREATEST_MULTIPLE), greatest, vec![0; radix.limbs]] {
                for (index, &multiplier) in FIXED_MULTIPLIERS.iter().enumerate() {
                    let result = limbs.call(&format!("multiply_fixed{index}_add"), &[&a, &addend]);
                    let product = value(radix, &result) - value(radix, &addend);
                    prop_assert_eq!(&product % modulus(), value(radix, &a) * BigUint::from(multiplier) % modulus());
                    prop_assert!(product <= modulus() * (radix.limbs + 1));
                }
            }
        }
    }

    #[test]
    fn sums_keep_their_stated_bounds(terms in prop::array::uniform4(edge_limbs())) {
        for (_, Shader { radix, .. }) in FILES {
            let limbs = Limbs::new(radix);
            for multiple in 1..=GREATEST_MULTIPLE {
                let terms = terms.each_ref().map(|limbs| fitted(radix, limbs, multiple));
                let [a, b, c, d] = terms.each_ref().map(|limbs| value(radix, limbs));
                prop_assert_eq!(value(radix, &limbs.call("add", &[&terms[0], &terms[1]])), &a + &b);

                let total = a + b + c + d;
                let shrunk = value(radix, &limbs.call("shrunk_sum", &terms.each_ref()));
                let excess = modulus() * (100.0 * SHRUNK_SUM_EXCESS) as u32 / 100_u32;
                prop_assert_eq!(&shrunk % modulus(), &total % modulus());
                prop_assert!(shrunk < total / SHRUNK_SUM_SHARE + excess);
            }
        }
    }
}
