//! The remote explorer, over loopback.

mod access;
pub mod client;
mod worlds;

use crate::support::*;
use client::{Answer, Server, reply, request};
use serde_json::json;
use std::{io::Write, net::Shutdown, thread};

#[test]
fn all_three_protocols_give_the_same_answer() {
    let server = Server::start(&Sandbox::new(), "--rules official");
    let asked = request(0, 0, 256, 16384, 8);
    let hash = "243586509754089793444036766672578053539607441572992882184488791828676079";
    let answer = server.mine(&asked);
    assert!(
        list(&answer["planetLocations"]).contains(&json!({"coords": {"x": 216, "y": 158}, "hash": hash}))
    );

    let text = asked.to_string();
    let chunked = format!("{:x}\r\n{text}\r\n0\r\n\r\n", text.len());
    assert_eq!(server.send("POST /explore", "transfer-encoding: chunked\r\n", &chunked).body, answer);
    for route in ["POST /", "POST /mine/explore", "POST /any/path?at=all"] {
        assert_eq!(server.send(route, "", &text).body, answer, "{route}");
    }
    let call =
        json!({"jsonrpc": "2.0", "id": "a", "method": "stateless_mine", "params": [0, 0, 256, 16384, 8]});
    assert_eq!(
        server.send("POST /", "", &call.to_string()).body,
        json!({"jsonrpc": "2.0", "id": "a", "result": answer})
    );
}

#[test]
fn fifty_clients_at_once_get_right_answers() {
    let server = &Server::start(&Sandbox::new(), "--rules official");
    let dense = vector("dense.json");
    let round5 = vector("round5.json");
    thread::scope(|scope| {
        for client in 0..50 {
            let side = [16, 64, 128, 37][client as usize % 4];
            let (planets, rarity, key) = if client % 5 == 0 {
                (&round5["planets"], 12000, 115)
            } else {
                (&dense["planets"], 256, 7001)
            };
            scope.spawn(move || {
                for step in 0..2 {
                    let asked =
                        request(side * (client % 3 - 2), side * (step - client % 2), side, rarity, key);
                    assert_eq!(server.mine(&asked), reply(&asked, planets), "{asked}");
                }
            });
        }
    });
}

#[test]
fn bad_requests_get_a_reason_that_a_page_can_read() {
    let server = Server::start(&Sandbox::new(), "--rules official");
    let preflight = server.send(
        "OPTIONS /mine",
        "origin: https://game.example\r\naccess-control-request-headers: content-type\r\n",
        "",
    );
    let cases = [
        ("POST /mine", "{".into(), 400, "not JSON"),
        ("POST /mine", "{}".into(), 400, "missing"),
        ("POST /mine", request(0, 0, 0, 9, 1).to_string(), 400, "sideLength is 0"),
        ("POST /mine", request(0, 0, 32768, 99999, 1).to_string(), 400, "16384"),
        ("POST /mine", request(0, 0, 16, 0, 1).to_string(), 400, "planetRarity is 0"),
        ("POST /mine", request(i32::MAX.into(), 0, 16, 9, 1).to_string(), 400, "32-bit"),
        ("POST /mine", request(0, 0, 16384, 1, 1).to_string(), 422, "planets"),
        ("POST /mine", " ".repeat(20_000), 413, "longer than"),
        ("POST /", json!({"method": "other"}).to_string(), 400, "stateless_mine"),
        ("POST /", "{".into(), 400, "-32700"),
        ("GET /", String::new(), 200, ""),
        ("GET /other", String::new(), 404, "/mine"),
        ("GET /mine", String::new(), 405, "POST"),
        ("POST /other", String::new(), 404, "/mine"),
    ];
    let answers = cases.map(|(route, body, status, reason)| {
        let answer = server.send(route, "origin: https://game.example\r\n", &body);
        assert!(
            answer.status == status && answer.body.to_string().contains(reason),
            "{route}: {} {}",
            answer.status,
            answer.body
        );
        answer
    });
    assert!(preflight.status == 204 && preflight.head.contains("allow-headers: content-type"));
    for Answer { head, .. } in answers.into_iter().chain([preflight]) {
        assert!(
            head.contains("access-control-allow-origin: https://game.example")
                && head.contains("access-control-allow-private-network: true"),
            "{head}"
        );
    }
}

#[test]
fn a_body_of_unstated_length_has_the_same_limit() {
    let server = Server::start(&Sandbox::new(), "--rules official");
    let status = |length: usize| {
        let body = format!("{:length$}", request(0, 0, 16, 9, 1).to_string());
        let chunked = format!("{length:x}\r\n{body}\r\n0\r\n\r\n");
        server.send("POST /mine", "transfer-encoding: chunked\r\n", &chunked).status
    };
    assert_eq!([16 * 1024, 16 * 1024 + 1].map(status), [200, 413]);

    let mut cut_short = server.open("POST /mine", "transfer-encoding: chunked\r\n", "");
    cut_short.write_all(b"10\r\n{").unwrap();
    cut_short.shutdown(Shutdown::Write).unwrap();
    assert_eq!(Answer::read(cut_short).body, json!({"error": "the body is cut short"}));
}

#[test]
fn a_half_closed_client_gets_its_reply() {
    let server = Server::start(&Sandbox::new(), "--rules official");
    let asked = request(0, 0, 256, 256, 7001);
    let stream = server.open("POST /mine", "", &asked.to_string());
    stream.shutdown(Shutdown::Write).unwrap();
    assert_eq!(Answer::read(stream).body, reply(&asked, &vector("dense.json")["planets"]));
}

#[test]
fn huge_requests_are_bounded_hold_no_one_up_and_end_when_their_clients_leave() {
    let server = Server::start(&Sandbox::new(), "--rules official --threads 1");
    // No machine could finish these while the test runs.
    let huge =
        |number: i64| server.open("POST /mine", "", &request(number << 14, 0, 16384, 16384, 1).to_string());
    // This request is quick to mine, but costs more of the memory budget than the huge requests leave free.
    let crowded = request(0, 0, 256, 1, 1).to_string();
    let crowded_status = || server.send("POST /mine", "", &crowded).status;

    let mut waiting: Vec<_> = (1..=20).map(huge).collect();
    while crowded_status() != 429 {
        assert!(waiting.len() < 40, "nothing was refused");
        waiting.push(huge(waiting.len() as i64 + 1));
    }
    let small = request(0, 0, 64, 256, 7001);
    assert_eq!(server.mine(&small), reply(&small, &vector("dense.json")["planets"]));
    drop(waiting);
    wait_until(|| crowded_status() == 200);
}
