//! The radius that a world's contract would set.

use crate::{game::world::Params, report::ConfigProblem};

/// How a version's contract grows the world as players join.
///
/// The contract sizes the world to hold a number of level 4 planets. A world that has `WORLD_RADIUS_MIN` and no
/// `TARGET4_RADIUS` wants 20 for each player. Otherwise the number depends on `TARGET4_RADIUS`, called the target here.
/// The console dumps of rounds 1 to 4 lack that key, so `deployed_target` gives the value that each round had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RadiusGrowth {
    /// Players do not change the radius.
    Fixed,
    /// 20 planets for each player, but no fewer than the target.
    AtLeastTarget { deployed_target: Option<u32> },
    /// The target, plus 40 planets for each player.
    AddedToTarget { deployed_target: Option<u32> },
}

/// The world's radius. A growing world also grows when players touch level 4 planets, but dfmap does not know
/// how many they have touched, and leaves them out.
pub fn world_radius(growth: RadiusGrowth, params: &Params) -> Result<u32, ConfigProblem> {
    let least = params.world_radius_min;
    let initial = params.initial_world_radius;
    let is_fixed = params.world_radius_locked || growth == RadiusGrowth::Fixed;
    let shrinking = initial.filter(|_| params.shrink > 0);
    let fixed = least.or(initial).filter(|_| is_fixed);
    if let Some(radius) = params.world_radius.or(shrinking).or(fixed) {
        return Ok(radius);
    }

    let planets = wanted_level_4_planets(growth, params).ok_or(ConfigProblem::NoRadius)?;
    let planets_per_level_4 = (1 << 24) / params.planet_level_thresholds[4].max(1);
    let cells_each = u128::from(planets_per_level_4) * u128::from(params.planet_rarity);
    let grown = (planets.saturating_mul(cells_each).saturating_mul(100) / 314).isqrt();
    let grown = i32::try_from(grown).map_err(|_| ConfigProblem::RadiusTooLarge { radius: grown })?;
    Ok(grown.unsigned_abs().max(least.unwrap_or(1)))
}

/// The greatest number of players for which the contract keeps the world within `radius`. Returns `None` if
/// players never make the world outgrow `radius`, or if the world is larger from the start.
pub fn players_at_radius(growth: RadiusGrowth, params: &Params, radius: u32) -> Option<u32> {
    let mut params = Params { world_radius: None, ..params.clone() };
    let mut fits = |players| {
        params.players_joined = players;
        world_radius(growth, &params).is_ok_and(|grown| grown <= radius)
    };
    let mut fitting = 0;
    let mut too_many = u32::MAX;
    if !fits(fitting) || fits(too_many) {
        return None;
    }
    while too_many - fitting > 1 {
        let middle = fitting.midpoint(too_many);
        if fits(middle) {
            fitting = middle;
        } else {
            too_many = middle;
        }
    }
    Some(fitting)
}

/// The contract makes the world large enough to hold this many planets of level 4.
fn wanted_level_4_planets(growth: RadiusGrowth, params: &Params) -> Option<u128> {
    let players = u128::from(params.players_joined);
    let target = |deployed: Option<u32>| {
        params.target4_radius.or(deployed.filter(|_| params.world_radius_min.is_none())).map(u128::from)
    };
    let with_target = match growth {
        RadiusGrowth::Fixed => None,
        RadiusGrowth::AtLeastTarget { deployed_target } => {
            target(deployed_target).map(|target| target.max(20 * players))
        }
        RadiusGrowth::AddedToTarget { deployed_target } => {
            target(deployed_target).map(|target| target + 40 * players)
        }
    };
    with_target.or(params.world_radius_min.map(|_| 20 * players))
}
