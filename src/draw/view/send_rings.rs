//! The rings that show how far a planet can send its energy.

use crate::{
    game::world::{Energy, Stats, World},
    play::sim::engine::physics,
};
use serde::Serialize;

/// Farther than any two cells are apart.
const BEYOND_THE_PLANE: u64 = 1 << 33;

/// When a full planet sends all of its energy, at least `percent` of the energy arrives at any target within
/// `distance`.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SendRing {
    pub percent: u64,
    pub distance: u64,
}

/// The rings for 50% and 25%, by the world's own rule of decay.
pub fn send_rings(world: &World, sender: &Stats) -> [SendRing; 2] {
    [50, 25].map(|percent| SendRing { percent, distance: farthest_delivering(world, sender, percent) })
}

fn farthest_delivering(world: &World, sender: &Stats, percent: u64) -> u64 {
    let rules = world.rules.moves().energy;
    let sent = Energy(sender.energy_cap);
    let delivers = |distance| {
        let arriving = physics::arriving(rules, sender, physics::decay(rules, sender, distance), sent);
        100 * u128::from(arriving.0) >= u128::from(percent) * u128::from(sent.0)
    };
    let mut near_enough = 0;
    let mut too_far = BEYOND_THE_PLANE;
    while too_far - near_enough > 1 {
        let middle = too_far.midpoint(near_enough);
        if delivers(middle) {
            near_enough = middle;
        } else {
            too_far = middle;
        }
    }
    near_enough
}
