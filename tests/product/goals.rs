//! Playing for a goal: the plans, the rankings, and what the output calls a score.

use crate::{checker::steps_of, support::*};
use dfmap::{Goal, Map, Query, Scanner};
use serde_json::{Value, json};
use std::time::Duration;

const GOALS: [&str; 5] = ["energy", "silver", "artifacts", "center", "points"];

/// A sandbox whose `m.dfmap` has round 5's rules, with every kind of space close together.
pub fn small_round() -> Sandbox {
    Sandbox::with_map(
        "m.dfmap",
        "round5 --set MIMC_ROUNDS=5 --set PERLIN_LENGTH_SCALE=1024 --world-radius 3000",
    )
}

/// The plain planet of level 0 that is nearest to `place`.
pub fn home_near(sandbox: &Sandbox, place: &str) -> Value {
    let line = format!("planets m.dfmap --level 0 --type planet --near {place} --within 900 --sort distance");
    sandbox.json(&line)[0].clone()
}

#[test]
fn a_person_can_follow_the_plan_for_any_goal() {
    let sandbox = small_round();
    let start = sandbox.replay("m.dfmap");
    for (place, pace) in [("2500,0", 10), ("-1500,-2000", 40)] {
        let home = home_near(&sandbox, place);
        let mut own_scores = Vec::new();
        for goal in GOALS {
            let plan = sandbox.json(&format!("opening m.dfmap {} --for {goal} --pace {pace}s", pair(&home)));
            assert_eq!(plan["goal"], goal);
            assert_eq!(plan["seconds"], if goal == "energy" { 7200 } else { 14_400 });
            let end = start.check_opening(coord(&home), &plan, pace);
            own_scores.push(end.score(goal));
            let abandons = list(&plan["moves"]).iter().any(|made| made["abandons"] == true);
            assert!(abandons || pace > 10, "{goal}");
            assert!(goal != "energy" || !list(&plan["upgrades"]).is_empty());
            assert!(
                goal == "points" || list(&plan["withdrawals"]).is_empty() == (goal != "silver"),
                "{goal}"
            );
            assert_eq!(list(&plan["finds"]).is_empty(), !["artifacts", "points"].contains(&goal), "{goal}");
        }
        let line = format!("opening m.dfmap {} --for energy --horizon 4h --pace {pace}s", pair(&home));
        let for_energy = start.check_opening(coord(&home), &sandbox.json(&line), pace);
        for (goal, own) in GOALS.into_iter().zip(own_scores).skip(1) {
            assert!(own >= for_energy.score(goal), "{goal}: {own} against {}", for_energy.score(goal));
        }
    }
}

#[test]
fn energy_rises_with_the_horizon_under_each_forks_rules() {
    for world in [
        "arena --world-radius 2000",
        "ares-v0.1.1 --set MIMC_ROUNDS=5 --world-radius 1500",
        "aztec --set PLANET_RARITY=2000 --world-radius 400",
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("scan {world} -o m.dfmap"));
        let start = sandbox.replay("m.dfmap");
        let home = home_near(&sandbox, "300,0");
        let scores = ["30m", "2h", "8h"].map(|horizon| {
            let plan = sandbox.json(&format!(
                "opening m.dfmap {} --for energy --pace 10s --horizon {horizon}",
                pair(&home)
            ));
            start.check_opening(coord(&home), &plan, 10).score("energy")
        });
        assert!(scores.is_sorted_by(|a, b| a < b), "{world}: {scores:?}");
    }
}

#[test]
fn under_punk_an_opening_does_not_stall_with_room_for_junk_to_spare() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan punk-r1 --set MIMC_ROUNDS=5 --center 0,80000 --radius 1500 -o m.dfmap");
    let start = sandbox.replay("m.dfmap");
    // A planner that avoids junk too much ends with 7,493 and 650 energy at these homes, and leaves a third
    // or more of the junk limit unused.
    for (x, y, least_energy) in [(-146, 79_249, 13_000.0), (-52, 79_548, 5000.0)] {
        let scores = ["2h", "4h", "8h"].map(|horizon| {
            let plan = sandbox.json(&format!("opening m.dfmap {x},{y} --for energy --horizon {horizon}"));
            start.check_opening(dfmap::Coord::new(x, y), &plan, 10).score("energy")
        });
        assert!(scores[0] > least_energy && scores.is_sorted(), "{x},{y}: {scores:?}");
    }
}

#[test]
fn a_race_is_duelled_and_balanced_on_its_times() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @race.toml -o m.dfmap");
    let duel = sandbox.json("duel m.dfmap 400,-500 0,1300 --strategy naive");
    assert_eq!(fields(&duel["pairs"], &["wins", "draws", "losses"]), [[1, 0, 0]]);
    // The third spawn is blocked from the target.
    let lobby = sandbox.json("fair m.dfmap --players 2");
    assert_eq!(fields(&lobby["homes"], &["x"]), [[400], [-1400]]);
    let [first, second] = [0, 1].map(|row| number(&lobby["homes"][row]["seconds"]));
    assert_eq!(number(&lobby["spread"]["default"]["score_gap"]), 1.0 - first / second);
    sandbox.says("fair m.dfmap --players 4 --strategy naive", 1, &["4 homes"]);
}

#[test]
fn every_command_says_what_its_score_measures() {
    let sandbox = small_round();
    let flags = "--for silver --horizon 20m";
    let homes = sandbox.json(&format!("spawn m.dfmap --top 2 {flags}"));
    assert_eq!(fields(&homes, &["goal", "unit"]), [["silver", "silver"], ["silver", "silver"]]);
    let [first, second] = [0, 1].map(|row| pair(&homes[row]));
    for command in [
        "explore m.dfmap --top 2".into(),
        format!("opening m.dfmap {first}"),
        format!("duel m.dfmap {first} {second} --runs 2"),
        "fair m.dfmap --players 2 --runs 2".into(),
    ] {
        assert_eq!(sandbox.json(&format!("{command} {flags}"))["goal"], "silver", "{command}");
        assert!(sandbox.ok(&format!("{command} {flags}")).contains("silver withdrawn or held"), "{command}");
    }
    sandbox.says("spawn m.dfmap --for gold", 2, &["--for", "energy, silver, artifacts, center, target"]);

    let query = Query::new().horizon(Duration::from_secs(1200)).goal(Goal::Silver).top(2);
    let ranking = query.rank(&Map::open(sandbox.path("m.dfmap")).unwrap(), &mut Scanner::new()).unwrap();
    assert_eq!((ranking.goal(), ranking.horizon().as_secs()), (Goal::Silver, 1200));
    assert_eq!(ranking.homes[0].score, homes[0]["score"].as_f64());
}

#[test]
fn a_known_round_names_the_goal_that_it_scored() {
    let sandbox = small_round();
    assert_eq!(sandbox.json("info round3")["scored_goals"], json!(["center"]));
    assert_eq!(sandbox.json("info round3 --set PLANETHASH_KEY=1")["scored_goals"], json!([]));
    assert!(sandbox.ok("info round1").contains("--for points"));
    assert_eq!(sandbox.json("spawn m.dfmap --top 1 --horizon 5m")[0]["goal"], "points");
    let advises =
        |flags| sandbox.ok(&format!("spawn m.dfmap --top 1 --horizon 5m {flags}")).contains("--for points");
    assert!(advises("--for energy") && !advises("--for artifacts"));
}

#[test]
fn an_opening_shows_its_captures_and_on_request_every_step() {
    let sandbox = small_round();
    let line = format!("opening m.dfmap {} --horizon 2h", pair(&home_near(&sandbox, "2500,0")));
    let plan = sandbox.json(&line);
    // The table is the paragraph after the summary, and has one line of headings.
    let rows = |text: &str| text.split("\n\n").nth(1).unwrap().lines().count() - 1;
    let brief = sandbox.ok(&line);
    assert_eq!(rows(&brief), list(&plan["moves"]).iter().filter(|made| made["captures"] == true).count());
    assert!(brief.contains("Milestones: finds ") && brief.contains("takes level 2 in"), "{brief}");
    let steps = steps_of(&plan).len();
    // A line above the table of steps says how to follow them.
    assert_eq!(rows(&sandbox.ok(&format!("{line} --moves"))), steps + 1);
}

#[test]
fn a_home_is_marked_if_it_stays_near_the_top_under_other_settings() {
    let sandbox = small_round();
    let line = "spawn m.dfmap --for energy --top 20 --apart 0 --horizon 10m";
    let marks: Vec<_> =
        list(&sandbox.json(line)).iter().map(|home| home["steady"].as_bool().unwrap()).collect();
    assert!(marks.contains(&true) && marks.contains(&false), "{marks:?}");
    assert!(sandbox.ok(line).contains("top tenth with a step every 1m, for 40m"));
}

#[test]
fn a_team_shares_its_planets_and_is_offered_several_sites() {
    let sandbox = small_round();
    let line = "spawn m.dfmap --for energy --team 3 --spread 400 --horizon 1h";
    let homes = sandbox.json(&format!("{line} --sites 2"));
    assert_eq!(fields(&homes, &["site"]), [[1], [1], [1], [2], [2], [2]]);
    let team = &list(&homes)[..3];
    let together: f64 = team.iter().map(|home| number(&home["score"])).sum();
    assert!((together - number(&homes[0]["team_score"])).abs() <= 2.0);
    assert!(together >= number(&homes[3]["team_score"]));
    let alone = |home| {
        number(&sandbox.json(&format!("opening m.dfmap {} --for energy --horizon 1h", pair(home)))["score"])
    };
    assert!(together < 0.95 * team.iter().map(alone).sum::<f64>());

    let mut taken: Vec<_> = team
        .iter()
        .flat_map(|home| list(&home["facts"]["fields_taken"]))
        .map(|field| coord(&field["at"]))
        .collect();
    taken.sort();
    assert!(taken.len() > 1 && taken.windows(2).all(|two| two[0] != two[1]), "{taken:?}");
    assert!(sandbox.ok(line).contains("Site 3:"));
}

/// A sandbox whose `m.dfmap` is the middle of Arena's world. Its most central planet of level 3 is at (-403,
/// 21).
fn arena_centre() -> Sandbox {
    Sandbox::with_map("m.dfmap", "arena --world-radius 1400")
}

#[test]
fn a_home_whose_neighbours_lie_outwards_still_reaches_the_centre() {
    let sandbox = arena_centre();
    for home in ["416,-506", "-78,-575"] {
        assert_eq!(sandbox.json(&format!("opening m.dfmap {home} --for center"))["score"], 997.0, "{home}");
        // Unlike `opening`, a ranking cannot fall back on a plan that was made for energy, so it is checked
        // separately.
        let ranked = sandbox.json(&format!("spawn m.dfmap --for center --near {home} --within 1"));
        assert_eq!(ranked[0]["score"], 997.0, "{home}");
    }
}

#[test]
fn of_equal_scores_the_sooner_ranks_higher() {
    let sandbox = arena_centre();
    let line = "spawn m.dfmap --for center --near 0,-800 --within 300 --apart 0 --top 3";
    let homes = sandbox.json(line);
    assert_eq!(fields(&homes, &["score"]), [[997.0], [997.0], [997.0]]);
    let times: Vec<_> = list(&homes).iter().map(|home| number(&home["seconds_to_score"])).collect();
    assert!(times.is_sorted_by(|a, b| a < b), "{times:?}");
    assert!(number(&homes[0]["percentile"]) > 50.0, "{}", homes[0]);
    assert_eq!(homes[0]["facts"]["scoring_planet"]["at"], json!([-403, 21]));
    let reasons = homes[0]["reasons"].as_str().unwrap();
    assert!(reasons.starts_with("scores with level 3 at (-403, 21), taken in "), "{reasons}");
}

#[test]
fn a_list_in_which_no_home_scores_says_so() {
    let sandbox = arena_centre();
    let warning = "order means nothing";
    sandbox.says("spawn m.dfmap --for artifacts --horizon 1m", 0, &[warning, "try a longer --horizon"]);
    assert!(!sandbox.says("spawn m.dfmap --horizon 1m", 0, &[]).contains(warning));
}

#[test]
fn a_team_of_one_scores_what_it_does_alone() {
    let sandbox = arena_centre();
    for goal in ["energy --horizon 20m", "center --horizon 90m"] {
        let table =
            sandbox.ok(&format!("spawn m.dfmap --team 1 --sites 1 --near 0,-800 --within 200 --for {goal}"));
        let (together, rest) =
            table.strip_prefix("Site 1: ").unwrap().split_once(" as a team, and ").unwrap();
        assert!(!together.starts_with('0') && rest.starts_with(&format!("{together} if each")), "{table}");
    }
}

#[test]
fn placed_spawn_planets_get_only_the_limits_and_the_advice_that_fit_them() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @race.toml -o m.dfmap");
    let flags = "--for energy --horizon 2m";
    assert_eq!(list(&sandbox.json(&format!("spawn m.dfmap --team 3 {flags}"))).len(), 3);
    sandbox.says(&format!("spawn m.dfmap --team 2 --spread 900 {flags}"), 1, &["raise --spread"]);
    sandbox.says(&format!("spawn m.dfmap --team 4 {flags}"), 1, &["lower --team"]);
    let said = sandbox.says(
        &format!("fair m.dfmap --players 2 --runs 20 {flags}"),
        0,
        &["not fair", "move spawn planets"],
    );
    assert!(!said.contains("lower"), "{said}");
}

#[test]
fn a_list_of_my_planets_that_no_plan_can_use_says_why() {
    let sandbox = arena_centre();
    for (planets, cause) in [
        (json!([]), "before joining"),
        (json!([{"x": 416, "y": -506, "energy": 50, "destroyed": true}]), "each planet is destroyed"),
        (json!([{"energy": 50}, {"x": 417, "y": -506}]), "each planet is not in this world or unmined"),
    ] {
        sandbox.write("mine.json", planets.to_string());
        sandbox.says("route m.dfmap --mine mine.json --to -403,21", 1, &[cause]);
    }
}
