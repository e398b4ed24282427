//! A command that dfmap suggests must give the result that dfmap showed, and must not change the map's world.

use crate::support::*;

/// The first command that `text` suggests on a line of its own, without the program's name.
fn suggested(text: &str) -> &str {
    text.lines().find_map(|line| line.strip_prefix("    dfmap ")).unwrap_or_else(|| panic!("{text}"))
}

#[test]
fn the_suggested_plan_of_a_race_takes_the_time_that_was_listed() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @cases/race-hold-blocks.json -o m.dfmap");
    let stored = sandbox.json("info m.dfmap");
    let usual = sandbox.json("spawn m.dfmap")[0]["seconds"].clone();
    let flags = "--rules arena --set TIME_FACTOR_HUNDREDTHS=200 --world-radius 350";
    for play in ["--pace 20s", "--strategy naive --pace 20s"] {
        let line = format!("spawn m.dfmap {flags} {play}");
        let text = sandbox.ok(&line);
        assert!(suggested(&text).ends_with(&format!("{play} {flags}")), "{text}");
        let seconds = &sandbox.json(suggested(&text))["seconds"];
        assert_eq!(*seconds, sandbox.json(&line)[0]["seconds"]);
        assert_ne!(*seconds, usual);
    }
    assert_eq!(sandbox.json("info m.dfmap"), stored);
}

#[test]
fn a_suggested_scan_settles_a_changed_world_and_does_not_store_the_change() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @cases/small-fast-world.toml --radius 800 -o m.dfmap");
    let line = "spawn m.dfmap --top 1 --horizon 20m --world-radius 1700";
    sandbox.ok(suggested(&sandbox.ok(line)));
    assert!(sandbox.json(line)[0]["settle_with"].is_null());
    assert_eq!(sandbox.json("info m.dfmap")["world_radius"], 1500);
}

#[test]
fn advice_to_explore_keeps_the_flags_and_says_what_it_stores() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @cases/small-fast-world.toml --radius 1 -o m.dfmap");
    let advice =
        "`dfmap explore m.dfmap --for silver --world-radius 1700` to scan more. That command also stores";
    sandbox.says("spawn m.dfmap --world-radius 1700 --for silver", 0, &[advice]);
    sandbox.says(
        "spawn round5 --rules arena --joined 9",
        1,
        &["`dfmap explore round5 --rules arena --joined 9`"],
    );
}
