//! Dark Forest Aztec, compared with its own client and contracts. Also how `originId` proves a world's hash,
//! and worlds that have layers.

use crate::{forks::assert_matches, support::*};
use dfmap::{
    Coord, PlanetType, Stats, World,
    internal::{
        hash::Mimc,
        sim::engine::physics::{self, Holder},
        world::{Energy, Seconds, rules::EnergyRules},
    },
};
use num_bigint::BigUint;
use serde_json::{Value, json};

/// A sandbox with `dump.json`, the console dump of a dense world.
fn dense() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("dump.json", vector("aztec.json")["variants"][0]["constants"].to_string());
    sandbox
}

#[test]
fn the_preset_and_a_console_dump_match_the_game() {
    let sandbox = Sandbox::new();
    let vectors = vector("aztec.json");
    sandbox.write("dump.json", vectors["constants"].to_string());
    assert_matches(&sandbox, "aztec", &vectors);
    assert_matches(&sandbox, "dump.json", &vectors);
    sandbox.says("info aztec", 0, &["no live season has confirmed"]);
    assert_eq!(sandbox.json("info @cases/hash-aztec-dump.json")["rules"], "aztec");
}

#[test]
fn a_dense_world_matches_the_game() {
    let sandbox = dense();
    let mut variant = vector("aztec.json")["variants"][0].clone();
    let [x, y, x1, y1] = [0, 1, 2, 3].map(|index| number(&variant["rect"][index]));
    let mut planets = list(&variant["planets"]).to_vec();
    planets.sort_by_key(coord);
    variant["regions"] = json!([{"x": x, "y": y, "width": x1 - x, "height": y1 - y, "planets": planets}]);
    assert_matches(&sandbox, "dump.json", &variant);
}

#[test]
fn moves_and_growth_match_the_contract() {
    let moves = &vector("aztec.json")["moves"];
    let world = World::preset("aztec").unwrap();
    for case in nonempty(&moves["sends"]) {
        let mut stats = Stats::default();
        stats.energy_cap = whole(&case["cap"]);
        stats.range = whole(&case["range"]);
        let travel = world.travel(whole(&case["distance"]), whole(&case["speed"]), PlanetType::Planet);
        assert_eq!(travel.time.0, case["seconds"], "{case}");
        for (rules, field) in [(EnergyRules::Linear, "arrives"), (EnergyRules::OlderLinear, "arrives_older")]
        {
            let decay = physics::decay(rules, &stats, travel.distance);
            assert_eq!(
                physics::arriving(rules, &stats, decay, Energy(whole(&case["sent"]))).0,
                case[field],
                "{case}"
            );
        }
    }
    for case in nonempty(&moves["arrivals"]) {
        let mut stats = Stats::default();
        [stats.energy_cap, stats.energy_growth, stats.defense] =
            ["cap", "growth", "defense"].map(|name| whole(&case[name]));
        let kind = if case["quasar"] == true { PlanetType::Quasar } else { PlanetType::Planet };
        let holder = match case["owner"].as_str().unwrap() {
            "nobody" => Holder::Nobody,
            "sender" => Holder::Sender,
            _ => Holder::Opponent,
        };
        let mut energy = Energy(whole(&case["energy"]));
        if holder != Holder::Nobody {
            energy =
                physics::grown(EnergyRules::Linear, &stats, kind, energy, Seconds(whole(&case["seconds"])));
            assert_eq!(energy.0, case["grown"], "{case}");
        }
        let after = physics::after_arrival(
            EnergyRules::Linear,
            &stats,
            kind,
            holder,
            energy,
            Energy(whole(&case["arriving"])),
        );
        assert_eq!(
            after,
            (Energy(whole(&case["energy_after"])), case["owner"] != case["owner_after"]),
            "{case}"
        );
    }
}

#[test]
fn every_command_works() {
    let sandbox = dense();
    let explored = sandbox.json("explore dump.json --all --name a --horizon 10m");
    let homes = list(&explored["homes"]);
    let home = &homes[0];
    assert_eq!(sandbox.json(&format!("land dump.json {}", pair(&home["search_center"])))["id"], home["id"]);
    assert!(nonempty(&sandbox.json("planets maps/a.dfmap")).iter().all(|planet| planet["space_junk"] == 0));
    let duel =
        sandbox.json(&format!("duel maps/a.dfmap {} {} --runs 4 --horizon 10m", pair(home), pair(&homes[1])));
    assert_eq!(list(&duel["homes"]).len(), 2);

    let planets = number(&sandbox.json("info maps/a.dfmap")["planets"]);
    assert!((number(&sandbox.json("odds dump.json")["expected"]) / planets - 1.0).abs() < 0.25);
    assert!(number(&sandbox.json("keys dump.json --try 2")[0]["spawn_share"]) > 0.0);
    sandbox.ok("export maps/a.dfmap -o game.json");
    assert_eq!(number(&sandbox.json("import b.dfmap game.json --world dump.json")["planets"]), planets);
    assert_eq!(sandbox.json("verify b.dfmap --rescan")["missing"], 0);
    for shard in 0..2 {
        sandbox.ok(&format!("scan dump.json --shard {shard}/2 -o {shard}.dfmap"));
    }
    assert_eq!(number(&sandbox.json("import c.dfmap 0.dfmap 1.dfmap")["planets"]), planets);
}

/// A dump of a world with this key, whose client reports this id for (0, 0).
fn dump_with_id(mut dump: Value, key: u64, id: &str) -> Sandbox {
    dump["PLANETHASH_KEY"] = key.into();
    dump["originId"] = BigUint::parse_bytes(id.as_bytes(), 16).unwrap().to_string().into();
    let sandbox = Sandbox::new();
    sandbox.write("dump.json", dump.to_string());
    sandbox
}

#[test]
fn an_origin_id_chooses_the_hash_whatever_the_other_signs_say() {
    let vectors = vector("aztec.json");
    let poseidon2 = vectors["hashes"][0]["hash"].as_str().unwrap().to_owned();
    let mimc = |rounds| Mimc::new(6279, rounds).id(Coord::ORIGIN).to_string();
    let [aztec, official, arena] =
        [&vectors["constants"], &vector("chain-a.json")["dump"], &vector("arena.json")["constants"]]
            .map(Value::clone);
    for (dump, id, flags, rules, hash) in [
        (&official, &poseidon2, "", "aztec", "Poseidon2"),
        (&aztec, &poseidon2, "--rules official", "aztec", "Poseidon2"),
        (&aztec, &mimc(220), "", "official", "MiMC with 220 rounds"),
        (&arena, &mimc(220), "", "arena", "MiMC with 220 rounds"),
        (&arena, &mimc(5), "--set MIMC_ROUNDS=220", "arena", "MiMC with 5 rounds"),
    ] {
        let sandbox = dump_with_id(dump.clone(), 6279, id);
        sandbox.ok(&format!("scan dump.json --world-radius 9000 {flags} --radius 0 -o m.dfmap"));
        let info = sandbox.json("info m.dfmap");
        assert_eq!(json!([info["rules"], info["hash"], info["hash_proved"]]), json!([rules, hash, true]));
        assert!(sandbox.ok("info m.dfmap").contains("proved by originId"));

        let changed = sandbox.json("info dump.json --world-radius 9000 --set PLANETHASH_KEY=1");
        assert_eq!(json!([changed["hash"], changed["hash_proved"]]), json!([hash, false]));
    }
    assert!(Sandbox::new().ok("info round5").contains("inferred"));

    let sandbox = dump_with_id(aztec, 6280, &poseidon2);
    sandbox.says("explore dump.json", 1, &["originId", "any known hash"]);
    assert_eq!(sandbox.files(), ["dump.json"]);
}

#[test]
fn a_layer_is_a_world_of_its_own_with_the_same_terrain() {
    let sandbox = Sandbox::new();
    let layer = |z: u32| format!("@dense.toml --set DEPTH=3 --set LAYER={z}");
    let flat = World::from_file(data("dense.toml")).unwrap();
    for z in [0, 2] {
        sandbox.ok(&format!("scan {} --rect -32,-32,32,32 -o {z}.dfmap", layer(z)));
        let planets = sandbox.json(&format!("planets {z}.dfmap --rect -32,-32,32,32"));
        assert!(list(&planets).len() > 4);
        for planet in nonempty(&planets) {
            let at = coord(planet);
            let sponge = Mimc::new(7001, 220).sponge(&[z.into(), at.x.into(), at.y.into()]);
            assert_eq!(planet["id"], dfmap::LocationId::from(sponge).to_string());
            assert_eq!(planet["perlin"], flat.terrain().site(at).perlin);
        }
    }
    sandbox.says(&format!("scan {} -o 0.dfmap", layer(2)), 1, &["another universe", "LAYER is 0, not 2"]);
    sandbox.says("scan @dense.toml -o 0.dfmap", 1, &["another universe"]);
    sandbox.says(&format!("info {}", layer(3)), 1, &["LAYER is 3", "from 0 to 2"]);
    sandbox.says("info round5 --set LAYER=1", 1, &["without DEPTH"]);
    sandbox.says("info aztec --set DEPTH=2", 1, &["Poseidon2"]);
}

#[test]
fn info_says_how_secret_a_world_is() {
    let sandbox = Sandbox::new();
    let world = "round5 --world-radius 30000 --set DEPTH=10000 --set PLANET_RARITY=10000";
    let info = sandbox.json(&format!("info {world} --rate 60M"));
    assert_eq!((number(&info["expected_planets"]) / 1e7).round(), 283.0);
    assert_eq!(number(&info["reveal_seconds"]).round(), 471_239.0);
    assert!(sandbox.ok(&format!("info {world} --rate 60M")).contains("5 days"));
    assert_eq!(sandbox.json("info round5")["expected_planets"], 37_699.0);
}
