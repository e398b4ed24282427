//! Growth, departure and arrival, as the contract computes them. Energy is in thousandths.

use crate::world::{PlanetType, Stats};

/// What a mined home starts with.
pub const HOME_ENERGY: u64 = 50_000;

/// The contract's fixed-point numbers have 64 bits after the point.
const UNIT: f64 = (1_u128 << 64) as f64;

/// An owned planet's energy after `seconds`. An overfull planet decays along the same curve.
pub fn grown(stats: &Stats, kind: PlanetType, energy: u64, seconds: u64) -> u64 {
    if seconds == 0 || energy == 0 || stats.energy_growth == 0 || stats.energy_cap == 0 {
        return clipped(stats, kind, energy);
    }
    let cap = stats.energy_cap as f64;
    let mut decay = (-4.0 * stats.energy_growth as f64 * seconds as f64 / cap).exp();
    let mut excess = (cap / energy as f64 - 1.0) * decay;
    if decay < 1e-9 {
        // A planet stays one short of its cap until this rounds to nothing in fixed point.
        decay = (decay * UNIT).floor() / UNIT;
        excess = ((cap / energy as f64 - 1.0) * decay * UNIT).floor() / UNIT;
    }
    // cap / (1 + excess), in a form that keeps a tiny shortfall.
    let shortfall = cap * excess / (1.0 + excess);
    let rounded_up = shortfall as i64 + i64::from(shortfall > shortfall as i64 as f64);
    stats.energy_cap.saturating_add_signed(-rounded_up)
}

fn clipped(stats: &Stats, kind: PlanetType, energy: u64) -> u64 {
    if kind == PlanetType::Quasar { energy.min(stats.energy_cap) } else { energy }
}

/// The share of sent energy that survives `distance`, before the flat loss.
pub fn decay(sender: &Stats, distance: u64) -> f64 {
    (-(distance as f64) / sender.range as f64).exp2()
}

/// What arrives of `sent`. The contract refuses a move that delivers nothing.
pub fn arriving(sender: &Stats, decay: f64, sent: u64) -> u64 {
    (sent as f64 * decay - sender.energy_cap as f64 / 20.0) as u64
}

/// The least that must arrive to take a planet that holds `energy`.
pub fn needed_to_take(stats: &Stats, energy: u64) -> u64 {
    energy.saturating_mul(stats.defense).div_ceil(100).max(1)
}

/// A planet's energy after an arrival, and whether it changed hands.
pub fn after_arrival(
    stats: &Stats,
    kind: PlanetType,
    energy: u64,
    arriving: u64,
    friendly: bool,
) -> (u64, bool) {
    let damage = (100 * arriving).checked_div(stats.defense).unwrap_or(u64::MAX);
    let (energy, captured) = match (friendly, energy > damage) {
        (true, _) => (energy + arriving, false),
        (false, true) => (energy - damage, false),
        (false, false) => (arriving.saturating_sub(energy * stats.defense / 100).max(1), true),
    };
    (clipped(stats, kind, energy), captured)
}
