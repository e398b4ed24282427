//! Configuration files in every form in which people save them, and the errors for their mistakes.

use crate::support::*;
use serde_json::{Value, json};
use std::{fs, io::Write, process::Stdio};

fn dense() -> String {
    fs::read_to_string(data("dense.toml")).unwrap().replace("\r\n", "\n")
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_world() {
    let sandbox = Sandbox::new();
    let toml = dense();
    let read = |bytes: &[u8]| {
        sandbox.write("saved", bytes);
        sandbox.json("info saved")
    };
    let flat: Value = toml::from_str::<Value>(&toml).unwrap()["initializers"].clone();
    let json = flat.to_string();
    let pretty = serde_json::to_string_pretty(&flat).unwrap();
    let quoted = json!(json).to_string();
    let as_strings: Value = flat
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| (key.clone(), json!(value.to_string())))
        .collect();
    let texts = [
        format!("\u{feff}{toml}"),
        toml.replace('\n', "\r\n"),
        toml.replace("[initializers]", ""),
        toml.replace(
            "[initializers]",
            "# a comment\nother = 1\n[unrelated]\nPLANET_RARITY = 3\n[Initializers]",
        ),
        toml.to_lowercase(),
        toml.replace("400000\n", "400_000\n")
            .replace("7001", "\"7,001\"")
            .replace("7002", "7,002 # a comment")
            .replace("true", "True"),
        toml.replace("7003", "“7003”").replace(" = ", "\u{a0}= "),
        format!("```toml\n{toml}```\n"),
        json.clone(),
        pretty.replace('"', "").replace("2000\n", "2000,\n"),
        format!("'{json}'\n"),
        format!("\"{json}\""),
        quoted.clone(),
        quoted[1..quoted.len() - 1].into(),
        json!(quoted).to_string(),
        json!(pretty).to_string(),
        json!({"initializers": flat}).to_string(),
        as_strings.to_string(),
        json.replacen('{', r#"{"planetRarity":"256","PLANET_RARITY":256,"#, 1),
    ];
    let expected = read(toml.as_bytes());
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(&toml, u16::to_le_bytes), utf16(&pretty, u16::to_be_bytes)])
    {
        assert_eq!(read(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }

    let mut child =
        sandbox.command("info - --format json").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(json.as_bytes()).unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&child.wait_with_output().unwrap().stdout).unwrap()["SPAWN_RIM_AREA"],
        400_000
    );
}

#[test]
fn a_console_dump_is_the_world_that_was_deployed() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        let mut chain = vector(&format!("chain-{name}.json"));
        sandbox.write("deployed", chain["initializers"].to_string());
        sandbox.ok(&format!("scan deployed -o {name}.dfmap --radius 0 --set DISABLE_ZK_CHECKS=false"));
        chain["dump"]["worldRadius"] = "20001".into();
        if name == "a" {
            chain["dump"]["PLANET_LEVEL_THRESHOLDS"] = vec![0; 10].into();
        }
        sandbox.write("dump", chain["dump"].to_string());
        sandbox.ok(&format!("scan dump -o {name}.dfmap --radius 0 --set DISABLE_ZK_CHECKS=false"));
        assert_eq!(sandbox.json(&format!("info {name}.dfmap"))["world_radius"], 20001);
    }
    sandbox.says("info dump", 0, &["DISABLE_ZK_CHECKS", "mock hash"]);

    let without = |key: &str| {
        let mut dump = vector("chain-a.json")["dump"].clone();
        dump.as_object_mut().unwrap().remove(key);
        sandbox.write("dump", dump.to_string());
    };
    without("SPACE_JUNK_ENABLED");
    assert_eq!(sandbox.json("info dump")["SPACE_JUNK_ENABLED"], false);
    without("PERLIN_THRESHOLD_2");
    sandbox.says("info dump", 1, &["PERLIN_THRESHOLD_2 is missing", "df.getContractConstants()"]);
}

#[test]
fn missing_keys_take_the_games_defaults_and_are_shown() {
    let sandbox = Sandbox::new();
    let keys = "PLANETHASH_KEY = 1\nSPACETYPE_KEY = 2\nBIOMEBASE_KEY = 3\n";
    sandbox.write("bare", keys);
    let info = sandbox.json("info bare");
    let names = [
        "PLANET_RARITY",
        "PERLIN_LENGTH_SCALE",
        "PERLIN_THRESHOLD_1",
        "INIT_PERLIN_MIN",
        "world_radius",
        "SPACE_JUNK_ENABLED",
    ];
    assert_eq!(json!(fields(&json!([info]), &names)), json!([[16384, 8192, 13, 12, 6000, true]]));
    assert!(
        list(&info["assumed"]).contains(&"PLANET_RARITY".into())
            && !list(&info["assumed"]).contains(&"PLANETHASH_KEY".into())
    );
    assert!(sandbox.ok("info bare").contains("16384  (assumed)"));

    sandbox.write("old", format!("{keys}TARGET4_RADIUS = 1600"));
    assert_eq!(json!(fields(&json!([sandbox.json("info old")]), &names[4..])), json!([[46230, false]]));
    sandbox.says("info bare --rules ares", 1, &["PLANET_RARITY is missing", "no defaults"]);
}

#[test]
fn mistakes_are_named() {
    let sandbox = Sandbox::new();
    let toml = dense();
    let hash_config = r#"{"planetHashKey":115,"spaceTypeKey":116,"biomebaseKey":117,"perlinLengthScale":16384,"planetRarity":12000}"#;
    let cases: [(String, &[&str]); 16] = [
        (toml.replace("= 128", "= 100"), &["PERLIN_LENGTH_SCALE is 100", "power of two"]),
        (toml.replace("= 256", "= 0"), &["PLANET_RARITY is 0", "from 1"]),
        (toml.replace("= 7001", "= 9007199254740992"), &["PLANETHASH_KEY", "9007199254740991"]),
        (toml.replace(", 500]", "]"), &["PLANET_LEVEL_THRESHOLDS", "10 items"]),
        (toml.replace("[7, 4, 2, 1, 2]", "[7, 4, -2, 1, 2]"), &["PLANET_TYPE_WEIGHTS[1][3][2] is -2"]),
        (toml.replace("[12, 2, 1, 0, 0]", "[0, 0, 0, 0, 0]"), &["PLANET_TYPE_WEIGHTS[0][0]", "zeros"]),
        (toml.replace("PLANET_RARITY", "PLANET_RARTIY"), &["PLANET_RARTIY", "Did you mean PLANET_RARITY?"]),
        (toml.replace("SPACETYPE_KEY = 7002", ""), &["SPACETYPE_KEY is missing"]),
        (format!("{toml}planetRarity = 9"), &["PLANET_RARITY is 256", "planetRarity is 9"]),
        (format!("{toml}PLANET_RARITY = 9"), &["duplicate", "PLANET_RARITY"]),
        (r#"{"PLANET_RARITY": 1, "PLANET_RARITY": 2}"#.into(), &["PLANET_RARITY is given twice"]),
        (hash_config.into(), &["getHashConfig", "thresholds", "df.getContractConstants()"]),
        (r#"[{"chunkFootprint": {}}]"#.into(), &["dfmap import"]),
        (String::new(), &["empty"]),
        (format!("{{\"a\":{}", "[".repeat(1_000_000)), &["nested"]),
        (" ".repeat(100_000_001), &["100 MB"]),
    ];
    for (text, words) in cases {
        sandbox.write("wrong.toml", text);
        assert!(sandbox.says("info wrong.toml", 1, words).contains("wrong.toml"));
    }
    sandbox.says("info round5 --set PLANET_RARE=5", 1, &["Did you mean PLANET_RARITY?"]);
    sandbox.says("info round5 --set COLOUR=5", 1, &["COLOUR is not a key"]);
    sandbox.says("info round5 --rules chess", 2, &["arena"]);
}
