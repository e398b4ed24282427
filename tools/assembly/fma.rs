//! The products of a round of MiMC, in doubles, for two vectors of four cells.
//!
//! A number is five signed limbs of 51 bits, in Montgomery form with R = 2^204. A product has nine columns.
//! Each of the lowest four columns is cut down to a limb. That limb is then removed, and the limb times a
//! constant is added from column 4 up, which has the same value modulo p. What remains is about 2^50 p, and
//! subtracting the nearest multiple of p brings it below p. So numbers never grow, and never need shrinking.

use crate::{
    column::{Column, EXACT, GREATEST_LIMB, LIMB_BITS, Whole},
    program::Program,
    x86::{A, B, Code, Op, RESULT, STEP},
};
use dfmap::internal::hash::modulus;
use num_bigint::BigInt;
use std::array;

/// The greatest magnitude of a top limb, before a round and after it. It is 0.9p / 2^204.
const GREATEST_TOP_LIMB: u128 = 11 << 46;
/// The top column carries into no other column, so its chain can hold multiples of a smaller power of two.
/// That keeps its low parts small.
const TOP_SPACING: u32 = 50;

type Number = [Whole; 5];

/// result = a * a.
pub fn square() -> Code {
    for_both_vectors(|code, [_, a, _]| multiply(code, &a, None, None))
}

/// result += a * b + step.
pub fn multiply_add() -> Code {
    for_both_vectors(|code, [result, a, b]| multiply(code, &a, Some(&b), Some(&result)))
}

/// Writes an operation twice, so that one vector can multiply while the other vector waits for a carry. The
/// result, a and b are each five rows of eight doubles.
fn for_both_vectors(operation: fn(&mut Code, [Number; 3]) -> Number) -> Code {
    let mut code = Code { program: Program::new(), constants: Vec::new() };
    for vector in 0..2 {
        let address = |base: &str, limb: usize| format!("[{base} + {}]", 64 * limb + 32 * vector);
        let operands = [RESULT, A, B].map(|base| {
            array::from_fn(|limb| Whole { value: code.in_memory(address(base, limb)), bound: bound_of(limb) })
        });
        for (index, limb) in operation(&mut code, operands).iter().enumerate() {
            code.program.push(Op::Store(address(RESULT, index)), &[limb.value], None);
        }
        code.program.end_stream();
    }
    code
}

pub fn bound_of(limb: usize) -> u128 {
    if limb == 4 { GREATEST_TOP_LIMB } else { GREATEST_LIMB }
}

/// The signed limbs of a constant.
fn limbs_of(mut number: BigInt) -> [i64; 5] {
    let limbs = array::from_fn(|_| {
        let above = (&number + (1_i64 << (LIMB_BITS - 1))) >> LIMB_BITS;
        let limb = &number - (&above << LIMB_BITS);
        number = above;
        limb.try_into().unwrap()
    });
    assert_eq!(number, BigInt::ZERO);
    limbs
}

/// The constant that replaces a unit in one of the lowest four columns, as limbs from column 4 up. Of the
/// constants that are equal modulo p, this is the nearest to zero.
fn jump(column: usize) -> [i64; 5] {
    let p = BigInt::from(modulus());
    let residue = (BigInt::from(1) << (LIMB_BITS as usize * (4 - column))).modinv(&p).unwrap();
    limbs_of(if &residue * 2 > p { residue - p } else { residue })
}

fn constant(code: &mut Code, limb: i64) -> Whole {
    Whole { value: code.constant(limb as f64), bound: limb.unsigned_abs().into() }
}

/// The terms of a long product, which are written column by column.
struct Product<'a> {
    a: &'a Number,
    /// The second factor, or `None` for a square.
    b: Option<&'a Number>,
    /// Twice each limb of `a`, once a square has needed it.
    doubled: [Option<Whole>; 5],
    /// The limbs that the lowest columns have become.
    low_limbs: Vec<Whole>,
    /// If there is an addend, the addend and the round's step are added to the product.
    addend: Option<&'a Number>,
}

impl Product<'_> {
    /// A column with all its terms, except the carry and the multiple of p.
    fn column(&mut self, code: &mut Code, index: usize) -> Column {
        let mut column = Column::new(if index == 8 { TOP_SPACING } else { LIMB_BITS });
        // In this order a square's terms fit in two chains.
        for i in (index.saturating_sub(4)..=index.min(4)).rev() {
            let j = index - i;
            match self.b {
                Some(b) => column.add_product(code, self.a[i], b[j]),
                None if i == j => column.add_product(code, self.a[i], self.a[i]),
                None if i < j => {
                    let twice = self.twice(code, i);
                    column.add_product(code, twice, self.a[j]);
                }
                None => {}
            }
        }
        if index >= 4 {
            for (from, &limb) in self.low_limbs.iter().enumerate() {
                let jump = constant(code, jump(from)[index - 4]);
                column.add_product(code, limb, jump);
            }
        }
        if let (Some(addend), Some(limb)) = (self.addend, index.checked_sub(4)) {
            let step = code.compute(Op::Broadcast(format!("[{STEP} + {}]", 8 * limb)), &[]);
            column.add(code, Whole { value: step, bound: bound_of(limb) });
            column.add(code, addend[limb]);
        }
        column
    }

    fn twice(&mut self, code: &mut Code, limb: usize) -> Whole {
        let Whole { value, bound } = self.a[limb];
        *self.doubled[limb]
            .get_or_insert_with(|| Whole { value: code.compute(Op::Add, &[value, value]), bound: 2 * bound })
    }
}

/// a * b / R modulo p or, without b, a * a / R. If there is an addend, the addend and the round's step are
/// added.
fn multiply(code: &mut Code, a: &Number, b: Option<&Number>, addend: Option<&Number>) -> Number {
    let mut product = Product { a, b, doubled: [None; 5], low_limbs: Vec::new(), addend };
    let mut carry = None;
    for index in 0..4 {
        let column = product.column(code, index);
        let limb = finish(code, column, &mut carry);
        product.low_limbs.push(limb);
    }

    // The top two columns come next, because they give the quotient that the other columns need.
    let mut below_top = product.column(code, 7);
    let mut top = product.column(code, 8);
    let early_carry = below_top.take_high(code);
    top.add_carry(code, early_carry);
    let high = top.take_high(code);
    let low = top.take_low();
    let quotient = quotient(code, high, low);

    let minus_p = limbs_of(-BigInt::from(modulus()));
    let mut below_top = Some(below_top);
    let [l0, l1, l2, l3] = array::from_fn(|limb| {
        let mut column = below_top.take_if(|_| limb == 3).unwrap_or_else(|| product.column(code, 4 + limb));
        let factor = constant(code, minus_p[limb]);
        column.add_product(code, quotient, factor);
        finish(code, column, &mut carry)
    });

    // The final top limb is known to be small. Each partial result equals that limb minus the terms that have
    // yet to be added.
    let carry = carry.unwrap();
    assert!(GREATEST_TOP_LIMB + low.bound + (carry.bound >> LIMB_BITS) <= EXACT);
    let factor = constant(code, minus_p[4]);
    let scale = code.constant(0.5_f64.powi(LIMB_BITS as i32));
    let mut value = code.compute(Op::MultiplyAdd, &[quotient.value, factor.value, high.value]);
    value = code.compute(Op::Add, &[value, low.value]);
    value = code.compute(Op::MultiplyAdd, &[carry.value, scale, value]);
    [l0, l1, l2, l3, Whole { value, bound: GREATEST_TOP_LIMB }]
}

/// Adds the carry from below, and splits a column into its limb and the next carry.
fn finish(code: &mut Code, mut column: Column, carry: &mut Option<Whole>) -> Whole {
    if let Some(carry) = *carry {
        column.add_carry(code, carry);
    }
    let limb = column.take_limb(code);
    *carry = Some(column.take_high(code));
    limb
}

/// A number divided by p, approximately rounded to the nearest whole number. It is computed from the two
/// parts of the number's top column.
fn quotient(code: &mut Code, high: Whole, low: Whole) -> Whole {
    /// Adding this rounds to a whole number, for magnitudes up to 2^51.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    /// The most that the lower columns and the result's lower limbs can add up to, in units of the top
    /// column: 2^54 / 2^51 for the next column's sums, 2^103 / 2^102 for the chains below that column, and so
    /// on.
    const LOWER_COLUMNS: f64 = 16.0;

    // 2^204 / p, to the nearest double: that is within 2^-103, as it is below 2^-49.
    let scaled: u128 = ((BigInt::from(1) << (204 + 170_u32)) / BigInt::from(modulus())).try_into().unwrap();
    let inverse = scaled as f64 * 0.5_f64.powi(170);
    let greatest = (high.bound + low.bound) as f64;
    let bound = (greatest * inverse) as u128 + 2;
    assert!(bound < 1 << 51);
    // The error has three sources: rounding to a whole number, rounding the sum, and the error of the
    // inverse.
    let error = 0.5 + greatest * (0.5_f64.powi(53) * inverse + 0.5_f64.powi(103));
    assert!(error / inverse + LOWER_COLUMNS < GREATEST_TOP_LIMB as f64);

    let inverse = code.constant(inverse);
    let rounder = code.constant(ROUNDER);
    let total = code.compute(Op::Add, &[high.value, low.value]);
    let rounded = code.compute(Op::MultiplyAdd, &[total, inverse, rounder]);
    Whole { value: code.compute(Op::Subtract, &[rounded, rounder]), bound }
}
