//! Writing the text of one PTX kernel.

use std::fmt::{self, Write};

/// An instruction's operand. A register is known by its number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A register of 32 bits.
    Word(usize),
    /// A register of 64 bits, which holds an integer, an address or a double.
    Long(usize),
    Predicate(usize),
    Integer(u64),
    Double(f64),
    /// One of PTX's own registers, such as `%tid.x`.
    Special(&'static str),
}

pub const ZERO: Value = Value::Integer(0);

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Word(number) => write!(f, "%r{number}"),
            Self::Long(number) => write!(f, "%d{number}"),
            Self::Predicate(number) => write!(f, "%p{number}"),
            Self::Integer(value) if value < 1 << 12 => write!(f, "{value}"),
            Self::Integer(value) => write!(f, "{value:#x}"),
            Self::Double(value) => write!(f, "0d{:016x}", value.to_bits()),
            Self::Special(name) => f.write_str(name),
        }
    }
}

/// A kernel's instructions so far. Each result gets a new register, and the driver assigns the real ones.
#[derive(Default)]
pub struct Code {
    text: String,
    words: usize,
    longs: usize,
    predicates: usize,
    loops: usize,
}

impl Code {
    pub fn comment(&mut self, text: &str) {
        writeln!(self.text, "\t// {text}").unwrap();
    }

    /// Adds an instruction. Its first operand is its destination, if it has a destination.
    pub fn instruction(&mut self, operation: &str, operands: &[Value]) {
        writeln!(self.text, "\t{operation} {};", list(operands)).unwrap();
    }

    pub fn new_word(&mut self) -> Value {
        self.words += 1;
        Value::Word(self.words - 1)
    }

    pub fn new_long(&mut self) -> Value {
        self.longs += 1;
        Value::Long(self.longs - 1)
    }

    /// Adds an instruction whose result has 32 bits.
    pub fn word(&mut self, operation: &str, sources: &[Value]) -> Value {
        let result = self.new_word();
        self.instruction(operation, &[&[result], sources].concat());
        result
    }

    /// Adds an instruction whose result has 64 bits.
    pub fn long(&mut self, operation: &str, sources: &[Value]) -> Value {
        let result = self.new_long();
        self.instruction(operation, &[&[result], sources].concat());
        result
    }

    /// Adds an instruction whose result is true or false.
    pub fn predicate(&mut self, operation: &str, sources: &[Value]) -> Value {
        self.predicates += 1;
        let result = Value::Predicate(self.predicates - 1);
        self.instruction(operation, &[&[result], sources].concat());
        result
    }

    /// The low word and the high word of a 64-bit value.
    pub fn halves(&mut self, long: Value) -> [Value; 2] {
        let shifted = self.long("shr.u64", &[long, Value::Integer(32)]);
        [long, shifted].map(|half| self.word("cvt.u32.u64", &[half]))
    }

    /// Copies a value into a register that already exists.
    pub fn copy(&mut self, register: Value, value: Value) {
        self.instruction(&format!("mov.b{}", bits(register)), &[register, value]);
    }

    /// The address that is passed to the kernel in the parameter of this name.
    pub fn parameter(&mut self, name: &str) -> Value {
        let generic = self.new_long();
        writeln!(self.text, "\tld.param.u64 {generic}, [{name}];").unwrap();
        self.long("cvta.to.global.u64", &[generic])
    }

    /// The address of an array's element.
    pub fn element(&mut self, array: Value, index: Value, element_bytes: u64) -> Value {
        self.long("mad.wide.u32", &[index, Value::Integer(element_bytes), array])
    }

    pub fn offset(&mut self, address: Value, bytes: u64) -> Value {
        self.long("add.u64", &[address, Value::Integer(bytes)])
    }

    /// Loads one register, or a vector of four whose address is a multiple of the vector's size.
    pub fn load(&mut self, registers: &[Value], address: Value, offset: u64) {
        let (kind, operand) = vector(registers);
        writeln!(self.text, "\tld.global.{kind} {operand}, [{address}+{offset}];").unwrap();
    }

    pub fn load_word(&mut self, address: Value, offset: u64) -> Value {
        let word = self.new_word();
        self.load(&[word], address, offset);
        word
    }

    /// The reverse of [`Self::load`].
    pub fn store(&mut self, registers: &[Value], address: Value, offset: u64) {
        let (kind, operand) = vector(registers);
        writeln!(self.text, "\tst.global.{kind} [{address}+{offset}], {operand};").unwrap();
    }

    /// Atomically adds one to a word in memory, and returns the word's earlier value.
    pub fn increment(&mut self, address: Value, offset: u64) -> Value {
        let earlier = self.new_word();
        writeln!(self.text, "\tatom.global.add.u32 {earlier}, [{address}+{offset}], 1;").unwrap();
        earlier
    }

    pub fn label(&mut self, name: &str) {
        writeln!(self.text, "{name}:").unwrap();
    }

    pub fn jump_if(&mut self, condition: Value, label: &str) {
        writeln!(self.text, "\t@{condition} bra {label};").unwrap();
    }

    pub fn return_if(&mut self, condition: Value) {
        writeln!(self.text, "\t@{condition} ret;").unwrap();
    }

    /// A loop that runs at least once. `body` returns the condition for running again.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self) -> Value) {
        self.loops += 1;
        let label = format!("LOOP_{}", self.loops);
        self.label(&label);
        // An unrolled loop would outgrow the instruction cache, and take longer to compile.
        self.text += "\t.pragma \"nounroll\";\n";
        let runs_again = body(self);
        self.jump_if(runs_again, &label);
    }

    /// A loop that runs `count` times, and at least once. `body` is given the turn's number, from 0.
    pub fn repeat_times(&mut self, count: Value, body: impl FnOnce(&mut Self, Value)) {
        let turn = self.word("mov.b32", &[ZERO]);
        self.repeat(|code| {
            body(code, turn);
            code.instruction("add.u32", &[turn, turn, Value::Integer(1)]);
            code.predicate("setp.lt.u32", &[turn, count])
        });
    }

    /// The whole kernel. Each of its parameters is an address.
    pub fn into_entry(self, name: &str, parameters: &[&str]) -> String {
        let parameters: Vec<_> = parameters.iter().map(|name| format!(".param .u64 {name}")).collect();
        format!(
            ".visible .entry {name}({})\n{{\n\
             \t.reg .b32 %r<{}>;\n\t.reg .b64 %d<{}>;\n\t.reg .pred %p<{}>;\n{}\tret;\n}}\n",
            parameters.join(", "),
            self.words,
            self.longs,
            self.predicates,
            self.text
        )
    }
}

fn bits(register: Value) -> u32 {
    if matches!(register, Value::Long(_)) { 64 } else { 32 }
}

fn list(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}

/// The type and the operand of a load or a store.
fn vector(registers: &[Value]) -> (String, String) {
    let bits = bits(registers[0]);
    match registers {
        [register] => (format!("u{bits}"), register.to_string()),
        _ => (format!("v{}.u{bits}", registers.len()), format!("{{{}}}", list(registers))),
    }
}
