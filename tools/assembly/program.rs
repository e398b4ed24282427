//! Straight-line code for any processor, before its instructions are ordered or given registers.

/// A value that is written once: by one instruction, or in memory before the code starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(pub usize);

/// A set of registers, and the instructions that load, store and copy them. In those instructions, `{to}` and
/// `{from}` are register numbers, and `{address}` is an address.
#[derive(Debug, PartialEq)]
pub struct Bank {
    pub registers: &'static [usize],
    pub load: &'static str,
    pub store: &'static str,
    pub copy: &'static str,
}

/// What the scheduler must know about an instruction.
pub trait Operation {
    /// How many instructions the processor starts in a cycle, in practice.
    const STARTED_IN_A_CYCLE: f64;

    /// The cycles until its result can be used.
    fn latency(&self) -> usize;

    /// Whether it reads or writes the carry flag. Such instructions keep their order.
    fn uses_flags(&self) -> bool {
        false
    }
}

pub struct Instruction<Op> {
    pub operation: Op,
    pub inputs: Vec<Value>,
    pub output: Option<Value>,
    /// The instruction's position within its stream, from 0 at the start to 1 at the end.
    pub position: f64,
}

/// Where a value may be kept.
#[derive(Clone)]
pub struct Storage {
    pub bank: &'static Bank,
    /// The value's address, if the value is in memory.
    pub address: Option<String>,
}

pub struct Program<Op> {
    pub instructions: Vec<Instruction<Op>>,
    /// Indexed by value.
    pub storage: Vec<Storage>,
    /// The first instruction of the stream that is being written.
    stream_start: usize,
}

impl<Op> Program<Op> {
    pub fn new() -> Self {
        Self { instructions: Vec::new(), storage: Vec::new(), stream_start: 0 }
    }

    /// The value that is at this address when the code starts.
    pub fn in_memory(&mut self, bank: &'static Bank, address: String) -> Value {
        let known = self.storage.iter().position(|storage| storage.address.as_ref() == Some(&address));
        known.map_or_else(|| self.new_value(bank, Some(address)), Value)
    }

    /// Appends an instruction that has a result.
    pub fn compute(&mut self, bank: &'static Bank, operation: Op, inputs: &[Value]) -> Value {
        let output = self.new_value(bank, None);
        self.push(operation, inputs, Some(output));
        output
    }

    pub fn push(&mut self, operation: Op, inputs: &[Value], output: Option<Value>) {
        self.instructions.push(Instruction { operation, inputs: inputs.to_vec(), output, position: 0.0 });
    }

    /// Ends a stream. A stream is a piece of work that does not depend on the other streams, so the scheduler
    /// interleaves them.
    pub fn end_stream(&mut self) {
        let stream = &mut self.instructions[self.stream_start..];
        let length = stream.len() as f64;
        for (index, instruction) in stream.iter_mut().enumerate() {
            instruction.position = index as f64 / length;
        }
        self.stream_start = self.instructions.len();
    }

    fn new_value(&mut self, bank: &'static Bank, address: Option<String>) -> Value {
        self.storage.push(Storage { bank, address });
        Value(self.storage.len() - 1)
    }
}
