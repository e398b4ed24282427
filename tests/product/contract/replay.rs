//! A node on loopback that replays a real contract's recorded calls, with faults added.

use crate::support::*;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

pub const API_KEY: &str = "s3cr3t-api-key";
pub const LATEST_BLOCK: u64 = 42;

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub retry_after: Option<u64>,
    pub body: String,
}

impl Reply {
    pub fn http(status: u16, body: impl ToString) -> Self {
        Self { status, retry_after: None, body: body.to_string() }
    }

    pub fn result(value: impl Into<Value>) -> Self {
        Self::http(200, json!({"jsonrpc": "2.0", "id": 1, "result": value.into()}))
    }

    pub fn words(numbers: impl IntoIterator<Item = u64>) -> Self {
        Self::result(numbers.into_iter().fold("0x".to_owned(), |text, number| format!("{text}{number:064x}")))
    }

    pub fn error(code: i64, message: &str) -> Self {
        Self::http(200, json!({"jsonrpc": "2.0", "id": 1, "error": {"code": code, "message": message}}))
    }

    pub fn revert() -> Self {
        Self::error(3, "execution reverted: Diamond: Function does not exist")
    }

    pub fn rate_limit(retry_after: Option<u64>) -> Self {
        Self { retry_after, ..Self::http(429, "") }
    }
}

/// One request that the node received.
#[derive(Clone)]
pub struct Call {
    /// How many requests came before this request.
    pub number: usize,
    pub method: String,
    pub block: Option<u64>,
    params: Value,
}

impl Call {
    fn data(&self) -> &str {
        self.params[0]["data"].as_str().unwrap_or_default()
    }

    /// Whether this calls the contract's function with this signature.
    pub fn is_to(&self, signature: &str) -> bool {
        use sha3::Digest;
        self.data().starts_with(&format!("0x{}", hex::encode(&sha3::Keccak256::digest(signature)[..4])))
    }

    pub fn argument(&self, index: usize) -> u64 {
        u64::from_str_radix(&self.data()[10 + 64 * index..][..64], 16).unwrap()
    }
}

type Fault = Box<dyn Fn(&Call) -> Option<Reply> + Send + Sync>;

pub struct Replay {
    /// The node's address, without a path. It also works as a proxy's address, and then answers for any node.
    pub origin: String,
    pub url: String,
    pub address: String,
    chain: Value,
    fault: Fault,
    calls: Mutex<Vec<Call>>,
}

impl Replay {
    /// Replays `chain-NAME.json`, except where `fault` gives another reply.
    pub fn start(name: &str, fault: impl Fn(&Call) -> Option<Reply> + Send + Sync + 'static) -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let chain = vector(&format!("chain-{name}.json"));
        let node = Arc::new(Self {
            url: format!("{origin}/v2/{API_KEY}"),
            origin,
            address: chain["address"].as_str().unwrap().into(),
            chain,
            fault: Box::new(fault),
            calls: Mutex::default(),
        });
        let server = node.clone();
        thread::spawn(move || {
            for stream in listener.incoming() {
                let server = server.clone();
                thread::spawn(move || server.answer(&stream.unwrap()));
            }
        });
        node
    }

    /// The contract's address and `--rpc`, as a command takes them.
    pub fn world(&self) -> String {
        format!("{} --rpc {}", self.address, self.url)
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }

    fn answer(&self, mut stream: &TcpStream) {
        let mut reader = BufReader::new(stream);
        let mut head = read_head(&mut reader);
        if head[0].starts_with("connect") {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            head = read_head(&mut reader);
        }
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let call = self.record(serde_json::from_reader(reader.take(length.unwrap())).unwrap());

        let Reply { status, retry_after, body } = (self.fault)(&call).unwrap_or_else(|| self.recorded(&call));
        let retry_after =
            retry_after.map(|seconds| format!("retry-after: {seconds}\r\n")).unwrap_or_default();
        let headers = format!("{retry_after}content-length: {}\r\nconnection: close\r\n", body.len());
        _ = stream.write_all(format!("HTTP/1.1 {status} X\r\n{headers}\r\n{body}").as_bytes());
    }

    fn record(&self, request: Value) -> Call {
        let mut calls = self.calls.lock().unwrap();
        let call = Call {
            number: calls.len(),
            method: request["method"].as_str().unwrap().into(),
            block: request["params"][1].as_str().map(|tag| u64::from_str_radix(&tag[2..], 16).unwrap()),
            params: request["params"].clone(),
        };
        calls.push(call.clone());
        call
    }

    fn recorded(&self, call: &Call) -> Reply {
        let recording = list(&self.chain["calls"]).iter().find(|recording| recording["data"] == call.data());
        match (call.method.as_str(), recording) {
            ("eth_blockNumber", _) => Reply::result(format!("{LATEST_BLOCK:#x}")),
            ("eth_getCode", _) if call.params[0] == self.address.to_lowercase() => Reply::result("0x6080"),
            ("eth_getCode", _) => Reply::result("0x"),
            (_, Some(recording)) => Reply::result(recording["result"].clone()),
            _ if call.is_to("bulkGetPlanetsByIds(uint256[])") => self.planets(call.data()).unwrap(),
            _ => Reply::revert(),
        }
    }

    /// The recording has one call for all the touched planets. This cuts out the reply for the ids that were
    /// asked for.
    fn planets(&self, data: &str) -> Option<Reply> {
        let recording =
            list(&self.chain["calls"]).iter().find(|call| call["function"] == "bulkGetPlanetsByIds")?;
        // A list starts with two words, its offset and its length. In a call, a selector comes before those
        // words.
        let ids = &recording["data"].as_str()?[138..];
        let planets = &recording["result"].as_str()?[130..];
        let size = planets.len() / (ids.len() / 64);
        let planet = |id: &[u8]| {
            let index = ids.as_bytes().chunks(64).position(|known| known == id)?;
            Some(&planets[index * size..][..size])
        };
        let asked: Option<String> = data.as_bytes()[138..].chunks(64).map(planet).collect();
        Some(Reply::result(format!("0x{}{}", &data[10..138], asked?)))
    }
}

/// The request line and the headers, in lower case.
fn read_head(reader: &mut impl BufRead) -> Vec<String> {
    reader.lines().map(|line| line.unwrap().to_lowercase()).take_while(|line| !line.is_empty()).collect()
}
