//! Scanning into maps, and how a map survives a kill, an interrupt and a full disk.

mod changed_rows;
mod damage;
mod locks;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod memory;

use crate::support::*;
use dfmap::{Coord, Map, Region, Scanner, World};
use serde_json::{Value, json};
use std::{
    fs,
    io::Read,
    process::{Child, Stdio},
};

/// A second or so of scanning, with many planets.
const LONG: &str =
    "scan @dense.toml --set MIMC_ROUNDS=5 --kernel portable --threads 1 --rect -1100,-1000,1000,1200";

/// Starts a scan, and returns once `map` has more than `cells`.
fn scanning(sandbox: &Sandbox, line: &str, map: &str, cells: f64) -> Child {
    let child = sandbox
        .command(&format!("{line} -o {map}"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| {
        sandbox.path(map).exists() && number(&sandbox.json(&format!("info {map}"))["cells"]) > cells
    });
    child
}

#[test]
fn a_scan_covers_whole_chunks_and_never_repeats_them() {
    let sandbox = Sandbox::new();
    let cells = |area: &str| sandbox.json(&format!("scan @dense.toml -o m.dfmap {area}"))["cells"].clone();
    assert_eq!(
        [cells("--rect -1,0,17,1"), cells("--rect -1,0,17,1"), cells("--radius 0 --center 40,-1")],
        [768, 0, 256]
    );
    assert_eq!(cells("--rect -64,-64,64,64"), 128 * 128 - 1024);
    let info = sandbox.json("info m.dfmap");
    assert_eq!((&info["cells"], &info["PLANETHASH_KEY"]), (&json!(128 * 128), &json!(7001)));
    assert_eq!(
        list(&info["levels"]).iter().map(number).sum::<f64>(),
        list(&sandbox.json("planets m.dfmap")).len() as f64
    );
    assert_eq!(
        sandbox.rows("m.dfmap").iter().filter(|row| row.ends_with(" 64 0")).count(),
        4,
        "coverage is merged"
    );
    assert_eq!(sandbox.files(), ["m.dfmap"], "one file at rest");
    assert_eq!(sandbox.read("m.dfmap")[18..20], [1, 1], "with a rollback journal");
}

#[test]
fn a_killed_scan_resumes_to_the_same_map() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{LONG} -o whole.dfmap"));
    let mut cells = 0.0;
    for _ in 0..3 {
        let mut child = scanning(&sandbox, LONG, "killed.dfmap", cells);
        child.kill().unwrap();
        child.wait().unwrap();
        cells = number(&sandbox.json("info killed.dfmap")["cells"]);
        if sandbox.json("info killed.dfmap")["missing_cells"] == 0 {
            break;
        }
    }
    assert_eq!(sandbox.json("verify killed.dfmap --rescan")["missing"], 0);
    sandbox.ok(&format!("{LONG} -o killed.dfmap"));
    assert_eq!(sandbox.rows("killed.dfmap"), sandbox.rows("whole.dfmap"));
    assert_eq!(sandbox.files(), ["killed.dfmap", "whole.dfmap"]);
}

#[test]
fn a_second_writer_is_refused_and_ctrl_c_keeps_what_is_done() {
    let sandbox = Sandbox::new();
    let mut child = scanning(&sandbox, "scan round5 --threads 1 --kernel cpu", "m.dfmap", 0.0);
    let (_, refusal) = sandbox.run("scan round5 -o m.dfmap --radius 10", 1);
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(refusal.contains("another dfmap is writing"), "{refusal}");
    assert_eq!(sandbox.files(), ["m.dfmap"]);
    assert!(number(&sandbox.json("info m.dfmap")["cells"]) > 0.0);
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_grow_gives_an_error_and_a_map_that_opens() {
    let sandbox = Sandbox::new();
    let output = sandbox.command_with_limit(&format!("{LONG} -o m.dfmap"), "-f 800").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("full"));
    let verdict = sandbox.json("verify m.dfmap --rescan");
    assert!(number(&verdict["planets"]) > 0.0 && verdict["missing"] == 0);
}

#[test]
fn a_map_refuses_another_universe_and_takes_new_radii() {
    let sandbox = Sandbox::dense();
    let before = sandbox.read("dense.dfmap");
    sandbox.says(
        "scan round5 -o dense.dfmap --radius 9",
        1,
        &["another universe", "PLANETHASH_KEY is 7001, not 115", "PLANET_RARITY"],
    );
    for key in
        ["MIMC_ROUNDS=5", "PERLIN_THRESHOLD_2=17", "PERLIN_MIRROR_X=false", "MAX_NATURAL_PLANET_LEVEL=3"]
    {
        let message =
            sandbox.says(&format!("scan dense.dfmap --set {key}"), 1, &[key.split('=').next().unwrap()]);
        assert!(!message.contains("PLANETHASH_KEY"));
    }
    sandbox.says("planets dense.dfmap --rules arena", 1, &["rules"]);
    assert_eq!(sandbox.json("info dense.dfmap --world-radius 450")["world_radius"], 450);
    assert!(sandbox.read("dense.dfmap") == before);

    sandbox.ok("scan dense.dfmap --world-radius 400 --set INIT_PERLIN_MAX=14");
    assert_eq!(
        fields(&json!([sandbox.json("info dense.dfmap")]), &["world_radius", "INIT_PERLIN_MAX"]),
        [[400, 14]]
    );
}

#[test]
fn files_that_are_not_maps_are_left_alone() {
    let sandbox = Sandbox::dense();
    sandbox.write("notes.dfmap", "my notes");
    sandbox.sql("other.dfmap", "CREATE TABLE theirs (a)");
    for name in ["notes.dfmap", "other.dfmap"] {
        let before = sandbox.read(name);
        sandbox.says(&format!("scan round5 --radius 9 -o {name}"), 1, &[name, "not a dfmap map"]);
        sandbox.says(&format!("planets {name}"), 1, &[name, "not a dfmap map"]);
        assert!(sandbox.read(name) == before);
    }
    sandbox.write("cut.dfmap", &sandbox.read("dense.dfmap")[..50_000]);
    sandbox.says("planets cut.dfmap", 1, &["cut.dfmap", "damaged"]);
    sandbox.sql("dense.dfmap", "PRAGMA user_version = 99");
    sandbox.says("info dense.dfmap", 1, &["format 99", "upgrade"]);
}

#[test]
fn a_read_only_map_of_the_first_format_opens_whole() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("v1.dfmap", fs::read(data("v1.dfmap")).unwrap());
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();

    let info = json!([sandbox.json("info v1.dfmap")]);
    assert_eq!(
        fields(&info, &["cells", "imported_cells", "world_radius", "PLANETHASH_KEY"]),
        [[20480, 4096, 480, 7001]]
    );
    let inside =
        |planet: &&Value| (-64..64).contains(&coord(planet).x) && (-64..64).contains(&coord(planet).y);
    let expected: Value = list(&vector("dense.json")["planets"]).iter().filter(inside).cloned().collect();
    assert_eq!(
        fields(&sandbox.json("planets v1.dfmap --rect -64,-64,64,64"), &FACTS),
        fields(&expected, &FACTS)
    );
    assert_eq!(
        fields(&sandbox.json("planets v1.dfmap --level 9"), &["x", "y", "origin"]),
        [[json!(300), json!(-300), json!("placed")]]
    );
    assert_eq!(sandbox.json("verify v1.dfmap --rescan")["problems"], json!([]));
}

#[test]
fn placed_planets_replace_natural_ones_and_can_be_withdrawn() {
    let sandbox = Sandbox::dense();
    let natural = sandbox.rows("dense.dfmap");
    let plan = |x, y, valid| {
        format!(
            "[[planets]]\nx = {x}\ny = {y}\nlevel = 7\nplanetType = 2\nrequireValidLocationId = {valid}\n"
        )
    };
    let plans = [plan(-495, 21, true), plan(9000, -3, false), plan(1, 1, true)].concat();
    sandbox.write("placed.toml", [sandbox.read("dense.toml"), plans.into_bytes()].concat());
    sandbox.says("info placed.toml", 0, &["leaves out 3 planned planets", "ADMIN_CAN_ADD_PLANETS"]);

    sandbox.says(
        "scan placed.toml --set ADMIN_CAN_ADD_PLANETS=true -o dense.dfmap",
        0,
        &["(1, 1)", "requireValidLocationId"],
    );
    let placed: Value = list(&sandbox.json("planets dense.dfmap"))
        .iter()
        .filter(|planet| planet["origin"] == "placed")
        .cloned()
        .collect();
    assert_eq!(
        json!(fields(&placed, &["x", "y", "level", "type"])),
        json!([[-495, 21, 7, "foundry"], [9000, -3, 7, "foundry"]])
    );
    assert_ne!(
        sandbox.json("land dense.dfmap -488,24")["home"],
        json!([-495, 21]),
        "a placed planet is no home"
    );

    sandbox.ok("scan dense.toml -o dense.dfmap");
    assert_eq!(sandbox.rows("dense.dfmap"), natural);
    assert_eq!(sandbox.json("info dense.dfmap")["planets"], 4028);
}

#[test]
fn planets_are_filtered() {
    let sandbox = Sandbox::dense();
    let all = vector("dense.json");
    let has = |planet: &Value, bonus: &str| list(&planet["bonuses"]).contains(&bonus.into());
    type Matches<'a> = &'a dyn Fn(&Value) -> bool;
    let cases: [(&str, Matches); 6] = [
        ("--level 4..", &|planet| number(&planet["level"]) >= 4.0),
        ("--level 1..2 --type foundry,quasar", &|planet| {
            [1.0, 2.0].contains(&number(&planet["level"]))
                && (planet["type"] == "foundry" || planet["type"] == "quasar")
        }),
        ("--space deep-space --biome lava", &|planet| planet["biome"] == "lava"),
        ("--bonus range,speed", &|planet| has(planet, "range") && has(planet, "speed")),
        ("--near -300,-7 --within 100", &|planet| coord(planet).distance(Coord::new(-300, -7)) <= 100.0),
        ("--rect -512,-346,-255,161", &|planet| {
            coord(planet).x < -255 && (-346..161).contains(&coord(planet).y)
        }),
    ];
    for (flags, test) in cases {
        let expected: Value = list(&all["planets"]).iter().filter(|planet| test(planet)).cloned().collect();
        assert!(!list(&expected).is_empty());
        assert_eq!(
            fields(&sandbox.json(&format!("planets dense.dfmap {flags}")), &FACTS),
            fields(&expected, &FACTS),
            "{flags}"
        );
        assert_eq!(
            sandbox.ok(&format!("planets dense.dfmap {flags} --format csv")).lines().count(),
            1 + list(&expected).len()
        );
    }
    assert_eq!(sandbox.run("planets dense.dfmap --rect 0,0,9,9", 0).1, "");
    sandbox.says(
        "planets dense.dfmap --rect 500,0,600,9 --world-radius 1000",
        0,
        &["is scanned", "dfmap scan dense.dfmap --rect 500,0,600,9"],
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let sandbox = Sandbox::dense();
    for line in [
        "planets dense.dfmap",
        "planets dense.dfmap --format csv",
        "planets dense.dfmap --format json",
        "export dense.dfmap -o -",
    ] {
        let mut child = sandbox.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 1]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{line}");
    }
}

#[test]
fn bad_usage_is_named() {
    let sandbox = Sandbox::new();
    sandbox.says("scan round5 --rect 0,0,4294967296,16", 2, &["--rect", "32 bits"]);
    sandbox.says("scan round5 --center 2147483000,0 --radius 1000", 2, &["--radius", "32-bit"]);
    sandbox.says("scan round5 --radius -5", 2, &["--radius"]);
    sandbox.says("scan round5 --threads 0", 2, &["--threads"]);
    sandbox.says("scan round5 --shard 4/4", 2, &["--shard"]);
    sandbox.says("explore round5 --time soon", 2, &["--time", "30s"]);
    sandbox.says("info rund5", 1, &["Did you mean round5?"]);
    sandbox.says("spawn round5", 1, &["needs a map", "dfmap explore round5"]);
    assert!(sandbox.files().is_empty());
}

#[test]
fn the_library_scans_and_lists_homes() {
    let sandbox = Sandbox::new();
    let world = World::preset("arena").unwrap().with("WORLD_RADIUS", "1500").unwrap();
    let mut map = Map::edit(sandbox.path("m.dfmap"), &world).unwrap();
    let summary = Scanner::new().scan(&mut map, world.region()).unwrap();
    assert_eq!(summary.planets, map.planets(Region::disc(Coord::ORIGIN, 2000)).count() as u64);
    assert!(map.covers(world.region()).unwrap() && !map.covers(Region::disc(Coord::ORIGIN, 1600)).unwrap());
    let homes = dfmap::Query::new().top(2).rank(&map, &mut Scanner::new()).unwrap().homes;
    assert!(
        homes.len() == 2
            && homes[0].score >= homes[1].score
            && world.planet_at(homes[0].planet.at) == Some(homes[0].planet)
    );
}
