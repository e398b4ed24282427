//! For hosts: duels, ratings, homes of equal strength, and terrain keys.

mod candidates;
mod duel;
mod fair;
mod keys;
mod matching;
mod ratings;

pub use duel::{DuelSetup, Duels, Pair, duels};
pub use fair::{Lobby, Spread, fair};
pub use keys::{KeyTrial, try_keys};
pub use ratings::Rating;
