//! Homes of equal strength, for a host.
//!
//! Equal scores in one opening do not make homes equal, so they are matched on win rates: first as
//! estimated from openings played alone, and then, where two are near enough to meet, as played in duels.

use super::{
    DuelSetup, Spread,
    candidate::Candidate,
    matching::{match_candidates, matching_budget},
    narrowing::{narrow, narrowing_cost, tightest_packing},
    time_trial::time_trial_lobby,
};
use crate::{
    game::{
        spawn::{ChunkScanner, HomeSearch},
        world::{PlanetSource, World, rules::SpawnMethod},
    },
    geometry::{Coverage, Rect},
    play::{
        rank::{Home, HomeCounts, HomeStatus, Query, Reasons, could_scan_more, districts, homes_in},
        sim::{PlanetGraph, PlaySettings, Reach, StrategyKind},
    },
    report::{Error, Monitor, SpawnError, Warning},
};

/// The most planets that a lobby is chosen among.
const MAX_PLANETS: u64 = 1_500_000;

pub struct Lobby {
    pub homes: Vec<Home>,
    /// Under the planner, and under the naive strategy.
    pub spreads: [Spread; 2],
    /// Whether more scanning could give more homes to choose from.
    pub could_scan_more: bool,
    /// False if there were only as many homes as players.
    pub had_a_choice: bool,
    /// The least distance between homes that was asked for.
    pub apart: u32,
}

/// `players` homes, at least the query's distance from each other. `runs` duels measure each pair.
pub fn fair(
    source: &dyn PlanetSource,
    query: &Query,
    players: usize,
    runs: u64,
    seed: u64,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Lobby, Error> {
    let world = source.world();
    let scanned = source.scanned_area()?;
    // Placed spawn planets are as far apart as their author wants them.
    let are_placed = world.rules.spawn_method() == SpawnMethod::Manual;
    let apart = query.apart.unwrap_or(if are_placed { 0 } else { 5 * Query::usual_distance(world) });
    let play = query.play(world);
    if play.goal.is_time_trial() {
        return time_trial_lobby(source, query, players, apart, scanner, monitor);
    }
    let area = lobby_area(world, &scanned, query, monitor);
    let graph = PlanetGraph::load(source, area, Reach::new(world, &play), monitor)?;

    let mut homes = area.map(|area| homes_in(&graph, &scanned, area)).unwrap_or_default();
    homes.retain(|(_, home)| query.allows(home.planet.at));
    let mut counts = HomeCounts::default();
    homes.iter().for_each(|(_, home)| counts.add(home));
    if let Some(shortage) = counts.shortage(world, query, &scanned) {
        return Err(SpawnError::from(shortage).into());
    }
    let could_scan_more = could_scan_more(world, query, &scanned, counts);
    homes.retain(|(_, home)| home.status == HomeStatus::Ranked);
    let mut candidates: Vec<_> = homes.into_iter().map(|(index, home)| Candidate::new(index, home)).collect();
    let fitting = tightest_packing(&candidates, apart, players);
    if fitting.len() < players {
        return Err(SpawnError::LobbyDoesNotFit {
            players,
            found: fitting.len(),
            ranked: counts.ranked,
            apart,
            could_scan_more,
        }
        .into());
    }

    let had_a_choice = candidates.len() > players;
    let choosing_cost = narrowing_cost(candidates.len(), players) + matching_budget(players);
    // Under each of two strategies, each home plays alone and against each of the others.
    let measuring_cost = 2 * runs * (players * players) as u64;
    let cost = measuring_cost + if had_a_choice { choosing_cost } else { 0 };
    let task = monitor.task("Matching homes", "opening", Some(cost));

    // The lobby is chosen under one seed and measured under another.
    let choosing = DuelSetup { graph: &graph, play, runs, seed: !seed, task: &task };
    if had_a_choice {
        candidates = narrow(&choosing, candidates, fitting, apart)?;
        candidates = match_candidates(&choosing, candidates, apart, players)?;
    }
    let indices: Vec<_> = candidates.iter().map(|candidate| candidate.index).collect();
    let measure = |strategy| {
        Spread::measure(&DuelSetup { play: PlaySettings { strategy, ..play }, seed, ..choosing }, &indices)
    };
    let spreads = [measure(StrategyKind::Planner)?, measure(StrategyKind::Naive)?];

    let mut search = HomeSearch::new(world, Some(source), scanner, monitor)?;
    let mut homes = Vec::new();
    let matched = &spreads[usize::from(play.strategy == StrategyKind::Naive)];
    for (candidate, score) in candidates.into_iter().zip(&matched.scores) {
        let mut home = Home {
            score: Some(score.round()),
            runs,
            reasons: Some(Reasons::of(&graph, candidate.index, &play, monitor)?),
            still_to_scan: graph.unscanned_around(candidate.at(), &scanned),
            ..candidate.home
        };
        home.prove_link(&mut search)?;
        homes.push(home);
    }
    Ok(Lobby { homes, spreads, could_scan_more, had_a_choice, apart })
}

/// All the map's spawn area or, if that would not fit in memory, its largest district.
fn lobby_area(world: &World, scanned: &Coverage, query: &Query, monitor: &Monitor) -> Option<Rect> {
    let districts = districts(world, scanned, query.within);
    let whole = districts.iter().copied().reduce(Rect::hull)?;
    if scanned.cells_in(whole.into()) / world.params.planet_rarity < MAX_PLANETS {
        return Some(whole);
    }
    let largest = districts.into_iter().max_by_key(|&district| scanned.cells_in(district.into()))?;
    monitor.warn(Warning::LobbyAreaLimited { area: largest });
    Some(largest)
}
