//! `odds` and `keys`, compared with counting cell by cell.

use crate::support::*;
use dfmap::{Coord, Rect, World, internal::spawn::SpawnCheck};

#[test]
fn odds_are_the_sum_over_every_cell() {
    let sandbox = Sandbox::new();
    let world = World::from_file(data("dense.toml")).unwrap();
    let mut terrain = world.terrain();
    let mut expected = 0.0;
    let mut none = 1.0;
    for at in Rect::new(-400, -200, 200, 400)
        .unwrap()
        .coords()
        .filter(|at| at.distance(Coord::new(-100, 90)) <= 250.0)
    {
        // Level 5 or more is a roll below 400,000, and cannot be in nebula. Tundra is space with a low biomebase.
        let is_tundra =
            (14..16).contains(&terrain.perlin.at(at).floor()) && terrain.biomebase.at(at).floor() < 15;
        let chance = f64::from(is_tundra) * 400_000.0 / f64::from(1 << 24) / 256.0 / 16.0;
        (expected, none) = (expected + chance, none * (1.0 - chance));
    }
    let odds =
        sandbox.json("odds @dense.toml --near -100,90 --within 250 --level 5.. --biome tundra --bonus range");
    assert!(
        expected > 0.01 && (number(&odds["expected"]) / expected - 1.0).abs() < 1e-6,
        "{odds} against {expected}"
    );
    assert!((number(&odds["probability"]) - (1.0 - none)).abs() < 1e-6);
}

#[test]
fn odds_predict_what_a_scan_finds_under_every_rule_set() {
    let sandbox = Sandbox::new();
    let thresholds = "PLANET_LEVEL_THRESHOLDS=[6000000,4194292,1048561,262128,65520,16368,4080,1008,240,48]";
    for (number_of_map, (world, center)) in [
        ("round5", "0,6000"),
        (&format!("arena --set {thresholds}"), "0,0"),
        ("ares-v0.1.5", "56250,0"),
        ("punk-r1", "0,37500"),
    ]
    .into_iter()
    .enumerate()
    {
        let map = format!("{number_of_map}.dfmap");
        let area = format!("--near {center} --within 300");
        sandbox.ok(&format!(
            "scan {world} --set MIMC_ROUNDS=5 --set PLANET_RARITY=20 -o {map} --center {center} --radius 300"
        ));
        for filter in [
            "",
            "--level 0",
            "--level 2.. --type asteroid-field",
            "--bonus space-junk",
            "--space nebula --level 1",
        ] {
            let expected = number(&sandbox.json(&format!("odds {map} {area} {filter}"))["expected"]);
            let found = sandbox.ok(&format!("planets {map} {area} {filter} --format csv")).lines().count()
                as f64
                - 1.0;
            assert!(
                (found - expected).abs() <= 4.0 * expected.sqrt(),
                "{world} {filter}: found {found}, expected {expected}"
            );
        }
    }
    assert_eq!(
        sandbox.json("odds round3 --near 0,0 --within 5 --level 9")["probability"],
        1.0,
        "its placed planet is certain"
    );
}

#[test]
fn keys_are_ranked_by_their_spawn_area() {
    let sandbox = Sandbox::new();
    let trials = sandbox.json("keys round5 --world-radius 5000 --try 24");
    assert!(
        list(&trials).len() == 24
            && list(&trials).is_sorted_by(|a, b| number(&a["score"]) >= number(&b["score"]))
    );
    for trial in [&trials[0], &trials[7], &trials[23]] {
        let world = World::preset("round5")
            .unwrap()
            .with("WORLD_RADIUS", "5000")
            .unwrap()
            .with("SPACETYPE_KEY", &trial["SPACETYPE_KEY"].to_string())
            .unwrap();
        let mut terrain = world.terrain();
        let grid = Rect::new(-500, -500, 500, 500).unwrap().coords();
        let spawn = grid
            .filter(|at| SpawnCheck::Both.allows(&world, terrain.site(Coord::new(10 * at.x, 10 * at.y))))
            .count();
        assert!(
            (spawn as f64 / (std::f64::consts::PI * 250_000.0) - number(&trial["spawn_share"])).abs() < 0.003,
            "{trial}"
        );
    }
    assert_eq!(trials[23]["spawn_share"], 0.0);
    assert!(sandbox.ok("keys round5 --world-radius 5000 --try 24").starts_with(&format!(
        "Paste this under [initializers]:\n\nSPACETYPE_KEY = {}\n",
        trials[0]["SPACETYPE_KEY"]
    )));
}
