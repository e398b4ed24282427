//! An Arena lobby, read from its contract and from the files that made it.

use super::replay::{LATEST_BLOCK, Replay, Reply};
use crate::support::*;
use dfmap::{Coord, World, WorldReader};
use serde_json::{Value, json};

const RACE_KEYS: [&str; 11] = [
    "MANUAL_SPAWN",
    "MODIFIERS",
    "SPACESHIPS",
    "TARGET_PLANETS",
    "TARGETS_REQUIRED_FOR_VICTORY",
    "CLAIM_VICTORY_ENERGY_PERCENT",
    "BLOCK_MOVES",
    "BLOCK_CAPTURE",
    "TEAMS_ENABLED",
    "NUM_TEAMS",
    "CONFIRM_START",
];

fn menu(world: &World) -> Vec<Coord> {
    world.spawn_menu().iter().map(|planet| planet.at).collect()
}

/// The targets, the blocked moves and the placed planets' stats must match what was recorded from the
/// contract.
fn assert_is_the_lobby(world: &World, lobby: &Value) {
    let placed = nonempty(&lobby["placed"]);
    for planet in placed {
        assert_eq!(world.is_target(coord(planet)), planet["isTargetPlanet"], "{planet}");
        let stats = world.stats(&world.planet_at(coord(planet)).unwrap());
        let recorded = ["populationCap", "populationGrowth", "range", "population"];
        assert_eq!(
            [stats.energy_cap, stats.energy_growth, stats.range, stats.pirates].map(Value::from),
            recorded.map(|name| planet["contract"][name].clone())
        );
    }
    for spawn in nonempty(&lobby["spawns"]) {
        let home = world.planet_at(coord(spawn)).unwrap();
        for planet in placed {
            let at = coord(planet);
            if let Some(refused) = spawn.get("moves_refused_to") {
                assert_eq!(world.blocks_move(&home, at), list(refused).contains(&planet["id"]));
            }
            let counts = world.is_target(at) && !world.blocks_capture(&home, at);
            assert_eq!(counts, list(&spawn["targets_that_count"]).contains(&planet["id"]));
        }
    }
}

#[test]
fn a_lobbys_race_is_read_from_its_contract_and_kept_in_its_map() {
    let sandbox = Sandbox::new();
    let lobby = vector("chain-arena.json");
    let node = Replay::start("arena", |_| None);
    sandbox.says(
        &format!("scan {} -o m.dfmap --radius 0 {}", node.world(), super::REAL_HASH),
        0,
        &["1 revealed planet", "false"],
    );
    let info = sandbox.json("info m.dfmap");
    assert_eq!(RACE_KEYS.map(|key| &info[key]), RACE_KEYS.map(|key| &lobby["initializers"][key]));
    assert_eq!([&info["rules"], &info["MIMC_ROUNDS"]], [&json!("arena"), &json!(5)]);
    let true_reveals = list(&lobby["revealed"]).iter().filter(|planet| planet["hashes_to_its_id"] == true);
    assert_eq!(info["revealed"], true_reveals.count());

    let free: Vec<_> =
        list(&lobby["spawns"]).iter().filter(|spawn| !spawn["menu"].is_null()).map(coord).collect();
    let live = WorldReader::new().node(&node.url).read(&node.address).unwrap().world;
    let saved = WorldReader::new().read(sandbox.path("m.dfmap")).unwrap().world;
    for world in [live, saved] {
        assert_is_the_lobby(&world, &lobby);
        assert_eq!(menu(&world), free);
    }
}

#[test]
fn ships_work_at_home_only_in_the_builds_from_december_2023() {
    let has_ships = |node: &Replay| {
        let world = WorldReader::new().node(&node.url).read(&node.address).unwrap().world;
        [world.has_mothership_at_home(), world.has_whale_at_home()]
    };
    assert_eq!(has_ships(&Replay::start("arena", |_| None)), [true, true]);

    // Word 20 is the offset of an empty list, which ends the reply. Words 4 to 11 are the modifiers, and 12 to 16 the ships.
    let word_of_2022 = |index| match index {
        0 => 0x20,
        1 | 2 | 12..=16 => 1,
        4..=11 => 100,
        20 => 0x380,
        _ => 0,
    };
    let older = Replay::start("arena", move |call| {
        call.is_to("getArenaConstants()").then(|| Reply::words((0..30).map(word_of_2022)))
    });
    assert_eq!(has_ships(&older), [false, false]);

    let file = World::from_file(data("race.toml")).unwrap();
    assert!(file.has_mothership_at_home());
    assert!(!file.with("TARGET_PLANET_HOLD_BLOCKS_REQUIRED", "0").unwrap().has_mothership_at_home());
}

#[test]
fn a_lobbys_files_give_the_same_race() {
    let lobby = vector("chain-arena.json");
    let spawns: Vec<_> = list(&lobby["spawns"]).iter().map(coord).collect();
    let mut with_places = lobby["initializers"].clone();
    with_places["ADMIN_PLANETS"] = lobby["ADMIN_PLANETS"].clone();
    with_places["INIT_PLANETS"] =
        json!([{"x": 5, "y": 5, "level": 1, "planetType": 0, "isSpawnPlanet": true}]);
    for config in [&lobby["initializers"], &with_places] {
        let world = world_from(config);
        assert_is_the_lobby(&world, &lobby);
        assert_eq!(menu(&world), spawns);

        let blocked_home = Coord::new(1100, 500);
        let is_blocked =
            |world: World| world.blocks_move(&world.planet_at(blocked_home).unwrap(), Coord::new(620, 240));
        assert!(is_blocked(world.with("PLANETHASH_KEY", "7").unwrap()));
        assert!(!is_blocked(world.with("BLOCK_MOVES", "false").unwrap()));
        assert!(!world.with("TARGET_PLANETS", "false").unwrap().is_race());
    }

    with_places["ADMIN_PLANETS"][5]["blockedPlanetLocs"] = json!([{"x": 1100}]);
    let error = World::from_text(&with_places.to_string()).unwrap_err().to_string();
    assert!(error.contains("ADMIN_PLANETS[5].blockedPlanetLocs[0] has no y"), "{error}");
}

#[test]
fn a_lobby_whose_planets_were_just_placed_is_read_at_the_latest_block() {
    let node = Replay::start("arena", |call| {
        (call.is_to("getNRevealedPlanets()") && call.block != Some(LATEST_BLOCK)).then(|| Reply::words([0]))
    });
    assert_eq!(Sandbox::new().json(&format!("info {}", node.world()))["revealed"], 10);
}

#[test]
fn a_lobby_in_which_no_reveal_is_true_has_another_hash() {
    let node = Replay::start("arena", |call| {
        call.is_to("getSnarkConstants()").then(|| Reply::words([0, 999, 4102, 4103, 0, 0, 512]))
    });
    Sandbox::new().says(&format!("info {}", node.world()), 1, &["does not hash to its id"]);
}
