//! Which pages may call the server, and under which names.

use super::client::{Answer, Server, request};
use crate::support::*;

fn ask(server: &Server, headers: &str) -> Answer {
    server.send("POST /mine", headers, &request(0, 0, 64, 256, 7001).to_string())
}

fn status_for_page(server: &Server, origin: &str) -> u16 {
    let answer = ask(server, &format!("origin: {origin}\r\n"));
    let is_readable = answer.head.contains(&format!("access-control-allow-origin: {origin}\r"));
    assert_eq!(is_readable, answer.status == 200, "{}", answer.head);
    answer.status
}

#[test]
fn the_first_site_that_asks_is_printed_and_is_the_only_one_answered() {
    let server = Server::start(&Sandbox::new(), "@dense.toml");
    // None of these may count as the first site: a program, a sandboxed frame, or a request for another host.
    assert_eq!(ask(&server, "").status, 200);
    assert_eq!(status_for_page(&server, "null"), 403);
    assert_eq!(ask(&server, "host: other.example\r\norigin: http://other.example\r\n").status, 403);

    assert_eq!(server.send("OPTIONS /mine", "origin: https://game.example\r\n", "").status, 204);
    for other in ["https://other.example", "http://game.example", "https://game.example:8081"] {
        assert_eq!(status_for_page(&server, other), 403, "{other}");
        assert_eq!(server.send("OPTIONS /mine", &format!("origin: {other}\r\n"), "").status, 403);
    }
    assert_eq!(status_for_page(&server, "https://game.example"), 200);
    assert_eq!(ask(&server, "").status, 200);

    let said = server.stop();
    assert_eq!(said.matches("Mining for the page at https://game.example,").count(), 1, "{said}");
    assert_eq!(said.matches(r#"refused a page from "https://other.example""#).count(), 1, "{said}");
}

#[test]
fn a_worlds_game_url_decides_before_any_page_has_asked() {
    let sandbox = Sandbox::dense();
    let mut world = sandbox.json("info dense.toml");
    world["gameUrl"] = format!("https://game.example:8443/play/0x{}", "ab".repeat(20)).into();
    sandbox.write("world.json", world.to_string());
    let origins = ["https://other.example", "https://game.example:8443"];
    // The first server creates the map, which keeps the address.
    for (arguments, statuses) in [
        ("world.json --map m.dfmap", [403, 200]),
        ("--map m.dfmap", [403, 200]),
        ("round5 --map m.dfmap", [403, 200]),
        ("world.json --allow-origin https://other.example", [200, 403]),
    ] {
        let server = Server::start(&sandbox, arguments);
        assert_eq!(origins.map(|origin| status_for_page(&server, origin)), statuses, "{arguments}");
    }
}

#[test]
fn a_refused_page_adds_nothing_to_the_map() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "@dense.toml --map m.dfmap --allow-origin https://game.example");
    assert_eq!(status_for_page(&server, "https://other.example"), 403);
    assert_eq!(ask(&server, "host: other.example\r\n").status, 403);
    assert_eq!(sandbox.json("info m.dfmap")["cells"], 0);
    assert_eq!(status_for_page(&server, "https://game.example"), 200);
    assert_ne!(sandbox.json("info m.dfmap")["cells"], 0);
}

#[test]
fn allowed_sites_can_be_listed() {
    let flags = "--allow-origin https://Game.example:443/play --allow-origin http://localhost:8081";
    let listed = Server::start(&Sandbox::new(), &format!("@dense.toml {flags}"));
    let origins = ["https://other.example", "https://game.example", "http://localhost:8081"];
    assert_eq!(origins.map(|origin| status_for_page(&listed, origin)), [403, 200, 200]);

    let empty_folder = Sandbox::new();
    let open = Server::start(&empty_folder, "@dense.toml --allow-origin *");
    assert_eq!(origins.map(|origin| status_for_page(&open, origin)), [200; 3]);
}

#[test]
fn only_this_computers_names_and_allowed_ones_are_answered() {
    let server = Server::start(&Sandbox::new(), "@dense.toml --allow-host Proxy.example:8443");
    let status = |host: &str| ask(&server, &format!("host: {host}\r\n")).status;
    for host in
        ["localhost:8001", "LOCALHOST", "127.0.0.1:8001", "[::1]:8001", "0.0.0.0:8000", "proxy.example"]
    {
        assert_eq!(status(host), 200, "{host}");
    }
    for host in
        ["other.example:8000", "localhost.other.example", "127.0.0.1.other.example", "192.0.2.1", "a b"]
    {
        assert_eq!(status(host), 403, "{host}");
    }
    assert_eq!(server.send("GET /", "host: other.example\r\n", "").status, 403);
    assert!(server.stop().contains("--allow-host"));
}
