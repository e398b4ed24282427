//! A row that was changed by hand is never printed or drawn, whatever the map's size and age.

use crate::support::*;

const READERS: [&str; 5] = [
    "planets m.dfmap --level 5..",
    "planets m.dfmap --sort level --limit 1",
    "planets m.dfmap --level 9 --group 1",
    "render m.dfmap --top 0 --size 200 -o m.png",
    "render m.dfmap --top 0 --level 5.. -o m.html",
];

fn assert_every_change_is_refused(sandbox: &Sandbox, scan: &str) {
    sandbox.ok(&format!("{scan} -o good.dfmap"));
    let planet = coord(&sandbox.json("planets good.dfmap --level 0 --near 0,0 --within 50")[0]);
    let row = format!("WHERE x = {} AND y = {}", planet.x, planet.y);
    let changes = [
        format!("UPDATE planet SET level = 9 {row}"),
        format!("UPDATE planet SET level = 9 {row}; DROP TABLE checksums"),
        // These ids are above the rarity bound, and checksums do not cover such planets.
        format!("UPDATE planet SET level = 9, id = x'{}' {row}; DELETE FROM checksums", "2f".repeat(32)),
        format!("INSERT INTO planet VALUES (0, 1, 1, x'{}', 1, 1, 1, 1, 9, 0, 0, 0)", "2f".repeat(32)),
    ];
    for change in changes {
        sandbox.write("m.dfmap", sandbox.read("good.dfmap"));
        sandbox.sql("m.dfmap", &change);
        for line in READERS {
            sandbox.says(line, 1, &["the map is damaged", "is wrong"]);
        }
    }
}

#[test]
fn a_changed_row_is_refused_in_a_small_map() {
    assert_every_change_is_refused(&Sandbox::new(), "scan arena --set PLANET_RARITY=64 --radius 200");
}

#[test]
fn a_changed_row_is_refused_in_a_map_too_large_to_be_read_whole() {
    let sandbox = Sandbox::new();
    assert_every_change_is_refused(&sandbox, "scan arena --set PLANET_RARITY=16 --radius 1150");
    assert!(number(&sandbox.json("info good.dfmap")["planets"]) > 250_000.0);
}

#[test]
fn a_sound_map_without_checksums_reads_the_same() {
    let sandbox = Sandbox::dense();
    let lists = || ["", "--level 4.."].map(|filter| sandbox.json(&format!("planets dense.dfmap {filter}")));
    let before = lists();
    sandbox.sql("dense.dfmap", "DROP TABLE checksums");
    assert_eq!(lists(), before);
}
