//! `dfmap threats`. The checker plays each attack, to see whether the planet really falls.

use super::{
    check_late,
    live_game::{example, mid_game, with_empire},
    small_round,
};
use crate::{checker::Replay, support::*};
use dfmap::Coord;
use serde_json::{Value, json};

fn threat_at(threats: &Value, at: Coord) -> &Value {
    list(threats).iter().find(|threat| coord(&threat["at"]) == at).unwrap()
}

#[test]
fn every_possible_attack_is_listed_with_its_time_its_energy_and_its_result() {
    let sandbox = small_round();
    let mut game = sandbox.replay("m.dfmap");
    let planets = sandbox.json("planets m.dfmap --level 1..4 --sort distance --limit 40");
    let (mine, theirs): (Vec<_>, Vec<_>) = list(&planets).iter().partition(|planet| coord(planet).x < 0);
    for planet in &mine {
        game.give(coord(planet), 100.0 * number(&planet["energy_cap"]));
    }
    for planet in &theirs {
        game.give_to_opponent(coord(planet), 900.0 * number(&planet["energy_cap"]));
        // A home cannot be abandoned, so only ordinary moves are possible.
        game.planet(coord(planet)).is_home = true;
    }
    let threats = with_empire(&sandbox, &game, "threats", "");
    assert_eq!(list(&threats).len(), mine.len());

    let mut results = Vec::new();
    for (to, from) in mine.iter().flat_map(|to| theirs.iter().map(move |from| (coord(to), coord(from)))) {
        let source = &game.planets[&from];
        let distance = from.distance(to).ceil();
        let energy = source.delivers(source.energy, distance / source.range);
        let attack =
            list(&threat_at(&threats, to)["attacks"]).iter().find(|attack| coord(&attack["from"]) == from);
        assert_eq!(attack.is_some(), energy > 0.0, "from {from} to {to}");
        let Some(attack) = attack else { continue };
        let seconds = (100.0 * distance / source.speed).floor();
        assert!(
            (1000.0 * number(&attack["energy"]) - energy).abs() < 2.0 && attack["seconds"] == seconds as u64,
            "{attack}"
        );
        assert_eq!(attack["player"], Replay::OPPONENT);

        let mut played = game.clone();
        played.add_voyage(true, to, energy, seconds);
        played.run_until(seconds);
        let falls = !played.planets[&to].is_owned;
        assert!(
            attack["takes"] == falls && (threat_at(&threats, to)["could_fall"] == true || !falls),
            "{attack}"
        );
        results.push(falls);
    }
    assert!(results.contains(&true) && results.contains(&false));
}

#[test]
fn a_planet_falls_to_voyages_under_way_unless_help_lands_first() {
    let sandbox = small_round();
    let (mut game, bases) = mid_game(&sandbox);
    let base = game.planets[&bases[1]].clone();
    let half_of_the_defence = (0.6 * base.energy * base.defense / 100.0).round();
    game.add_voyage(true, bases[1], half_of_the_defence, 10.0);
    assert_eq!(threat_at(&with_empire(&sandbox, &game, "threats", ""), bases[1])["falls"], false);

    game.add_voyage(true, bases[1], half_of_the_defence, 20.0);
    let worst = &with_empire(&sandbox, &game, "threats", "")[0];
    assert!(coord(&worst["at"]) == bases[1] && worst["falls"] == true && worst["seconds"] == 20, "{worst}");
    assert_eq!(fields(&worst["attacks"], &["under_way", "takes"]), [[true, false], [true, true]]);
    let text = sandbox.ok("threats m.dfmap --mine mine.json");
    assert!(text.contains("falls at 0:00:20") && text.contains("3 of your 4 planets"), "{text}");
    sandbox.says("opening m.dfmap --mine mine.json --horizon 1m", 0, &["will capture 1 planet of yours"]);

    game.add_voyage(false, bases[1], base.energy, 15.0);
    assert_eq!(threat_at(&with_empire(&sandbox, &game, "threats", ""), bases[1])["falls"], false);
}

#[test]
fn a_reinforcement_withstands_the_strongest_attack_that_could_be_sent() {
    let (sandbox, mut file) = example();
    let home = coord(&file["home"]);
    file["voyages"] = json!([]);
    sandbox.write("mine.json", file.to_string());
    let threats = sandbox.json("threats m.dfmap --mine mine.json");
    let attack = &threat_at(&threats, home)["attacks"][0];
    assert_eq!(attack["takes"], true);

    let plan = sandbox.json(&format!("route m.dfmap --mine mine.json --to {}", pair(&file["home"])));
    let mut game = sandbox.replay("m.dfmap");
    game.load_my_planets(&file);
    let lands = number(&attack["seconds"]);
    game.add_voyage(true, home, (1000.0 * number(&attack["energy"])).round(), lands);
    check_late(&game, &plan);
    game.follow(&plan, 10);
    game.run_until(lands);
    assert!(game.planets[&home].is_owned);
}

#[test]
fn a_file_without_other_players_is_refused_and_not_called_safe() {
    let sandbox = small_round();
    sandbox.write("mine.json", mid_game(&sandbox).0.empire_file()["myPlanets"].to_string());
    sandbox.says("threats m.dfmap --mine mine.json", 1, &["no otherPlanets", "df.getAllPlanets()"]);
}
