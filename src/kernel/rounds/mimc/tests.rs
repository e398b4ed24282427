//! Checks every implementation of `Lanes` on the ids for which the approximate comparison with the bound
//! could go wrong.

use super::{Lanes, OnField};
use crate::{
    game::hash::{Fr, LocationId},
    kernel::field::{
        ifma::{Ifma, Model},
        portable::Portable,
        words_of,
    },
};
use ark_ff::{AdditiveGroup, Field, PrimeField};

/// No coordinate is known whose hash is 0 or p - 1, so tests that hash real cells cannot reach these ids.
fn check_candidates<L: Lanes>() {
    let Some(lanes) = L::detect() else { return };
    for rarity in [1, 2, 3, 100, 16_384, 1 << 40, u64::MAX] {
        let bound = LocationId::rarity_bound(rarity);
        let first_beyond = Fr::from_be_bytes_mod_order(bound.bytes());
        for shift in 0..180 {
            let gap = Fr::from(2).pow([shift]);
            let values = [
                gap - Fr::ONE,
                first_beyond - gap,
                -gap,
                first_beyond + gap,
                -Fr::from(3).inverse().unwrap(),
            ];
            let value = |lane: usize| values[(lane + shift as usize) % values.len()];
            // Pass the values through a round, so that they are not fully reduced.
            let base = |lane: usize| Fr::from(lane as u64 + shift).pow([200]);
            let mut ids = lanes.block(|lane| value(lane) - base(lane).pow([5]));
            lanes.round(&mut ids, &lanes.block(base), &lanes.step(Fr::ZERO), &mut [lanes.block(base); 2]);

            let candidates = lanes.candidates(&mut ids, &words_of(bound));
            for lane in 0..L::COUNT {
                let id = LocationId::from(value(lane));
                assert_eq!(lanes.id(&ids, lane), Some(id));
                let is_candidate = candidates >> lane & 1 == 1;
                assert!(is_candidate || id >= bound, "{id} was missed");
                let is_far_beyond = rarity >= 100 && value(lane) == values[4];
                assert!(!(is_candidate && is_far_beyond), "{id} was let through");
            }
        }
    }
}

#[test]
fn no_id_below_the_bound_is_missed() {
    check_candidates::<OnField<Portable>>();
    check_candidates::<OnField<Ifma<Model>>>();
    #[cfg(target_arch = "x86_64")]
    check_candidates::<crate::kernel::field::doubles::Doubles>();
    #[cfg(target_arch = "x86_64")]
    check_candidates::<OnField<crate::kernel::field::mul32::Mul32>>();
    #[cfg(target_arch = "aarch64")]
    check_candidates::<super::Neon>();
}
