//! Describes Montgomery arithmetic on limbs. The files in `shaders/field/` are generated from this
//! description.
//!
//! Products are summed a column at a time, with the reduction interleaved. A column that could
//! overflow its accumulator is split, and its high part joins the next column.

use crate::program::{Expr, Program, Type};
use dfmap::internal::{
    hash::{Fr, modulus},
    kernel::{
        field::Radix,
        gpu::{FRACTION_BITS, FRACTION_MARGIN},
        rounds::FIXED_MULTIPLIERS,
    },
};
use num_bigint::BigUint;

/// No number exceeds this multiple of p. A test shows that by following each hash's worst case.
pub const GREATEST_MULTIPLE: u64 = 512;

/// The result of `shrunk_sum` is less than its total divided by this number, plus [`SHRUNK_SUM_EXCESS`] times
/// p.
pub const SHRUNK_SUM_SHARE: u32 = 400;
pub const SHRUNK_SUM_EXCESS: f64 = 1.02;

pub struct Arithmetic {
    pub radix: Radix,
    accumulator_bits: u32,
}

impl Arithmetic {
    pub fn new(radix: Radix) -> Self {
        Self { radix, accumulator_bits: if radix.bits > 16 { 64 } else { 32 } }
    }

    fn p(&self) -> Vec<u64> {
        let words = modulus().to_u64_digits().try_into().unwrap();
        (0..self.radix.limbs).map(|limb| self.radix.limb(&words, limb)).collect()
    }

    /// The greatest value of each limb.
    pub fn greatest(&self) -> Vec<u64> {
        let mut limbs = vec![self.radix.mask(); self.radix.limbs - 1];
        limbs.push(
            ((modulus() * GREATEST_MULTIPLE) >> (self.radix.bits as usize * limbs.len())).try_into().unwrap(),
        );
        limbs
    }

    /// Every function of the file.
    pub fn programs(&self) -> Vec<Program> {
        let mut programs = vec![
            self.zero(),
            self.narrowed(),
            self.add(),
            self.shrunk_sum(),
            self.square(),
            self.multiply_add(),
            self.multiply_digit_add(),
            self.product_add(),
            self.as_product(),
            self.fraction(),
        ];
        let fixed = FIXED_MULTIPLIERS.iter().enumerate();
        programs.extend(fixed.map(|(index, &multiplier)| self.multiply_fixed_add(index, multiplier)));
        programs
    }

    fn program(&self, name: &str, about: &str) -> Program {
        Program::new(name, about, self.radix.bits, self.accumulator_bits)
    }

    fn square(&self) -> Program {
        let mut program = self.program("square", "a * a / R modulo p, at most a * a / R + p.");
        let a = program.argument("a", &self.greatest());
        let mut columns = vec![Vec::new(); 2 * a.len()];
        for (i, limb) in a.iter().enumerate() {
            columns[2 * i].push(limb.clone() * limb.clone());
            if i > 0 {
                let twice = program.bind(format!("twice{i}"), Expr::ShiftLeft(limb.clone().into(), 1));
                for j in 0..i {
                    columns[i + j].push(twice.clone() * a[j].clone());
                }
            }
        }
        self.reduce(program, columns, self.radix.limbs)
    }

    fn multiply_add(&self) -> Program {
        let mut program =
            self.program("multiply_add", "a * b / R + c + d modulo p, at most a * b / R + c + d + p.");
        let columns = self.product_columns(&mut program);
        self.reduce(program, columns, self.radix.limbs)
    }

    fn product_add(&self) -> Program {
        let mut program =
            self.program("product_add", "a * b + (c + d) * R: multiply_add() without its reduction.");
        let mut columns = self.product_columns(&mut program);
        self.carry(&mut program, &mut columns, 0);
        program.result_type = Type::Product;
        program
    }

    /// Gives `program` the arguments a, b, c and d, and returns the terms of a * b + (c + d) * R.
    fn product_columns(&self, program: &mut Program) -> Vec<Vec<Expr>> {
        let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| program.argument(name, &self.greatest()));
        let mut columns = vec![Vec::new(); 2 * a.len()];
        for i in 0..a.len() {
            columns[a.len() + i].push(Expr::Sum(vec![c[i].clone(), d[i].clone()]).widened());
            for j in 0..b.len() {
                columns[i + j].push(a[i].clone() * b[j].clone());
            }
        }
        columns
    }

    fn multiply_digit_add(&self) -> Program {
        let about =
            "a * digit / BASE + c modulo p, at most a + c + p. The digit is a plain number below BASE.";
        let mut program = self.program("multiply_digit_add", about);
        let a = program.argument("a", &self.greatest());
        let digit = program.typed_argument("digit", Type::Word, &[self.radix.mask()]).remove(0);
        let digit = program.bind("masked".into(), digit.digit());
        let c = program.argument("c", &self.greatest());
        let mut columns = vec![Vec::new()];
        columns.extend(c.into_iter().map(|limb| vec![limb.widened()]));
        for (column, limb) in columns.iter_mut().zip(a) {
            column.push(limb * digit.clone());
        }
        self.reduce(program, columns, 1)
    }

    /// `Radix::multiplier_table` explains the method. The table's limbs are written into the code. They
    /// therefore need no loads, and a column is split only if these particular constants could overflow it.
    fn multiply_fixed_add(&self, index: usize, multiplier: Fr) -> Program {
        let limbs = self.radix.limbs;
        let about = format!("k * a + c modulo p, at most c + {}p, for k =\n{multiplier}.", limbs + 1);
        let mut program = self.program(&format!("multiply_fixed{index}_add"), &about);
        let [a, c] = ["a", "c"].map(|name| program.argument(name, &self.greatest()));
        let mut columns = vec![Vec::new()];
        columns.extend(c.into_iter().map(|limb| vec![limb.widened()]));
        for (limb, entry) in a.into_iter().zip(self.radix.multiplier_table(multiplier)) {
            for (i, column) in columns[..limbs].iter_mut().enumerate() {
                column.push(limb.clone() * Expr::Constant(self.radix.limb(&entry, i)));
            }
        }
        self.reduce(program, columns, 1)
    }

    /// Adds four numbers and subtracts q * p, where q is estimated from the total's bits above `LOWEST_BIT`.
    /// In those units p is 193.57, and the estimate divides by 194.003. So q is too small by one part in 446,
    /// by less than 0.02 for the bits left out, and by less than 1 for its own rounding.
    fn shrunk_sum(&self) -> Program {
        const LOWEST_BIT: u32 = 246;
        const RECIPROCAL_BITS: u32 = 20;
        let Radix { bits, limbs } = self.radix;
        let about = format!(
            "a + b + c + d modulo p, below {SHRUNK_SUM_EXCESS}p + 1/{SHRUNK_SUM_SHARE} of that total."
        );
        let mut program = self.program("shrunk_sum", &about);
        let terms = ["a", "b", "c", "d"].map(|name| program.argument(name, &self.greatest()));
        let limb_sum = |i: usize| Expr::Sum(terms.iter().map(|term| term[i].clone()).collect());
        let sums: Vec<_> = (0..limbs).map(|i| program.bind(format!("s{i}"), limb_sum(i))).collect();

        let top_part = |i: u32| shifted(sums[i as usize].clone(), i * bits, LOWEST_BIT);
        let top =
            program.bind("top".into(), Expr::Sum((LOWEST_BIT / bits..limbs as u32).map(top_part).collect()));
        let top_of_p = u64::try_from(modulus() >> LOWEST_BIT).unwrap();
        let scaled =
            program.bind("scaled".into(), top * Expr::Constant((1 << RECIPROCAL_BITS) / (top_of_p + 1)));
        let quotient = program.bind("q".into(), (scaled >> RECIPROCAL_BITS).digit());

        // Adds q * (R - p). The top digit's mask drops the multiple of R.
        let mut minus_p: Vec<_> = self.p().into_iter().map(|limb| self.radix.mask() - limb).collect();
        minus_p[0] += 1;
        let column = |(sum, limb): (Expr, u64)| vec![sum.widened(), quotient.clone() * Expr::Constant(limb)];
        let mut columns: Vec<_> = sums.into_iter().zip(minus_p).map(column).collect();
        self.carry(&mut program, &mut columns, 0);
        program
    }

    fn as_product(&self) -> Program {
        let mut program = self.program("as_product", "a * R.");
        let a = program.argument("a", &self.greatest());
        program.result = [vec![Expr::Constant(0); a.len()], a].concat();
        program.result_type = Type::Product;
        program
    }

    /// A product a represents the id a / R^2 modulo p. So id / p is the sum, modulo 1, of each limb times a
    /// fraction: (the limb's weight / R^2 modulo p) / p. The fractions and the sum are rounded down, and a
    /// margin makes up for both roundings.
    fn fraction(&self) -> Program {
        const LEAST_PRECISION: u32 = 42;
        let Radix { bits, limbs } = self.radix;
        let digits = LEAST_PRECISION.div_ceil(bits) as usize;
        let precision = bits * digits as u32;
        let dropped_bits = precision - FRACTION_BITS;
        let greatest_loss = ((2 * limbs as u64) << bits >> dropped_bits) + 2;
        assert!(greatest_loss <= FRACTION_MARGIN.into());

        let about = format!(
            "The id that a stands for, over p, in units of 2^-{FRACTION_BITS}. It is too high by up to \
             {FRACTION_MARGIN} units, modulo 1."
        );
        let mut program = self.program("fraction", &about);
        let a = program.typed_argument("a", Type::Product, &vec![self.radix.mask(); 2 * limbs]);
        // The last column takes the whole part, and is not summed.
        let mut columns = vec![Vec::new(); digits + 1];
        let margin = u64::from(FRACTION_MARGIN) << (dropped_bits % bits);
        columns[(dropped_bits / bits) as usize].push(Expr::Constant(margin).widened());
        let mut weight = Fr::from(1) / (self.radix.factor() * self.radix.factor());
        for limb in a {
            let fraction = u64::try_from((BigUint::from(weight) << precision) / modulus()).unwrap();
            for (i, column) in columns[..digits].iter_mut().enumerate() {
                column.push(limb.clone() * Expr::Constant(self.radix.limb(&[fraction, 0, 0, 0], i)));
            }
            weight *= self.radix.base();
        }

        let mut parts = Vec::new();
        for i in 0..digits {
            let sum = self.sum(&mut program, &mut columns, i);
            columns[i + 1].insert(0, sum.clone() >> bits);
            let position = i as u32 * bits;
            if position + bits > dropped_bits {
                parts.push(shifted(sum.digit(), position, dropped_bits));
            }
        }
        program.result = vec![Expr::Sum(parts)];
        program.result_type = Type::Word;
        program
    }

    fn add(&self) -> Program {
        // Two digits and a carry fit in a word, whatever the accumulator.
        let mut program = Program::new("add", "a + b.", self.radix.bits, 32);
        let [a, b] = ["a", "b"].map(|name| program.argument(name, &self.greatest()));
        let mut columns: Vec<_> =
            a.into_iter().zip(b).map(|(a, b)| vec![Expr::Sum(vec![a, b]).widened()]).collect();
        self.carry(&mut program, &mut columns, 0);
        program
    }

    fn zero(&self) -> Program {
        let mut program = self.program("zero", "0.");
        program.result = vec![Expr::Constant(0); self.radix.limbs];
        program
    }

    fn narrowed(&self) -> Program {
        let about = "a, unchanged. The masks show a compiler that the limbs are small, so that it can use\n\
                     a 24-bit multiplier where that is the fast one.";
        let mut program = self.program("narrowed", about);
        let a = program.argument("a", &self.greatest());
        program.result = a.into_iter().map(Expr::digit).collect();
        program
    }

    /// Adds the multiple of p that clears the lowest `steps` columns. The other columns become the result.
    fn reduce(&self, mut program: Program, mut columns: Vec<Vec<Expr>>, steps: usize) -> Program {
        let Radix { bits, limbs } = self.radix;
        let p = self.p();
        for i in 0..steps {
            let mut sum = self.sum(&mut program, &mut columns, i);
            let factor = if p[0] == 1 {
                // Here the factor is -sum, and the carry is sum / 2^bits, rounded up. If each sum is held as
                // its value minus one, the factor is a bitwise complement, and the carry is a plain shift.
                // Adding p once to the first sum sets that up. The missing one is added back to the result.
                let complement = Expr::Complement(sum.clone().into());
                let factor = if i == 0 { Expr::Sum(vec![complement, Expr::Constant(1)]) } else { complement };
                program.bind(format!("m{i}"), factor)
            } else {
                let factor = Expr::Digit { of: sum.clone().into(), times: self.radix.minus_inverse() };
                let factor = program.bind(format!("m{i}"), factor);
                sum = program
                    .bind(format!("cleared{i}"), Expr::Sum(vec![sum, factor.clone() * Expr::Constant(p[0])]));
                factor
            };
            columns[i + 1].insert(0, sum >> bits);
            for j in (1..limbs).filter(|&j| p[j] != 0) {
                columns[i + j].push(factor.clone() * Expr::Constant(p[j]));
            }
        }
        if p[0] == 1 {
            columns[steps].push(Expr::Constant(1).widened());
        }
        self.carry(&mut program, &mut columns, steps);
        program
    }

    /// Makes the columns from `first` up the program's result, as digits.
    fn carry(&self, program: &mut Program, columns: &mut [Vec<Expr>], first: usize) {
        for i in first..columns.len() {
            let sum = self.sum(program, columns, i);
            if let Some(next) = columns.get_mut(i + 1) {
                next.insert(0, sum.clone() >> self.radix.bits);
            }
            // The top digit loses nothing to its mask, because every result fits its type.
            program.result.push(sum.digit());
        }
    }

    /// Adds up column `i`. Whenever the sum could overflow, its high part first moves to the next column.
    fn sum(&self, program: &mut Program, columns: &mut [Vec<Expr>], i: usize) -> Expr {
        let mut terms = Vec::new();
        let mut greatest = 0;
        for (index, term) in std::mem::take(&mut columns[i]).into_iter().enumerate() {
            if !program.fits(greatest + program.greatest(&term)) {
                let part = program.bind(format!("t{i}_{index}"), Expr::Sum(terms));
                columns[i + 1].push(part.clone() >> self.radix.bits);
                terms = vec![part.digit().widened()];
                greatest = self.radix.mask().into();
            }
            greatest += program.greatest(&term);
            terms.push(term);
        }
        program.bind(format!("t{i}"), Expr::Sum(terms))
    }

    pub fn wgsl(&self) -> String {
        let Radix { bits, limbs } = self.radix;
        let functions: Vec<_> = self.programs().iter().map(Program::wgsl).collect();
        format!(
            "// Generated from tools/shaders/arithmetic.rs by `cargo run --example generate-shaders`.\n\
             //\n\
             // Arithmetic modulo BN254's scalar prime p on {limbs} limbs of {bits} bits, summed in u{accumulator}, with R = 2^{r}.\n\
             // Every number is below {GREATEST_MULTIPLE}p. The generator follows the greatest value of every sum,\n\
             // and splits one that could overflow.\n\n\
             alias Number = array<u32, {limbs}>;\n\
             // A product of two numbers that has not been reduced, and so has a second factor of R.\n\
             alias Product = array<u32, {product_limbs}>;\n\n\
             // BASE, the weight of a number's second limb, less one.\n\
             const MASK = {mask:#x}u;\n\n{functions}",
            product_limbs = 2 * limbs,
            accumulator = self.accumulator_bits,
            r = bits as usize * limbs,
            mask = self.radix.mask(),
            functions = functions.join("\n"),
        )
    }
}

/// Converts a word from units of 2^`position` to units of 2^`unit`, rounding down.
fn shifted(word: Expr, position: u32, unit: u32) -> Expr {
    match position.checked_sub(unit) {
        Some(shift) => Expr::ShiftLeft(word.into(), shift),
        None => word >> (unit - position),
    }
}
