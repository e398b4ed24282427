//! Arithmetic on 8 limbs of 32 bits, with the carry flag. It suits cards whose doubles are slow, such as GeForces.
//!
//! The card multiplies two words, adds a pair of registers and a carry, and sets the carry, all in one
//! instruction. The driver makes that instruction from a `mad.lo` and the `madc.hi` after it. Those multiplications
//! take most of the time, while additions and shifts run beside them on another unit.

use crate::{
    arithmetic::{Arithmetic, Factor, Number, fits, greatest_limbs, multiplier_table, shrunk_bound, split},
    code::{Code, Value, Value::Integer, ZERO},
};
use dfmap::internal::{
    hash::{Fr, modulus},
    kernel::field::Radix,
};
use num_bigint::BigUint;
use std::array;

const LIMBS: usize = 8;
const RADIX: Radix = Radix { bits: 32, limbs: LIMBS };

pub struct Integers;

impl Arithmetic for Integers {
    fn name(&self) -> &'static str {
        "int"
    }

    fn radix(&self) -> Radix {
        RADIX
    }

    /// R is only 5.29p, so the larger term is first made smaller if the sum might not fit.
    fn add(&self, code: &mut Code, a: &Number, b: &Number) -> Number {
        let greatest = &a.greatest + &b.greatest;
        if fits(RADIX, &greatest) {
            return number(add_limbs(code, &a.limbs, &b.limbs), greatest);
        }
        let (larger, smaller) = if a.greatest > b.greatest { (a, b) } else { (b, a) };
        let lowered = halve_bound(code, larger);
        self.add(code, &lowered, smaller)
    }

    fn shrink(&self, code: &mut Code, a: &Number) -> Number {
        let mut a = a.clone();
        while a.greatest > shrunk_bound() {
            a = halve_bound(code, &a);
        }
        a
    }

    fn factor(&self, code: &mut Code, a: &Number) -> Factor {
        let Number { limbs, greatest, .. } = self.shrink(code, a);
        Factor { limbs, greatest }
    }

    /// Each limb is multiplied by itself, and by twice the number that the limbs above it make.
    fn square(&self, code: &mut Code, a: &Factor) -> Number {
        let twice_greatest = &a.greatest * 2_u32;
        assert!(fits(RADIX, &twice_greatest));
        let doubled = |pair: &[Value]| code.word("shf.l.wrap.b32", &[pair[0], pair[1], Integer(1)]);
        let twice_from_third_limb: Vec<_> = a.limbs[1..].windows(2).map(doubled).collect();

        let mut sum = Sum::new();
        for (i, greatest_limb) in greatest_limbs(RADIX, a).into_iter().enumerate() {
            let mut row = vec![ZERO; i];
            row.push(a.limbs[i]);
            let mut greatest_row = &a.greatest;
            if let Some(&next) = a.limbs.get(i + 1) {
                row.push(code.word("shf.l.wrap.b32", &[ZERO, next, Integer(1)]));
                row.extend(&twice_from_third_limb[i..]);
                greatest_row = &twice_greatest;
            }
            sum.add_product(code, a.limbs[i], &row, greatest_row * greatest_limb);
            sum.reduce_one_limb(code);
        }
        sum.finish(code)
    }

    fn multiply(&self, code: &mut Code, a: &Factor, b: &Factor) -> Number {
        let mut sum = Sum::new();
        for (&limb, greatest_limb) in b.limbs.iter().zip(greatest_limbs(RADIX, b)) {
            sum.add_product(code, limb, &a.limbs, &a.greatest * greatest_limb);
            sum.reduce_one_limb(code);
        }
        sum.finish(code)
    }

    fn multiply_word(&self, code: &mut Code, a: &Factor, word: Value) -> Number {
        let mut sum = Sum::new();
        sum.add_product(code, word, &a.limbs, &a.greatest * u32::MAX);
        sum.reduce_one_limb(code);
        sum.finish(code)
    }

    /// The sum of all eight rows may not fit in nine limbs. So it is reduced once more, after the first four
    /// rows, whose entries have a second factor of BASE to make up for that.
    fn multiply_fixed(&self, code: &mut Code, a: &Factor, multiplier: Fr) -> Number {
        let greatest_limbs = greatest_limbs(RADIX, a);
        let mut sum = Sum::new();
        for (rows, multiplier) in [(0..LIMBS / 2, multiplier * RADIX.base()), (LIMBS / 2..LIMBS, multiplier)]
        {
            let table = multiplier_table(RADIX, multiplier);
            for i in rows {
                sum.add_product(code, a.limbs[i], &constants(&table[i]), &table[i] * greatest_limbs[i]);
            }
            sum.reduce_one_limb(code);
        }
        sum.finish(code)
    }
}

fn number(limbs: Vec<Value>, greatest: BigUint) -> Number {
    assert!(fits(RADIX, &greatest), "a number could overflow");
    Number { limbs, greatest, greatest_limb: RADIX.mask() }
}

fn constants(number: &BigUint) -> Vec<Value> {
    split(RADIX, number).into_iter().map(Integer).collect()
}

/// The instruction for one limb of a sum or a difference. The result must fit, since the top limb sets no carry.
fn chained(operation: &str, limb: usize) -> String {
    let takes_carry = if limb > 0 { "c" } else { "" };
    let sets_carry = if limb < LIMBS - 1 { ".cc" } else { "" };
    format!("{operation}{takes_carry}{sets_carry}.u32")
}

fn add_limbs(code: &mut Code, a: &[Value], b: &[Value]) -> Vec<Value> {
    (0..LIMBS).map(|i| code.word(&chained("add", i), &[a[i], b[i]])).collect()
}

/// Subtracts the multiple of p that is nearest to half of a's bound, if a's top limb shows that a is larger.
fn halve_bound(code: &mut Code, a: &Number) -> Number {
    let multiple = (&a.greatest + modulus()) / (modulus() * 2_u32) * modulus();
    let subtrahend = constants(&multiple);
    let is_larger = code.predicate("setp.gt.u32", &[a.limbs[LIMBS - 1], subtrahend[LIMBS - 1]]);
    let limbs: Vec<_> = a.limbs.iter().map(|&limb| code.word("mov.b32", &[limb])).collect();
    for (i, &limb) in limbs.iter().enumerate() {
        code.instruction(&format!("@{is_larger} {}", chained("sub", i)), &[limb, limb, subtrahend[i]]);
    }

    let lower_limbs = (BigUint::from(1_u32) << (32 * (LIMBS - 1))) - 1_u32;
    let greatest = (&a.greatest - &multiple).max(multiple | lower_limbs);
    assert!(greatest < a.greatest);
    number(limbs, greatest)
}

/// The running sum of Montgomery's multiplication, which has nine limbs.
///
/// A product of two words covers two limbs, and needs an aligned pair of registers. So the sum is kept in two
/// parts: the products that start at even limbs, and the products that start at odd limbs. Within a part, the
/// products of one row do not overlap, and a single chain of carries adds them all.
struct Sum {
    even: [Value; LIMBS + 1],
    odd: [Value; LIMBS + 1],
    greatest: BigUint,
}

impl Sum {
    fn new() -> Self {
        Self { even: [ZERO; LIMBS + 1], odd: [ZERO; LIMBS + 1], greatest: BigUint::ZERO }
    }

    /// Adds `word` times the number whose limbs are `row`. Only the row's lowest limbs may be [`ZERO`].
    fn add_product(&mut self, code: &mut Code, word: Value, row: &[Value], greatest_product: BigUint) {
        assert!(
            row.iter().skip_while(|&&limb| limb == ZERO).all(|&limb| limb != ZERO),
            "a carry would skip a limb"
        );
        self.raise_bound(greatest_product);
        add_alternate_products(code, &mut self.odd, word, row, 1, false);
        if add_alternate_products(code, &mut self.even, word, row, 0, false) {
            self.take_last_carry(code);
        }
    }

    /// Adds the multiple of p that clears the lowest limb, and drops that limb.
    ///
    /// p's lowest limb is 2^32 - 2^28 + 1, so a shift can replace one of the eight products. Let x be the sum's
    /// lowest limb, and m the multiple. Then x plus m times p's lowest limb is exactly 2^32 times
    /// m - (m >> 4) + the carry of x + m.
    fn reduce_one_limb(&mut self, code: &mut Code) {
        let p = constants(&modulus());
        assert_eq!(p[0], Integer((1 << 32) - (1 << 28) + 1));
        self.raise_bound(modulus() * u32::MAX);

        let has_carry = self.odd[0] != ZERO;
        let x = if has_carry { code.word("add.cc.u32", &[self.even[0], self.odd[0]]) } else { self.even[0] };
        let m = code.word("mul.lo.u32", &[x, Integer(RADIX.minus_inverse())]);
        add_alternate_products(code, &mut self.odd, m, &p, 1, has_carry);

        let sixteenth = code.word("shr.u32", &[m, Integer(4)]);
        let high = code.word("sub.u32", &[m, sixteenth]);
        code.word("add.cc.u32", &[x, m]);
        self.even[1] = code.word("addc.cc.u32", &[self.even[1], high]);
        add_alternate_products(code, &mut self.even, m, &p, 2, true);
        self.take_last_carry(code);

        // Dropping a limb makes the odd limbs even, and the even limbs odd.
        let dropped = |part: &[Value]| array::from_fn(|i| part.get(i + 1).copied().unwrap_or(ZERO));
        (self.even, self.odd) = (dropped(&self.odd), dropped(&self.even));
        self.greatest >>= 32;
    }

    /// The result, after a call to [`Self::reduce_one_limb`].
    fn finish(self, code: &mut Code) -> Number {
        number(add_limbs(code, &self.even, &self.odd), self.greatest)
    }

    /// The even part ends below the top limb, so its last carry goes into the odd part.
    fn take_last_carry(&mut self, code: &mut Code) {
        self.odd[LIMBS] = code.word("addc.u32", &[self.odd[LIMBS], ZERO]);
    }

    fn raise_bound(&mut self, amount: BigUint) {
        self.greatest += amount;
        assert!(fits(RADIX, &(&self.greatest >> 32)), "a sum of products could overflow");
    }
}

/// Adds `word` times every second limb of `row`, from the limb `first`, to one part of a [`Sum`]. `has_carry`
/// says whether the carry flag is to be added too. Returns whether the flag holds a carry afterwards.
fn add_alternate_products(
    code: &mut Code,
    part: &mut [Value],
    word: Value,
    row: &[Value],
    first: usize,
    mut has_carry: bool,
) -> bool {
    for i in (first..LIMBS).step_by(2).filter(|&i| row[i] != ZERO) {
        if !has_carry && part[i] == ZERO && part[i + 1] == ZERO {
            let product = code.long("mul.wide.u32", &[word, row[i]]);
            [part[i], part[i + 1]] = code.halves(product);
            continue;
        }
        let low = if has_carry { "madc.lo.cc.u32" } else { "mad.lo.cc.u32" };
        // The sum fits, so nothing carries out of its top limb.
        has_carry = i + 1 < LIMBS;
        let high = if has_carry { "madc.hi.cc.u32" } else { "madc.hi.u32" };
        part[i] = code.word(low, &[word, row[i], part[i]]);
        part[i + 1] = code.word(high, &[word, row[i], part[i + 1]]);
    }
    has_carry
}
