//! What the empire file says about collecting artifacts: where the gear ship is, and which foundries are used.

use super::TIME;
use crate::game::{
    config::{form::Form, keys::SAFE_INTEGER, planet_list::Fields},
    world::{ArtifactSearch, LiveShip, Seconds, World},
};
use serde_json::Value;

pub const BLOCK: Form = Form::Int(0, SAFE_INTEGER);
/// A find must come less than 256 blocks after its prospect. A plan relies on an earlier prospect only if at least
/// half of those blocks are left, because making the plan takes time too.
const FRESH_PROSPECT_BLOCKS: u64 = 128;
/// The gear ship's number among the types of artifact, in a planet's list `ships`.
const GEAR_SHIP_TYPE: u64 = 13;

/// The state of one planet's artifact. `block` is the chain's latest block when the file was saved.
pub fn search(planet: &Fields, block: Option<u64>) -> Result<ArtifactSearch, String> {
    let key = "prospectedBlockNumber";
    let prospected = planet.get(key).map(|_| planet.number(key, BLOCK)).transpose()?.unwrap_or(0) as u64;
    let is_fresh = block.is_some_and(|block| block.saturating_sub(prospected) < FRESH_PROSPECT_BLOCKS);
    Ok(match (planet.flag("hasTriedFindingArtifact")?, prospected) {
        (false, 0) => ArtifactSearch::NotStarted,
        (false, _) if is_fresh => ArtifactSearch::Prospected,
        _ => ArtifactSearch::Over,
    })
}

/// The player's gear ship. In a file without `gearShip`, it is the gear ship on one of `my_planets`, if there is one.
pub fn gear_ship(
    top: &Fields,
    my_planets: &[Value],
    now: Option<u64>,
    world: &World,
) -> Result<Option<LiveShip>, String> {
    let holds_ship = |planet: &&Value| {
        let ships = planet.get("ships").and_then(Value::as_array);
        planet.get("x").is_some()
            && ships.is_some_and(|ships| ships.iter().any(|ship| ship == GEAR_SHIP_TYPE))
    };
    let Some(entry) = top.get("gearShip").or_else(|| my_planets.iter().find(holds_ship)) else {
        return Ok(None);
    };
    let ship = Fields { name: "gearShip".into(), entry };
    let at = ship.place()?;
    let Some(planet) = world.planet_at(at) else {
        return top
            .get("gearShip")
            .map_or(Ok(None), |_| Err(format!("gearShip is at {at}, which holds no planet")));
    };
    let arrives = match ship.get("arrivalTime") {
        None => 0,
        Some(_) => {
            let now = now.ok_or("gearShip has an arrivalTime, but the file has no `now`")?;
            (ship.number("arrivalTime", TIME)? as u64).saturating_sub(now)
        }
    };
    Ok(Some(LiveShip { planet, arrives: Seconds(arrives) }))
}
