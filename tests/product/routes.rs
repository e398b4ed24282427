//! Routes to a planet. The checker follows every plan on time, and also as a late player.

mod empire;
mod live_game;
mod races;
mod rules;
mod threats;

use crate::{checker::Replay, support::*};
use dfmap::{Coord, Error, Map, Monitor, Obstacle, RouteError, RouteQuery};
use serde_json::{Value, json};
use std::{
    collections::BTreeSet,
    sync::{Arc, atomic::AtomicBool},
};

const SMALL: &str = "--set MIMC_ROUNDS=5 --set PERLIN_LENGTH_SCALE=1024 --world-radius 2000";

/// A sandbox whose `m.dfmap` is a small world with round 5's rules.
fn small_round() -> Sandbox {
    Sandbox::with_map("m.dfmap", &format!("round5 {SMALL}"))
}

/// The plain planet of this level that is nearest to `place`.
fn planet_near(sandbox: &Sandbox, level: u8, place: &str) -> Value {
    let filter = format!("--level {level} --type planet --near {place} --within 3000");
    sandbox.json(&format!("planets m.dfmap {filter} --sort distance --limit 1"))[0].clone()
}

fn joined(sandbox: &Sandbox, home: Coord) -> Replay {
    let mut game = sandbox.replay("m.dfmap");
    game.join(home);
    game
}

fn moves_with<'a>(plan: &'a Value, flag: &'a str) -> impl Iterator<Item = &'a Value> {
    list(&plan["moves"]).iter().filter(move |made| made[flag] == true)
}

/// Lets the late player follow a route or a race from the state `game`. Nearly every run must succeed, nearly on time.
#[track_caller]
fn check_late(game: &Replay, plan: &Value) {
    let runs = game.follow_late(plan, 40);
    // In a very short plan, the delay of two transactions is more than a tenth.
    let latest = (1.1 * number(&plan["seconds"])).max(number(&plan["seconds"]) + 20.0);
    assert!(runs.success_rate >= 0.95, "{:?} in {plan}", runs.failures);
    assert!(runs.median <= latest, "{} s for {plan}", runs.median);
}

/// Follows a route from the state `game`. The route must take `target` in its last second, and its listed
/// hops and energy must match its moves.
fn check_route(mut game: Replay, plan: &Value, target: Coord, pace: u32) {
    let starts: Vec<_> =
        game.planets.iter().filter(|(_, planet)| planet.is_owned).map(|(&at, _)| at).collect();
    check_late(&game, plan);
    game.follow(plan, pace);
    assert!(game.planets[&target].is_owned);
    let capture = |to: Coord| moves_with(plan, "captures").find(|made| coord(&made["to"]) == to).unwrap();
    assert_eq!(capture(target)["arrives"], plan["seconds"]);
    assert_eq!(number(&plan["score"]), -number(&plan["seconds"]));

    let hops: Vec<_> = list(&plan["hops"]).iter().map(coord).collect();
    assert!(starts.contains(&hops[0]) && hops.last() == Some(&target), "{hops:?}");
    assert!(hops.windows(2).all(|hop| coord(&capture(hop[1])["from"]) == hop[0]), "{hops:?}");

    let is_in_time = |made: &Value| number(&made["arrives"]) <= number(&plan["seconds"]);
    let attacks: Vec<_> =
        list(&plan["moves"]).iter().filter(|made| coord(&made["to"]) == target && is_in_time(made)).collect();
    let energy: u64 = attacks.iter().map(|made| made["arriving"].as_u64().unwrap()).sum();
    let senders: BTreeSet<_> = attacks.iter().map(|made| coord(&made["from"])).collect();
    assert_eq!(
        plan["pooled"],
        json!([{"at": target, "energy": energy, "moves": attacks.len(), "senders": senders.len()}])
    );
}

#[test]
fn a_person_can_follow_a_route_from_a_home() {
    let sandbox = small_round();
    let home = planet_near(&sandbox, 0, "-600,0");
    let target = planet_near(&sandbox, 3, "600,0");
    let line = format!("route m.dfmap --from {} --to {}", pair(&home), pair(&target));
    let plans = [("", 10), ("--no-abandon --pace 1m", 60)].map(|(flags, pace)| {
        let plan = sandbox.json(&format!("{line} {flags}"));
        check_route(joined(&sandbox, coord(&home)), &plan, coord(&target), pace);
        plan
    });
    assert!(number(&plans[0]["seconds"]) < number(&plans[1]["seconds"]));
    assert_eq!(plans.each_ref().map(|plan| moves_with(plan, "abandons").count() > 0), [true, false]);
}

#[test]
fn a_route_of_many_hours_is_found_without_abandoning() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("scan round5 {} -o m.dfmap", SMALL.replace("2000", "3000")));
    let home = planet_near(&sandbox, 0, "-3000,-60");
    let target = planet_near(&sandbox, 6, "-1000,1600");
    let plan =
        sandbox.json(&format!("route m.dfmap --from {} --to {} --no-abandon", pair(&home), pair(&target)));
    check_route(joined(&sandbox, coord(&home)), &plan, coord(&target), 10);
}

#[test]
fn routes_keep_each_forks_rules() {
    for world in ["ares-v0.1.5 --set MIMC_ROUNDS=5", "punk-r1 --set MIMC_ROUNDS=5", "aztec"] {
        let sandbox = Sandbox::new();
        let radius = if world == "aztec" { "250 --set PLANET_RARITY=1000" } else { "900" };
        let inner = if world == "aztec" { "" } else { "--inner-radius 0" };
        sandbox.ok(&format!("scan {world} --world-radius {radius} {inner} -o m.dfmap"));
        let start = planet_near(&sandbox, 1, "-600,0");
        let target = planet_near(&sandbox, 2, "600,0");
        let plan = sandbox.json(&format!("route m.dfmap --from {} --to {}", pair(&start), pair(&target)));
        let mut game = sandbox.replay("m.dfmap");
        game.give(coord(&start), 1000.0 * number(&start["energy_cap"])).is_active = true;
        game.junk = number(&start["space_junk"]);
        check_route(game, &plan, coord(&target), 10);
    }
}

#[test]
fn named_planets_start_full_and_send_no_more_than_twice_what_is_needed() {
    let sandbox = small_round();
    let sender = planet_near(&sandbox, 3, "0,0");
    let other = planet_near(&sandbox, 2, "-1500,0");
    let target = planet_near(&sandbox, 1, &pair(&sender));
    let line =
        format!("route m.dfmap --from {} --from {} --to {}", pair(&sender), pair(&other), pair(&target));
    let plan = sandbox.json(&format!("{line} --no-abandon"));
    let mut game = sandbox.replay("m.dfmap");
    for planet in [&sender, &other] {
        game.give(coord(planet), 1000.0 * number(&planet["energy_cap"]));
    }
    let [only] = list(&plan["moves"]) else { panic!("{plan}") };
    let ranges = coord(&sender).distance(coord(&target)).ceil() / number(&sender["range"]);
    let defenders = 10.0 * number(&target["pirates"]) * number(&target["defense"]);
    assert!(
        game.planets[&coord(&sender)].delivers(number(&only["sent"]) / 2.0 - 1000.0, ranges) <= defenders
    );
    check_route(game, &plan, coord(&target), 10);

    let lost = format!("gives up 1 planet that you start with: the level 3 planet at {}", coord(&sender));
    sandbox.says(&format!("{line} --abandon"), 0, &[&lost]);
    assert_eq!(moves_with(&sandbox.json(&line), "abandons").count(), 0);
    let text = sandbox.ok(&format!("{line} --no-abandon"));
    assert!(text.contains(&format!("Takes {} at", coord(&target))), "{text}");
    assert!(text.contains(&format!("({} s), after 1 move.", plan["seconds"])), "{text}");
}

#[test]
fn a_program_gets_the_commands_plan_with_any_number_of_threads() {
    let sandbox = small_round();
    let home = planet_near(&sandbox, 0, "0,0");
    let target = planet_near(&sandbox, 1, &pair(&home));
    let printed =
        sandbox.json(&format!("route m.dfmap --from {} --to {} --threads 1", pair(&home), pair(&target)));
    let map = Map::open(sandbox.path("m.dfmap")).unwrap();
    let query = RouteQuery::to(coord(&target)).from(coord(&home));
    let plan = query.plan(&map, &Monitor::new()).unwrap();
    assert_eq!(json!(plan), printed);
    assert_eq!(
        [json!(plan.time().as_secs()), json!(plan.hops())],
        ["seconds", "hops"].map(|name| printed[name].clone())
    );

    let cancelled = Monitor::new().cancel_on(Arc::new(AtomicBool::new(true)));
    assert!(matches!(query.plan(&map, &cancelled), Err(Error::Interrupted)));
}

#[test]
fn a_route_with_no_way_says_what_blocks_it() {
    let sandbox = small_round();
    let home = planet_near(&sandbox, 0, "-1500,0");
    let target = planet_near(&sandbox, 2, "1500,0");
    let places = format!("--from {} --to {}", pair(&home), pair(&target));
    sandbox.says(
        &format!("route m.dfmap {places} --set SPACE_JUNK_LIMIT=30 --no-abandon"),
        1,
        &["too much space junk", "room for 30"],
    );

    sandbox.ok(&format!("scan round5 {SMALL} --center {} --radius 20 -o part.dfmap", pair(&home)));
    let words = [&format!("{} is out of range", coord(&target)), "not yet scanned", "dfmap scan"];
    sandbox.says(&format!("route part.dfmap {places}"), 1, &words);
    let query = RouteQuery::to(coord(&target)).from(coord(&home));
    let error = query.plan(&Map::open(sandbox.path("part.dfmap")).unwrap(), &Monitor::new()).unwrap_err();
    let Error::Route(RouteError::NoWay {
        obstacle: Obstacle::OutOfRange { nearest, distance, reach, .. },
        ..
    }) = error
    else {
        panic!("{error}")
    };
    assert_eq!(distance as f64, nearest.distance(coord(&target)).ceil());
    assert!(reach < distance);

    let smaller = "--world-radius 1000";
    let inside = pair(&planet_near(&sandbox, 0, "0,0"));
    sandbox.says(&format!("route m.dfmap --from {inside} --to {} {smaller}", pair(&target)), 1, &["outside"]);
}

#[test]
fn a_wrong_place_is_named() {
    let sandbox = small_round();
    let planet = planet_near(&sandbox, 1, "0,0");
    let at = pair(&planet);
    let beside = format!("{},{}", coord(&planet).x + 1, coord(&planet).y);
    let nearest = format!("The nearest is at {}", coord(&planet));
    sandbox.says(&format!("route m.dfmap --from {at} --to {beside}"), 1, &["holds no planet", &nearest]);
    sandbox.says(&format!("route m.dfmap --from {beside} --to {at}"), 1, &["holds no planet", &nearest]);
    sandbox.says(&format!("route m.dfmap --from {at} --to 2147483647,-2147483648"), 1, &["holds no planet"]);
    sandbox.says(&format!("route m.dfmap --from {at}"), 2, &["--to", "not a race"]);
    sandbox.says(&format!("route m.dfmap --to {at}"), 2, &["--from"]);
    sandbox.says(&format!("route m.dfmap --from {at} --to {beside} -o m.dfmap"), 2, &[".png or .html"]);
    sandbox.says("spawn m.dfmap --for target", 1, &["not a race"]);
    sandbox.says("explore round5 --for target", 1, &["not a race"]);
    assert_eq!(sandbox.files(), ["m.dfmap"]);
}
