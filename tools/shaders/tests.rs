//! Checks that the generated files are up to date, and that the arithmetic and the hashes built on it are
//! exact and within their bounds.

use crate::{
    FILES,
    arithmetic::{Arithmetic, GREATEST_MULTIPLE, SHRUNK_SUM_EXCESS, SHRUNK_SUM_SHARE},
    twins::{self, Bounds, Functions, Limbs},
};
use dfmap::{
    Coord, Rect,
    internal::{
        hash::{Fr, KeyedHash, LocationId, Mimc, Poseidon2, modulus},
        kernel::{
            Batch,
            field::Radix,
            gpu::{Layout, Shader},
            rounds::{self, FIXED_MULTIPLIERS},
        },
    },
};
use num_bigint::BigUint;
use proptest::{prelude::*, test_runner::RngSeed};

fn value(radix: Radix, limbs: &[u64]) -> BigUint {
    limbs.iter().rev().fold(BigUint::ZERO, |sum, &limb| (sum << radix.bits) + limb)
}

fn id_of(radix: Radix, product: &[u64]) -> LocationId {
    Layout::new(radix).id(&product.iter().map(|&limb| limb as u32).collect::<Vec<_>>())
}

#[test]
fn the_checked_in_shaders_are_current() {
    for (name, shader) in FILES {
        // Generating fails if any sum could overflow.
        let generated = Arithmetic::new(shader.radix).wgsl();
        assert!(shader.arithmetic.lines().eq(generated.lines()), "{name} is stale: see its first line");
    }
}

/// Safari 26 would miscompile such a call.
#[test]
fn no_shader_calls_an_arrays_constructor_through_an_alias() {
    for (name, shader) in FILES {
        for hash in KeyedHash::every_function(1) {
            let source = shader.source(rounds::for_shader(hash, shader.radix).source, 64);
            let aliases: Vec<_> =
                source.lines().filter_map(|line| line.strip_prefix("alias ")?.split(' ').next()).collect();
            assert_eq!(aliases, ["Number", "Product"]);
            assert!(aliases.iter().all(|alias| !source.contains(&format!("{alias}("))), "{name}, {hash}");
        }
    }
}

#[test]
fn no_hash_outgrows_the_limbs() {
    let layer = Mimc::new(1, Mimc::FULL_ROUNDS).in_layer(1).into();
    for (_, shader) in FILES {
        for hash in KeyedHash::every_function(1).into_iter().chain([layer]) {
            assert!(twins::hash(&Bounds(shader.radix), hash, Coord::new(2, 2), 1) < GREATEST_MULTIPLE as f64);
        }
    }
}

#[test]
fn every_batch_fits_a_digit_and_the_least_buffer_that_a_gpu_may_offer() {
    for (_, Shader { radix, .. }) in FILES {
        assert!(Batch::MAX_HEIGHT - 1 <= radix.mask());
        for hash in KeyedHash::every_function(1) {
            let column_bytes = 4 * radix.limbs * rounds::for_shader(hash, radix).numbers_per_column;
            assert!(Batch::MAX_COLUMNS * column_bytes as u64 <= 128 << 20);
        }
    }
}

/// The figures in `docs/performance.md`.
#[test]
fn a_cell_takes_the_documented_wide_multiplications() {
    let radix = Shader::WIDE.radix;
    let count = |hash: KeyedHash| {
        let cell = Limbs::new(radix);
        cell.call("fraction", &[&twins::hash(&cell, hash, Coord::ORIGIN, 0)]);
        let column = Limbs::new(radix);
        if let KeyedHash::Mimc(_) = hash {
            let zero = column.encode(0.into());
            let numbers = vec![zero.clone(); rounds::for_shader(hash, radix).constants.len()];
            twins::mimc_column(&column, &numbers, &zero, &zero);
        }
        cell.products.get() - column.products.get()
    };
    let hashes = [Mimc::new(1, 220).into(), Mimc::new(1, 5).into(), Poseidon2::new(1).into()];
    assert_eq!(hashes.map(count), [90_297, 1_287, 57_188]);
}

/// Limbs that are mostly zero or at their greatest, where carries go wrong.
fn edge_limbs() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(prop_oneof![Just(0), Just(u64::MAX), Just(u64::MAX), any::<u64>()], 20)
}

/// Reduces arbitrary limbs to the limbs of a number below `multiple` times p.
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
    fn the_twins_hash_as_the_reference_does(key in 0..1_u64 << 53, x: i32, y: i32, z: u32, distance in 0..Batch::MAX_HEIGHT as u32) {
        let at = Coord::new(x, y);
        let short = [Mimc::new(key, 2), Mimc::new(key, 3), Mimc::new(key, 5).in_layer(z)].map(Into::into);
        for (_, Shader { radix, .. }) in FILES {
            let limbs = Limbs::new(radix);
            for hash in KeyedHash::every_function(key).into_iter().chain(short) {
                let product = twins::hash(&limbs, hash, at, distance);
                prop_assert_eq!(id_of(radix, &product), hash.id(at));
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
            ] {
                let scaled = value(radix, &result) * &r;
                prop_assert_eq!(&scaled % &p, &product % &p);
                prop_assert!(scaled <= product + &p * &r);
            }
        }
    }

    #[test]
    fn products_by_a_digit_keep_their_stated_bounds(a in edge_limbs(), c in edge_limbs(), digit: u64) {
        for (_, Shader { radix, .. }) in FILES {
            let limbs = Limbs::new(radix);
            let [a, c] = [&a, &c].map(|limbs| fitted(radix, limbs, GREATEST_MULTIPLE));
            for digit in [0, 1, digit & radix.mask(), radix.mask()] {
                let result = limbs.call("multiply_digit_add", &[&a, &vec![digit], &c]);
                let product = value(radix, &result) - value(radix, &c);
                prop_assert_eq!((&product << radix.bits) % modulus(), value(radix, &a) * digit % modulus());
                prop_assert!(product <= value(radix, &a) + modulus());
            }
        }
    }

    /// The ids are the least and the greatest that are below each bound, in products of any size.
    #[test]
    fn every_id_below_the_bound_is_a_candidate_and_few_others_are(high in edge_limbs(), rarity in 1..1_u64 << 20) {
        for (_, Shader { radix, .. }) in FILES {
            let limbs = Limbs::new(radix);
            let high = fitted(radix, &high, GREATEST_MULTIPLE);
            let fraction = |id: Fr| {
                let low = id - Fr::from(value(radix, &high)) / radix.factor();
                let product = [limbs.encode(low * radix.factor()), high.clone()].concat();
                assert_eq!(id_of(radix, &product), id.into());
                limbs.call("fraction", &[&product])[0]
            };
            let bound = Fr::from(modulus() / rarity - 1_u8);
            let hash = Mimc::new(1, 2).into();
            let batch = Batch::new(hash, bound.into(), vec![Rect::new(0, 0, 1, 1).unwrap()]);
            let greatest = u64::from(Layout::new(radix).input(&batch, 0..1).job.bound);
            for id in [Fr::from(0), Fr::from(1), bound - Fr::from(1)] {
                prop_assert!(fraction(id) <= greatest);
            }
            if rarity > 1 {
                prop_assert!(fraction(bound + Fr::from(modulus() >> 21)) > greatest);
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
