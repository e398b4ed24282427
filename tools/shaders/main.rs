//! Writes the shaders' field arithmetic, in `shaders/field/`: `cargo run --example generate-shaders`.
//!
//! The same description of the arithmetic is printed as WGSL, checked for overflow in the worst case, and run
//! by the tests.

mod arithmetic;
mod program;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twins;

use arithmetic::Arithmetic;
use dfmap::internal::kernel::gpu::Shader;
use std::{fs, io, path::Path};

const FILES: [(&str, Shader); 2] = [("wide.wgsl", Shader::WIDE), ("narrow.wgsl", Shader::NARROW)];

fn main() -> io::Result<()> {
    for (name, shader) in FILES {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaders/field").join(name);
        fs::write(&path, Arithmetic::new(shader.radix).wgsl())?;
        println!("Wrote {}", path.display());
    }
    Ok(())
}
