//! The reference against the game's client and contracts.

use crate::support::*;
use dfmap::{
    Coord, World,
    internal::hash::{Mimc, Perlin},
};
use serde_json::{Value, json};

#[test]
fn mimc_matches_the_client() {
    for case in list(&vector("hashes.json")["mimc"]) {
        let mimc = Mimc::new(case["key"].as_u64().unwrap(), 220);
        assert_eq!(mimc.id(coord(case)).to_string(), case["hash"], "{case}");
    }
}

#[test]
fn perlin_matches_the_client() {
    for case in list(&vector("hashes.json")["perlin"]) {
        let (key, scale) = (case["key"].as_u64().unwrap(), number(&case["scale"]) as u32);
        let noise =
            Perlin { key, scale, mirror_x: case["mirror_x"] == true, mirror_y: case["mirror_y"] == true }
                .sampler()
                .at(coord(case));
        assert_eq!(noise.floor(), case["floored"], "{case}");
        assert_eq!(f64::from(noise.hundredths()) / 100.0, number(&case["hundredths"]), "{case}");
    }
}

#[test]
fn scans_find_exactly_the_clients_planets() {
    let sandbox = Sandbox::dense();
    sandbox.ok("scan round5 -o round5.dfmap --rect -1024,-1024,1024,1024");
    sandbox.ok("scan @corner.toml -o corner.dfmap --rect 2147483584,-2147483648,2147483648,-2147483584");
    for name in ["round5", "dense", "corner"] {
        let (found, expected) =
            (sandbox.json(&format!("planets {name}.dfmap")), vector(&format!("{name}.json")));
        assert_eq!(fields(&found, &FACTS), fields(&expected["planets"], &FACTS), "{name}");
    }
}

fn assert_stats(world: &World, cases: &Value) {
    for case in list(cases) {
        let id = case["id"].as_str().unwrap().parse().unwrap();
        let planet = world.derive(Coord::ORIGIN, id, number(&case["perlin"]) as u8, 0);
        let stats = world.stats(&planet);
        let ours = json!({
            "range": stats.range, "speed": stats.speed, "defense": stats.defense, "population": stats.pirates,
            "populationCap": stats.energy_cap, "populationGrowth": stats.energy_growth, "silverCap": stats.silver_cap,
            "silverGrowth": stats.silver_growth, "silver": stats.silver, "planetLevel": planet.level,
            "planetType": planet.kind as u8, "spaceType": planet.space as u8, "spaceJunk": stats.junk,
        });
        assert_eq!(ours, case["contract"], "{id}");
    }
}

#[test]
fn stats_match_the_contract() {
    let (moves, b) = (vector("moves.json"), world_from(&vector("chain-b.json")["initializers"]));
    assert_stats(&World::preset("round5").unwrap(), &moves["a"]["planets"]);
    assert_stats(&b, &moves["b"]["planets"]);
    for (factor, cases) in moves["b_with_other_TIME_FACTOR_HUNDREDTHS"].as_object().unwrap() {
        assert_stats(&b.with("TIME_FACTOR_HUNDREDTHS", factor).unwrap(), cases);
    }
}

#[test]
fn early_rounds_have_their_own_radii_and_quasars() {
    // A level 3 quasar in deep space: its speed and pirates, with round 4's time factor of 6.
    let id = "0000000002000000001f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f".parse().unwrap();
    for (name, radius, speed, pirates) in [
        ("round1", 46230, 56, 13_500_000),
        ("round2", 46230, 56, 13_500_000),
        ("round3", 304514, 112, 6_750_000),
        ("round4", 46230, 672, 6_750_000),
        ("round5", 12000, 56, 6_750_000),
    ] {
        let world = World::preset(name).unwrap();
        let stats = world.stats(&world.derive(Coord::ORIGIN, id, 16, 0));
        assert_eq!((world.radius(), stats.speed, stats.pirates), (radius, speed, pirates), "{name}");
    }
}

#[test]
fn the_radius_follows_the_players() {
    let sandbox = Sandbox::new();
    let radius = |line: &str| sandbox.json(&format!("info {line}"))["world_radius"].clone();
    // floor(sqrt(T * 256 * rarity / 3.14)), with T = 20 * 100, max(1600, 20 * 100) and 1600 + 40 * 100.
    assert_eq!(
        [radius("round5 --joined 100"), radius("round1 --joined 100"), radius("round4 --joined 100")],
        [44234, 51686, 86488]
    );
    assert_eq!(
        [
            radius("round5 --joined 3"),
            radius("@dense.toml --joined 1000"),
            radius("round5 --world-radius 77")
        ],
        [12000, 500, 77]
    );
}
