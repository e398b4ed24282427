//! The kinds of game in which a lobby's homes must be even. A real lobby may last longer or shorter than its host
//! expects, and its players may be slower.

use super::DuelSetup;
use crate::{
    game::world::Seconds,
    play::{rank::Query, sim::PlaySettings, tuning::lobby as tuning},
};
use std::array;

pub const GAME_KINDS: usize = tuning::HORIZON_FACTORS.len();

/// One setup for each kind of game. The first is the game that was asked for.
pub type Setups<'a> = [DuelSetup<'a>; GAME_KINDS];

/// The settings of each kind of game. The first are `play` itself.
pub fn game_kinds(play: &PlaySettings) -> [PlaySettings; GAME_KINDS] {
    let limited = |seconds: u64| Seconds(seconds.clamp(1, Query::MAX_SECONDS));
    array::from_fn(|kind| PlaySettings {
        horizon: limited((play.horizon.0 as f64 * tuning::HORIZON_FACTORS[kind]) as u64),
        pace: limited(play.pace.0 * tuning::PACE_FACTORS[kind]),
        ..*play
    })
}
