//! The reference, compared with the game's client and contracts.

use crate::support::*;
use dfmap::{
    Coord, LocationId, World,
    internal::hash::{Fr, KeyedHash, Mimc, Perlin, Poseidon2},
};
use num_bigint::BigUint;
use serde_json::{Value, json};

#[test]
fn mimc_matches_the_client() {
    for case in nonempty(&vector("hashes.json")["mimc"]) {
        let mimc = Mimc::new(case["key"].as_u64().unwrap(), 220);
        assert_eq!(mimc.id(coord(case)).to_string(), case["hash"], "{case}");
    }
}

#[test]
fn a_layers_ids_are_the_sponge_of_z_x_and_y() {
    let flat = Mimc::new(115, 220);
    for z in [0, 1, u32::MAX] {
        let hash = KeyedHash::from(Mimc::new(7, 220).in_layer(z)).with_key(115);
        let mut cached = hash.cached();
        for (x, y) in [(0, 0), (0, -9), (-4, -9), (0, 3)] {
            let expected = LocationId::from(flat.sponge(&[z.into(), x.into(), y.into()]));
            assert_eq!(hash.id(Coord::new(x, y)), expected);
            assert_eq!(cached.id(Coord::new(x, y)), expected);
        }
        assert_eq!(hash.for_noise(116), KeyedHash::from(flat).for_noise(116));
    }
}

fn elements(hex_numbers: &Value) -> Vec<Fr> {
    let parse = |text: &Value| BigUint::parse_bytes(text.as_str().unwrap().as_bytes(), 16).unwrap().into();
    list(hex_numbers).iter().map(parse).collect()
}

#[test]
fn poseidon2_matches_aztecs_library_and_client() {
    let expected = vector("poseidon2.json");
    assert_eq!(Poseidon2::DIAGONAL.to_vec(), elements(&expected["diagonal"]));
    assert_eq!(Vec::from_iter(Poseidon2::constants().in_order()), elements(&expected["round_constants"]));
    for case in nonempty(&expected["permutations"]) {
        let input = elements(&case["input"]).try_into().unwrap();
        assert_eq!(Poseidon2::permute(input).to_vec(), elements(&case["output"]));
    }
    for case in nonempty(&expected["hashes"]) {
        let poseidon2 = Poseidon2::new(case["key"].as_u64().unwrap());
        assert_eq!(poseidon2.id(coord(case)).to_string(), case["hash"], "{case}");
    }
}

#[test]
fn perlin_matches_the_client() {
    let files: [(&str, KeyedHash); 2] =
        [("hashes.json", Mimc::new(0, 220).into()), ("poseidon2.json", Poseidon2::new(0).into())];
    for (file, location_hash) in files {
        for case in nonempty(&vector(file)["perlin"]) {
            let perlin = Perlin {
                hash: location_hash.for_noise(case["key"].as_u64().unwrap()),
                scale: number(&case["scale"]) as u32,
                mirror_x: case["mirror_x"] == true,
                mirror_y: case["mirror_y"] == true,
            };
            let noise = perlin.sampler().at(coord(case));
            assert_eq!(noise.floor(), case["floored"], "{case}");
            assert_eq!(f64::from(noise.hundredths()) / 100.0, number(&case["hundredths"]), "{case}");
        }
    }
}

#[test]
fn scans_find_exactly_the_clients_planets() {
    let sandbox = Sandbox::dense();
    sandbox.ok("scan round5 -o round5.dfmap --rect -1024,-1024,1024,1024");
    sandbox.ok("scan @corner.toml -o corner.dfmap --rect 2147483584,-2147483648,2147483648,-2147483584");
    for name in ["round5", "dense", "corner"] {
        let found = sandbox.json(&format!("planets {name}.dfmap"));
        let expected = vector(&format!("{name}.json"));
        assert_eq!(fields(&found, &FACTS), fields(&expected["planets"], &FACTS), "{name}");
    }
}

fn assert_stats(world: &World, cases: &Value) {
    for case in nonempty(cases) {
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
    let moves = vector("moves.json");
    let b = world_from(&vector("chain-b.json")["initializers"]);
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
