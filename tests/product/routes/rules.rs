//! Routes from empires that meet a rule of one fork, or a limit. The checker refuses any step that the game would.

use super::{check_route, moves_with};
use crate::support::*;
use dfmap::Coord;
use serde_json::Value;

const PUNK: &str = "punk-r1 --center 80000,0 --radius 400";
const SMALL: &str = "@cases/mine-world.toml";

/// Plans a route from the empire file `cases/NAME.json` on a scan of `world`, and checks that route. Returns the plan
/// and the warnings.
fn checked_route(world: &str, name: &str, target: &str, flags: &str) -> (Value, String) {
    let sandbox = Sandbox::with_map("m.dfmap", world);
    let line = format!("route m.dfmap --mine @cases/{name}.json --to {target} {flags} --format json");
    let (plan, warnings) = sandbox.run(&line, 0);
    let plan = serde_json::from_str(&plan).unwrap();
    let mut game = sandbox.replay("m.dfmap");
    game.load_my_planets(&vector(&format!("cases/{name}.json")));
    check_route(game, &plan, target.parse().unwrap(), 10);
    (plan, warnings)
}

#[test]
fn under_punk_a_planets_junk_is_taken_on_before_the_planet_sends() {
    let (plan, _) = checked_route(PUNK, "mine-punk-no-junk", "79908,14", "");
    assert_eq!(coord(&plan["junk_taken"][0]["at"]), Coord::new(79942, 62));
}

#[test]
fn a_junk_limit_that_must_be_higher_than_the_worlds_is_asked_for() {
    let sandbox = Sandbox::with_map("m.dfmap", PUNK);
    let line = "route m.dfmap --mine mine.json --to 79883,-244";
    let mut mine = vector("cases/mine-punk-limit.json");
    sandbox.write("mine.json", mine.to_string());
    sandbox.says(line, 1, &["1,400 junk", "junkLimit", "SPACE_JUNK_LIMIT"]);

    mine["junkLimit"] = 2000.into();
    sandbox.write("mine.json", mine.to_string());
    let plan = sandbox.json(line);
    assert!(number(&plan["seconds"]) < 900.0, "{plan}");
    let mut game = sandbox.replay("m.dfmap");
    game.load_my_planets(&mine);
    check_route(game, &plan, Coord::new(79883, -244), 10);
}

#[test]
fn a_captured_home_is_never_abandoned() {
    let (plan, _) = checked_route(SMALL, "mine-second-home", "-731,485", "--abandon");
    assert_eq!(moves_with(&plan, "abandons").count(), 0);
}

#[test]
fn a_planet_under_a_titan_does_not_grow() {
    checked_route(SMALL, "mine-titan", "-1047,243", "");
}

#[test]
fn a_frozen_planet_is_left_out_with_a_warning() {
    let (_, warnings) =
        checked_route("ares-v0.1.5 --center 120000,0 --radius 400", "mine-ares-frozen", "120069,264", "");
    assert!(warnings.contains("leaves out 1 planet of the player's: frozen"), "{warnings}");
}

#[test]
fn a_planet_outside_the_rim_can_still_send() {
    let (plan, _) =
        checked_route("@cases/mine-rim-world.toml", "mine-rim", "-1019,519", "--world-radius 1200");
    assert_eq!(plan["seconds"], 375);
}

#[test]
fn a_small_planet_beside_the_target_is_used_however_many_large_planets_there_are() {
    let (plan, _) = checked_route("arena", "mine-50-far", "-2441,-2630", "--abandon");
    assert_eq!(plan["seconds"], 62);
}

#[test]
fn a_spare_planet_is_shed_to_make_room_for_junk() {
    let (plan, _) = checked_route("arena", "mine-junk-full", "-3612,1852", "--abandon");
    assert!(number(&plan["seconds"]) < 200.0, "{plan}");
}
