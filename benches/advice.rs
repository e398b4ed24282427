//! How good the advice is for a round that scores points: the plans, the ranking, teams and fair lobbies.
//!
//! Usage: `cargo bench --bench advice [-- goals ranking teams fair] [--worlds=N]`

pub mod support;
#[path = "support/worlds.rs"]
pub mod worlds;

use dfmap::{
    Coord, Error, Goal, Home, LobbyQuery, Map, Monitor, Query, Scanner, Seconds, SpawnError, TeamQuery,
    internal::{
        lobby::{Balance, DuelSetup},
        rank::graph_around,
        sim::{PlanetGraph, PlanetIndex, PlaySettings, Variation},
    },
};
use rayon::prelude::*;
use support::{median, timed, wanted};
use worlds::{FRESH, Figures, graph, ranked_homes, scanned, score_of_plan, some_of, world_count, worlds};

/// The first worlds may be used to choose constants, so this benchmark leaves them out.
const SKIPPED_WORLDS: usize = 10;
/// The games in which a ranking is put on trial, each as a pace in seconds and a horizon in hours. A ranking for points
/// plays none of them.
const TRIALS: [(u64, u64); 3] = [(20, 3), (45, 6), (15, 10)];
/// The values of `--spread` and `--apart` that the default team is compared with.
const HAND_SET_SPACINGS: [(u32, u32); 4] = [(1000, 150), (5000, 2000), (10_000, 3500), (24_000, 5000)];

fn for_points() -> PlaySettings {
    PlaySettings::for_goal(Goal::Points)
}

fn places(homes: &[Home]) -> Vec<Coord> {
    homes.iter().map(|home| home.planet.at).collect()
}

/// The points of the plans that `opening` gives for each goal, under round 5's scoring and under the game's default
/// scoring, in which silver counts for more.
fn measure_goals(map: &Map, figures: &mut Figures) {
    let default_scoring = map.world().with("SILVER_SCORE_VALUE", "100").unwrap();
    let default_scoring =
        default_scoring.with("ARTIFACT_POINT_VALUES", "[0, 2000, 10000, 200000, 3000000, 20000000]").unwrap();
    for (scoring, world) in [("Round 5's scoring", map.world()), ("Default scoring", &default_scoring)] {
        let play = for_points();
        let graph = graph(map, world, &play);
        let homes = some_of(&ranked_homes(map, &graph), 6);
        let plans = |goal| {
            let plan = |&home: &PlanetIndex| {
                PlaySettings { goal, ..play }.plan_from_home(&graph, home, &Monitor::new()).unwrap().plan
            };
            homes.par_iter().map(plan).collect::<Vec<_>>()
        };
        let [own, silver, artifacts] = [Goal::Points, Goal::Silver, Goal::Artifacts].map(|goal| {
            homes
                .iter()
                .zip(plans(goal))
                .map(|(&home, plan)| score_of_plan(&graph, home, &plan, &play))
                .sum::<f64>()
        });
        figures.note(&format!("{scoring}: for points, against for silver"), 1, own / silver);
        figures.note(&format!("{scoring}: for points, against for artifacts"), 3, own / artifacts);
    }
}

/// The score of one trial. In a varied run, every step is late by up to half of the pace, and choices are misjudged.
fn trial_score(graph: &PlanetGraph, play: &PlaySettings, home: PlanetIndex, trial: u64) -> f64 {
    play.play_alone(graph, home, Variation::Seeded { seed: FRESH, run: trial }, &Monitor::new())
        .unwrap()
        .score
}

fn measure_ranking(map: &Map, figures: &mut Figures) {
    let (ranking, seconds) =
        timed(|| Query::new().goal(Goal::Points).rank(map, &mut Scanner::new()).unwrap());
    let plays = TRIALS.map(|(pace, hours)| PlaySettings {
        pace: Seconds(pace),
        horizon: Seconds(3600 * hours),
        ..for_points()
    });
    let graph = graph(map, map.world(), &plays[2]);
    let [top, tenth] = [0, 9].map(|row| graph.find(ranking.homes[row].planet.at).unwrap());
    let win_rate = |play: &PlaySettings, rivals: &[PlanetIndex]| {
        let wins = |(trial, &rival): (usize, &PlanetIndex)| {
            trial_score(&graph, play, top, trial as u64) > trial_score(&graph, play, rival, trial as u64)
        };
        100.0 * rivals.par_iter().enumerate().filter(|&trial| wins(trial)).count() as f64
            / rivals.len() as f64
    };
    let mean = |rates: [f64; 3]| rates.iter().sum::<f64>() / 3.0;
    let against_tenth = mean(plays.map(|play| win_rate(&play, &[tenth; 20])));
    let is_tied = ranking.homes[9].tied_with.contains(&1);
    let random_homes = some_of(&ranked_homes(map, &graph), 60);
    let against_random = plays.map(|play| win_rate(&play, &random_homes));

    figures.note("Ranking for points, s", 1, seconds);
    figures.note("Homes shown as tied with the top home, of 9", 0, ranking.homes[0].tied_with.len() as f64);
    let name = if is_tied {
        "... where they are shown as tied, %"
    } else {
        "The top home beats the tenth, where not tied, %"
    };
    figures.note(name, 1, against_tenth);
    figures.note("The top home beats a random home, %", 1, mean(against_random));
    for ((pace, hours), rate) in TRIALS.into_iter().zip(against_random) {
        figures.note(&format!("... at a step every {pace} s for {hours} hours"), 1, rate);
    }
}

/// Each member's mean score in fresh games. Empty if the team does not fit.
fn team_scores(map: &Map, team: TeamQuery) -> Vec<f64> {
    const GAMES: u64 = 32;
    let play = for_points();
    let site = match team.find(map, &mut Scanner::new()) {
        Err(Error::Spawn(SpawnError::TeamDoesNotFit { .. })) => return Vec::new(),
        found => found.unwrap().sites.remove(0),
    };
    let (graph, homes) = graph_around(map, &places(&site.members), &play, &Monitor::new()).unwrap();
    let game = |run| {
        let variation = Variation::Seeded { seed: FRESH, run };
        play.play_in_teams(&graph, homes.iter().map(|&home| (home, 1)), variation, &Monitor::new()).unwrap()
    };
    let games: Vec<_> = (0..GAMES).into_par_iter().map(game).collect();
    (0..homes.len()).map(|member| games.iter().map(|game| game[member].score / GAMES as f64).sum()).collect()
}

fn measure_teams(map: &Map, figures: &mut Figures) {
    let query = Query::new().goal(Goal::Points);
    let (members, seconds) = timed(|| team_scores(map, TeamQuery::of_size(4).query(query.clone())));
    let total: f64 = members.iter().sum();
    let hand_set = HAND_SET_SPACINGS.map(|(spread, apart)| {
        team_scores(map, TeamQuery::of_size(4).spread(spread).query(query.clone().apart(apart)))
            .iter()
            .sum::<f64>()
    });
    let weakest = members.iter().copied().fold(f64::MAX, f64::min);
    figures.note(
        "A team of four, against the best hand-set spacing, %",
        1,
        100.0 * total / hand_set.into_iter().fold(0.0, f64::max),
    );
    figures.note("... against a spread of 1,000", 1, 100.0 * total / hand_set[0]);
    figures.note("Its weakest member, against the members' mean, %", 1, 400.0 * weakest / total);
    figures.note("Finding that team, s", 1, seconds);
}

fn measure_fairness(map: &Map, goal: Goal, figures: &mut Figures) {
    // The benchmark measures the homes itself, so the command's own measurement is cut short.
    let query = LobbyQuery::for_players(8).runs(1).query(Query::new().goal(goal));
    let (lobby, seconds) = timed(|| query.find(map, &mut Scanner::new()).unwrap());
    let world = map.world().with("WORLD_RADIUS", &lobby.world_radius.to_string()).unwrap();
    let usual = PlaySettings::for_goal(goal);
    let task = Monitor::new().task("Duelling", "game", None);
    let mut rates = Vec::new();
    for (name, halves) in [("half", 1), ("once", 2), ("three times", 6)] {
        let play = PlaySettings { horizon: Seconds(usual.horizon.0 * halves / 2), ..usual };
        let graph = graph(map, &world, &play);
        let homes: Vec<_> = places(&lobby.homes).into_iter().map(|at| graph.find(at).unwrap()).collect();
        let balance =
            Balance::measure(&DuelSetup { graph: &graph, play, task: &task, runs: 100, seed: FRESH }, &homes)
                .unwrap();
        figures.note(
            &format!("8 homes for {goal}: the worst pair at {name} the horizon, %"),
            1,
            100.0 * balance.worst_rate(),
        );
        rates.extend(balance.pairs.iter().map(|pair| 50.0 + (100.0 * pair.rate() - 50.0).abs()));
    }
    let within = rates.iter().filter(|&&rate| rate <= 65.0).count();
    figures.note(&format!("... for {goal}: pairs within 35 to 65%, of {}", rates.len()), 0, within as f64);
    figures.note(&format!("... for {goal}: the median pair, %"), 1, median(rates));
    figures.note(&format!("... for {goal}: choosing the homes, s"), 1, seconds);
}

fn main() {
    let mut figures = Figures::default();
    for (number, world) in
        worlds(12_000, SKIPPED_WORLDS + world_count()).iter().enumerate().skip(SKIPPED_WORLDS)
    {
        let mut map = scanned(&format!("openings-{number}.dfmap"), world);
        if wanted("goals") {
            measure_goals(&map, &mut figures);
        }
        if wanted("ranking") {
            measure_ranking(&map, &mut figures);
        }
        if wanted("teams") {
            measure_teams(&map, &mut figures);
        }
        for goal in [Goal::Points, Goal::Energy] {
            if wanted("fair") || wanted(&format!("fair-{goal}")) {
                let grown = world.with("PLAYERS_JOINED", "8").unwrap();
                Scanner::new().scan(&mut map, grown.region()).unwrap();
                measure_fairness(&map, goal, &mut figures);
            }
        }
    }
    figures.report();
}
