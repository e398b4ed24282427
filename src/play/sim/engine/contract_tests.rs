//! Compares the engine with recordings of how round 5's contract handled silver, upgrades and abandoning.

use super::*;
use crate::{
    game::world::{Planet, Space, VariantArray, World},
    play::test_support::{graph, planet, vector},
};
use serde_json::Value;

/// The players of the recordings.
const ADDRESSES: [&str; 2] =
    ["0x70997970C51812dc3A010C7d01b50e0d17dc79C8", "0x3C44CdDdB6a900fa2b585dd299e03d12FA4293BC"];

pub fn whole(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is no whole number"))
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().filter(|items| !items.is_empty()).unwrap_or_else(|| panic!("{value} lists nothing"))
}

/// The engine's expected answer, for a step to which the contract answered `outcome`.
pub fn expected(outcome: &Value) -> Result<(), Refusal> {
    let Some(reason) = outcome["reason"].as_str() else { return Ok(()) };
    Err(match reason {
        "Tried to move more silver than what exists"
        | "tried to withdraw more silver than exists on planet"
        | "Insufficient silver to upgrade" => Refusal::NotEnoughSilver,
        "Not enough forces to make move" => Refusal::NothingArrives,
        "you must own this planet" | "Only owner account can perform that operation on planet." => {
            Refusal::NotOwned
        }
        "can only withdraw silver from trading posts" => Refusal::NotARip,
        "Planet at max total level" => Refusal::FullyUpgraded,
        "Upgrade branch already maxed" => Refusal::BranchIsFull,
        "Planet level is not high enough for this upgrade" | "Can only upgrade regular planets" => {
            Refusal::NotUpgradable
        }
        "you cannot move to a blocked planet" => Refusal::Blocked,
        "victory condition not met" => Refusal::NoVictory,
        "Game is paused" => Refusal::GameOver,
        _ => panic!("no refusal stands for {reason}"),
    })
}

fn player_of(address: &Value) -> Option<PlayerId> {
    ADDRESSES.iter().position(|known| address == known)
}

fn planet_of(world: &World, place: &Value, record: &Value) -> Planet {
    let [x, y] = ["x", "y"].map(|axis| place[axis].as_i64().unwrap() as i32);
    Planet {
        kind: PlanetType::VARIANTS[whole(&record["planetType"]) as usize],
        space: Space::VARIANTS[record["spaceType"].as_u64().unwrap_or(0) as usize],
        ..planet(world, x, y, whole(&record["planetLevel"]) as u8)
    }
}

fn stats_of(record: &Value) -> Stats {
    Stats {
        energy_cap: whole(&record["populationCap"]),
        energy_growth: whole(&record["populationGrowth"]),
        range: whole(&record["range"]),
        speed: whole(&record["speed"]),
        defense: whole(&record["defense"]),
        silver_cap: whole(&record["silverCap"]),
        silver_growth: whole(&record["silverGrowth"]),
        ..Stats::default()
    }
}

fn two_players<'g>(graph: &'g PlanetGraph) -> Game<'g> {
    let mut game = Game::empty(graph);
    game.add_player(Entrant::default());
    game.add_player(Entrant::default());
    game
}

/// Puts a planet into the state that was recorded from the contract.
fn restore(game: &mut Game, index: PlanetIndex, record: &Value) {
    game.set_stats(index, stats_of(record));
    let state = PlanetState {
        owner: player_of(&record["owner"]),
        junk: whole(&record["spaceJunk"]),
        ..game.current_state(index)
    };
    game.states.insert(index, state);
    refill(game, index, record);
}

fn refill(game: &mut Game, index: PlanetIndex, record: &Value) {
    let silver = SilverStock::mined(Silver(whole(&record["silver"])), &game.node(index).planet, game.rules);
    let state =
        PlanetState { energy: Energy(whole(&record["population"])), silver, ..game.current_state(index) };
    game.states.insert(index, state);
}

#[track_caller]
fn assert_holds(state: PlanetState, record: &Value, what: &Value) {
    let recorded = [whole(&record["population"]), whole(&record["silver"])];
    assert_eq!([state.energy.0, state.silver.amount.0], recorded, "{what}");
}

#[track_caller]
fn assert_matches(game: &Game, index: PlanetIndex, record: &Value, what: &Value) {
    let state = game.current_state(index);
    assert_holds(state, record, what);
    assert_eq!(
        (state.owner, game.node(index).stats),
        (player_of(&record["owner"]), stats_of(record)),
        "{what}"
    );
}

#[test]
fn only_an_owned_asteroid_field_makes_silver() {
    let world = World::preset("round5").unwrap();
    for case in list(&vector("silver.json")["round5"]["growth"]) {
        let graph = graph(&world, [planet_of(&world, &case["planet"], &case["start"])]);
        let mut game = two_players(&graph);
        restore(&mut game, 0, &case["start"]);
        for sample in list(&case["samples"]) {
            assert_holds(
                game.state_at(0, Seconds(whole(&sample["seconds"]))),
                &sample["contract"],
                &case["what"],
            );
        }
    }
}

fn replay_move(world: &World, case: &Value) {
    let what = &case["what"];
    // A refused move has no record of its target.
    let target_before = case.get("target_at_departure").unwrap_or(&case["source_before"]);
    let planets = [
        planet_of(world, &case["from"], &case["source_before"]),
        planet_of(world, &case["to"], target_before),
    ];
    let graph = graph(world, planets);
    let [from, to] = planets.map(|planet| graph.find(planet.at).unwrap());
    let mut game = two_players(&graph);
    restore(&mut game, from, &case["source_before"]);
    restore(&mut game, to, target_before);

    let energy = Energy(whole(&case["popMoved"]));
    let silver = Silver(whole(&case["silverMoved"]));
    let action = if case["abandoning"] == true {
        Action::Abandon { from, to }
    } else {
        Action::Send { from, to, energy, silver }
    };
    let result = game.act(0, action);
    assert_eq!(result.map(|_| ()), expected(&case["outcome"]), "{what}");
    let Ok(Some(voyage)) = result else { return assert_matches(&game, from, &case["source_before"], what) };

    let arrival = &case["arrival"];
    let time = whole(&arrival["arrivalTime"]) - whole(&arrival["departureTime"]);
    let recorded = [whole(&arrival["popArriving"]), whole(&arrival["silverMoved"]), time];
    assert_eq!([voyage.arriving.0, voyage.silver.amount.0, voyage.arrives.0], recorded, "{what}");
    assert_matches(&game, from, &case["source_after"], what);
    game.run_until(voyage.arrives);
    assert_matches(&game, to, &case["target_after_arrival"], what);
    if let Some(later) = case.get("target_100_seconds_later") {
        assert_holds(game.state_at(to, voyage.arrives + Seconds(100)), later, what);
    }
}

#[test]
fn silver_rides_on_moves_and_lands_whoever_wins() {
    let world = World::preset("round5").unwrap();
    list(&vector("silver.json")["round5"]["moves"]).iter().for_each(|case| replay_move(&world, case));
}

#[test]
fn abandoning_goes_by_the_worlds_own_percentages() {
    let settings = [("ABANDON_SPEED_CHANGE_PERCENT", "160"), ("ABANDON_RANGE_CHANGE_PERCENT", "130")];
    let with = |world: World, (key, value)| world.with(key, value).unwrap();
    let world = settings.into_iter().fold(World::preset("round5").unwrap(), with);
    let moves = vector("moves.json");
    replay_move(&world, list(&moves["b"]["moves"]).iter().find(|case| case["abandoning"] == true).unwrap());
}

#[test]
fn withdrawals_score_as_on_the_contract() {
    let world = World::preset("round5").unwrap();
    for case in list(&vector("silver.json")["round5"]["withdrawals"]) {
        let graph = graph(&world, [planet_of(&world, &case["planet"], &case["planet"])]);
        let mut game = two_players(&graph);
        let holding = Holding { silver: Silver(whole(&case["silver_before"])), ..Holding::default() };
        game.give(player_of(&case["planet"]["owner"]).unwrap(), holding);

        let player = player_of(&case["player"]).unwrap();
        let result = game.act(player, Action::Withdraw { planet: 0, silver: Silver(whole(&case["amount"])) });
        assert_eq!(result.map(|_| ()), expected(&case["outcome"]), "{case}");
        let points: u64 = game.plan(player).withdrawals().map(|withdrawal| withdrawal.points).sum();
        assert_eq!(whole(&case["score_before"]) + points, whole(&case["score_after"]), "{case}");
        assert_eq!(game.current_state(0).silver.amount.0, whole(&case["silver_after"]), "{case}");
    }
}

#[test]
fn upgrades_cost_and_give_what_they_do_on_the_contract() {
    let world = World::preset("round5").unwrap();
    for case in list(&vector("silver.json")["round5"]["upgrades"]) {
        let what = &case["what"];
        let graph = graph(&world, [planet_of(&world, &case["planet"], &case["start"])]);
        let mut game = two_players(&graph);
        restore(&mut game, 0, &case["start"]);
        for step in list(&case["steps"]) {
            let Some(&branch) = Branch::ALL.get(whole(&step["branch"]) as usize) else {
                assert_eq!(step["outcome"]["reason"], "Upgrade branch not valid");
                continue;
            };
            refill(&mut game, 0, &step["before"]);
            let cost = game.upgrade_cost(0);
            let result = game.act(player_of(&case["player"]).unwrap(), Action::Upgrade { planet: 0, branch });
            assert_eq!(result.map(|_| ()), expected(&step["outcome"]), "{what}");
            if result.is_ok() {
                assert_eq!(cost, Some(Silver(whole(&step["cost"]))), "{what}");
                assert_matches(&game, 0, &step["after"], what);
                assert_eq!(
                    serde_json::json!(game.current_state(0).upgrades.0),
                    step["after"]["upgradeState"]
                );
                assert_eq!(
                    game.state_at(0, Seconds(60)).energy.0,
                    whole(&step["population_60_seconds_later"])
                );
            }
        }
    }
}
