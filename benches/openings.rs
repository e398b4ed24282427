//! How good the simulator's strategy is, and how far its rankings can be trusted.
//!
//! Eight worlds have round 5's parameters, a five-round hash and keys that the planner was not tuned on.
//! Usage: `cargo bench --bench openings [-- ranking horizons goals trust times large] [--worlds=N]`

pub mod support;
#[path = "support/worlds.rs"]
pub mod worlds;

use dfmap::{
    Goal, Map, Monitor, Scanner, World,
    internal::{
        lobby::DuelSetup,
        rank::{Query, Ranking, estimated_strength, mean_score, rank_unexplained},
        sim::{PlanetGraph, PlanetIndex, PlaySettings, StrategyKind, Variation},
        world::{PlanetList, PlanetSource, Seconds},
    },
};
use rayon::prelude::*;
use support::{median, timed, wanted};
use worlds::{
    FRESH, Figures, graph, ranked_homes, scanned, score_of_plan, some_of, whole, world_count, worlds,
};

fn timed_ranking(map: &Map, goal: Goal) -> (Ranking, f64) {
    timed(|| Query::new().goal(goal).rank(map, &mut Scanner::new()).unwrap())
}

fn hours(count: u64) -> PlaySettings {
    PlaySettings { horizon: Seconds(count * 3600), ..PlaySettings::default() }
}

fn ranks(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| values.iter().filter(|other| *other < value).count() as f64).collect()
}

fn rank_correlation(a: &[f64], b: &[f64]) -> f64 {
    let squares: f64 = ranks(a).iter().zip(ranks(b)).map(|(a, b)| (a - b).powi(2)).sum();
    1.0 - 6.0 * squares / ((a.len() as f64).powi(3) - a.len() as f64)
}

/// How often `top` beats a home taken at random.
fn win_rate(graph: &PlanetGraph, play: PlaySettings, top: PlanetIndex, homes: &[PlanetIndex]) -> f64 {
    let task = Monitor::new().task("Duelling", "game", None);
    let rivals: Vec<_> = some_of(homes, 120).into_iter().filter(|&home| home != top).collect();
    let rate = |&rival: &PlanetIndex| {
        DuelSetup { graph, play, runs: 1, seed: rival.into(), task: &task }
            .duel(&[top, rival], 0, 1)
            .unwrap()
            .rate()
    };
    100.0 * rivals.par_iter().map(rate).sum::<f64>() / rivals.len() as f64
}

/// A home's mean score over many fresh runs.
fn fresh_score(graph: &PlanetGraph, play: &PlaySettings, home: PlanetIndex) -> f64 {
    mean_score(graph, play, home, FRESH..FRESH + 256).unwrap()
}

/// Plays every home to find the best home, and returns that home's score in fresh runs.
fn best_of_all(graph: &PlanetGraph, play: &PlaySettings, homes: &[PlanetIndex]) -> f64 {
    let mut field = homes.to_vec();
    for (runs, kept) in [(4, 100), (24, 12), (128, 1)] {
        let mut scored: Vec<_> = field
            .par_iter()
            .map(|&home| (mean_score(graph, play, home, 100..100 + runs).unwrap(), home))
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        field = scored.into_iter().take(kept).map(|(_, home)| home).collect();
    }
    fresh_score(graph, play, field[0])
}

fn measure_ranking(map: &Map, note: &mut impl FnMut(&'static str, usize, f64)) {
    let world = map.world();
    let play = PlaySettings::default();
    let naive = PlaySettings { strategy: StrategyKind::Naive, ..play };
    let (ranking, _) = timed_ranking(map, Goal::Energy);
    let usual = graph(map, world, &play);
    let homes = ranked_homes(map, &usual);
    let top = usual.find(ranking.homes[0].planet.at).unwrap();
    let sample = some_of(&homes, 500);
    let plain = |play: &PlaySettings| {
        sample
            .iter()
            .map(|&home| play.play_alone(&usual, home, Variation::Plain, &Monitor::new()).unwrap().score)
            .collect::<Vec<_>>()
    };
    // The first openings in a graph also find each planet's neighbours, which later ones reuse.
    let (scores, cold) = timed(|| plain(&play));
    let (_, warm) = timed(|| plain(&play));
    let typical =
        median(sample.iter().map(|&home| mean_score(&usual, &play, home, FRESH..FRESH + 2).unwrap()));
    let picked = fresh_score(&usual, &play, top);

    note("Homes", 0, homes.len() as f64);
    note("Median score", 0, median(scores.clone()));
    note("Median score, against naive", 2, median(scores.clone()) / median(plain(&naive)));
    note("One opening, ms", 2, 1000.0 * warm / sample.len() as f64);
    note("One opening, of the first few hundred, ms", 2, 1000.0 * cold / sample.len() as f64);
    note("The pick, against playing every home, %", 1, 100.0 * picked / best_of_all(&usual, &play, &homes));
    note("The top home, against the median home", 2, picked / typical);
    note("The top home beats a random one, %", 1, win_rate(&usual, play, top, &homes));
    note("... under naive play, %", 1, win_rate(&usual, naive, top, &homes));
    let promises: Vec<_> =
        sample.iter().map(|&home| estimated_strength(&usual, &play, usual.node(home).planet.at)).collect();
    note("The proxy's rank correlation", 2, rank_correlation(&promises, &scores));
}

/// The energy of plain runs from 50 homes. `opening` also leaves out idle steps, which can only raise it.
fn measure_horizons(map: &Map, note: &mut impl FnMut(&'static str, usize, f64)) {
    let graph = graph(map, map.world(), &hours(24));
    let scores = |&home: &PlanetIndex| {
        [2, 4, 8, 24].map(|count| {
            hours(count).play_alone(&graph, home, Variation::Plain, &Monitor::new()).unwrap().score
        })
    };
    let rows: Vec<_> = some_of(&ranked_homes(map, &graph), 50).par_iter().map(scores).collect();
    let names = ["Energy at 2 hours, of the median home", "... at 4", "... at 8", "... at 24"];
    for (column, name) in names.into_iter().enumerate() {
        note(name, 0, median(rows.iter().map(|row| row[column])));
    }
    note(
        "Homes whose energy falls with the horizon",
        0,
        rows.iter().filter(|row| !row.is_sorted()).count() as f64,
    );
    note(
        "At 8 hours against 2, from the worst home",
        2,
        rows.iter().map(|row| row[2] / row[0]).fold(f64::MAX, f64::min),
    );
}

/// For each goal, how much more 40 homes score when they play for that goal than when they play for energy
/// for the same time.
fn measure_goals(map: &Map, note: &mut impl FnMut(&'static str, usize, f64)) {
    let play = PlaySettings::for_goal(Goal::Silver);
    let graph = graph(map, map.world(), &play);
    let homes = some_of(&ranked_homes(map, &graph), 40);
    let total = |played_for: Goal, measured: Goal| {
        let score = |&home: &PlanetIndex| {
            let plan = PlaySettings { goal: played_for, ..play }
                .play_alone(&graph, home, Variation::Plain, &Monitor::new())
                .unwrap()
                .plan;
            score_of_plan(&graph, home, &plan, &PlaySettings { goal: measured, ..play })
        };
        homes.par_iter().map(score).sum::<f64>()
    };
    for (goal, name) in [
        (Goal::Silver, "Playing for silver, against playing for energy"),
        (Goal::Center, "... for the centre"),
    ] {
        note(name, 2, total(goal, goal) / total(Goal::Energy, goal));
    }
}

/// How well the top home does under other settings. This compares the home that ranks first under those
/// settings with the home that ranks first under the defaults.
fn measure_trust(map: &Map, note: &mut impl FnMut(&'static str, usize, f64)) {
    let world = map.world();
    let usual = PlaySettings::default();
    let top = |world: &World, play: &PlaySettings| {
        let planets = PlanetList::new(world, world.region(), map.planets_in(whole(map)).unwrap());
        let query = Query::new().playing(play).top(1);
        rank_unexplained(&planets, &query, &mut Scanner::new(), &Monitor::new()).unwrap().homes[0].planet.at
    };
    let usual_top = top(world, &usual);
    let without_junk = world.with("SPACE_JUNK_ENABLED", "false").unwrap();
    let slow = PlaySettings { pace: Seconds(60), ..usual };
    for (world, play, names) in [
        (
            world,
            slow,
            ["The top home beats a random one at a 60 s pace, %", "... the default top home, at that pace"],
        ),
        (
            world,
            hours(8),
            ["The top home beats a random one at 8 hours, %", "... the default top home, at 8 hours"],
        ),
        (
            &without_junk,
            usual,
            ["The top home beats a random one with junk off, %", "... the default top home, with junk off"],
        ),
    ] {
        let graph = graph(map, world, &play);
        let homes = ranked_homes(map, &graph);
        for (name, at) in names.into_iter().zip([top(world, &play), usual_top]) {
            note(name, 1, win_rate(&graph, play, graph.find(at).unwrap(), &homes));
        }
    }
}

fn measure_times(map: &Map, note: &mut impl FnMut(&'static str, usize, f64)) {
    for (goal, name) in [
        (Goal::Points, "Ranking for points, s"),
        (Goal::Energy, "Ranking for energy, s"),
        (Goal::Silver, "Ranking for silver, s"),
        (Goal::Artifacts, "Ranking for artifacts, s"),
        (Goal::Center, "Ranking for the centre, s"),
    ] {
        note(name, 2, timed_ranking(map, goal).1);
    }
}

fn measure_large(map: &Map, note: &mut impl FnMut(&'static str, usize, f64)) {
    let world = map.world();
    let play = PlaySettings::default();
    let (ranking, _) = timed_ranking(map, Goal::Energy);
    note("Homes at radius 46,230", 0, ranking.counts.ranked as f64);
    (0..5).for_each(|_| note("Ranking them, s", 2, timed_ranking(map, Goal::Energy).1));
    let graph = graph(map, world, &play);
    let top = graph.find(ranking.homes[0].planet.at).unwrap();
    let picked = fresh_score(&graph, &play, top);
    let best = best_of_all(&graph, &play, &ranked_homes(map, &graph));
    note("Its pick, against playing every home, %", 1, 100.0 * picked / best);
}

fn main() {
    let mut figures = Figures::default();
    let mut note = |name: &str, decimals, value| figures.note(name, decimals, value);
    for (number, world) in worlds(12_000, world_count()).iter().enumerate() {
        let map = scanned(&format!("openings-{number}.dfmap"), world);
        if wanted("ranking") {
            measure_ranking(&map, &mut note);
        }
        if wanted("horizons") {
            measure_horizons(&map, &mut note);
        }
        if wanted("goals") {
            measure_goals(&map, &mut note);
        }
        if wanted("trust") {
            measure_trust(&map, &mut note);
        }
        if wanted("times") {
            measure_times(&map, &mut note);
        }
    }
    if wanted("large") {
        measure_large(&scanned("openings-large.dfmap", &worlds(46_230, 1)[0]), &mut note);
    }
    figures.report();
}
