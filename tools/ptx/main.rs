//! Writes the CUDA kernels, in `shaders/cuda/`: `cargo run --example generate-ptx`.
//!
//! The kernels are in PTX, the assembly language that NVIDIA's driver compiles for the card at hand. Each hash
//! is written once, and each file is one hash on one arithmetic. The generator follows the greatest value of
//! every number, and stops if a number could overflow.

mod arithmetic;
mod code;
mod doubles;
mod integers;
#[cfg(test)]
mod interpreter;
mod mimc;
mod poseidon2;
mod scan;
#[cfg(test)]
mod tests;

use arithmetic::Arithmetic;
use scan::Hash;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

const HASHES: [&dyn Hash; 2] = [&mimc::Mimc, &poseidon2::Poseidon2];
const ARITHMETICS: [&dyn Arithmetic; 2] = [&integers::Integers, &doubles::Doubles];

fn path(hash: &dyn Hash, arithmetic: &dyn Arithmetic) -> PathBuf {
    let name = format!("{}-{}.ptx", hash.name(), arithmetic.name());
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaders/cuda").join(name)
}

fn main() -> io::Result<()> {
    for hash in HASHES {
        for arithmetic in ARITHMETICS {
            let path = path(hash, arithmetic);
            fs::write(&path, scan::module(hash, arithmetic))?;
            println!("Wrote {}", path.display());
        }
    }
    Ok(())
}
