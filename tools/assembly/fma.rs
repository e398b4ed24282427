//! Products modulo p, in vectors of doubles.
//!
//! A number is five signed limbs of 51 bits, in Montgomery form with R = 2^204. A product has nine columns.
//! Each of the lowest four columns is cut down to a limb. That limb is then removed, and the limb times a
//! constant is added from column 4 up, which has the same value modulo p. What remains is about 2^50 p, and
//! subtracting the nearest multiple of p brings it below p. So numbers never grow, and never need shrinking.

use crate::{
    column::{Column, EXACT, GREATEST_LIMB, LIMB_BITS, Whole},
    doubles::{Code, Op, Pointer, Target},
};
use dfmap::internal::hash::{Poseidon2, modulus};
use num_bigint::{BigInt, BigUint};
use std::array;

/// The greatest magnitude of a top limb, before a round and after it. It is 0.9p / 2^204.
const GREATEST_TOP_LIMB: u128 = 11 << 46;
/// The top column carries into no other column, so its chain can hold multiples of a smaller power of two.
/// That keeps its low parts small.
const TOP_SPACING: u32 = 50;

/// How many numbers may have been added up, without carries, to make the addend of [`multiply_fixed_add`].
pub const TERMS_IN_AN_ADDEND: u128 = 4;
/// The size of one limb of all the cells in a group.
pub const ROW_BYTES: usize = 64;

type Number = [Whole; 5];

/// result = a * a.
pub fn square(target: Target) -> Code {
    for_each_vector(target, |code, [_, a, _]| product(code, &a, None, None))
}

/// result = a * b.
pub fn multiply(target: Target) -> Code {
    for_each_vector(target, |code, [_, a, b]| product(code, &a, Some(&b), None))
}

/// result += a * b + step, where `Pointer::Extra` has the step.
pub fn multiply_add(target: Target) -> Code {
    for_each_vector(target, |code, [result, a, b]| product(code, &a, Some(&b), Some(&result)))
}

/// result = k * a + b, where `Pointer::Extra` has k's table from [`fixed_tables`]. The sum of each limb of a
/// times its entry in the table has only five columns, so nothing jumps.
pub fn multiply_fixed_add(target: Target) -> Code {
    let tables = fixed_tables();
    for_each_vector(target, |code, [_, a, b]| {
        subtract_multiple_of_p(code, None, |code, limb| {
            let mut column = new_column(limb == 4);
            column.add(code, Whole { bound: TERMS_IN_AN_ADDEND * b[limb].bound, ..b[limb] });
            for (entry, &factor) in a.iter().enumerate() {
                let value = code.in_memory(Pointer::Extra, Code::CONSTANT_BYTES * (5 * entry + limb));
                let greatest = tables.iter().map(|table| table[entry][limb].unsigned_abs()).max().unwrap();
                column.add_product(code, factor, Whole { value, bound: greatest.into() });
            }
            column
        })
    })
}

/// A table for each multiplier k in Poseidon2's partial rounds. Entry i holds the limbs of k * 2^(51 i) modulo
/// p. The multipliers are the diagonal, with 1 added to the first: see `rounds/poseidon2/on_doubles.rs`.
pub fn fixed_tables() -> [[[i64; 5]; 5]; 4] {
    let mut multipliers = Poseidon2::DIAGONAL.map(|k| BigInt::from(BigUint::from(k)));
    multipliers[0] += 1;
    multipliers.map(|k| array::from_fn(|index| nearest_to_zero(&k << (LIMB_BITS as usize * index))))
}

/// The result, a and b are each five rows of eight doubles. x86 gets the operation twice, for both of its
/// vectors, so that one vector can multiply while the other vector waits for a carry. WebAssembly gets the
/// operation once, as the body of a loop over its four vectors.
fn for_each_vector(target: Target, operation: impl Fn(&mut Code, [Number; 3]) -> Number) -> Code {
    let mut code = Code::new(target);
    for vector in 0..if target == Target::X86 { 2 } else { 1 } {
        let first_byte = code.vector_bytes() * vector;
        let offset = |limb: usize| first_byte + ROW_BYTES * limb;
        let operands = [Pointer::Result, Pointer::A, Pointer::B].map(|pointer| {
            array::from_fn(|limb| Whole {
                value: code.in_memory(pointer, offset(limb)),
                bound: bound_of(limb),
            })
        });
        for (index, limb) in operation(&mut code, operands).iter().enumerate() {
            code.program.push(Op::Store(code.address(Pointer::Result, offset(index))), &[limb.value], None);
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

/// The limbs of the number that is nearest to zero among those equal to this positive number modulo p.
fn nearest_to_zero(number: BigInt) -> [i64; 5] {
    let p = BigInt::from(modulus());
    let residue = number % &p;
    limbs_of(if &residue * 2 > p { residue - p } else { residue })
}

/// The constant that replaces a unit in one of the lowest four columns, as limbs from column 4 up.
fn jump(column: usize) -> [i64; 5] {
    let weight = BigInt::from(1) << (LIMB_BITS as usize * (4 - column));
    nearest_to_zero(weight.modinv(&modulus().into()).unwrap())
}

pub fn modulus_limbs() -> [i64; 5] {
    limbs_of(modulus().into())
}

fn new_column(is_top: bool) -> Column {
    Column::new(if is_top { TOP_SPACING } else { LIMB_BITS })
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
        let mut column = new_column(index == 8);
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
            let step = code.compute(Op::Broadcast(code.address(Pointer::Extra, 8 * limb)), &[]);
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
fn product(code: &mut Code, a: &Number, b: Option<&Number>, addend: Option<&Number>) -> Number {
    let mut product = Product { a, b, doubled: [None; 5], low_limbs: Vec::new(), addend };
    let mut carry = None;
    for index in 0..4 {
        let column = product.column(code, index);
        let limb = finish(code, column, &mut carry);
        product.low_limbs.push(limb);
    }
    subtract_multiple_of_p(code, carry, |code, limb| product.column(code, 4 + limb))
}

/// Turns five columns into a small number, by subtracting the nearest multiple of p. `terms` gives each
/// column, and `carry` is the carry into the lowest column.
fn subtract_multiple_of_p(
    code: &mut Code,
    mut carry: Option<Whole>,
    mut terms: impl FnMut(&mut Code, usize) -> Column,
) -> Number {
    // The top two columns come first, because they give the quotient that the other columns need.
    let mut below_top = terms(code, 3);
    let mut top = terms(code, 4);
    let early_carry = below_top.take_high(code);
    top.add_carry(code, early_carry);
    let high = top.take_high(code);
    let low = top.take_low();
    let quotient = quotient(code, high, low);

    let minus_p = limbs_of(-BigInt::from(modulus()));
    let mut below_top = Some(below_top);
    let [l0, l1, l2, l3] = array::from_fn(|limb| {
        let mut column = below_top.take_if(|_| limb == 3).unwrap_or_else(|| terms(code, limb));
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

    // 2^204 / p, to the nearest double.
    let scaled: u128 = ((BigInt::from(1) << (204 + 170_u32)) / BigInt::from(modulus())).try_into().unwrap();
    let inverse = scaled as f64 * 0.5_f64.powi(170);
    let inverse_error = (scaled.abs_diff(scaled as f64 as u128) + 1) as f64 * 0.5_f64.powi(170);
    let greatest = (high.bound + low.bound) as f64;
    let bound = (greatest * inverse) as u128 + 2;
    assert!(bound < 1 << 51);
    // The error has three sources: rounding to a whole number, rounding the sum, and the error of the
    // inverse.
    let error = 0.5 + greatest * (0.5_f64.powi(53) * inverse + inverse_error);
    assert!(error / inverse + LOWER_COLUMNS < GREATEST_TOP_LIMB as f64);

    let inverse = code.constant(inverse);
    let rounder = code.constant(ROUNDER);
    let total = code.compute(Op::Add, &[high.value, low.value]);
    let rounded = code.compute(Op::MultiplyAdd, &[total, inverse, rounder]);
    Whole { value: code.compute(Op::Subtract, &[rounded, rounder]), bound }
}
