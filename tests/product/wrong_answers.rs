//! Worlds and questions on which it is easy to be confidently wrong.

use crate::support::*;
use dfmap::{Coord, World};
use serde_json::{Value, json};
use std::fs;

#[test]
fn in_a_shrinking_world_homes_lie_in_its_ring() {
    let sandbox = Sandbox::new();
    for (flags, ring) in [
        ("", 200.0..300.0),
        ("--world-radius 300 --set DISC_LOWER_BOUND=80 --set DISC_UPPER_BOUND=90", 240.0..270.0),
    ] {
        sandbox.ok(&format!("scan @cases/ring-default.toml {flags} -o m.dfmap"));
        let homes = sandbox.json("spawn m.dfmap --all --horizon 5m");
        let plain = sandbox.json("planets m.dfmap --level 0 --type planet");
        let in_ring = |planet: &&Value| ring.contains(&coord(planet).distance(Coord::ORIGIN));
        assert!(nonempty(&homes).iter().all(|home| in_ring(&home)));
        assert_eq!(list(&homes).len(), list(&plain).iter().filter(in_ring).count());
        assert!(in_ring(&&sandbox.json("land m.dfmap 8,8")["home"]));
    }
    sandbox.says("info @cases/ring-default.toml", 0, &["shrinks", "--world-radius"]);
}

#[test]
fn early_arena_hashes_with_220_rounds_and_a_saved_map_keeps_its_own() {
    let sandbox = Sandbox::new();
    sandbox.says("scan @cases/hash-early-arena.toml -o new.dfmap", 0, &["220 rounds", "--set MIMC_ROUNDS=5"]);
    assert_eq!(sandbox.json("info new.dfmap")["planets"], 501);
    sandbox.ok("scan @cases/hash-early-arena.toml --set MIMC_ROUNDS=5 -o old.dfmap");
    sandbox.ok("scan old.dfmap");
    assert_eq!(
        json!(fields(&json!([sandbox.json("info old.dfmap")]), &["MIMC_ROUNDS", "planets"])),
        json!([[5, 486]])
    );
}

#[test]
fn a_null_or_a_dotted_number_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.says("explore @cases/null-radius.json", 1, &["WORLD_RADIUS_MIN is null"]);
    sandbox.says("info @cases/dotted.toml", 1, &["PLANET_RARITY", "12.000"]);
    sandbox.write(
        "bare",
        "PLANETHASH_KEY = 1\nSPACETYPE_KEY = 2\nBIOMEBASE_KEY = 3\nPLANET_RARITY = 99\nINIT_PERLIN_MAX = 30",
    );
    for command in ["scan bare --radius 0", "explore bare --time 10ms"] {
        let said = sandbox.says(command, 0, &["PERLIN_LENGTH_SCALE", "WORLD_RADIUS_MIN", "INIT_PERLIN_MIN"]);
        assert!(!said.contains("PLANET_RARITY") && !said.contains("SPACE_JUNK"), "{said}");
    }
}

#[test]
fn a_client_that_ignores_links_gets_none() {
    let sandbox = Sandbox::new();
    sandbox.says("land ares-v0.1.2 69011,88847", 1, &["ignores links"]);
    sandbox.ok("scan ares-v0.1.2 --set MIMC_ROUNDS=5 --set PLANET_RARITY=400 --set INIT_PERLIN_MIN=1 --set INIT_PERLIN_MAX=31 --center 0,120000 --radius 300 -o m.dfmap");
    sandbox.says("spawn m.dfmap --horizon 5m", 0, &["ignores links"]);
    let homes = sandbox.json("spawn m.dfmap --horizon 5m");
    assert!(
        !list(&homes).is_empty()
            && list(&homes).iter().all(|home| home["link"].is_null() && home["score"].is_number())
    );
}

#[test]
fn under_punk_an_opening_takes_on_each_planets_junk_before_it_sends() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan punk-r1 --set MIMC_ROUNDS=5 --center 0,80000 --radius 1500 -o m.dfmap");
    let home = &sandbox.json("spawn m.dfmap --top 1 --horizon 30m")[0];
    let opening = sandbox.json(&format!("opening m.dfmap {}", pair(home)));
    let taken = list(&opening["junk_taken"]);
    assert_eq!(
        taken[0],
        json!({"time": 0, "at": coord(home), "junk": 50, "needs": {"energy": 0, "silver": 0}})
    );
    assert!(taken.len() > 3 && taken.iter().map(|step| number(&step["junk"])).sum::<f64>() <= 1000.0);
    for made in nonempty(&opening["moves"]) {
        let step = taken.iter().find(|step| step["at"] == made["from"]).unwrap();
        assert!(number(&step["time"]) + 10.0 <= number(&made["time"]));
    }
    assert!(sandbox.ok(&format!("opening m.dfmap {} --moves", pair(home))).contains("take on its 50 junk"));
}

#[test]
fn a_new_key_keeps_the_version() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("keys ares-v0.1.1 --try 2").contains("--set RULES_VERSION=ares-v0.1.1"));
    for preset in ["round1", "round3", "ares-v0.1.1", "ares-v0.1.2", "mud-v0.1.2"] {
        sandbox.ok(&format!(
            "scan {preset} --set SPACETYPE_KEY=5 --set PLANETHASH_KEY=6 --radius 0 -o {preset}.dfmap"
        ));
        let version = &sandbox.json(&format!("info {preset}"))["RULES_VERSION"];
        assert!(version.is_string(), "{preset}");
        assert_eq!(sandbox.json(&format!("info {preset}.dfmap"))["RULES_VERSION"], *version);
    }
    let radius = |world: World| world.with("PLAYERS_JOINED", "50").unwrap().radius();
    assert_eq!(radius(World::preset("round1").unwrap().with("BIOMEBASE_KEY", "1").unwrap()), 46_230);
}

#[test]
fn what_lies_outside_the_world_does_not_count_as_unscanned() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @dense.toml --set MIMC_ROUNDS=5 -o m.dfmap");
    assert_eq!(sandbox.run("planets m.dfmap --near 490,0 --within 200", 0).1, "");
    sandbox.says("planets m.dfmap --near 2000,0 --within 200", 0, &["outside the world"]);
    sandbox.ok("scan @dense.toml --set MIMC_ROUNDS=5 -o half.dfmap --rect -512,0,512,512");
    sandbox.says("planets half.dfmap --near 490,0 --within 200", 0, &["only 5", "% of that region"]);
}

#[test]
fn versions_before_round_5_have_no_space_junk_bonus() {
    let sandbox = Sandbox::new();
    for (world, has_it) in [("round4", false), ("@cases/refused-shrink-flag.toml", false), ("round5", true)] {
        sandbox
            .ok(&format!("scan {world} --set MIMC_ROUNDS=5 --set PLANET_RARITY=16 --radius 60 -o m.dfmap"));
        assert_eq!(sandbox.ok("planets m.dfmap").contains("space-junk"), has_it, "{world}");
        assert_eq!(
            number(&sandbox.json("odds m.dfmap --radius 60 --bonus space-junk")["expected"]) > 0.0,
            has_it
        );
        if !has_it {
            // dfmap 0.1.0 stored that bonus anyway, and its maps must still read, verify and export
            // correctly.
            sandbox
                .sql("m.dfmap", "UPDATE planet SET bonuses = bonuses | 32 WHERE substr(id, 15, 1) < x'10'");
            assert!(!sandbox.ok("planets m.dfmap").contains("space-junk"));
            sandbox.ok("verify m.dfmap");
            sandbox.ok("export m.dfmap -o m.json");
        }
        fs::remove_file(sandbox.path("m.dfmap")).unwrap();
    }
}

#[test]
fn no_command_answers_from_a_block_that_is_damaged() {
    let home = pair(&Sandbox::dense().json("spawn dense.dfmap --top 1")[0]);
    for (damage, symptom) in [
        (format!("DELETE FROM planet WHERE (x, y) = ({home})"), "planets are lost between"),
        ("DELETE FROM planet".into(), "planets are lost between"),
        (format!("UPDATE planet SET level = 1 WHERE (x, y) = ({home})"), "is wrong"),
    ] {
        let sandbox = Sandbox::dense();
        sandbox.sql("dense.dfmap", &damage);
        let land = format!("land dense.dfmap {home}");
        for line in ["planets dense.dfmap", "spawn dense.dfmap", "render dense.dfmap -o m.png --top 0", &land]
        {
            sandbox.says(line, 1, &["the map is damaged", symptom, "--rescan --repair"]);
        }
    }
}

#[test]
fn reasons_name_what_the_opening_uses() {
    let sandbox = Sandbox::dense();
    let homes = sandbox.json("spawn dense.dfmap --top 25 --apart 30");
    let large = sandbox.json("planets dense.dfmap --level 3..");
    for home in nonempty(&homes) {
        let cited = coord(&home["facts"]["nearest_level_3"]["at"]);
        assert_ne!(list(&large).iter().find(|planet| coord(planet) == cited).unwrap()["type"], "quasar");
        let opening = sandbox.json(&format!("opening dense.dfmap {}", pair(home)));
        assert!(captured(&opening).contains(&cited));
    }
    let hurried = sandbox.json("spawn dense.dfmap --top 1 --horizon 5m");
    assert_eq!(hurried[0]["facts"]["nearest_level_3"]["captured"], false, "{hurried}");
    // These thresholds leave no deep space, so dead space comes right after ordinary space.
    sandbox.ok("scan @dense.toml --set MIMC_ROUNDS=5 --set PERLIN_THRESHOLD_3=16 -o dead.dfmap");
    let table = sandbox.ok("spawn dead.dfmap --horizon 20m");
    assert!(table.contains("dead space") && !table.contains("deep space"), "{table}");
}

#[test]
fn a_lone_placed_spawn_is_described_without_nonsense() {
    let sandbox = Sandbox::new();
    let table = sandbox.ok("explore @cases/words-one-spawn.json --all");
    assert!(table.contains("(0, 200)"));
    for nonsense in ["percentile", " 0 away", "next home", "link\n"] {
        assert!(!table.contains(nonsense), "{table}");
    }
    sandbox.says("explore @cases/words-no-spawn.json", 1, &["places no spawn planet"]);
    sandbox.says("explore @cases/words-one-spawn.json --world-radius 100", 1, &["would refuse each"]);
}

#[test]
fn a_shortage_of_homes_is_blamed_on_its_real_cause() {
    let sandbox = Sandbox::dense();
    let said = sandbox.says("spawn dense.dfmap --team 2 --near 0,0 --within 10", 1, &["--near"]);
    assert!(!said.contains("--spread"), "{said}");
    let said = sandbox.says("fair dense.dfmap --players 9 --apart 900", 1, &["do not fit", "--apart"]);
    assert!(!said.contains("scan more"), "{said}");
    sandbox.says("spawn dense.dfmap --horizon 1m", 0, &["the client's search cannot reach"]);

    sandbox.ok("scan dense.toml -o part.dfmap --center -480,30 --radius 160");
    sandbox.says("fair part.dfmap --players 9 --apart 900", 1, &["do not fit", "scan more"]);
    sandbox.says("spawn part.dfmap --horizon 1m", 0, &["is not yet scanned"]);
}

#[test]
fn a_thin_rim_around_a_vast_world_is_found_and_scanned() {
    let sandbox = Sandbox::new();
    for near in ["", "--near 0,0"] {
        let result = sandbox.json(&format!("explore round3 --world-radius 2147483647 --time 3s {near}"));
        assert!(number(&result["scan"]["cells"]) > 0.0, "{near}");
    }
}

#[test]
fn long_work_shows_progress_and_stops_at_the_first_interrupt() {
    use std::{
        io::{BufRead, BufReader},
        process::Stdio,
    };
    let sandbox = Sandbox::dense();
    for (line, task) in [
        ("odds round3 --world-radius 999999 --biome lava", "Counting cells"),
        ("keys round5 --try 1000000", "Trying keys"),
        ("fair dense.dfmap --players 8 --apart 50 --runs 1000000", "Matching homes"),
    ] {
        let mut child = sandbox.command(line).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|said| said.unwrap().starts_with(task)), "{line}");
        interrupt(&child);
        assert_eq!(child.wait().unwrap().code(), Some(130), "{line}");
    }
}
