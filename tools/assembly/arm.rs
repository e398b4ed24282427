//! ARM's vector and scalar instructions, with the ports and latencies of Apple's M1.

use crate::{
    program::{Bank, Instruction, Operation, Program, Value},
    registers::Registers,
};

pub const VECTOR: Bank = Bank {
    registers: &[
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
        28, 29, 30, 31,
    ],
    load: "ldr q{to}, {address}",
    store: "str q{from}, {address}",
    copy: "mov v{to}.16b, v{from}.16b",
};

/// The scalar registers that the code may use. The list leaves out the pointers below, and x18, x19 and x29,
/// which belong to the system and the compiler.
pub const SCALAR: Bank = Bank {
    registers: &[7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 20, 21, 22, 23, 24, 25, 26, 27, 28, 30],
    load: "ldr x{to}, {address}",
    store: "str x{from}, {address}",
    copy: "mov x{to}, x{from}",
};

/// The registers that point to the operands, to the two tables, and to the spill slots.
pub const RESULT: &str = "x0";
pub const A: &str = "x1";
pub const B: &str = "x2";
pub const STEP: &str = "x3";
pub const CONSTANTS: &str = "x4";
pub const SHRINK_TABLE: &str = "x5";
pub const SPILLS: &str = "x6";

/// The kinds of instruction that compete for the same ports.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Vector,
    Multiply,
    /// An addition that reads or writes the carry flag.
    Carry,
    Other,
}

pub enum Op {
    /// An instruction's text, in which `{0}` is the result's register number, and `{1}`, `{2}` and so on are
    /// the inputs' register numbers.
    Plain(Kind, String),
    /// A vector instruction that adds to its last input in place.
    Accumulate(String),
    Store(String),
}

impl Op {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Plain(kind, _) => *kind,
            Self::Accumulate(_) => Kind::Vector,
            Self::Store(_) => Kind::Other,
        }
    }
}

impl Operation for Op {
    const STARTED_IN_A_CYCLE: f64 = 6.5;

    fn latency(&self) -> usize {
        if matches!(self.kind(), Kind::Vector | Kind::Multiply) { 3 } else { 1 }
    }

    fn uses_flags(&self) -> bool {
        self.kind() == Kind::Carry
    }
}

/// A program, and the table of constants that it reads.
pub struct Code {
    pub program: Program<Op>,
    pub constants: Vec<u128>,
}

impl Code {
    pub fn vector(&mut self, text: &str, inputs: &[Value]) -> Value {
        self.program.compute(&VECTOR, Op::Plain(Kind::Vector, text.into()), inputs)
    }

    pub fn accumulate(&mut self, text: &str, inputs: &[Value]) -> Value {
        self.program.compute(&VECTOR, Op::Accumulate(text.into()), inputs)
    }

    pub fn scalar(&mut self, kind: Kind, text: &str, inputs: &[Value]) -> Value {
        self.program.compute(&SCALAR, Op::Plain(kind, text.into()), inputs)
    }

    pub fn read(&mut self, bank: &'static Bank, base: &str, offset: usize) -> Value {
        self.program.in_memory(bank, address(base, offset))
    }

    pub fn write_result(&mut self, offset: usize, value: Value) {
        self.program.push(Op::Store(address(RESULT, offset)), &[value], None);
    }

    pub fn constant(&mut self, bank: &'static Bank, bits: u128) -> Value {
        if !self.constants.contains(&bits) {
            self.constants.push(bits);
        }
        let index = self.constants.iter().position(|&constant| constant == bits).unwrap();
        self.read(bank, CONSTANTS, 16 * index)
    }
}

fn address(base: &str, offset: usize) -> String {
    format!("[{base}, #{offset}]")
}

pub fn slot_address(slot: usize) -> String {
    address(SPILLS, 16 * slot)
}

pub fn write(registers: &mut Registers, instruction: &Instruction<Op>) -> String {
    let inputs = &instruction.inputs;
    let text = match &instruction.operation {
        Op::Store(address) => return registers.store(inputs[0], address),
        Op::Plain(_, text) | Op::Accumulate(text) => text,
    };
    let mut text = text.clone();
    for (index, &input) in inputs.iter().enumerate() {
        text = text.replace(&format!("{{{}}}", index + 1), &registers.input(input).to_string());
    }
    let output = instruction.output.unwrap();
    let output = match instruction.operation {
        Op::Accumulate(_) => registers.overwrite(inputs[inputs.len() - 1], output),
        _ => registers.output(output),
    };
    text.replace("{0}", &output.to_string())
}
