//! MiMC over a tile, on the CPU.
//!
//! Each lane takes one column, and the lanes move up their columns together. From one cell to the next, t[0]
//! rises by one, so t[1] is a polynomial of degree 5 in y. Five additions of the polynomial's finite
//! differences therefore replace the first round. Arena's hash computes only four rounds for a cell, so this
//! saves a quarter of them.

use super::{Lanes, Schedule};
use crate::{
    game::hash::{Fr, Mimc},
    geometry::Rect,
    kernel::rounds::{Collector, Rounds},
};
use ark_ff::Field as _;
use std::{mem, ops::Range};

/// The part of a column that one lane hashes, counted from the tile's corner.
#[derive(Clone, Debug)]
struct Run {
    column: usize,
    rows: Range<usize>,
}

/// Divides a tile into runs, so that few lanes are idle when the runs are taken `lanes` at a time. As long as
/// there are enough columns to fill every lane, each run is a whole column. The remaining columns are each
/// cut into the same number of parts.
fn runs(width: usize, height: usize, lanes: usize) -> impl Iterator<Item = Run> {
    /// About how many cells could be hashed in the time that it takes to start a run.
    const START: usize = 2;

    let rest = width % lanes;
    let cost = |parts: usize| (rest * parts).div_ceil(lanes) * (START + height.div_ceil(parts));
    let parts = (1..=lanes).min_by_key(|&parts| cost(parts)).unwrap();
    (0..width).flat_map(move |column| {
        let length = if column < width - rest { height } else { height.div_ceil(parts) };
        (0..height).step_by(length).map(move |first| Run { column, rows: first..height.min(first + length) })
    })
}

pub struct CpuRounds<L: Lanes> {
    lanes: L,
    one: L::Block,
    start_previous: L::Block,
    start_current: Fr,
    column_steps: Vec<L::Step>,
    cell_steps: Vec<L::Step>,
}

impl<L: Lanes> CpuRounds<L> {
    pub fn new(lanes: L, mimc: Mimc) -> Self {
        let schedule = Schedule::new(mimc);
        let steps = |values: &[Fr]| values.iter().map(|&value| lanes.step(value)).collect();
        Self {
            one: lanes.block(|_| Fr::ONE),
            start_previous: lanes.block(|_| schedule.start_previous),
            start_current: schedule.start_current,
            column_steps: steps(&schedule.column_steps),
            cell_steps: steps(&schedule.cell_steps),
            lanes,
        }
    }

    /// Starts from two consecutive values of t, and runs one round for each step. Returns the last two
    /// values.
    fn permute<'a>(
        &self,
        state: &'a mut [L::Block; 2],
        steps: &[L::Step],
        powers: &mut [L::Block; 2],
    ) -> [&'a mut L::Block; 2] {
        let [mut previous, mut current] = state.each_mut();
        for (index, steps) in steps.chunks(L::ROUNDS_BETWEEN_SHRINKS).enumerate() {
            if index > 0 {
                self.lanes.shrink(previous);
                self.lanes.shrink(current);
            }
            for step in steps {
                self.lanes.round(previous, current, step, powers);
                mem::swap(&mut previous, &mut current);
            }
        }
        [previous, current]
    }

    /// t[-1] and t[0] for the first cell of each run. If there are more lanes than runs, the extra lanes
    /// repeat the runs.
    fn absorb(&self, tile: Rect, runs: &[Run], powers: &mut [L::Block; 2]) -> [L::Block; 2] {
        let run = |lane: usize| &runs[lane % runs.len()];
        let xs = self.lanes.block(|lane| self.start_current + Fr::from(tile.x0 + run(lane).column as i64));
        let ys = self.lanes.block(|lane| Fr::from(tile.y0 + run(lane).rows.start as i64));
        let mut state = [self.start_previous, xs];
        let [left, right] = self.permute(&mut state, &self.column_steps, powers);
        self.lanes.shrink(left);
        self.lanes.shrink(right);
        self.lanes.add(left, &ys);
        [*right, *left]
    }

    /// t[1] for the first cell of each run, and its first to fifth differences up the column.
    fn differences(
        &self,
        [previous, mut current]: [L::Block; 2],
        powers: &mut [L::Block; 2],
    ) -> [L::Block; 6] {
        let mut values = [previous; 6];
        for value in &mut values {
            self.lanes.round(value, &current, &self.cell_steps[0], powers);
            self.lanes.shrink(value);
            self.lanes.add(&mut current, &self.one);
        }
        for order in 1..values.len() {
            for index in (order..values.len()).rev() {
                let [below, value] = values.get_disjoint_mut([index - 1, index]).unwrap();
                self.lanes.subtract(value, below);
            }
        }
        values
    }

    /// Hashes up to one run in each lane.
    fn hash_runs(&self, tile: Rect, runs: &[Run], first_cell: u32, collector: &mut Collector) {
        let mut powers = [self.one; 2];
        let start = self.absorb(tile, runs, &mut powers);
        let mut differences = self.differences(start, &mut powers);
        let [_, mut t0] = start;
        let height = tile.height() as usize;
        let longest = runs.iter().map(|run| run.rows.len()).max().unwrap_or(0);
        for step in 0..longest {
            let mut state = [t0, differences[0]];
            let [_, ids] = self.permute(&mut state, &self.cell_steps[1..], &mut powers);
            let candidates = self.lanes.candidates(ids, collector.bound());
            for (lane, run) in runs.iter().enumerate() {
                let row = run.rows.start + step;
                if row < run.rows.end {
                    let cell = first_cell + (run.column * height + row) as u32;
                    collector.report(cell, candidates >> lane & 1 == 1, || self.lanes.id(ids, lane));
                }
            }

            self.lanes.add(&mut t0, &self.one);
            for index in 1..differences.len() {
                let [value, difference] = differences.get_disjoint_mut([index - 1, index]).unwrap();
                self.lanes.add(value, difference);
            }
        }
    }
}

impl<L: Lanes> Rounds for CpuRounds<L> {
    fn hash_tile(&self, tile: Rect, first_cell: u32, collector: &mut Collector) {
        let mut runs = runs(tile.width() as usize, tile.height() as usize, L::COUNT).peekable();
        while runs.peek().is_some() {
            let together: Vec<_> = runs.by_ref().take(L::COUNT).collect();
            self.hash_runs(tile, &together, first_cell, collector);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_cover_each_cell_once_and_keep_most_lanes_busy() {
        for lanes in [8, 12, 16, 32] {
            for (width, height) in (1..70).flat_map(|width| [1, 7, 16, 256].map(|height| (width, height))) {
                let runs: Vec<_> = runs(width, height, lanes).collect();
                let cells = runs.iter().flat_map(|run| run.rows.clone().map(|row| run.column * height + row));
                assert!(cells.eq(0..width * height));

                let longest = |runs: &[Run]| runs.iter().map(|run| run.rows.len()).max().unwrap();
                let steps: usize = runs.chunks(lanes).map(longest).sum();
                assert!(
                    height < 256 || 100 * width * height >= 90 * steps * lanes,
                    "{width} in {lanes} lanes"
                );
            }
        }
    }
}
