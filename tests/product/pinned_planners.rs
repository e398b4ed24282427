//! The planners' exact results and amounts of search. A change that is not meant to alter their play leaves these alone.
//!
//! A change that is meant to alter it puts the new figures here, and says why in its commit.
//! The searches use `exp` and `ln`, whose last bits differ between systems, so the figures are those of x86-64 Linux.
#![cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]

use crate::support::*;
use dfmap::{
    Coord, Goal, Map, Monitor, Query, Region, RouteQuery, Scanner, World,
    internal::{rank::graph_around, sim::Variation},
};
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

fn scanned(sandbox: &Sandbox, world: &World, radius: u32) -> Map {
    let mut map = Map::edit(sandbox.path("m.dfmap"), world).unwrap();
    Scanner::new().scan(&mut map, Region::disc(Coord::ORIGIN, radius)).unwrap();
    map
}

/// A plan's seconds, its hops, and the number of trials that the search reported.
fn route_signature(map: &Map, query: RouteQuery) -> [u64; 3] {
    let trials = Arc::new(AtomicU64::new(0));
    let counter = trials.clone();
    let monitor = Monitor::new().on_progress(move |progress| {
        if progress.unit == "trial" && progress.is_finished {
            counter.fetch_add(progress.done, Ordering::Relaxed);
        }
    });
    let plan = query.plan(map, &monitor).unwrap();
    [plan.time().as_secs(), plan.hops().len() as u64, trials.load(Ordering::Relaxed)]
}

#[test]
fn openings_and_routes_are_played_as_pinned() {
    let sandbox = Sandbox::new();
    let map = scanned(&sandbox, &World::preset("arena").unwrap(), 5000);
    let monitor = Monitor::new();
    // The score, the number of moves, and the strategy's count of its effort.
    let opening = |goal, [x, y]: [i32; 2]| {
        let play = Query::new().goal(goal).play(map.world());
        let (graph, homes) = graph_around(&map, &[Coord::new(x, y)], &play, &monitor).unwrap();
        let outcome = play.play_alone(&graph, homes[0], Variation::Plain, &monitor).unwrap();
        [outcome.score as u64, outcome.plan.moves().count() as u64, outcome.effort.into()]
    };
    let route =
        |from: [i32; 2], to: [i32; 2]| route_signature(&map, RouteQuery::to(to.into()).from(from.into()));
    let played = [
        opening(Goal::Energy, [-2420, -2696]),
        opening(Goal::Energy, [-2368, 4338]),
        opening(Goal::Silver, [-2420, -2696]),
        opening(Goal::Artifacts, [-2420, -2696]),
        opening(Goal::Points, [-2420, -2696]),
        opening(Goal::Center, [-2420, -2696]),
        route([-2994, -63], [-2372, -59]),
        route([-2420, -2696], [-539, -4544]),
    ];
    assert_eq!(
        played,
        [
            [124_889, 328, 11_294],
            [76_908, 339, 11_406],
            [116_114, 565, 24_681],
            [3_864_313, 704, 28_617],
            [3_472_668, 718, 28_445],
            [4597, 455, 13_036],
            [400, 3, 323_920],
            [5698, 9, 40_634]
        ]
    );
}

#[test]
fn races_are_played_as_pinned() {
    let sandbox = Sandbox::new();
    let map = scanned(&sandbox, &World::from_file(data("race.toml")).unwrap(), 1600);
    let played = [[400, -500], [-1400, 0]]
        .map(|spawn| route_signature(&map, RouteQuery::to_victory().from(spawn.into())));
    assert_eq!(played, [[403, 4, 193_909], [613, 10, 140_580]]);
}
