//! Nodes that are behind the chain, have a rate limit, time out or are reached through a proxy.

use super::replay::{API_KEY, Call, LATEST_BLOCK, Replay, Reply};
use crate::support::*;
use dfmap::{
    Error, Monitor, NodeError,
    internal::{
        chain::{self, Node, Timing},
        config::Settings,
    },
};
use std::{
    io::{Read, Write},
    net::TcpListener,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

const QUICK: Timing = Timing {
    timeout: Duration::from_secs(60),
    first_pause: Duration::from_millis(1),
    rate_limit_wait: Duration::from_secs(60),
};

fn read(node: &Replay, timing: Timing, monitor: Monitor) -> Result<Settings, Error> {
    chain::read(&Node::new(&node.url, timing)?.monitored_by(monitor), &node.address.parse().unwrap())
}

fn read_quickly(node: &Replay) -> Result<Settings, Error> {
    read(node, QUICK, Monitor::new())
}

#[track_caller]
fn assert_loads(node: &Replay) {
    assert_eq!(read_quickly(node).unwrap().chain.taken.len(), 4);
}

#[test]
fn temporary_failures_are_tried_again() {
    let failures = [
        Reply::error(-32000, "missing trie node 5f1c (path )"),
        Reply::error(-32000, "header not found"),
        Reply::error(-32602, "Block not found"),
        Reply::error(-32001, "resource not found"),
        Reply::error(-32002, "resource unavailable"),
        Reply::error(-32005, "limit exceeded"),
        Reply::result(()),
        Reply::result("0x"),
        Reply::rate_limit(None),
        Reply::http(503, "busy"),
    ];
    for failure in failures {
        let fails = |call: &Call| call.method == "eth_call" && !call.number.is_multiple_of(3);
        assert_loads(&Replay::start("a", move |call| fails(call).then(|| failure.clone())));
    }
}

#[test]
fn a_node_that_is_two_blocks_behind_is_never_asked_for_newer_blocks() {
    let is_too_new = |call: &Call| call.block > Some(LATEST_BLOCK - 2);
    let node =
        Replay::start("a", move |call| is_too_new(call).then(|| Reply::error(-32000, "unknown block")));
    assert_loads(&node);
    assert!(!node.calls().iter().any(is_too_new));
}

#[test]
fn a_game_that_exists_only_at_the_latest_block_loads() {
    let before_then: [fn(&Call) -> Option<Reply>; 4] = [
        |_| Some(Reply::result("0x")),
        |_| Some(Reply::error(-32000, "missing trie node")),
        |call| (call.method == "eth_call").then(Reply::revert),
        |call| call.is_to("getGameConstants()").then(|| Reply::words([0; 265])),
    ];
    for fault in before_then {
        assert_loads(&Replay::start("a", move |call| {
            fault(call).filter(|_| call.block.is_some_and(|block| block < LATEST_BLOCK))
        }));
    }
}

#[test]
fn code_that_a_lagging_node_misses_is_asked_for_again() {
    let misses = |call: &Call| call.method == "eth_getCode" && call.number < 5;
    assert_loads(&Replay::start("a", move |call| misses(call).then(|| Reply::result("0x"))));
}

#[test]
fn an_empty_reply_never_passes_arena_off_as_round_5() {
    let arena = |empty_replies: usize| {
        let asked = AtomicUsize::new(0);
        let reply = move || match asked.fetch_add(1, Ordering::Relaxed) < empty_replies {
            true => Reply::result("0x"),
            false => Reply::words([1]),
        };
        read_quickly(&Replay::start("a", move |call| call.is_to("getArenaConstants()").then(&reply)))
    };
    assert!(matches!(arena(2), Err(Error::Node(NodeError::Fork { .. }))));
    assert!(matches!(arena(usize::MAX), Err(Error::Node(NodeError::EmptyReply { .. }))));
}

#[test]
fn a_node_that_stays_behind_is_blamed_and_not_the_game() {
    let node = Replay::start("a", |call| call.block.map(|_| Reply::error(-32000, "missing trie node")));
    let message = read_quickly(&node).unwrap_err().to_string();
    assert!(message.contains("is behind its chain") && message.contains("missing trie node"), "{message}");
}

#[test]
fn a_reply_that_never_comes_times_out() {
    let node = Replay::start("a", |_| {
        loop {
            thread::park();
        }
    });
    let error =
        read(&node, Timing { timeout: Duration::from_millis(20), ..QUICK }, Monitor::new()).unwrap_err();
    assert!(matches!(error, Error::Node(NodeError::Unreachable { .. })), "{error}");
    let source = std::error::Error::source(&error).unwrap().to_string();
    assert!(source.contains("timeout") && !format!("{error:?}").contains(API_KEY), "{error:?}");
}

#[test]
fn a_rate_limit_is_waited_for_as_it_asks_and_announced() {
    let node = Replay::start("a", |call| (call.number == 2).then(|| Reply::rate_limit(Some(1))));
    let (sender, warnings) = mpsc::channel();
    let monitor = Monitor::new().on_warning(move |warning| sender.send(warning.to_owned()).unwrap());
    let started = Instant::now();
    chain::read_contract(&node.url, &node.address.parse().unwrap(), &monitor).unwrap();
    assert_eq!(
        warnings.try_iter().collect::<Vec<_>>(),
        ["the node at 127.0.0.1 has a rate limit: waiting 1 s"]
    );
    assert!(started.elapsed() >= Duration::from_secs(1));
}

#[test]
fn a_rate_limit_is_waited_out_only_up_to_the_time_limit() {
    assert_loads(&Replay::start("a", |call| (call.number < 8).then(|| Reply::rate_limit(None))));

    let endless = Replay::start("a", |_| Some(Reply::rate_limit(None)));
    let outcome =
        read(&endless, Timing { rate_limit_wait: Duration::from_millis(20), ..QUICK }, Monitor::new());
    assert!(matches!(outcome, Err(Error::Node(NodeError::RateLimited { .. }))));

    let an_hour = Replay::start("a", |_| Some(Reply::rate_limit(Some(3600))));
    Sandbox::new().says(&format!("info {}", an_hour.world()), 1, &["rate limit", "1 h 0 min", "--rpc"]);
    assert_eq!(an_hour.calls().len(), 1);
}

#[test]
fn a_pause_or_a_call_ends_when_it_is_cancelled() {
    let flag = Arc::new(AtomicBool::new(false));
    let limited = Replay::start("a", |_| Some(Reply::rate_limit(Some(60))));
    let monitor =
        Monitor::new().cancel_on(flag.clone()).on_warning(move |_| flag.store(true, Ordering::Relaxed));
    assert!(matches!(read(&limited, QUICK, monitor), Err(Error::Interrupted)));

    let flag = Arc::new(AtomicBool::new(false));
    let monitor = Monitor::new().cancel_on(flag.clone());
    let silent = Replay::start("a", move |_| {
        loop {
            flag.store(true, Ordering::Relaxed);
            thread::park();
        }
    });
    assert!(matches!(read(&silent, QUICK, monitor), Err(Error::Interrupted)));
}

#[test]
fn reading_planets_reports_progress() {
    let (sender, shares) = mpsc::channel();
    let monitor = Monitor::new().on_progress(move |progress| sender.send(progress.share).unwrap());
    read(&Replay::start("a", |_| None), QUICK, monitor).unwrap();
    let shares: Vec<f64> = shares.try_iter().flatten().collect();
    assert!(shares.is_sorted() && shares.first() == Some(&0.0) && shares.last() == Some(&1.0), "{shares:?}");
}

#[test]
fn the_systems_proxy_is_used() {
    let node = Replay::start("a", |_| None);
    let proxy = Replay::start("a", |_| None);
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("info {}", node.world()));
    command.env("ALL_PROXY", &proxy.origin).env("NO_PROXY", "node.example");
    assert!(command.output().unwrap().status.success());
    assert!(node.calls().is_empty() && !proxy.calls().is_empty());
}

#[test]
fn a_failed_handshake_is_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let line = format!("info 0x{:040} --rpc https://{}/{API_KEY}", 1, listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            _ = stream.write_all(b"HTTP/1.1 400 Not TLS\r\n\r\n");
            _ = stream.read_to_end(&mut Vec::new());
        }
    });
    assert!(!Sandbox::new().says(&line, 1, &["no secure connection"]).contains(API_KEY));
}
