//! Arithmetic on 5 limbs of 52 bits, multiplied as doubles. It suits cards with fast doubles, such as the A100
//! and the H100.
//!
//! Two fused multiply-adds give the high and the low 52 bits of a product exactly, each in the mantissa of a
//! double whose exponent is fixed. Those doubles' bits are then summed as 64-bit integers, and one constant for
//! each column takes the exponents away again.

use crate::{
    arithmetic::{Arithmetic, Factor, Number, fits, greatest_limbs, multiplier_table, shrunk_bound, split},
    code::{
        Code, Value,
        Value::{Double, Integer},
    },
};
use dfmap::internal::{
    hash::{Fr, modulus},
    kernel::field::Radix,
};
use num_bigint::BigUint;

const LIMBS: usize = 5;
const BITS: u64 = 52;
const RADIX: Radix = Radix { bits: BITS as u32, limbs: LIMBS };
const MASK: u64 = RADIX.mask();
/// Adding this to a digit puts the digit in the mantissa.
const LOW_OFFSET: f64 = (1_u64 << BITS) as f64;
/// Adding this to a product of two digits, and rounding down, puts the product's high half in the mantissa.
const HIGH_OFFSET: f64 = LOW_OFFSET * LOW_OFFSET;

pub struct Doubles;

impl Arithmetic for Doubles {
    fn name(&self) -> &'static str {
        "fp64"
    }

    fn radix(&self) -> Radix {
        RADIX
    }

    /// The limbs have 12 spare bits, so the carries can wait.
    fn add(&self, code: &mut Code, a: &Number, b: &Number) -> Number {
        let limbs = a.limbs.iter().zip(&b.limbs).map(|(&a, &b)| code.long("add.u64", &[a, b])).collect();
        number(limbs, &a.greatest + &b.greatest, u128::from(a.greatest_limb) + u128::from(b.greatest_limb))
    }

    /// Subtracts q * p, where q is a / p as estimated from the top 32 bits of the top limb. The estimate is never
    /// too high.
    fn shrink(&self, code: &mut Code, a: &Number) -> Number {
        if a.greatest <= shrunk_bound() {
            return pass_carries(code, a);
        }
        let r = BigUint::from(1_u32) << (BITS as usize * LIMBS);
        let reciprocal = u64::try_from(&r / modulus()).unwrap();
        let top = code.long("shr.u64", &[a.limbs[LIMBS - 1], Integer(BITS - 32)]);
        let top = code.word("cvt.u32.u64", &[top]);
        let quotient = code.word("mul.hi.u32", &[top, Integer(reciprocal)]);
        let quotient = code.long("cvt.u64.u32", &[quotient]);

        // This adds q * (R - p). Passing the carries on then drops the multiple of R.
        let minus_p = split(RADIX, &(&r - modulus()));
        let limb = |(&limb, term)| code.long("mad.lo.u64", &[quotient, Integer(term), limb]);
        let limbs = a.limbs.iter().zip(minus_p).map(limb).collect();

        // The estimate leaves out less than 2 units of `top`, whose unit is R / 2^32. It also loses the
        // reciprocal's fraction, and less than 1 when it is rounded down.
        let greatest = &a.greatest * (&r % modulus()) / &r + (&r >> 31) + modulus() + 1_u32;
        assert!(greatest <= shrunk_bound());
        let greatest_limb = u128::from(a.greatest_limb) + u128::from(reciprocal) * u128::from(MASK);
        pass_carries(code, &number(limbs, greatest, greatest_limb))
    }

    fn factor(&self, code: &mut Code, a: &Number) -> Factor {
        let Number { limbs, greatest, .. } = pass_carries(code, a);
        Factor { limbs: limbs.into_iter().map(|digit| to_double(code, digit)).collect(), greatest }
    }

    fn square(&self, code: &mut Code, a: &Factor) -> Number {
        let mut products = Vec::new();
        for i in 0..LIMBS {
            let product =
                |j| Product { column: i + j, factors: [a.limbs[i], a.limbs[j]], counts_twice: i != j };
            products.extend((i..LIMBS).map(product));
        }
        reduce(code, &products, a.greatest.pow(2), LIMBS)
    }

    fn multiply(&self, code: &mut Code, a: &Factor, b: &Factor) -> Number {
        let products: Vec<_> = (0..LIMBS).flat_map(|i| row(i, b.limbs[i], a.limbs.clone())).collect();
        reduce(code, &products, &a.greatest * &b.greatest, LIMBS)
    }

    fn multiply_word(&self, code: &mut Code, a: &Factor, word: Value) -> Number {
        let digit = code.long("cvt.rn.f64.u32", &[word]);
        reduce(code, &row(0, digit, a.limbs.clone()), &a.greatest * u32::MAX, 1)
    }

    fn multiply_fixed(&self, code: &mut Code, a: &Factor, multiplier: Fr) -> Number {
        let table = multiplier_table(RADIX, multiplier);
        let products: Vec<_> = (0..LIMBS).flat_map(|i| row(0, a.limbs[i], constants(&table[i]))).collect();
        let greatest = table.iter().zip(greatest_limbs(RADIX, a)).map(|(entry, limb)| entry * limb).sum();
        reduce(code, &products, greatest, 1)
    }
}

fn number(limbs: Vec<Value>, greatest: BigUint, greatest_limb: u128) -> Number {
    assert!(fits(RADIX, &greatest), "a number could overflow");
    // One bit is kept free for the carry from the limb below.
    assert!(greatest_limb < 1 << 63, "a limb could overflow");
    Number { limbs, greatest, greatest_limb: greatest_limb as u64 }
}

fn constants(number: &BigUint) -> Vec<Value> {
    split(RADIX, number).into_iter().map(|limb| Double(limb as f64)).collect()
}

/// The same number modulo R, with a single digit in each limb.
fn pass_carries(code: &mut Code, a: &Number) -> Number {
    if a.greatest_limb <= MASK {
        return a.clone();
    }
    let mut limbs = a.limbs.clone();
    for i in 0..LIMBS {
        if i + 1 < LIMBS {
            let carry = code.long("shr.u64", &[limbs[i], Integer(BITS)]);
            limbs[i + 1] = code.long("add.u64", &[limbs[i + 1], carry]);
        }
        limbs[i] = code.long("and.b64", &[limbs[i], Integer(MASK)]);
    }
    number(limbs, a.greatest.clone(), MASK.into())
}

/// This is quicker than the card's own conversion.
fn to_double(code: &mut Code, digit: Value) -> Value {
    let with_offset = code.long("or.b64", &[digit, Integer(LOW_OFFSET.to_bits())]);
    code.long("sub.rn.f64", &[with_offset, Double(LOW_OFFSET)])
}

/// A product of two digits, which are held as doubles.
struct Product {
    /// Where its low half belongs.
    column: usize,
    factors: [Value; 2],
    counts_twice: bool,
}

/// The products of one digit with each limb of a number, from `first_column` up.
fn row(first_column: usize, digit: Value, limbs: Vec<Value>) -> Vec<Product> {
    let product = |(column, limb)| Product { column, factors: [digit, limb], counts_twice: false };
    (first_column..).zip(limbs).map(product).collect()
}

/// Sums the products, whose total is at most `greatest_total`. It adds the multiple of p that clears the lowest
/// `steps` columns, and returns the other columns.
fn reduce(code: &mut Code, products: &[Product], greatest_total: BigUint, steps: usize) -> Number {
    let p = constants(&modulus());
    let mut multiples_of_p = Vec::new();
    let mut limbs = Vec::new();
    let mut greatest_limb = 0;
    let mut column = Column::default();
    for index in 0..steps + LIMBS {
        let mut next = Column::default();
        for product in products.iter().chain(&multiples_of_p).filter(|product| product.column == index) {
            let [a, b] = product.factors;
            let high = code.long("fma.rz.f64", &[a, b, Double(HIGH_OFFSET)]);
            let minus_high = code.long("sub.rn.f64", &[Double(HIGH_OFFSET + LOW_OFFSET), high]);
            let low = code.long("fma.rz.f64", &[a, b, minus_high]);
            column.add_half(low, LOW_OFFSET, product.counts_twice);
            next.add_half(high, HIGH_OFFSET, product.counts_twice);
        }
        if index < steps {
            // The low half of m times p's lowest limb only rounds the column up to a multiple of BASE. Adding
            // BASE - 1 gives the same carry, so that half is not computed.
            column.add_constant(MASK);
            let sum = column.sum(code);
            let inverse = Integer(RADIX.minus_inverse());
            let m = code.long("mad.lo.u64", &[sum, inverse, inverse]);
            let m = code.long("and.b64", &[m, Integer(MASK)]);
            let m = to_double(code, m);
            next.add_half(code.long("fma.rz.f64", &[m, p[0], Double(HIGH_OFFSET)]), HIGH_OFFSET, false);
            next.terms.push(code.long("shr.u64", &[sum, Integer(BITS)]));
            next.greatest += column.greatest >> BITS;
            multiples_of_p.extend(row(index + 1, m, p[1..].to_vec()));
        } else {
            limbs.push(column.sum(code));
            greatest_limb = column.greatest.max(greatest_limb);
        }
        column = next;
    }
    assert!(column.terms.is_empty() && column.doubled_terms.is_empty());
    number(limbs, (greatest_total >> (BITS as usize * steps)) + modulus(), greatest_limb)
}

/// The terms of one limb of a product. They are summed modulo 2^64, which is exact because the true sum fits.
#[derive(Default)]
struct Column {
    terms: Vec<Value>,
    doubled_terms: Vec<Value>,
    constant: u64,
    greatest: u128,
}

impl Column {
    /// Adds the digit in the mantissa of `half`, a double that has the same exponent as `offset`.
    fn add_half(&mut self, half: Value, offset: f64, counts_twice: bool) {
        let (terms, times) = if counts_twice { (&mut self.doubled_terms, 2) } else { (&mut self.terms, 1) };
        terms.push(half);
        self.constant = self.constant.wrapping_sub(offset.to_bits().wrapping_mul(times));
        self.greatest += u128::from(MASK * times);
    }

    fn add_constant(&mut self, value: u64) {
        self.constant = self.constant.wrapping_add(value);
        self.greatest += u128::from(value);
    }

    fn sum(&self, code: &mut Code) -> Value {
        assert!(self.greatest >> 64 == 0, "a column could overflow");
        let doubled = self.doubled_terms.iter().copied().reduce(|a, b| code.long("add.u64", &[a, b]));
        let doubled = doubled.map(|sum| code.long("shl.b64", &[sum, Integer(1)]));
        let terms = self.terms.iter().copied().chain(doubled);
        terms.fold(Integer(self.constant), |sum, term| code.long("add.u64", &[term, sum]))
    }
}
