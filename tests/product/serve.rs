//! The remote explorer, over loopback.

use crate::support::*;
use num_bigint::BigUint;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
    thread,
    time::Duration,
};

struct Server {
    child: Child,
    address: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

struct Answer {
    status: u16,
    /// In lower case.
    head: String,
    body: Value,
}

impl Server {
    fn start(sandbox: &Sandbox, flags: &str) -> Self {
        let mut child = sandbox
            .command(&format!("serve --kernel cpu {flags}"))
            .env("PORT", "0")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let address = lines
            .find_map(|line| Some(line.split_once("http://")?.1.strip_suffix("/mine")?.to_owned()))
            .unwrap();
        assert!(address.starts_with("127.0.0.1:"));
        Self { child, address }
    }

    fn open(&self, route: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let length = if headers.contains("chunked") {
            String::new()
        } else {
            format!("content-length: {}\r\n", body.len())
        };
        stream.write_all(format!("{route} HTTP/1.1\r\nhost: localhost:1\r\nconnection: close\r\n{length}{headers}\r\n{body}").as_bytes()).unwrap();
        stream
    }

    fn send(&self, route: &str, headers: &str, body: &str) -> Answer {
        let mut text = String::new();
        // A refusal may close the connection before the whole body has been read.
        _ = self.open(route, headers, body).read_to_string(&mut text);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Answer {
            status: head[9..12].parse().unwrap(),
            head: head.to_lowercase(),
            body: serde_json::from_str(body).unwrap_or_default(),
        }
    }

    fn mine(&self, request: &Value) -> Value {
        let answer = self.send("POST /mine", "", &request.to_string());
        assert_eq!(answer.status, 200, "{}", answer.body);
        answer.body
    }
}

fn request(x: i64, y: i64, side: i64, rarity: i64, key: i64) -> Value {
    json!({"chunkFootprint": {"bottomLeft": {"x": x, "y": y}, "sideLength": side}, "planetRarity": rarity, "planetHashKey": key})
}

/// The reply to a request, from a vector's planets.
fn reply(request: &Value, planets: &Value) -> Value {
    let (corner, side) = (
        coord(&request["chunkFootprint"]["bottomLeft"]),
        number(&request["chunkFootprint"]["sideLength"]) as i32,
    );
    let inside = |planet: &&Value| {
        (0..side).contains(&(coord(planet).x - corner.x)) && (0..side).contains(&(coord(planet).y - corner.y))
    };
    let location = |planet: &Value| {
        let hash = BigUint::parse_bytes(planet["id"].as_str().unwrap().as_bytes(), 16).unwrap().to_string();
        json!({"coords": {"x": planet["x"], "y": planet["y"]}, "hash": hash})
    };
    json!({"chunkFootprint": request["chunkFootprint"], "planetLocations": list(planets).iter().filter(inside).map(location).collect::<Value>()})
}

#[test]
fn all_three_protocols_give_the_same_answer() {
    let (server, asked) = (Server::start(&Sandbox::new(), ""), request(0, 0, 256, 16384, 8));
    let hash = "243586509754089793444036766672578053539607441572992882184488791828676079";
    let answer = server.mine(&asked);
    assert!(
        list(&answer["planetLocations"]).contains(&json!({"coords": {"x": 216, "y": 158}, "hash": hash}))
    );

    let text = asked.to_string();
    assert_eq!(
        server
            .send(
                "POST /explore",
                "transfer-encoding: chunked\r\n",
                &format!("{:x}\r\n{text}\r\n0\r\n\r\n", text.len())
            )
            .body,
        answer
    );
    let call =
        json!({"jsonrpc": "2.0", "id": "a", "method": "stateless_mine", "params": [0, 0, 256, 16384, 8]});
    assert_eq!(
        server.send("POST /", "", &call.to_string()).body,
        json!({"jsonrpc": "2.0", "id": "a", "result": answer})
    );
}

#[test]
fn fifty_clients_at_once_get_right_answers() {
    let (server, dense, round5) =
        (Server::start(&Sandbox::new(), ""), vector("dense.json"), vector("round5.json"));
    thread::scope(|scope| {
        for client in 0..50 {
            let (server, side) = (&server, [16, 64, 128, 37][client as usize % 4]);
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
    let server = Server::start(&Sandbox::new(), "");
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
        ("GET /mine", String::new(), 405, "POST"),
        ("POST /other", String::new(), 404, "/mine"),
    ];
    let answers = cases.map(|(route, body, status, reason)| {
        let answer = server.send(route, "", &body);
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
            head.contains("access-control-allow-origin: *")
                && head.contains("access-control-allow-private-network: true"),
            "{head}"
        );
    }
}

#[test]
fn only_allowed_pages_may_call() {
    let (server, body) = (
        Server::start(&Sandbox::new(), "--allow-origin https://game.example/play"),
        request(0, 0, 16, 9, 1).to_string(),
    );
    assert!(
        server
            .send("POST /mine", "origin: https://game.example\r\n", &body)
            .head
            .contains("allow-origin: https://game.example\r")
    );
    let refused = server.send("POST /mine", "origin: https://other.example\r\n", &body);
    assert!(refused.status == 403 && !refused.head.contains("allow-origin"));
}

#[test]
fn waiting_work_is_bounded_and_ends_when_its_client_hangs_up() {
    let (server, small) =
        (Server::start(&Sandbox::new(), "--threads 1"), request(0, 0, 16, 9, 1).to_string());
    let becomes = |status| {
        (0..500).any(|_| {
            thread::sleep(Duration::from_millis(10));
            server.send("POST /mine", "", &small).status == status
        })
    };
    let huge =
        |number: i64| server.open("POST /mine", "", &request(number << 14, 0, 16384, 16384, 1).to_string());
    // Each would take minutes, and none holds a small request up.
    let mut waiting: Vec<_> = (1..8).map(huge).collect();
    assert!(becomes(200));
    waiting.extend((8..12).map(|number| {
        thread::sleep(Duration::from_millis(50));
        huge(number)
    }));
    assert!(becomes(429));
    drop(waiting);
    assert!(becomes(200));
}

#[test]
fn a_map_answers_and_grows_only_for_its_own_universe() {
    let (sandbox, dense, arena) = (Sandbox::new(), vector("dense.json"), vector("arena.json"));
    sandbox.ok("scan @dense.toml -o m.dfmap --rect 0,0,64,64");
    // A row that is gone shows whether an answer came from the map.
    sandbox.sql("m.dfmap", "DELETE FROM planet");
    let (known, new) = (request(0, 0, 64, 256, 7001), request(-256, -256, 128, 256, 7001));

    let server = Server::start(&sandbox, "--map m.dfmap --rules arena");
    assert_ne!(server.mine(&known)["planetLocations"], json!([]));
    let asked = request(-32, -32, 64, 16, 115);
    assert_eq!(server.mine(&asked), reply(&asked, &arena["regions"][0]["planets"]));
    drop(server);
    assert_eq!(sandbox.json("info m.dfmap")["cells"], 4096);

    let server = Server::start(&sandbox, "--map m.dfmap");
    assert_eq!(server.mine(&known)["planetLocations"], json!([]));
    assert_ne!(server.mine(&request(0, 0, 64, 255, 7001))["planetLocations"], json!([]));
    assert_eq!(server.mine(&new), reply(&new, &dense["planets"]));
    assert_eq!(reply(&new, &sandbox.json("planets m.dfmap")), reply(&new, &dense["planets"]));
}
