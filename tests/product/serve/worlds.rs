//! Which world and which map a server uses for its answers.

use super::client::{Server, reply, request};
use crate::support::*;
use serde_json::json;

#[test]
fn an_arena_lobby_decides_which_planets_exist() {
    let sandbox = Sandbox::new();
    let asked = vector("serve-arena-request.json");
    let lobby = Server::start(&sandbox, "@serve-arena-lobby.json");
    assert_eq!(lobby.count_planets(&asked), 7);
    assert!(!lobby.greeting.contains("warning"), "{}", lobby.greeting);
    assert_eq!(lobby.stop(), "");
}

#[test]
fn the_server_does_not_start_until_it_is_told_the_game() {
    let sandbox = Sandbox::new();
    let said = Server::refusal(&sandbox, "", 2);
    assert!(["serve FILE", "--map", "--rules"].iter().all(|way| said.contains(way)), "{said}");
}

#[test]
fn a_game_with_a_mock_hash_is_not_served() {
    let sandbox = Sandbox::new();
    let said = Server::refusal(&sandbox, "@dense.toml --set DISABLE_ZK_CHECKS=true --map m.dfmap", 1);
    assert!(said.contains("--set DISABLE_ZK_CHECKS=false") && sandbox.files().is_empty(), "{said}");
}

#[test]
fn the_arena_preset_is_refused_in_every_form() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan arena --rect 0,0,16,16");
    sandbox.ok("scan arena --set PLANETHASH_KEY=88 --world-radius 900 --rect 0,0,16,16 -o changed.dfmap");
    for arguments in [
        "arena",
        "arena --set PLANETHASH_KEY=88",
        "arena --map new.dfmap",
        "--rules arena",
        "round5 --rules arena",
        "maps/arena.dfmap",
        "--map arena",
        "--map changed.dfmap --rules arena",
    ] {
        let said = Server::refusal(&sandbox, arguments, 1);
        assert!(said.contains("Arena needs the lobby's own configuration"), "{arguments}: {said}");
    }
    assert!(!sandbox.path("new.dfmap").exists());

    // A lobby may have kept all of the preset's values, and may then use the preset's map.
    sandbox.write("lobby.json", sandbox.ok("info arena --format json"));
    let server = Server::start(&sandbox, "lobby.json --map arena");
    assert_ne!(server.count_planets(&request(0, 0, 512, 12000, 115)), 0);
}

#[test]
fn a_particular_game_refuses_another_key_or_rarity() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @dense.toml -o m.dfmap --rect 0,0,16,16");
    let changed_preset = "round5 --set PLANETHASH_KEY=7001 --set PLANET_RARITY=256";
    for arguments in
        ["@dense.toml", "@dense.toml --rules official", "m.dfmap", "--map m.dfmap", changed_preset]
    {
        let server = Server::start(&sandbox, arguments);
        for (rarity, key) in [(256, 115), (255, 7001), (256, 115)] {
            let answer = server.send("POST /mine", "", &request(0, 0, 64, rarity, key).to_string());
            assert_eq!(answer.status, 422, "{arguments}");
            assert_eq!(answer.body.to_string().contains("7001"), key == 7001, "{}", answer.body);
        }
        let call =
            json!({"jsonrpc": "2.0", "id": 1, "method": "stateless_mine", "params": [0, 0, 64, 256, 115]});
        assert_eq!(server.send("POST /", "", &call.to_string()).status, 422);
        assert_ne!(server.count_planets(&request(0, 0, 64, 256, 7001)), 0);
        let said = server.stop();
        assert_eq!(said.matches("refused a request for PLANETHASH_KEY 115").count(), 1, "{said}");
    }
}

#[test]
fn only_the_squares_that_touch_the_world_are_stored() {
    let sandbox = Sandbox::new();
    let world = "@dense.toml --set WORLD_RADIUS_MIN=100";
    let planets = &vector("dense.json")["planets"];
    let server = Server::start(&sandbox, &format!("{world} --map m.dfmap"));
    // Of the last chunk's four tiles, only the tile at the origin touches the world.
    for asked in
        [request(-512, 256, 64, 256, 7001), request(128, -64, 64, 256, 7001), request(0, 0, 512, 256, 7001)]
    {
        assert_eq!(server.mine(&asked), reply(&asked, planets));
    }
    let said = server.stop();
    assert_eq!(said.matches("beyond the world's radius of 100").count(), 1, "{said}");
    assert!(!said.contains("has grown"), "this world's radius is locked: {said}");

    let stored = sandbox.json("planets m.dfmap");
    let near_world = -256..256;
    assert!(
        list(&stored).iter().map(coord).all(|at| near_world.contains(&at.x) && near_world.contains(&at.y))
    );
    let stored_in = |asked| reply(&asked, &stored);
    assert_eq!(stored_in(request(0, 0, 256, 256, 7001)), reply(&request(0, 0, 256, 256, 7001), planets));
    sandbox.ok("verify m.dfmap --rescan");

    let grown = Server::start(&sandbox, "--map m.dfmap --world-radius 700");
    let asked = request(-512, 256, 64, 256, 7001);
    assert_eq!(grown.mine(&asked), reply(&asked, &sandbox.json("planets m.dfmap")));
    assert_eq!(sandbox.json("info m.dfmap")["world_radius"], 700);
}

#[test]
fn both_of_aztecs_plugins_get_aztecs_planets() {
    let regions = vector("serve-aztec.json");
    for arguments in ["aztec", "--rules aztec"] {
        let server = Server::start(&Sandbox::new(), arguments);
        assert!(server.greeting.contains("Poseidon2"), "{}", server.greeting);
        for region in nonempty(&regions) {
            let corner = coord(region);
            let asked = request(corner.x.into(), corner.y.into(), 256, 16384, 6279);
            for route in ["POST /", "POST /explore", "POST /mine/explore"] {
                let answer = server.send(route, "", &asked.to_string());
                assert_eq!(answer.body, reply(&asked, &region["planets"]), "{arguments}: {route}");
            }
        }
        // A season may have another key.
        assert_ne!(server.count_planets(&request(0, 0, 16, 4, 77)), 0);
    }
}

#[test]
fn a_preset_answers_another_key_or_rarity_with_one_warning() {
    let server = Server::start(&Sandbox::new(), "round5");
    let planets = &vector("dense.json")["planets"];
    for asked in [request(0, 0, 64, 256, 7001), request(64, 0, 64, 256, 7001)] {
        assert_eq!(server.mine(&asked), reply(&asked, planets));
    }
    let said = server.stop();
    assert_eq!(said.matches("asks for PLANETHASH_KEY 7001 with PLANET_RARITY 256").count(), 1, "{said}");
}

#[test]
fn a_map_answers_and_grows_only_for_its_own_universe() {
    let sandbox = Sandbox::new();
    let dense = &vector("dense.json")["planets"];
    sandbox.ok("scan @dense.toml -o m.dfmap --rect 0,0,64,64");
    let known = request(0, 0, 64, 256, 7001);
    let new = request(-256, -256, 128, 256, 7001);

    let server = Server::start(&sandbox, "round5 --map m.dfmap");
    assert_eq!(server.mine(&known), reply(&known, dense));
    assert_eq!(server.mine(&new), reply(&new, dense));
    assert_eq!(reply(&new, &sandbox.json("planets m.dfmap")), reply(&new, dense));
    let other_rarity = request(256, 256, 64, 255, 7001);
    assert_ne!(server.count_planets(&other_rarity), 0);
    assert_eq!(reply(&other_rarity, &sandbox.json("planets m.dfmap"))["planetLocations"], json!([]));
}

#[test]
fn the_maps_world_is_served_unless_another_world_is_given() {
    let sandbox = Sandbox::new();
    let asked = vector("serve-arena-request.json");
    assert_eq!(Server::start(&sandbox, "@serve-arena-lobby.json --map new.dfmap").count_planets(&asked), 7);
    for arguments in ["--map new.dfmap", "--map new.dfmap --rules arena", "new.dfmap"] {
        let server = Server::start(&sandbox, arguments);
        assert_eq!(server.count_planets(&asked), 7);
        assert!(!server.greeting.contains("warning"), "{}", server.greeting);
    }
}

#[test]
fn a_map_of_another_game_stops_the_server_from_starting() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @serve-arena-lobby.json --rect 0,0,16,16 -o m.dfmap");
    let all_exist = "PLANET_LEVEL_THRESHOLDS=[16777216,4194292,1048561,262128,65520,16368,4080,1008,240,48]";
    for (arguments, reason) in [
        ("round5", "its hash is"),
        ("--rules aztec", "its hash is"),
        ("@serve-arena-lobby.json --set PLANETHASH_KEY=89", "it has PLANETHASH_KEY 88"),
        (&format!("@serve-arena-lobby.json --set {all_exist}"), "PLANET_LEVEL_THRESHOLDS[0]"),
    ] {
        let said = Server::refusal(&sandbox, &format!("{arguments} --map m.dfmap"), 1);
        assert!(said.contains("this map is of another game") && said.contains(reason), "{said}");
    }
}

#[test]
fn a_damaged_map_is_not_used_for_answers() {
    let asked = request(0, 0, 64, 256, 7001);
    let right = reply(&asked, &vector("dense.json")["planets"]);
    for (damage, symptom) in [
        ("UPDATE planet SET id = zeroblob(32)", "is wrong"),
        ("UPDATE planet SET id = zeroblob(32); DROP TABLE checksums", "is wrong"),
        ("DELETE FROM planet WHERE x < 32", "are lost"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok("scan @dense.toml -o m.dfmap --rect 0,0,64,64");
        sandbox.sql("m.dfmap", damage);
        let server = Server::start(&sandbox, "--map m.dfmap");
        assert_eq!(server.mine(&asked), right);
        let said = server.stop();
        assert!(said.contains("mining goes on without the map") && said.contains(symptom), "{said}");
    }
}

#[cfg(unix)]
#[test]
fn mining_goes_on_when_the_disk_is_full() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @dense.toml -o m.dfmap --rect 0,0,16,16");
    // No file may grow beyond 200 blocks, and the map's log soon reaches that size.
    let server = Server::spawn(sandbox.command_with_limit("serve --kernel cpu --map m.dfmap", "-f 200"));

    let planets = &vector("dense.json")["planets"];
    for step in 0..32 {
        let asked = request(64 * (step % 8), 64 * (step / 8), 64, 256, 7001);
        assert_eq!(server.mine(&asked), reply(&asked, planets));
    }
    let said = server.stop();
    assert_eq!(said.matches("mining goes on, but nothing more is added to the map").count(), 1, "{said}");
    sandbox.ok("verify m.dfmap --rescan");
}
