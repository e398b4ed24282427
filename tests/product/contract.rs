//! Reading contracts from a node on loopback that replays recorded calls.

mod arena;
mod replay;
mod unreliable_nodes;

use crate::support::*;
use replay::{API_KEY, LATEST_BLOCK, Replay, Reply};
use serde_json::json;

/// Two of the recorded worlds check no proofs, but their planets still have the real hash.
const REAL_HASH: &str = "--set DISABLE_ZK_CHECKS=false";

#[test]
fn both_contracts_give_the_world_that_was_deployed() {
    for name in ["a", "b", "c"] {
        let sandbox = Sandbox::new();
        let node = Replay::start(name, |_| None);
        let chain = vector(&format!("chain-{name}.json"));
        sandbox.ok(&format!("scan {} -o m.dfmap --radius 0 {REAL_HASH}", node.world()));
        let info = sandbox.json("info m.dfmap");
        let mut compared = 0;
        // The client's dump has these keys in another form, or with their values swapped.
        let of_contract =
            ["ARTIFACT_POINT_VALUES", "ABANDON_SPEED_CHANGE_PERCENT", "ABANDON_RANGE_CHANGE_PERCENT"];
        sandbox.write("dump.json", chain["dump"].to_string());
        sandbox.write("info.json", info.to_string());
        for read in [&info, &sandbox.json("info dump.json"), &sandbox.json("info info.json")] {
            assert_eq!(of_contract.map(|key| &read[key]), of_contract.map(|key| &chain["initializers"][key]));
        }
        let is_comparable =
            |key: &str| info.get(key).is_some() && !of_contract.contains(&key) && key != "DISABLE_ZK_CHECKS";
        for (key, value) in chain["dump"].as_object().unwrap().iter().filter(|(key, _)| is_comparable(key)) {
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
        assert!(!String::from_utf8_lossy(&sandbox.read("m.dfmap")).contains(API_KEY));
        let is_pinned = node.calls()[1..].iter().all(|call| call.block == Some(LATEST_BLOCK - 3));
        assert!(is_pinned, "everything is read at one block");
    }
}

#[test]
fn a_map_is_refreshed_from_its_contract() {
    let sandbox = Sandbox::new();
    let chain = vector("chain-b.json");
    let home = &chain["homes"][1];
    let lobby = format!("https://game.example/play/{}", chain["address"].as_str().unwrap());
    let before = Replay::start("b", |call| {
        let is_count = call.is_to("getNPlanets()") || call.is_to("getNRevealedPlanets()");
        if is_count {
            Some(Reply::words([0]))
        } else {
            call.is_to("worldRadius()").then(|| Reply::words([4200]))
        }
    });
    let explored = sandbox.json(&format!(
        "explore {lobby} --rpc {} --near {} --time 1ms --name m --dir . {REAL_HASH}",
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

    let after = Replay::start("b", |_| None);
    let landing = sandbox.json(&format!("land m.dfmap {} --rpc {}", pair(home), after.url));
    assert_ne!(landing["id"], home["id"]);
    assert_eq!(coord(&landing["first_try"]), coord(home));
    assert!(!listed(&format!("spawn m.dfmap --all --rpc {}", after.url)) && !listed("spawn m.dfmap --all"));
    assert_eq!(sandbox.json("info m.dfmap")["world_radius"], 4000);
}

#[test]
fn any_map_is_refreshed_from_a_node() {
    let sandbox = Sandbox::new();
    let node = Replay::start("a", |_| None);
    let chain = vector("chain-a.json");
    let touched = list(&chain["touched"]).len();
    let mut file = chain["dump"].clone();
    file["worldRadius"] = 20_000.into();
    sandbox.write("plain.json", file.to_string());
    file["gameUrl"] = format!("https://game.example/play/{}", node.address).into();
    sandbox.write("world.json", file.to_string());
    let state = |line: &str| {
        let info = sandbox.json(line);
        (info["taken"].clone(), info["world_radius"].clone())
    };
    let live = state(&format!("info {}", node.world()));
    assert_eq!(live.0, touched);

    // The game's address names its contract.
    assert_eq!(state(&format!("info world.json --rpc {}", node.url)), live);
    sandbox.ok("scan world.json -o console.dfmap --radius 0 --set TIME_FACTOR_HUNDREDTHS=700");
    sandbox.says(
        &format!("planets console.dfmap --rpc {}", node.url),
        0,
        &["radius from 20,000", "taken planets from 0"],
    );
    assert_eq!(state("info console.dfmap"), live);
    assert_eq!(sandbox.json("info console.dfmap")["TIME_FACTOR_HUNDREDTHS"], 700);
    // The file has been read before, so it does not undo the refresh.
    sandbox.ok("scan world.json -o console.dfmap --radius 0");
    assert_eq!(state("info console.dfmap"), live);

    // A map that does not know its contract must be given the address once.
    sandbox.ok("scan plain.json -o plain.dfmap --radius 0");
    sandbox.says(&format!("info plain.dfmap --rpc {}", node.url), 2, &["dfmap refresh MAP 0xCONTRACT"]);
    assert_eq!(sandbox.json(&format!("refresh plain.dfmap {}", node.world()))["taken"], touched);
    assert_eq!(state(&format!("info plain.dfmap --rpc {}", node.url)), live);

    sandbox.ok("scan round4 -o other.dfmap --radius 0");
    sandbox.says(&format!("refresh other.dfmap {}", node.world()), 1, &["another universe"]);
}

#[test]
fn long_lists_are_read_in_pages() {
    let node = Replay::start("a", |call| {
        if !call.is_to("bulkGetPlanetIds(uint256,uint256)") {
            return call.is_to("getNPlanets()").then(|| Reply::words([2500]));
        }
        let page = call.argument(0)..call.argument(1);
        let length = page.end - page.start;
        (length <= 1000 && page.end <= 2500).then(|| Reply::words([32, length].into_iter().chain(page)))
    });
    assert_eq!(Sandbox::new().json(&format!("info {}", node.world()))["taken"], 2500);
}

#[test]
fn each_failure_has_its_own_message_and_none_has_the_key() {
    let sandbox = Sandbox::new();
    let console = "copy the settings from the game's page";
    let revert = Reply::error(-32000, "execution reverted");
    let echo = Reply { status: 401, ..Reply::error(-32002, &format!("unknown key {API_KEY} \x1b[2J")) };
    let cases: [(&str, Reply, &[&str]); 14] = [
        ("getSnarkConstants()", revert.clone(), &["not a Dark Forest", console]),
        (
            "getSnarkConstants()",
            Reply::words([0, 999, 116, 117, 0, 0, 16384]),
            &["does not hash to its id", console],
        ),
        ("getSnarkConstants()", Reply::words([2, 115, 116, 117, 0, 0, 16384]), &["malformed"]),
        ("getGameConstants()", Reply::words([1; 300]), &["fork", "300 words", console]),
        ("getGameConstants()", Reply::words([0; 265]), &["has not been set up yet"]),
        ("getArenaConstants()", Reply::words([1]), &["fork", "getArenaConstants", console]),
        ("worldRadius()", Reply::result("0x12"), &["malformed", "worldRadius()"]),
        ("worldRadius()", revert, &["reverted on worldRadius()"]),
        (
            "getNPlanets()",
            Reply::words([4_000_000_000]),
            &["4,000,000,000 touched planets", "limit is 5,000,000"],
        ),
        ("getNRevealedPlanets()", Reply::words([100_001]), &["100,001 revealed planets", "limit is 100,000"]),
        (
            "bulkGetPlanetIds(uint256,uint256)",
            Reply::words([32, 1 << 60, 5]),
            &["malformed", "bulkGetPlanetIds"],
        ),
        ("getDefaultStats()", Reply::words([32, 10, u64::MAX]), &["malformed", "getDefaultStats"]),
        ("getSnarkConstants()", Reply::http(200, "<html>"), &["malformed", "127.0.0.1", "not JSON-RPC"]),
        ("getSnarkConstants()", echo, &["refused", "unknown key ***", "hint: check --rpc"]),
    ];
    for (function, reply, words) in cases {
        let node = Replay::start("a", move |call| call.is_to(function).then(|| reply.clone()));
        let message = sandbox.says(&format!("explore {}", node.world()), 1, words);
        assert!(!message.contains(API_KEY) && !message.contains('\x1b'), "{message}");
    }
    let node = Replay::start("a", |_| None);
    sandbox.says(&format!("info 0x{:040} --rpc {}", 1, node.url), 1, &["no code"]);
    sandbox.says(&format!("info {}", node.address), 2, &["--rpc"]);
    sandbox.says("info 0x1234", 2, &["40 hex digits"]);
    let other_scheme = format!("info {} --rpc wss://127.0.0.1/{API_KEY}", node.address);
    assert!(!sandbox.says(&other_scheme, 1, &["http://"]).contains(API_KEY));
    assert!(sandbox.files().is_empty());
}
