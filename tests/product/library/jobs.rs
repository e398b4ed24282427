//! Each job, called as an outside program would call it, and compared with its command.

use crate::support::*;
use dfmap::{
    ConfigProblem, ConsoleFile, Coord, DuelQuery, Error, Export, Filter, Group, IdPattern, KeySearch,
    LobbyQuery, Map, MapProblem, Monitor, PlanetQuery, PlanetType, Query, Rect, Region, RequestError, Scan,
    Scanner, Shard, Space, SpeedTest, Step, StrategyKind, TeamQuery, Verify, World,
};
use serde_json::json;
use std::{fmt::Debug, time::Duration};

const QUICK: &str = "--horizon 5m";

fn quick() -> Query {
    Query::new().horizon(Duration::from_secs(300))
}

fn dense() -> (Sandbox, Map) {
    let sandbox = Sandbox::dense();
    let map = Map::open(sandbox.path("dense.dfmap")).unwrap();
    (sandbox, map)
}

fn best_homes(map: &Map, count: usize) -> Vec<Coord> {
    let homes = quick().top(count).rank(map, &mut Scanner::new()).unwrap().homes;
    assert_eq!(homes.len(), count);
    homes.iter().map(|home| home.planet.at).collect()
}

fn places(rows: &serde_json::Value) -> Vec<Coord> {
    nonempty(rows).iter().map(coord).collect()
}

fn typed(at: Coord) -> String {
    format!("{},{}", at.x, at.y)
}

#[test]
fn an_opening_has_the_commands_steps_under_either_strategy() {
    let (sandbox, map) = dense();
    let home = best_homes(&map, 1)[0];
    for (strategy, name) in [(StrategyKind::Planner, "default"), (StrategyKind::Naive, "naive")] {
        let opening = quick().strategy(strategy).opening(&map, home, &Monitor::new()).unwrap();
        let printed = sandbox.json(&format!("opening dense.dfmap {} {QUICK} --strategy {name}", typed(home)));
        let target = |step: &Step<Coord>| if let Step::Move(made) = step { Some(made.to) } else { None };
        let targets: Vec<_> = opening.steps().iter().filter_map(target).collect();
        assert_eq!(
            targets,
            Vec::from_iter(nonempty(&printed["moves"]).iter().map(|made| coord(&made["to"])))
        );
        assert_eq!(opening.score, number(&printed["score"]));
        assert_eq!(opening.states(map.world()).unwrap().len(), opening.steps().len() + 1);
    }
}

#[test]
fn duels_have_the_commands_results() {
    let (sandbox, map) = dense();
    let homes = best_homes(&map, 2);
    let duels =
        DuelQuery::between(homes.clone()).runs(6).seed(9).query(quick()).play(&map, &Monitor::new()).unwrap();
    let line = format!("duel dense.dfmap {} {} --runs 6 --seed 9 {QUICK}", typed(homes[0]), typed(homes[1]));
    let printed = sandbox.json(&line);
    let pair = duels.pairs[0];
    assert_eq!(pair.wins + pair.draws + pair.losses, 6);
    assert_eq!(pair.rate(), number(&printed["pairs"][0]["win_rate"]));
    assert!((duels.ratings[0].elo - number(&printed["homes"][0]["elo"])).abs() < 0.1);
}

#[test]
fn a_team_and_a_lobby_have_the_commands_homes() {
    let (sandbox, map) = dense();
    let mut scanner = Scanner::new();
    let teams = TeamQuery::of_size(2).query(quick()).find(&map, &mut scanner).unwrap();
    let members: Vec<_> = teams.sites[0].members.iter().map(|home| home.planet.at).collect();
    assert_eq!(members, places(&sandbox.json(&format!("spawn dense.dfmap --team 2 {QUICK}"))));

    let query = Query::new().horizon(Duration::from_secs(60)).apart(100);
    let lobby = LobbyQuery::for_players(2).runs(8).query(query).find(&map, &mut scanner).unwrap();
    let printed = sandbox.json("fair dense.dfmap --players 2 --runs 8 --apart 100 --horizon 1m");
    assert_eq!(Vec::from_iter(lobby.homes.iter().map(|home| home.planet.at)), places(&printed["homes"]));
    assert_eq!(lobby.balances[0].worst_rate(), number(&printed["spread"]["default"]["worst_win_rate"]));
    assert!(lobby.homes.iter().all(|home| home.link().is_some()));
}

#[test]
fn keys_odds_and_info_are_the_commands() {
    let (sandbox, map) = dense();
    let world = map.world();
    let trials = KeySearch::trying(3).starting_at(40).all_keys().run(world, &Monitor::new()).unwrap();
    assert_eq!(json!(trials), sandbox.json("keys dense.dfmap --try 3 --from 40 --all-keys"));

    let filter = Filter::new().levels(2..=4).kinds([PlanetType::Foundry]).spaces([Space::Nebula]);
    let odds = world.odds(&filter, &Monitor::new()).unwrap();
    assert_eq!(json!(odds), sandbox.json("odds dense.dfmap --level 2-4 --type foundry --space nebula"));
    assert!(odds.expected > 0.0 && !odds.reaches_beyond_rim);
    let beyond = filter.within(Region::disc(Coord::ORIGIN, world.radius() + 1));
    assert!(world.odds(&beyond, &Monitor::new()).unwrap().reaches_beyond_rim);

    let printed = sandbox.json("info dense.dfmap");
    assert_eq!(world.info().expected_planets, number(&printed["expected_planets"]));
    assert_eq!(
        map.contents().unwrap().planets,
        map.planets(Region::disc(Coord::ORIGIN, 1000)).count() as u64
    );
}

#[test]
fn planets_are_listed_grouped_and_found_by_id() {
    let (sandbox, map) = dense();
    let large = PlanetQuery::matching(Filter::new().levels(4..));
    let nearest = large.clone().nearest_first(Coord::new(100, -50)).limit(5);
    let planets: Vec<_> = nearest.list(&map).map(Result::unwrap).collect();
    let printed = sandbox.json("planets dense.dfmap --level 4.. --near 100,-50 --sort distance --limit 5");
    assert_eq!(Vec::from_iter(planets.iter().map(|planet| planet.at)), places(&printed));
    assert_eq!(nearest.unscanned(&map).unwrap(), None);

    let groups = large.groups(&map, 3, Group::default_radius(map.world()), &Monitor::new()).unwrap();
    let printed = sandbox.json("planets dense.dfmap --level 4.. --group 3");
    assert_eq!(Vec::from_iter(groups.iter().map(|group| group.center)), places(&printed));

    let id = IdPattern::shortened(planets[0].id);
    assert_eq!(map.world().find_planet(&id, Some(&map), &Monitor::new()).unwrap(), planets[0].at);
    let without_map = map.world().find_planet(&id, None, &Monitor::new());
    assert!(matches!(without_map, Err(Error::Request(RequestError::UnknownId { map: None, .. }))));
}

#[test]
fn shards_pay_their_cost_and_together_cover_the_region() {
    let sandbox = Sandbox::new();
    let world = World::preset("arena").unwrap();
    let region = Rect::new(0, 0, 512, 256).unwrap();
    let mut scanner = Scanner::new();
    for share in 0..2 {
        let shard = Shard::new(share, share, 2).unwrap();
        let mut map = Map::edit_to_scan(sandbox.path("m.dfmap"), &world, Some(shard)).unwrap();
        let scan = Scan::new().region(region).shard(shard);
        assert_eq!(scan.cost(&map).unwrap().cells, 256 * 256);
        assert_eq!(scan.run(&mut map, &mut scanner).unwrap().cells, 256 * 256);
        assert_eq!(scan.cost(&map).unwrap().cells, 0);

        let unscanned = Export::new(&map).within(region).unscanned().unwrap();
        assert_eq!(unscanned.map(|gap| gap.scanned_share), (share == 0).then_some(Some(0.5)));
    }
}

#[test]
fn verifying_finds_and_repairs_a_lost_planet() {
    let sandbox = Sandbox::dense();
    sandbox.sql("dense.dfmap", "DELETE FROM planet WHERE id = (SELECT min(id) FROM planet)");
    let path = sandbox.path("dense.dfmap");
    let mut scanner = Scanner::new();
    let mut run = |verify: Verify, map: Result<Map, Error>| verify.run(&mut map.unwrap(), &mut scanner);

    let found = run(Verify::new(), Map::open(&path)).unwrap();
    assert_eq!((found.missing, found.repaired), (1, false));
    let read_only = run(Verify::new().repair(true), Map::open(&path));
    assert!(matches!(read_only, Err(Error::Map { problem: MapProblem::OpenedForReading, .. })));
    assert!(run(Verify::new().repair(true), Map::open_to_repair(&path)).unwrap().repaired);
    assert!(run(Verify::new(), Map::open(&path)).unwrap().problems.is_empty());
}

#[test]
fn a_speed_test_reports_each_kernel_with_the_worlds_hash_first() {
    let world = World::preset("aztec").unwrap();
    let test = SpeedTest::new().kernels("portable".parse().unwrap()).time(Duration::from_millis(25));
    let report = test.run(&world, &Monitor::new()).unwrap();
    assert_eq!(report.hashes[0], world.info().hash);
    assert_eq!(Vec::from_iter(report.kernels.iter().map(|speed| speed.kernel)), ["reference", "portable"]);
    assert_eq!(report.kernels[0].rates[0].as_ref().unwrap().ratio, 1.0);
}

#[test]
fn requests_that_make_no_sense_are_refused() {
    #[track_caller]
    fn is_out_of_range(result: Result<impl Debug, Error>) {
        assert!(matches!(result, Err(Error::Request(RequestError::OutOfRange { .. }))), "{result:?}");
    }
    let (_sandbox, mut map) = dense();
    let (monitor, mut scanner) = (Monitor::new(), Scanner::new());
    let [a, b] = [Coord::new(1, 1), Coord::new(2, 2)];
    is_out_of_range(DuelQuery::between([a]).play(&map, &monitor));
    is_out_of_range(DuelQuery::between([a, b]).runs(0).play(&map, &monitor));
    is_out_of_range(LobbyQuery::for_players(0).find(&map, &mut scanner));
    is_out_of_range(LobbyQuery::for_players(2).runs(0).find(&map, &mut scanner));
    is_out_of_range(TeamQuery::of_size(0).find(&map, &mut scanner));
    is_out_of_range(TeamQuery::of_size(2).sites(usize::MAX).find(&map, &mut scanner));
    is_out_of_range(KeySearch::trying(0).run(map.world(), &monitor));
    is_out_of_range(PlanetQuery::default().groups(&map, 0, 100, &monitor));

    let twice = DuelQuery::between([a, b, a]).play(&map, &monitor);
    assert!(matches!(twice, Err(Error::Request(RequestError::RepeatedHome(at))) if at == a));
    for share in [0.0, 1.5, f64::NAN] {
        let result = Verify::new().sample(share).run(&mut map, &mut scanner);
        assert!(matches!(result, Err(Error::Request(RequestError::InvalidValue { .. }))), "{share}");
    }
}

#[test]
fn a_configurations_errors_say_in_their_fields_what_would_help() {
    let error = World::from_text(ConsoleFile::World.line()).unwrap_err();
    assert_eq!(error.console_file(), Some(ConsoleFile::World));
    assert!(!error.to_string().contains('\n'));

    let error = World::preset("round5").unwrap().with("COLOUR", "1").unwrap_err();
    assert!(
        matches!(&error, Error::Config { problem: ConfigProblem::UnknownKey { key, .. }, .. } if key == "COLOUR")
    );
    assert_eq!(error.console_file(), None);
}

/// A hint is chosen by the error's variant, so a file's name cannot bring one about.
#[test]
fn words_in_a_files_name_bring_no_hint() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("set MIMC_ROUNDS=7.toml", "");
    let output = sandbox.command("info").arg(file).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("it is empty") && !message.contains("hint"), "{message}");
}
