//! Compares the engine with eleven races that were recorded on Arena's contract.

use super::{
    contract_tests::{expected, list, whole},
    *,
};
use crate::{
    game::world::World,
    geometry::Coord,
    play::{
        sim::Goal,
        test_support::{graph, vector},
    },
};
use serde_json::{Value, json};

fn lobby(initializers: &Value, race: &Value) -> World {
    let planets = &race["planets"];
    let placed = |planet: &Value| {
        let blocked =
            planet["blockedHomes"].as_array().unwrap().iter().map(|name| &planets[name.as_str().unwrap()]);
        json!({
            "x": planet["x"],
            "y": planet["y"],
            "level": planet["contract"]["planetLevel"],
            "planetType": planet["contract"]["planetType"],
            "isSpawnPlanet": planet["isSpawnPlanet"],
            "isTargetPlanet": planet["isTargetPlanet"],
            "blockedPlanetLocs": blocked.map(|home| json!({"x": home["x"], "y": home["y"]})).collect::<Vec<_>>(),
        })
    };
    let mut config = initializers.as_object().unwrap().clone();
    config.extend(race["settings"].as_object().unwrap().clone());
    config.insert("ADMIN_PLANETS".into(), planets.as_object().unwrap().values().map(placed).collect());
    World::from_text(&Value::from(config).to_string()).unwrap()
}

struct Replay<'a> {
    race: &'a Value,
    game: Game<'a>,
    /// The recording's names for the players who have joined.
    players: Vec<&'a Value>,
    /// The expected state of each move's target after the move has landed, and whether the move carries the
    /// mothership.
    landings: Vec<(Seconds, PlanetIndex, &'a Value, bool)>,
}

impl<'a> Replay<'a> {
    fn index(&self, name: &str) -> PlanetIndex {
        let [x, y] = ["x", "y"].map(|axis| self.race["planets"][name][axis].as_i64().unwrap() as i32);
        self.game.graph.find(Coord::new(x, y)).unwrap()
    }

    fn player(&self, name: &Value) -> Option<PlayerId> {
        self.players.iter().position(|&joined| joined == name)
    }

    #[track_caller]
    fn assert_planet(&self, index: PlanetIndex, record: &Value) {
        let state = self.game.current_state(index);
        assert_eq!(
            (state.owner, state.energy.0, self.game.node(index).stats.energy_growth),
            (self.player(&record["owner"]), whole(&record["population"]), whole(&record["populationGrowth"])),
            "{} at {}",
            self.race["what"],
            self.game.now
        );
    }

    /// The engine keeps ships at home, so the test itself moves the mothership's effect on growth.
    fn scale_growth(&mut self, index: PlanetIndex, scale: fn(u64) -> u64) {
        let stats = self.game.node(index).stats;
        self.game.set_stats(index, Stats { energy_growth: scale(stats.energy_growth), ..stats });
    }

    fn run_until(&mut self, time: Seconds) {
        self.landings.sort_by_key(|&(arrives, ..)| arrives);
        let due: Vec<_> = self.landings.extract_if(.., |landing| landing.0 <= time).collect();
        for (arrives, to, record, is_mothership) in due {
            self.game.run_until(arrives);
            if is_mothership {
                self.scale_growth(to, |growth| 2 * growth);
            }
            self.assert_planet(to, record);
        }
        self.game.run_until(time);
    }

    fn send(&mut self, player: PlayerId, step: &'a Value) {
        let [from, to] = ["from", "to"].map(|end| self.index(step[end].as_str().unwrap()));
        self.assert_planet(from, &step["source_before"]);
        let is_mothership = step["action"] != "move";
        let result = if !is_mothership {
            let action =
                Action::Send { from, to, energy: Energy(whole(&step["popMoved"])), silver: Silver::ZERO };
            self.game.act(player, action).map(Option::unwrap).map(|voyage| (voyage.arrives, voyage.arriving))
        } else if self.game.is_blocked(player, to) {
            Err(Refusal::Blocked)
        } else {
            self.scale_growth(from, |growth| growth / 2);
            self.game.states.insert(to, self.game.current_state(to));
            Ok((
                self.game.now + self.game.edge_with(from, to, &self.game.node(from).stats).unwrap().time,
                Energy::ZERO,
            ))
        };
        assert_eq!(result.map(|_| ()), expected(&step["outcome"]), "{step}");
        if let Ok((arrives, arriving)) = result {
            assert_eq!(
                [arrives.0, arriving.0],
                [whole(&step["arrives"]), whole(&step["popArriving"])],
                "{step}"
            );
            self.assert_planet(from, &step["source_after"]);
            self.landings.push((arrives, to, &step["target_after_arrival"], is_mothership));
        }
    }

    fn take_step(&mut self, step: &'a Value) {
        self.run_until(Seconds(whole(&step["t"])));
        let player = self.player(&step["player"]);
        let is_in_lobby = step["outcome"]["reason"] == "Game is paused" && self.game.victory.is_none();
        match step["action"].as_str().unwrap() {
            // Choosing a team and getting ready come before the engine's game starts.
            _ if is_in_lobby => {}
            "join" if step["outcome"]["ok"] != true => {}
            "ready" => {}
            "join" => {
                let home = self.index(step["planet"].as_str().unwrap());
                self.game.join(home, Some(whole(&step["team"]) as u8).filter(|&team| team > 0));
                self.players.push(&step["player"]);
                assert_eq!(self.game.current_state(home).energy.0, whole(&step["after"]["population"]));
            }
            "take ships" => self.assert_planet(self.index(step["planet"].as_str().unwrap()), &step["after"]),
            "claim" => {
                for (name, record) in step["targets"].as_object().unwrap() {
                    self.assert_planet(self.index(name), record);
                }
                let result = self.game.act(player.unwrap(), Action::ClaimVictory);
                assert_eq!(result.map(|_| ()), expected(&step["outcome"]), "{step}");
            }
            _ => self.send(player.unwrap(), step),
        }
    }
}

#[test]
fn races_run_as_on_the_contract() {
    let recorded = &vector("silver.json")["arena"];
    assert_eq!(list(&recorded["races"]).len(), 11);
    for race in list(&recorded["races"]) {
        let what = &race["what"];
        let world = lobby(&recorded["initializers"], race);
        let graph = graph(&world, world.known_planets());
        let mut replay =
            Replay { race, game: Game::empty(&graph), players: Vec::new(), landings: Vec::new() };
        let mut foreseen = None;
        for step in list(&race["steps"]) {
            replay.take_step(step);
            let has_ship_under_way = replay.landings.iter().any(|&(.., is_mothership)| is_mothership);
            if step.get("arrives").is_some() {
                foreseen = (!has_ship_under_way).then(|| replay.game.earliest_victory(0, Seconds(86_400)));
            }
        }

        let result = &race["result"];
        let claimed = Seconds(whole(&result["earliest_claim"]));
        assert!(foreseen.is_none_or(|time| time == Some(claimed)), "{what}: {foreseen:?}");
        // Where players confirm the start, the contract's clock runs from then, and not from the first move.
        let first_move = replay.game.plan(0).moves().next().unwrap().time.0;
        let duration = whole(&result["roundDuration"]) - (first_move - whole(&result["startTime"]));
        for (player, name) in replay.players.iter().enumerate() {
            let score =
                if list(&result["winners"]).contains(name) { -(duration as f64) } else { f64::NEG_INFINITY };
            assert_eq!(Goal::Target.measure(&replay.game, player), score, "{what}");
        }
    }
}

#[test]
fn the_mothership_helps_at_home_only_in_arena() {
    for (preset, record) in vector("silver.json")["arena"]["ships_at_home"].as_object().unwrap() {
        let world = World::preset(preset).unwrap().with("TIME_FACTOR_HUNDREDTHS", "100").unwrap();
        let graph = graph(&world, [crate::play::test_support::planet(&world, 0, 500, 0)]);
        let growths =
            [graph.node(0).stats, Game::new(&graph, &[0]).node(0).stats].map(|stats| stats.energy_growth);
        assert_eq!(
            growths,
            ["populationGrowth_before", "populationGrowth_after"].map(|name| whole(&record[name]))
        );
    }
}
