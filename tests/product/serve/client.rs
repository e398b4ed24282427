//! A running `dfmap serve`, and a client that speaks raw HTTP to it.

use crate::support::*;
use num_bigint::BigUint;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, ChildStderr, Command, Stdio},
    time::Duration,
};

pub struct Server {
    child: Child,
    address: String,
    stderr: BufReader<ChildStderr>,
    /// What the server printed, up to and including its address.
    pub greeting: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Answer {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: Value,
}

impl Answer {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        // A refusal may close the connection before the whole request has been read.
        _ = stream.read_to_string(&mut text);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self {
            status: head[9..12].parse().unwrap(),
            head: head.to_lowercase(),
            body: serde_json::from_str(body).unwrap_or_default(),
        }
    }
}

impl Server {
    pub fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self::spawn(sandbox.command(&format!("serve --kernel cpu {arguments}")))
    }

    /// Returns what a server prints when it refuses to start. If the server does start, the test fails and
    /// the server is killed.
    #[track_caller]
    pub fn refusal(sandbox: &Sandbox, arguments: &str, code: i32) -> String {
        let mut server = Self::launch(sandbox.command(&format!("serve --kernel cpu {arguments}")));
        assert!(!server.greeting.ends_with("/mine\n"), "serve {arguments} started");
        assert_eq!(server.child.wait().unwrap().code(), Some(code), "{}", server.greeting);
        server.greeting.clone()
    }

    /// Reads what the command says until it gives its address, or ends.
    fn launch(mut command: Command) -> Self {
        let mut child = command.env("PORT", "0").stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let mut server = Self { child, address: String::new(), stderr, greeting: String::new() };
        while !server.greeting.ends_with("/mine\n")
            && server.stderr.read_line(&mut server.greeting).unwrap() > 0
        {}
        server
    }

    pub fn spawn(command: Command) -> Self {
        let mut server = Self::launch(command);
        assert!(server.greeting.ends_with("/mine\n"), "{}", server.greeting);
        server.address = server.greeting.rsplit_once("http://").unwrap().1.replace("/mine\n", "");
        assert!(server.address.starts_with("127.0.0.1:"));
        server
    }

    /// Ends the server, and returns what it said after its greeting.
    pub fn stop(mut self) -> String {
        self.child.kill().unwrap();
        let mut said = String::new();
        self.stderr.read_to_string(&mut said).unwrap();
        said
    }

    /// Sends a request, and does not read its answer.
    pub fn open(&self, route: &str, headers: &str, body: &str) -> TcpStream {
        let mut head = format!("{route} HTTP/1.1\r\nconnection: close\r\n{headers}");
        if !headers.contains("host:") {
            head += "host: localhost:1\r\n";
        }
        if !headers.contains("chunked") {
            head += &format!("content-length: {}\r\n", body.len());
        }
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream.write_all(format!("{head}\r\n{body}").as_bytes()).unwrap();
        stream
    }

    pub fn send(&self, route: &str, headers: &str, body: &str) -> Answer {
        Answer::read(self.open(route, headers, body))
    }

    #[track_caller]
    pub fn mine(&self, request: &Value) -> Value {
        let answer = self.send("POST /mine", "", &request.to_string());
        assert_eq!(answer.status, 200, "{}", answer.body);
        answer.body
    }

    #[track_caller]
    pub fn count_planets(&self, request: &Value) -> usize {
        list(&self.mine(request)["planetLocations"]).len()
    }
}

pub fn request(x: i64, y: i64, side: i64, rarity: i64, key: i64) -> Value {
    let footprint = json!({"bottomLeft": {"x": x, "y": y}, "sideLength": side});
    json!({"chunkFootprint": footprint, "planetRarity": rarity, "planetHashKey": key})
}

/// The expected reply to a request, built from a vector's planets.
pub fn reply(request: &Value, planets: &Value) -> Value {
    let footprint = &request["chunkFootprint"];
    let corner = coord(&footprint["bottomLeft"]);
    let offsets = 0..number(&footprint["sideLength"]) as i32;
    let is_inside = |planet: &&Value| {
        offsets.contains(&(coord(planet).x - corner.x)) && offsets.contains(&(coord(planet).y - corner.y))
    };
    let location = |planet: &Value| {
        let hash = BigUint::parse_bytes(planet["id"].as_str().unwrap().as_bytes(), 16).unwrap().to_string();
        json!({"coords": {"x": planet["x"], "y": planet["y"]}, "hash": hash})
    };
    let locations: Value = list(planets).iter().filter(is_inside).map(location).collect();
    json!({"chunkFootprint": footprint, "planetLocations": locations})
}
