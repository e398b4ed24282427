//! Arena, Ares and Punk, compared with their own clients and contracts.

use crate::{spawn::assert_landings, support::*};
use dfmap::{
    World,
    internal::spawn::{SpawnCheck, is_provable},
};
use serde_json::{Value, json};

/// Checks a world against a fork's vectors. `config` is a preset's name or a file in `sandbox`.
pub fn assert_matches(sandbox: &Sandbox, config: &str, vectors: &Value) {
    let base = World::preset(config).or_else(|_| World::from_file(sandbox.path(config))).unwrap();
    let with = |set: &Value| {
        let keys = [("PLANET_RARITY", "rarity"), ("INNER_RADIUS", "inner_radius")]
            .into_iter()
            .filter(|(_, field)| set.get(field).is_some());
        keys.fold(base.clone(), |world, (key, field)| world.with(key, &set[field].to_string()).unwrap())
    };
    let world = with(vectors);
    assert_eq!(world.radius(), vectors["radius"]);
    for expected in nonempty(&vectors["planets"]) {
        let planet = world.planet_at(coord(expected)).unwrap();
        let stats = world.stats(&planet);
        let display = |thousandths: u64| thousandths as f64 / 1000.0;
        let facts = json!([
            planet.id,
            planet.perlin,
            planet.biomebase,
            planet.space,
            planet.biome,
            planet.level,
            planet.kind
        ]);
        assert_eq!(facts, json!(fields(&json!([expected]), &FACTS[2..9])[0]), "{config}");
        let bonuses = ["energy-cap", "energy-growth", "range", "speed", "defense", "space-junk"].into_iter();
        assert_eq!(
            json!(bonuses.filter(|name| planet.has(name.parse().unwrap())).collect::<Vec<_>>()),
            expected["bonuses"]
        );
        let names = [
            "energy_cap",
            "energy_growth",
            "silver_cap",
            "silver_growth",
            "pirates",
            "range",
            "speed",
            "defense",
        ];
        let thousandths =
            [stats.energy_cap, stats.energy_growth, stats.silver_cap, stats.silver_growth, stats.pirates]
                .map(display);
        let ours =
            [&thousandths[..], &[stats.range, stats.speed, stats.defense].map(|stat| stat as f64)].concat();
        assert_eq!(ours, names.map(|name| number(&expected[name])), "{config}: {expected}");
        // Aztec's vectors count a home that fails the proof as one that the contract refuses.
        let passes_proof = is_provable(planet.at) || expected["client"]["spawnable"] != true;
        assert_eq!(
            SpawnCheck::Contract.accepts(&world, &planet) && passes_proof,
            expected["spawnable"],
            "{config}: {expected}"
        );
        assert_eq!(
            SpawnCheck::Client.accepts(&world, &planet),
            *expected
                .get("client_stops")
                .or(expected["client"].get("spawnable"))
                .unwrap_or(&expected["spawnable"]),
            "{config}: {expected}"
        );
    }

    for region in nonempty(&vectors["regions"]) {
        let corner = coord(region);
        let map = format!("{config}.dfmap");
        let rect = format!(
            "--rect {},{},{}",
            pair(region),
            corner.x + number(&region["width"]) as i32,
            corner.y + number(&region["height"]) as i32
        );
        sandbox.ok(&format!("scan {config} --set PLANET_RARITY={} -o {map} {rect}", vectors["rarity"]));
        let found: Value = list(&sandbox.json(&format!("planets {map} {rect}")))
            .iter()
            .filter(|planet| planet["origin"] == "mined")
            .cloned()
            .collect();
        assert_eq!(fields(&found, &FACTS[..3]), fields(&region["planets"], &FACTS[..3]), "{config}");
    }
    assert_landings(&world, None, &vectors["landings"]);
    for set in vectors.get("more_landings").map_or(&[][..], list) {
        assert_landings(&with(set), None, &set["landings"]);
    }
}

#[test]
fn presets_and_console_dumps_match_each_fork() {
    let sandbox = Sandbox::new();
    for (rules, preset) in [("arena", "arena"), ("ares", "ares-v0.1.5"), ("punk", "punk-r1")] {
        let vectors = vector(&format!("{rules}.json"));
        let dump = format!("{rules}-dump.json");
        sandbox.write(&dump, vectors["constants"].to_string());
        assert_eq!(sandbox.json(&format!("info {dump}"))["rules"], rules);
        assert_matches(&sandbox, preset, &vectors);
        assert_matches(&sandbox, &dump, &vectors);
    }
}

#[test]
fn arenas_modifiers_apply_once() {
    let sandbox = Sandbox::new();
    let variant = &vector("arena.json")["variants"][0];
    for form in ["config", "constants"] {
        sandbox.write(form, variant[form].to_string());
        assert_matches(&sandbox, form, variant);
    }
}

#[test]
fn links_that_a_client_would_mishandle_are_explained() {
    let sandbox = Sandbox::new();
    sandbox.says("land punk-r1 0,80000", 1, &["ignores a link with a zero"]);
    sandbox.says(
        "land punk-r1 60720,34830 --inner-radius 0 --set PLANET_RARITY=16",
        0,
        &["the contract refuses it"],
    );
    let thresholds = "PLANET_LEVEL_THRESHOLDS=[4194293,4194292,1048561,262128,65520,16368,4080,1008,240,48]";
    sandbox.says(&format!("land arena 8,8 --set {thresholds}"), 1, &["no planet of level 0"]);
}

#[test]
fn only_homes_that_client_and_contract_both_accept_are_recommended() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan punk-r1 --inner-radius 0 --set PLANET_RARITY=64 --set MIMC_ROUNDS=5 -o m.dfmap --center 65100,37300 --radius 250");
    let homes = sandbox.json("spawn m.dfmap --all --horizon 2m");
    assert!(list(&homes).iter().any(|home| home["score"].is_number()));
    assert!(list(&homes).iter().all(|home| coord(home).distance(dfmap::Coord::ORIGIN) >= 75_000.0));
}

#[test]
fn with_manual_spawn_the_homes_are_the_placed_planets() {
    let sandbox = Sandbox::new();
    let mut config = sandbox.json("info arena --world-radius 2000 --set MANUAL_SPAWN=true --set INIT_PERLIN_MIN=0 --set INIT_PERLIN_MAX=32");
    let planet = |x: &str, spawn: bool| json!({"x": x, "y": "100", "level": 3, "planetType": 0, "isSpawnPlanet": spawn, "isTargetPlanet": !spawn});
    let minus_700 = "21888242871839275222246405745257275088548364400416034343698204186575808494917";
    config["INIT_PLANETS"] =
        json!([planet("700", true), planet(minus_700, true), planet("0", false), planet("5000", true)]);
    sandbox.write("lobby.json", config.to_string());

    let mut homes = fields(
        &sandbox.json("explore lobby.json --all --name lobby")["homes"],
        &["x", "search_center", "link"],
    );
    homes.sort_by_key(|home| home[0].as_i64());
    assert_eq!(json!(homes), json!([[-700, null, null], [700, null, null]]));
    let short = sandbox.json("opening maps/lobby.dfmap 700,100 --horizon 1s");
    assert!(number(&short["score"]) >= 0.99 * 6000.0, "it starts nearly full");
    sandbox.says("land lobby.json 8,8", 1, &["MANUAL_SPAWN"]);

    let early = World::preset("arena")
        .unwrap()
        .with("MIMC_ROUNDS", "220")
        .unwrap()
        .with("PLANET_RARITY", "1")
        .unwrap();
    config["INIT_PLANETS"][0]["location"] = json!(early.planet_at(dfmap::Coord::new(700, 100)).unwrap().id);
    sandbox.write("early.json", config.to_string());
    sandbox.says("info early.json", 1, &["--set MIMC_ROUNDS=220"]);
}
