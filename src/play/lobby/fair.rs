//! Finding homes of equal strength, for a lobby's host.
//!
//! Two homes can score the same in one opening and still be unequal, so homes are matched on their win rates. A win
//! rate is first estimated from openings that each home plays alone. Homes that are near enough to meet then play
//! real duels.

use super::{
    Balance, DuelQuery, DuelSetup, LobbyTeams, Pair,
    candidate::Candidate,
    duel_query::check_runs,
    game_kinds::game_kinds,
    grown_world::GrownWorld,
    matching::{match_candidates, matching_budget},
    narrowing::{narrow, narrowing_cost, tightest_packing},
    sides::{teams_by_games, teams_by_time},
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
        tuning::lobby as tuning,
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
    teams: Option<usize>,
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
    /// How even the homes proved to be in a shorter game, in a longer game, and at a slower pace. A race has no such
    /// games.
    pub other_games: Vec<Balance>,
    /// The most even teams, if the lobby has teams.
    pub teams: Option<LobbyTeams>,
    /// The world's radius once every player has joined. The games were played with this radius.
    pub world_radius: u32,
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
        Self {
            players,
            teams: None,
            runs: DuelQuery::DEFAULT_RUNS,
            seed: DuelQuery::DEFAULT_SEED,
            query: Query::new(),
        }
    }

    /// Also splits the homes into this many even teams. The default is the lobby's `NUM_TEAMS`, if `TEAMS_ENABLED` is
    /// true and there are more players than teams.
    pub fn teams(self, teams: usize) -> Self {
        Self { teams: Some(teams), ..self }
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

    fn check(&self, source: &dyn PlanetSource) -> Result<(), RequestError> {
        let players = self.players as u64;
        RequestError::check_range("the number of players", players, 2..=Self::MAX_PLAYERS.into())?;
        RequestError::check_range("the number of teams", self.teams.unwrap_or(2) as u64, 2..=players)?;
        check_runs(self.runs)?;
        self.query.check_needs(source)
    }

    fn teams_in(&self, world: &World) -> Option<usize> {
        let of_lobby = world.params.num_teams as usize;
        self.teams
            .or((world.params.teams_enabled && (2..self.players).contains(&of_lobby)).then_some(of_lobby))
    }

    /// The lobby's author chose the distances between placed spawn planets, so by default any distance is allowed.
    fn apart_in(&self, world: &World) -> u32 {
        let are_placed = world.rules.spawn_method() == SpawnMethod::Manual;
        self.query.apart.unwrap_or(if are_placed { 0 } else { 5 * Query::usual_distance(world) })
    }
}

impl Lobby {
    /// How even the homes are under the strategy that was asked for, first in the game that was asked for, and then in
    /// the other games.
    pub fn games(&self) -> impl Iterator<Item = &Balance> {
        self.balances.iter().filter(|balance| balance.strategy == self.strategy).chain(&self.other_games)
    }

    /// The most uneven pair in any of those [games](Self::games), with its stronger home first.
    pub fn worst_case(&self) -> Option<(&Balance, Pair)> {
        let worst_pairs = self.games().filter_map(|balance| Some((balance, balance.worst_pair()?)));
        worst_pairs.max_by(|a, b| a.1.rate().total_cmp(&b.1.rate()))
    }

    /// False if some home clearly beats another in any of those [games](Self::games). In a lobby with teams, it is
    /// instead false if some team clearly beats another.
    pub fn is_fair(&self) -> bool {
        match &self.teams {
            Some(teams) => !teams.balance.is_unfair(),
            None => !self.games().any(Balance::is_unfair),
        }
    }
}

/// Chooses the homes that `lobby` asks for, among the planets of `source`.
///
/// The homes are played in the world as it will be once every player has joined. But they all lie in the present spawn
/// area, so that the players can join in any order.
pub fn fair(
    source: &dyn PlanetSource,
    lobby: &LobbyQuery,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Lobby, Error> {
    lobby.check(source)?;
    let &LobbyQuery { players, ref query, .. } = lobby;
    let world = source.world();
    let grown = GrownWorld::new(source, players as u32);
    let play = query.play(world);
    let chosen = if play.goal.is_time_trial() {
        let chosen = time_trial_lobby(&grown, query, players, lobby.apart_in(world), scanner, monitor)?;
        let teams =
            lobby.teams_in(world).map(|teams| teams_by_time(&grown, &chosen.homes, teams, &play, monitor));
        Lobby { teams: teams.transpose()?, ..chosen }
    } else {
        let mut chosen = lobby_by_games(source, &grown, lobby, monitor)?;
        let mut search = HomeSearch::new(world, Some(source), scanner, monitor)?;
        chosen.homes.iter_mut().try_for_each(|home| home.prove_link(&mut search))?;
        chosen
    };
    if chosen.world_radius > world.radius() && chosen.homes.iter().any(|home| home.still_to_scan.is_some()) {
        monitor.warn(Warning::LobbyOutgrowsMap { players, radius: chosen.world_radius });
    }
    Ok(chosen)
}

/// Matches homes by playing openings. The homes' links are not yet proven.
fn lobby_by_games(
    source: &dyn PlanetSource,
    grown: &GrownWorld,
    lobby: &LobbyQuery,
    monitor: &Monitor,
) -> Result<Lobby, Error> {
    let &LobbyQuery { players, runs, seed, ref query, .. } = lobby;
    let world = source.world();
    let scanned = source.scanned_area()?;
    let apart = lobby.apart_in(world);
    let play = query.play(world);
    let plays = game_kinds(&play);
    let area = lobby_area(world, &scanned, query, monitor);
    let longest = plays.iter().max_by_key(|play| play.horizon).unwrap_or(&play);
    let graph = PlanetGraph::load(grown, area, Reach::new(world, longest), monitor)?;

    let (mut candidates, counts) = candidates_in(source, &graph, area, query, monitor)?;
    let could_scan_more = could_scan_more(world, query, &scanned, counts);
    let fitting = tightest_packing(&candidates, apart, players);
    if fitting.len() < players {
        let (found, ranked) = (fitting.len(), counts.ranked);
        return Err(SpawnError::LobbyDoesNotFit { players, found, ranked, apart, could_scan_more }.into());
    }

    let had_a_choice = candidates.len() > players;
    let runs = u64::from(runs);
    let other_runs = runs.div_ceil(tuning::OTHER_GAMES_DIVISOR);
    let choosing_cost = narrowing_cost(candidates.len(), players) + matching_budget(players);
    // In each game that is measured, each home plays alone and against each of the others.
    let measuring_cost = (2 * runs + (plays.len() as u64 - 1) * other_runs) * (players * players) as u64;
    let cost = measuring_cost + if had_a_choice { choosing_cost } else { 0 };
    let task = monitor.task("Matching homes", "opening", Some(cost));

    // The homes are chosen with one seed and measured with another, so that lucky games cannot flatter them.
    let measuring = DuelSetup { graph: &graph, play, runs, seed, task: &task };
    if had_a_choice {
        let choosing = plays.map(|play| DuelSetup { play, seed: !seed, ..measuring });
        candidates = narrow(&choosing, candidates, fitting, apart)?;
        candidates = match_candidates(&choosing, candidates, apart, players)?;
    }
    let indices: Vec<_> = candidates.iter().map(|candidate| candidate.index).collect();
    let measure = |play, runs| Balance::measure(&DuelSetup { play, runs, ..measuring }, &indices);
    let [by_planner, by_naive] =
        [StrategyKind::Planner, StrategyKind::Naive].map(|strategy| PlaySettings { strategy, ..play });
    let balances = [measure(by_planner, runs)?, measure(by_naive, runs)?];
    let other_games = plays[1..].iter().map(|&play| measure(play, other_runs)).collect::<Result<_, _>>()?;

    let matched = &balances[usize::from(play.strategy == StrategyKind::Naive)];
    let seat = |(candidate, score): (Candidate, &f64)| {
        Ok(Home {
            score: Some(score.round()),
            runs,
            reasons: Some(Reasons::of(&graph, candidate.index, &play, monitor)?),
            still_to_scan: graph.unscanned_around(candidate.at(), &scanned),
            ..candidate.home
        })
    };
    let homes = candidates.into_iter().zip(&matched.scores).map(seat).collect::<Result<Vec<_>, Error>>()?;
    let teams = lobby.teams_in(world).map(|teams| {
        let task = monitor.task("Matching teams", "opening", None);
        teams_by_games(&DuelSetup { task: &task, ..measuring }, &homes, &indices, teams)
    });
    Ok(Lobby {
        teams: teams.transpose()?,
        homes,
        balances,
        other_games,
        world_radius: grown.world().radius(),
        could_scan_more,
        had_a_choice,
        apart,
        strategy: play.strategy,
    })
}

/// The homes in `area` on which players can join now, with their indices in `graph`. Fails if there are none.
fn candidates_in(
    source: &dyn PlanetSource,
    graph: &PlanetGraph,
    area: Option<Rect>,
    query: &Query,
    monitor: &Monitor,
) -> Result<(Vec<Candidate>, HomeCounts), Error> {
    let scanned = source.scanned_area()?;
    let present = PlanetGraph::load(source, area, Reach::NONE, monitor)?;
    let mut homes = area.map(|area| homes_in(&present, &scanned, area)).unwrap_or_default();
    let mut counts = HomeCounts::default();
    query.keep_allowed(source, &mut homes, |(_, home)| home, &mut counts, monitor)?;
    homes.iter().for_each(|(_, home)| counts.add(home));
    if let Some(shortage) = counts.shortage(source.world(), query, &scanned) {
        return Err(SpawnError::from(shortage).into());
    }
    let ranked = homes.into_iter().filter(|(_, home)| home.status == HomeStatus::Ranked);
    Ok((
        ranked.filter_map(|(_, home)| Some(Candidate::new(graph.find(home.planet.at)?, home))).collect(),
        counts,
    ))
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
