//! Export, import, verify and shards.

mod abandoned;
mod gaps;
mod library;
mod other_universe;
mod outputs;
mod pasted;
mod rim;

use crate::support::*;
use serde_json::{Value, json};

fn chunks(sandbox: &Sandbox, flags: &str) -> Value {
    serde_json::from_str(&sandbox.ok(&format!("export dense.dfmap -o - {flags}"))).unwrap()
}

/// Every chunk must be one that the client accepts, with all of its planets.
fn assert_whole(chunks: &Value) {
    let dense = vector("dense.json");
    for chunk in nonempty(chunks) {
        let corner = coord(&chunk["chunkFootprint"]["bottomLeft"]);
        let side = number(&chunk["chunkFootprint"]["sideLength"]) as i32;
        assert!(
            side >= 16
                && side.count_ones() == 1
                && corner.x % side == 0
                && corner.y % side == 0
                && chunk["perlin"].is_number()
        );
        let inside = |planet: &&Value| {
            (0..side).contains(&(coord(planet).x - corner.x))
                && (0..side).contains(&(coord(planet).y - corner.y))
        };
        let location = |planet: &Value| json!({"coords": {"x": planet["x"], "y": planet["y"]}, "hash": planet["id"], "perlin": planet["perlin"], "biomebase": planet["biomebase"]});
        assert_eq!(
            chunk["planetLocations"],
            list(&dense["planets"]).iter().filter(inside).map(location).collect::<Value>()
        );
    }
}

fn sides(chunks: &Value) -> Vec<f64> {
    list(chunks).iter().map(|chunk| number(&chunk["chunkFootprint"]["sideLength"])).collect()
}

#[test]
fn exported_chunks_are_large_and_whole() {
    let sandbox = Sandbox::dense();
    sandbox.ok("scan dense.dfmap --set ADMIN_CAN_ADD_PLANETS=true --set PLACED_PLANETS=[{x:1,y:1,level:9,planetType:0}]");
    let exports =
        ["", "--max-side 256", "--rect -20,0,70,64", "--level 6.."].map(|flags| chunks(&sandbox, flags));
    exports.iter().for_each(assert_whole);
    assert_eq!((sides(&exports[0]), sides(&exports[1])), (vec![512.0; 4], vec![256.0; 16]));
    assert_eq!(sides(&exports[2]).iter().map(|side| side * side).sum::<f64>(), 112.0 * 64.0);

    let large = sandbox.json("planets dense.dfmap --level 6..8");
    assert!(
        !list(&large).is_empty()
            && sides(&exports[3]).len() <= list(&large).len()
            && sides(&exports[3]).iter().all(|&side| side == 16.0)
    );
    assert!(
        list(&large).iter().all(|planet| exports[3].to_string().contains(planet["id"].as_str().unwrap()))
    );
    sandbox.says("export dense.dfmap -o dense.dfmap", 1, &["is a map"]);
}

#[test]
fn round_1_gets_chunks_that_its_client_accepts() {
    let sandbox = Sandbox::dense();
    sandbox.ok("scan dense.dfmap --set RULES_VERSION=round1");
    assert_eq!(sides(&chunks(&sandbox, "")), [256.0; 16]);
    assert_eq!(sides(&chunks(&sandbox, "--max-side 16384")), [512.0; 4]);
}

#[test]
fn an_export_in_several_files_imports_back() {
    let sandbox = Sandbox::dense();
    let exported = sandbox.json("export dense.dfmap -o part.json --max-size 60kB");
    let files: Vec<_> = list(&exported["files"]).iter().map(|file| file.as_str().unwrap()).collect();
    assert!(files.len() > 8 && files.iter().all(|file| sandbox.read(file).len() <= 60_000));

    assert_eq!(
        sandbox.json(&format!("import back.dfmap {} --world dense.toml", files.join(" ")))["planets"],
        4028
    );
    assert_eq!(sandbox.json("planets back.dfmap"), sandbox.json("planets dense.dfmap"));
    assert_eq!(
        fields(&json!([sandbox.json("info back.dfmap")]), &["cells", "imported_cells"]),
        [[1 << 20, 1 << 20]]
    );
    sandbox.ok("import copy.dfmap back.dfmap");
    assert_eq!(
        sandbox.rows("copy.dfmap"),
        sandbox.rows("back.dfmap"),
        "merging keeps where each square came from"
    );
    sandbox.ok("import copy.dfmap dense.dfmap");
    assert_eq!(sandbox.rows("copy.dfmap"), sandbox.rows("dense.dfmap"));
}

#[test]
fn every_known_form_of_map_file_imports_the_same() {
    let sandbox = Sandbox::dense();
    let clean = chunks(&sandbox, "--rect 0,0,96,96 --max-side 16");
    let each = |change: &dyn Fn(&Value, Vec<&Value>) -> Value| {
        list(&clean)
            .iter()
            .map(|chunk| change(&chunk["chunkFootprint"], list(&chunk["planetLocations"]).iter().collect()))
            .collect::<Value>()
    };
    let text = |value: &Value| value.to_string();
    let stored = each(&|footprint, planets| {
        let planets = planets.iter().map(|p| json!({"x": p["coords"]["x"], "y": p["coords"]["y"], "h": p["hash"], "p": p["perlin"], "b": p["biomebase"]}));
        json!({"x": footprint["bottomLeft"]["x"], "y": footprint["bottomLeft"]["y"], "s": footprint["sideLength"], "p": 15.5, "l": planets.collect::<Value>()})
    });
    let sloppy = each(&|footprint, planets| {
        let planet = |p: &&Value| json!({"coords": {"x": text(&p["coords"]["x"]), "y": text(&p["coords"]["y"])}, "hash": p["hash"], "perlin": text(&p["perlin"])});
        let planets = if planets.is_empty() { json!("") } else { planets.iter().map(planet).collect() };
        json!({"chunkFootprint": {"bottomLeft": footprint["bottomLeft"], "sideLength": "16"}, "planetLocations": planets, "perlin": null})
    });
    let utf16 = utf16(&clean.to_string(), u16::to_le_bytes);
    let texts = [
        text(&clean),
        text(&stored),
        text(&sloppy),
        text(&json!({"version": 1, "chunks": clean})),
        text(&json!(text(&clean))),
        format!("\u{feff}{clean}\r\n"),
    ];
    for (number, bytes) in texts.map(String::into_bytes).into_iter().chain([utf16]).enumerate() {
        sandbox.write("wild", bytes);
        sandbox.ok(&format!("import {number}.dfmap wild --world dense.toml"));
        assert_eq!(sandbox.rows(&format!("{number}.dfmap")), sandbox.rows("0.dfmap"), "form {number}");
    }
    assert_eq!(sandbox.json("planets 0.dfmap"), sandbox.json("planets dense.dfmap --rect 0,0,96,96"));
}

#[test]
fn a_refused_import_names_the_cause_and_changes_nothing() {
    let sandbox = Sandbox::dense();
    let good = chunks(&sandbox, "--rect 0,0,128,128");
    sandbox.write("good", good.to_string());
    sandbox.ok("scan dense.toml -o m.dfmap --radius 20");
    let before = sandbox.rows("m.dfmap");
    let place = coord(&good[0]["planetLocations"][3]["coords"]).to_string();
    let changed = |pointer: &str, value: Value| {
        let mut file = good.clone();
        *file.pointer_mut(pointer).unwrap() = value;
        file.to_string()
    };
    let cases: [(String, &[&str]); 6] = [
        (changed("/0/planetLocations/3/hash", json!(format!("{:064}", 1))), &[&place, "forged or damaged"]),
        (changed("/0/planetLocations/3/perlin", json!(3)), &[&place, "perlin"]),
        (changed("/0/planetLocations/3/coords/x", json!(-5)), &["lies outside"]),
        (changed("/0/chunkFootprint/sideLength", json!(100)), &["side 100"]),
        (good.to_string()[..2000].into(), &["ends too early"]),
        ("hello".into(), &["neither"]),
    ];
    for (text, words) in cases {
        sandbox.write("bad", text);
        assert!(sandbox.says("import m.dfmap good bad", 1, words).contains("bad: "));
        assert_eq!(sandbox.rows("m.dfmap"), before);
    }

    sandbox.ok("scan round5 -o five.dfmap --rect -1024,-1024,-768,-768");
    sandbox.ok("export five.dfmap -o five.json");
    sandbox.says("import m.dfmap five.json", 1, &["another universe", "round5"]);
    sandbox.says("import m.dfmap five.dfmap", 1, &["another universe", "round5", "PLANETHASH_KEY"]);
    sandbox.says("import five.dfmap good", 1, &["another universe", "PLANETHASH_KEY is 7001"]);
    sandbox.says("import new.dfmap five.json", 2, &["--world round5"]);
    sandbox.says("import new.dfmap five.json --world round4", 1, &["round5"]);
    assert!(!sandbox.path("new.dfmap").exists());
}

#[test]
fn a_rescan_finds_and_repairs_what_a_file_left_out() {
    let sandbox = Sandbox::dense();
    let mut file = chunks(&sandbox, "--rect -512,0,-384,128");
    file[0]["planetLocations"]
        .as_array_mut()
        .unwrap()
        .retain(|planet| planet["coords"] != json!({"x": -495, "y": 21}));
    sandbox.write("short.json", file.to_string());
    sandbox.ok("import m.dfmap short.json --world dense.toml");
    assert_eq!(
        sandbox.json("land m.dfmap -488,24")["home"],
        json!([-495, 21]),
        "links do not trust an imported area"
    );
    sandbox.says("export m.dfmap -o again.json --trust-imported", 0, &["came from game files"]);

    sandbox.ok("verify m.dfmap");
    assert!(sandbox.run("verify m.dfmap --rescan", 1).0.contains("(-495, 21): the map lacks this planet"));
    assert_eq!(sandbox.json("verify m.dfmap --rescan --repair")["missing"], 1);
    sandbox.ok("scan dense.toml -o whole.dfmap --rect -512,0,-384,128");
    assert_eq!(sandbox.rows("m.dfmap"), sandbox.rows("whole.dfmap"));
    assert_eq!(sandbox.json("verify dense.dfmap --rescan --sample 12.5%")["cells"], 1 << 17);
}

#[test]
fn verify_names_and_repairs_damaged_rows() {
    let sandbox = Sandbox::dense();
    let before = sandbox.rows("dense.dfmap");
    sandbox.sql("dense.dfmap", "UPDATE planet SET level = 9 WHERE x = -495 AND y = 21; INSERT INTO planet VALUES (0, 1, 1, zeroblob(32), 1, 1, 1, 1, 1, 1, 0, 0)");
    let (report, _) = sandbox.run("verify dense.dfmap", 1);
    assert!(
        report.contains("(-495, 21): its id or facts are wrong")
            && report.contains("(1, 1): there is no planet here"),
        "{report}"
    );
    sandbox.says("import copy.dfmap dense.dfmap", 1, &["(1, 1)", "forged or damaged"]);
    sandbox.ok("verify dense.dfmap --repair");
    assert_eq!(sandbox.rows("dense.dfmap"), before);
    assert_eq!(sandbox.json("info dense.dfmap")["levels"][9], 0);
}

#[test]
fn shards_merge_into_a_single_scans_map() {
    let sandbox = Sandbox::new();
    let scan = "scan arena --radius 1300";
    sandbox.ok(&format!("{scan} -o whole.dfmap"));
    sandbox.ok(&format!("{scan} --shard 0-2/5 -o a.dfmap"));
    sandbox.ok(&format!("{scan} --shard 3/5 -o b.dfmap"));
    let mut task = sandbox.command(&format!("{scan} --shard auto -o c.dfmap"));
    let variables = [("ID", "5"), ("COUNT", "5"), ("MIN", "1"), ("MAX", "5")]
        .map(|(name, value)| (format!("SLURM_ARRAY_TASK_{name}"), value));
    assert!(task.envs(variables).output().unwrap().status.success());
    assert_eq!(sandbox.json(&format!("{scan} --shard 4/5 -o c.dfmap"))["cells"], 0);

    assert_eq!(
        sandbox.json("import merged.dfmap a.dfmap c.dfmap")["missing_cells"],
        sandbox.json("info b.dfmap")["cells"]
    );
    assert!(sandbox.ok("import merged.dfmap b.dfmap").contains("complete"));
    assert_eq!(sandbox.rows("merged.dfmap"), sandbox.rows("whole.dfmap"));
}
