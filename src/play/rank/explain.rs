//! The slow work that is done only for the listed homes: finding their reasons, and playing them with other paces and
//! horizons, to see which ranks are steady and which homes are tied.

use super::{
    Home, HomeStatus, Reasons, graph_around,
    merit::Merit,
    shortlist::run_merits,
    ties::{OtherGame, mark_ties},
};
use crate::{
    game::world::{PlanetSource, Seconds},
    geometry::{Coord, Rect, Square},
    play::{
        sim::{PlanetGraph, PlanetIndex, PlaySettings, Reach, Variation},
        tuning::ranking as tuning,
    },
    report::{Error, Monitor, Task},
};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Gives each scored home its reasons.
pub fn add_reasons(
    source: &dyn PlanetSource,
    homes: &mut [Home],
    play: &PlaySettings,
    task: &Task,
) -> Result<(), Error> {
    let scored: Vec<_> =
        homes.iter().filter(|home| home.score.is_some()).map(|home| home.planet.at).collect();
    let explain = |graph: &PlanetGraph, home| {
        if scored.len() <= tuning::MAX_PRUNED_HOMES {
            Reasons::of(graph, home, play, task.monitor())
        } else {
            let outcome = play.play_alone(graph, home, Variation::Plain, task.monitor())?;
            Ok(Reasons::of_outcome(graph, home, play.goal, &outcome))
        }
    };
    let mut reasons = at_each(source, &scored, play, task, explain)?;
    homes.iter_mut().for_each(|home| home.reasons = reasons.remove(&home.planet.at));
    Ok(())
}

/// Plays the first `homes` with other settings. Marks which of them are tied, and which stay near the top under
/// [`other_settings`]. For that they are compared with homes from `sample`, which must be spread evenly over all the
/// ranked homes.
pub fn compare_in_other_games(
    source: &dyn PlanetSource,
    homes: &mut [Home],
    sample: &[Coord],
    play: &PlaySettings,
    task: &Task,
) -> Result<(), Error> {
    let count = homes.iter().take(tuning::COMPARED_HOMES).take_while(|home| home.score.is_some()).count();
    let homes = &mut homes[..count];
    let tested: Vec<_> = homes.iter().map(|home| home.planet.at).collect();
    let rival_count = if sample.len() < tuning::STEADINESS_RIVALS { 0 } else { tuning::STEADINESS_RIVALS };
    let rivals: Vec<_> = (0..rival_count).map(|rival| sample[rival * sample.len() / rival_count]).collect();
    let other_game = |play: PlaySettings, rivals: &[Coord]| {
        let runs_of = |graph: &PlanetGraph, home| {
            let runs = if tested.contains(&graph.node(home).planet.at) { tuning::OTHER_GAME_RUNS } else { 1 };
            run_merits(graph, &play, home, 0..runs, task.monitor())
        };
        at_each(source, &[&tested[..], rivals].concat(), &play, task, runs_of)
            .map(|runs| OtherGame { play, runs })
    };

    let first = other_game(other_settings(play), &rivals)?;
    let mean = |at: &Coord| Merit::mean(&first.runs[at]);
    for home in homes.iter_mut().filter(|_| rival_count > 0) {
        let at = &home.planet.at;
        let beaten =
            rivals.iter().filter(|&rival| rival == at || mean(rival).compare(&mean(at)).is_lt()).count();
        home.is_steady = Some(beaten as f64 >= tuning::STEADY_SHARE * rival_count as f64);
    }
    if count > 1 {
        mark_ties(homes, &[first, other_game(opposite_settings(play), &[])?]);
    }
    Ok(())
}

/// Settings whose horizon differs from that of `play` in the opposite direction to [`other_settings`], and whose pace
/// lies between the two paces.
pub fn opposite_settings(play: &PlaySettings) -> PlaySettings {
    let other = other_settings(play);
    let Seconds(horizon) = play.horizon;
    let horizon = if other.horizon > play.horizon { horizon / 2 } else { 2 * horizon };
    let pace = (play.pace.0 * other.pace.0).isqrt();
    PlaySettings {
        pace: Seconds(pace.next_multiple_of(pace.clamp(1, 5))),
        horizon: Seconds(horizon),
        ..*play
    }
}

/// Settings with a very different pace and horizon from `play`. For a step every ten seconds for four hours, the
/// result is a step every minute for two hours.
pub fn other_settings(play: &PlaySettings) -> PlaySettings {
    let Seconds(pace) = play.pace;
    let Seconds(horizon) = play.horizon;
    PlaySettings {
        pace: Seconds(if pace <= tuning::QUICK_PACE {
            tuning::PACE_CHANGE * pace
        } else {
            pace / tuning::PACE_CHANGE
        }),
        horizon: Seconds(if horizon <= tuning::SHORT_HORIZON {
            tuning::HORIZON_LENGTHENING * horizon
        } else {
            horizon / tuning::HORIZON_SHORTENING
        }),
        ..*play
    }
}

/// The score and the reasons of one home that a user has named. The home has no link.
pub(super) fn explained_home(
    source: &dyn PlanetSource,
    at: Coord,
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<Home, Error> {
    let (graph, homes) = graph_around(source, &[at], play, monitor)?;
    let runs = run_merits(&graph, play, homes[0], 0..tuning::FULL_RUNS, monitor)?;
    Ok(Home {
        reasons: Some(Reasons::of(&graph, homes[0], play, monitor)?),
        still_to_scan: graph.unscanned_around(at, &source.scanned_area()?),
        ..Home::unscored(graph.node(homes[0]).planet, HomeStatus::Ranked, None).scored_by(runs)
    })
}

/// Calls `work` for each of `homes`. Homes that are near each other share one reading of the map.
fn at_each<T: Send>(
    source: &dyn PlanetSource,
    homes: &[Coord],
    play: &PlaySettings,
    task: &Task,
    work: impl Fn(&PlanetGraph, PlanetIndex) -> Result<T, Error> + Sync,
) -> Result<BTreeMap<Coord, T>, Error> {
    let reach = Reach::new(source.world(), play);
    let side = (2 * reach.total()).next_power_of_two();
    let mut groups = BTreeMap::<Square, Vec<Coord>>::new();
    for &at in homes {
        groups.entry(Square::around(at, side)).or_default().push(at);
    }
    let mut results = BTreeMap::new();
    for group in groups.into_values() {
        let graph = PlanetGraph::load(
            source,
            group.iter().map(|&at| Rect::cell(at)).reduce(Rect::hull),
            reach,
            task.monitor(),
        )?;
        let result = |at: Coord| {
            task.advance(1)?;
            Ok((at, work(&graph, graph.find(at).expect("a home is in the graph that is loaded around it"))?))
        };
        results.extend(group.into_par_iter().map(result).collect::<Result<Vec<_>, Error>>()?);
    }
    Ok(results)
}
