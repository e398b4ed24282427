//! What helps a player, a team or a host to choose homes: ties, percentiles, needs, team plans and fair lobbies.

use crate::{goals::small_round, support::*};
use dfmap::{Coord, Map, Query, Scanner};
use serde_json::{Value, json};
use std::{collections::BTreeSet, time::Duration};

#[test]
fn homes_that_cannot_be_told_apart_are_shown_as_tied() {
    let sandbox = small_round();
    let line = "spawn m.dfmap --for energy --horizon 20m --top 8 --apart 0";
    let homes = sandbox.json(line);
    for (row, home) in (1..).zip(list(&homes)) {
        let [low, high] = [0, 1].map(|end| number(&home["usual_range"][end]));
        assert!(low < high && (low..=high).contains(&number(&home["score"])), "{home}");
        assert_eq!(home["tied"], !list(&home["tied_with"]).is_empty());
        for other in list(&home["tied_with"]) {
            assert!(list(&homes[whole(other) as usize - 1]["tied_with"]).contains(&json!(row)), "{homes}");
        }
    }
    assert!(list(&homes).iter().any(|home| home["tied"] == true));
    assert!(sandbox.ok(line).contains("tied with"));

    // The best and the worst of a neighbourhood are clearly different.
    let homes = sandbox.json("spawn m.dfmap --for energy --horizon 20m --top 20 --apart 1000");
    assert!(!list(&homes[0]["tied_with"]).contains(&json!(list(&homes).len())), "{homes}");
}

#[test]
fn a_percentile_agrees_with_the_order_however_few_the_homes() {
    let sandbox = small_round();
    let line = "spawn m.dfmap --for energy --horizon 10m --apart 0";
    let best = pair(&sandbox.json(&format!("{line} --top 1"))[0]);
    assert_eq!(sandbox.json(&format!("{line} --near {best} --within 1"))[0]["percentile"], Value::Null);
    let few = sandbox.json(&format!("{line} --near {best} --within 250 --top 20"));
    let percentiles: Vec<_> = list(&few).iter().map(|home| number(&home["percentile"])).collect();
    assert!(
        (2..20).contains(&percentiles.len()) && percentiles.is_sorted_by(|a, b| a >= b),
        "{percentiles:?}"
    );
    assert_eq!([percentiles[0], percentiles[percentiles.len() - 1]], [100.0, 0.0]);
}

#[test]
fn only_the_homes_that_meet_every_need_are_listed() {
    let sandbox = small_round();
    let map = Map::open(sandbox.path("m.dfmap")).unwrap();
    let homes = |query: Query| -> BTreeSet<Coord> {
        let query = query.horizon(Duration::from_secs(60)).apart(0).top(1000);
        query.rank(&map, &mut Scanner::new()).unwrap().homes.iter().map(|home| home.planet.at).collect()
    };
    let count_near = |planets: &Value, home: Coord, distance| {
        list(planets).iter().filter(|planet| coord(planet).distance(home) <= distance).count()
    };
    let foundries = sandbox.json("planets m.dfmap --type foundry --level 2..");
    let rips = sandbox.json("planets m.dfmap --type rip");
    let all = homes(Query::new());
    let is_wanted =
        |home: &Coord| count_near(&foundries, *home, 1200.0) >= 2 && count_near(&rips, *home, 500.0) >= 1;
    let wanted: BTreeSet<_> = all.iter().copied().filter(is_wanted).collect();
    assert!(!wanted.is_empty() && wanted.len() < all.len() / 2);
    let needs = ["2 foundries level 2.. within 1200", "1 rip within 500"];
    assert_eq!(
        homes(needs.iter().fold(Query::new(), |query, need| query.needs(need.parse().unwrap()))),
        wanted
    );

    let spawn = |need| {
        sandbox.command("spawn m.dfmap --horizon 1m --format json --needs").arg(need).output().unwrap()
    };
    let listed: Value = serde_json::from_slice(&spawn(needs[0]).stdout).unwrap();
    assert!(nonempty(&listed).iter().all(|home| count_near(&foundries, coord(home), 1200.0) >= 2));
    for (need, cause) in [
        ("900 foundries within 100", "no scanned home has the needed planets nearby"),
        ("3 castles within 100", "castles"),
        ("3 foundries within 90000", "20"),
        ("foundries", "COUNT FILTER within R"),
    ] {
        let said = String::from_utf8(spawn(need).stderr).unwrap();
        assert!(said.contains(cause), "{need}: {said}");
    }
}

#[test]
fn no_two_members_of_a_team_take_the_same_planet() {
    let sandbox = small_round();
    let start = sandbox.replay("m.dfmap");
    let homes = sandbox.json("spawn m.dfmap --near 2500,0 --within 900 --top 3 --apart 100 --horizon 5m");
    let places: Vec<_> = list(&homes).iter().map(pair).collect();
    let count_shared = |plans: &[Value]| {
        let targets =
            |plan: &Value| BTreeSet::from_iter(list(&plan["moves"]).iter().map(|made| coord(&made["to"])));
        let all: Vec<_> = plans.iter().flat_map(targets).collect();
        all.len() - BTreeSet::from_iter(&all).len()
    };
    let plan = |homes: &String| sandbox.json(&format!("opening m.dfmap {homes} --horizon 2h"));
    assert!(count_shared(&places.iter().map(plan).collect::<Vec<_>>()) > 0);

    let team = plan(&places.join(" "));
    let members = list(&team["members"]);
    assert_eq!((members.len(), count_shared(members)), (3, 0));
    let score = |member: &Value| start.check_opening(coord(&member["home"]), member, 10).score("points");
    let total: f64 = members.iter().map(score).sum();
    assert!(total > 0.0 && (total - number(&team["score"])).abs() <= 3.0);
    sandbox.says(&format!("opening m.dfmap {0} {0}", places[0]), 2, &["twice"]);
}

#[test]
fn a_team_spreads_out_by_itself_and_starves_no_member() {
    let sandbox = small_round();
    let line = "spawn m.dfmap --team 3 --for energy --horizon 1h";
    let [team, packed] =
        ["", "--spread 300 --apart 50"].map(|flags| sandbox.json(&format!("{line} {flags}")));
    let total = number(&team[0]["team_score"]);
    assert!(total > 1.1 * number(&packed[0]["team_score"]), "{team} {packed}");
    assert!(list(&team).iter().all(|member| number(&member["score"]) > total / 6.0), "{team}");
}

#[test]
fn a_lobby_is_played_at_the_radius_that_its_players_make_and_shows_its_worst_case() {
    let sandbox = Sandbox::with_map("m.dfmap", "arena --set WORLD_RADIUS_MIN=1400");
    let line = "fair m.dfmap --players 4 --teams 2 --horizon 4m --apart 400 --runs 8";
    let lobby = sandbox.json(line);
    assert_eq!(lobby["world_radius"], sandbox.json("info m.dfmap --set PLAYERS_JOINED=4")["world_radius"]);
    assert!(number(&lobby["world_radius"]) > 1400.0);
    assert_eq!(fields(&lobby["other_games"], &["horizon", "pace"]), [[120, 10], [720, 10], [240, 30]]);
    let games = list(&lobby["other_games"]).iter().chain([&lobby["spread"]["default"]]);
    let worst = games.map(|game| number(&game["worst_win_rate"])).fold(0.5, f64::max);
    assert_eq!(number(&lobby["worst_case"]["win_rate"]), worst);

    let teams = list(&lobby["teams"]["members"]);
    assert!(teams.len() == 2 && teams.iter().all(|team| list(team).len() == 2));
    assert_eq!(BTreeSet::from_iter(teams.iter().flat_map(list).map(whole)), (0..4).collect());
    sandbox.says("fair m.dfmap --players 4 --teams 5", 1, &["the number of teams"]);
}

/// A sandbox whose `m.dfmap` is a race between two teams, who must each hold every target.
fn team_race(spawns: &[(i32, i32)], targets: &[(i32, i32)]) -> Sandbox {
    let placed =
        |&(x, y): &(i32, i32), role: &str| json!({"x": x, "y": y, "level": 2, "planetType": 0, role: true});
    let spawns = spawns.iter().map(|at| placed(at, "isSpawnPlanet"));
    let planets: Value = spawns.chain(targets.iter().map(|at| placed(at, "isTargetPlanet"))).collect();
    let lobby = json!({
        "PLANETHASH_KEY": 1, "SPACETYPE_KEY": 2, "BIOMEBASE_KEY": 3, "MIMC_ROUNDS": 5, "WORLD_RADIUS_MIN": 450,
        "WORLD_RADIUS_LOCKED": true, "PLANET_RARITY": 1_000_000, "INIT_PERLIN_MIN": 0, "INIT_PERLIN_MAX": 32,
        "ADMIN_CAN_ADD_PLANETS": true, "MANUAL_SPAWN": true, "TARGET_PLANETS": true,
        "CLAIM_VICTORY_ENERGY_PERCENT": 10, "TEAMS_ENABLED": true, "NUM_TEAMS": 2,
        "TARGETS_REQUIRED_FOR_VICTORY": targets.len(), "ADMIN_PLANETS": planets,
    });
    let sandbox = Sandbox::new();
    sandbox.write("lobby.json", lobby.to_string());
    sandbox.ok("scan lobby.json -o m.dfmap");
    sandbox
}

#[test]
fn a_distant_teammate_does_not_slow_a_race_down() {
    let sandbox = team_race(&[(100, 0), (-350, 0)], &[(60, 10), (60, -10)]);
    let [alone, team] = ["100,0", "100,0 -350,0"]
        .map(|homes| number(&sandbox.json(&format!("opening m.dfmap {homes}"))["seconds"]));
    assert!(team <= 1.02 * alone, "{team} s against {alone} s");
    assert_eq!(number(&sandbox.json("spawn m.dfmap --team 2")[0]["team_score"]), -team);
}

#[test]
fn a_race_between_teams_is_split_evenly_and_says_who_is_ahead() {
    let sandbox = team_race(&[(100, 0), (130, 0), (-300, 0), (-400, 0)], &[(0, 10)]);
    let lobby = sandbox.json("fair m.dfmap --players 4");
    // The two spawns that are near the target must be on different teams.
    let is_near = |member: &&Value| number(&lobby["homes"][whole(member) as usize]["x"]) > 0.0;
    let near_spawns =
        list(&lobby["teams"]["members"]).iter().map(|team| list(team).iter().filter(is_near).count());
    assert_eq!(near_spawns.collect::<Vec<_>>(), [1, 1]);
    let table = sandbox.ok("fair m.dfmap --players 4");
    assert!(table.contains("is ahead of team") && table.contains("over a distance of 100"), "{table}");
}
