//! The rules of older Arena builds that the engine does not follow. Planning is refused where they apply.

use crate::{game::world::World, report::RouteError};

/// Fails if the engine would get the moves of this world wrong.
pub fn check_moves(world: &World) -> Result<(), RouteError> {
    let effect = "every planet's range grows as the game goes on";
    require_zero("RANGE_DOUBLING_SECS", world.params.range_doubling_secs, effect)
}

/// Fails if the engine cannot tell when this world's race is won. That happens when the rules count blocks,
/// because no configuration says how long a block takes.
pub fn check_victory(world: &World) -> Result<(), RouteError> {
    let blocks = world.params.target_planet_hold_blocks_required.unwrap_or(0);
    let effect = "a target must be held for that many blocks, and the time between blocks is unknown";
    require_zero("TARGET_PLANET_HOLD_BLOCKS_REQUIRED", blocks, effect)
}

fn require_zero(key: &'static str, value: u64, effect: &'static str) -> Result<(), RouteError> {
    if value == 0 { Ok(()) } else { Err(RouteError::UnsupportedRule { key, value, effect }) }
}
