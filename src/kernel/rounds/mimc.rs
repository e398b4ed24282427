//! MiMC, rearranged to be as cheap as possible to compute.
//!
//! A round turns `(l, r)` into `(r + (l + k + c[i])^5, l)`. Kernels track `t[i] = l[i] + k + c[i]`
//! instead, the value that is raised to the fifth power. Since `r[i]` is `l[i - 1]`,
//!
//! ```text
//! t[i + 1] = t[i - 1] + t[i]^5 + step[i],    step[i] = (k + c[i + 1]) - (k + c[i - 1])
//! ```
//!
//! That needs only one sum in each round, and the sum shares the carries of the round's last multiplication.
//! Before the first round and after the last round, k + c is taken as zero.
//!
//! The hash runs one permutation for each input. The permutation for a layer, in forks that have layers, runs
//! once. The permutation for x runs once for each column. Only the permutation for y runs for every cell.

mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(target_arch = "x86_64", all(target_family = "wasm", feature = "explorer")))]
mod on_doubles;
mod on_field;
#[cfg(test)]
mod tests;
mod tile;

#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
pub use {lanes::Lanes, on_field::OnField, tile::CpuRounds};

use super::ShaderRounds;
use crate::{
    game::hash::{Fr, Mimc, fifth_power},
    kernel::field::Radix,
};
use ark_ff::AdditiveGroup;
use std::iter;

/// The constants that a location's hash needs.
struct Schedule {
    /// t[-1] for every column: r, before x is absorbed.
    start_previous: Fr,
    /// t[0] for the column at x = 0: l + k.
    start_current: Fr,
    /// The steps of x's permutation. They turn (r, l + k + x) into the new (l + k, r).
    column_steps: Vec<Fr>,
    /// The steps of y's permutation. They turn (r, l + k + y) into a pair whose second number is the id. The
    /// permutation's last round does not change the id, so that round is left out.
    cell_steps: Vec<Fr>,
}

impl Schedule {
    fn new(mimc: Mimc) -> Self {
        let key = Fr::from(mimc.key);
        let steps = |tail: &[Fr]| {
            let keyed = mimc.constants().iter().map(|constant| key + constant);
            let offsets: Vec<Fr> = iter::once(Fr::ZERO).chain(keyed).chain(tail.iter().copied()).collect();
            offsets.windows(3).map(|window| window[2] - window[0]).collect()
        };
        let start = mimc.start();
        Self {
            start_previous: start.right,
            start_current: start.left + key,
            column_steps: steps(&[key, Fr::ZERO]),
            cell_steps: steps(&[Fr::ZERO]),
        }
    }
}

pub fn for_shader(mimc: Mimc, radix: Radix) -> ShaderRounds {
    let Schedule { start_previous, start_current, column_steps, cell_steps } = Schedule::new(mimc);
    ShaderRounds {
        source: include_str!("../../../shaders/hash/mimc.wgsl"),
        constants: [vec![start_previous, start_current, fifth_power(radix.base())], column_steps, cell_steps]
            .concat(),
        numbers_per_column: 6,
    }
}
