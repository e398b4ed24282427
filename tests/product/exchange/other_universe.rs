//! A file from another universe is refused, with the key that differs.

use crate::{public::public, support::*};
use std::fs;

/// A quick world whose terrain varies within a small area.
const WORLD: &str = "round5 --set MIMC_ROUNDS=5 --set PLANET_RARITY=64 --set PERLIN_LENGTH_SCALE=64";

#[test]
fn a_rarity_that_differs_is_named() {
    let sandbox = Sandbox::new();
    let line = "import m.dfmap @forged-rarity-map.json --world @forged-rarity-world.toml";
    let message = sandbox.says(line, 1, &["its PLANET_RARITY is at most 5", "this map's is 700"]);
    assert!(!message.contains("forged or damaged"), "{message}");
    assert!(sandbox.files().is_empty());
}

#[test]
fn whichever_key_differs_is_named() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("scan {WORLD} --radius 150 -o m.dfmap"));
    sandbox.ok("export m.dfmap -o m.json");
    let cases: [(&str, &[&str], &str); 10] = [
        ("PLANET_RARITY=70", &["PLANET_RARITY is at most 64"], "_KEY"),
        ("PLANET_RARITY=50", &["PLANET_RARITY of about 64"], "_KEY"),
        ("PLANETHASH_KEY=9", &["PLANETHASH_KEY is 115", "--set PLANETHASH_KEY=115"], "rounds"),
        ("SPACETYPE_KEY=9", &["SPACETYPE_KEY is not 9"], "BIOMEBASE_KEY"),
        ("BIOMEBASE_KEY=9", &["BIOMEBASE_KEY is not 9"], "SPACETYPE_KEY"),
        ("MIMC_ROUNDS=220", &["MiMC with 5 rounds", "--set MIMC_ROUNDS=5"], "_KEY"),
        ("MIMC_ROUNDS=220 --set PLANETHASH_KEY=9", &["MIMC_ROUNDS=5", "PLANETHASH_KEY=115"], "RARITY"),
        ("PERLIN_LENGTH_SCALE=128", &["--set PERLIN_LENGTH_SCALE=64"], "_KEY"),
        ("PERLIN_MIRROR_Y=true", &["--set PERLIN_MIRROR_Y=false"], "_KEY"),
        (
            "PLANET_LEVEL_THRESHOLDS=[9000000,9,8,7,6,5,4,3,2,1] --rules arena",
            &["Arena's existence test"],
            "_KEY",
        ),
    ];
    for (change, words, not_blamed) in cases {
        let message =
            sandbox.says(&format!("import new.dfmap m.json --world {WORLD} --set {change}"), 1, words);
        assert!(message.contains("another universe") && !message.contains(not_blamed), "{message}");
    }
}

#[test]
fn an_aztec_export_is_named_as_aztecs_and_the_reverse() {
    let sandbox = Sandbox::new();
    let export = |name: &str, world: &str| {
        sandbox.ok(&format!("scan {world} --set PLANET_RARITY=64 --radius 20 --kernel cpu -o {name}.dfmap"));
        sandbox.ok(&format!("export {name}.dfmap -o {name}.json"));
    };
    let import = |name: &str, world: &str, words: &[&str]| {
        sandbox.says(&format!("import new.dfmap {name}.json --world {world}"), 1, words);
    };
    // A small key is searched for. A large one is found only if the two worlds share it.
    let large_key = "--set PLANETHASH_KEY=123456789";
    for (name, key, shared_key) in [("small", "--set PLANETHASH_KEY=77", ""), ("large", large_key, large_key)]
    {
        export(&format!("aztec-{name}"), &format!("aztec {key}"));
        export(&format!("mimc-{name}"), &format!("round5 {key}"));
        let aztec_words = ["its hash is Aztec's Poseidon2", "--rules aztec"];
        import(&format!("aztec-{name}"), &format!("round5 {shared_key}"), &aztec_words);
        let mimc_words = ["its hash is MiMC with 220 rounds", "this map's is Aztec's"];
        import(&format!("mimc-{name}"), &format!("aztec {shared_key}"), &mimc_words);
    }
    import("aztec-large", "round5", &["Its key differs, or its hash does", "Aztec uses Poseidon2"]);

    sandbox.ok("scan aztec --rect 13568,-36640,13584,-36608 --kernel cpu -o preset.dfmap");
    sandbox.ok("export preset.dfmap -o preset.json");
    import("preset", "round5", &["another universe, aztec", "--world aztec"]);
    assert_eq!(sandbox.json("import new.dfmap preset.json --world aztec")["planets"], 1);
}

#[test]
#[ignore = "needs DFMAP_PUBLIC, and hashes 79 million cells"]
fn a_real_arena_map_imports_and_a_rescan_adds_six_planets() {
    let export = fs::canonicalize(public("maps/arena-2025-export.json")).unwrap();
    let settings = [
        "PLANETHASH_KEY=69",
        "SPACETYPE_KEY=69",
        "BIOMEBASE_KEY=69",
        "PLANET_RARITY=7000",
        "PERLIN_LENGTH_SCALE=512",
        "PERLIN_THRESHOLD_1=11",
        "MAX_NATURAL_PLANET_LEVEL=7",
        "PLANET_LEVEL_THRESHOLDS=[8194293,4194292,1048561,262128,65520,16368,4080,1008,240,48]",
    ];
    let sandbox = Sandbox::new();
    let mut import =
        sandbox.command(&format!("import m.dfmap --world arena --set {}", settings.join(" --set ")));
    assert!(import.arg(export).output().unwrap().status.success());
    let info = sandbox.json("info m.dfmap");
    assert_eq!([&info["planets"], &info["cells"]], [5442, 78_855_168]);

    let verdict = sandbox.json("verify m.dfmap --rescan --repair");
    assert_eq!([&verdict["wrong"], &verdict["missing"]], [0, 6]);
    assert_eq!(sandbox.json("info m.dfmap")["planets"], 5448);
}
