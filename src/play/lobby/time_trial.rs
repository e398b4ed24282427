//! Duels and fair homes in a race. A race's plan does not vary, and meets no opponent, so each home races
//! alone, once, and the times are compared.

use super::{Balance, Lobby, Pair};
use crate::{
    game::{spawn::ChunkScanner, world::PlanetSource},
    play::{
        rank::{Home, Query, could_scan_more, rank_unexplained, score_homes},
        sim::{PlaySettings, StrategyKind},
    },
    report::{Error, Monitor, SpawnError},
};

/// The lobby is chosen among this many of the quickest homes. If there are more players than this, it takes
/// one home for each player.
const CANDIDATES: usize = 10;

impl Balance {
    /// Compares homes that have each raced alone.
    pub(super) fn of_time_trial(homes: &[Home], play: &PlaySettings) -> Self {
        Self::of_times(homes.iter().map(|home| home.score.unwrap_or(f64::NEG_INFINITY)).collect(), play)
    }

    /// Compares scores that are times to victory, made negative.
    pub(super) fn of_times(scores: Vec<f64>, play: &PlaySettings) -> Self {
        let raced = |pair: Pair| pair.record([scores[pair.a], scores[pair.b]]);
        let pairs = Pair::all(scores.len()).into_iter().map(raced).collect();
        Self::new(play, scores, pairs)
    }
}

/// Chooses the `players` homes whose times to victory are closest together. They are at least `apart` from
/// each other.
pub(super) fn time_trial_lobby(
    source: &dyn PlanetSource,
    query: &Query,
    players: usize,
    apart: u32,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Lobby, Error> {
    let world = source.world();
    let quickest = query.clone().top(players.max(CANDIDATES)).apart(apart);
    let ranking = rank_unexplained(source, &quickest, scanner, monitor)?;
    if let Some(shortage) = ranking.shortage {
        return Err(SpawnError::from(shortage).into());
    }
    let play = ranking.play;
    let could_scan_more = could_scan_more(world, query, &source.scanned_area()?, ranking.counts);
    let candidates: Vec<_> = ranking.homes.into_iter().filter(|home| home.runs > 0).collect();
    let gap = |homes: &[Home]| Balance::of_time_trial(homes, &play).score_gap();
    let Some(homes) = candidates.windows(players).min_by(|a, b| gap(a).total_cmp(&gap(b))) else {
        let found = candidates.len();
        let ranked = ranking.counts.ranked;
        return Err(SpawnError::LobbyDoesNotFit { players, found, ranked, apart, could_scan_more }.into());
    };

    let places: Vec<_> = homes.iter().map(|home| home.planet.at).collect();
    let measure = |strategy| -> Result<Balance, Error> {
        if strategy == play.strategy {
            return Ok(Balance::of_time_trial(homes, &play));
        }
        let play = PlaySettings { strategy, ..play };
        Ok(Balance::of_time_trial(&score_homes(source, &places, &play, monitor)?, &play))
    };
    let balances = [measure(StrategyKind::Planner)?, measure(StrategyKind::Naive)?];
    Ok(Lobby {
        homes: homes.to_vec(),
        balances,
        other_games: Vec::new(),
        teams: None,
        world_radius: world.radius(),
        could_scan_more,
        had_a_choice: candidates.len() > players,
        apart,
        strategy: play.strategy,
    })
}
