//! Writes the products for the CPU kernels, in `assembly/`: `cargo run --example generate-assembly`.
//!
//! The products are in assembly because compilers order their instructions badly, and cannot interleave
//! vector instructions with scalar instructions.
//!
//! | | x86 | WebAssembly | ARM |
//! |---|---|---|---|
//! | The arithmetic | `fma`, `column` | `fma`, `column` | `neon`, `scalar` |
//! | The instructions | `doubles`, `x86` | `doubles`, `wasm` | `arm` |
//!
//! The arithmetic builds a `program`. For x86 and ARM, `schedule` then orders the instructions, and
//! `registers` assigns registers. `output` wraps the result in Rust functions.

mod arm;
mod column;
mod doubles;
mod fma;
mod neon;
mod output;
mod program;
mod registers;
mod scalar;
mod schedule;
mod wasm;
mod x86;

use std::{fs, io, path::Path};

fn files() -> [(&'static str, String); 4] {
    [
        ("doubles.rs", output::doubles_file()),
        ("avx2.rs", output::avx2_file()),
        ("relaxed_simd.rs", output::relaxed_simd_file()),
        ("neon.rs", output::neon_file()),
    ]
}

fn folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../assembly"))
}

/// For each of an Apple M1's limits on throughput, the fewest cycles in which `neon` could run one round of
/// one hash.
fn m1_cycles() -> [(&'static str, f64); 4] {
    const CELLS: f64 = 6.0;
    let mut round = [neon::square(), neon::square(), neon::multiply_add()];
    let lines: usize = round.iter_mut().map(|code| output::neon_listing(code).lines.len()).sum();
    let instructions = || round.iter().flat_map(|code| &code.program.instructions);
    let count = |kind| instructions().filter(|instruction| instruction.operation.kind() == kind).count();
    let limits = [
        ("4 vector ports", count(arm::Kind::Vector), 4.0),
        ("2 multipliers", count(arm::Kind::Multiply), 2.0),
        ("3 ports with flags", count(arm::Kind::Carry), 3.0),
        ("8 decoders", lines, 8.0),
    ];
    limits.map(|(name, count, ports)| (name, count as f64 / ports / CELLS))
}

fn main() -> io::Result<()> {
    for (name, text) in files() {
        fs::write(folder().join(name), text)?;
    }
    println!("By port counts, one hash's round in neon takes an Apple M1 at least:");
    for (limit, cycles) in m1_cycles() {
        println!("{cycles:6.1} cycles, with {limit}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Generating the files also repeats the proof of `fma`'s bounds.
    #[test]
    fn the_generated_files_are_current() {
        for (name, text) in files() {
            let saved = fs::read_to_string(folder().join(name)).unwrap();
            assert!(
                saved.lines().eq(text.lines()),
                "{name} is stale: run cargo run --example generate-assembly"
            );
        }
    }

    #[test]
    fn by_port_counts_neon_is_half_as_fast_again_as_the_scalar_kernel() {
        // `portable` has 87 products in a round. Each takes both multipliers for a cycle.
        for (limit, cycles) in m1_cycles() {
            assert!(1.5 * cycles <= 87.0, "{limit}: {cycles}");
        }
    }
}
