//! Plans from a running game, which has opponents and voyages that are under way.

use super::{check_late, check_route, joined, planet_near, small_round};
use crate::{checker::Replay, support::*};
use dfmap::Coord;
use serde_json::{Value, json};
use std::time::SystemTime;

/// A player who owns a home and the three plain level 3 planets that are nearest to the origin, each half full.
pub fn mid_game(sandbox: &Sandbox) -> (Replay, Vec<Coord>) {
    let mut game = joined(sandbox, coord(&planet_near(sandbox, 0, "0,0")));
    let bases = sandbox.json("planets m.dfmap --level 3 --type planet --sort distance --limit 3");
    for base in list(&bases) {
        game.give(coord(base), 500.0 * number(&base["energy_cap"]));
    }
    (game, list(&bases).iter().map(coord).collect())
}

/// Saves `game` as an empire file, and runs `command` with that file.
pub fn with_empire(sandbox: &Sandbox, game: &Replay, command: &str, flags: &str) -> Value {
    sandbox.write("mine.json", game.empire_file().to_string());
    sandbox.json(&format!("{command} m.dfmap --mine mine.json {flags}"))
}

fn route_to(sandbox: &Sandbox, game: &Replay, target: Coord) -> Value {
    with_empire(sandbox, game, "route", &format!("--to {},{}", target.x, target.y))
}

#[test]
fn a_route_beats_a_defender_who_grows_and_is_being_reinforced() {
    let sandbox = small_round();
    let (untouched, _) = mid_game(&sandbox);
    let target = coord(&planet_near(&sandbox, 2, "0,0"));
    let mut growing = untouched.clone();
    growing.give_to_opponent(target, 300_000.0);
    let mut reinforced = growing.clone();
    reinforced.add_voyage(true, target, 1_500_000.0, 30.0);

    let plans = [&untouched, &growing, &reinforced].map(|game| {
        let plan = route_to(&sandbox, game, target);
        check_route(game.clone(), &plan, target, 10);
        plan
    });
    assert_eq!(growing.follow_late(&plans[0], 5).success_rate, 0.0);
    assert_eq!(reinforced.follow_late(&plans[1], 5).success_rate, 0.0);
}

#[test]
fn a_route_allows_for_pirates_that_have_doubled() {
    let sandbox = small_round();
    let (mut game, _) = mid_game(&sandbox);
    let target = coord(&planet_near(&sandbox, 4, "0,0"));
    game.planet(target).energy *= 2.0;
    let plan = route_to(&sandbox, &game, target);
    check_route(game, &plan, target, 10);
}

#[test]
fn only_a_plan_without_live_data_says_that_it_assumed_pirates() {
    let sandbox = small_round();
    let mut file = mid_game(&sandbox).0.empire_file();
    let line = format!("route m.dfmap --mine mine.json --to {}", pair(&planet_near(&sandbox, 1, "0,0")));
    file["now"] = json!(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() - 7200);
    sandbox.write("mine.json", file.to_string());
    assert!(!sandbox.says(&line, 0, &["The empire file is 2 h 0 min old"]).contains("pirates"));

    sandbox.write("mine.json", file["myPlanets"].to_string());
    sandbox.says(&line, 0, &["untouched pirates", "does not say how old"]);
}

#[test]
fn planning_again_on_schedule_ends_no_later() {
    let sandbox = small_round();
    let home = coord(&planet_near(&sandbox, 0, "-600,0"));
    let target = planet_near(&sandbox, 3, "600,0");
    let flags = format!("--to {} --no-abandon", pair(&target));
    let first = with_empire(&sandbox, &joined(&sandbox, home), "route", &flags);
    let last_step = number(&nonempty(&first["moves"]).last().unwrap()["time"]);
    for time in [0.3 * last_step, 0.7 * last_step, last_step + 1.0] {
        let mut game = joined(&sandbox, home);
        let elapsed = game.follow_until(&first, time);
        let mut game = game.restarted();
        let second = with_empire(&sandbox, &game, "route", &flags);
        assert!(
            elapsed + number(&second["seconds"]) <= number(&first["seconds"]),
            "after {elapsed} s of {}: {second}",
            first["seconds"]
        );
        game.follow(&second, 10);
        assert!(game.planets[&coord(&target)].is_owned);
    }
}

#[test]
fn a_route_to_ones_own_planet_withstands_the_attack_or_fills_the_planet() {
    let sandbox = small_round();
    let (mut game, bases) = mid_game(&sandbox);
    let outpost = planet_near(&sandbox, 2, &format!("{},{}", bases[0].x, bases[0].y));
    game.give(coord(&outpost), 100_000.0);

    let filled = route_to(&sandbox, &game, coord(&outpost));
    assert!(number(&filled["reinforced_to"]) > 980.0 * number(&outpost["energy_cap"]));
    check_late(&game, &filled);
    let asked = with_empire(&sandbox, &game, "route", &format!("--to {} --energy 500", pair(&outpost)));
    assert_eq!(asked["reinforced_to"], 500_000);
    check_late(&game, &asked);

    // This attack would take the planet even at its cap.
    let attack = 10.5 * number(&outpost["energy_cap"]) * number(&outpost["defense"]);
    let lands = number(&filled["seconds"]) + 200.0;
    game.add_voyage(true, coord(&outpost), attack.round(), lands);
    let mut unaided = game.clone();
    unaided.run_until(lands);
    assert!(!unaided.planets[&coord(&outpost)].is_owned);

    let defence = route_to(&sandbox, &game, coord(&outpost));
    check_late(&game, &defence);
    game.follow(&defence, 10);
    game.run_until(lands.max(game.now));
    assert!(
        game.planets[&coord(&outpost)].is_owned && !captured(&defence).contains(&coord(&outpost)),
        "{defence}"
    );
}

/// The walkthrough's world and empire file, in which an attack will capture (76, -1957) after 340 seconds.
pub fn example() -> (Sandbox, Value) {
    let sandbox = Sandbox::with_map(
        "m.dfmap",
        "@../../docs/examples/dfmap-world.json --center -19,-1823 --radius 1500",
    );
    (sandbox, vector("../../docs/examples/dfmap-empire.json"))
}

/// Adds a voyage like the example's attack, with some fields changed.
fn add_voyage(file: &mut Value, changes: Value) {
    let mut voyage = file["voyages"][0].clone();
    voyage.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    file["voyages"].as_array_mut().unwrap().push(voyage);
}

#[test]
fn a_ships_voyage_is_no_attack() {
    let (sandbox, mut file) = example();
    sandbox.write("plain.json", file.to_string());
    add_voyage(&mut file, json!({"player": format!("0x{}", "0".repeat(40)), "energyArriving": 0}));
    sandbox.write("ship.json", file.to_string());
    assert_eq!(
        sandbox.json("threats m.dfmap --mine ship.json"),
        sandbox.json("threats m.dfmap --mine plain.json")
    );
}

#[test]
fn a_defender_who_has_just_emptied_a_planet_is_no_harder_to_beat() {
    let (sandbox, mut file) = example();
    file["otherPlanets"][0]["energy"] = json!(50);
    file["voyages"] = json!([]);
    sandbox.write("mine.json", file.to_string());
    let plan = sandbox.json("route m.dfmap --mine mine.json --to 287,-2203");
    let mut game = sandbox.replay("m.dfmap");
    game.load_my_planets(&file);
    game.give_to_opponent(Coord::new(287, -2203), 50_000.0);
    check_route(game, &plan, Coord::new(287, -2203), 10);
}

#[test]
fn a_planet_is_saved_if_it_can_be_and_otherwise_taken_back_with_a_warning() {
    let (sandbox, mut file) = example();
    let (now, account) = (whole(&file["now"]), file["account"].clone());
    file["otherPlanets"] = json!([]);
    add_voyage(&mut file, json!({"player": account, "energyArriving": 600, "arrivalTime": now + 360}));
    sandbox.write("mine.json", file.to_string());
    let line = "route m.dfmap --mine mine.json --to 76,-1957";
    assert!(whole(&sandbox.json(line)["seconds"]) < 340);

    file["voyages"][0]["arrivalTime"] = json!(now + 5);
    sandbox.write("mine.json", file.to_string());
    sandbox.says(line, 0, &["takes the planet back"]);
}

#[test]
fn a_teammates_planet_is_reinforced_and_is_no_threat() {
    let (sandbox, mut file) = example();
    file["teammates"] = json!([file["otherPlanets"][0]["owner"]]);
    sandbox.write("mine.json", file.to_string());
    assert_eq!(sandbox.json("route m.dfmap --mine mine.json --to 287,-2203")["reinforced_to"], 1_980_000);
    assert!(
        nonempty(&sandbox.json("threats m.dfmap --mine mine.json"))
            .iter()
            .all(|threat| threat["attacks"] == json!([]))
    );
}

#[test]
fn an_empires_opening_uses_several_planets_and_leaves_opponents_alone() {
    let sandbox = small_round();
    let (mut game, bases) = mid_game(&sandbox);
    let alone = with_empire(&sandbox, &game, "opening", "");
    let wanted = captured(&alone)[0];
    game.give_to_opponent(wanted, 1000.0);
    game.add_voyage(false, bases[0], 50_000.0, 100.0);

    let plan = with_empire(&sandbox, &game, "opening", "");
    let moves = nonempty(&plan["moves"]);
    assert!(
        bases.iter().filter(|&&base| moves.iter().any(|made| coord(&made["from"]) == base)).count() > 1,
        "{plan}"
    );
    assert!(moves.iter().all(|made| coord(&made["to"]) != wanted));
    let runs = game.follow_late(&plan, 20);
    assert!(runs.success_rate >= 0.95 && runs.median >= 0.9 * number(&plan["score"]), "{runs:?}");
    game.follow(&plan, 10);
    assert!(bases.iter().all(|base| game.planets[base].is_owned));
    assert!((game.score("points") / number(&plan["score"]) - 1.0).abs() < 1e-4);
}

#[test]
fn every_step_says_what_to_wait_for_and_where_to_set_the_sliders() {
    let sandbox = small_round();
    let (game, _) = mid_game(&sandbox);
    let flags = format!("--to {} --no-abandon", pair(&planet_near(&sandbox, 1, "0,0")));
    let plan = with_empire(&sandbox, &game, "route", &flags);
    let text = sandbox.ok(&format!("route m.dfmap --mine mine.json {flags} -o route.html")).replace(',', "");
    let page = String::from_utf8(sandbox.read("route.html")).unwrap().replace(',', "");
    for made in nonempty(&plan["moves"]) {
        let step = format!(
            "when it holds {} energy send {}%",
            whole(&made["needs"]["energy"]) / 1000,
            made["percent"]
        );
        assert!(text.contains(&step) && page.contains(&step), "{step}\n{text}");
    }
}

#[test]
fn planets_are_marked_and_measured_from_the_nearest_of_the_players_planets() {
    let sandbox = small_round();
    let (mut game, mut mine) = mid_game(&sandbox);
    mine.extend(game.home);
    let far = coord(&planet_near(&sandbox, 1, "1800,0"));
    game.give(far, 1000.0);
    mine.push(far);
    let opponents = coord(&planet_near(&sandbox, 2, "0,0"));
    game.give_to_opponent(opponents, 1000.0);

    let distance = |at: Coord| mine.iter().map(|own| own.distance(at)).fold(f64::MAX, f64::min);
    let listed = with_empire(&sandbox, &game, "planets", "");
    assert_eq!(list(&listed).len(), game.planets.len());
    assert!(list(&listed).is_sorted_by_key(|planet| number(&planet["distance"])));
    for planet in list(&listed) {
        let at = coord(planet);
        assert!((number(&planet["distance"]) - distance(at)).abs() < 1e-9, "{planet}");
        assert_eq!(planet["mine"], mine.contains(&at));
        assert_eq!(planet["owner"] == Replay::OPPONENT, at == opponents);
    }
    let near = with_empire(&sandbox, &game, "planets", "--within 300 --sort level");
    assert_eq!(list(&near).len(), game.planets.keys().filter(|&&at| distance(at) <= 300.0).count());
    sandbox.says("planets m.dfmap --within 300", 2, &["--near", "--mine"]);
}

#[test]
fn a_picture_rings_the_players_and_the_opponents_planets() {
    let sandbox = small_round();
    let (mut game, _) = mid_game(&sandbox);
    game.give_to_opponent(coord(&planet_near(&sandbox, 2, "0,0")), 1000.0);
    with_empire(&sandbox, &game, "render", "--bare -o mine.png");
    sandbox.ok("render m.dfmap --top 0 --bare -o plain.png");
    for ring in [[0xb6, 0xff, 0x3d], [0xff, 0x44, 0x38]] {
        let has_ring = |name| {
            image::load_from_memory(&sandbox.read(name))
                .unwrap()
                .into_rgb8()
                .pixels()
                .any(|pixel| pixel.0 == ring)
        };
        assert_eq!(["mine.png", "plain.png"].map(has_ring), [true, false]);
    }
    sandbox.says("render m.dfmap --mine mine.json -o mine.html", 0, &["do not share"]);
}

#[test]
fn exploring_spreads_from_every_planet_and_stores_nothing_of_the_empire() {
    let sandbox = Sandbox::new();
    let world = "round5 --set MIMC_ROUNDS=5 --world-radius 500000";
    let planets = ["-300000,0", "400000,0"].map(|place| {
        sandbox.ok(&format!("scan {world} --center {place} --radius 400 -o find.dfmap"));
        sandbox.json(&format!("planets find.dfmap --near {place} --sort distance --limit 1"))[0].clone()
    });
    let entries =
        planets.each_ref().map(|planet| json!({"x": planet["x"], "y": planet["y"], "energy": 12_345.678}));
    sandbox.write("mine.json", json!({"account": Replay::PLAYER, "myPlanets": entries}).to_string());

    let mut distance = 0;
    wait_until(|| {
        distance = whole(
            &sandbox.json(&format!("explore {world} --mine mine.json --time 1s --dir . --name m"))["scanned_within"],
        );
        distance >= 300
    });
    for planet in &planets {
        let (_, warnings) =
            sandbox.run(&format!("planets m.dfmap --near {} --within {distance} --limit 1", pair(planet)), 0);
        assert!(!warnings.contains("scanned"), "{warnings}");
    }
    let map = String::from_utf8_lossy(&sandbox.read("m.dfmap")).into_owned();
    assert!(!map.contains(Replay::PLAYER) && !map.contains("12345"));
}

#[test]
fn every_command_refuses_an_empire_from_another_world_or_a_damaged_file() {
    let sandbox = small_round();
    let (mut game, bases) = mid_game(&sandbox);
    game.add_voyage(true, bases[0], 1000.0, 10.0);
    let file = game.empire_file();
    let with = |pointer: &str, value: Value| {
        let mut changed = file.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        changed.to_string()
    };
    for (text, cause) in [
        (with("/myPlanets/0/locationId", json!(format!("00{}", "ab".repeat(31)))), "different games"),
        (with("/voyages/0/arrivalTime", json!(1.7e12)), "voyages[0].arrivalTime"),
        (with("/voyages/0/player", json!("\u{1b}[2J")), "must be an address"),
        (with("/otherPlanets", json!(7)), "must be a list"),
        (with("/now", Value::Null), "no `now`"),
        (file.to_string()[..300].into(), "mine.json"),
    ] {
        sandbox.write("mine.json", text);
        for command in ["route --to 0,0", "opening", "threats", "planets", "render -o m.png", "explore"] {
            sandbox.says(&format!("{command} m.dfmap --mine mine.json"), 1, &[cause]);
        }
    }
    assert_eq!(sandbox.files(), ["m.dfmap", "mine.json"]);
}
