//! From a world file to a home: links that the game does not lose in a redirect, and homes that other players
//! have taken.

use crate::support::*;
use serde_json::{Value, json};
use std::fs;

pub const GAME: &str = "https://game.example/play/0x26b862f640357268bd2d9e95bc81553a2aa81d7e";
const QUICK: &str = "--horizon 1m";

/// The dense world as a world file from a running game, with the fields in `more` added.
pub fn world_file(more: Value) -> String {
    let toml: Value = toml::from_str(&fs::read_to_string(data("dense.toml")).unwrap()).unwrap();
    let mut file = toml["initializers"].as_object().unwrap().clone();
    file.extend(more.as_object().unwrap().clone());
    json!(file).to_string()
}

#[test]
fn links_have_the_games_address_wherever_it_is_known() {
    let sandbox = Sandbox::dense();
    let bare = sandbox.ok(&format!("spawn dense.dfmap --top 1 {QUICK}"));
    for words in ["/play/0xCONTRACT?searchCenter=", "does not know which homes are taken", "reload the page"]
    {
        assert!(bare.contains(words), "{words} is not in:\n{bare}");
    }

    sandbox.write("world.json", world_file(json!({"gameUrl": GAME, "touchedIds": []})));
    sandbox.ok("refresh dense.dfmap world.json");
    let home = &sandbox.json(&format!("spawn dense.dfmap --top 1 {QUICK}"))[0];
    let link = format!("{GAME}?searchCenter={}", pair(&home["search_center"]));
    assert_eq!(home["link"], link);
    let table = sandbox.ok(&format!("explore dense.dfmap --top 1 {QUICK}"));
    assert!(
        table.contains(&link) && !table.contains("0xCONTRACT") && !table.contains("does not know"),
        "{table}"
    );
    sandbox.ok(&format!("render dense.dfmap -o page.html --top 1 {QUICK}"));
    assert!(String::from_utf8(sandbox.read("page.html")).unwrap().contains(&format!("{GAME}?searchCenter=")));

    // `spawn --url` uses an address for that run only. `explore --url` stores the address in the map.
    let link_of = |flags: &str| {
        sandbox.json(&format!("spawn dense.dfmap --top 1 {QUICK} {flags}"))[0]["link"].to_string()
    };
    assert!(link_of("--url https://b.example/play/0x1").starts_with("\"https://b.example/play/0x1?"));
    assert!(link_of("").contains(GAME));
    sandbox.ok(&format!("explore dense.dfmap --top 1 {QUICK} --url https://me:secret@c.example/play/0x1"));
    assert!(link_of("").starts_with("\"https://c.example/play/0x1?"));
}

#[test]
fn an_address_that_would_lose_the_link_is_refused() {
    let sandbox = Sandbox::dense();
    for command in [
        "explore dense.dfmap",
        "spawn dense.dfmap",
        "fair dense.dfmap --players 2",
        "render dense.dfmap -o p.html",
    ] {
        for url in ["https://game.example/play", "https://game.example/play/", "http://game.example/play?a=1"]
        {
            sandbox.says(&format!("{command} --url {url}"), 2, &["redirects", "/play/0xCONTRACT"]);
        }
        sandbox.says(&format!("{command} --url https://game.example"), 2, &["front page"]);
        sandbox.says(&format!("{command} --url javascript:alert(1)"), 2, &["https://"]);
    }
    for url in ["https://game.example/play", "javascript:alert(1)"] {
        sandbox.write("world.json", world_file(json!({"gameUrl": url})));
        sandbox.says("info world.json", 0, &["gameUrl is not used for links"]);
        assert_eq!(sandbox.json("info world.json")["gameUrl"], Value::Null);
    }
}

#[test]
fn no_link_starts_at_a_taken_home() {
    let sandbox = Sandbox::dense();
    let homes = || sandbox.json(&format!("spawn dense.dfmap --all {QUICK}"));
    let before = homes();
    let chunk = |home: &Value| (coord(home).x >> 4, coord(home).y >> 4);
    let hidden =
        list(&before).iter().find(|home| home["note"] == "another home comes first in its chunk").unwrap();
    let first =
        list(&before).iter().find(|home| !home["link"].is_null() && chunk(home) == chunk(hidden)).unwrap();
    let mut touched: Vec<_> = list(&before).iter().step_by(3).map(|home| &home["id"]).collect();
    touched.retain(|&id| *id != hidden["id"]);
    touched.push(&first["id"]);
    sandbox.write("world.json", world_file(json!({"touchedIds": touched})));
    sandbox.ok("scan world.json -o dense.dfmap");

    let after = homes();
    assert!(list(&after).iter().all(|home| !touched.contains(&&home["id"])));
    // Taking a home gives no other home a link. Each remaining link existed before, and leads to the same
    // home.
    let links = |homes: &Value| {
        let free =
            list(homes).iter().filter(|home| !home["link"].is_null() && !touched.contains(&&home["id"]));
        free.map(|home| (coord(home), home["link"].to_string())).collect::<std::collections::BTreeSet<_>>()
    };
    assert!(!links(&after).is_empty());
    assert_eq!(links(&after), links(&before));

    let land = format!("land dense.dfmap {}", pair(&first["search_center"]));
    let landing = sandbox.json(&land);
    assert_eq!(coord(&landing["first_try"]), coord(first));
    assert_eq!(chunk(&landing["home"]), chunk(first));
    assert_ne!(coord(&landing["home"]), coord(first));
    let text = sandbox.ok(&land);
    assert!(
        text.contains("which is taken") && text.contains("Try Again") && text.contains("reload"),
        "{text}"
    );

    let untouched = sandbox.json(&format!("land dense.toml {}", pair(&first["search_center"])));
    assert_eq!(untouched["first_try"], untouched["home"]);
}

#[test]
fn a_route_goes_around_planets_that_the_world_file_lists_as_touched() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan arena --radius 1500 -o m.dfmap");
    let nearest = |filter: &str| {
        sandbox.json(&format!("planets m.dfmap --type planet {filter} --sort distance"))[0].clone()
    };
    let home = nearest("--level 0 --near -500,0 --within 900");
    let target = nearest("--level 1 --near 500,0 --within 900");
    let route = format!("route m.dfmap --from {} --to {}", pair(&home), pair(&target));
    let stop = captured(&sandbox.json(&route))[0];
    assert_ne!(stop, coord(&target));

    let mut file = sandbox.json("info arena");
    file["touchedIds"] = json!([nearest(&format!("--near {},{} --within 0", stop.x, stop.y))["id"]]);
    sandbox.write("world.json", file.to_string());
    sandbox.ok("refresh m.dfmap world.json");
    assert!(!captured(&sandbox.json(&route)).contains(&stop));
}

#[test]
fn a_lobby_that_is_already_joined_is_raced_from_the_players_spawn() {
    let sandbox = Sandbox::new();
    let homes = &sandbox.json("explore @cases/race-joined-dump.json")["homes"];
    assert_eq!(json!(fields(homes, &["x", "y", "spawn_number"])), json!([[-700, 0, null]]));
    assert!(number(&homes[0]["seconds"]) > 0.0);
    let quick = "--strategy naive";
    assert!(sandbox.ok(&format!("explore @cases/race-joined-dump.json {quick}")).contains("already joined"));

    // With two spawns, the file must say which is the player's.
    let mut file = vector("cases/race-joined-dump.json");
    let mut other = file["revealedPlanets"][0].clone();
    other["y"] = 300.into();
    file["revealedPlanets"].as_array_mut().unwrap().push(other);
    sandbox.write("two.json", file.to_string());
    sandbox.says(&format!("explore two.json {quick}"), 0, &["no free home"]);
    file["revealedPlanets"][4]["isMyHome"] = true.into();
    sandbox.write("two.json", file.to_string());
    let homes = &sandbox.json(&format!("explore two.json {quick}"))["homes"];
    assert_eq!(json!(fields(homes, &["x", "y"])), json!([[-700, 300]]));
}

#[test]
fn arenas_placed_planets_are_touched_and_still_free() {
    let sandbox = Sandbox::new();
    let mut file = vector("arena-console.json");
    sandbox.write("world.json", file.to_string());
    sandbox.ok("scan world.json -o m.dfmap --radius 0");
    let placed = sandbox.json("planets m.dfmap");
    assert_eq!(list(&placed).len(), 5);
    file["touchedIds"] = list(&placed).iter().map(|planet| planet["id"].clone()).collect();
    for entry in file["revealedPlanets"].as_array_mut().unwrap() {
        entry["isOwned"] = (entry["x"] == 5500).into();
    }
    sandbox.write("world.json", file.to_string());
    sandbox.ok("refresh m.dfmap world.json");
    let planets = sandbox.json("planets m.dfmap");
    assert!(list(&planets).iter().all(|planet| planet["taken"] == (planet["x"] == 5500)), "{planets}");
}

#[test]
fn spawns_are_numbered_as_the_hosts_page_places_them() {
    let homes = &Sandbox::new().json("explore @cases/race-menu-order.json --strategy naive")["homes"];
    let mut numbers = fields(homes, &["spawn_number", "x"]);
    numbers.sort_by_key(|row| row[0].as_i64());
    assert_eq!(json!(numbers), json!([[1, 700], [2, -700]]));
}

#[test]
fn an_aztec_home_is_listed_only_if_the_contract_sees_its_terrain() {
    let sandbox = Sandbox::new();
    let small = "--world-radius 400 --set PLANET_RARITY=256 --set PERLIN_LENGTH_SCALE=128";
    for (name, axis) in [("client", "X"), ("contract", "Y")] {
        sandbox.ok(&format!("scan aztec {small} --set PERLIN_MIRROR_{axis}=true -o {name}.dfmap"));
    }
    let contract = sandbox.json("planets contract.dfmap");
    let contracts_perlin =
        |planet: &Value| &list(&contract).iter().find(|its| its["id"] == planet["id"]).unwrap()["perlin"];
    let homes = sandbox.json(&format!("spawn client.dfmap --all {QUICK}"));
    let client = sandbox.json("planets client.dfmap --level 0 --type planet --radius 399");
    let in_band = list(&client).iter().filter(|planet| planet["perlin"] == 13);
    let (agreed, disputed): (Vec<_>, Vec<_>) = in_band.partition(|planet| *contracts_perlin(planet) == 13);
    let is_listed = |planet: &&Value| list(&homes).iter().any(|home| home["id"] == planet["id"]);
    assert!(!agreed.is_empty() && agreed.iter().all(is_listed));
    assert!(!disputed.is_empty() && !disputed.iter().any(is_listed));
}
