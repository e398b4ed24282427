//! Checks every operation on doubles against the reference's field, with limbs at their limits.

use super::*;
use crate::game::hash::{Poseidon2, fifth_power};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

/// A number with its limbs at their limits. Ordinary numbers never reach all the limits at once.
fn extreme(random: &mut Pcg32) -> Step {
    let sign = *[1.0, -1.0].choose(random).unwrap();
    let is_mixed = random.random_bool(0.5);
    GREATEST_LIMBS.map(|greatest| {
        let near = greatest - f64::from(random.random_range(0..1 << 28));
        let magnitude = *[greatest, greatest, greatest - 1.0, near, near, 0.0].choose(random).unwrap();
        if is_mixed && random.random_bool(0.5) { -sign * magnitude } else { sign * magnitude }
    })
}

#[test]
fn the_limbs_of_p_are_as_small_as_shrinking_assumes() {
    assert!(P[..4].iter().all(|limb| limb.abs() <= BASE / 4.0));
    assert!(MOST_TERMS as f64 * GREATEST_LIMBS[4] < 4.6 * P[4]);
}

#[test]
fn every_operation_is_exact_with_limbs_at_their_limits() {
    let Some(doubles) = Doubles::detect() else { return };
    let random = &mut Pcg32::seed_from_u64(1);
    let value =
        |limbs: Step| -> Fr { limbs.iter().zip(doubles.weights).map(|(&l, w)| Fr::from(l as i64) * w).sum() };
    for trial in 0..10_000 {
        let [a, b, c] = [(); 3].map(|()| {
            let mut block = ZERO;
            (0..Doubles::LANES).for_each(|lane| set_lane(&mut block, lane, &extreme(random)));
            block
        });
        // In the first lane, every term of a sum has the same signs.
        let step = if trial % 2 == 0 { lane(&a, 0) } else { extreme(random) };
        let table = trial / 2 % 4;
        let multiplier = Poseidon2::DIAGONAL[table] + Fr::from(table == 0);

        let mut results = [c; 9];
        let [product, product_sum, power, power_sum, sum, difference, long_sum, fixed, fixed_step] =
            &mut results;
        for group in 0..GROUPS {
            // SAFETY: `detect` found the instructions.
            unsafe {
                instructions::multiply(&mut product[group], &a[group], &b[group]);
                instructions::multiply_add(&mut product_sum[group], &a[group], &b[group], &step);
            }
        }
        let mut space = [ZERO; 2];
        doubles.fifth_power(power, &a, &mut space);
        doubles.add_fifth_power(power_sum, &a, &step, &mut space);
        doubles.add_multiple(sum, 1, &a);
        doubles.add_multiple(difference, -1, &a);
        doubles.sum(long_sum, [&a; 4], &step);
        let [with_a, with_step] = doubles.addends(&mut space, &[a; 3], &a, &step);
        doubles.multiply_fixed_add(fixed, table, &b, with_a);
        doubles.multiply_fixed_add(fixed_step, table, &b, with_step);

        assert!(results.iter().all(is_small));
        let step = value(step);
        for index in 0..Doubles::LANES {
            let at = |block: &Block| value(lane(block, index));
            let [a, b, c] = [&a, &b, &c].map(at);
            let (fifth, four_a) = (fifth_power(a), a.double().double());
            let fixed = multiplier * b + four_a;
            let expected = [
                a * b,
                c + a * b + step,
                fifth,
                c + fifth + step,
                c + a,
                c - a,
                four_a + step,
                fixed,
                fixed - a + step,
            ];
            assert_eq!(results.each_ref().map(at), expected);
        }
    }
}
