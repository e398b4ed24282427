//! Reading a contract's constants, and turning them into the keys of a configuration.

use super::{
    abi::{self, DefaultStats, GameConstants, Layout, SnarkConstants, U256},
    arena,
    contract::Contract,
};
use crate::{
    game::{config::Settings, world::SourceKind},
    report::{Error, NodeError},
};
use serde_json::{Value, json};

const LEVELS: usize = 10;

/// Reads the contract's parameters, stat table and radius. Also returns which version of the contract it is.
pub fn read(contract: &Contract) -> Result<(Settings, Layout), Error> {
    let address = contract.address.to_string();
    let Some(snark) = contract.try_call_raw(&abi::getSnarkConstantsCall {})? else {
        return Err(NodeError::NotAGame { address }.into());
    };
    let arena = arena::constants(contract)?;
    let (game, layout) = game_constants(contract)?;
    let snark = contract.decode::<abi::getSnarkConstantsCall>(&snark)?;
    if game.planet_rarity.is_zero() {
        return Err(NodeError::NotSetUp { address }.into());
    }

    let mut settings = Settings::new(format!("the contract at {address}"));
    settings.is_dump = true;
    settings.provenance.kind = SourceKind::Contract;
    add_snark_constants(&mut settings, &snark);
    add_game_constants(&mut settings, &game);
    settings.add("PLANET_LEVEL_THRESHOLDS", numbers(&level_thresholds(contract, &game)?));
    add_default_stats(&mut settings, &contract.call_for_list(&abi::getDefaultStatsCall {}, LEVELS)?);
    settings.add("WORLD_RADIUS", number(contract.call(&abi::worldRadiusCall {})?));
    let Some(arena) = arena else { return Ok((settings, layout)) };
    arena::add_constants(&mut settings, &arena);
    Ok((settings, Layout::Arena))
}

/// Reads `getGameConstants()`. Fails for a fork whose constants have an unknown layout.
fn game_constants(contract: &Contract) -> Result<(GameConstants, Layout), Error> {
    let Some(reply) = contract.try_call_raw(&abi::getGameConstantsCall {})? else {
        return Err(contract.fork_error("it has no getGameConstants()"));
    };
    let words = reply.len() / 32;
    let Some(layout) = Layout::with_game_constants(words) else {
        return Err(contract.fork_error(format!("getGameConstants() has {words} words, not 265 or 333")));
    };
    Ok((contract.decode::<abi::getGameConstantsCall>(&reply)?, layout))
}

/// Round 5 leaves the thresholds in `GameConstants` at zero, and has a separate getter for them.
fn level_thresholds(contract: &Contract, game: &GameConstants) -> Result<Vec<U256>, Error> {
    if game.planet_level_thresholds.iter().all(U256::is_zero) {
        contract.call_for_list(&abi::getPlanetLevelThresholdsCall {}, LEVELS)
    } else {
        Ok(game.planet_level_thresholds.to_vec())
    }
}

/// A number as JSON text. Text can hold a value of any size, which the configuration's own range check then
/// refuses.
pub fn number(value: U256) -> Value {
    value.to_string().into()
}

pub fn numbers(values: &[U256]) -> Value {
    values.iter().copied().map(number).collect()
}

fn add_snark_constants(settings: &mut Settings, snark: &SnarkConstants) {
    settings.add("DISABLE_ZK_CHECKS", snark.disable_zk_checks.into());
    settings.add("PLANETHASH_KEY", number(snark.planethash_key));
    settings.add("SPACETYPE_KEY", number(snark.spacetype_key));
    settings.add("BIOMEBASE_KEY", number(snark.biomebase_key));
    settings.add("PERLIN_MIRROR_X", snark.perlin_mirror_x.into());
    settings.add("PERLIN_MIRROR_Y", snark.perlin_mirror_y.into());
    settings.add("PERLIN_LENGTH_SCALE", number(snark.perlin_length_scale));
}

fn add_game_constants(settings: &mut Settings, game: &GameConstants) {
    settings.add("ADMIN_CAN_ADD_PLANETS", game.admin_can_add_planets.into());
    settings.add("WORLD_RADIUS_LOCKED", game.world_radius_locked.into());
    settings.add("WORLD_RADIUS_MIN", number(game.world_radius_min));
    settings.add("MAX_NATURAL_PLANET_LEVEL", number(game.max_natural_planet_level));
    settings.add("TIME_FACTOR_HUNDREDTHS", number(game.time_factor_hundredths));
    settings.add("PERLIN_THRESHOLD_1", number(game.perlin_thresholds[0]));
    settings.add("PERLIN_THRESHOLD_2", number(game.perlin_thresholds[1]));
    settings.add("PERLIN_THRESHOLD_3", number(game.perlin_thresholds[2]));
    settings.add("INIT_PERLIN_MIN", number(game.init_perlin_min));
    settings.add("INIT_PERLIN_MAX", number(game.init_perlin_max));
    settings.add("SPAWN_RIM_AREA", number(game.spawn_rim_area));
    settings.add("BIOME_THRESHOLD_1", number(game.biome_thresholds[0]));
    settings.add("BIOME_THRESHOLD_2", number(game.biome_thresholds[1]));
    settings.add("PLANET_RARITY", number(game.planet_rarity));
    settings.add("PLANET_TYPE_WEIGHTS", json!(game.planet_type_weights));
    settings.add("SPACE_JUNK_ENABLED", game.space_junk_enabled.into());
    settings.add("SPACE_JUNK_LIMIT", number(game.space_junk_limit));
    settings.add("PLANET_LEVEL_JUNK", numbers(&game.planet_level_junk));
    settings.add("ABANDON_SPEED_CHANGE_PERCENT", number(game.abandon_speed_change_percent));
    settings.add("ABANDON_RANGE_CHANGE_PERCENT", number(game.abandon_range_change_percent));
    settings.add("SILVER_SCORE_VALUE", number(game.silver_score_value));
    settings.add("ARTIFACT_POINT_VALUES", numbers(&game.artifact_point_values));
}

/// Adds the stat table, with the names and units that the game's client uses.
fn add_default_stats(settings: &mut Settings, levels: &[DefaultStats]) {
    let mut add = |key, divisor: f64, stat: fn(&DefaultStats) -> u64| {
        settings.add(key, levels.iter().map(|level| stat(level) as f64 / divisor).collect());
    };
    add("defaultPopulationCap", 1000.0, |level| level.energy_cap);
    add("defaultPopulationGrowth", 1000.0, |level| level.energy_growth);
    add("defaultRange", 1.0, |level| level.range);
    add("defaultSpeed", 1.0, |level| level.speed);
    add("defaultDefense", 1.0, |level| level.defense);
    add("defaultSilverGrowth", 1000.0, |level| level.silver_growth);
    add("defaultSilverCap", 1000.0, |level| level.silver_cap);
    add("defaultBarbarianPercentage", 1.0, |level| level.pirate_percentage);
}
