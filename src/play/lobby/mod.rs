//! For hosts: duels, ratings, homes of equal strength, and terrain keys.

mod candidate;
mod duel;
mod fair;
mod keys;
mod matching;
mod narrowing;
mod pairing;
mod ratings;
mod spread;
mod time_trial;

pub use duel::{DuelSetup, Duels, Pair, duels};
pub use fair::{Lobby, fair};
pub use keys::{KEY_LIMIT, KeyTrial, try_keys};
pub use ratings::Rating;
pub use spread::Spread;
