//! Straight-line code on vectors of doubles, for x86 or for WebAssembly.

use crate::{
    program::{Program, Value},
    wasm, x86,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    X86,
    Wasm,
}

/// The memory that a function reads or writes.
#[derive(Clone, Copy)]
pub enum Pointer {
    Result,
    A,
    B,
    /// A round's constant, or the table of a fixed multiplier.
    Extra,
    /// The function's own table of constants.
    Constants,
}

pub enum Op {
    /// a + b.
    Add,
    /// a - b.
    Subtract,
    /// a * b.
    Multiply,
    /// a * b + c, rounded once.
    MultiplyAdd,
    /// a * b - c, rounded once. Only x86 has this.
    MultiplySubtract,
    /// The double at this address, in every lane.
    Broadcast(String),
    Store(String),
}

/// A program, and the table of constants that it reads.
pub struct Code {
    pub target: Target,
    pub program: Program<Op>,
    pub constants: Vec<f64>,
}

impl Code {
    /// A constant in a table is repeated four times, which fills the widest vector.
    pub const CONSTANT_BYTES: usize = 32;

    pub fn new(target: Target) -> Self {
        Self { target, program: Program::new(), constants: Vec::new() }
    }

    pub fn vector_bytes(&self) -> usize {
        match self.target {
            Target::X86 => 32,
            Target::Wasm => 16,
        }
    }

    pub fn address(&self, pointer: Pointer, bytes: usize) -> String {
        match self.target {
            Target::X86 => x86::address(pointer, bytes),
            Target::Wasm => wasm::address(pointer, bytes),
        }
    }

    /// The registers are x86's. WebAssembly ignores them, and leaves the choice to the browser.
    pub fn compute(&mut self, operation: Op, inputs: &[Value]) -> Value {
        self.program.compute(&x86::YMM, operation, inputs)
    }

    pub fn in_memory(&mut self, pointer: Pointer, bytes: usize) -> Value {
        self.program.in_memory(&x86::YMM, self.address(pointer, bytes))
    }

    pub fn constant(&mut self, number: f64) -> Value {
        if !self.constants.contains(&number) {
            self.constants.push(number);
        }
        let index = self.constants.iter().position(|&constant| constant == number).unwrap();
        self.in_memory(Pointer::Constants, Self::CONSTANT_BYTES * index)
    }

    /// a * b - (after - before). The subtraction of `before` is exact, and the rest is rounded once.
    pub fn product_less_difference(&mut self, [a, b]: [Value; 2], [before, after]: [Value; 2]) -> Value {
        let (operation, ends) = match self.target {
            Target::X86 => (Op::MultiplySubtract, [after, before]),
            Target::Wasm => (Op::MultiplyAdd, [before, after]),
        };
        let difference = self.compute(Op::Subtract, &ends);
        self.compute(operation, &[a, b, difference])
    }
}
