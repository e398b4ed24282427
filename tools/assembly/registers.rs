//! Gives registers to a scheduled program's values, and writes the loads, stores and copies that it needs.
//!
//! When registers run out, the value whose next use is furthest away is spilled to memory (Belady's rule).

use crate::program::{Bank, Instruction, Program, Storage, Value};
use std::collections::VecDeque;

/// A value that is already in memory needs no store when it is spilled. It is therefore preferred, even if it
/// will be needed up to this many instructions sooner.
const STORE_COST: usize = 10;

/// Finished code.
pub struct Listing {
    pub lines: Vec<String>,
    /// How many places it needs for values that did not fit in registers.
    pub spill_slots: usize,
}

pub struct Registers {
    storage: Vec<Storage>,
    /// For each value, the instructions after the current instruction that read the value.
    uses: Vec<VecDeque<usize>>,
    /// The values that are in registers, with their registers' numbers.
    held: Vec<(Value, usize)>,
    /// The current instruction's index and inputs.
    current: usize,
    inputs: Vec<Value>,
    /// The value that each spill slot last held.
    slots: Vec<Value>,
    slot_address: fn(usize) -> String,
    lines: Vec<String>,
}

/// Calls `write` for each instruction, to ask for its registers and return its text.
pub fn allocate<Op>(
    program: &Program<Op>,
    slot_address: fn(usize) -> String,
    write: fn(&mut Registers, &Instruction<Op>) -> String,
) -> Listing {
    let mut uses = vec![VecDeque::new(); program.storage.len()];
    for (index, instruction) in program.instructions.iter().enumerate() {
        instruction.inputs.iter().for_each(|input| uses[input.0].push_back(index));
    }
    let mut registers = Registers {
        storage: program.storage.clone(),
        uses,
        held: Vec::new(),
        current: 0,
        inputs: Vec::new(),
        slots: Vec::new(),
        slot_address,
        lines: Vec::new(),
    };
    for instruction in &program.instructions {
        for input in &instruction.inputs {
            registers.uses[input.0].pop_front();
        }
        registers.inputs.clone_from(&instruction.inputs);
        let line = write(&mut registers, instruction);
        registers.lines.push(line);
        registers.release_finished();
        registers.current += 1;
    }
    Listing { lines: registers.lines, spill_slots: registers.slots.len() }
}

impl Registers {
    pub fn holding(&self, value: Value) -> Option<usize> {
        self.held.iter().find(|(held, _)| *held == value).map(|&(_, register)| register)
    }

    pub fn address(&self, value: Value) -> &str {
        self.storage[value.0].address.as_ref().expect("a value outside the registers is in memory")
    }

    /// Whether no later instruction reads this value.
    pub fn is_finished(&self, value: Value) -> bool {
        self.uses[value.0].is_empty()
    }

    /// How many more times this value is read, within the next `instructions`.
    pub fn reads_within(&self, value: Value, instructions: usize) -> usize {
        self.uses[value.0].iter().take_while(|&&index| index <= self.current + instructions).count()
    }

    /// The register of an input, which is loaded if need be.
    pub fn input(&mut self, value: Value) -> usize {
        self.holding(value).unwrap_or_else(|| self.copy(value, value))
    }

    /// A register for the result. Ask for the inputs' registers first, because the result may reuse one of
    /// those registers.
    pub fn output(&mut self, value: Value) -> usize {
        self.release_finished();
        self.assign(value)
    }

    /// A register that holds `input`, for an instruction that replaces it by `output`.
    pub fn overwrite(&mut self, input: Value, output: Value) -> usize {
        match self.holding(input) {
            Some(register) if self.is_finished(input) => {
                self.held.retain(|(held, _)| *held != input);
                self.held.push((output, register));
                register
            }
            _ => self.copy(input, output),
        }
    }

    /// The text that stores a result.
    pub fn store(&mut self, value: Value, address: &str) -> String {
        let mut needed = (0..self.storage.len()).map(Value).filter(|&other| !self.is_finished(other));
        assert!(needed.all(|other| self.storage[other.0].address.as_deref() != Some(address)));
        let register = self.input(value);
        fill(self.bank(value).store, 0, register, address)
    }

    fn bank(&self, value: Value) -> &'static Bank {
        self.storage[value.0].bank
    }

    fn release_finished(&mut self) {
        self.held.retain(|(value, _)| !self.uses[value.0].is_empty());
    }

    /// Assigns a register to `to`, and fills it with `from`.
    fn copy(&mut self, from: Value, to: Value) -> usize {
        let source = self.holding(from);
        let register = self.assign(to);
        let bank = self.bank(from);
        self.lines.push(match source {
            Some(source) => fill(bank.copy, register, source, ""),
            None => fill(bank.load, register, 0, self.address(from)),
        });
        register
    }

    fn assign(&mut self, value: Value) -> usize {
        let bank = self.bank(value);
        let in_bank: Vec<_> =
            self.held.iter().copied().filter(|&(held, _)| self.bank(held) == bank).collect();
        let is_free = |register: &usize| in_bank.iter().all(|(_, taken)| taken != register);
        let register = bank.registers.iter().copied().find(is_free).unwrap_or_else(|| {
            let idle = in_bank.iter().filter(|(held, _)| !self.inputs.contains(held));
            let &(evicted, register) = idle.max_by_key(|&&(held, _)| self.fitness_to_evict(held)).unwrap();
            self.evict(evicted, register);
            register
        });
        self.held.push((value, register));
        register
    }

    fn fitness_to_evict(&self, value: Value) -> usize {
        let needs_no_store = self.storage[value.0].address.is_some();
        self.uses[value.0][0] + if needs_no_store { STORE_COST } else { 0 }
    }

    fn evict(&mut self, value: Value, register: usize) {
        self.held.retain(|(held, _)| *held != value);
        if self.storage[value.0].address.is_some() {
            return;
        }
        let is_reusable = |old: &Value| self.is_finished(*old) && !self.inputs.contains(old);
        let slot = self.slots.iter().position(is_reusable).unwrap_or(self.slots.len());
        self.slots.resize(self.slots.len().max(slot + 1), value);
        self.slots[slot] = value;
        let address = (self.slot_address)(slot);
        self.lines.push(fill(self.bank(value).store, 0, register, &address));
        self.storage[value.0].address = Some(address);
    }
}

fn fill(template: &str, to: usize, from: usize, address: &str) -> String {
    template
        .replace("{to}", &to.to_string())
        .replace("{from}", &from.to_string())
        .replace("{address}", address)
}
