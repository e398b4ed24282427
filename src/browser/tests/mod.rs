//! Talks to the core in JSON and bytes, as JavaScript does.

mod game;
mod scan;
mod typescript;

use super::{Core, Host, piece::Piece, protocol::Message};
use crate::{game::world::World, geometry::Coord};
use serde_json::{Value, json};
use std::{
    mem,
    sync::{Arc, Mutex},
};

/// A small world with a planet in every 256 cells.
const DENSE: &[u8] = include_bytes!("../../../tests/data/dense.toml");

/// Keeps every message. Its clock advances by `tick` each time that it is read.
#[derive(Default)]
struct Recorder {
    messages: Mutex<Vec<(Value, Vec<u8>)>>,
    now: Mutex<f64>,
    tick: f64,
}

impl Host for Recorder {
    fn send(&self, message: &Message, bytes: &[u8]) {
        self.messages.lock().unwrap().push((json!(message), bytes.to_vec()));
    }

    fn milliseconds(&self) -> f64 {
        let mut now = self.now.lock().unwrap();
        *now += self.tick;
        *now
    }
}

struct Page {
    core: Core,
    host: Arc<Recorder>,
}

struct Answer {
    value: Value,
    bytes: Vec<u8>,
    /// The progress reports and warnings that came before the reply.
    earlier: Vec<Value>,
}

impl Page {
    fn new(tick: f64) -> Self {
        let host = Arc::new(Recorder { tick, ..Recorder::default() });
        Self { core: Core::new(host.clone()), host }
    }

    fn open(configuration: &[u8]) -> Self {
        let mut page = Self::new(0.0);
        page.ask(json!({"ask": "open"}), configuration);
        page
    }

    fn send(&mut self, request: &Value, bytes: &[u8]) -> Vec<(Value, Vec<u8>)> {
        self.core.receive(request.to_string().as_bytes(), bytes);
        mem::take(&mut self.host.messages.lock().unwrap())
    }

    fn ask(&mut self, request: Value, bytes: &[u8]) -> Answer {
        let mut messages = self.send(&request, bytes);
        let (last, bytes) = messages.pop().unwrap();
        // TypeScript relies on this to know the reply's type.
        assert_eq!(last["reply"]["ask"], request["ask"], "{last}");
        let earlier = messages.into_iter().map(|(message, _)| message).collect();
        Answer { value: last["reply"]["value"].clone(), bytes, earlier }
    }

    /// Returns the kind and the message of the request's failure.
    fn fail(&mut self, request: Value, bytes: &[u8]) -> [String; 2] {
        let (last, _) = self.send(&request, bytes).pop().unwrap();
        ["kind", "message"].map(|field| last["failure"][field].as_str().expect("the request fails").into())
    }

    /// Hashes the four squares of side 64 around the origin, and adds them to the map.
    fn scan_middle(&mut self) {
        let tiles = json!([[[-64, -64], 64], [[0, -64], 64], [[-64, 0], 64], [[0, 0], 64]]);
        let piece = self.ask(json!({"ask": "cpuHash", "tiles": tiles}), &[]).bytes;
        self.ask(json!({"ask": "add"}), &piece);
    }
}

#[test]
fn every_preset_on_the_start_page_opens_under_its_own_name() {
    let mut page = Page::new(0.0);
    let presets = page.ask(json!({"ask": "welcome"}), &[]).value["presets"].clone();
    assert!(presets.as_array().unwrap().contains(&json!("round5")));
    for name in presets.as_array().unwrap() {
        assert_eq!(&page.ask(json!({"ask": "open"}), name.as_str().unwrap().as_bytes()).value, name);
    }
}

#[test]
fn the_page_is_given_the_terrain_and_the_links_of_the_open_world() {
    let mut page = Page::new(0.0);
    page.ask(json!({"ask": "open", "radius": "60,000"}), b"round5");
    assert_eq!(page.ask(json!({"ask": "describe"}), &[]).value["world"]["radius"], 60_000);

    let noises = World::preset("round5").unwrap().noises();
    for (name, noise) in ["perlin", "biomebase"].into_iter().zip(noises) {
        for x in [0, 4096, -8192] {
            let request = json!({"ask": "gradient", "noise": name, "x": x, "y": 4096, "scale": 4096});
            assert_eq!(page.ask(request, &[]).value, json!(noise.gradient(x, 4096, 4096)));
        }
    }

    let link = |url: &str| json!({"ask": "link", "link": "8,24", "gameUrl": url});
    let whole = page.ask(link("https://game.example/play/0x1"), &[]).value;
    assert_eq!(whole, "https://game.example/play/0x1?searchCenter=8,24");
    assert_eq!(page.fail(link("https://game.example/play"), &[])[0], "refused");
}

#[test]
fn opening_tells_a_faulty_configuration_from_text_that_is_no_configuration() {
    let map_advice = "Open the map's world first";
    for (text, kind, words) in [
        (r#"{"PLANETHASH_KEY": 1,"#, "badConfiguration", "dropped.json"),
        (r#"[{"chunkFootprint": {"#, "notAConfiguration", map_advice),
        (r#"{"chunks": []}"#, "notAConfiguration", map_advice),
        ("[ ]", "notAConfiguration", map_advice),
        ("Round6", "notAConfiguration", "Did you mean round5?"),
        ("https://game.example/play/0x1", "notAConfiguration", "needs an Ethereum node"),
        ("SQLite format 3\0 PLANETHASH_KEY", "notAConfiguration", "dfmap export"),
    ] {
        let failure = Page::new(0.0).fail(json!({"ask": "open", "file": "dropped.json"}), text.as_bytes());
        assert!(failure[0] == kind && failure[1].contains(words), "{text}: {failure:?}");
    }
    assert_eq!(
        Page::new(0.0).fail(json!({"ask": "open", "radius": "wide"}), b"round5")[0],
        "badConfiguration"
    );
}

#[test]
fn a_bad_request_fails_and_leaves_the_core_usable() {
    assert_eq!(Page::new(0.0).fail(json!({"ask": "news"}), &[]), ["badRequest", "no world is open"]);

    let mut page = Page::open(DENSE);
    let batch = page.ask(json!({"ask": "gpuStart", "tiles": [[[0, 0], 16]]}), &[]).value["batch"].clone();
    for request in [
        json!({"ask": "dance"}),
        json!({"ask": "import"}),
        json!({"ask": "cpuHash", "tiles": [[[1, 0], 16]]}),
        json!({"ask": "gpuFinish", "batch": 99}),
        json!({"ask": "gpuInput", "batch": batch, "start": 0, "end": 257}),
        json!({"ask": "gpuRead", "batch": batch}),
    ] {
        assert_eq!(page.fail(request.clone(), &[])[0], "badRequest", "{request}");
    }
    assert_eq!(page.ask(json!({"ask": "news"}), &[]).value["size"]["cells"], 0);
}

#[test]
fn hashing_finds_a_known_planet_and_the_viewer_is_told_of_it_once() {
    let mut page = Page::open(b"round5");
    page.ask(json!({"ask": "cpuKnownAnswer"}), &[]);
    let piece = page.ask(json!({"ask": "cpuHash", "tiles": [[[-32, 5936], 16]]}), &[]).bytes;
    let places: Vec<_> = Piece::read_all(&piece).unwrap()[0].hits.iter().map(|hit| hit.at).collect();
    assert_eq!(places, [Coord::new(-19, 5945)]);

    for expected_profiles in [1, 0] {
        page.ask(json!({"ask": "add"}), &piece);
        let news = page.ask(json!({"ask": "news"}), &[]).value;
        assert_eq!(news["size"]["cells"], 256);
        assert_eq!(news["planets"]["profiles"].as_array().unwrap().len(), expected_profiles);
        assert_eq!(news["planets"]["places"] == "", expected_profiles == 0);
    }
}

#[test]
fn a_saved_scan_opens_whole_and_a_damaged_scan_adds_nothing() {
    // Browsers hold pieces in exactly this form: the mark, the hashed squares, the imported squares and the hits.
    let numbers = [1, -32, 48, 16, 0, 0].map(i32::to_le_bytes);
    let saved = [b"dfp1", numbers.as_flattened()].concat();
    let mut page = Page::open(DENSE);
    let damaged = [&saved[..], &saved[..10]].concat();
    assert_eq!(page.fail(json!({"ask": "add"}), &damaged)[0], "damagedScan");
    assert_eq!(page.ask(json!({"ask": "news"}), &[]).value["size"]["cells"], 0);
    page.ask(json!({"ask": "add"}), &saved);
    assert_eq!(page.ask(json!({"ask": "news"}), &[]).value["size"]["cells"], 256);
}

#[test]
fn a_map_passes_whole_through_a_snapshot_and_through_the_games_file() {
    let mut scanned = Page::open(DENSE);
    scanned.scan_middle();
    let file = scanned.ask(json!({"ask": "export"}), &[]);
    assert_eq!(file.value, json!([file.bytes.len()]));
    assert!(String::from_utf8_lossy(&file.bytes).matches("\"hash\"").count() > 30);

    let snapshot = scanned.ask(json!({"ask": "snapshot"}), &[]).bytes;
    let imported = Page::open(DENSE).ask(json!({"ask": "import", "name": "map.json"}), &file.bytes).bytes;
    for piece in [snapshot, imported] {
        let mut copy = Page::open(DENSE);
        copy.ask(json!({"ask": "add"}), &piece);
        assert_eq!(copy.ask(json!({"ask": "export"}), &[]).bytes, file.bytes);
    }
    let [kind, message] =
        Page::open(b"round5").fail(json!({"ask": "import", "name": "map.json"}), &file.bytes);
    assert!(kind == "refused" && message.starts_with("map.json: "), "{kind}: {message}");
}

#[test]
fn warnings_come_before_the_reply_and_progress_waits_for_the_clock() {
    for (tick, reports_progress) in [(0.0, false), (500.0, true)] {
        let mut page = Page::new(tick);
        page.ask(json!({"ask": "open"}), DENSE);
        let Answer { earlier, .. } = page.ask(json!({"ask": "import", "name": "empty.json"}), b"[]");
        assert_eq!(earlier.iter().any(|message| message["progress"]["unit"] == "planet"), reports_progress);
        let warnings: Vec<_> = earlier.iter().filter_map(|message| message.get("warning")).collect();
        assert!(warnings.len() == 1 && warnings[0].to_string().contains("empty.json"), "{warnings:?}");
    }
}

#[test]
fn a_gpu_that_hashed_nothing_gives_a_wrong_answer() {
    let mut page = Page::open(DENSE);
    for tiles in [json!(null), json!([[[0, 0], 16]])] {
        let started = page.ask(json!({"ask": "gpuStart", "tiles": tiles}), &[]).value;
        let batch = &started["batch"];
        let shader = page.ask(json!({"ask": "gpuShader", "batch": batch, "workgroupSize": 64}), &[]).value;
        let input =
            page.ask(json!({"ask": "gpuInput", "batch": batch, "start": 0, "end": started["cells"]}), &[]);
        let lengths: Vec<usize> = serde_json::from_value(input.value["lengths"].clone()).unwrap();
        assert_eq!(lengths.iter().sum::<usize>(), input.bytes.len());

        let untouched = vec![0; shader["outputBytes"].as_u64().unwrap() as usize];
        page.ask(json!({"ask": "gpuRead", "batch": batch}), &untouched);
        assert_eq!(page.fail(json!({"ask": "gpuFinish", "batch": batch}), &[])[0], "wrongAnswer");
    }
}

#[test]
fn a_ranking_lists_the_home_that_was_asked_for() {
    let mut page = Page::open(DENSE);
    page.scan_middle();
    // This planet can start an opening, but too little is scanned around it for a rank.
    let at = Coord::new(-62, -59);
    let list = page.ask(json!({"ask": "rank", "choices": {"goal": "energy"}, "also": at}), &[]).value["list"]
        .clone();
    let row = list["homes"].as_array().unwrap().iter().find(|row| row["at"] == json!(at)).unwrap();
    assert_eq!(row["opening"]["seconds"], 7200);
    assert_eq!(page.fail(json!({"ask": "rank", "choices": {"goal": "fame"}}), &[])[0], "refused");
}
