//! The checker must refuse what the game would. The plans here are scripted on the engine.

use crate::{checker::Replay, support::*};
use dfmap::{
    Coord, Map, Monitor,
    internal::{
        rank::graph_around,
        sim::{
            Goal, PlaySettings,
            engine::{Action, Branch, Game},
        },
        world::{Energy, Seconds, Silver},
    },
};
use serde_json::{Value, json};
use std::panic;

const HOME: Coord = Coord::new(0, 40);

/// A lobby with a spawn planet, a field, a rip and a target. Returns it with a win that takes every kind of step.
fn scripted_race() -> (Replay, Value) {
    let placed = |x: i32, level: u8, kind: u8| json!({"x": x, "y": 40, "level": level, "planetType": kind, "isSpawnPlanet": x == 0, "isTargetPlanet": x == 90});
    let lobby = json!({
        "PLANETHASH_KEY": 1, "SPACETYPE_KEY": 2, "BIOMEBASE_KEY": 3, "MIMC_ROUNDS": 5, "WORLD_RADIUS_MIN": 110,
        "PERLIN_THRESHOLD_1": 30, "PERLIN_THRESHOLD_2": 31, "PERLIN_THRESHOLD_3": 32,
        "INIT_PERLIN_MIN": 0, "INIT_PERLIN_MAX": 30, "SPACE_JUNK_ENABLED": true, "SPACE_JUNK_LIMIT": 85,
        "ADMIN_CAN_ADD_PLANETS": true, "MANUAL_SPAWN": true,
        "TARGET_PLANETS": true, "CLAIM_VICTORY_ENERGY_PERCENT": 80,
        "ADMIN_PLANETS": [placed(0, 2, 0), placed(30, 2, 1), placed(60, 1, 3), placed(90, 2, 0)],
    });
    let sandbox = Sandbox::new();
    sandbox.write("lobby.json", lobby.to_string());
    sandbox.ok("scan lobby.json -o m.dfmap");
    let map = Map::open(sandbox.path("m.dfmap")).unwrap();
    let (graph, homes) = graph_around(&map, &[HOME], &PlaySettings::default(), &Monitor::new()).unwrap();
    let [home, field, rip, target] = [0, 30, 60, 90].map(|x| graph.find(Coord::new(x, 40)).unwrap());
    let send = |from, to, energy, silver| Action::Send {
        from,
        to,
        energy: Energy::from_units(energy),
        silver: Silver::from_units(silver),
    };
    let mut game = Game::new(&graph, &homes);
    for (time, action) in [
        (0, send(home, field, 1000, 0)),
        (200, send(field, rip, 400, 150)),
        (400, Action::Withdraw { planet: rip, silver: Silver::from_units(150) }),
        (410, Action::Abandon { from: field, to: home }),
        (600, Action::Upgrade { planet: home, branch: Branch::Range }),
        (610, send(home, target, 1200, 0)),
    ] {
        game.run_until(Seconds(time));
        game.act(0, action).unwrap();
    }
    let end = game.earliest_victory(0, Seconds(9000)).unwrap();
    game.run_until(end);
    game.act(0, Action::ClaimVictory).unwrap();
    let mut plan = json!(game.plan(0).with_coordinates(&graph));
    plan["goal"] = json!("target");
    plan["seconds"] = json!(end);
    plan["score"] = json!(Goal::Target.measure(&game, 0));
    plan["energy"] = json!(Goal::Energy.measure(&game, 0));
    plan["owned"] = json!([[0, 40], [60, 40], [90, 40]]);
    (sandbox.replay("m.dfmap"), plan)
}

fn is_accepted(start: &Replay, plan: &Value, pace: u32) -> bool {
    panic::catch_unwind(|| start.check_opening(HOME, plan, pace)).is_ok()
}

#[test]
fn a_plan_is_refused_for_any_one_wrong_step() {
    let (start, plan) = scripted_race();
    start.check_opening(HOME, &plan, 10);
    assert!(!is_accepted(&start, &plan, 11));
    let end = plan["seconds"].as_i64().unwrap();
    for changes in [
        vec![("/moves/0/sent", json!(1_001_000))],
        vec![("/moves/0/silver", json!(1000))],
        vec![("/moves/0/abandons", json!(true))],
        vec![("/moves/0/arrives", json!(1))],
        vec![("/moves/1/silver", json!(149_000))],
        vec![("/moves/2/abandons", json!(false))],
        vec![("/upgrades/0/time", json!(420))],
        vec![("/upgrades/0/branch", json!("speed"))],
        vec![("/withdrawals/0/at", json!([30, 40]))],
        vec![("/score", json!(1 - end))],
        vec![("/seconds", json!(end - 2)), ("/score", json!(2 - end))],
    ] {
        let mut altered = plan.clone();
        changes.iter().for_each(|(pointer, wrong)| *altered.pointer_mut(pointer).unwrap() = wrong.clone());
        assert!(!is_accepted(&start, &altered, 10), "{changes:?}");
    }
}

#[test]
fn the_mothership_works_at_home() {
    let (mut start, plan) = scripted_race();
    let shortfall =
        |start: &Replay| number(&plan["energy"]) - start.check_opening(HOME, &plan, 10).score("energy");
    assert!(shortfall(&start).abs() < 0.01);
    start.world["SPACESHIPS"][0] = json!(false);
    assert!(shortfall(&start) > 10.0);
}

#[test]
fn a_plan_is_refused_under_any_one_stricter_rule() {
    let (mut start, plan) = scripted_race();
    // The list has no effect unless BLOCK_MOVES or BLOCK_CAPTURE is set.
    start.world["ADMIN_PLANETS"][3]["blockedPlanetLocs"] = json!([HOME]);
    start.check_opening(HOME, &plan, 10);
    for (key, value) in [
        ("BLOCK_MOVES", json!(true)),
        ("BLOCK_CAPTURE", json!(true)),
        ("SPACE_JUNK_LIMIT", json!(60)),
        ("SPACE_JUNK_ENABLED", json!(false)),
        ("CLAIM_VICTORY_ENERGY_PERCENT", json!(81)),
        ("TARGETS_REQUIRED_FOR_VICTORY", json!(2)),
    ] {
        let mut stricter = start.clone();
        stricter.world[key] = value;
        assert!(!is_accepted(&stricter, &plan, 10), "{key}");
    }
}
