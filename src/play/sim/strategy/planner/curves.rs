//! The planner's estimates of growth and of what a move delivers, in the units that the game displays.
//!
//! An opening makes hundreds of thousands of these estimates, so they trade accuracy for speed. The engine
//! does not use them.

use crate::game::world::{Energy, Stats};
use std::f32::consts::{LN_2, LOG2_E};

pub fn display_units(energy: Energy) -> f32 {
    energy.0 as i64 as f32 * 0.001
}

/// A planet's growth.
#[derive(Clone, Copy)]
pub struct GrowthCurve {
    pub cap: f32,
    /// The energy gained each second, when growth is fastest.
    pub growth: f32,
    /// The logistic curve's exponent, per second.
    rate: f32,
    /// The planet's *time scale* in seconds: a quarter of its cap divided by its growth. This equals 1 /
    /// `rate`.
    pub time_scale: f32,
}

impl GrowthCurve {
    pub fn new(stats: &Stats) -> Self {
        let cap = display_units(Energy(stats.energy_cap)).max(1e-3);
        let growth = display_units(Energy(stats.energy_growth)).max(1e-6);
        Self { cap, growth, rate: 4.0 * growth / cap, time_scale: cap / (4.0 * growth) }
    }
}

/// What the loss on a move depends on: the sender's cap, and the distance in the sender's ranges.
#[derive(Clone, Copy)]
pub struct Loss {
    cap: f32,
    /// Under logistic rules, the share of the energy that survives. For linear rules, see [`Linear::loss`].
    factor: f32,
}

/// One family of rules for growth and decay. The planner is compiled once for each family, so that its inner
/// loop does not branch on the rules.
pub trait EnergyModel: 'static {
    /// Whether energy above the cap is lost at once.
    const IS_CAPPED: bool;

    /// Converts a length of time to the form that [`Self::grown`] takes, so that the work can be reused.
    fn period(curve: GrowthCurve, seconds: f32) -> f32;

    fn grown(curve: GrowthCurve, energy: f32, period: f32) -> f32;

    /// The seconds that a planet takes to grow from one share of its cap to a greater share.
    fn seconds_between(curve: GrowthCurve, from: f32, to: f32) -> f32;

    /// How far a planet's growth is ahead of the same planet when half full, in time scales.
    fn head_start(curve: GrowthCurve, energy: f32, surplus_weight: f32) -> f32;

    fn loss(cap: f32, ranges: f32) -> Loss;

    /// The energy that arrives when `sent` is sent. The result is zero or negative if nothing arrives.
    fn arriving(loss: Loss, sent: f32) -> f32;

    /// The energy that must be sent for `arriving` to arrive.
    fn needed(loss: Loss, arriving: f32) -> f32;
}

pub struct Logistic;

impl EnergyModel for Logistic {
    const IS_CAPPED: bool = false;

    /// The factor by which the shortfall from the cap shrinks.
    fn period(curve: GrowthCurve, seconds: f32) -> f32 {
        quick_exp(-curve.rate * seconds)
    }

    fn grown(curve: GrowthCurve, energy: f32, period: f32) -> f32 {
        curve.cap * energy / (energy + (curve.cap - energy) * period).max(1e-9)
    }

    fn seconds_between(curve: GrowthCurve, from: f32, to: f32) -> f32 {
        quick_ln(to * (1.0 - from) / (from.max(1e-6) * (1.0 - to))) * curve.time_scale
    }

    #[inline(always)]
    fn head_start(curve: GrowthCurve, energy: f32, surplus_weight: f32) -> f32 {
        let lack = curve.cap - energy;
        if energy < lack {
            quick_ln(energy / lack)
        } else {
            surplus_weight * (4.0 * energy / curve.cap - 2.0)
        }
    }

    fn loss(cap: f32, ranges: f32) -> Loss {
        Loss { cap, factor: quick_exp(-LN_2 * ranges) }
    }

    fn arriving(loss: Loss, sent: f32) -> f32 {
        sent * loss.factor - loss.cap / 20.0
    }

    fn needed(loss: Loss, arriving: f32) -> f32 {
        (arriving + loss.cap / 20.0) / loss.factor
    }
}

pub struct Linear;

impl EnergyModel for Linear {
    const IS_CAPPED: bool = true;

    /// The energy gained.
    fn period(curve: GrowthCurve, seconds: f32) -> f32 {
        curve.growth * seconds
    }

    fn grown(curve: GrowthCurve, energy: f32, period: f32) -> f32 {
        (energy + period).min(curve.cap)
    }

    fn seconds_between(curve: GrowthCurve, from: f32, to: f32) -> f32 {
        4.0 * (to - from) * curve.time_scale
    }

    fn head_start(curve: GrowthCurve, energy: f32, surplus_weight: f32) -> f32 {
        let above_half = 4.0 * energy.min(curve.cap) / curve.cap - 2.0;
        if above_half > 0.0 { surplus_weight * above_half } else { above_half }
    }

    /// A move that sends m loses m * factor / min(8m, cap + 4m, 2 cap + 2m).
    fn loss(cap: f32, ranges: f32) -> Loss {
        Loss { cap, factor: ranges * cap / 1.08 }
    }

    fn arriving(Loss { cap, factor }: Loss, sent: f32) -> f32 {
        let thrust = (8.0 * sent).min(cap + 4.0 * sent).min(2.0 * cap + 2.0 * sent);
        if sent > 0.0 { sent - sent * factor / thrust } else { 0.0 }
    }

    /// The arriving energy is the least of three rising curves, so the energy needed is the greatest of their
    /// inverses.
    fn needed(Loss { cap, factor: loss }: Loss, arriving: f32) -> f32 {
        if arriving <= 0.0 {
            return 0.0;
        }
        // The positive root of m - m * loss / (base + slope * m) = arriving.
        let inverse = |base: f32, slope: f32| {
            let half_sum = (loss + slope * arriving - base) / (2.0 * slope);
            half_sum + (half_sum * half_sum + arriving * base / slope).sqrt()
        };
        (arriving + loss / 8.0).max(inverse(cap, 4.0)).max(inverse(2.0 * cap, 2.0))
    }
}

/// Approximates e^x to within 0.3%, for x up to 0, as a power of two times a parabola.
pub fn quick_exp(x: f32) -> f32 {
    let biased_exponent = (x * LOG2_E).max(-60.0) + 127.0;
    let whole = biased_exponent as i32;
    let fraction = biased_exponent - whole as f32;
    f32::from_bits((whole as u32) << 23) * (1.0 + fraction * (0.6602 + 0.3398 * fraction))
}

/// Approximates the natural logarithm of a positive number to within 0.006, from its exponent and a parabola.
fn quick_ln(x: f32) -> f32 {
    let exponent = (x.to_bits() >> 23) as i32 - 127;
    let fraction = (x.to_bits() & 0x7f_ffff) as f32 / 8_388_608.0;
    LN_2 * (exponent as f32 + fraction * (1.3466 - 0.3466 * fraction))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::world::{World, rules::EnergyRules},
        play::{sim::engine::physics, test_support::planet},
    };

    #[test]
    fn the_quick_functions_are_as_close_as_they_claim() {
        for x in (0..3000).map(|step| step as f32 / -100.0) {
            assert!((quick_exp(x) / x.exp() - 1.0).abs() < 0.003, "{x}");
            assert!((quick_ln(x.exp()) - x).abs() < 0.006, "{x}");
        }
    }

    #[test]
    fn the_linear_estimates_follow_the_engine_and_invert_each_other() {
        let world = World::preset("aztec").unwrap();
        let planet = planet(&world, 0, 0, 2);
        let stats = world.stats(&planet);
        for distance in [10.0, 200.0, 500.0] {
            let loss = Linear::loss(GrowthCurve::new(&stats).cap, distance / stats.range as f32);
            for sent in [350, 600, 1500] {
                let exact =
                    physics::arriving(EnergyRules::Linear, &stats, distance.into(), Energy::from_units(sent));
                let estimate = Linear::arriving(loss, sent as f32);
                assert!((estimate - display_units(exact)).abs() < 0.01 && estimate > 0.0);
                assert!((Linear::needed(loss, estimate) - sent as f32).abs() < 0.01);
            }
        }
    }
}
