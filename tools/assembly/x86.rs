//! AVX instructions on four doubles, with the latencies of AMD's Zen 3.

use crate::{
    doubles::{Op, Pointer},
    program::{Bank, Instruction, Operation, Value},
    registers::Registers,
};

pub const YMM: Bank = Bank {
    registers: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    load: "vmovapd ymm{to}, {address}",
    store: "vmovapd {address}, ymm{from}",
    copy: "vmovapd ymm{to}, ymm{from}",
};

/// The registers that point to the operands, to the table of constants, and to the spill slots.
pub const RESULT: &str = "rdi";
pub const A: &str = "rsi";
pub const B: &str = "rdx";
pub const EXTRA: &str = "r8";
pub const CONSTANTS: &str = "rcx";
pub const SPILLS: &str = "rax";

/// A processor loads only two vectors a cycle. So if an input will be read twice more within this many
/// instructions, it is loaded into a register, even though the instruction could read it from memory.
const SOON: usize = 16;

impl Operation for Op {
    const STARTED_IN_A_CYCLE: f64 = 3.5;

    fn latency(&self) -> usize {
        if matches!(self, Self::Multiply | Self::MultiplyAdd | Self::MultiplySubtract) { 4 } else { 3 }
    }
}

pub fn address(pointer: Pointer, bytes: usize) -> String {
    let register = match pointer {
        Pointer::Result => RESULT,
        Pointer::A => A,
        Pointer::B => B,
        Pointer::Extra => EXTRA,
        Pointer::Constants => CONSTANTS,
    };
    format!("[{register} + {bytes}]")
}

pub fn slot_address(slot: usize) -> String {
    format!("[{SPILLS} + {}]", 32 * slot)
}

/// An instruction's last operand may be in memory, which saves both a load and a register.
pub fn write(registers: &mut Registers, instruction: &Instruction<Op>) -> String {
    let inputs = &instruction.inputs[..];
    let output = || instruction.output.unwrap();
    for &input in inputs {
        if registers.reads_within(input, SOON) >= 2 {
            registers.input(input);
        }
    }
    match &instruction.operation {
        Op::Add => binary(registers, "vaddpd", register_first(registers, inputs[0], inputs[1]), output()),
        Op::Multiply => {
            binary(registers, "vmulpd", register_first(registers, inputs[0], inputs[1]), output())
        }
        Op::Subtract => binary(registers, "vsubpd", [inputs[0], inputs[1]], output()),
        Op::MultiplyAdd => fused(registers, "vfmadd", inputs.try_into().unwrap(), output()),
        Op::MultiplySubtract => fused(registers, "vfmsub", inputs.try_into().unwrap(), output()),
        Op::Broadcast(address) => {
            format!("vbroadcastsd ymm{}, qword ptr {address}", registers.output(output()))
        }
        Op::Store(address) => registers.store(inputs[0], address),
    }
}

fn register_first(registers: &Registers, a: Value, b: Value) -> [Value; 2] {
    if registers.holding(a).is_none() && registers.holding(b).is_some() { [b, a] } else { [a, b] }
}

/// Two operands: the first in a register, and the second in a register or in memory.
fn operands(registers: &mut Registers, [first, second]: [Value; 2]) -> String {
    let first = registers.input(first);
    match registers.holding(second) {
        Some(second) => format!("ymm{first}, ymm{second}"),
        None => format!("ymm{first}, {}", registers.address(second)),
    }
}

fn binary(registers: &mut Registers, name: &str, inputs: [Value; 2], output: Value) -> String {
    let operands = operands(registers, inputs);
    format!("{name} ymm{}, {operands}", registers.output(output))
}

/// A fused multiply-add overwrites one of its inputs, and the digits in its name say which input. The best
/// choice is an input that is no longer needed. The next best is an input that must be loaded anyway.
fn fused(registers: &mut Registers, name: &str, [a, b, c]: [Value; 3], output: Value) -> String {
    let is_held = |value: &Value| registers.holding(*value).is_some();
    let finished = [c, a, b].into_iter().find(|value| is_held(value) && registers.is_finished(*value));
    let overwritten = finished.or([c, b, a].into_iter().find(|value| !is_held(value))).unwrap_or(c);
    let (form, others) = if overwritten == c {
        (231, register_first(registers, a, b))
    } else {
        let others = register_first(registers, if overwritten == a { b } else { a }, c);
        (if others[0] == c { 132 } else { 213 }, others)
    };
    let operands = operands(registers, others);
    format!("{name}{form}pd ymm{}, {operands}", registers.overwrite(overwritten, output))
}
