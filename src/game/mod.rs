//! What a world is: its hashes, forks, rules and configuration, the game's map file, and where a player can
//! spawn.

pub mod config;
pub mod forks;
pub mod hash;
pub mod map_file;
pub mod pasted;
pub mod spawn;
#[cfg(test)]
pub mod test_support;
pub mod world;
