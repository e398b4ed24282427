//! The game mines every square that touches the world, so some planets lie beyond the rim. dfmap advises a
//! larger radius only if that cannot explain the planets that it sees there.

use crate::support::*;

const LOCKED: &str = "@cases/filtered-world.toml";
const GROWING: &str = "@cases/filtered-world.toml --set WORLD_RADIUS_LOCKED=false";

#[track_caller]
fn assert_no_advice(sandbox: &Sandbox, line: &str) {
    let said = sandbox.run(line, 0).1;
    assert!(!said.contains("--world-radius") && !said.contains("beyond"), "{line}: {said}");
}

/// Writes `game.json`, with every planet in the rectangle.
fn write_game_file(sandbox: &Sandbox, rect: &str) {
    sandbox.ok(&format!("scan {GROWING} --rect {rect} -o source.dfmap"));
    sandbox.ok("export source.dfmap -o game.json --max-side 256");
}

#[test]
fn a_square_that_touches_the_world_is_not_evidence_of_growth() {
    for world in [LOCKED, GROWING] {
        let sandbox = Sandbox::new();
        assert_no_advice(&sandbox, &format!("import m.dfmap @cases/rim-square.json --world {world}"));
        assert_eq!(sandbox.json("info m.dfmap")["planets"], 11);
        sandbox.ok("scan m.dfmap");
        assert_no_advice(&sandbox, "spawn m.dfmap --horizon 1m");

        write_game_file(&sandbox, "0,0,2048,2048");
        assert_no_advice(&sandbox, "import m.dfmap game.json");
        assert_no_advice(&sandbox, "spawn m.dfmap --horizon 1m");
    }
}

#[test]
fn squares_that_were_hashed_for_the_game_are_not_evidence_of_growth() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("scan {GROWING} --rect -1280,-1280,1280,1280 -o m.dfmap"));
    // `serve` stores squares without a region.
    sandbox.sql("m.dfmap", "DELETE FROM regions");
    assert_no_advice(&sandbox, "spawn m.dfmap --horizon 1m");
}

#[test]
fn a_square_beyond_the_rim_gives_the_least_radius_that_it_touches() {
    let sandbox = Sandbox::new();
    write_game_file(&sandbox, "1536,0,2048,512");
    assert_no_advice(&sandbox, &format!("import locked.dfmap game.json --world {LOCKED}"));

    sandbox.says(&format!("import m.dfmap game.json --world {GROWING}"), 0, &["--world-radius 1537,"]);
    sandbox.sql("m.dfmap", "DELETE FROM meta WHERE key = 'least_radius'");
    let render = "render m.dfmap --top 0 --size 64 -o m.png";
    // The export hashes the imported square, and the advice must still be given afterwards.
    for _ in 0..2 {
        sandbox.says(render, 0, &["beyond the world's radius of 1000", "--world-radius 1537"]);
        assert_no_advice(&sandbox, &format!("{render} --world-radius 1537"));
        sandbox.ok("export m.dfmap -o again.json");
    }
}
