//! Reading a world from a live contract: round 5's, or the later monorepo's. It only ever reads.

mod calls;
mod rpc;

pub use rpc::{Node, Patience};

use crate::{
    Error, Monitor,
    config::{Settings, console_advice},
    geometry::Coord,
    hash::{LocationId, modulus},
    world::{Address, Chain, Named, PlanetType, Revealed, World},
};
use calls::{Contract, Word, list_argument};
use num_bigint::BigInt;
use serde_json::Value;
use std::sync::Arc;

const SNARK_CONSTANTS: [&str; 7] = [
    "DISABLE_ZK_CHECKS",
    "PLANETHASH_KEY",
    "SPACETYPE_KEY",
    "BIOMEBASE_KEY",
    "PERLIN_MIRROR_X",
    "PERLIN_MIRROR_Y",
    "PERLIN_LENGTH_SCALE",
];

/// The lengths of `getGameConstants()` in the two contracts, which agree on every word used here.
const GAME_CONSTANTS_WORDS: [usize; 2] = [265, 333];

/// Each key's first word in `getGameConstants()`, and its dimensions.
const GAME_CONSTANTS: [(&str, usize, &[usize]); 19] = [
    ("ADMIN_CAN_ADD_PLANETS", 0, &[]),
    ("WORLD_RADIUS_LOCKED", 1, &[]),
    ("WORLD_RADIUS_MIN", 2, &[]),
    ("MAX_NATURAL_PLANET_LEVEL", 3, &[]),
    ("TIME_FACTOR_HUNDREDTHS", 4, &[]),
    ("PERLIN_THRESHOLD_1", 5, &[]),
    ("PERLIN_THRESHOLD_2", 6, &[]),
    ("PERLIN_THRESHOLD_3", 7, &[]),
    ("INIT_PERLIN_MIN", 8, &[]),
    ("INIT_PERLIN_MAX", 9, &[]),
    ("SPAWN_RIM_AREA", 10, &[]),
    ("BIOME_THRESHOLD_1", 11, &[]),
    ("BIOME_THRESHOLD_2", 12, &[]),
    ("PLANET_LEVEL_THRESHOLDS", 13, &[10]),
    ("PLANET_RARITY", 23, &[]),
    ("PLANET_TYPE_WEIGHTS", 27, &[4, 10, 5]),
    ("SPACE_JUNK_ENABLED", 234, &[]),
    ("SPACE_JUNK_LIMIT", 235, &[]),
    ("PLANET_LEVEL_JUNK", 236, &[10]),
];

/// The words of a level's default stats after its label, and what makes display units of each.
const DEFAULT_STATS: [(&str, f64); 8] = [
    ("defaultPopulationCap", 1000.0),
    ("defaultPopulationGrowth", 1000.0),
    ("defaultRange", 1.0),
    ("defaultSpeed", 1.0),
    ("defaultDefense", 1.0),
    ("defaultSilverGrowth", 1000.0),
    ("defaultSilverCap", 1000.0),
    ("defaultBarbarianPercentage", 1.0),
];

/// Reads the world of the contract at `address`, from the Ethereum node at `node_url`.
pub fn read_contract(node_url: &str, address: &Address, monitor: &Monitor) -> Result<Settings, Error> {
    let _task = monitor.task("Reading the contract", "planet", None);
    read(&Node::new(node_url, Patience::default())?, address)
}

/// A contract's parameters, stat table and radius, and what is taken and revealed there.
pub fn read(node: &Node, address: &Address) -> Result<Settings, Error> {
    let contract = Contract::at_latest_block(node, address)?;
    let mut settings = parameters(&contract, address)?;
    add_default_stats(&contract, &mut settings)?;
    settings.add("WORLD_RADIUS", contract.number("worldRadius()")?.into());

    let taken = contract.paged("getNPlanets()", "bulkGetPlanetIds(uint256,uint256)", 1000)?;
    let taken = taken.iter().filter_map(LocationId::from_number).collect();
    let revealed = revealed(&contract, &settings.clone().into_world()?)?;
    settings.chain = Arc::new(Chain { address: Some(address.clone()), taken, revealed });
    Ok(settings)
}

fn parameters(contract: &Contract, address: &Address) -> Result<Settings, Error> {
    let fork = |sign: String| {
        let advice = console_advice();
        Error::Config(format!(
            "the contract at {address} is a fork's ({sign}), whose rules cannot be read from the chain. {advice}"
        ))
    };
    let Some(snark) = contract.try_call("getSnarkConstants()", &[])? else {
        return Err(Error::Config(format!(
            "the contract at {address} is not a Dark Forest v0.6 game: it has no getSnarkConstants(). \
             If it is a fork's, use the game's own account. {}",
            console_advice()
        )));
    };
    if contract.try_call("getArenaConstants()", &[])?.is_some() {
        return Err(fork("it answers getArenaConstants()".into()));
    }
    let game = contract.try_call("getGameConstants()", &[])?.unwrap_or_default();
    if !GAME_CONSTANTS_WORDS.contains(&game.len()) {
        return Err(fork(format!("getGameConstants() has {} words, not 265 or 333", game.len())));
    }
    if snark.len() != SNARK_CONSTANTS.len() {
        return Err(contract.malformed("getSnarkConstants()"));
    }

    let mut settings = Settings::new(format!("the contract at {address}"));
    settings.is_dump = true;
    for (key, word) in SNARK_CONSTANTS.into_iter().zip(&snark) {
        settings.add(key, word.to_string().into());
    }
    for (key, start, dimensions) in GAME_CONSTANTS {
        settings.add(key, nested(&game[start..], dimensions));
    }
    // Round 5 leaves this field empty, and has a getter instead.
    if game[13..23].iter().all(|word| *word == Word::ZERO) {
        let signature = "getPlanetLevelThresholds()";
        let thresholds = contract.items(signature, contract.call(signature, &[])?, 10)?;
        settings.replace("PLANET_LEVEL_THRESHOLDS", nested(&thresholds, &[thresholds.len()]));
    }
    Ok(settings)
}

fn nested(words: &[Word], dimensions: &[usize]) -> Value {
    let Some((&length, inner)) = dimensions.split_first() else { return words[0].to_string().into() };
    words.chunks(inner.iter().product()).take(length).map(|words| nested(words, inner)).collect()
}

fn add_default_stats(contract: &Contract, settings: &mut Settings) -> Result<(), Error> {
    let signature = "getDefaultStats()";
    let reply = contract.call(signature, &[])?;
    // Each level has a label, so the list starts with the offset of each, in bytes.
    let stat = |level: usize, index: usize| {
        let list = reply.strip_prefix(&[32_u8.into(), 10_u8.into()])?;
        let start = u32::try_from(list.get(level)?).ok()? as usize / 32;
        u64::try_from(list.get(start + 1 + index)?).ok()
    };
    for (index, (key, unit)) in DEFAULT_STATS.into_iter().enumerate() {
        let column: Option<Value> = (0..10).map(|level| Some(stat(level, index)? as f64 / unit)).collect();
        settings.add(key, column.ok_or_else(|| contract.malformed(signature))?);
    }
    Ok(())
}

fn revealed(contract: &Contract, world: &World) -> Result<Vec<Revealed>, Error> {
    const COORDS: &str = "bulkGetRevealedCoordsByIds(uint256[])";
    const PLANETS: &str = "bulkGetPlanetsByIds(uint256[])";
    let ids = contract.paged("getNRevealedPlanets()", "bulkGetRevealedPlanetIds(uint256,uint256)", 500)?;
    let mut revealed = Vec::new();
    for ids in ids.chunks(200) {
        let argument = list_argument(ids);
        let coords = contract.items(COORDS, contract.call(COORDS, &argument)?, ids.len())?;
        if coords.len() != 4 * ids.len() {
            return Err(contract.malformed(COORDS));
        }
        let states = contract
            .try_call(PLANETS, &argument)?
            .map(|reply| contract.items(PLANETS, reply, ids.len()))
            .transpose()?;

        for (index, (id, coords)) in ids.iter().zip(coords.chunks(4)).enumerate() {
            let at = coordinate(&coords[1]).zip(coordinate(&coords[2])).map(|(x, y)| Coord::new(x, y));
            let Some(at) = at.filter(|&at| LocationId::from_number(id) == Some(world.hash().id(at))) else {
                return Err(Error::Config(format!(
                    "the revealed planet {id:064x} does not hash to its id, so this game has other rules, and \
                     its map would be wrong. {}",
                    console_advice()
                )));
            };
            let facts = match &states {
                Some(states) => level_and_type(&states[index * states.len() / ids.len()..]),
                // Without the chain's word, only a natural planet can be known.
                None => world.planet_at(at).map(|planet| (planet.level, planet.kind)),
            };
            let (level, kind) = facts.ok_or_else(|| contract.malformed(PLANETS))?;
            revealed.push(Revealed { at, level, kind });
        }
    }
    revealed.sort();
    Ok(revealed)
}

fn level_and_type(planet: &[Word]) -> Option<(u8, PlanetType)> {
    let level = u8::try_from(planet.get(10)?).ok().filter(|&level| level <= 9)?;
    Some((level, PlanetType::from_number(planet.get(11)?.try_into().ok()?)?))
}

/// A coordinate from its residue modulo p.
fn coordinate(residue: &Word) -> Option<i32> {
    let negative = || i32::try_from(BigInt::from(residue.clone()) - BigInt::from(modulus())).ok();
    i32::try_from(residue).ok().or_else(negative)
}
