//! Exact sums of 100-bit products, in doubles.
//!
//! The doubles from 2^103 to 2^104 are exactly the multiples of 2^51. So, as long as h stays in that range:
//!
//! ```text
//! h' = fma(a, b, h)          adds the product, rounded to a multiple of 2^51
//! low = fma(a, b, h - h')    is exactly what the rounding left out, at most 2^50 either way
//! ```
//!
//! A *chain* is such an accumulator h. A chain starts in the middle of that range, or in the middle of the
//! matching negative range. The `low` parts are added up as ordinary doubles, which is exact up to 2^53.
//! Every value here carries the greatest magnitude that it can have. The generator stops if a chain could
//! leave its range, or a sum could exceed 2^53.

use crate::{
    doubles::{Code, Op},
    program::Value,
};

pub const LIMB_BITS: u32 = 51;
/// A double holds every whole number up to this limit exactly.
pub const EXACT: u128 = 1 << 53;
/// The greatest magnitude of a limb. Splitting a column in two sums may leave 1 more than half the radix.
pub const GREATEST_LIMB: u128 = (1 << (LIMB_BITS - 1)) + 1;

/// A whole number in a double.
#[derive(Clone, Copy)]
pub struct Whole {
    pub value: Value,
    /// Its magnitude is at most this.
    pub bound: u128,
}

struct Chain {
    start: f64,
    value: Value,
    /// The furthest that the chain can have moved from its starting value.
    moved: u128,
}

/// The sum of the terms that have the same weight in a long multiplication.
pub struct Column {
    /// Its chains hold multiples of 2 to this power.
    spacing: u32,
    chains: Vec<Chain>,
    sums: Vec<Whole>,
}

impl Column {
    pub fn new(spacing: u32) -> Self {
        Self { spacing, chains: Vec::new(), sums: Vec::new() }
    }

    pub fn add_product(&mut self, code: &mut Code, a: Whole, b: Whole) {
        let chain = self.extend_chain(code, a.bound * b.bound, Op::MultiplyAdd, &[a.value, b.value]);
        let low = code.product_less_difference([a.value, b.value], chain);
        self.add(code, Whole { value: low, bound: 1 << (self.spacing - 1) });
    }

    pub fn add(&mut self, code: &mut Code, term: Whole) {
        match self.sum_with_room(term.bound) {
            Some(sum) => sum.value = code.compute(Op::Add, &[sum.value, term.value]),
            None => self.sums.push(term),
        }
    }

    /// Adds the result of [`Self::take_high`] from the column below.
    pub fn add_carry(&mut self, code: &mut Code, high: Whole) {
        let scale = code.constant(0.5_f64.powi(LIMB_BITS as i32));
        let bound = high.bound >> LIMB_BITS;
        match self.sum_with_room(bound) {
            Some(sum) => sum.value = code.compute(Op::MultiplyAdd, &[high.value, scale, sum.value]),
            None => self.sums.push(Whole { value: code.compute(Op::Multiply, &[high.value, scale]), bound }),
        }
    }

    /// Removes and returns what has been added to the chains. Two chains start with opposite signs, so that
    /// their starting values cancel. The result is no greater than one chain's range, so it is exact.
    pub fn take_high(&mut self, code: &mut Code) -> Whole {
        let bound = self.chains.iter().map(|chain| chain.moved).sum();
        let other = match &self.chains[..] {
            [only] => code.constant(-only.start),
            [_, second] => second.value,
            _ => panic!("a column needs more than two chains"),
        };
        let value = code.compute(Op::Add, &[self.chains[0].value, other]);
        self.chains.clear();
        Whole { value, bound }
    }

    /// Removes and returns the low parts, which must be in a single sum.
    pub fn take_low(&mut self) -> Whole {
        assert_eq!(self.sums.len(), 1);
        self.sums.remove(0)
    }

    /// Removes the low parts and returns them as a limb. Their multiples of 2^51 move to a chain.
    pub fn take_limb(&mut self, code: &mut Code) -> Whole {
        assert_eq!(self.spacing, LIMB_BITS);
        let value = match std::mem::take(&mut self.sums)[..] {
            [sum] if sum.bound <= GREATEST_LIMB => sum.value,
            [sum] => {
                let moved = self.move_to_chain(code, sum.bound, sum.value);
                code.compute(Op::Subtract, &[sum.value, moved])
            }
            [first, second] => {
                // The total may be off by 1, but it only decides how much is moved.
                let total = code.compute(Op::Add, &[first.value, second.value]);
                let moved = self.move_to_chain(code, 2 * EXACT, total);
                // This value is the limb minus the second sum.
                assert!(GREATEST_LIMB + second.bound <= EXACT);
                let rest = code.compute(Op::Subtract, &[first.value, moved]);
                code.compute(Op::Add, &[rest, second.value])
            }
            _ => panic!("a column needs more than two sums"),
        };
        Whole { value, bound: GREATEST_LIMB }
    }

    /// The newest sum, if that sum has room for a term of this size. The sum's bound is raised to include the
    /// term.
    fn sum_with_room(&mut self, bound: u128) -> Option<&mut Whole> {
        let sum = self.sums.last_mut().filter(|sum| sum.bound + bound <= EXACT)?;
        sum.bound += bound;
        Some(sum)
    }

    /// Adds a value to a chain. Returns the amount that was really added, after rounding.
    fn move_to_chain(&mut self, code: &mut Code, bound: u128, value: Value) -> Value {
        let [before, after] = self.extend_chain(code, bound, Op::Add, &[value]);
        code.compute(Op::Subtract, &[after, before])
    }

    /// Adds a term to a chain that has room for it, using an operation whose last input is the chain. Returns
    /// the chain's value before and after.
    fn extend_chain(&mut self, code: &mut Code, bound: u128, operation: Op, inputs: &[Value]) -> [Value; 2] {
        let room = 1 << (self.spacing + 51);
        let step = bound + (1 << (self.spacing - 1));
        assert!(step <= room);
        let index = self.chains.iter().position(|chain| chain.moved + step <= room).unwrap_or_else(|| {
            let start = self.chains.first().map_or(3.0 * room as f64, |first| -first.start);
            self.chains.push(Chain { start, value: code.constant(start), moved: 0 });
            self.chains.len() - 1
        });
        let chain = &mut self.chains[index];
        let before = chain.value;
        chain.value = code.compute(operation, &[inputs, &[before]].concat());
        chain.moved += step;
        [before, chain.value]
    }
}
