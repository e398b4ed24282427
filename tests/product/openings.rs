//! The simulator, compared with the contract, and the commands that use the simulator.

use crate::{checker::steps_of, support::*};
use dfmap::{
    Coord, PlanetType, Stats, World,
    internal::{
        sim::{
            PlanetGraph, Reach,
            engine::{
                Action, Game,
                physics::{self, Holder},
            },
        },
        world::{Energy, Seconds, Silver, VariantArray, rules::EnergyRules::Logistic},
    },
};
use serde_json::Value;

/// Reads the stats of a planet as the contract returns it.
fn stats_of(planet: &Value) -> (Stats, PlanetType) {
    let mut stats = Stats::default();
    let names = ["populationCap", "populationGrowth", "range", "speed", "defense"];
    [stats.energy_cap, stats.energy_growth, stats.range, stats.speed, stats.defense] =
        names.map(|name| whole(&planet[name]));
    (stats, PlanetType::VARIANTS[whole(&planet["planetType"]) as usize])
}

fn grown(planet: &Value, seconds: u64) -> u64 {
    let (stats, kind) = stats_of(planet);
    let energy = whole(&planet["population"]);
    if planet["owner"] == format!("0x{:040}", 0) {
        energy
    } else {
        physics::grown(Logistic, &stats, kind, Energy(energy), Seconds(seconds)).0
    }
}

#[test]
fn growth_matches_the_contract() {
    let moves = vector("moves.json");
    for case in ["a", "b"].into_iter().flat_map(|world| list(&moves[world]["growth"])) {
        for sample in nonempty(&case["samples"]) {
            assert_eq!(
                grown(&case["start"], whole(&sample["seconds"])),
                sample["contract"]["population"],
                "{}: {sample}",
                case["what"]
            );
        }
    }
}

#[test]
fn moves_match_the_contract() {
    let moves = vector("moves.json");
    let world = World::preset("round5").unwrap();
    for case in ["a", "b"]
        .into_iter()
        .flat_map(|world| list(&moves[world]["moves"]))
        .filter(|case| case["abandoning"] == false)
    {
        let what = &case["what"];
        let (source, _) = stats_of(&case["source_before"]);
        let distance = coord(&case["from"]).distance(coord(&case["to"])).ceil() as u64;
        let route = world.travel(distance, source.speed, PlanetType::Planet);
        let arriving = physics::arriving(
            Logistic,
            &source,
            physics::decay(Logistic, &source, route.distance),
            Energy(whole(&case["popMoved"])),
        )
        .0;
        if case["outcome"]["ok"] != true {
            assert_eq!(arriving, 0, "{what}");
            continue;
        }
        let arrival = &case["arrival"];
        let before = &case["target_at_departure"];
        let after = &case["target_after_arrival"];
        assert_eq!(
            (arriving, route.time.0),
            (
                whole(&arrival["popArriving"]),
                whole(&arrival["arrivalTime"]) - whole(&arrival["departureTime"])
            ),
            "{what}"
        );
        let (stats, kind) = stats_of(before);
        let holder = if before["owner"] == arrival["player"] { Holder::Sender } else { Holder::Opponent };
        let held = Energy(grown(before, route.time.0));
        let outcome = physics::after_arrival(Logistic, &stats, kind, holder, held, Energy(arriving));
        assert_eq!(
            outcome,
            (Energy(whole(&after["population"])), before["owner"] != after["owner"]),
            "{what}"
        );
    }
}

#[test]
fn forks_have_their_own_ways_to_a_quasar() {
    let route = |preset: &str, distance, to| {
        let route = World::preset(preset).unwrap().travel(distance, 160, to);
        (route.distance, route.time.0)
    };
    let presets = ["round5", "ares-v0.1.1", "ares-v0.1.5", "punk-r1"];
    assert_eq!(
        presets.map(|preset| route(preset, 801, PlanetType::Quasar)),
        [(801, 500), (801, 250), (801, 250), (400, 250)]
    );
    assert_eq!(presets.map(|preset| route(preset, 1, PlanetType::Planet)), [(1, 1), (1, 1), (1, 1), (1, 0)]);
}

/// The energies are those that round 5's contract gave for these steps.
#[test]
fn voyages_that_arrive_together_land_in_the_contracts_order() {
    let world = World::preset("round5").unwrap();
    let places = [Coord::new(-94, 6581), Coord::new(-75, 6640)];
    let planets = places.map(|at| world.planet_at(at).unwrap());
    let graph = PlanetGraph::new(&world, planets.into(), Reach::NONE);
    let [from, to] = places.map(|at| graph.find(at).unwrap());
    let energy_after = |moves: &[(u64, u64)]| {
        let mut game = Game::new(&graph, &[from]);
        for &(time, units) in moves {
            game.run_until(Seconds(time));
            game.act(0, Action::Send { from, to, energy: Energy::from_units(units), silver: Silver::ZERO })
                .unwrap();
        }
        game.run_until(Seconds(722));
        game.current_state(to).energy.0
    };
    assert_eq!(energy_after(&[(600, 9), (640, 25), (640, 22)]), 7384);
    // The last move has not landed. It made the contract remove the first voyage, which swapped the other two.
    assert_eq!(energy_after(&[(600, 9), (640, 25), (640, 22), (700, 9)]), 7383);
}

fn lobby() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("scan round5 --set MIMC_ROUNDS=5 --set INIT_PERLIN_MAX=17 --set PERLIN_LENGTH_SCALE=2048 --world-radius 2200 -o m.dfmap");
    sandbox
}

#[test]
fn a_person_can_follow_an_opening_and_the_default_beats_naive() {
    let sandbox = lobby();
    let start = sandbox.replay("m.dfmap");
    let homes = sandbox.json("spawn m.dfmap --top 3 --for energy");
    for home in nonempty(&homes) {
        let scores =
            [("", 10), ("--strategy naive", 10), ("--pace 45s --horizon 1h", 45)].map(|(flags, pace)| {
                let opening = sandbox.json(&format!("opening m.dfmap {} --for energy {flags}", pair(home)));
                start.check_opening(coord(home), &opening, pace);
                number(&opening["score"])
            });
        assert!(scores[0] > 2.0 * scores[1] && scores[0] > scores[2], "{scores:?}");
        assert!((scores[0] / number(&home["score"]) - 1.0).abs() < 0.2);
    }
    sandbox.says("opening m.dfmap 1,1", 1, &["holds no planet", "nearest home"]);
    sandbox.says(
        &format!("opening m.dfmap {}", pair(&sandbox.json("planets m.dfmap --level 2")[5])),
        1,
        &["level 2"],
    );
}

#[test]
fn the_states_of_an_opening_follow_its_steps() {
    let sandbox = lobby();
    let home = coord(&sandbox.json("spawn m.dfmap --top 1 --horizon 1h")[0]);
    let line = format!("opening m.dfmap {},{} --horizon 1h", home.x, home.y);
    assert!(sandbox.json(&line).get("states").is_none());

    let opening = sandbox.json(&format!("{line} --states"));
    let times: Vec<_> =
        steps_of(&opening).iter().map(|(_, step)| whole(&step["time"])).chain([3600]).collect();
    let states = list(&opening["states"]);
    assert_eq!(states.iter().map(|state| whole(&state["time"])).collect::<Vec<_>>(), times);

    let mut game = sandbox.replay("m.dfmap").check_opening(home, &opening, 10);
    let last_planets = list(&states[states.len() - 1]["planets"]);
    assert!(last_planets.len() >= list(&opening["owned"]).len());
    for planet in last_planets {
        let checked = game.planet(coord(&planet["at"]));
        assert_eq!(planet["owned"], checked.is_owned);
        assert!(
            (number(&planet["energy"]) - checked.energy).abs() <= 1e-3 * checked.energy + 10.0,
            "{planet}"
        );
        assert_eq!(number(&planet["silver"]), checked.silver, "{planet}");
    }
    assert!(sandbox.ok(&format!("{line} --states")).contains(&format!("1:00:00  {home}")));
}

#[test]
fn duels_are_the_same_on_any_number_of_threads() {
    let sandbox = lobby();
    let all = sandbox.json("spawn m.dfmap --all --for energy");
    let ranked: Vec<_> = list(&all).iter().filter(|home| home["score"].is_number()).map(pair).collect();
    let line = format!(
        "duel m.dfmap {} {} {} --for energy --runs 30",
        ranked[0],
        ranked[ranked.len() / 2],
        ranked[ranked.len() - 1]
    );
    let duel = sandbox.json(&format!("{line} --threads 1"));
    assert_eq!(duel, sandbox.json(&format!("{line} --threads 3")));
    assert_eq!(fields(&duel["pairs"], &["a", "b"]), [[0, 1], [0, 2], [1, 2]]);
    let best_against_worst = &duel["pairs"][1];
    assert!(whole(&best_against_worst["wins"]) >= 27, "{best_against_worst}");
    assert!(number(&duel["homes"][0]["elo"]) > number(&duel["homes"][2]["elo"]) + 200.0);

    let close = |seed: u8| {
        sandbox.json(&format!("duel m.dfmap {} --for energy --runs 60 --seed {seed}", ranked[..4].join(" ")))
            ["pairs"]
            .clone()
    };
    assert_ne!(close(1), close(2));
    sandbox.says(&format!("duel m.dfmap {0} {0}", ranked[0]), 2, &["twice"]);
}

#[test]
fn a_fair_lobby_holds_up_in_fresh_duels() {
    let sandbox = lobby();
    let lobby = sandbox.json("fair m.dfmap --players 3 --for energy --horizon 40m --runs 50");
    let homes: Vec<_> = list(&lobby["homes"]).iter().map(coord).collect();
    assert!(homes.len() == 3 && (0..3).all(|index| homes[index].distance(homes[(index + 1) % 3]) >= 1500.0));
    assert!(lobby["homes"][0]["link"].is_string() && lobby["spread"]["naive"]["worst_win_rate"].is_number());
    let places: Vec<_> = list(&lobby["homes"]).iter().map(pair).collect();
    let duel = sandbox
        .json(&format!("duel m.dfmap {} --for energy --horizon 40m --runs 400 --seed 77", places.join(" ")));
    assert!(
        nonempty(&duel["pairs"]).iter().all(|pair| (0.38..0.62).contains(&number(&pair["win_rate"]))),
        "{duel}"
    );
    sandbox.says("fair m.dfmap --players 20", 1, &["20 homes 1500 apart do not fit"]);
}
