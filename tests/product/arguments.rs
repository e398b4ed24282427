//! Arguments as people type them, and as dfmap itself prints them.

use crate::support::{Sandbox, coord, list, pair};
use dfmap::{Coord, PlanetType, Rect};
use serde_json::Value;

/// The JSON that `line` prints when `argument`, which may have spaces, is added as its last word.
#[track_caller]
fn json_with(sandbox: &Sandbox, line: &str, argument: &str) -> Value {
    let (command, flag) = line.rsplit_once(' ').unwrap();
    let output = sandbox.command(&format!("{command} --format json {flag}")).arg(argument).output().unwrap();
    assert!(output.status.success(), "{line} {argument}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_time_is_read_in_any_case_and_in_every_form_that_dfmap_prints() {
    let sandbox = Sandbox::dense();
    let home = sandbox.json("land dense.dfmap -488,24")["home"].clone();
    let line = format!("opening dense.dfmap {},{} --strategy NAIVE --pace 5m --horizon", home[0], home[1]);
    for (text, seconds) in [
        ("2M", 120),
        ("2H", 7200),
        ("30S", 30),
        ("1:30:00", 5400),
        ("0:06:21", 381),
        ("1h05m", 3900),
        ("5 min 3 s", 303),
        ("2 h 5 min", 7500),
        ("1,319 s", 1319),
        ("１：３０：００", 5400),
        ("90.5", 91),
    ] {
        assert_eq!(json_with(&sandbox, &line, text)["seconds"], seconds, "{text}");
    }
    sandbox.says(&format!("{line} 1:30"), 2, &["1m30s or 1h30m"]);
    for text in ["1:75:00", "1,5h", "0:00:00"] {
        sandbox.says(&format!("{line} {text}"), 2, &["expected a time"]);
    }
}

#[test]
fn a_number_may_have_separators_unless_they_are_ambiguous() {
    let sandbox = Sandbox::new();
    for text in ["53,000", "53 000", "53_000", "５３，０００"] {
        assert_eq!(json_with(&sandbox, "info round5 --world-radius", text)["world_radius"], 53_000, "{text}");
    }
    assert_eq!(
        json_with(&sandbox, "info round5 --set", "WORLD_RADIUS＝５３，０００")["world_radius"],
        53_000
    );
    for text in ["53.000", "53,00", "5300,000", "0,500"] {
        sandbox.says(&format!("info round5 --world-radius {text}"), 2, &["expected a whole number"]);
    }
}

#[test]
fn a_place_is_read_as_the_game_the_console_and_other_keyboards_write_it() {
    for text in [
        "(-1504, 504)",
        "{x: -1504, y: 504}",
        r#"{"y":504,"x":-1504}"#,
        "Object { x: -1504, y: 504 }",
        "X=-1504, Y=504",
        "（－１５０４，５０４）",
        "-1504、504",
        "(-1,504, 504)",
    ] {
        assert_eq!(text.parse(), Ok(Coord::new(-1504, 504)), "{text}");
    }
    for text in ["53,000", "1,200,300", "{x: 1.5, y: 2}", "{x: 1}", "{x: 1, y: 2, z: 3}", "1 200,3"] {
        assert!(text.parse::<Coord>().unwrap_err().contains("expected X,Y"), "{text}");
    }
    let sandbox = Sandbox::dense();
    let landing = sandbox.json("land dense.dfmap -488,24");
    for text in ["{x: -488, y: 24}", "（-488，24）"] {
        assert_eq!(json_with(&sandbox, "land dense.dfmap --", text), landing, "{text}");
    }
}

#[test]
fn any_two_opposite_corners_give_a_rectangle() {
    let expected = Rect::new(-50, -20, 30, 40).unwrap();
    for text in ["-50,40,30,-20", "30,40,-50,-20", "30,-20,-50,40", "(-50, -20) to (30, 40)"] {
        assert_eq!(text.parse(), Ok(expected), "{text}");
    }
    let sandbox = Sandbox::dense();
    let planets = sandbox.json("planets dense.dfmap --rect -200,200,200,-200");
    assert!(!list(&planets).is_empty());
    assert_eq!(planets, sandbox.json("planets dense.dfmap --rect -200,-200,200,200"));
}

#[test]
fn filters_take_level_ranges_and_the_type_names_of_plugins() {
    let sandbox = Sandbox::dense();
    let expected = sandbox.json("planets dense.dfmap --level 1..3");
    assert!(!list(&expected).is_empty());
    for text in ["1-3", "1 to 3", "1–2，3"] {
        assert_eq!(json_with(&sandbox, "planets dense.dfmap --level", text), expected, "{text}");
    }
    assert_eq!(
        sandbox.ok("planets dense.dfmap --format CSV"),
        sandbox.ok("planets dense.dfmap --format csv")
    );
    assert_eq!(sandbox.ok("info round5 --format JSON"), sandbox.ok("info round5 --format json"));
    assert_eq!(
        sandbox.json("planets dense.dfmap --type RUINS，SILVER_BANK"),
        sandbox.json("planets dense.dfmap --type foundry,quasar")
    );

    for (text, kind) in [
        ("PLANET", PlanetType::Planet),
        ("SILVER_MINE", PlanetType::AsteroidField),
        ("RUINS", PlanetType::Foundry),
        ("PlanetType.TRADING_POST", PlanetType::SpacetimeRip),
        ("SilverBank", PlanetType::Quasar),
    ] {
        assert_eq!(text.parse(), Ok(kind));
    }
    assert!("silver".parse::<PlanetType>().is_err());
}

#[test]
fn a_place_that_the_shell_splits_at_its_spaces_is_put_together_again() {
    let sandbox = Sandbox::dense();
    let landing = sandbox.json("land dense.dfmap -488,24");
    for words in ["-488, 24", "(-488, 24)", "-488 , 24", "{x: -488, y: 24}", "-488，24"] {
        assert_eq!(sandbox.json(&format!("land dense.dfmap {words}")), landing, "{words}");
    }
    assert_eq!(
        sandbox.json("planets dense.dfmap --near=40, -90 --within 60"),
        sandbox.json("planets dense.dfmap --near 40,-90 --within 60")
    );
    sandbox.says("land dense.dfmap 504 504", 2, &["X,Y"]);
}

#[test]
fn keys_that_are_set_before_and_after_the_command_all_apply() {
    let world = Sandbox::new().json("--set WORLD_RADIUS=777 --threads=1 info round5 --set PLANET_RARITY=99");
    assert_eq!([&world["WORLD_RADIUS"], &world["PLANET_RARITY"]], [777, 99]);
}

#[test]
fn a_planets_id_stands_for_its_place_in_every_command() {
    let sandbox = Sandbox::dense();
    let homes = sandbox.json("spawn dense.dfmap --top 2 --horizon 1m");
    let (home, other) = (&homes[0], &homes[1]);
    let neighbour = &sandbox
        .json(&format!("planets dense.dfmap --near {} --within 60 --level 0 --sort distance", pair(home)))[1];
    let id = home["id"].as_str().unwrap();
    let decimal = num_bigint::BigUint::parse_bytes(id.as_bytes(), 16).unwrap().to_string();
    let shortened = format!("{}..{}", &id[..10], &id[60..]);
    for text in [id, &decimal, &shortened, &format!("0x{id}")] {
        assert_eq!(
            coord(&sandbox.json(&format!("planets dense.dfmap --near {text} --within 0"))[0]),
            coord(home)
        );
    }

    for line in [
        "land dense.dfmap PLACE",
        "opening dense.dfmap PLACE --horizon 1m",
        "odds dense.dfmap --center PLACE --radius 30",
        "spawn dense.dfmap --near PLACE --within 80 --horizon 1m",
        "spawn dense.dfmap --avoid PLACE,80 --top 1 --horizon 1m",
        "render dense.dfmap -o m.png --size 64 --home PLACE --horizon 1m",
        "render dense.dfmap -o m.png --size 64 --mark PLACE,Ada --horizon 1m",
        "export dense.dfmap -o m.json --center PLACE --radius 30",
        &format!("duel dense.dfmap PLACE {} --runs 2 --horizon 1m", pair(other)),
        &format!("route dense.dfmap --from PLACE --to {}", pair(neighbour)),
    ] {
        let [by_id, by_place] =
            [&shortened, &pair(home)].map(|place| sandbox.json(&line.replace("PLACE", place)));
        assert_eq!(by_id, by_place, "{line}");
    }
    assert_eq!(sandbox.json(&format!("scan dense.dfmap --center {id} --radius 1"))["cells"], 0);
    sandbox.ok(&format!("explore dense.dfmap --near {id} --top 1 --horizon 1m"));

    sandbox.says("opening dense.dfmap 0000000000..0000", 1, &["no planet with the id 0000000000..0000"]);
    sandbox.says(&format!("land dense.toml {id}"), 1, &["give X,Y, or give a map"]);
}

#[test]
fn a_line_break_in_a_file_or_an_argument_cannot_forge_a_line() {
    let sandbox = Sandbox::dense();
    sandbox.says("info @cases/newline-key.json", 1, &[r"PLANET_RARITY\u000ax is not a key"]);
    let mut lines = vec![
        "info",
        "info round5 --set",
        "info round5 --rules",
        "spawn dense.dfmap --top",
        "planets dense.dfmap",
    ];
    if cfg!(unix) {
        // These make a file of that name, and then print the name or suggest a command with it.
        lines.extend([
            "scan dense.toml --radius 20 -o",
            "info",
            "planets --limit 0",
            "export dense.dfmap --radius 20 -o",
        ]);
    }
    for line in lines {
        let extension = if line.starts_with("export") { "json" } else { "dfmap" };
        let output = sandbox.command(line).arg(format!("x\nwarning: forged=1.{extension}")).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            text.contains("u000awarning: forged") || text.contains(r"\nwarning: forged"),
            "{line}: {text}"
        );
        assert!(!text.contains("\nwarning: forged"), "{line}: {text}");
    }
}
