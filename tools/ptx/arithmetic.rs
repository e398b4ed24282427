//! What a hash needs from an arithmetic modulo p, and the parts that both arithmetics share.
//!
//! Numbers are in Montgomery form, and are not fully reduced. Each carries the greatest value that it can have
//! for any input, and each operation checks those bounds as it writes its instructions.

use crate::code::{Code, Value};
use dfmap::internal::{
    hash::{Fr, modulus},
    kernel::field::Radix,
};
use num_bigint::BigUint;

/// A number in registers.
#[derive(Clone)]
pub struct Number {
    /// The lowest limb comes first.
    pub limbs: Vec<Value>,
    pub greatest: BigUint,
    /// This is more than the radix's greatest digit if the limbs' carries have not been passed on yet.
    pub greatest_limb: u64,
}

/// A number in the form that an arithmetic multiplies. Each limb is a single digit.
pub struct Factor {
    pub limbs: Vec<Value>,
    pub greatest: BigUint,
}

/// The bound of a number that has been shrunk: 2.1p. Squaring in 256 bits allows no more than 2.14p.
pub fn shrunk_bound() -> BigUint {
    modulus() * 21_u32 / 10_u32
}

/// R is the radix's Montgomery factor, and BASE is the weight of a number's second limb.
pub trait Arithmetic {
    /// The end of its files' names.
    fn name(&self) -> &'static str;

    fn radix(&self) -> Radix;

    fn add(&self, code: &mut Code, a: &Number, b: &Number) -> Number;

    /// The same number modulo p, at most [`shrunk_bound`], with a single digit in each limb.
    fn shrink(&self, code: &mut Code, a: &Number) -> Number;

    fn factor(&self, code: &mut Code, a: &Number) -> Factor;

    /// a * a / R.
    fn square(&self, code: &mut Code, a: &Factor) -> Number;

    /// a * b / R.
    fn multiply(&self, code: &mut Code, a: &Factor, b: &Factor) -> Number;

    /// a * word / BASE, where `word` is a plain number of 32 bits.
    fn multiply_word(&self, code: &mut Code, a: &Factor, word: Value) -> Number;

    /// a * multiplier, by the method of `Radix::multiplier_table`.
    fn multiply_fixed(&self, code: &mut Code, a: &Factor, multiplier: Fr) -> Number;
}

impl dyn Arithmetic + '_ {
    pub fn double(&self, code: &mut Code, a: &Number) -> Number {
        let a = if fits(self.radix(), &(&a.greatest * 2_u32)) { a } else { &self.shrink(code, a) };
        self.add(code, a, a)
    }

    pub fn fifth_power(&self, code: &mut Code, a: &Number) -> Number {
        let a = self.factor(code, a);
        code.comment("A square.");
        let square = self.square(code, &a);
        let square = self.factor(code, &square);
        code.comment("A fourth power.");
        let fourth = self.square(code, &square);
        let fourth = self.factor(code, &fourth);
        code.comment("A fifth power.");
        self.multiply(code, &fourth, &a)
    }

    /// Registers that a loop can change. They only ever hold shrunk numbers, so the bounds that are checked for
    /// one turn of the loop hold for every turn.
    pub fn variable(&self, code: &mut Code, value: &Number) -> Number {
        let variable = self.new_number(code, shrunk_bound());
        self.assign(code, &variable, value);
        variable
    }

    pub fn assign(&self, code: &mut Code, variable: &Number, value: &Number) {
        let value = self.shrink(code, value);
        assert!(value.greatest <= variable.greatest && value.greatest_limb <= variable.greatest_limb);
        for (&register, limb) in variable.limbs.iter().zip(value.limbs) {
            code.copy(register, limb);
        }
    }

    /// The size of a number in memory.
    pub fn number_bytes(&self) -> u64 {
        self.radix().limbs as u64 * if self.has_long_limbs() { 8 } else { 4 }
    }

    /// Loads a number that the host wrote. The host's numbers are below p.
    pub fn load_reduced(&self, code: &mut Code, array: Value, index: u64) -> Number {
        Number { greatest: modulus() - 1_u32, ..self.load(code, array, index) }
    }

    /// Loads a number that [`Self::store`] wrote.
    pub fn load(&self, code: &mut Code, array: Value, index: u64) -> Number {
        let number = self.new_number(code, shrunk_bound());
        for (registers, offset) in self.transfers(&number, index) {
            code.load(registers, array, offset);
        }
        number
    }

    pub fn store(&self, code: &mut Code, number: &Number, array: Value, index: u64) {
        let number = self.shrink(code, number);
        for (registers, offset) in self.transfers(&number, index) {
            code.store(registers, array, offset);
        }
    }

    /// The registers and the offset of each load or store that moves element `index` of an array of numbers.
    fn transfers<'a>(&self, number: &'a Number, index: u64) -> impl Iterator<Item = (&'a [Value], u64)> {
        let (registers, bytes) = if self.has_long_limbs() { (1, 8) } else { (4, 16) };
        number.limbs.chunks(registers).zip((index * self.number_bytes()..).step_by(bytes))
    }

    /// A number's 32-bit words as memory holds them, each with the weight of its lowest bit.
    pub fn words(&self, code: &mut Code, number: &Number) -> Vec<(Value, Fr)> {
        let mut words = Vec::new();
        let mut weight = Fr::from(1);
        for limb in self.shrink(code, number).limbs {
            if self.has_long_limbs() {
                let [low, high] = code.halves(limb);
                words.extend([(low, weight), (high, weight * Fr::from(1_u64 << 32))]);
            } else {
                words.push((limb, weight));
            }
            weight *= self.radix().base();
        }
        words
    }

    fn new_number(&self, code: &mut Code, greatest: BigUint) -> Number {
        let new_limb = |_| if self.has_long_limbs() { code.new_long() } else { code.new_word() };
        let limbs = (0..self.radix().limbs).map(new_limb).collect();
        Number { limbs, greatest, greatest_limb: self.radix().mask() }
    }

    fn has_long_limbs(&self) -> bool {
        self.radix().bits > 32
    }
}

/// The limbs of a number that is below R.
pub fn split(radix: Radix, number: &BigUint) -> Vec<u64> {
    assert!(fits(radix, number));
    let limb = |index: usize| (number >> (index * radix.bits as usize)) & BigUint::from(radix.mask());
    (0..radix.limbs).map(|index| limb(index).try_into().unwrap()).collect()
}

/// Whether a number is below R.
pub fn fits(radix: Radix, number: &BigUint) -> bool {
    number.bits() <= u64::from(radix.bits) * radix.limbs as u64
}

/// The greatest value of each limb of a factor.
pub fn greatest_limbs(radix: Radix, factor: &Factor) -> Vec<u64> {
    let mut limbs = split(radix, &factor.greatest);
    limbs[..radix.limbs - 1].fill(radix.mask());
    limbs
}

/// The entries of `Radix::multiplier_table`, as big integers.
pub fn multiplier_table(radix: Radix, multiplier: Fr) -> Vec<BigUint> {
    let number = |words: [u64; 4]| words.iter().rfold(BigUint::ZERO, |sum, &word| (sum << 64) + word);
    radix.multiplier_table(multiplier).into_iter().map(number).collect()
}
