//! The products of a round of MiMC on ARM, for four cells in vectors and two in scalar registers.
//!
//! Vector and scalar instructions use different execution ports, so running both takes little longer than
//! running either alone. This file has the vector half. It computes the same columns as
//! `src/kernel/field/mul32`, so the same bounds hold.

use crate::{
    arm::{A, B, Code, RESULT, STEP, VECTOR},
    program::{Program, Value},
    scalar,
};
use dfmap::internal::kernel::field::Radix;
use std::array;

const RADIX: Radix = Radix { bits: 30, limbs: 9 };
/// The size of a number's vectors: nine limbs for the first two cells, and then nine limbs for the other two
/// cells.
const VECTOR_BYTES: usize = 2 * 9 * 16;
/// The size of a step's vectors. Each holds one limb twice.
const STEP_BYTES: usize = 9 * 16;
const SCALAR_CELLS: usize = 2;

/// A 64-bit sum for each cell, in two registers.
type Wide = [Value; 2];
/// Nine registers, each with a 32-bit digit for every cell.
type Digits = [Value; 9];

/// result = a * a.
pub fn square() -> Code {
    let mut code = Code { program: Program::new(), constants: Vec::new() };
    let a = read_digits(&mut code, A);
    let mut doubled = [None; 9];
    reduce_and_write(&mut code, |code, column| {
        let mut sum = None;
        for i in column.saturating_sub(8)..=column / 2 {
            let factor = if 2 * i == column {
                a[i]
            } else {
                *doubled[i].get_or_insert_with(|| code.vector("add v{0}.4s, v{1}.4s, v{1}.4s", &[a[i]]))
            };
            add_product(code, &mut sum, factor, a[column - i], None);
        }
        sum
    });
    for cell in 0..SCALAR_CELLS {
        scalar::square(&mut code, VECTOR_BYTES + 32 * cell);
    }
    code.program.end_stream();
    code
}

/// result += a * b + step.
pub fn multiply_add() -> Code {
    let mut code = Code { program: Program::new(), constants: Vec::new() };
    let a = read_digits(&mut code, A);
    let b = read_digits(&mut code, B);
    reduce_and_write(&mut code, |code, column| {
        let mut sum = column.checked_sub(9).map(|limb| {
            let step = code.read(&VECTOR, STEP, 16 * limb);
            read_wide(code, RESULT, limb)
                .map(|half| code.vector("add v{0}.2d, v{1}.2d, v{2}.2d", &[half, step]))
        });
        for i in column.saturating_sub(8)..=column.min(8) {
            add_product(code, &mut sum, a[i], b[column - i], None);
        }
        sum
    });
    for cell in 0..SCALAR_CELLS {
        scalar::multiply_add(&mut code, VECTOR_BYTES + 32 * cell, STEP_BYTES);
    }
    code.program.end_stream();
    code
}

fn offset(half: usize, limb: usize) -> usize {
    16 * (9 * half + limb)
}

fn read_wide(code: &mut Code, base: &str, limb: usize) -> Wide {
    [0, 1].map(|half| code.read(&VECTOR, base, offset(half, limb)))
}

fn read_digits(code: &mut Code, base: &str) -> Digits {
    array::from_fn(|limb| {
        let wide = read_wide(code, base, limb);
        low_words(code, wide)
    })
}

/// Reduces a product of 18 columns, and stores the result. `terms` gives each column's sum. The lowest eight
/// columns each jump one column up, a Montgomery step clears the ninth column, and the remaining columns are
/// the result.
fn reduce_and_write(code: &mut Code, mut terms: impl FnMut(&mut Code, usize) -> Option<Wide>) {
    let jump = RADIX.limb_inverse(1);
    let p = RADIX.modulus();
    let wide_mask = code.constant(&VECTOR, u128::from(RADIX.mask()) * (1 << 64 | 1));
    // Each row is a digit, the constant by which the digit is multiplied, and the column where that product
    // starts.
    let mut rows: Vec<(Value, [u64; 9], usize)> = Vec::new();
    let mut below: Option<Wide> = None;
    for column in 0..18 {
        let mut sum = terms(code, column);
        for (digit, constant, first) in &rows {
            if column < first + 9 {
                add_constant_product(code, &mut sum, *digit, constant, column - first);
            }
        }
        if let Some(below) = below {
            add_carry(code, &mut sum, below);
        }
        let wide = sum.unwrap();
        if column < 8 {
            let words = low_words(code, wide);
            rows.push((digit(code, words), jump, column + 1));
        } else if column == 8 {
            let words = low_words(code, wide);
            let inverse = code.constant(&VECTOR, RADIX.minus_inverse().into());
            let product = code.vector("mul v{0}.4s, v{1}.4s, v{2}.s[0]", &[words, inverse]);
            let factor = digit(code, product);
            add_constant_product(code, &mut sum, factor, &p, 0);
            rows.push((factor, p, column));
        } else {
            for (half, value) in wide.into_iter().enumerate() {
                let is_top = column == 17;
                let limb = if is_top { value } else { and(code, value, wide_mask) };
                code.write_result(offset(half, column - 9), limb);
            }
        }
        below = sum;
    }
    code.program.end_stream();
}

/// sum += a * b, or a times one `element` of b.
fn add_product(code: &mut Code, sum: &mut Option<Wide>, a: Value, b: Value, element: Option<usize>) {
    let old = *sum;
    *sum = Some(array::from_fn(|half| {
        let (suffix, lanes) = [("", "2s"), ("2", "4s")][half];
        let factor = element.map_or(lanes.into(), |element| format!("s[{element}]"));
        let operands = format!("{suffix} v{{0}}.2d, v{{1}}.{lanes}, v{{2}}.{factor}");
        match old {
            Some(old) => code.accumulate(&format!("umlal{operands}"), &[a, b, old[half]]),
            None => code.vector(&format!("umull{operands}"), &[a, b]),
        }
    }));
}

/// sum += a * constant[limb]. A register holds four of a constant's limbs.
fn add_constant_product(code: &mut Code, sum: &mut Option<Wide>, a: Value, constant: &[u64; 9], limb: usize) {
    let four = constant.chunks(4).nth(limb / 4).unwrap();
    let packed =
        code.constant(&VECTOR, four.iter().rev().fold(0, |bits, &limb| bits << 32 | u128::from(limb)));
    add_product(code, sum, a, packed, Some(limb % 4));
}

fn add_carry(code: &mut Code, sum: &mut Option<Wide>, below: Wide) {
    let old = *sum;
    *sum = Some([0, 1].map(|half| match old {
        Some(old) => code.accumulate("usra v{0}.2d, v{1}.2d, #30", &[below[half], old[half]]),
        None => code.vector("ushr v{0}.2d, v{1}.2d, #30", &[below[half]]),
    }));
}

fn low_words(code: &mut Code, wide: Wide) -> Value {
    code.vector("uzp1 v{0}.4s, v{1}.4s, v{2}.4s", &wide)
}

fn digit(code: &mut Code, words: Value) -> Value {
    let mask = code.constant(&VECTOR, u128::from(RADIX.mask()) * (1 << 96 | 1 << 64 | 1 << 32 | 1));
    and(code, words, mask)
}

fn and(code: &mut Code, a: Value, b: Value) -> Value {
    code.vector("and v{0}.16b, v{1}.16b, v{2}.16b", &[a, b])
}
