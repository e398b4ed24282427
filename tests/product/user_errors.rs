//! Mistakes that are easy to make, and what dfmap says about them.

use crate::support::{Sandbox, list, number};

#[test]
fn a_preset_stands_for_its_map_and_a_stored_radius_is_not_lost_in_silence() {
    let sandbox = Sandbox::new();
    sandbox.json("explore arena --all --world-radius 2000 --horizon 20m");
    let homes = sandbox.json("spawn arena --horizon 20m");
    assert!(!list(&homes).is_empty());
    assert_eq!(homes, sandbox.json("spawn maps/arena.dfmap --horizon 20m"));
    sandbox.says("spawn arena --near 0,0 --within 5", 0, &["where --near, --within and --avoid allow"]);
    sandbox.says("render arena -o a.png --level 4..", 2, &["give maps", "arena.dfmap"]);
    sandbox.says("spawn arena.dfmap", 1, &["Did you mean maps"]);
    sandbox.says("info maps/arena.png", 1, &["neither text nor a dfmap map"]);

    let link = homes[0]["link"].as_str().unwrap();
    assert_eq!(sandbox.json(&format!("land arena https://game.example/{link}&a=1"))["id"], homes[0]["id"]);

    sandbox.json("export arena -o game.json");
    assert_eq!(sandbox.json("import arena game.json")["planets"], 0);
    assert_eq!(number(&sandbox.json("info maps/arena.dfmap")["world_radius"]), 2000.0);
    sandbox.says("scan arena --radius 10", 0, &["radius is now 5000", "--world-radius 2000"]);
}

#[test]
fn an_export_spares_a_configuration_and_warns_of_stale_parts() {
    let sandbox = Sandbox::dense();
    let before = sandbox.read("dense.toml");
    sandbox.says("export dense.dfmap -o dense.toml", 1, &["configuration, and would be overwritten"]);
    assert_eq!(sandbox.read("dense.toml"), before);
    sandbox.json("export dense.dfmap -o part.json --max-size 50kB");
    sandbox.says("export dense.dfmap -o part.json", 0, &["part-01.json is not part of this export"]);
}

#[test]
fn an_unfinished_or_doubtful_answer_says_so() {
    let sandbox = Sandbox::new();
    sandbox.says("scan round5 --time 50ms", 0, &["cells to go", "resumes"]);
    sandbox.says("odds round5 --center 50000,0 --radius 100", 0, &["beyond the world's radius of 12,000"]);
    sandbox.says("info punk", 1, &["Did you mean punk-r1?"]);
    sandbox.says("scan arena --radius -5", 2, &["'-5'"]);
}
