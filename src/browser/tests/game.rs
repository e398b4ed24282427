//! The requests with which the plugin and the explorer work on a running game.

use super::{DENSE, Page};
use crate::{game::config::Settings, geometry::Coord};
use serde_json::{Value, json};

const TILE: &str = "[[[-64, -64], 64], [[0, -64], 64]]";

/// The chunks of `TILE`, as the plugin gives them to the game.
fn mined_chunks(page: &mut Page) -> Vec<Value> {
    let tiles: Value = TILE.parse().unwrap();
    let piece = page.ask(json!({"ask": "cpuHash", "tiles": tiles}), &[]).bytes;
    serde_json::from_slice(&page.ask(json!({"ask": "toGame"}), &piece).bytes).unwrap()
}

fn planets_of(chunks: &[Value]) -> Vec<Value> {
    let planets = chunks.iter().flat_map(|chunk| chunk["planetLocations"].as_array().unwrap());
    planets.map(|planet| json!([planet["coords"]["x"], planet["coords"]["y"], planet["hash"]])).collect()
}

/// A page that has the game's map of `TILE`, and an empire that owns the first of `planets`.
fn page_in_game(planets: &[Value]) -> Page {
    let mut page = Page::open(DENSE);
    let tiles: Value = TILE.parse().unwrap();
    page.ask(json!({"ask": "addFromGame", "tiles": tiles}), json!(planets).to_string().as_bytes());
    let mine = json!([{"x": planets[0][0], "y": planets[0][1], "energy": 90}]);
    let empire = json!({"account": "0x1", "now": 1000, "myPlanets": mine, "otherPlanets": []});
    page.ask(json!({"ask": "openEmpire", "name": "the game"}), empire.to_string().as_bytes());
    page
}

fn route_to(planet: &Value) -> Value {
    let choices = json!({"goal": "energy"});
    let query = json!({"to": [planet[0], planet[1]], "choices": choices, "isQuick": true, "expendable": []});
    json!({"ask": "plan", "query": query})
}

#[test]
fn the_game_gets_the_same_chunks_as_a_map_file_and_the_scheduler_keeps_only_their_area() {
    let mut page = Page::open(DENSE);
    let chunks = mined_chunks(&mut page);
    assert_eq!(page.ask(json!({"ask": "news"}), &[]).value["size"], json!({"cells": 8192, "planets": 0}));

    let tiles: Value = TILE.parse().unwrap();
    let piece = page.ask(json!({"ask": "cpuHash", "tiles": tiles}), &[]).bytes;
    page.ask(json!({"ask": "add"}), &piece);
    let file: Vec<Value> = serde_json::from_slice(&page.ask(json!({"ask": "export"}), &[]).bytes).unwrap();
    assert!(planets_of(&chunks).len() > 10 && chunks == file);
}

#[test]
fn a_plan_names_its_planets_by_id_and_never_uses_a_planet_that_does_not_exist() {
    let planets = planets_of(&mined_chunks(&mut Page::open(DENSE)));
    let world = Settings::read(DENSE, "dense").unwrap().into_world().unwrap();
    let at = |planet: &Value| serde_json::from_value::<Coord>(json!([planet[0], planet[1]])).unwrap();
    let is_small = |planet: &Value| world.planet_at(at(planet)).unwrap().level == 0;
    let small: Vec<_> = planets.into_iter().filter(is_small).collect();

    let plan = page_in_game(&small).ask(route_to(&small[1]), &[]).value;
    let transactions = plan["transactions"].as_array().unwrap();
    assert_eq!(transactions.len(), plan["opening"]["steps"].as_array().unwrap().len());
    assert_eq!(transactions[0]["planet"], small[0][2]);
    assert_eq!(transactions.last().unwrap()["action"]["to"], small[1][2]);
    assert_eq!(plan["finish"]["targets"], json!([small[1][2]]));

    // The game's map has a real planet's id at a place that has no planet.
    let forged = json!([at(&small[0]).x, at(&small[0]).y + 1, small[1][2]]);
    let query =
        json!({"to": null, "choices": {"goal": "energy", "horizon": 600}, "isQuick": true, "expendable": []});
    let [kind, message] =
        page_in_game(&[small[0].clone(), forged]).fail(json!({"ask": "plan", "query": query}), &[]);
    assert!(kind == "refused" && message.contains("this world has no planet there"), "{message}");
}

#[test]
fn a_file_is_known_by_its_contents_and_a_game_keeps_its_name_as_it_grows() {
    let utf16: Vec<_> = "\u{feff}{\"myPlanets\": [".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, kind) in [
        (DENSE, "configuration"),
        (b"[{\"chunkFootprint\"", "map"),
        (&utf16, "empire"),
        (b"hello", "unknown"),
    ] {
        assert_eq!(Page::new(0.0).ask(json!({"ask": "identify"}), bytes).value, kind);
    }
    let name =
        |line: &str| Page::new(0.0).ask(json!({"ask": "open"}), &[line.as_bytes(), DENSE].concat()).value;
    assert_eq!(name("worldRadius = 5000\n"), name("worldRadius = 6000\n"));
    assert_ne!(
        name("gameUrl = 'https://a.example/play/0x1'\n"),
        name("gameUrl = 'https://a.example/play/0x2'\n")
    );
}

#[test]
fn compared_keys_come_as_configurations_that_open_with_the_same_rules() {
    for world in [b"round1", b"arena" as &[u8], include_bytes!("../../../tests/data/race.toml")] {
        let mut page = Page::open(world);
        let answer = page.ask(json!({"ask": "tryKeys", "first": 1_u64 << 52, "colouring": "space"}), &[]);
        let choices = answer.value["choices"].as_array().unwrap();
        assert_eq!(answer.bytes.len(), choices.len() * 240 * 240 * 4);
        let old = page.ask(json!({"ask": "describe"}), &[]).value;
        let configuration = choices[0]["configuration"].as_str().unwrap();
        let new = Page::open(configuration.as_bytes()).ask(json!({"ask": "describe"}), &[]).value;
        let opened =
            Settings::read(configuration.as_bytes(), "new keys").unwrap().into_world().unwrap().info();
        let [planet, space, biome] = ["PLANETHASH_KEY", "SPACETYPE_KEY", "BIOMEBASE_KEY"]
            .map(|name| opened.keys[name].to_string().replace('"', ""));
        assert_eq!(choices[0]["keys"], format!("keys {planet}, {space}, {biome}"));
        assert_ne!(new["universe"], old["universe"]);
        for field in ["radius", "targets", "rings"] {
            assert_eq!(new["world"][field], old["world"][field]);
        }
    }
}
