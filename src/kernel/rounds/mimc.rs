//! MiMC in its cheapest form.
//!
//! A round turns `(l, r)` into `(r + (l + k + c[i])^5, l)`. Kernels track `t[i] = l[i] + k + c[i]`
//! instead, the value that is raised to the fifth power. Since `r[i]` is `l[i - 1]`,
//!
//! ```text
//! t[i + 1] = t[i - 1] + t[i]^5 + step[i],    step[i] = (k + c[i + 1]) - (k + c[i - 1])
//! ```
//!
//! which is one sum a round, and joins the last multiplication's carry chain. Before the first
//! round and after the last, k + c is taken as zero.
//!
//! A layer's permutation is done once, and x's once for each column. Only y's is done for each cell.

use super::{Offsets, Rounds, ShaderRounds, encode, encode_run};
use crate::{
    geometry::Rect,
    hash::{Fr, Mimc},
    kernel::field::{Field, Headroom},
};
use ark_ff::AdditiveGroup;
use std::{iter, mem};

/// The constants that a location's hash needs.
struct Schedule {
    /// t[-1] for every column: r, before x is absorbed.
    start_previous: Fr,
    /// t[0] for the column at x = 0: l + k.
    start_current: Fr,
    /// From (r, l + k + x), these lead to (l + k, r) after x's permutation.
    column_steps: Vec<Fr>,
    /// From (r, l + k + y), these lead to a pair that ends in the id. The permutation's last
    /// round does not change the id, and is left out.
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

pub fn for_shader(mimc: Mimc) -> ShaderRounds {
    let Schedule { start_previous, start_current, column_steps, cell_steps } = Schedule::new(mimc);
    ShaderRounds {
        source: include_str!("../../../shaders/hash/mimc.wgsl"),
        constants: [vec![start_previous, start_current], column_steps, cell_steps].concat(),
        numbers_per_column: 2,
    }
}

/// How many rounds fit in the headroom, starting from shrunk numbers to one of which y has been added.
/// Every two rounds add a step and a fifth power to each number, so the state grows steadily.
const fn rounds_between_shrinks(headroom: Headroom) -> usize {
    let mut previous = headroom.shrunk;
    let mut current = headroom.sum(headroom.shrunk + 1.0);
    let mut rounds = 0;
    while rounds < Mimc::FULL_ROUNDS {
        let square = headroom.product(current, current);
        let fifth = headroom.product(headroom.product(square, square), current);
        (previous, current) = (current, headroom.sum(previous + fifth + 1.0));
        if current >= headroom.capacity {
            break;
        }
        rounds += 1;
    }
    rounds
}

/// t[i - 1] and t[i], in whichever order the rounds so far have left them, and room for t[i]'s powers.
struct Registers<F: Field> {
    state: [F::Number; 2],
    square: F::Number,
    fourth: F::Number,
}

/// What the cells of one column start from, before y is added to `current`.
struct Column<F: Field> {
    previous: F::Limbs,
    current: F::Limbs,
}

pub struct CpuRounds<F: Field> {
    field: F,
    start_previous: F::Limbs,
    start_current: Fr,
    column_steps: Vec<F::Limbs>,
    cell_steps: Vec<F::Limbs>,
}

impl<F: Field> CpuRounds<F> {
    pub fn new(field: F, mimc: Mimc) -> Self {
        let schedule = Schedule::new(mimc);
        Self {
            field,
            start_previous: encode::<F>([schedule.start_previous])[0],
            start_current: schedule.start_current,
            column_steps: encode::<F>(schedule.column_steps),
            cell_steps: encode::<F>(schedule.cell_steps),
        }
    }

    /// Takes the state (t[-1], t[0]) through one round for each step. Returns the last two values of t.
    #[inline(never)]
    fn run<'a>(&self, registers: &'a mut Registers<F>, steps: &[F::Limbs]) -> [&'a mut F::Number; 2] {
        let field = self.field;
        field.enable(
            #[inline(always)]
            || {
                let Registers { state, square, fourth } = registers;
                let [mut previous, mut current] = state.each_mut();
                for (index, steps) in steps.chunks(const { rounds_between_shrinks(F::HEADROOM) }).enumerate()
                {
                    if index > 0 {
                        field.shrink(previous);
                        field.shrink(current);
                    }
                    for step in steps {
                        field.square(square, current);
                        field.square(fourth, square);
                        field.multiply_add(previous, fourth, current, step);
                        mem::swap(&mut previous, &mut current);
                    }
                }
                [previous, current]
            },
        )
    }

    /// Absorbs the x of each of a tile's columns.
    fn columns(&self, registers: &mut Registers<F>, tile: Rect) -> Vec<Column<F>> {
        let field = self.field;
        let starts = encode_run::<F>(self.start_current + Fr::from(tile.x0), tile.width());
        let mut columns = Vec::with_capacity(starts.len());
        for starts in starts.chunks(F::LANES) {
            registers.state = [field.zero(); 2];
            for (lane, start) in starts.iter().enumerate() {
                F::set_lane(&mut registers.state[0], lane, &self.start_previous);
                F::set_lane(&mut registers.state[1], lane, start);
            }
            let [left, right] = self.run(registers, &self.column_steps);
            field.enable(
                #[inline(always)]
                || {
                    field.shrink(left);
                    field.shrink(right);
                },
            );
            let column = |lane| Column { previous: F::lane(right, lane), current: F::lane(left, lane) };
            columns.extend((0..starts.len()).map(column));
        }
        columns
    }
}

impl<F: Field> Rounds<F> for CpuRounds<F> {
    fn hash_tile(&self, tile: Rect, receive: &mut dyn FnMut(&mut F::Number)) {
        let field = self.field;
        let mut registers =
            Registers { state: [field.zero(); 2], square: field.zero(), fourth: field.zero() };
        let columns = self.columns(&mut registers, tile);
        let rows = encode_run::<F>(tile.y0.into(), tile.height());

        let mut cells = Offsets::new(tile);
        let mut prefixes = field.zero();
        let mut ys = field.zero();
        for _ in 0..tile.cells().div_ceil(F::LANES as u64) {
            for lane in 0..F::LANES {
                let (column, row) = cells.advance();
                F::set_lane(&mut registers.state[0], lane, &columns[column].previous);
                F::set_lane(&mut prefixes, lane, &columns[column].current);
                F::set_lane(&mut ys, lane, &rows[row]);
            }
            field.enable(
                #[inline(always)]
                || field.sum(&mut registers.state[1], [&prefixes, &ys]),
            );
            let [_, ids] = self.run(&mut registers, &self.cell_steps);
            receive(ids);
        }
    }
}
