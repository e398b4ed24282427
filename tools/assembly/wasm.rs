//! Prints code on doubles as Rust, with the intrinsics of WebAssembly's relaxed SIMD.

use crate::{
    doubles::{Op, Pointer},
    program::{Program, Value},
};

pub fn address(pointer: Pointer, bytes: usize) -> String {
    let name = match pointer {
        Pointer::Result => "result",
        Pointer::A => "a",
        Pointer::B => "b",
        Pointer::Extra => "extra",
        Pointer::Constants => "constants",
    };
    format!("{name}.byte_add({bytes})")
}

/// One statement for each instruction.
pub fn statements(program: &Program<Op>) -> Vec<String> {
    let operand = |value: &Value| match &program.storage[value.0].address {
        Some(address) => format!("*{address}"),
        None => format!("v{}", value.0),
    };
    let mut lines = Vec::new();
    for instruction in &program.instructions {
        let inputs = instruction.inputs.iter().map(operand).collect::<Vec<_>>().join(", ");
        let expression = match &instruction.operation {
            Op::Add => format!("f64x2_add({inputs})"),
            Op::Subtract => format!("f64x2_sub({inputs})"),
            Op::Multiply => format!("f64x2_mul({inputs})"),
            Op::MultiplyAdd => format!("f64x2_relaxed_madd({inputs})"),
            Op::MultiplySubtract => unreachable!("WebAssembly has no such instruction"),
            Op::Broadcast(address) => format!("f64x2_splat(*{address}.cast::<f64>())"),
            Op::Store(address) => format!("*{address} = {inputs}"),
        };
        lines.push(match instruction.output {
            Some(output) => format!("let v{} = {expression};", output.0),
            None => format!("{expression};"),
        });
    }
    lines
}
