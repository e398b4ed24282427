use crate::{
    game::world::{Seconds, World},
    play::{
        sim::{Outcome, PlanetGraph, PlaySettings, Player, StrategyKind, Variation},
        test_support::{graph, planet, without_junk},
    },
    report::Monitor,
};

fn play(graph: &PlanetGraph, strategy: StrategyKind) -> Outcome {
    PlaySettings { strategy, ..PlaySettings::default() }
        .play_alone(graph, 0, Variation::Plain, &Monitor::new())
        .unwrap()
}

#[test]
fn it_pools_attacks_on_a_planet_that_no_one_move_can_take() {
    for preset in ["round5", "aztec"] {
        let world = without_junk(preset);
        // Level 3 has 180 pirates at a defense of 300, and a home holds 100.
        let graph = graph(&world, [planet(&world, 0, 500, 0), planet(&world, 30, 500, 3)]);
        let outcome = play(&graph, StrategyKind::Planner);
        assert_eq!(outcome.owned, [0, 1], "{preset}");
        assert!(outcome.plan.moves().position(|made| made.captures).unwrap() >= 5, "{preset}");
        assert_eq!(play(&graph, StrategyKind::Naive).owned, [0], "{preset}");
    }
}

#[test]
fn no_strategy_takes_more_planets_than_its_junk_allows() {
    // Each planet has 20 junk in round 5. Under Punk's rules each planet has 50, and the home counts too.
    for (preset, limit, planets) in [("round5", 45, 3), ("round5", 19, 1), ("punk-r1", 149, 2)] {
        let world = World::preset(preset).unwrap().with("SPACE_JUNK_LIMIT", &limit.to_string()).unwrap();
        let y = world.radius() as i32 - 1000;
        let graph = graph(&world, (0..5).map(|index| planet(&world, 15 * index, y, 0)));
        assert_eq!(play(&graph, StrategyKind::Naive).owned.len(), planets, "{preset}");
        // The planner may keep its last room for a better planet.
        let planned = play(&graph, StrategyKind::Planner).owned.len();
        assert!((planets - 1..=planets).contains(&planned), "{preset}: {planned}");
    }
}

#[test]
fn it_makes_no_move_that_would_land_after_the_end() {
    let world = without_junk("round5");
    let graph = graph(&world, [planet(&world, 0, 500, 0), planet(&world, 60, 500, 0)]);
    let moves = |seconds| {
        let settings = PlaySettings { horizon: Seconds(seconds), ..PlaySettings::default() };
        settings.play_alone(&graph, 0, Variation::Plain, &Monitor::new()).unwrap().plan.moves().count()
    };
    assert!(moves(79) == 0 && moves(1800) > 0);
}

#[test]
fn it_beats_a_naive_opponent_from_either_side() {
    let world = without_junk("round5");
    let places = [(-200, 0), (-170, 1), (-100, 2), (0, 3), (100, 2), (170, 1), (200, 0)];
    let graph = graph(&world, places.map(|(x, level)| planet(&world, x, 500, level)));
    let settings = PlaySettings::default();
    for [planner_home, naive_home] in [[0, 6], [6, 0]] {
        let players = [(planner_home, StrategyKind::Planner), (naive_home, StrategyKind::Naive)];
        let players =
            players.map(|(home, kind)| Player { home, team: None, strategy: kind.start(&graph, &settings) });
        let [planner, naive] = settings.play(&graph, players, Variation::Plain, &Monitor::new()).unwrap();
        assert!(planner.score > naive.score, "{} against {}", planner.score, naive.score);
    }
}
