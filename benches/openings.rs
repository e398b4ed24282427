//! How good the simulator's strategy is, and how far its rankings can be trusted.
//!
//! Eight worlds have round 5's parameters, a five-round hash and keys that the planner was not tuned on.
//! Usage: `cargo bench --bench openings [-- ranking fair large]`

pub mod support;

use dfmap::{
    Map, Monitor, Scanner, World,
    internal::{
        lobby::{DuelSetup, fair, try_keys},
        rank::{Query, Ranking, estimated_strength, graph_around, mean_score},
        sim::{PlanetGraph, PlanetIndex, PlaySettings, Reach, StrategyKind, Variation},
        world::Seconds,
    },
};
use rayon::prelude::*;
use std::collections::BTreeMap;
use support::{kept, median, report, timed, wanted};

/// Runs that no ranking has used.
const FRESH: u64 = 1000;

/// The first worlds, from key 1, in which at least 3% is spawn area, so that a lobby fits.
fn worlds(radius: u32, count: usize) -> Vec<World> {
    let with = |world: World, (key, value): (&str, u64)| world.with(key, &value.to_string()).unwrap();
    let base = [("MIMC_ROUNDS", 5), ("WORLD_RADIUS_MIN", radius.into())]
        .into_iter()
        .fold(World::preset("round5").unwrap(), with);
    let mut keys: Vec<_> = try_keys(&base, 1..60, &Monitor::new())
        .unwrap()
        .iter()
        .filter(|trial| trial.spawn_share >= 0.03)
        .map(|trial| trial.key)
        .collect();
    keys.sort_unstable();
    let world = |key: u64| {
        [("SPACETYPE_KEY", key), ("PLANETHASH_KEY", key + 100), ("BIOMEBASE_KEY", key + 200)]
            .into_iter()
            .fold(base.clone(), with)
    };
    keys.into_iter().take(count).map(world).collect()
}

fn scanned(name: &str, world: &World) -> Map {
    let mut map = Map::edit(kept(name), world).unwrap();
    Scanner::new().scan(&mut map, world.region()).unwrap();
    map
}

fn graph<'w>(map: &Map, world: &'w World, play: &PlaySettings) -> PlanetGraph<'w> {
    let planets = map.planets(world.region()).map(Result::unwrap).collect();
    PlanetGraph::new(world, planets, Reach::new(world, play))
}

fn timed_ranking(map: &Map) -> (Ranking, f64) {
    timed(|| Query::new().rank(map, &mut Scanner::new()).unwrap())
}

fn ranked_homes(map: &Map, graph: &PlanetGraph) -> Vec<PlanetIndex> {
    let all = Query::new().all().rank(map, &mut Scanner::new()).unwrap().homes;
    let ranked = all.iter().filter(|home| home.score.is_some());
    let mut homes: Vec<_> = ranked.map(|home| graph.find(home.planet.at).unwrap()).collect();
    homes.sort_unstable();
    homes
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
    let rivals: Vec<_> =
        homes.iter().copied().filter(|&home| home != top).step_by(homes.len().div_ceil(150)).collect();
    let rate = |&rival: &PlanetIndex| {
        DuelSetup { graph, play, runs: 4, seed: rival.into(), task: &task }
            .duel(&[top, rival], 0, 1)
            .unwrap()
            .rate()
    };
    100.0 * rivals.iter().map(rate).sum::<f64>() / rivals.len() as f64
}

/// A home's mean score over many fresh runs.
fn fresh_score(graph: &PlanetGraph, play: &PlaySettings, home: PlanetIndex) -> f64 {
    mean_score(graph, play, home, FRESH..FRESH + 256)
}

/// The fresh score of the best home that playing every home finds.
fn best_of_all(graph: &PlanetGraph, play: &PlaySettings, homes: &[PlanetIndex]) -> f64 {
    let mut field = homes.to_vec();
    for (runs, kept) in [(4, 100), (24, 12), (128, 1)] {
        let mut scored: Vec<_> =
            field.par_iter().map(|&home| (mean_score(graph, play, home, 100..100 + runs), home)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        field = scored.into_iter().take(kept).map(|(_, home)| home).collect();
    }
    fresh_score(graph, play, field[0])
}

fn measure_ranking(map: &Map, note: &mut impl FnMut(&'static str, usize, f64)) {
    let world = map.world();
    let play = PlaySettings::default();
    let naive = PlaySettings { strategy: StrategyKind::Naive, ..play };
    let (ranking, seconds) = timed_ranking(map);
    let usual = graph(map, world, &play);
    let homes = ranked_homes(map, &usual);
    let top = usual.find(ranking.homes[0].planet.at).unwrap();
    let sample: Vec<_> = homes.iter().copied().step_by(homes.len().div_ceil(500)).collect();
    let plain = |play: &PlaySettings| {
        sample.iter().map(|&home| play.play_alone(&usual, home, Variation::Plain).score).collect::<Vec<_>>()
    };
    // The first openings in a graph also find each planet's neighbours, which later ones reuse.
    let (scores, cold) = timed(|| plain(&play));
    let (_, warm) = timed(|| plain(&play));
    let typical = median(sample.iter().map(|&home| mean_score(&usual, &play, home, FRESH..FRESH + 2)));
    let picked = fresh_score(&usual, &play, top);

    note("A. Homes", 0, homes.len() as f64);
    note("B. Median score", 0, median(scores.clone()));
    note("C. Median score, against naive", 2, median(scores.clone()) / median(plain(&naive)));
    note("D. One opening, ms", 2, 1000.0 * warm / sample.len() as f64);
    note("D. One opening, of the first few hundred, ms", 2, 1000.0 * cold / sample.len() as f64);
    note("E. Ranking, s", 2, seconds);
    note(
        "F. The pick, against playing every home, %",
        1,
        100.0 * picked / best_of_all(&usual, &play, &homes),
    );
    note("G. The top home, against the median home", 2, picked / typical);
    note("H. The top home beats a random one, %", 1, win_rate(&usual, play, top, &homes));
    note("I. ... under naive play, %", 1, win_rate(&usual, naive, top, &homes));
    let without_junk = world.with("SPACE_JUNK_ENABLED", "false").unwrap();
    let tidy = graph(map, &without_junk, &play);
    let long = PlaySettings { horizon: Seconds(4 * 3600), ..play };
    note("J. ... with junk off, %", 1, win_rate(&tidy, play, top, &homes));
    note(
        "K. ... under naive play with junk off, %",
        1,
        win_rate(&tidy, naive, top, &sample.iter().copied().step_by(8).collect::<Vec<_>>()),
    );
    note("L. ... at 4 hours, %", 1, win_rate(&graph(map, world, &long), long, top, &homes));
    let promises: Vec<_> =
        sample.iter().map(|&home| estimated_strength(&usual, usual.node(home).planet.at)).collect();
    note("M. The proxy's rank correlation", 2, rank_correlation(&promises, &scores));
}

fn measure_fairness(map: &Map, note: &mut impl FnMut(&'static str, usize, f64)) {
    let query = Query::new().apart(1500);
    let play = PlaySettings::default();
    let task = Monitor::new().task("Duelling", "game", None);
    let (lobby, seconds) =
        timed(|| fair(map, &query, 8, 200, 1, &mut Scanner::new(), &Monitor::new()).unwrap());
    let places: Vec<_> = lobby.homes.iter().map(|home| home.planet.at).collect();
    let (graph, homes) = graph_around(map, &places, &play).unwrap();
    let pairs =
        DuelSetup { graph: &graph, play, task: &task, runs: 1000, seed: FRESH }.round_robin(&homes).unwrap();
    note(
        "N. 8 fair homes: the most uneven pair in 1,000 runs, %",
        1,
        pairs.iter().map(|pair| 50.0 + 100.0 * (pair.rate() - 0.5).abs()).fold(0.0, f64::max),
    );
    note("O. ... under naive play, %", 1, 100.0 * lobby.spreads[1].worst_rate());
    note("P. Finding and measuring them, s", 1, seconds);
}

fn measure_large(map: &Map, note: &mut impl FnMut(&'static str, usize, f64)) {
    let world = map.world();
    let play = PlaySettings::default();
    let (ranking, _) = timed_ranking(map);
    note("Q. Homes at radius 46,230", 0, ranking.counts.ranked as f64);
    (0..5).for_each(|_| note("R. Ranking them, s", 2, timed_ranking(map).1));
    let graph = graph(map, world, &play);
    let top = graph.find(ranking.homes[0].planet.at).unwrap();
    let picked = fresh_score(&graph, &play, top);
    let best = best_of_all(&graph, &play, &ranked_homes(map, &graph));
    note("S. Its pick, against playing every home, %", 1, 100.0 * picked / best);
}

fn main() {
    let mut figures = BTreeMap::<&str, (usize, Vec<f64>)>::new();
    let mut note =
        |name, decimals, value| figures.entry(name).or_insert((decimals, Vec::new())).1.push(value);
    for (number, world) in worlds(12_000, 8).iter().enumerate() {
        let map = scanned(&format!("openings-{number}.dfmap"), world);
        if wanted("ranking") {
            measure_ranking(&map, &mut note);
        }
        if wanted("fair") {
            measure_fairness(&map, &mut note);
        }
    }
    if wanted("large") {
        measure_large(&scanned("openings-large.dfmap", &worlds(46_230, 1)[0]), &mut note);
    }
    for (name, (decimals, values)) in figures {
        report(&name[3..], &values, decimals);
    }
}
