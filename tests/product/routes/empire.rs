//! Routes from a player's own planets, as the console line copies them.

use super::{check_route, moves_with, planet_near, small_round};
use crate::support::*;
use dfmap::{Map, Monitor, RouteQuery};
use serde_json::{Value, json};

/// One of the player's planets, as the client gives it. Amounts are in whole units, not thousandths.
fn owned(planet: &Value, energy: f64) -> Value {
    json!({
        "x": planet["x"], "y": planet["y"], "locationId": planet["id"], "energy": energy, "silver": 0,
        "energyCap": planet["energy_cap"], "energyGrowth": planet["energy_growth"], "range": planet["range"],
        "speed": planet["speed"], "defense": planet["defense"], "upgradeState": [0, 0, 0],
    })
}

#[test]
fn a_route_starts_from_the_energy_silver_ranks_and_junk_that_a_player_has() {
    let sandbox = small_round();
    let home = planet_near(&sandbox, 0, "-900,0");
    let base = planet_near(&sandbox, 2, "-700,0");
    let target = planet_near(&sandbox, 3, "900,0");

    let mut game = sandbox.replay("m.dfmap");
    game.join(coord(&home));
    game.junk = 1950.0;
    let planet = game.give(coord(&base), 1_200_500.0);
    planet.silver = planet.silver_cap();
    planet.upgrade("range").unwrap();
    planet.silver = planet.silver_cap();
    let mut upgraded = owned(&base, 1200.5);
    upgraded["upgradeState"] = json!([0, 1, 0]);
    upgraded["range"] = json!(planet.range);
    for (name, thousandths) in
        [("energyCap", planet.energy_cap), ("energyGrowth", planet.energy_growth), ("silver", planet.silver)]
    {
        upgraded[name] = json!(thousandths / 1000.0);
    }
    let unmined = json!({"locationId": "0".repeat(64), "energy": 5});
    let mine = json!({
        "home": {"x": home["x"], "y": home["y"]}, "junk": 1950,
        "myPlanets": [owned(&home, 50.0), upgraded, unmined],
    });
    sandbox.write("mine.json", mine.to_string());

    let line = format!("route m.dfmap --mine mine.json --to {} --set SPACE_JUNK_LIMIT=2000", pair(&target));
    let (plan, warnings) = sandbox.run(&format!("{line} --format json"), 0);
    let plan: Value = serde_json::from_str(&plan).unwrap();
    assert!(warnings.contains("leaves out 1 planet"), "{warnings}");
    assert!(list(&plan["upgrades"]).iter().any(|upgrade| coord(&upgrade["at"]) == coord(&base)), "{plan}");
    game.world["SPACE_JUNK_LIMIT"] = json!(2000);
    check_route(game, &plan, coord(&target), 10);
}

#[test]
fn a_players_own_planets_are_abandoned_only_on_request() {
    let sandbox = small_round();
    let base = planet_near(&sandbox, 3, "-900,0");
    let target = planet_near(&sandbox, 1, "1200,0");
    let mine = json!({"myPlanets": [owned(&base, 3000.0)]}).to_string();
    sandbox.write("mine.json", &mine);
    let line = format!("route m.dfmap --mine mine.json --to {}", pair(&target));
    let keeps_base =
        |plan: &Value| moves_with(plan, "abandons").all(|made| coord(&made["from"]) != coord(&base));

    let usual = sandbox.json(&line);
    assert!(keeps_base(&usual), "{usual}");
    assert!(!keeps_base(&sandbox.json(&format!("{line} --abandon"))));
    sandbox.says(&format!("{line} --abandon"), 0, &[&format!("level 3 planet at {}", coord(&base))]);
    sandbox.says(&format!("{line} --abandon --no-abandon"), 2, &["cannot be used with"]);

    let map = Map::open(sandbox.path("m.dfmap")).unwrap();
    let monitor = Monitor::new();
    let query =
        RouteQuery::to(coord(&target)).from_my_planets(mine.as_bytes(), "mine", map.world(), &monitor);
    assert_eq!(json!(query.unwrap().plan(&map, &monitor).unwrap()), usual);
}

#[test]
fn a_list_gives_the_same_plan_however_it_was_saved() {
    let sandbox = small_round();
    let base = planet_near(&sandbox, 3, "0,0");
    let line =
        format!("route m.dfmap --mine mine.txt --to {}", pair(&planet_near(&sandbox, 1, &pair(&base))));
    let plan_from = |text: &[u8]| {
        sandbox.write("mine.txt", text);
        sandbox.json(&line)
    };
    let planet = owned(&base, 3000.0);
    let clean = json!({"myPlanets": [planet]}).to_string();
    let expected = plan_from(clean.as_bytes());
    assert_eq!(coord(&expected["moves"][0]["from"]), coord(&base));

    let as_the_client_has_it =
        json!([{"location": {"coords": {"x": base["x"], "y": base["y"]}}, "energy": 3000}]);
    for saved in [
        as_the_client_has_it.to_string().into_bytes(),
        json!([planet, planet]).to_string().into_bytes(),
        format!("```json\n{clean}\n```\n").into_bytes(),
        format!("'{clean}'").into_bytes(),
        utf16(&format!("{clean}\r\n"), u16::to_le_bytes),
    ] {
        assert_eq!(plan_from(&saved), expected, "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn a_wrong_list_is_refused_with_its_cause() {
    let sandbox = small_round();
    let base = planet_near(&sandbox, 2, "0,0");
    let line = format!("route m.dfmap --mine mine.json --to {}", pair(&planet_near(&sandbox, 1, "0,0")));
    let with = |name: &str, value: Value| {
        let mut planet = owned(&base, 100.0);
        planet[name] = value;
        json!([planet])
    };
    for (list, cause) in [
        (json!({"PLANETHASH_KEY": 1}), "df.getMyPlanets()"),
        (json!([]), "before joining"),
        (json!({"myPlanets": [7]}), "myPlanets[0] is 7, but must be one planet"),
        (with("energy", Value::Null), "myPlanets[0] has no energy"),
        (with("energy", json!(-1)), "myPlanets[0].energy"),
        (with("range", json!(1e30)), "myPlanets[0].range"),
        (with("upgradeState", json!([0, 9, 0])), "myPlanets[0].upgradeState"),
        (with("locationId", json!("ab".repeat(32).replacen("ab", "00", 2))), "different games"),
        (json!([owned(&base, 1.0), owned(&base, 2.0)]), "twice"),
        (json!({"myPlanets": vec![0; 20_001]}), "the limit is 20,000"),
    ] {
        sandbox.write("mine.json", list.to_string());
        sandbox.says(&line, 1, &["mine.json", cause]);
    }
}
