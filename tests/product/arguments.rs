//! Arguments as people type them, and as dfmap itself prints them.

use crate::support::{Sandbox, list};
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
