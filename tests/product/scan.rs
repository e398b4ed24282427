//! What `scan` does with shards, and what it warns of.

use crate::support::*;

#[test]
fn shards_scanned_into_one_map_make_the_whole() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json("scan arena --radius 700 -o whole.dfmap");
    let scan = |share| sandbox.json(&format!("scan arena --radius 700 --shard {share}/3 -o shared.dfmap"));
    let cells: f64 = (0..3).map(|share| number(&scan(share)["cells"])).sum();
    assert_eq!(cells, number(&whole["cells"]));
    assert_eq!(sandbox.rows("shared.dfmap"), sandbox.rows("whole.dfmap"));
    assert_eq!(scan(1)["cells"], 0);
}

#[test]
fn a_stopped_shard_counts_only_its_own_share() {
    let sandbox = Sandbox::new();
    let to_go = |share: &str, map: &str| {
        let line = format!("scan round3 --shard {share} -o {map} --time 1ms --kernel cpu --format json");
        let (report, said) = sandbox.run(&line, 0);
        let left =
            said.split_once("about ").unwrap().1.split_once(" cells to go").unwrap().0.replace(',', "");
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        left.parse::<f64>().unwrap() + number(&report["cells"])
    };
    sandbox.ok("scan round3 --shard 0/8 --radius 400 -o shared.dfmap");
    assert_eq!(to_go("1/8", "shared.dfmap"), to_go("1/8", "alone.dfmap"));
}

#[test]
fn a_shard_with_no_tiles_says_so_and_one_of_a_vast_area_keeps_its_time() {
    let sandbox = Sandbox::new();
    sandbox.says("scan round5 --shard 5/4000000000", 0, &["this shard has no part of the area"]);
    sandbox.says("scan round5 --shard 5/4000000000 --radius 2000000000 --time 50ms", 0, &["cells to go"]);
}

#[test]
fn a_scan_names_the_assumed_keys_that_shape_its_map() {
    let sandbox = Sandbox::new();
    sandbox.write("keys.toml", "PLANETHASH_KEY = 1\nSPACETYPE_KEY = 2\nBIOMEBASE_KEY = 3\n");
    sandbox.says("scan keys.toml --radius 0", 0, &["defaults are assumed", "PLANET_RARITY"]);
    assert!(!sandbox.run("scan round5 --radius 0", 0).1.contains("assumed"));
}
