//! World files as they come from real games, and what people save in their place by mistake.

use crate::{joining::world_file, support::*};
use dfmap::{
    Coord, Error, Explore, Link, Map, Region, Scanner, World,
    internal::config::{CONSOLE_LINE, EMPIRE_LINE},
};
use serde_json::json;

#[test]
fn real_clients_files_load_without_a_warning() {
    let sandbox = Sandbox::new();
    for file in [
        "round5-console.json",
        "arena-console.json",
        "cases/pasted-plain.json",
        "cases/punk-inner-radius.json",
    ] {
        let (info, warnings) = sandbox.run(&format!("info @{file} --format json"), 0);
        sandbox.write("info.json", info);
        assert_eq!(warnings + &sandbox.run("info info.json", 0).1, "", "{file}");
    }
    for fork in ["arena", "ares", "punk", "aztec"] {
        sandbox.write("fork.json", vector(&format!("{fork}.json"))["constants"].to_string());
        assert!(!sandbox.run("info fork.json --world-radius 200000", 0).1.contains("no fork"), "{fork}");
    }
}

#[test]
fn an_inner_radius_is_rounded_up() {
    let sandbox = Sandbox::new();
    let mut file = vector("cases/punk-inner-radius.json");
    for (radius, rounded) in [(74321.457, 74322), (74321.0, 74321), (74.321, 75), (0.5, 1)] {
        file["innerRadius"] = radius.into();
        sandbox.write("world.json", file.to_string());
        assert_eq!(sandbox.json("info world.json")["inner_radius"], rounded);
    }
    for (flag, code) in [("--set INNER_RADIUS=", 1), ("--inner-radius ", 2)] {
        assert_eq!(sandbox.json(&format!("info punk-r1 {flag}74321.457"))["inner_radius"], 74322);
        sandbox.says(&format!("info punk-r1 {flag}75.000"), code, &["75.000"]);
    }
}

#[test]
fn a_file_saved_by_mistake_is_named_with_the_way_to_get_the_right_one() {
    let sandbox = Sandbox::dense();
    sandbox.write("line.txt", CONSOLE_LINE);
    sandbox.write("reply.txt", "Downloading dfmap-world.json\nPromise {<fulfilled>: undefined}\n");
    let route = "route dense.dfmap --to 0,0 --mine";
    for (file, what) in [
        ("@cases/pasted-textedit.rtf", "rich text"),
        ("@cases/pasted-console-noise.txt", "other text around the JSON"),
        ("@cases/pasted-preview.txt", "shortened preview"),
        ("@cases/pasted-reply.txt", "the console's reply"),
        ("reply.txt", "the console's reply"),
        ("line.txt", "the console line itself"),
    ] {
        sandbox.says(&format!("info {file}"), 1, &[what, CONSOLE_LINE]);
        sandbox.says(&format!("{route} {file}"), 1, &[what, EMPIRE_LINE]);
    }
    sandbox.says(
        &format!("{route} @cases/pasted-nested-list.json"),
        1,
        &["is a list, but must be one planet"],
    );
    sandbox.write("mine.json", r#"{"myPlanets": []}"#);
    sandbox.says("info mine.json", 1, &["a player's planets", CONSOLE_LINE]);
    for valid_json in ["[1, 2]", "[[1], [2]]", "null", "12"] {
        sandbox.write("other.json", valid_json);
        sandbox.says("info other.json", 1, &["it holds no keys"]);
    }
}

#[test]
fn help_never_wraps_a_console_line() {
    for (command, line) in [("explore", CONSOLE_LINE), ("route", EMPIRE_LINE)] {
        for flag in ["--help", "-h"] {
            let help = Sandbox::new()
                .command(&format!("{command} {flag}"))
                .env("COLUMNS", "80")
                .output()
                .unwrap()
                .stdout;
            assert!(
                String::from_utf8(help).unwrap().lines().any(|printed| printed == line),
                "{command} {flag}"
            );
        }
    }
}

#[test]
fn keys_of_unknown_rules_are_refused_or_named() {
    let sandbox = Sandbox::new();
    sandbox.says("scan @cases/ares-rarity-by-zone.toml --rect 1024,1024,1536,1536", 1, &["RARITIES_DIST"]);
    assert!(sandbox.files().is_empty());

    sandbox
        .write("world.json", world_file(json!({"WORMHOLE_DENSITY": 3, "darkMatter": true, "ENTRY_FEE": 1})));
    let warnings = sandbox.says("info world.json", 0, &["WORMHOLE_DENSITY, darkMatter."]);
    assert_eq!(warnings.lines().count(), 1, "{warnings}");
}

#[test]
fn a_mock_hash_stops_every_command_that_hashes() {
    let sandbox = Sandbox::dense();
    // A client with a mock hash reports an id that no real hash gives.
    sandbox.write("mock.json", world_file(json!({"DISABLE_ZK_CHECKS": true, "originId": "12345"})));
    let files = sandbox.files();
    for command in ["explore mock.json", "scan mock.json", "land mock.json 8,8", "serve mock.json --port 0"] {
        if cfg!(feature = "serve") || !command.starts_with("serve") {
            sandbox.says(command, 1, &["mock hash", "--set DISABLE_ZK_CHECKS=false"]);
        }
    }
    assert_eq!(sandbox.files(), files);
    assert_eq!(sandbox.json("info mock.json")["DISABLE_ZK_CHECKS"], true);
    sandbox.ok("scan mock.json -o m.dfmap --radius 0 --set DISABLE_ZK_CHECKS=false");
    sandbox.ok("scan mock.json -o m.dfmap --radius 20");

    sandbox.ok("refresh dense.dfmap mock.json");
    for command in ["info dense.dfmap", "planets dense.dfmap", "spawn dense.dfmap --top 1 --horizon 1m"] {
        sandbox.says(command, 0, &["mock hash"]);
    }
    let world = World::from_file(sandbox.path("mock.json")).unwrap();
    let mut map = Map::edit(sandbox.path("dense.dfmap"), &world).unwrap();
    let scanner = &mut Scanner::new();
    assert!(matches!(scanner.scan(&mut map, Region::disc(Coord::ORIGIN, 900)), Err(Error::MockHash)));
    assert!(matches!(Explore::new().run(&mut map, scanner), Err(Error::MockHash)));
    assert!(matches!(Link::new(Coord::new(8, 8)).follow(&world, &[], scanner), Err(Error::MockHash)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_of_countless_tiny_values_is_refused_within_a_small_multiple_of_its_size() {
    // An emulator needs memory of its own.
    if std::env::var_os("DFMAP_TEST_RUNNER").is_some() {
        return;
    }
    const SIZE: usize = 16_000_000;
    let sandbox = Sandbox::new();
    for (start, unit, end) in [
        ("[", "{a:1},", "]"),
        ("{a:[", "1,", "]}"),
        ("a=[", "[],", "]"),
        ("", "[[a]]\n", ""),
        ("a=1", "\n", "b=1"),
    ] {
        sandbox.write("huge", format!("{start}{}{end}", unit.repeat(SIZE / unit.len())));
        let outcome = sandbox.command_with_limit("info huge", "-d 128000").output().unwrap();
        // Running out of memory would abort the process.
        assert_eq!(outcome.status.code(), Some(1), "{unit:?}: {}", String::from_utf8_lossy(&outcome.stderr));
    }
}
