//! Growth, departure and arrival, as the contracts compute them.

use crate::game::world::{Energy, PlanetType, Seconds, Stats, rules::EnergyRules};

/// The energy with which a mined home starts.
pub const HOME_ENERGY: Energy = Energy::from_units(50);

/// The contract's fixed-point numbers have 64 bits after the point.
const FIXED_POINT_ONE: f64 = (1_u128 << 64) as f64;

/// An owned planet's energy after `time`.
#[inline]
pub fn grown(rules: EnergyRules, stats: &Stats, kind: PlanetType, energy: Energy, time: Seconds) -> Energy {
    if rules != EnergyRules::Logistic {
        return Energy(
            stats.energy_growth.saturating_mul(time.0).saturating_add(energy.0).min(stats.energy_cap),
        );
    }
    if time == Seconds::ZERO || energy == Energy::ZERO || stats.energy_growth == 0 || stats.energy_cap == 0 {
        return clipped(rules, stats, kind, energy, true);
    }
    grown_logistically(stats, energy, time)
}

/// Growth along the logistic curve. A planet above its cap decays along the same curve.
fn grown_logistically(stats: &Stats, energy: Energy, time: Seconds) -> Energy {
    let cap = stats.energy_cap as f64;
    let lack = cap / energy.0 as f64 - 1.0;
    let decay = (-4.0 * stats.energy_growth as f64 * time.0 as f64 / cap).exp();
    // A planet stays one thousandth short of its cap until the excess rounds to zero in the contract's fixed
    // point.
    let in_fixed_point = |value: f64| (value * FIXED_POINT_ONE).floor() / FIXED_POINT_ONE;
    let excess = if decay < 1e-9 { in_fixed_point(lack * in_fixed_point(decay)) } else { lack * decay };
    // The result is cap / (1 + excess). Computing the shortfall from the cap keeps a tiny shortfall from
    // being lost.
    let shortfall = cap * excess / (1.0 + excess);
    let rounded_up = shortfall as i64 + i64::from(shortfall > shortfall as i64 as f64);
    Energy(stats.energy_cap.saturating_add_signed(-rounded_up))
}

/// About how much energy grows into `energy` in `time`. For a planet at or above its cap, this returns `energy`.
#[inline]
pub fn before_growing(rules: EnergyRules, stats: &Stats, energy: Energy, time: Seconds) -> Energy {
    let gain = stats.energy_growth.saturating_mul(time.0);
    if energy.0 >= stats.energy_cap {
        energy
    } else if rules == EnergyRules::Logistic {
        let cap = stats.energy_cap as f64;
        Energy((cap / (1.0 + (cap / energy.0 as f64 - 1.0) * (4.0 * gain as f64 / cap).exp())) as u64)
    } else {
        Energy(energy.0.saturating_sub(gain))
    }
}

/// `energy`, limited to the planet's cap if the rules do not let this planet hold more.
pub fn clipped(
    rules: EnergyRules,
    stats: &Stats,
    kind: PlanetType,
    energy: Energy,
    is_owned: bool,
) -> Energy {
    let is_capped = match rules {
        _ if kind == PlanetType::Quasar => true,
        EnergyRules::Logistic => false,
        EnergyRules::Linear => is_owned,
        EnergyRules::OlderLinear => true,
    };
    if is_capped { energy.min(Energy(stats.energy_cap)) } else { energy }
}

/// The effect of distance on a move, which is worked out once for each edge. Under logistic rules, this is
/// the share of the energy that survives. Under linear rules that share depends on the amount sent, so this
/// is the distance itself.
pub fn decay(rules: EnergyRules, sender: &Stats, distance: u64) -> f64 {
    match rules {
        EnergyRules::Logistic => (-(distance as f64) / sender.range as f64).exp2(),
        EnergyRules::Linear | EnergyRules::OlderLinear => distance as f64,
    }
}

/// The energy that arrives when `sent` is sent. The contract refuses a move that delivers nothing.
#[inline]
pub fn arriving(rules: EnergyRules, sender: &Stats, decay: f64, sent: Energy) -> Energy {
    if rules == EnergyRules::Logistic {
        return Energy((sent.0 as f64 * decay - sender.energy_cap as f64 / 20.0) as u64);
    }
    let (reach, denominator) = linear_reach(rules, sender, sent);
    let left = reach.saturating_sub(decay as u128 * denominator);
    // The product overflows 128 bits only for stats far beyond those of any real game.
    let exact = u128::from(sent.0).checked_mul(left).map(|product| product.checked_div(reach).unwrap_or(0));
    Energy(
        exact.map_or_else(|| (sent.0 as f64 * (left as f64 / reach as f64)) as u64, |energy| energy as u64),
    )
}

/// The distance at which nothing is left of `sent`, as a numerator and a denominator. Sending a quarter of
/// the cap reaches 2.16 ranges, half of the cap reaches 3.24 ranges, and the whole cap reaches 4.32 ranges.
fn linear_reach(rules: EnergyRules, sender: &Stats, sent: Energy) -> (u128, u128) {
    let cap = u128::from(sender.energy_cap);
    let range = u128::from(sender.range);
    let sent = u128::from(sent.0);
    if rules == EnergyRules::OlderLinear {
        let percent = (100 * sent).checked_div(cap).unwrap_or(0);
        (432 * range * (2 * percent).min(25 + percent).min((100 + percent) / 2), 10_000)
    } else {
        (108 * range * (8 * sent).min(cap + 4 * sent).min(2 * cap + 2 * sent), 100 * cap)
    }
}

/// The least energy that must arrive to capture a planet that holds `energy`.
pub fn needed_to_take(stats: &Stats, energy: Energy) -> Energy {
    Energy(energy.0.saturating_mul(stats.defense).div_ceil(100).max(1))
}

/// The energy that an attack destroys on a planet with these stats.
pub fn damage(stats: &Stats, arriving: Energy) -> Energy {
    Energy(arriving.0.saturating_mul(100).checked_div(stats.defense).unwrap_or(u64::MAX))
}

/// Who owns a planet, from the point of view of a voyage's sender.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Sender,
    Opponent,
    Nobody,
}

/// A planet's energy after an arrival, and whether the planet changed hands.
pub fn after_arrival(
    rules: EnergyRules,
    stats: &Stats,
    kind: PlanetType,
    holder: Holder,
    energy: Energy,
    arriving: Energy,
) -> (Energy, bool) {
    let energy = clipped(rules, stats, kind, energy, holder != Holder::Nobody);
    let damage = damage(stats, arriving);
    let is_captured = holder != Holder::Sender && energy <= damage;
    let left = if holder == Holder::Sender {
        energy + arriving
    } else if is_captured {
        Energy(arriving.0.saturating_sub(energy.0 * stats.defense / 100).max(1))
    } else {
        energy - damage
    };
    (clipped(rules, stats, kind, left, is_captured || holder != Holder::Nobody), is_captured)
}
