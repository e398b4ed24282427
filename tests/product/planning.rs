//! What every planner has in common: the rules that it refuses, the scans that it advises, and its progress
//! reports.

use crate::support::*;
use dfmap::{Coord, Error, Map, Monitor, Picture, Query, RouteQuery, Scanner, internal::rank::opening};
use serde_json::json;
use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

#[test]
fn with_no_blocks_to_hold_the_capture_of_the_target_wins() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @cases/race-hold-blocks.json -o m.dfmap");
    let plan = sandbox.json("route m.dfmap --from -100,10");
    assert_eq!(plan["seconds"], 26);
    let mut game = sandbox.replay("m.dfmap");
    game.join(Coord::new(-100, 10));
    game.follow(&plan, 10);
    assert!(game.can_claim_victory());
    assert_eq!(sandbox.json("spawn m.dfmap")[0]["seconds"], 26);

    // The number of blocks to hold matters only for a victory, so other plans are still made.
    let held = "--set TARGET_PLANET_HOLD_BLOCKS_REQUIRED=20";
    let words = ["TARGET_PLANET_HOLD_BLOCKS_REQUIRED is 20", "--set TARGET_PLANET_HOLD_BLOCKS_REQUIRED=0"];
    sandbox.says(&format!("route m.dfmap --from -100,10 {held}"), 1, &words);
    assert_eq!(sandbox.json(&format!("route m.dfmap --from -100,10 --to 100,10 {held}"))["seconds"], 26);
    sandbox.ok(&format!("opening m.dfmap -100,10 --for energy {held}"));
}

#[test]
fn every_planner_refuses_growing_ranges_and_explore_keeps_its_scan() {
    let sandbox = Sandbox::new();
    let words = ["RANGE_DOUBLING_SECS is 120", "--set RANGE_DOUBLING_SECS=0"];
    sandbox.says("explore @cases/race-range-doubling.json --dir . --name race", 1, &words);
    sandbox.says("explore @dense.toml --rules arena --set RANGE_DOUBLING_SECS=120 --set MIMC_ROUNDS=5 --all --dir . --name mined", 1, &words);
    for map in ["race.dfmap", "mined.dfmap"] {
        assert_eq!(sandbox.json(&format!("scan {map}"))["cells"], 0, "{map}");
    }

    let homes = sandbox.json("spawn mined.dfmap --top 2 --horizon 1m --set RANGE_DOUBLING_SECS=0");
    let [first, second] = [&homes[0], &homes[1]].map(pair);
    for line in [
        "route race.dfmap --from -800,10",
        "route race.dfmap --from -800,10 --to 800,10",
        "opening race.dfmap -800,10",
        "spawn race.dfmap",
        "spawn mined.dfmap",
        "spawn mined.dfmap --team 2",
        "fair mined.dfmap --players 2 --apart 0",
        "render mined.dfmap -o m.png",
        &format!("opening mined.dfmap {first}"),
        &format!("duel mined.dfmap {first} {second}"),
        &format!("render mined.dfmap -o m.png --mark {first}"),
    ] {
        sandbox.says(line, 1, &words);
    }
    sandbox.ok("render mined.dfmap -o m.png --top 0 --size 64");
    sandbox.says("route race.dfmap --from -800,10 --set RANGE_DOUBLING_SECS=0", 1, &["out of range"]);
}

#[test]
fn a_suggested_scan_stops_at_the_rim_and_settles_the_score() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @cases/small-fast-world.toml --radius 800 -o m.dfmap");
    let best = &sandbox.json("spawn m.dfmap --top 1")[0];
    let advice = "dfmap scan m.dfmap --center 0,0 --radius 1500";
    assert_eq!(best["settle_with"], advice);
    sandbox.says(&format!("opening m.dfmap {}", pair(best)), 0, &[advice]);

    sandbox.ok(advice.trim_start_matches("dfmap"));
    assert!(sandbox.json("spawn m.dfmap --top 1")[0]["settle_with"].is_null());
}

#[test]
fn an_opening_sends_nothing_to_a_planet_that_may_be_another_players() {
    let sandbox = Sandbox::dense();
    let home = pair(&sandbox.json("land dense.dfmap -488,24")["home"]);
    let planets = sandbox.json("planets dense.dfmap");
    for strategy in ["default", "naive"] {
        let line = format!("opening taken.dfmap {home} --horizon 20m --strategy {strategy}");
        sandbox.write("taken.dfmap", sandbox.read("dense.dfmap"));
        let free_plan = sandbox.json(&line);
        // The first target stays free, so that the plan can still leave its home.
        let mut taken = captured(&free_plan);
        taken.retain(|&at| at != coord(&free_plan["moves"][0]["to"]));
        let ids: Vec<_> = list(&planets)
            .iter()
            .filter(|planet| taken.contains(&coord(planet)))
            .map(|planet| &planet["id"])
            .collect();
        let mut world = sandbox.json("info dense.toml");
        world["touchedIds"] = json!(ids);
        sandbox.write("world.json", world.to_string());
        sandbox.ok("refresh taken.dfmap world.json");

        let plan = sandbox.json(&line);
        assert!(
            !taken.is_empty()
                && nonempty(&plan["moves"]).iter().all(|made| !taken.contains(&coord(&made["to"]))),
            "{plan}"
        );
    }
}

/// A monitor that cancels its job when `task` first reports work. Also returns the counts that `task`
/// reports.
fn cancelling_in(task: &'static str) -> (Monitor, Arc<Mutex<Vec<u64>>>) {
    let stop = Arc::new(AtomicBool::new(false));
    let counts = Arc::new(Mutex::new(Vec::new()));
    let seen = counts.clone();
    let monitor = Monitor::new().cancel_on(stop.clone()).on_progress(move |progress| {
        if progress.task == task && progress.done > 0 {
            stop.store(true, Ordering::Relaxed);
            seen.lock().unwrap().push(progress.done);
        }
    });
    (monitor, counts)
}

#[test]
fn planning_reports_its_trials_and_stops_at_once_when_it_is_cancelled() {
    let sandbox = Sandbox::dense();
    sandbox.ok("scan @race.toml -o race.dfmap");
    let [dense, race] = ["dense.dfmap", "race.dfmap"].map(|name| Map::open(sandbox.path(name)).unwrap());
    let home = coord(&sandbox.json("land dense.dfmap -488,24")["home"]);
    let spawn = Coord::new(400, -500);
    let query = Query::new().horizon(Duration::from_secs(600));

    let check = |task, job: &dyn Fn(&Monitor) -> Result<(), Error>| {
        let (monitor, counts) = cancelling_in(task);
        assert!(matches!(job(&monitor), Err(Error::Interrupted)), "{task}");
        // A whole search has thousands of trials.
        assert!(matches!(counts.lock().unwrap().last(), Some(1..=100)), "{task}: {counts:?}");
    };
    let opening_on =
        |map: &Map, at, monitor: &Monitor| opening(map, at, &query.play(map.world()), monitor).map(drop);
    check("Planning the opening", &|monitor| opening_on(&dense, home, monitor));
    check("Planning the opening", &|monitor| {
        let picture = Picture::of_map(&dense).opening_from(home).monitor(monitor.clone());
        picture.write_png(sandbox.path("m.png")).map(drop)
    });
    check("Planning the route", &|monitor| opening_on(&race, spawn, monitor));
    check("Planning the route", &|monitor| {
        RouteQuery::to_victory().from(spawn).plan(&race, monitor).map(drop)
    });

    let cancelled = Monitor::new().cancel_on(Arc::new(AtomicBool::new(true)));
    assert!(matches!(query.rank(&race, &mut Scanner::new().monitor(cancelled)), Err(Error::Interrupted)));
}
