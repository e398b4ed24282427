//! Finding things: planets in order, groups of them, and scanning only some kinds of space.

use crate::support::*;
use dfmap::{Coord, World};
use serde_json::Value;
use std::{cmp::Reverse, collections::BTreeSet};

fn places(planets: &Value) -> Vec<Coord> {
    list(planets).iter().map(coord).collect()
}

#[test]
fn planets_are_sorted_by_distance_or_level_however_many_there_are() {
    let sandbox = Sandbox::new();
    // More planets than the first batch holds, and farther than the search looks at first.
    sandbox.ok("scan arena --set PLANET_RARITY=300 --rect -200,-1500,200,1500 -o m.dfmap");
    let center = Coord::new(-40, 90);
    let mut expected = list(&sandbox.json("planets m.dfmap")).to_vec();
    assert!(expected.len() > 3000 && expected[0].get("distance").is_none());
    expected.sort_by(|a, b| coord(a).distance(center).total_cmp(&coord(b).distance(center)));
    let nearest = sandbox.json("planets m.dfmap --near -40,90 --sort distance");
    assert_eq!(places(&nearest), Vec::from_iter(expected.iter().map(coord)));
    assert!((number(&nearest[7]["distance"]) - coord(&nearest[7]).distance(center)).abs() < 1e-9);

    expected.sort_by_key(|planet| Reverse(planet["level"].as_u64()));
    let largest = sandbox.json("planets m.dfmap --near -40,90 --sort level --limit 40");
    assert_eq!(places(&largest), Vec::from_iter(expected[..40].iter().map(coord)));

    // Nothing that is unscanned could be among the nearest three.
    let (table, warnings) = sandbox.run("planets m.dfmap --sort distance --limit 3", 0);
    assert!(table.contains("distance") && table.lines().count() == 4 && warnings.is_empty(), "{warnings}");
    sandbox.says("planets m.dfmap --sort distance --limit 2000", 0, &["the rest is unknown"]);
    sandbox.says("planets m.dfmap --near 1,1", 2, &["--within", "--sort"]);
}

#[test]
fn groups_are_different_places_and_none_is_missed() {
    let sandbox = Sandbox::dense();
    let all = places(&sandbox.json("planets dense.dfmap"));
    let mut unused = BTreeSet::from_iter(places(&sandbox.json("planets dense.dfmap --type foundry")));
    let around = |unused: &BTreeSet<Coord>, center: Coord| -> BTreeSet<Coord> {
        unused.iter().copied().filter(|at| at.distance(center) <= 80.0).collect()
    };
    let most =
        |unused: &BTreeSet<Coord>| all.iter().map(|&center| around(unused, center).len()).max().unwrap();
    let groups = sandbox.json("planets dense.dfmap --type foundry --group 3 --spread 80");
    assert!(list(&groups).len() > 2);
    for group in list(&groups) {
        let members = BTreeSet::from_iter(places(&group["planets"]));
        assert_eq!(members, around(&unused, coord(group)));
        assert!(members.len() == most(&unused) && members.len() >= 3 && number(&group["radius"]) <= 80.0);
        unused = &unused - &members;
    }
    assert!(most(&unused) < 3);
}

#[test]
fn a_scan_of_some_spaces_has_exactly_their_chunks_and_can_be_completed() {
    let sandbox = Sandbox::dense();
    let scan = "scan dense.toml -o m.dfmap --rect -512,-512,512,512";
    let part = sandbox.json(&format!("{scan} --space deep-space,dead-space"));
    let world = World::from_file(data("dense.toml")).unwrap();
    let mut terrain = world.terrain();
    let cells = dfmap::Rect::new(-512, -512, 512, 512).unwrap().coords();
    let deep = cells.filter(|&at| terrain.space(at) >= dfmap::Space::DeepSpace);
    let chunks: BTreeSet<_> = deep.map(|at| (at.x >> 4, at.y >> 4)).collect();
    assert!(part["cells"] == 256 * chunks.len() && chunks.len() < 4000);
    let planets = |map: &str| sandbox.json(&format!("planets {map} --space deep-space,dead-space"));
    assert_eq!(planets("m.dfmap"), planets("dense.dfmap"));
    assert_eq!(sandbox.json(&format!("{scan} --space dead-space"))["cells"], 0);
    sandbox.ok(scan);
    assert_eq!(sandbox.rows("m.dfmap"), sandbox.rows("dense.dfmap"));
}

#[test]
fn the_default_spread_follows_the_density() {
    let sandbox = Sandbox::new();
    for (rarity, radius, spread) in [(16, 150, 40), (12_000, 2500, 1000)] {
        sandbox.ok(&format!("scan arena --set PLANET_RARITY={rarity} --radius {radius} -o {rarity}.dfmap"));
        let groups = sandbox.json(&format!("planets {rarity}.dfmap --group 3"));
        assert!(list(&groups).len() > 5);
        assert_eq!(groups, sandbox.json(&format!("planets {rarity}.dfmap --group 3 --spread {spread}")));
    }
}
