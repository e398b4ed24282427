//! Real configurations and a real player's map. They are other people's and are not in this
//! repository: `DFMAP_PUBLIC` names the folder that has them.

use crate::support::*;
use serde_json::json;
use std::{env, fs, path::PathBuf};

pub fn public(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("DFMAP_PUBLIC").expect("DFMAP_PUBLIC is not set")).join(name)
}

#[test]
#[ignore = "needs DFMAP_PUBLIC"]
fn every_real_configuration_loads_and_is_its_preset() {
    let sandbox = Sandbox::new();
    let mut count = 0;
    for entry in fs::read_dir(public("configs")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        sandbox.write("config", fs::read(&path).unwrap());
        let rules = [("arena", "arena"), ("ares", "ares"), ("mud", "punk"), ("punk", "punk")]
            .into_iter()
            .find(|(start, _)| name.starts_with(start));
        let info = sandbox.json("info config");
        assert_eq!(info["rules"], rules.map_or("official", |(_, rules)| rules), "{name}");
        count += 1;

        let preset = name.replace("official-r", "round").replace("arena-2024", "arena");
        if name.contains("monorepo") || name.contains("dfdao") {
            assert_eq!(info["world_radius"], if name.contains("dfdao") { 400_000 } else { 53_000 });
            continue;
        }
        // Round 1's file plans planets that its preset leaves out.
        let differs = |key: &str| {
            ["name", "assumed", "MAX_NATURAL_PLANET_LEVEL"].contains(&key)
                || (preset == "round1" && key == "PLACED_PLANETS")
        };
        for (key, value) in sandbox
            .json(&format!("info {preset}"))
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, _)| !differs(key))
        {
            assert_eq!(&info[key], value, "{name}: {key}");
        }
        sandbox.ok(&format!("scan {preset} -o {preset}.dfmap --radius 0"));
        sandbox.ok(&format!("scan config -o {preset}.dfmap --radius 0"));
    }
    assert_eq!(count, 18);
}

#[test]
#[ignore = "needs DFMAP_PUBLIC"]
fn every_community_configuration_and_race_loads() {
    let sandbox = Sandbox::new();
    let mut count = 0;
    for entry in ["community", "races"].into_iter().flat_map(|folder| fs::read_dir(public(folder)).unwrap()) {
        let path = entry.unwrap().path();
        sandbox.write("config", fs::read(&path).unwrap());
        let is_arena = ["arena", "races"]
            .iter()
            .any(|word| path.strip_prefix(public("")).unwrap().to_string_lossy().contains(word));
        let is_early = path.to_string_lossy().contains("arena-early");
        assert_eq!(
            sandbox.json("info config")["MIMC_ROUNDS"],
            if is_arena && !is_early { 5 } else { 220 },
            "{path:?}"
        );
        count += 1;
    }
    assert!(count >= 12);
}

#[test]
#[ignore = "needs DFMAP_PUBLIC, and hashes 5 million cells"]
fn a_real_players_map_imports_and_is_complete() {
    let sandbox = Sandbox::new();
    sandbox.write("export.json", fs::read(public("maps/round2-export.json")).unwrap());
    sandbox.says("import m.dfmap export.json --world round1", 1, &["another universe, round2"]);
    let imported = sandbox.json("import m.dfmap export.json --world round2");
    assert_eq!(fields(&json!([imported]), &["planets", "cells"]), [[3029, 50_288_640]]);
    let said = sandbox.says("spawn m.dfmap", 0, &["beyond the world's radius", "--world-radius"]);
    let radius = said.split_once("--world-radius ").unwrap().1.split_whitespace().next().unwrap();
    assert!(!sandbox.run(&format!("spawn m.dfmap --world-radius {radius}"), 0).1.contains("beyond"));
    let verdict = sandbox.json("verify m.dfmap");
    assert_eq!(fields(&json!([verdict]), &["planets", "wrong"]), [[3029, 0]]);

    // Hashing the whole map takes minutes, so each run hashes a different tenth.
    let sample = sandbox.json("verify m.dfmap --rescan --sample 10%");
    assert!(number(&sample["planets"]) > 100.0 && number(&sample["cells"]) > 2e6, "{sample}");
    assert_eq!(fields(&json!([sample]), &["wrong", "missing"]), [[0, 0]]);
}
