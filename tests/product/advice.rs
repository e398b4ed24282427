//! The advice that comes with a home: when its link expires, seeds and shards, its milestones, and new keys.

use crate::support::*;
use dfmap::{Coord, World};
use serde_json::Value;

/// The planet on which the link to `home` joins the game, when `land` is given `flags`.
fn joins_on(sandbox: &Sandbox, world: &str, home: &Value, flags: &str) -> Option<Coord> {
    let landing = sandbox.json(&format!("land {world} {} {flags}", pair(&home["search_center"])));
    (landing["joins"] == true).then(|| coord(&landing["home"]))
}

#[test]
fn a_link_lands_until_it_expires_and_not_afterwards() {
    let sandbox = Sandbox::new();
    let round3 = "round3 --set MIMC_ROUNDS=5";
    sandbox.ok(&format!("scan {round3} -o m.dfmap --center 301200,0 --radius 900"));
    let homes = sandbox.json("spawn m.dfmap --top 2 --apart 100 --horizon 5m");
    assert_eq!(list(&homes).len(), 2);
    for home in list(&homes) {
        for (field, flag) in [("radius", "--world-radius"), ("players", "--joined")] {
            let last = number(&home["link_expiry"][field]);
            assert_eq!(joins_on(&sandbox, round3, home, &format!("{flag} {last}")), Some(coord(home)));
            assert_ne!(
                joins_on(&sandbox, round3, home, &format!("{flag} {}", last + 1.0)),
                Some(coord(home))
            );
        }
        let landing = sandbox.json(&format!("land {round3} {} --joined 1", pair(&home["search_center"])));
        assert_eq!(landing["link_expiry"]["radius"], home["link_expiry"]["radius"]);
        assert_eq!(
            number(&landing["link_expiry"]["more_players"]),
            number(&home["link_expiry"]["players"]) - 1.0
        );
    }
    assert!(sandbox.ok("spawn m.dfmap --top 1 --horizon 5m").contains("more player"));
}

#[test]
fn a_link_expires_when_the_rim_uncovers_an_earlier_home_or_the_world_shrinks() {
    let sandbox = Sandbox::new();
    let crowded = "arena --set PLANET_RARITY=20 --set INIT_PERLIN_MIN=1 --set INIT_PERLIN_MAX=31";
    let shrinking = format!("{crowded} --rules official --set SHRINK=1 --set DISC_UPPER_BOUND=95");
    for (world, step) in [(crowded, 1.0), (&shrinking, -1.0)] {
        _ = std::fs::remove_file(sandbox.path("m.dfmap"));
        sandbox.ok(&format!("scan {world} --world-radius 130 -o m.dfmap"));
        let homes = sandbox.json("spawn m.dfmap --all --horizon 1s");
        let linked = list(&homes).iter().filter(|home| home["link"].is_string());
        let (lasting, expiring): (Vec<_>, Vec<_>) = linked.partition(|home| home["link_expiry"].is_null());
        assert!(!expiring.is_empty() && lasting.is_empty() == (step < 0.0));
        let joins = |home, radius: f64| joins_on(&sandbox, world, home, &format!("--world-radius {radius}"));
        for home in expiring.into_iter().take(3) {
            let last = number(&home["link_expiry"]["radius"]);
            assert_eq!(joins(home, last), Some(coord(home)));
            assert_ne!(joins(home, last + step), Some(coord(home)));
        }
        if let Some(home) = lasting.into_iter().max_by_key(|home| coord(home).distance(Coord::ORIGIN) as u32)
        {
            assert_eq!(joins(home, 5000.0), Some(coord(home)));
        }
    }
}

#[test]
fn a_seed_lists_the_homes_of_its_own_patch() {
    let sandbox = Sandbox::new();
    let explore = |seed: &str| {
        let line = format!("explore round3 --set MIMC_ROUNDS=5 --time 0.5s --horizon 5m --top 1 {seed}");
        // However slow the machine, a patch grows until it has a home.
        let mut lists = std::iter::repeat_with(|| sandbox.json(&line)["homes"].clone()).take(200);
        coord(&lists.find(|homes| !list(homes).is_empty()).unwrap()[0])
    };
    let [usual, first, second] = ["", "--seed 1", "--seed 2"].map(explore);
    assert!(usual.distance(first).min(usual.distance(second)).min(first.distance(second)) > 30_000.0);
    sandbox.says("explore round3 --set MIMC_ROUNDS=5 --time 0.1s --horizon 5m --seed 2", 0, &["--seed 2"]);
    assert!(sandbox.ok("explore round3 --set MIMC_ROUNDS=5 --time 0.1s --horizon 5m").contains("--seed N"));
}

#[test]
fn explored_shards_merge_into_the_whole() {
    let sandbox = Sandbox::new();
    let world = "arena --world-radius 900 --set INIT_PERLIN_MAX=30";
    let whole = sandbox.json(&format!("explore {world} --all --name whole --horizon 5m"));
    let shards = [0, 1, 2].map(|share| sandbox.json(&format!("explore {world} --shard {share}/3")));
    assert_eq!(
        shards.iter().map(|shard| number(&shard["scan"]["cells"])).sum::<f64>(),
        number(&whole["scan"]["cells"])
    );
    let maps: Vec<_> = shards.iter().map(|shard| shard["map"].as_str().unwrap()).collect();
    sandbox.ok(&format!("import merged.dfmap {}", maps.join(" ")));
    assert_eq!(sandbox.rows("merged.dfmap"), sandbox.rows("maps/whole.dfmap"));
    assert!(sandbox.ok(&format!("explore {world} --shard 1/3")).contains("dfmap import"));
}

#[test]
fn milestones_are_the_openings_first_captures() {
    let sandbox = Sandbox::dense();
    let home = &sandbox.json("spawn dense.dfmap --top 1")[0];
    let opening = sandbox.json(&format!("opening dense.dfmap {}", pair(home)));
    let planets = sandbox.json("planets dense.dfmap --near 0,0 --within 499");
    let taken_at = |planet: &Value| {
        let moves = list(&opening["moves"]).iter().filter(|made| made["captures"] == true);
        moves
            .filter(|made| coord(&made["to"]) == coord(planet))
            .filter_map(|made| made["arrives"].as_u64())
            .min()
    };
    let growing = || list(&planets).iter().filter(|planet| planet["type"] != "quasar");
    let first = |level: u8| growing().filter(|planet| planet["level"] == level).filter_map(taken_at).min();
    let times: Vec<_> =
        list(&home["facts"]["milestones"]).iter().filter_map(|first| first["time"].as_u64()).collect();
    assert!(times.len() >= 2 && times == Vec::from_iter([2, 3, 4].into_iter().filter_map(first)), "{home}");

    let fields = growing().filter(|planet| planet["type"] == "asteroid-field").filter_map(taken_at).count();
    assert!(fields > 0 && fields == list(&home["facts"]["fields_taken"]).len());
    let large = growing().filter(|planet| number(&planet["level"]) >= 5.0).map(coord);
    let nearest = large.min_by(|a, b| a.distance(coord(home)).total_cmp(&b.distance(coord(home))));
    assert_eq!(nearest.unwrap(), coord(&home["facts"]["nearest_level_5"]["at"]));
}

#[test]
fn all_three_keys_can_be_new() {
    let sandbox = Sandbox::new();
    let names = ["PLANETHASH_KEY", "SPACETYPE_KEY", "BIOMEBASE_KEY"];
    let keys = |flags: &str| fields(&sandbox.json(&format!("keys arena --try 1 {flags}")), &names).remove(0);
    assert_eq!(keys(""), [115, 69, 117]);
    assert!(keys("--all-keys").iter().zip(keys("--all-keys")).all(|(first, second)| *first != second));
    let chosen = keys("--all-keys --from 69");
    let advice = sandbox.ok("keys arena --try 1 --all-keys --from 69");
    assert!(names.iter().zip(&chosen).all(|(name, key)| advice.contains(&format!("{name} = {key}"))));
    let lines_to_paste = advice.split("\n\n").nth(1).unwrap();
    assert!(World::from_text(lines_to_paste).is_ok(), "{advice}");
}

#[test]
fn planets_beyond_the_rim_are_warned_of_once() {
    let sandbox = Sandbox::dense();
    sandbox.ok("scan dense.dfmap --rect 768,0,832,64");
    sandbox.ok("export dense.dfmap -o game.json");
    sandbox
        .ok("import m.dfmap game.json --world dense.toml --set WORLD_RADIUS_LOCKED=false --world-radius 500");
    for command in ["spawn m.dfmap", "render m.dfmap --size 64 -o m.png", "explore m.dfmap"] {
        let said = sandbox.run(&format!("{command} --horizon 1m"), 0).1;
        assert_eq!(said.matches("planets beyond").count(), 1, "{command}: {said}");
    }
}

#[test]
fn a_links_expiry_counts_no_players_where_players_do_not_grow_the_world() {
    let landing =
        Sandbox::new().json("land punk-r1 100100,8 --set PLANET_RARITY=200 --set PERLIN_THRESHOLD_1=31");
    assert_eq!(landing["link_expiry"]["radius"], 100_000);
    assert_eq!(landing["link_expiry"]["players"], Value::Null);
}
