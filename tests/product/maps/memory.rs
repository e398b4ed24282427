//! Hostile files and very dense worlds stay within a small amount of memory.

use crate::support::*;

/// Runs a command that may allocate 200 MB. Returns its exit code and its standard error.
fn run_in_little_memory(sandbox: &Sandbox, line: &str) -> (Option<i32>, String) {
    let output =
        sandbox.command_with_limit(line, "-d 200000").env("RAYON_NUM_THREADS", "2").output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_file_of_tiny_values_is_refused_without_building_them() {
    let sandbox = Sandbox::new();
    let strict = r#"{"a":1},"#.repeat(1_900_000);
    let loose = "{a:1},".repeat(2_500_000);
    let keys: String = (0..1_200_000).map(|key| format!(r#""{key}":{{}},"#)).collect();
    let files = [
        format!("[{loose}]"),
        format!("[{{x:[{loose}]}}]"),
        format!(r#"[{{"note":[{strict}0]}}]"#),
        format!(r#"[{{"l":[{{"coords":[{strict}0]}}]}}]"#),
        format!(r#"[{{"chunkFootprint":{{{keys}"a":1}}}}]"#),
    ];
    for file in files {
        sandbox.write("hostile.json", &file);
        let (code, said) = run_in_little_memory(&sandbox, "import m.dfmap hostile.json --world round5");
        assert!(code == Some(1) && said.contains("Nothing was imported"), "{file:.40}: {said}");
    }
}

#[test]
fn a_scan_of_a_world_that_is_full_of_planets_stores_them_as_it_goes() {
    for world in ["round5 --set MIMC_ROUNDS=2", "arena --set PLANET_RARITY=1"] {
        let sandbox = Sandbox::new();
        let line = format!("scan {world} --time 2s --kernel cpu -o m.dfmap");
        let (code, said) = run_in_little_memory(&sandbox, &line);
        assert_eq!(code, Some(0), "{world}: {said}");
        assert!(number(&sandbox.json("info m.dfmap")["planets"]) > 0.0);
    }
}
