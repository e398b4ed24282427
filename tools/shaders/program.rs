//! Straight-line integer code. It can be printed as WGSL, run with checked arithmetic, or evaluated for the
//! worst case. The tests therefore run the same code as the GPU.

use std::{fmt::Write, ops};

#[derive(Clone, Debug)]
pub enum Expr {
    Constant(u64),
    /// A limb of one of the function's arguments.
    Limb {
        argument: usize,
        limb: usize,
    },
    Local(usize),
    Sum(Vec<Expr>),
    /// Two 32-bit words multiplied into an accumulator.
    Product(Box<Expr>, Box<Expr>),
    /// A 32-bit word as an accumulator.
    Widened(Box<Expr>),
    ShiftLeft(Box<Expr>, u32),
    ShiftRight(Box<Expr>, u32),
    /// An accumulator's low bits, times a constant, modulo 2^bits, as a word.
    Digit {
        of: Box<Expr>,
        times: u64,
    },
    /// The complement of an accumulator's low bits, as a word.
    Complement(Box<Expr>),
}

impl Expr {
    pub fn widened(self) -> Self {
        Self::Widened(self.into())
    }

    pub fn digit(self) -> Self {
        Self::Digit { of: self.into(), times: 1 }
    }

    #[cfg(test)]
    fn products(&self) -> usize {
        match self {
            Self::Product(..) => 1,
            Self::Sum(terms) => terms.iter().map(Self::products).sum(),
            _ => 0,
        }
    }
}

impl ops::Mul for Expr {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::Product(self.into(), other.into())
    }
}

impl ops::Shr<u32> for Expr {
    type Output = Self;

    fn shr(self, bits: u32) -> Self {
        Self::ShiftRight(self.into(), bits)
    }
}

/// The WGSL type of an argument or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// A `u32`, which counts as one limb.
    Word,
    Number,
    /// Twice as many limbs as a number.
    Product,
}

impl Type {
    fn name(self) -> &'static str {
        match self {
            Self::Word => "u32",
            Self::Number => "Number",
            Self::Product => "Product",
        }
    }
}

struct Argument {
    name: &'static str,
    kind: Type,
    /// The greatest value of each limb.
    greatest: Vec<u64>,
}

/// A function from limbs to limbs.
pub struct Program {
    pub name: String,
    about: String,
    digit_bits: u32,
    accumulator_bits: u32,
    arguments: Vec<Argument>,
    locals: Vec<(String, Expr)>,
    /// The greatest value of each local.
    bounds: Vec<u128>,
    pub result: Vec<Expr>,
    pub result_type: Type,
}

/// The inputs of an evaluation: actual values or, with `worst_case`, the greatest possible values.
struct Values<'a> {
    arguments: Vec<&'a [u64]>,
    locals: &'a [u128],
    worst_case: bool,
}

impl Program {
    pub fn new(name: &str, about: &str, digit_bits: u32, accumulator_bits: u32) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            digit_bits,
            accumulator_bits,
            arguments: Vec::new(),
            locals: Vec::new(),
            bounds: Vec::new(),
            result: Vec::new(),
            result_type: Type::Number,
        }
    }

    /// Adds a number as an argument, given the greatest value of each of its limbs. Returns the limbs.
    pub fn argument(&mut self, name: &'static str, greatest: &[u64]) -> Vec<Expr> {
        self.typed_argument(name, Type::Number, greatest)
    }

    pub fn typed_argument(&mut self, name: &'static str, kind: Type, greatest: &[u64]) -> Vec<Expr> {
        self.arguments.push(Argument { name, kind, greatest: greatest.to_vec() });
        (0..greatest.len()).map(|limb| Expr::Limb { argument: self.arguments.len() - 1, limb }).collect()
    }

    /// Names a value. Panics if it could overflow for any arguments within their bounds.
    pub fn bind(&mut self, name: String, value: Expr) -> Expr {
        self.bounds.push(self.greatest(&value));
        self.locals.push((name, value));
        Expr::Local(self.locals.len() - 1)
    }

    /// The greatest value that an expression can have.
    pub fn greatest(&self, expr: &Expr) -> u128 {
        let arguments = self.arguments.iter().map(|argument| argument.greatest.as_slice()).collect();
        self.evaluate(expr, &Values { arguments, locals: &self.bounds, worst_case: true })
    }

    pub fn fits(&self, value: u128) -> bool {
        value >> self.accumulator_bits == 0
    }

    /// How many multiplications into an accumulator the function does.
    #[cfg(test)]
    pub fn products(&self) -> usize {
        self.locals.iter().map(|(_, expr)| expr.products()).sum()
    }

    /// Runs the function. Panics where WGSL would silently wrap around.
    #[cfg(test)]
    pub fn run(&self, arguments: &[&[u64]]) -> Vec<u64> {
        for (limbs, Argument { name, greatest, .. }) in arguments.iter().zip(&self.arguments) {
            assert!(
                limbs.iter().zip(greatest).all(|(limb, most)| limb <= most),
                "{}: {name} is too large",
                self.name
            );
        }
        let mut locals = Vec::new();
        let evaluate = |expr, locals: &[u128]| {
            self.evaluate(expr, &Values { arguments: arguments.to_vec(), locals, worst_case: false })
        };
        for (_, expr) in &self.locals {
            locals.push(evaluate(expr, &locals));
        }
        self.result.iter().map(|expr| evaluate(expr, &locals) as u64).collect()
    }

    fn evaluate(&self, expr: &Expr, values: &Values) -> u128 {
        let value = |expr| self.evaluate(expr, values);
        let word = |expr| u128::from(u32::try_from(value(expr)).expect("a word overflows"));
        let mask = (1 << self.digit_bits) - 1;
        let result = match expr {
            Expr::Constant(constant) => (*constant).into(),
            Expr::Limb { argument, limb } => values.arguments[*argument][*limb].into(),
            Expr::Local(index) => values.locals[*index],
            Expr::Sum(terms) => terms.iter().map(value).sum(),
            Expr::Product(a, b) => word(a) * word(b),
            Expr::Widened(a) => word(a),
            Expr::ShiftLeft(a, bits) => u32::try_from(word(a) << bits).expect("a shift overflows").into(),
            Expr::ShiftRight(a, bits) => value(a) >> bits,
            Expr::Digit { .. } | Expr::Complement(_) if values.worst_case => mask,
            Expr::Digit { of, times } => (value(of) * u128::from(*times)) & mask,
            Expr::Complement(a) => !value(a) & mask,
        };
        assert!(self.fits(result), "{}: {} overflows", self.name, self.print(expr));
        result
    }

    pub fn wgsl(&self) -> String {
        let mut text: String = self.about.lines().map(|line| format!("// {line}\n")).collect();
        let declare = |argument: &Argument| format!("{}: {}", argument.name, argument.kind.name());
        let arguments: Vec<_> = self.arguments.iter().map(declare).collect();
        let result_type = self.result_type.name();
        writeln!(text, "fn {}({}) -> {result_type} {{", self.name, arguments.join(", ")).unwrap();
        for (name, expr) in &self.locals {
            text += &wrapped(&format!("let {name} = {};", self.print(expr)), " + ");
        }
        let limbs: Vec<_> = self.result.iter().map(|expr| self.print(expr)).collect();
        // Safari 26 miscompiles an array's constructor that is called through an alias, such as `Number`.
        let constructor = match self.result_type {
            Type::Word => result_type.to_owned(),
            Type::Number | Type::Product => format!("array<u32, {}>", limbs.len()),
        };
        text + &wrapped(&format!("return {constructor}({});", limbs.join(", ")), ", ") + "}\n"
    }

    fn print(&self, expr: &Expr) -> String {
        let wide = self.accumulator_bits == 64;
        let convert =
            |to: &str, expr| if wide { format!("{to}({})", self.print(expr)) } else { self.print(expr) };
        match expr {
            Expr::Constant(constant) => format!("{constant}u"),
            Expr::Limb { argument, limb } => match self.arguments[*argument] {
                Argument { name, kind: Type::Word, .. } => name.into(),
                Argument { name, .. } => format!("{name}[{limb}]"),
            },
            Expr::Local(index) => self.locals[*index].0.clone(),
            Expr::Sum(terms) => terms.iter().map(|term| self.print(term)).collect::<Vec<_>>().join(" + "),
            Expr::Product(a, b) => format!("{} * {}", convert("u64", a), convert("u64", b)),
            Expr::Widened(a) => convert("u64", a),
            Expr::ShiftLeft(a, bits) => format!("({} << {bits}u)", self.print(a)),
            Expr::ShiftRight(a, bits) => format!("({} >> {bits}u)", self.print(a)),
            Expr::Digit { of, times: 1 } => format!("({} & MASK)", convert("u32", of)),
            Expr::Digit { of, times } => format!("(({} * {times}u) & MASK)", convert("u32", of)),
            Expr::Complement(a) => format!("(~{} & MASK)", convert("u32", a)),
        }
    }
}

/// A statement, indented, and broken after `separator` where it grows long.
fn wrapped(statement: &str, separator: &str) -> String {
    let mut lines = vec![String::from("    ")];
    for piece in statement.split_inclusive(separator) {
        if lines[lines.len() - 1].len() + piece.len() > 110 {
            lines.push(String::from("        "));
        }
        lines.last_mut().unwrap().push_str(piece);
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
