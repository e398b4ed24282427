//! Reading what an Arena lobby adds to round 5's contract: the rules of its race, and its spawn planets,
//! targets and blocked planets.

use super::{
    abi::{self, ArenaConstants, ArenaPlanetInfo, U256},
    constants::{number, numbers},
    contract::Contract,
    planets::{MAX_REVEALED, REVEALED_PAGE, Reveal, count, location_id, pages},
};
use crate::{
    game::{
        config::Settings,
        world::{Chain, Level, ListedPlanet},
    },
    report::{Error, Warning},
};
use serde_json::json;
use std::collections::HashMap;

/// This word of the reply to `getArenaConstants()` holds the offset of a list. The offset tells Arena's
/// builds apart.
const LIST_OFFSET_WORD: usize = 20;
/// That offset in the builds from July 2022.
const LIST_OFFSET_OF_2022: u64 = 0x380;
/// That offset in the builds from December 2023, which have one more field.
const LIST_OFFSET_OF_2023: u64 = 0x3a0;

/// An Arena lobby's constants, and the rule that follows from its build.
pub struct LobbyConstants {
    constants: ArenaConstants,
    ships_work_at_home: bool,
}

/// Reads the lobby's constants. Returns `None` if the contract is not an Arena lobby.
pub fn constants(contract: &Contract) -> Result<Option<LobbyConstants>, Error> {
    let Some(reply) = contract.try_call_raw(&abi::getArenaConstantsCall {})? else { return Ok(None) };
    let word = |index: usize| u64::try_from(U256::from_be_slice(reply.chunks_exact(32).nth(index)?)).ok();
    let ships_work_at_home = match (word(0), word(LIST_OFFSET_WORD)) {
        (Some(0x20), Some(LIST_OFFSET_OF_2022)) => false,
        (Some(0x20), Some(LIST_OFFSET_OF_2023)) => true,
        _ => {
            return Err(
                contract.fork_error("its getArenaConstants() is not that of a build from July 2022 or later")
            );
        }
    };
    let constants = contract.decode::<abi::getArenaConstantsCall>(&reply)?;
    Ok(Some(LobbyConstants { constants, ships_work_at_home }))
}

pub fn add_constants(settings: &mut Settings, lobby: &LobbyConstants) {
    let arena = &lobby.constants;
    settings.add("MANUAL_SPAWN", arena.manual_spawn.into());
    settings.add("MODIFIERS", numbers(&arena.modifiers));
    settings.add("SPACESHIPS", json!(arena.spaceships));
    settings.add("RANDOM_ARTIFACTS", arena.random_artifacts.into());
    settings.add("SHIPS_WORK_AT_HOME", lobby.ships_work_at_home.into());
    settings.add("TARGET_PLANETS", arena.target_planets.into());
    settings.add("TARGETS_REQUIRED_FOR_VICTORY", number(arena.targets_required_for_victory));
    settings.add("CLAIM_VICTORY_ENERGY_PERCENT", number(arena.claim_victory_energy_percent));
    settings.add("BLOCK_MOVES", arena.block_moves.into());
    settings.add("BLOCK_CAPTURE", arena.block_capture.into());
    settings.add("TEAMS_ENABLED", arena.teams_enabled.into());
    settings.add("NUM_TEAMS", number(arena.num_teams));
    settings.add("CONFIRM_START", arena.confirm_start.into());
}

/// Adds the revealed planets to `chain`. Also lists them in `settings`, marked as spawns or targets, in the
/// form that a world file from the game's console has.
pub fn add_planets(
    contract: &Contract,
    settings: &mut Settings,
    chain: &mut Chain,
    reveals: &[Reveal],
) -> Result<(), Error> {
    let hash = settings.clone().into_world()?.hash();
    let spawn_numbers = spawn_numbers(contract)?;
    let mut listed = Vec::new();
    let mut false_reveals = Vec::new();
    for (reveal, info) in reveals.iter().zip(arena_infos(contract, reveals)?) {
        // In Arena, a planet can be revealed without a proof, so its coordinates may be false.
        let Some(at) = reveal.verified_coords(hash) else {
            false_reveals.push(reveal);
            continue;
        };
        let planet = reveal.planet(contract, at)?;
        chain.revealed.push(planet);
        let entry = ListedPlanet {
            x: at.x,
            y: at.y,
            level: Some(Level(planet.level)),
            planet_type: Some(planet.kind as u8),
            is_spawn_planet: info.is_spawn,
            is_target_planet: info.is_target,
            is_owned: reveal.is_owned(),
            blocked_planet_ids: info.blocked_homes.into_iter().filter_map(location_id).collect(),
            ..ListedPlanet::default()
        };
        listed.push((spawn_numbers.get(&reveal.id).copied().unwrap_or(usize::MAX), entry));
    }
    if let Some(first) = false_reveals.first() {
        if listed.is_empty() {
            return Err(first.wrong_hash_error(contract));
        }
        settings.warnings.push(Warning::FalseReveals { count: false_reveals.len() as u64 });
    }
    listed.sort_by_key(|&(spawn_number, _)| spawn_number);
    settings.add("revealedPlanets", listed.into_iter().map(|(_, entry)| json!(entry)).collect());
    Ok(())
}

/// Each spawn planet's index in the contract's list. The client's menu shows them in that order.
fn spawn_numbers(contract: &Contract) -> Result<HashMap<U256, usize>, Error> {
    let mut numbers = HashMap::new();
    for page in pages(count(contract, &abi::getNSpawnPlanetsCall {}, "spawn", MAX_REVEALED)?, REVEALED_PAGE) {
        let call =
            abi::bulkGetSpawnPlanetIdsCall { start: U256::from(page.start), end: U256::from(page.end) };
        numbers.extend(contract.call_for_list(&call, page.len())?.into_iter().zip(page));
    }
    Ok(numbers)
}

/// Reads Arena's extra fields for every revealed planet. Even a planet that is neither a spawn nor a target
/// can be blocked for some homes.
fn arena_infos(contract: &Contract, reveals: &[Reveal]) -> Result<Vec<ArenaPlanetInfo>, Error> {
    let mut infos = Vec::new();
    for page in reveals.chunks(REVEALED_PAGE) {
        let ids = page.iter().map(|reveal| reveal.id).collect();
        infos.extend(contract.call_for_list(&abi::bulkGetPlanetsArenaInfoByIdsCall { ids }, page.len())?);
    }
    Ok(infos)
}
