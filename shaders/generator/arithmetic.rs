//! Montgomery arithmetic on limbs, from which `shaders/wide.wgsl` and `shaders/narrow.wgsl` are made.
//!
//! Products are summed a column at a time, with the reduction interleaved. A column that could
//! overflow its accumulator is split, and its high part joins the next column.

use crate::program::{Expr, Program};
use dfmap::internal::{hash::modulus, kernel::Radix};

/// No number passes this multiple of p. A test derives that from the bounds of one round.
pub const GREATEST_MULTIPLE: u64 = 512;

pub struct Arithmetic {
    pub radix: Radix,
    accumulator_bits: u32,
}

impl Arithmetic {
    pub fn new(radix: Radix) -> Self {
        Self { radix, accumulator_bits: if radix.bits > 16 { 64 } else { 32 } }
    }

    pub fn p(&self) -> Vec<u64> {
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

    fn program(&self, name: &'static str, about: &'static str) -> Program {
        Program::new(name, about, self.radix.bits, self.accumulator_bits)
    }

    pub fn square(&self) -> Program {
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
        self.reduce(program, columns)
    }

    pub fn multiply_add(&self) -> Program {
        let mut program =
            self.program("multiply_add", "a * b / R + c + d modulo p, at most a * b / R + c + d + p.");
        let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| program.argument(name, &self.greatest()));
        let mut columns = vec![Vec::new(); 2 * a.len()];
        for i in 0..a.len() {
            columns[a.len() + i].push(Expr::Sum(vec![c[i].clone(), d[i].clone()]).widened());
            for j in 0..b.len() {
                columns[i + j].push(a[i].clone() * b[j].clone());
            }
        }
        self.reduce(program, columns)
    }

    pub fn unscale(&self) -> Program {
        let mut program = self.program("unscale", "a / R modulo p, at most p.");
        let a = program.argument("a", &self.greatest());
        let mut columns: Vec<_> = a.into_iter().map(|limb| vec![limb.widened()]).collect();
        columns.resize(2 * self.radix.limbs, Vec::new());
        self.reduce(program, columns)
    }

    pub fn add(&self) -> Program {
        let mut program = self.program("add", "a + b.");
        let [a, b] = ["a", "b"].map(|name| program.argument(name, &self.greatest()));
        let mut columns: Vec<_> =
            a.into_iter().zip(b).map(|(a, b)| vec![Expr::Sum(vec![a, b]).widened()]).collect();
        self.carry(&mut program, &mut columns, 0);
        program
    }

    pub fn narrowed(&self) -> Program {
        let about = "a, unchanged. The masks show a compiler that the limbs are small, so that it can use\n\
                     a 24-bit multiplier where that is the fast one.";
        let mut program = self.program("narrowed", about);
        let a = program.argument("a", &self.greatest());
        program.result = a.into_iter().map(Expr::digit).collect();
        program
    }

    /// Adds the multiple of p that clears the low half of the columns, and returns the high half.
    fn reduce(&self, mut program: Program, mut columns: Vec<Vec<Expr>>) -> Program {
        let (p, Radix { bits, limbs }) = (self.p(), self.radix);
        for i in 0..limbs {
            let mut sum = self.sum(&mut program, &mut columns, i);
            let factor = if p[0] == 1 {
                // The factor is -sum, and the carry is sum / 2^bits rounded up. Holding each sum less
                // one makes those a complement and a plain shift. The first sum is lifted by adding p
                // once, and the one that is owed is paid into the high half.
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
            columns[limbs].push(Expr::Constant(1).widened());
        }
        self.carry(&mut program, &mut columns, limbs);
        program
    }

    /// Makes the columns from `first` up the program's result, as digits.
    fn carry(&self, program: &mut Program, columns: &mut [Vec<Expr>], first: usize) {
        for i in first..columns.len() {
            let sum = self.sum(program, columns, i);
            if let Some(next) = columns.get_mut(i + 1) {
                next.insert(0, sum.clone() >> self.radix.bits);
            }
            // The top digit loses nothing to its mask, because every result is below R.
            program.result.push(sum.digit());
        }
    }

    fn sum(&self, program: &mut Program, columns: &mut [Vec<Expr>], i: usize) -> Expr {
        let (mut terms, mut greatest) = (Vec::new(), 0);
        for (index, term) in std::mem::take(&mut columns[i]).into_iter().enumerate() {
            if !program.fits(greatest + program.greatest(&term)) {
                let part = program.bind(format!("t{i}_{index}"), Expr::Sum(terms));
                columns[i + 1].push(part.clone() >> self.radix.bits);
                (terms, greatest) = (vec![part.digit().widened()], self.radix.mask().into());
            }
            greatest += program.greatest(&term);
            terms.push(term);
        }
        program.bind(format!("t{i}"), Expr::Sum(terms))
    }

    pub fn wgsl(&self) -> String {
        let Radix { bits, limbs } = self.radix;
        let top: Vec<_> = (224 / bits..limbs as u32)
            .map(|limb| match (limb * bits).checked_sub(224) {
                Some(shift) => format!("(a[{limb}] << {shift}u)"),
                None => format!("(a[{limb}] >> {}u)", 224 - limb * bits),
            })
            .collect();
        let functions = [self.narrowed(), self.add(), self.square(), self.multiply_add(), self.unscale()];
        format!(
            "// Generated from tests/shaders/arithmetic.rs by `UPDATE_SHADERS=1 cargo test --test shaders`.\n\
             //\n\
             // Arithmetic modulo BN254's scalar prime p on {limbs} limbs of {bits} bits, summed in u{accumulator}, with R = 2^{r}.\n\
             // Every number is below {GREATEST_MULTIPLE}p, so the state never needs reducing. The generator follows the\n\
             // greatest value of every sum, and splits one that could overflow.\n\n\
             alias Number = array<u32, {limbs}>;\n\n\
             const MASK = {mask:#x}u;\n\
             const TOP_BITS_OF_P = {top_of_p:#x}u;\n\n\
             // Bits 224 to 255.\n\
             fn top_bits(a: Number) -> u32 {{\n    return {top};\n}}\n\n{functions}",
            accumulator = self.accumulator_bits,
            r = bits as usize * limbs,
            mask = self.radix.mask(),
            top_of_p = modulus() >> 224,
            top = top.join(" | "),
            functions = functions.map(|function| function.wgsl()).join("\n"),
        )
    }
}
