//! Arena's races. Every plan is followed by the checker.

use super::{check_late, joined, moves_with};
use crate::{public::public, support::*};
use dfmap::Coord;
use serde_json::{Value, json};
use std::fs;

const FAR: &str = "-1400,0";
const NEAR: &str = "400,-500";
const BLOCKED: &str = "0,1300";

/// A sandbox whose `m.dfmap` is the whole world of `race.toml`, after `change` has edited its keys.
fn race(change: impl FnOnce(&mut Value)) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut config = sandbox.json("info @race.toml");
    change(&mut config);
    sandbox.write("race.json", config.to_string());
    sandbox.ok("scan race.json -o m.dfmap");
    sandbox
}

/// Follows a plan, which must allow a claim in its last second. Returns that second. The claim must not be possible
/// sooner, unless the plan ends with a spare move for a late player.
fn check_race(sandbox: &Sandbox, home: &str, plan: &Value) -> f64 {
    let can_claim = |plan: &Value| {
        let mut game = joined(sandbox, home.parse().unwrap());
        game.follow(plan, 10);
        game.can_claim_victory()
    };
    assert!(can_claim(plan));
    check_late(&joined(sandbox, home.parse().unwrap()), plan);

    let end = plan["seconds"].as_u64().unwrap();
    if list(&plan["moves"]).last().is_some_and(|made| made["time"] == end) {
        return end as f64;
    }
    let falls_last =
        |at: &Value| moves_with(plan, "captures").any(|made| made["to"] == *at && made["arrives"] == end);
    let mut shorter = plan.clone();
    shorter["seconds"] = json!(end - 1);
    shorter["owned"] = list(&plan["owned"]).iter().filter(|at| !falls_last(at)).cloned().collect();
    assert!(!can_claim(&shorter));
    end as f64
}

/// The seconds to victory from `home`: first by the planner's plan, and then by a single chain of planets.
fn plan_and_chain(sandbox: &Sandbox, home: &str) -> [f64; 2] {
    ["default", "naive"].map(|strategy| {
        check_race(sandbox, home, &sandbox.json(&format!("opening m.dfmap {home} --strategy {strategy}")))
    })
}

#[test]
fn a_race_is_much_quicker_than_a_single_chain() {
    let [plan, chain] = plan_and_chain(&race(|_| {}), FAR);
    assert!(plan <= 0.6 * chain, "{plan} against {chain}");
}

#[test]
fn explore_lists_each_free_spawn_with_its_time_to_victory() {
    let sandbox = Sandbox::new();
    let explored = sandbox.json("explore @race.toml --dir . --name m");
    let homes = list(&explored["homes"]);
    assert_eq!(explored["goal"], "target");
    assert_eq!(homes.iter().map(pair).collect::<Vec<_>>(), [NEAR, FAR, BLOCKED]);
    let mut numbers: Vec<_> = homes.iter().map(|home| number(&home["spawn_number"])).collect();
    numbers.sort_by(f64::total_cmp);
    assert_eq!(numbers, [1.0, 2.0, 3.0]);

    let seconds = check_race(&sandbox, NEAR, &sandbox.json(&format!("route m.dfmap --from {NEAR}")));
    assert_eq!([number(&homes[0]["seconds"]), number(&homes[0]["score"])], [seconds, -seconds]);
    assert!(homes[2]["score"].is_null() && homes[2]["seconds"].is_null());
    assert!(homes[2]["note"].as_str().unwrap().contains("BLOCK_MOVES"));

    let table = sandbox.ok("spawn m.dfmap --strategy naive --pace 1m");
    assert!(table.contains("time to victory") && table.contains("it cannot win"), "{table}");
    let suggested = table.lines().find_map(|line| line.trim().strip_prefix("dfmap ")).unwrap();
    let seconds = sandbox.json(suggested)["seconds"].as_u64().unwrap();
    assert!(table.lines().nth(1).unwrap().replace(',', "").contains(&format!(" {seconds} ")), "{table}");
}

#[test]
fn a_race_may_need_several_targets_or_full_ones() {
    let second_target = json!({"x": 900, "y": -900, "level": 2, "planetType": 0, "isTargetPlanet": true});
    let two_targets = race(|config| {
        config["ADMIN_PLANETS"].as_array_mut().unwrap().push(second_target.clone());
        config["TARGETS_REQUIRED_FOR_VICTORY"] = json!(2);
    });
    let plan = two_targets.json(&format!("route m.dfmap --from {NEAR}"));
    check_race(&two_targets, NEAR, &plan);
    assert_eq!(plan["targets"], json!([[900, -900], [1200, 0]]));

    let full = race(|config| {
        config["ADMIN_PLANETS"][3] = second_target.clone();
        config["CLAIM_VICTORY_ENERGY_PERCENT"] = json!(100);
    });
    check_race(&full, NEAR, &full.json(&format!("route m.dfmap --from {NEAR}")));
}

#[test]
fn a_spawn_that_cannot_win_is_told_why() {
    let sandbox = race(|_| {});
    for (home, flags, cause) in [
        (BLOCKED, "", "BLOCK_MOVES"),
        (BLOCKED, "--to 1200,0", "BLOCK_MOVES"),
        (BLOCKED, "--set BLOCK_MOVES=false --set BLOCK_CAPTURE=true", "never counts"),
        (NEAR, "--set TARGETS_REQUIRED_FOR_VICTORY=2", "there are only 1"),
    ] {
        sandbox.says(&format!("route m.dfmap --from {home} {flags}"), 1, &[cause]);
    }
    let flags = "--strategy naive --set BLOCK_MOVES=false";
    assert!(number(&sandbox.json(&format!("opening m.dfmap {BLOCKED} {flags}"))["seconds"]) > 0.0);
}

#[test]
fn a_plan_goes_around_planets_that_are_blocked() {
    let captures = |sandbox: Sandbox| {
        let plan = sandbox.json(&format!("opening m.dfmap {FAR} --strategy naive"));
        check_race(&sandbox, FAR, &plan);
        moves_with(&plan, "captures").cloned().collect::<Vec<_>>()
    };
    let hop = captures(race(|_| {})).into_iter().find(|made| made["type"] == "planet").unwrap();
    let is_used = |blocked: Value| {
        let Coord { x, y } = coord(&hop["to"]);
        let planet =
            json!({"x": x, "y": y, "level": hop["level"], "planetType": 0, "blockedPlanetLocs": blocked});
        captures(race(|config| config["ADMIN_PLANETS"].as_array_mut().unwrap().push(planet))).contains(&hop)
    };
    assert!(is_used(json!([])));
    assert!(!is_used(json!([{"x": -1400, "y": 0}])));
}

#[test]
fn a_quicker_pace_never_gives_a_slower_plan() {
    let sandbox = race(|_| {});
    let seconds = ["1m", "20s", "10s"]
        .map(|pace| number(&sandbox.json(&format!("route m.dfmap --from {FAR} --pace {pace}"))["seconds"]));
    assert!(seconds.is_sorted_by(|slow, quick| *quick <= 1.02 * slow), "{seconds:?}");
}

#[test]
fn a_target_that_a_rival_must_own_is_defended_by_that_rival() {
    let sandbox = Sandbox::new();
    for (world, name) in [("race-rival-spawn.json", "spawn"), ("race-owned-target-dump.json", "owned")] {
        sandbox.ok(&format!("scan @cases/{world} -o {name}.dfmap"));
        let (plan, warnings) = sandbox.run(&format!("route {name}.dfmap --from -700,0 --format json"), 0);
        let plan: Value = serde_json::from_str(&plan).unwrap();
        assert!(warnings.contains("(700, 0) is another player's"), "{warnings}");
        let mut game = sandbox.replay(&format!("{name}.dfmap"));
        let home = Coord::new(-700, 0);
        game.join(home);
        game.give(home, 0.99 * game.planets[&home].energy_cap);
        let target = Coord::new(700, 0);
        game.give_to_opponent(target, game.planets[&target].energy_cap);
        game.follow(&plan, 10);
        assert!(
            game.planets[&target].is_owned && number(&plan["pooled"][0]["energy"]) >= 1_782_000.0,
            "{plan}"
        );
    }
}

#[test]
fn a_spawn_is_said_to_lose_only_if_it_cannot_win() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @cases/race-many-spawns.toml -o many.dfmap");
    let homes = sandbox.json("spawn many.dfmap --all");
    let losers: Vec<_> = list(&homes).iter().filter(|home| home["seconds"].is_null()).map(pair).collect();
    assert_eq!(losers, ["-1380,20"]);
    sandbox.says("route many.dfmap --from -1380,20", 1, &["out of range"]);

    let team = sandbox.json("explore @cases/race-team-only.json --dir .");
    assert!(
        team["homes"][0]["reasons"].as_str().unwrap().contains("teammates must hold 1 other target"),
        "{team}"
    );

    let (won, warnings) = sandbox.run("explore @cases/race-won-at-start.json --dir . --format json", 0);
    assert_eq!(serde_json::from_str::<Value>(&won).unwrap()["homes"][0]["seconds"], 0);
    assert!(!warnings.contains("scores anything"), "{warnings}");
}

#[test]
fn a_lobby_with_block_lists_needs_the_players_home() {
    let sandbox = race(|_| {});
    sandbox.says("route m.dfmap --mine @cases/mine-bare-blocked.json", 1, &["home is not known", "--from"]);
}

#[test]
fn mined_homes_race_too() {
    let sandbox = race(|config| {
        config["MANUAL_SPAWN"] = json!(false);
        config["ADMIN_PLANETS"] =
            json!([{"x": 300, "y": 0, "level": 2, "planetType": 0, "isTargetPlanet": true}]);
    });
    let homes = sandbox.json("spawn m.dfmap --top 2 --strategy naive");
    assert!(number(&homes[0]["seconds"]) <= number(&homes[1]["seconds"]));
    let home = pair(&homes[0]);
    assert_eq!(
        pair(&sandbox.json(&format!("land m.dfmap {}", pair(&homes[0]["search_center"])))["home"]),
        home
    );
    let [plan, chain] = plan_and_chain(&sandbox, &home);
    assert!(plan <= chain && chain == number(&homes[0]["seconds"]));
}

#[test]
fn pictures_mark_targets_and_draw_routes() {
    let sandbox = race(|_| {});
    let count = |name: &str, is_wanted: fn([u8; 3]) -> bool| {
        let picture = image::load_from_memory(&sandbox.read(name)).unwrap().into_rgb8();
        picture.pixels().filter(|pixel| is_wanted(pixel.0)).count()
    };
    let is_target = |colour| colour == [0xff, 0x3d, 0xf2];
    let is_capture = |colour| colour == [0xff, 0xc8, 0x57];
    sandbox.ok("render race.json --size 700 -o race.png");
    sandbox.ok("render race.json --size 700 -o plain.png --set TARGET_PLANETS=false");
    assert!(count("race.png", is_target) > 0);
    assert_eq!(count("plain.png", is_target), 0);

    sandbox.ok(&format!("route m.dfmap --from {NEAR} --to {FAR} -o route.png"));
    assert!(count("route.png", is_target) > 0 && count("route.png", is_capture) > 0);
}

#[test]
#[ignore = "needs DFMAP_PUBLIC"]
fn a_late_player_wins_the_grand_prix_maps() {
    for (name, home, limit) in [
        ("grand-prix", "-2800,4150", 2150.0),
        ("grand-prix-week4", "0,4000", 3300.0),
        ("grand-prix-week5", "0,0", 1950.0),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("race.json", fs::read(public(&format!("races/{name}.json"))).unwrap());
        sandbox.ok("scan race.json -o m.dfmap");
        let [plan, chain] = plan_and_chain(&sandbox, home);
        assert!(plan <= limit && plan <= chain / 2.0, "{name}: {plan} against {chain}");
    }
}
