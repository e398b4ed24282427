//! For hosts: duels, ratings, homes of equal strength, and terrain keys.

mod candidates;
mod duel;
mod fair;
mod keys;
mod matching;

pub use duel::{Pair, Rating, Table, ratings};
pub use fair::{Lobby, Spread, fair};
pub use keys::{KeyTrial, try_keys};
