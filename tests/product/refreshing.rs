//! Which stored values a map keeps, and which it updates, when it is given its world again.

use crate::{
    joining::{GAME, world_file},
    support::*,
};
use serde_json::{Value, json};

fn stored(sandbox: &Sandbox, map: &str, keys: &[&str]) -> Value {
    json!(fields(&json!([sandbox.json(&format!("info {map}"))]), keys)[0])
}

fn ids(count: u32) -> Vec<String> {
    (1..=count).map(|number| format!("{number:064x}")).collect()
}

#[test]
fn a_preset_does_not_undo_what_the_user_stored() {
    let sandbox = Sandbox::new();
    let values = || stored(&sandbox, "maps/arena.dfmap", &["TIME_FACTOR_HUNDREDTHS", "world_radius"]);
    sandbox.ok("scan arena --radius 0 --set TIME_FACTOR_HUNDREDTHS=1000 --world-radius 700");
    sandbox.says("scan arena --radius 0", 0, &["Keeping", "TIME_FACTOR_HUNDREDTHS is 1000", "radius is 700"]);
    sandbox.ok("explore arena --all --horizon 1m");
    sandbox.ok("export arena -o game.json");
    sandbox.ok("import arena game.json --world arena");
    assert_eq!(values(), json!([1000, 700]));
    assert!(number(&sandbox.json("info maps/arena.dfmap")["cells"]) < 2e6, "it explored the stored radius");

    sandbox.says(
        "scan arena --radius 0 --set TIME_FACTOR_HUNDREDTHS=300",
        0,
        &["TIME_FACTOR_HUNDREDTHS from 1000 to 300"],
    );
    assert_eq!(values(), json!([300, 700]));
    sandbox.says("scan arena --radius 0 --joined 0", 0, &["radius from 700 to 5,000"]);
    assert_eq!(values(), json!([300, 5000]));
}

#[test]
fn a_file_replaces_stored_values_only_if_it_is_newer_and_states_them() {
    let sandbox = Sandbox::new();
    let keys = ["TIME_FACTOR_HUNDREDTHS", "SILVER_SCORE_VALUE", "world_radius"];
    let values = || stored(&sandbox, "m.dfmap", &keys);
    let scan = "scan world.json -o m.dfmap --radius 0";
    sandbox.write("world.json", world_file(json!({})));
    sandbox.ok(&format!(
        "{scan} --set TIME_FACTOR_HUNDREDTHS=1000 --set SILVER_SCORE_VALUE=7 --world-radius 800"
    ));
    sandbox.write("world.json", format!("// Saved again.\n{}", world_file(json!({}))));
    sandbox.ok(scan);
    assert_eq!(values(), json!([1000, 7, 800]));

    sandbox.write("world.json", world_file(json!({"TIME_FACTOR_HUNDREDTHS": 200})));
    sandbox.says(scan, 0, &["TIME_FACTOR_HUNDREDTHS from 1000 to 200"]);
    assert_eq!(values(), json!([200, 7, 800]));

    sandbox.write("world.json", world_file(json!({"TIME_FACTOR_HUNDREDTHS": 200, "WORLD_RADIUS_MIN": 600})));
    sandbox.says(scan, 0, &["radius from 800 to 600"]);
    assert_eq!(values(), json!([200, 7, 600]));
}

#[test]
fn a_map_takes_a_newer_state_of_its_game_but_not_an_older_state() {
    let sandbox = Sandbox::dense();
    let state = || stored(&sandbox, "dense.dfmap", &["taken", "world_radius", "gameUrl"]);
    let refresh = |more: Value| {
        sandbox.write("world.json", world_file(more));
        sandbox.run("refresh dense.dfmap world.json", 0).1
    };
    let early = json!({"gameUrl": GAME, "worldRadius": 510, "touchedIds": ids(2)});
    refresh(early.clone());
    assert_eq!(state(), json!([2, 510, GAME]));
    let changes = refresh(json!({"gameUrl": GAME, "worldRadius": 520, "touchedIds": ids(5)}));
    assert!(
        changes.contains("taken planets from 2 to 5") && changes.contains("from 510 to 520"),
        "{changes}"
    );

    assert!(refresh(early).contains("Keeping"));
    // The first of these files has the same touched planets, and the second lists none. Their smaller radii
    // show that they are older.
    refresh(json!({"gameUrl": GAME, "worldRadius": 515, "touchedIds": ids(5)}));
    refresh(json!({"worldRadius": 505}));
    sandbox.ok("scan dense.toml -o dense.dfmap --radius 0");
    assert_eq!(state(), json!([5, 520, GAME]));

    // Another lobby of the same universe has its own players.
    let other = format!("https://game.example/play/0x{:040}", 7);
    refresh(json!({"gameUrl": other, "worldRadius": 500, "touchedIds": ids(1)}));
    assert_eq!(state(), json!([1, 500, other]));

    sandbox.says("refresh dense.dfmap round5", 1, &["another universe"]);
    sandbox.says("refresh absent.dfmap world.json", 1, &["absent.dfmap"]);
    assert!(!sandbox.path("absent.dfmap").exists());
}

#[test]
fn a_command_that_only_reads_sees_what_a_newer_file_reveals() {
    let sandbox = Sandbox::new();
    sandbox.write("world.json", world_file(json!({"gameUrl": GAME, "touchedIds": []})));
    let map = sandbox.json("scan world.json --radius 100")["map"].as_str().unwrap().to_owned();
    let natural = &sandbox.json("planets world.json")[0];
    let revealed =
        json!([{"x": natural["x"], "y": natural["y"]}, {"x": 1, "y": 2, "level": 9, "planetType": 0}]);
    let newer = json!({"gameUrl": GAME, "touchedIds": [natural["id"]], "revealedPlanets": revealed});
    sandbox.write("world.json", world_file(newer));

    let largest = sandbox.json("planets world.json --level 9 --world-radius 900");
    assert_eq!(json!(fields(&largest, &["x", "y"])), json!([[1, 2]]));
    assert_eq!(sandbox.json("verify world.json")["wrong"], 0);
    sandbox.ok("export world.json -o game.json");
    assert_eq!(stored(&sandbox, &map, &["taken", "revealed", "world_radius"]), json!([1, 2, 500]));
}

#[test]
fn landing_from_a_world_file_knows_what_its_map_has_learnt_since() {
    let sandbox = Sandbox::new();
    sandbox.write("world.json", world_file(json!({"gameUrl": GAME, "touchedIds": []})));
    let map = sandbox.json("scan world.json --radius 0")["map"].as_str().unwrap().to_owned();
    let before = sandbox.json("land world.json -488,24");
    sandbox.write("newer.json", world_file(json!({"gameUrl": GAME, "touchedIds": [before["id"]]})));
    sandbox.ok(&format!("refresh {map} newer.json"));
    let after = sandbox.json("land world.json -488,24");
    assert_eq!([&after["first_try"], &after["home"]], [&before["home"], &before["if_taken"]]);
}

#[test]
fn a_repeated_download_goes_to_the_same_map() {
    let sandbox = Sandbox::new();
    let names = ["dfmap-world.json", "dfmap-world (1).json", "dfmap-world(2).json", "dfmap-world-3.json"];
    for (count, name) in (0..).zip(names) {
        let file = sandbox.write(name, world_file(json!({"gameUrl": GAME, "touchedIds": ids(count)})));
        assert!(sandbox.command("scan --radius 0").arg(file).output().unwrap().status.success());
    }
    let maps: Vec<_> =
        std::fs::read_dir(sandbox.path("maps")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(maps.len(), 1, "{maps:?}");
    assert_eq!(sandbox.json(&format!("info maps/{}", maps[0].display()))["taken"], 3);
}

#[test]
fn a_long_rounds_touched_planets_are_all_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("world.json", world_file(json!({"touchedIds": ids(300_000)})));
    sandbox.ok("scan world.json -o m.dfmap --radius 0");
    assert_eq!(sandbox.json("info m.dfmap")["taken"], 300_000);
    sandbox.write("world.json", world_file(json!({"touchedIds": [ids(1)[0], "0x12zz"]})));
    sandbox.says("info world.json", 1, &["touchedIds[1]", "0x12zz"]);
}
