//! Finding homes of equal strength, for a lobby's host.
//!
//! Two homes can score the same in one opening and still be unequal, so homes are matched on their win rates. A win
//! rate is first estimated from openings that each home plays alone. Homes that are near enough to meet then play
//! real duels.

use super::{
    Balance, DuelQuery, DuelSetup,
    candidate::Candidate,
    duel_query::check_runs,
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
    report::{Error, Monitor, RequestError, SpawnError, Warning},
};

/// The most planets that are loaded at once to choose a lobby.
const MAX_PLANETS: u64 = 1_500_000;

/// A search for well-spaced homes of equal strength, one for each player of a lobby.
#[derive(Clone, Debug)]
#[must_use]
pub struct LobbyQuery {
    players: usize,
    runs: u32,
    seed: u64,
    query: Query,
}

/// The answer to a [`LobbyQuery`]: the most even homes that were found. They are not always [fair](Self::is_fair).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lobby {
    /// One home for each player, with its link.
    pub homes: Vec<Home>,
    /// How even the homes proved to be, first under the planner and then under the naive strategy.
    pub balances: [Balance; 2],
    /// Whether more scanning could give more homes to choose from.
    pub could_scan_more: bool,
    /// False if there were only as many homes as players.
    pub had_a_choice: bool,
    /// The least distance that was required between two homes.
    pub apart: u32,
    /// The strategy under which the homes were matched.
    pub strategy: StrategyKind,
}

impl LobbyQuery {
    /// The most players that a lobby may have.
    pub const MAX_PLAYERS: u32 = 32;

    /// Looks for homes for two or more players.
    pub fn for_players(players: usize) -> Self {
        Self { players, runs: DuelQuery::DEFAULT_RUNS, seed: DuelQuery::DEFAULT_SEED, query: Query::new() }
    }

    /// Measures the chosen homes on this many games for each pair. The default is 200.
    pub fn runs(self, runs: u32) -> Self {
        Self { runs, ..self }
    }

    /// Chooses how the games vary. The same seed gives the same homes, on any number of threads.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Takes from `query` where the homes may be, how far apart they must be, and how they are played. By default the
    /// homes are 1,500 apart, or less in a dense world.
    pub fn query(self, query: Query) -> Self {
        Self { query, ..self }
    }
}

impl Lobby {
    /// False if the games show that some home clearly beats another, under the strategy that was asked for.
    pub fn is_fair(&self) -> bool {
        !self.balances.iter().any(|balance| balance.strategy == self.strategy && balance.is_unfair())
    }
}

/// Chooses the homes that `lobby` asks for, among the planets of `source`.
pub fn fair(
    source: &dyn PlanetSource,
    lobby: &LobbyQuery,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Lobby, Error> {
    let &LobbyQuery { players, runs, seed, ref query } = lobby;
    RequestError::check_range("the number of players", players as u64, 2..=LobbyQuery::MAX_PLAYERS.into())?;
    check_runs(runs)?;
    let runs = u64::from(runs);
    let world = source.world();
    let scanned = source.scanned_area()?;
    // The lobby's author chose the distances between placed spawn planets, so by default any distance is allowed.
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

    // The homes are chosen with one seed and measured with another, so that lucky games cannot flatter them.
    let choosing = DuelSetup { graph: &graph, play, runs, seed: !seed, task: &task };
    if had_a_choice {
        candidates = narrow(&choosing, candidates, fitting, apart)?;
        candidates = match_candidates(&choosing, candidates, apart, players)?;
    }
    let indices: Vec<_> = candidates.iter().map(|candidate| candidate.index).collect();
    let measure = |strategy| {
        Balance::measure(&DuelSetup { play: PlaySettings { strategy, ..play }, seed, ..choosing }, &indices)
    };
    let balances = [measure(StrategyKind::Planner)?, measure(StrategyKind::Naive)?];

    let mut search = HomeSearch::new(world, Some(source), scanner, monitor)?;
    let mut homes = Vec::new();
    let matched = &balances[usize::from(play.strategy == StrategyKind::Naive)];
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
    Ok(Lobby { homes, balances, could_scan_more, had_a_choice, apart, strategy: play.strategy })
}

/// The area in which to look for homes. This is all of the map's spawn area. If that has too many planets to
/// fit in memory, it is the largest district.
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
