//! Game files that leave planets out. Their gaps must not be mistaken for empty space, or passed on in an
//! export.

use crate::support::*;
use dfmap::{Export, Map};
use serde_json::{Value, json};

const IMPORT_FILTERED: &str = "import f.dfmap @cases/filtered-map.json --world @cases/filtered-world.toml";
/// SQL that makes a map look as if an earlier dfmap had imported it, without marking the incomplete squares.
const AS_EARLIER_IMPORT: &str =
    "UPDATE coverage SET source = 1 WHERE source = 2; DELETE FROM meta WHERE key = 'least_radius'";

fn exported(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.ok(&format!("export {arguments} -o -"))).unwrap()
}

/// Imports the dense world in chunks of this side. Each chunk that `is_filtered` picks keeps only one planet
/// in four.
fn import_partly_filtered(sandbox: &Sandbox, side: u32, is_filtered: impl Fn(usize) -> bool) -> Value {
    let mut file = exported(sandbox, &format!("dense.dfmap --max-side {side}"));
    for (_, chunk) in file.as_array_mut().unwrap().iter_mut().enumerate().filter(|(at, _)| is_filtered(*at)) {
        chunk["planetLocations"] = list(&chunk["planetLocations"]).iter().step_by(4).cloned().collect();
    }
    sandbox.write("part.json", file.to_string());
    sandbox.json("import m.dfmap part.json --world dense.toml")
}

#[test]
fn a_filtered_file_keeps_its_planets_and_its_area_is_scanned_again() {
    for is_earlier_import in [false, true] {
        let sandbox = Sandbox::new();
        sandbox.says(IMPORT_FILTERED, 0, &["too few planets on 4,194,304 cells"]);
        if is_earlier_import {
            sandbox.sql("f.dfmap", AS_EARLIER_IMPORT);
        }
        assert_eq!(fields(&json!([sandbox.json("info f.dfmap")]), &["cells", "planets"]), [[0, 6]]);
        assert_eq!(list(&sandbox.json("planets f.dfmap")).len(), 6);
        sandbox.ok("verify f.dfmap");
        assert_eq!(sandbox.json("import copy.dfmap f.dfmap")["incomplete_cells"], 4 << 20);

        // What is left after this scan is too small to show a shortage by itself.
        sandbox.ok("scan f.dfmap --rect -1024,-1024,1024,1008");
        assert_eq!(sandbox.json("info f.dfmap")["cells"], 2048 * 2032);

        sandbox.ok("explore copy.dfmap --all --horizon 1m");
        let homes = sandbox.json("spawn copy.dfmap --all --horizon 1m");
        assert_eq!(list(&homes).len(), 244);
    }
}

#[test]
fn only_the_filtered_chunks_of_a_file_are_distrusted() {
    let sandbox = Sandbox::dense();
    let imported = import_partly_filtered(&sandbox, 128, |chunk| chunk == 5 || chunk == 40);
    assert_eq!(fields(&json!([imported]), &["cells", "incomplete_cells"]), [[62 << 14, 2 << 14]]);
    sandbox.sql("m.dfmap", AS_EARLIER_IMPORT);
    assert_eq!(sandbox.json("info m.dfmap")["cells"], 62 << 14);

    // A complete file fills the gaps, and importing the filtered file again does not reopen them.
    sandbox.ok("export dense.dfmap -o whole.json");
    assert_eq!(sandbox.json("import m.dfmap whole.json")["cells"], 2 << 14);
    assert_eq!(sandbox.json("import m.dfmap part.json")["incomplete_cells"], 0);
}

#[test]
fn small_filtered_chunks_among_complete_ones_are_found_together() {
    let sandbox = Sandbox::dense();
    // Each chunk should hold four planets, so no single one shows a shortage.
    assert_eq!(import_partly_filtered(&sandbox, 32, |chunk| chunk % 3 == 0)["cells"], 0);
}

#[test]
fn repeating_a_planet_does_not_hide_a_shortage() {
    let sandbox = Sandbox::dense();
    let mut file = exported(&sandbox, "dense.dfmap --rect 0,0,128,128");
    file[0]["planetLocations"] = vec![file[0]["planetLocations"][0].clone(); 64].into();
    sandbox.write("repeated.json", file.to_string());
    assert_eq!(sandbox.json("import m.dfmap repeated.json --world dense.toml")["cells"], 0);
}

/// Imports a file that lacks one planet, which is too few for a count to reveal. Returns that file and the
/// complete file.
fn import_one_short(sandbox: &Sandbox) -> (Value, Value) {
    let whole = exported(sandbox, "dense.dfmap --rect 0,0,128,128");
    let mut short = whole.clone();
    short[0]["planetLocations"].as_array_mut().unwrap().remove(3);
    sandbox.write("short.json", short.to_string());
    assert_eq!(sandbox.json("import m.dfmap short.json --world dense.toml")["cells"], 1 << 14);
    (short, whole)
}

#[test]
fn an_export_hashes_imported_chunks_once_unless_they_are_trusted() {
    let sandbox = Sandbox::dense();
    let (short, whole) = import_one_short(&sandbox);
    assert_eq!(exported(&sandbox, "m.dfmap --trust-imported"), short);
    assert_eq!(sandbox.json("export m.dfmap -o a.json --trust-imported")["includes_imported_ground"], true);

    for hashed_cells in [1 << 14, 0] {
        let report = sandbox.json("export m.dfmap -o a.json");
        assert!(report["hashed_cells"] == hashed_cells && report["includes_imported_ground"] == false);
        assert_eq!(serde_json::from_slice::<Value>(&sandbox.read("a.json")).unwrap(), whole);
    }
    sandbox.ok("verify m.dfmap --rescan");
}

#[test]
fn an_export_is_complete_without_writing_to_the_map() {
    let sandbox = Sandbox::dense();
    let (_, whole) = import_one_short(&sandbox);
    let before = sandbox.read("m.dfmap");
    let map = Map::open(sandbox.path("m.dfmap")).unwrap();
    let mut file = Vec::new();
    Export::new(&map).to_writer(&mut file).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&file).unwrap(), whole);
    assert!(sandbox.read("m.dfmap") == before);

    // While one process writes to a map, it is read-only for every other.
    let _writer = Map::edit(sandbox.path("m.dfmap"), map.world()).unwrap();
    assert_eq!(exported(&sandbox, "m.dfmap"), whole);
    assert_eq!(sandbox.json("info m.dfmap")["imported_cells"], 1 << 14);
}

#[test]
fn filtered_chunks_are_exported_whole_or_not_at_all() {
    let sandbox = Sandbox::dense();
    import_partly_filtered(&sandbox, 512, |chunk| chunk == 0);
    assert_eq!(list(&exported(&sandbox, "m.dfmap --trust-imported")).len(), 3);
    assert_eq!(exported(&sandbox, "m.dfmap"), exported(&sandbox, "dense.dfmap"));
}

#[test]
fn rows_deleted_from_a_map_without_checksums_are_not_passed_on_as_gaps() {
    let sandbox = Sandbox::dense();
    let whole = exported(&sandbox, "dense.dfmap");
    sandbox.sql("dense.dfmap", "DROP TABLE checksums; DELETE FROM planet WHERE level < 2");
    assert_eq!(sandbox.json("import copy.dfmap dense.dfmap")["cells"], 0);
    assert_eq!(exported(&sandbox, "dense.dfmap"), whole);
}
