//! What the planner thinks a planet is worth. These are estimates in display units, made some
//! hundred thousand times an opening, so they trade accuracy for speed. The engine does not use them.

use super::{Node, Temper};
use crate::world::Stats;
use std::f32::consts::{LN_2, LOG2_E};

pub fn display(thousandths: u64) -> f32 {
    thousandths as i64 as f32 * 0.001
}

/// e^x for x up to 0, within 0.3%: a power of two times a parabola.
fn quick_exp(x: f32) -> f32 {
    let exponent = (x * LOG2_E).max(-60.0) + 127.0;
    let (whole, part) = (exponent as i32, exponent - (exponent as i32) as f32);
    f32::from_bits((whole as u32) << 23) * (1.0 + part * (0.6602 + 0.3398 * part))
}

/// The logarithm of a positive number, within 0.006: its exponent plus a parabola.
fn quick_ln(x: f32) -> f32 {
    let (whole, part) = ((x.to_bits() >> 23) as i32 - 127, (x.to_bits() & 0x7f_ffff) as f32 / 8_388_608.0);
    LN_2 * (whole as f32 + part * (1.3466 - 0.3466 * part))
}

/// A planet's growth curve.
#[derive(Clone, Copy)]
pub struct Curve {
    pub cap: f32,
    pub growth: f32,
    /// The curve's exponent, per second, and its reciprocal.
    rate: f32,
    seconds: f32,
}

impl Curve {
    pub fn new(stats: &Stats) -> Self {
        let (cap, growth) = (display(stats.energy_cap).max(1e-3), display(stats.energy_growth).max(1e-6));
        Self { cap, growth, rate: 4.0 * growth / cap, seconds: cap / (4.0 * growth) }
    }

    /// The energy after a time over which the shortfall shrinks by `decay`.
    pub fn after(self, energy: f32, decay: f32) -> f32 {
        self.cap * energy / (energy + (self.cap - energy) * decay).max(1e-9)
    }

    pub fn decay(self, seconds: f32) -> f32 {
        quick_exp(-self.rate * seconds)
    }

    /// The seconds from one share of the cap to a greater one.
    pub fn seconds_between(self, from: f32, to: f32) -> f32 {
        quick_ln(to * (1.0 - from) / (from.max(1e-6) * (1.0 - to))) * self.seconds
    }
}

/// One planet's worth at one time, as a function of its energy.
pub struct Outlook {
    pub curve: Curve,
    seconds_left: f32,
    decay: f32,
    /// What a second of exporting is worth at the horizon, and how that grows with the square of earliness.
    export: f32,
    compounding: f32,
    surplus: f32,
    filling: f32,
}

impl Outlook {
    /// `per_horizon` is one over the length of the game.
    #[inline(always)]
    pub fn new(temper: &Temper, node: &Node, interior: bool, seconds_left: f32, per_horizon: f32) -> Self {
        let curve = node.curve;
        Self {
            curve,
            seconds_left,
            decay: curve.decay(seconds_left),
            export: curve.growth * temper.export[node.class()] * if interior { temper.interior } else { 1.0 },
            compounding: temper.compounding * per_horizon * per_horizon,
            surplus: temper.surplus,
            filling: temper.filling,
        }
    }

    /// What it will hold at the horizon, and what it can send away once it has passed half its cap.
    #[inline(always)]
    pub fn worth(&self, energy: f32) -> f32 {
        if energy <= 0.0 {
            return 0.0;
        }
        let lack = self.curve.cap - energy;
        let head_start = if energy < lack {
            quick_ln(energy / lack)
        } else {
            self.surplus * (4.0 * energy / self.curve.cap - 2.0)
        };
        // The last of the time goes to filling up for the horizon.
        let exporting = (self.seconds_left + (head_start - self.filling) * self.curve.seconds).max(0.0);
        self.curve.after(energy, self.decay)
            + self.export * exporting * (1.0 + self.compounding * exporting * exporting)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_functions_are_as_close_as_they_claim() {
        for x in (0..3000).map(|step| step as f32 / -100.0) {
            assert!(
                (quick_exp(x) / x.exp() - 1.0).abs() < 0.003 && (quick_ln(x.exp()) - x).abs() < 0.006,
                "{x}"
            );
        }
    }
}
