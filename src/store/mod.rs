//! Everything on disk: the SQLite map, reading a world from any source, and writing output files safely.

pub mod files;
pub mod map;
pub mod open;
pub mod output_file;
