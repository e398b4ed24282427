//! Playing the game: the engine, openings, routes and races, the ranking of homes, and fair lobbies.

pub mod lobby;
pub mod rank;
pub mod sim;
#[cfg(test)]
mod test_support;
pub mod threats;
pub mod tuning;
