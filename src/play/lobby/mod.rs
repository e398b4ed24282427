//! Tools for a lobby's host: duels, ratings, homes of equal strength, and terrain keys.
//!
//! | File | Job |
//! |---|---|
//! | `duel_query`, `duel`, `ratings` | Playing homes against each other, and rating them |
//! | `fair` | Choosing homes of equal strength, in the next three steps |
//! | `narrowing`, `candidate` | Step 1: keeping the homes that score alike when they play alone |
//! | `matching`, `pairing` | Step 2: choosing, among those homes, a set in which no pair is uneven |
//! | `balance` | Step 3: measuring the chosen set on fresh games |
//! | `game_kinds`, `grown_world` | The horizons, the paces and the radius with which homes are matched |
//! | `sides` | Splitting the chosen homes into teams |
//! | `time_trial` | Duels and fair homes in a race, where times are compared |
//! | `keys` | Searching for terrain keys |

mod balance;
mod candidate;
mod duel;
mod duel_query;
mod fair;
mod game_kinds;
mod grown_world;
mod keys;
mod matching;
mod narrowing;
mod pairing;
mod ratings;
mod sides;
mod time_trial;

pub use balance::Balance;
pub use duel::{DuelSetup, Pair};
pub use duel_query::{DuelQuery, Duels, duels};
pub use fair::{Lobby, LobbyQuery, fair};
pub use keys::{KeySearch, KeyTrial};
pub use ratings::Rating;
pub use sides::LobbyTeams;
