//! What is kept on disk: the SQLite map, worlds read from any source, and output files that are written safely.

pub mod files;
pub mod map;
pub mod open;
pub mod output_file;
