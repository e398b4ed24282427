//! Duels and fair homes in a race. A race's plan does not vary, and meets no opponent, so each home races
//! alone, once, and the times are compared.

use super::{Lobby, Pair, Spread};
use crate::{
    game::{spawn::ChunkScanner, world::PlanetSource},
    play::{
        rank::{Home, Query, could_scan_more, rank_unexplained, score_homes},
        sim::{PlaySettings, StrategyKind},
    },
    report::{Error, Monitor, SpawnError},
};

/// A lobby is chosen among this many of the quickest homes, or as many as there are players.
const CANDIDATES: usize = 10;

impl Spread {
    /// Of homes that have raced alone.
    pub(super) fn of_time_trial(homes: &[Home], strategy: StrategyKind) -> Self {
        let scores: Vec<_> = homes.iter().map(|home| home.score.unwrap_or(f64::NEG_INFINITY)).collect();
        let raced = |pair: Pair| pair.record([scores[pair.a], scores[pair.b]]);
        let pairs = Pair::all(homes.len()).into_iter().map(raced).collect();
        Self { strategy, scores, pairs, is_time_trial: true }
    }
}

/// The `players` homes, at least `apart` from each other, whose times to victory are closest.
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
    let gap = |homes: &[Home]| Spread::of_time_trial(homes, play.strategy).score_gap();
    let Some(homes) = candidates.windows(players).min_by(|a, b| gap(a).total_cmp(&gap(b))) else {
        let found = candidates.len();
        let ranked = ranking.counts.ranked;
        return Err(SpawnError::LobbyDoesNotFit { players, found, ranked, apart, could_scan_more }.into());
    };

    let places: Vec<_> = homes.iter().map(|home| home.planet.at).collect();
    let measure = |strategy| -> Result<Spread, Error> {
        if strategy == play.strategy {
            return Ok(Spread::of_time_trial(homes, strategy));
        }
        Ok(Spread::of_time_trial(
            &score_homes(source, &places, &PlaySettings { strategy, ..play }, monitor)?,
            strategy,
        ))
    };
    let spreads = [measure(StrategyKind::Planner)?, measure(StrategyKind::Naive)?];
    Ok(Lobby {
        homes: homes.to_vec(),
        spreads,
        could_scan_more,
        had_a_choice: candidates.len() > players,
        apart,
    })
}
