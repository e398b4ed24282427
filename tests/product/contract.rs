//! Reading contracts from a loopback node that replays recorded calls, with faults added.

use crate::support::*;
use dfmap::internal::chain::{self, Node, Patience};
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

const SECRET: &str = "s3cr3t-api-key";

/// An HTTP status and body, to send in place of the recorded reply.
type Reply = Option<(u16, String)>;

struct Replay {
    url: String,
    address: String,
    requests: Arc<Mutex<Vec<Value>>>,
}

fn result(value: impl Into<Value>) -> Reply {
    Some((200, json!({"jsonrpc": "2.0", "id": 1, "result": value.into()}).to_string()))
}

fn words(numbers: impl IntoIterator<Item = u64>) -> Reply {
    result(numbers.into_iter().fold("0x".to_owned(), |text, number| format!("{text}{number:064x}")))
}

fn recorded(chain: &Value, request: &Value) -> Reply {
    let data = request["params"][0]["data"].as_str().unwrap_or_default();
    let calls = list(&chain["calls"]);
    match (request["method"].as_str()?, calls.iter().find(|call| call["data"] == data)) {
        ("eth_blockNumber", _) => result("0x2a"),
        ("eth_getCode", _) if request["params"][0] == chain["address"].as_str()?.to_lowercase() => result("0x6080"),
        ("eth_getCode", _) => result("0x"),
        (_, Some(call)) => result(call["result"].clone()),
        // Planets were recorded for all the touched ids at once, and any of them may be asked for.
        _ if data.starts_with("0x98f94a8e") => {
            let call = calls.iter().find(|call| call["function"] == "bulkGetPlanetsByIds")?;
            let (ids, planets) = (&call["data"].as_str()?[138..], &call["result"].as_str()?[130..]);
            let size = planets.len() / (ids.len() / 64);
            let planet = |id: &[u8]| Some(&planets[ids.as_bytes().chunks(64).position(|known| known == id)? * size..][..size]);
            result(format!("0x{}{}", &data[10..138], data.as_bytes()[138..].chunks(64).map(planet).collect::<Option<String>>()?))
        }
        _ => Some((200, json!({"id": 1, "error": {"code": 3, "message": "execution reverted: Diamond: Function does not exist"}}).to_string())),
    }
}

/// `fault` sees each call's data and how many requests came before it.
fn replay(name: &str, fault: impl Fn(&str, usize) -> Reply + Send + Sync + 'static) -> Replay {
    let (listener, chain) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), vector(&format!("chain-{name}.json")));
    let url = format!("http://{}/v2/{SECRET}", listener.local_addr().unwrap());
    let node = Replay { url, address: chain["address"].as_str().unwrap().into(), requests: Arc::default() };
    let shared = Arc::new((chain, fault, node.requests.clone()));
    thread::spawn(move || {
        for (stream, shared) in listener.incoming().map(|stream| (stream.unwrap(), shared.clone())) {
            thread::spawn(move || {
                let ((chain, fault, requests), mut reader) = (&*shared, BufReader::new(&stream));
                let head: Vec<_> =
                    reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
                let length = head
                    .iter()
                    .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok())
                    .unwrap();
                let request: Value = serde_json::from_reader(reader.take(length)).unwrap();
                requests.lock().unwrap().push(request.clone());
                let (data, count) = (
                    request["params"][0]["data"].as_str().unwrap_or_default(),
                    requests.lock().unwrap().len() - 1,
                );
                let (status, body) = fault(data, count).or_else(|| recorded(chain, &request)).unwrap();
                _ = write!(
                    &stream,
                    "HTTP/1.1 {status} X\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
                    body.len()
                );
            });
        }
    });
    node
}

impl Replay {
    fn world(&self) -> String {
        format!("{} --rpc {}", self.address, self.url)
    }
}

#[test]
fn both_contracts_give_the_world_that_was_deployed() {
    for name in ["a", "b", "c"] {
        let (sandbox, node, chain) =
            (Sandbox::new(), replay(name, |_, _| None), vector(&format!("chain-{name}.json")));
        sandbox.ok(&format!("scan {} -o m.dfmap --radius 0", node.world()));
        let info = sandbox.json("info m.dfmap");
        let mut compared = 0;
        for (key, value) in
            chain["dump"].as_object().unwrap().iter().filter(|(key, _)| info.get(key).is_some())
        {
            assert_eq!(
                info[key].to_string().replace(".0,", ",").replace(".0]", "]"),
                value.to_string(),
                "{name}: {key}"
            );
            compared += 1;
        }
        assert_eq!((compared, &info["taken"]), (34, &json!(list(&chain["touched"]).len())));

        let mut revealed = fields(&chain["revealed"], &["x", "y", "hash"]);
        revealed.sort_by_key(|planet| planet[0].as_i64());
        assert_eq!(fields(&sandbox.json("planets m.dfmap"), &FACTS[..3]), revealed);
        assert!(!String::from_utf8_lossy(&sandbox.read("m.dfmap")).contains(SECRET));
        let requests = node.requests.lock().unwrap();
        assert!(
            requests[1..].iter().all(|request| request["params"][1] == "0x2a"),
            "everything is read at one block"
        );
    }
}

#[test]
fn a_map_is_refreshed_from_its_contract() {
    let (sandbox, chain) = (Sandbox::new(), vector("chain-b.json"));
    let (home, lobby) =
        (&chain["homes"][1], format!("https://game.example/play/{}", chain["address"].as_str().unwrap()));
    let before = replay("b", |data, _| match data {
        "0xc68b8126" | "0xd4cc63e7" => words([0]),
        "0x4eb0e959" => words([4200]),
        _ => None,
    });
    let explored = sandbox.json(&format!(
        "explore {lobby} --rpc {} --near {} --time 1ms --name m --dir .",
        before.url,
        pair(home)
    ));
    assert_eq!(explored["map"].as_str().map(|path| path.ends_with("m.dfmap")), Some(true));
    sandbox.ok(&format!("scan m.dfmap --center {} --radius 380", pair(home)));
    let explored = sandbox.json(&format!("explore {lobby} --rpc {} --time 1ms --name m --dir .", before.url));
    assert!(explored["homes"][0]["link"].as_str().unwrap().starts_with(&format!("{lobby}?searchCenter=")));
    let listed = |line: &str| list(&sandbox.json(line)).iter().any(|row| row["id"] == home["id"]);
    assert!(listed("spawn m.dfmap --all"));
    assert_eq!(sandbox.json(&format!("land m.dfmap {}", pair(home)))["id"], home["id"]);

    let after = replay("b", |_, _| None);
    assert_ne!(sandbox.json(&format!("land m.dfmap {} --rpc {}", pair(home), after.url))["id"], home["id"]);
    assert!(!listed(&format!("spawn m.dfmap --all --rpc {}", after.url)) && !listed("spawn m.dfmap --all"));
    assert_eq!(sandbox.json("info m.dfmap")["world_radius"], 4000);
}

#[test]
fn long_lists_are_read_in_pages() {
    let node = replay("a", |data, _| {
        let argument = |index: usize| u64::from_str_radix(&data[10 + 64 * index..][..64], 16).unwrap();
        match data.get(..10)? {
            "0xc68b8126" => words([2500]),
            "0xaaca42e9" if argument(1) - argument(0) <= 1000 && argument(1) <= 2500 => {
                words([32, argument(1) - argument(0)].into_iter().chain(argument(0)..argument(1)))
            }
            _ => None,
        }
    });
    assert_eq!(Sandbox::new().json(&format!("info {}", node.world()))["taken"], 2500);
}

#[test]
fn each_failure_has_its_own_message_and_none_has_the_key() {
    let (sandbox, console) = (Sandbox::new(), "copy(JSON.stringify");
    let reverts =
        || Some((200, json!({"error": {"code": -32000, "message": "execution reverted"}}).to_string()));
    let echo = json!({"error": {"code": -32600, "message": format!("unknown key {SECRET}")}}).to_string();
    let cases: [(&str, Reply, &[&str]); 9] = [
        ("0x4d618eb1", reverts(), &["not a Dark Forest"]),
        ("0x4d618eb1", words([0, 999, 116, 117, 0, 0, 16384]), &["does not hash to its id", console]),
        ("0x542df7c7", words([1; 300]), &["fork", "300 words", console]),
        (&selector("getArenaConstants()"), words([1]), &["fork", "getArenaConstants", console]),
        ("0x4eb0e959", result("0x12"), &["malformed", "worldRadius()"]),
        ("0xaaca42e9", words([32, 1 << 60, 5]), &["malformed", "bulkGetPlanetIds"]),
        ("0x08d2e95a", words([32, 10, u64::MAX]), &["malformed", "getDefaultStats"]),
        ("", Some((200, "<html>".into())), &["malformed", "127.0.0.1"]),
        ("", Some((401, echo)), &["refused", "unknown key ***"]),
    ];
    for (selector, reply, words) in cases {
        let selector = selector.to_owned();
        let node = replay("a", move |data, _| reply.clone().filter(|_| data.starts_with(&selector)));
        assert!(!sandbox.says(&format!("explore {}", node.world()), 1, words).contains(SECRET));
    }
    let node = replay("a", |_, _| None);
    sandbox.says(&format!("info 0x{:040} --rpc {}", 1, node.url), 1, &["no code"]);
    sandbox.says(&format!("info {}", node.address), 2, &["--rpc"]);
    sandbox.says("info 0x1234", 2, &["40 hex digits"]);
    assert!(
        !sandbox
            .says(&format!("info {} --rpc wss://127.0.0.1/{SECRET}", node.address), 1, &["http://"])
            .contains(SECRET)
    );
    assert!(sandbox.files().is_empty());
}

fn selector(signature: &str) -> String {
    use sha3::Digest;
    sha3::Keccak256::digest(signature)[..4].iter().fold("0x".into(), |text, byte| format!("{text}{byte:02x}"))
}

#[test]
fn rate_limits_and_time_outs_are_retried_and_then_fail_clearly() {
    let patience = Patience { timeout: Duration::from_millis(1500), first_pause: Duration::from_millis(1) };
    let read =
        |node: &Replay| chain::read(&Node::new(&node.url, patience).unwrap(), &node.address.parse().unwrap());
    let flaky = replay("a", |_, count| match count {
        2 | 3 => Some((429, String::new())),
        5 => Some((503, "busy".into())),
        7 => Some((200, json!({"error": {"code": -32005, "message": "limit exceeded"}}).to_string())),
        9 => {
            thread::sleep(Duration::from_secs(3));
            Some((200, "too late".into()))
        }
        _ => None,
    });
    assert_eq!(read(&flaky).unwrap().chain.taken.len(), 4);

    let limited = replay("a", |_, _| Some((429, String::new())));
    let message = read(&limited).unwrap_err().to_string();
    assert!(message.contains("rate limit") && !message.contains(SECRET), "{message}");
    assert_eq!(limited.requests.lock().unwrap().len(), 6);
}
