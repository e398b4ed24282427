//! The reference: the game's hash and noise, written to be read.
//!
//! Every id, perlin and biomebase in a map comes from here. Kernels only nominate coordinates.

mod field;
mod mimc;
mod perlin;

pub use field::{Fr, LocationId, modulus};
pub use mimc::Mimc;
pub use perlin::{Noise, Perlin, Sampler};
