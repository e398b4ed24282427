//! Playing for points: collecting artifacts under each fork's rules, and planning from the middle of a game.

use crate::{
    checker::{Replay, steps_of},
    goals::{home_near, small_round},
    support::*,
};
use serde_json::{Value, json};
use std::panic;

#[test]
fn each_fork_collects_artifacts_by_its_own_rules() {
    for (world, place, needs_ship) in [
        ("round4 --set MIMC_ROUNDS=5 --set PERLIN_LENGTH_SCALE=1024 --world-radius 1500", "900,0", false),
        ("ares-v0.1.1 --set MIMC_ROUNDS=5 --world-radius 1500", "300,0", true),
        ("punk-r1 --set MIMC_ROUNDS=5 --center 0,90000 --radius 1500", "0,90000", false),
        ("aztec --set PLANET_RARITY=2000 --set PERLIN_LENGTH_SCALE=256 --world-radius 400", "300,0", true),
    ] {
        let sandbox = Sandbox::with_map("m.dfmap", world);
        let start = sandbox.replay("m.dfmap");
        let home = home_near(&sandbox, place);
        let pace = number(&start.world["default_pace"]) as u32;
        let [artifacts, _] = ["artifacts", "points"].map(|goal| {
            let plan = sandbox.json(&format!("opening m.dfmap {} --for {goal}", pair(&home)));
            start.check_opening(coord(&home), &plan, pace);
            plan
        });
        assert!(
            nonempty(&artifacts["finds"]).iter().all(|find| find["needs_gear_ship"] == needs_ship),
            "{world}"
        );
        assert_eq!(list(&artifacts["ship_moves"]).is_empty(), !needs_ship, "{world}");
    }
}

#[test]
fn a_plan_for_points_beats_the_plans_for_silver_and_for_artifacts() {
    let sandbox = small_round();
    // With these values, silver and artifacts are both worth the effort.
    let flags = "--set SILVER_SCORE_VALUE=100 --set ARTIFACT_POINT_VALUES=[0,2000,10000,20000,30000,40000]";
    let start = Replay::new(sandbox.json(&format!("info m.dfmap {flags}")), &sandbox.json("planets m.dfmap"));
    let home = home_near(&sandbox, "2500,0");
    let [points, silver, artifacts] = ["points", "silver", "artifacts"].map(|goal| {
        let plan = sandbox.json(&format!("opening m.dfmap {} --for {goal} {flags}", pair(&home)));
        assert!(
            goal != "points" || !(list(&plan["withdrawals"]).is_empty() || list(&plan["finds"]).is_empty())
        );
        start.check_opening(coord(&home), &plan, 10).score("points")
    });
    assert!(points > silver && points > artifacts, "{points} against {silver} and {artifacts}");
}

/// A game of round 5, a home, and a plan for points from that home.
fn plan_for_points(sandbox: &Sandbox) -> (Replay, Value, Value) {
    let home = home_near(sandbox, "2500,0");
    let plan = sandbox.json(&format!("opening m.dfmap {} --horizon 2h", pair(&home)));
    assert_eq!(plan["goal"], "points");
    (sandbox.replay("m.dfmap"), home, plan)
}

#[test]
fn the_checker_refuses_a_plan_that_cuts_a_corner_with_the_gear_ship() {
    let (start, home, mut plan) = plan_for_points(&small_round());
    plan.as_object_mut().unwrap().remove("late");
    let is_accepted =
        |plan: &Value| panic::catch_unwind(|| start.check_opening(coord(&home), plan, 10)).is_ok();
    assert!(is_accepted(&plan));
    for kind in ["ship_moves", "prospects", "finds"] {
        let mut altered = plan.clone();
        altered[kind].as_array_mut().unwrap().remove(0);
        assert!(!is_accepted(&altered), "{kind}");
    }
    plan["ship_moves"][0]["arrives"] = json!(1);
    assert!(!is_accepted(&plan));
}

#[test]
fn a_plan_from_the_middle_of_a_game_goes_on_with_the_ship_and_the_foundries_as_they_are() {
    let sandbox = small_round();
    let (start, home, plan) = plan_for_points(&sandbox);
    let go_on_after = |step: &Value| {
        let mut game = start.clone();
        game.join(coord(&home));
        game.follow_until(&plan, number(&step["time"]) + 1.0);
        sandbox.write("mine.json", game.empire_file().to_string());
        let next = sandbox.json("opening m.dfmap --mine mine.json --horizon 40m");
        let mut game = game.restarted();
        game.follow(&next, 10);
        next
    };

    let flight = nonempty(&plan["ship_moves"]).last().unwrap();
    let next = go_on_after(flight);
    let ship_steps =
        steps_of(&next).into_iter().filter(|(kind, _)| ["ship_moves", "prospects"].contains(kind));
    let places: Vec<_> = ship_steps.map(|(_, step)| step.get("from").unwrap_or(&step["at"])).collect();
    assert_eq!(places.first(), Some(&&flight["to"]));

    let next = go_on_after(&plan["prospects"][1]);
    assert_eq!(next["finds"][0]["at"], plan["prospects"][1]["at"]);
    assert!(list(&next["finds"]).iter().all(|find| find["at"] != plan["finds"][0]["at"]));

    let mut file: Value = serde_json::from_slice(&sandbox.read("mine.json")).unwrap();
    file["gearShip"] = Value::Null;
    sandbox.write("mine.json", file.to_string());
    sandbox.says("opening m.dfmap --mine mine.json --horizon 10m", 0, &["gear ship"]);
}

#[test]
fn aztec_is_played_for_points_at_a_step_a_minute() {
    let sandbox = Sandbox::new();
    let info = sandbox.json("info aztec");
    assert_eq!([&info["default_goal"], &info["default_pace"]], [&json!("points"), &json!(60)]);
    assert!(sandbox.ok("info aztec").contains("--for points and --pace 1m"));
    assert_eq!(sandbox.json("info round5 --set PLANETHASH_KEY=1")["default_goal"], "energy");
}

#[test]
fn a_lobby_without_random_artifacts_names_each_foundrys_artifact() {
    let sandbox = Sandbox::with_map("m.dfmap", "arena --world-radius 1400");
    let flags = "--set RANDOM_ARTIFACTS=false";
    let planets = sandbox.json(&format!("planets m.dfmap {flags}"));
    assert!(
        list(&planets).iter().all(|planet| planet["artifact"].is_object() == (planet["type"] == "foundry"))
    );
    let pyramids: Vec<_> =
        list(&planets).iter().filter(|planet| planet["artifact"]["type"] == "pyramid").cloned().collect();
    assert_eq!(nonempty(&sandbox.json(&format!("planets m.dfmap --artifact pyramid {flags}"))), pyramids);

    let plan = sandbox.json(&format!("opening m.dfmap 416,-506 --for points --horizon 2h {flags}"));
    let start = Replay::new(sandbox.json(&format!("info m.dfmap {flags}")), &planets);
    start.check_opening([416, -506].into(), &plan, 10);
    let listed = |find: &Value| &start.planets[&coord(&find["at"])].facts["artifact"];
    assert!(nonempty(&plan["finds"]).iter().all(|find| find["artifact"] == *listed(find)));

    sandbox.says("planets m.dfmap --artifact pyramid --set RANDOM_ARTIFACTS=true", 1, &["RANDOM_ARTIFACTS"]);
    sandbox.says("planets m.dfmap --artifact sword", 2, &["photoid-cannon"]);
}
