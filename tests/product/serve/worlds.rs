//! Which world and which map a server answers by.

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

    for arguments in ["--rules arena", "arena"] {
        let no_lobby = Server::start(&sandbox, arguments);
        assert_eq!(no_lobby.count_planets(&asked), 36);
        assert!(no_lobby.greeting.contains("warning: in Arena, which planets exist depends on each lobby"));
    }
}

#[test]
fn both_of_aztecs_plugins_get_aztecs_planets() {
    let regions = vector("serve-aztec.json");
    for arguments in ["aztec", "--rules aztec"] {
        let server = Server::start(&Sandbox::new(), arguments);
        assert!(server.greeting.contains("Poseidon2"), "{}", server.greeting);
        for region in list(&regions) {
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
fn another_key_or_rarity_is_answered_with_one_warning() {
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

    let server = Server::start(&sandbox, "--map m.dfmap --rules arena");
    assert!(server.greeting.contains("m.dfmap will not be used: its hash is"), "{}", server.greeting);
    assert_ne!(server.mine(&known), reply(&known, dense));
    let asked = request(-32, -32, 64, 16, 115);
    assert_eq!(server.mine(&asked), reply(&asked, &vector("arena.json")["regions"][0]["planets"]));
    drop(server);
    assert_eq!(sandbox.json("info m.dfmap")["cells"], 4096);

    let server = Server::start(&sandbox, "--map m.dfmap");
    assert_eq!(server.mine(&known), reply(&known, dense));
    assert_eq!(server.mine(&new), reply(&new, dense));
    assert_eq!(reply(&new, &sandbox.json("planets m.dfmap")), reply(&new, dense));
    let other_rarity = request(256, 256, 64, 255, 7001);
    assert_ne!(server.count_planets(&other_rarity), 0);
    assert_eq!(reply(&other_rarity, &sandbox.json("planets m.dfmap"))["planetLocations"], json!([]));
}

#[test]
fn a_map_is_the_world_unless_another_is_given_whose_planets_differ() {
    let sandbox = Sandbox::new();
    let asked = vector("serve-arena-request.json");
    assert_eq!(Server::start(&sandbox, "@serve-arena-lobby.json --map new.dfmap").count_planets(&asked), 7);
    for arguments in ["--map new.dfmap", "--map new.dfmap --rules arena", "new.dfmap"] {
        let server = Server::start(&sandbox, arguments);
        assert_eq!(server.count_planets(&asked), 7);
        assert!(!server.greeting.contains("warning"), "{}", server.greeting);
    }

    let server = Server::start(&sandbox, "arena --map new.dfmap");
    assert!(server.greeting.contains("will not be used: its first PLANET_LEVEL_THRESHOLDS"));
    assert_eq!(server.count_planets(&asked), 36);
}

#[test]
fn a_damaged_map_is_not_believed() {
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
    // No file may pass 200 blocks, which the map's log soon does.
    let server = Server::spawn(sandbox.command_with_file_limit("serve --kernel cpu --map m.dfmap", 200));

    let planets = &vector("dense.json")["planets"];
    for step in 0..32 {
        let asked = request(64 * (step % 8), 64 * (step / 8), 64, 256, 7001);
        assert_eq!(server.mine(&asked), reply(&asked, planets));
    }
    let said = server.stop();
    assert_eq!(said.matches("mining goes on, but nothing more is added to the map").count(), 1, "{said}");
    sandbox.ok("verify m.dfmap --rescan");
}
